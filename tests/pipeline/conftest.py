"""A small copy of the project, driven through the real snakemake, dvc and git commands."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
FOLDERS = ["src", "workflow", "models", "profiles", "scripts", "data/sample"]
FILES = ["Snakefile", "dvc.yaml", "params.yaml", "environment.yml", ".gitignore", ".dvcignore"]


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(folder / "src"),
            "SARCFLOW_DATA": str(folder.parent / "cache"),
            "DVC_NO_ANALYTICS": "1",
            "DVC_SITE_CACHE_DIR": str(folder.parent / "dvc-site"),
            "GIT_CONFIG_COUNT": "2",
            "GIT_CONFIG_KEY_0": "user.name",
            "GIT_CONFIG_VALUE_0": "Test",
            "GIT_CONFIG_KEY_1": "user.email",
            "GIT_CONFIG_VALUE_1": "test@example.com",
        }

    def __truediv__(self, path):
        return self.folder / path

    def start(self, command):
        return subprocess.Popen(
            command,
            shell=True,
            cwd=self.folder,
            env=self.environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def output(self, command, succeeds=True):
        process = self.start(command)
        printed = process.communicate()[0]
        assert (process.returncode == 0) == succeeds, printed
        return printed

    def jobs(self, command):
        """Run a command, and name the jobs that it ran, as in `train/posts/cbow/seed1`."""
        shutil.rmtree(self / "logs", ignore_errors=True)
        self.output(command)
        logs = [log.relative_to(self / "logs").parts for log in (self / "logs").rglob("*.log")]
        names = {"/".join(parts[1:]).removesuffix(".log") for parts in logs}
        return names - {"all_raw", "all_results"}  # DVC's bookkeeping, which makes nothing

    def clone(self, folder):
        self.output(f"git clone -q . {folder}")
        return Project(folder)

    def set(self, key, value):
        values = section = yaml.safe_load((self / "params.yaml").read_text())
        *parents, last = key.split(".")
        for parent in parents:
            section = section[parent]
        section[last] = value
        (self / "params.yaml").write_text(yaml.safe_dump(values, sort_keys=False))

    def append(self, path, text):
        (self / path).write_text((self / path).read_text() + text)

    def replace(self, path, old, new):
        text = (self / path).read_text()
        assert old in text
        (self / path).write_text(text.replace(old, new))

    def is_clean(self):
        return self.output("dvc status").strip() == "Data and pipelines are up to date."

    def results(self):
        return [(self / "results" / name).read_text() for name in ("table3.csv", "metrics.json")]


@pytest.fixture(scope="session")
def make_project(tmp_path_factory):
    """Makes a project that has not been run. It trains two cheap models on one dataset."""

    def make():
        project = Project(tmp_path_factory.mktemp("project") / "project")
        (project / "data/watched").mkdir(parents=True)
        shutil.copy(ROOT / "data/watched/.gitignore", project / "data/watched")
        for name in [*FOLDERS, *FILES]:
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
            copy(ROOT / name, project / name)
        shutil.copytree(ROOT / "data/sample/pol", project.folder.parent / "outside")
        project.set("preset", "small")
        shutil.copytree(ROOT / "data/sample/pol", project / "data/raw/mine")
        project.set("presets.small", {"datasets": {"posts": {"source": "data/raw/mine"}}})
        project.set("presets.other", {"datasets": {"posts": {"source": "../outside"}}})
        project.set("seeds", [1])
        project.set("tables.table3", ["majority", "cbow"])
        project.set("tables.table4", [])
        project.set("steps.word_vectors.dimensions", 20)
        project.set("report.resamples", 20)
        return project

    return make


@pytest.fixture(scope="session")
def finished(make_project):
    """A project that Snakemake ran, and that DVC and git then recorded. Use a copy: `project`."""
    project = make_project()
    project.output("git init -q && dvc init -q && dvc remote add -q -d store ../remote")
    project.first_jobs = project.jobs("snakemake --cores 8")
    project.second_jobs = project.jobs("dvc repro")
    project.output("git add -A && git commit -qm first")
    return project


@pytest.fixture
def project(finished, tmp_path):
    shutil.copytree(finished.folder.parent, tmp_path, dirs_exist_ok=True)
    return Project(tmp_path / "project")
