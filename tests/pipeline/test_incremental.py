"""No change leaves a stale result, and none reruns more than it must."""

import bz2
import io
import json
import os
import shutil
import signal
import time

import pandas as pd
import pytest

from sarcflow.ingest.source import Source

pytestmark = pytest.mark.slow

ALL = "snakemake --cores 8"
TABLE3 = "snakemake --cores 8 results/table3.csv"
CBOW, MAJORITY = "train/posts/cbow/seed1", "train/posts/majority/seed1"
WORDS = {"word_vectors/posts/tokens-trained", "features/posts/word_ids.tokens-trained", CBOW}
TOKENS = {"tokenize/posts", *WORDS}
PREPARING = {"ingest/posts", "split/posts", "clean/posts"}
EVERYTHING = {*PREPARING, MAJORITY, *TOKENS}
FASTER = ("models.cbow.lr", 0.3)


def work(jobs):
    """The jobs that are not reports."""
    return {job for job in jobs if "/posts" in job}


def rows(table):
    """The cells of a table that DVC printed, below its heading."""
    return [line.split() for line in table.strip().splitlines()[1:]]


def relabel(file):
    """Other labels, at the same size and the same time."""
    stat = file.stat()
    file.write_text(file.read_text().replace("|1 0\n", "|0 0\n", 5))
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert file.stat().st_size == stat.st_size


@pytest.fixture(scope="module")
def faster(make_project):
    """The results of a clean run with the changed parameter."""
    project = make_project()
    project.set(*FASTER)
    project.output(f"{TABLE3} results/metrics.json")
    return project.results()


def test_dvc_repeats_nothing_that_snakemake_did(finished):
    assert work(finished.first_jobs) == EVERYTHING
    assert finished.second_jobs == set()
    assert finished.is_clean()


def test_a_parameter_reruns_one_model_and_the_reports(project, faster):
    first = project.results()
    project.set(*FASTER)
    assert json.loads(project.output("dvc status --json")) == {
        stage: [{"changed deps": {"params.yaml": {"models": "modified"}}}]
        for stage in ("train", "report")
    }
    jobs = project.jobs("dvc repro")
    assert work(jobs) == {CBOW}
    assert {"comparison/table3", "metrics"} <= jobs
    assert "table1" not in jobs
    assert project.results() == faster != first
    assert project.jobs(ALL) == set()
    assert project.is_clean()

    (changed,) = rows(project.output("dvc params diff"))
    assert changed == ["params.yaml", "models.cbow.lr", "0.001", "0.3"]
    was, now = (json.loads(run[1])["posts"]["cbow"]["roc_auc"] for run in (first, faster))
    figures = {row[1]: row[2:] for row in rows(project.output("dvc metrics diff"))}
    assert list(map(float, figures["posts.cbow.roc_auc"])) == pytest.approx([was, now, now - was])


def test_no_checkout_leaves_an_old_result(project, faster):
    first = project.results()
    project.set(*FASTER)
    project.output("dvc repro && git commit -qam second")

    project.output("git checkout -q HEAD~ && dvc checkout")
    assert project.jobs(ALL) == set()
    assert project.results() == first

    project.output("git checkout -q -")  # the files in place are the other commit's
    assert work(project.jobs(ALL)) == {CBOW}
    assert project.results() == faster

    project.output("git checkout -q HEAD~ -- dvc.lock && dvc checkout -qf train")
    project.output("git checkout -q HEAD -- dvc.lock")
    assert work(project.jobs(TABLE3)) == {CBOW}
    assert project.results() == faster

    project.output("dvc checkout -qf && git checkout -q HEAD~ -- results")
    assert project.results() == first
    assert work(project.jobs("dvc repro")) == set()
    assert project.results() == faster


def test_a_dry_run_with_another_value_costs_nothing(project):
    assert "rule train" in project.output(f"{ALL} -n --config 'models={{cbow: {{lr: 0.3}}}}'")
    assert project.jobs(ALL) == set()


def test_an_edit_reruns_only_the_jobs_that_use_that_code(project):
    source = "src/sarcflow"
    for unused in ("models/reddit/cnn.py", "preprocess/annotate.py", "cli/scoring.py"):
        project.append(f"{source}/{unused}", "EDITED = True\n")
    project.append(f"{source}/errors.py", "# a comment\n")
    project.replace(f"{source}/errors.py", "Bad input or", "Wrong input or")
    project.replace(f"{source}/posts.py", "There is no 'text' column", "No column is named 'text'")
    project.replace("workflow/rules/train.smk", "Train one model", "Fit one model")
    assert project.jobs(ALL) == set()
    project.append(f"{source}/models/majority.py", "EDITED = True\n")
    assert work(project.jobs(TABLE3)) == {MAJORITY}
    project.append(f"{source}/embed/word_vectors.py", "EDITED = True\n")
    assert work(project.jobs(TABLE3)) == WORDS


def test_a_rule_and_a_template_count_as_code(project):
    project.replace("src/sarcflow/report/page/templates/opening.html", "detection report", "news")
    assert project.jobs(ALL) == {"page"}
    assert "Sarcasm news" in (project / "results/report.html").read_text()
    project.replace("workflow/rules/report.smk", "preset=PRESET", 'preset="renamed"')
    assert project.jobs(TABLE3) == {"comparison/table3"}
    assert "renamed" in project.results()[0]


@pytest.mark.parametrize("pins", ["environment.yml", "scripts/build_env.sh"])
def test_dvc_sees_a_change_to_the_libraries_pins(project, pins):
    project.append(pins, "# another version\n")
    changed = json.loads(project.output("dvc status --json"))
    assert set(changed) == {"prepare", "embed", "featurize", "train", "report"}


def test_adding_a_model_or_a_seed_trains_only_that(project):
    (project / "models/exclaims.py").write_text(
        "from sarcflow.models.base import Model\n"
        "class Exclaims(Model):\n"
        "    def score(self, posts):\n"
        "        return posts['text'].str.contains('!').to_numpy(float)\n"
    )
    project.set("models.exclaims", {"first_seed_only": True})
    project.set("tables.table3", ["majority", "cbow", "exclaims"])
    project.set("seeds", [1, 2])
    own = {"train/posts/exclaims/seed1", "comparison/table3"}
    assert project.jobs(TABLE3) == {"train/posts/cbow/seed2", *own}
    assert list(pd.read_csv(project / "results/table3.csv")["model"])[-1] == "exclaims"
    project.replace("models/exclaims.py", "'!'", "','")
    assert project.jobs(TABLE3) == own


def test_a_clone_that_pulls_has_no_work(project, tmp_path, faster):
    project.output("dvc push")
    clone = project.clone(tmp_path / "clone")
    shutil.rmtree(project / "data/raw")
    clone.output("dvc pull")
    for file in ("predictions.parquet", "scores.csv"):  # not in git
        assert (clone / "results" / file).read_bytes() == (project / "results" / file).read_bytes()
    assert clone.is_clean()
    assert clone.jobs(f"{ALL} && dvc repro") == set()
    clone.set(*FASTER)
    assert work(clone.jobs(ALL)) == {CBOW}
    assert clone.results() == faster


def test_downloads_and_outside_files_travel_with_dvc(make_project, tmp_path):
    project = make_project()
    (cache := project / "../cache/sarc-pol").mkdir(parents=True)
    for file in (project / "data/sample/pol").iterdir():
        (cache / f"{file.name}.bz2").write_bytes(bz2.compress(file.read_bytes()))
    project.set("presets.small.datasets.posts.source", "sarc-pol")
    project.set("presets.small.datasets.outside", {"source": "../outside"})
    project.set("tables.table3", ["majority"])
    project.output(f"git init -q && dvc init -q && dvc remote add -qd store {tmp_path}/remote")
    project.output("dvc repro")
    assert project.is_clean()

    first, file = project.results(), project / "../outside/test-balanced.csv"
    relabel(file)
    file.touch()  # DVC goes by size and time
    assert "ingest/outside" in project.jobs("dvc repro")
    assert project.results() != first
    project.output("git add -A && git commit -qm first && dvc push")

    pulled, bare = (project.clone(tmp_path / name) for name in ("pulled", "bare"))
    pulled.output("dvc pull")  # there is no cache beside it, and no ../outside
    assert pulled.jobs(f"{ALL} && dvc repro") == set()
    assert pulled.results() == project.results()

    shutil.copytree(cache.parent, tmp_path / "cache")
    shutil.copytree(file.parent, tmp_path / "outside")
    assert {"download/sarc-pol/comments.json.bz2", *PREPARING} <= bare.jobs("dvc repro")
    assert bare.results() == project.results()


def test_dvc_sees_a_folder_outside_gain_a_file(project):
    (exports := project / "../exports").mkdir()
    posts = Source(source=str(project / "data/raw/mine")).read()[["text", "label"]]
    posts[:200].to_csv(exports / "january.csv", index=False)
    project.set("presets.small.datasets.posts.source", "../exports")
    project.set("tables.table3", ["majority"])
    project.output("dvc repro train")
    lock = (project / "dvc.lock").read_text()
    assert project.jobs("dvc repro train") == set()
    assert (project / "dvc.lock").read_text() == lock

    posts[200:250].to_csv(exports / "february.csv", index=False)
    assert MAJORITY in project.jobs("dvc repro train")
    assert len(pd.read_parquet(project / "data/runs/small/posts/posts/read.parquet")) == 250


def test_a_clone_that_does_not_pull_rebuilds(project, tmp_path, faster):
    clone = project.clone(tmp_path / "clone")
    shutil.copytree(project / "data/raw/mine", clone / "data/raw/mine")
    clone.set(*FASTER)
    assert work(clone.jobs(ALL)) == EVERYTHING
    assert clone.results() == faster


def test_raw_files_count_by_content(project):
    first, raw = project.results(), project / "data/raw/mine/test-balanced.csv"
    raw.touch()
    assert project.jobs(ALL) == set()
    for file in raw.parent.iterdir():
        os.utime(file, (0, 0))
    assert project.jobs(ALL) == set()
    relabel(raw)
    assert work(project.jobs(TABLE3)) == EVERYTHING
    assert project.results()[0] != first[0]


SLOW_SAVE = """
    def save(self, folder):
        import os, pathlib, time
        if os.environ.get("STALL"):
            pathlib.Path("stalled").touch()
            time.sleep(120)
        super().save(folder)
"""


def test_a_killed_run_resumes_and_damaged_files_are_rebuilt(project):
    first, run = project.results(), project / "data/runs/small/models/posts"
    project.append("src/sarcflow/models/reddit/cbow.py", SLOW_SAVE)
    running = project.start(f"STALL=1 {ALL}")
    while not (project / "stalled").exists():
        assert running.poll() is None, running.communicate()[0]
        time.sleep(0.1)
    assert "another run is working" in project.output(ALL, succeeds=False)
    os.killpg(running.pid, signal.SIGKILL)
    running.communicate()
    (run / "cbow/seed1/predictions.parquet").write_text("half written")
    assert work(project.jobs(f"snakemake --unlock && {ALL}")) == {CBOW}
    assert project.results() == first

    shutil.rmtree(run / "majority/seed1/detector")
    assert work(project.jobs(TABLE3)) == {MAJORITY}
    (run / "majority/seed1/detector/majority/share.json").write_text("0.9")
    assert work(project.jobs(TABLE3)) == {MAJORITY}
    assert project.results() == first


def test_an_experiment_overrides_a_parameter(project, faster):
    notes = [project / f"{folder}/notes.txt" for folder in ("data", "data/raw", "results")]
    for file in notes:
        file.write_text("mine")
    assert work(project.jobs("dvc exp run -n quick -S models.cbow.lr=0.3")) == {CBOW}
    assert project.results() == faster
    assert all(file.exists() for file in notes)
    metrics = json.loads(project.output("dvc metrics diff --json"))["results/metrics.json"]
    assert {name.split(".")[1] for name in metrics} == {"cbow"}
    shown = pd.read_csv(io.StringIO(project.output("dvc exp show --only-changed --csv")))
    (experiment,) = shown[shown["Experiment"] == "quick"].to_dict("records")
    assert experiment["models.cbow.lr"] == 0.3
    assert experiment["posts.cbow.roc_auc"] == metrics["posts.cbow.roc_auc"]["new"]


def test_a_queued_sweep_reads_the_users_own_file(project):
    project.output("dvc exp run train --queue -S models.cbow.lr=0.01,0.3 && dvc exp run --run-all")
    table = pd.read_csv(io.StringIO(project.output("sarcflow experiments")), sep=r"\s+")
    assert list(table) == ["experiment", "models.cbow.lr", "validation_roc_auc"]
    assert set(table["models.cbow.lr"]) == {0.01, 0.3}
    project.output(f"dvc exp apply {table['experiment'][0]}")
    validation = json.loads((project / "results/validation.json").read_text())["posts"]["cbow"]
    assert validation["validation_roc_auc"] == table["validation_roc_auc"].max()
    assert work(project.jobs(TABLE3)) == set()


def test_presets_keep_their_work_and_users_keep_their_files(project):
    first = project.results()
    project.output(f"{ALL} results/variants.csv --config 'tables={{variants: [majority]}}'")
    own = [project / "results/features/mine.parquet", project / "results/ingredients.csv"]
    for file in own:
        file.parent.mkdir(exist_ok=True)
        file.write_text("mine")
    project.set("preset", "other")
    project.set("tables.table3", ["majority"])
    project.output("dvc repro")
    other = project.results()
    assert json.loads(other[1])["preset"] == "other"
    assert [file.read_text() for file in own] == ["mine", "mine"]
    assert not (project / "results/variants.csv").exists()  # the other preset's

    project.set("preset", "small")
    project.set("tables.table3", ["majority", "cbow"])
    assert work(project.jobs(ALL)) == set()
    assert project.results() == first
    back = f"{ALL} --config preset=other 'tables={{table3: [majority]}}'"
    assert work(project.jobs(back)) == set()
    assert project.results() == other


def test_a_file_that_changes_during_its_job_is_not_recorded(project):
    edit = (
        "\nimport sys\nif sys.argv[0].endswith('train.py'):\n    open(__file__, 'a').write('#')\n"
    )
    project.append("src/sarcflow/models/majority.py", edit)
    assert "majority.py changed during the run" in project.output(TABLE3, succeeds=False)
    assert not (project / "data/runs/small/models/posts/majority/seed1/detector").exists()
