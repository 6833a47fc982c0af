"""What jobs ask of a cluster. `make test-slurm` runs them on a real one."""

import os
import re

import pandas as pd
import pytest

from sarcflow.params import Params
from sarcflow.pipeline import machine

CLUSTER = "--profile profiles/slurm --cores 999"  # a dry run would otherwise assume one core


def asked(project, options):
    """The resources of the job that trains cbow, in a dry run."""
    printed = project.output(f"snakemake results/table3.csv --dry-run {options}")
    line = re.search(
        r"^rule train:\n(?: .*\n)*? +wildcards: .*model=cbow.*\n(?: .*\n)*", printed, re.M
    )
    return {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)\b", line[0])}


@pytest.fixture
def login_node(make_project):
    """A project whose cbow takes half the cores, on a machine that has an NVIDIA driver."""
    project = make_project()
    project.set("models.cbow.threads", "half")
    (project / "nvidia-smi").touch(mode=0o755)
    project.environment["PATH"] += f":{project.folder}"
    return project


def test_a_cluster_job_owes_nothing_to_the_submitting_machine(login_node):
    first = asked(login_node, f"{CLUSTER} --max-threads 512")
    assert (first["cpus"], first["gpu"]) == (256, 0)
    assert first["mem_mb"] == 1200 + 500
    again = asked(login_node, f"{CLUSTER} --attempt 2")
    assert again["cpus"] == 8
    assert (again["mem_mb"], again["runtime"]) == (2 * first["mem_mb"], 2 * first["runtime"])


def test_a_cluster_takes_gpus_when_told_and_a_local_run_when_it_finds_one(login_node):
    assert asked(login_node, f"{CLUSTER} --resources gpu=4")["gpu"] == 1
    assert asked(login_node, "--cores 2")["gpu"] == 1
    assert asked(login_node, "--cores 2 --jobs 4")["gpu"] == 1


def test_device_cuda_asks_a_cluster_for_gpus():
    assert "gpu" not in machine.limits("cuda", on_cluster=True)


def test_run_time_follows_the_posts_the_model_and_the_hardware(defaults, tmp_path):
    params, split = Params.read(defaults), tmp_path / "split.parquet"

    def minutes(model, posts, threads=2, gpu=False):
        pd.DataFrame({"id": range(posts)}).to_parquet(split)
        return machine.minutes([params.model(model, 1)], [str(split)], threads, gpu)

    # SARC politics, on which `best` takes up to an hour on two cores.
    best = minutes("best", 17_000)
    assert 2 * 60 < best < 5 * 60
    assert 15 < minutes("best", 17_000, gpu=True) < 30
    assert minutes("best", 17_000, threads=8) < best / 2
    assert minutes("best", 170_000) > 8 * best
    assert minutes("fast", 17_000) < minutes("csdm", 17_000) < best


def test_slow_models_start_before_quick_ones_and_after_what_they_wait_for(make_project):
    project = make_project()
    project.set("tables.table3", ["fast", "csdm", "best"])
    project.set("presets.small.encoder", "some/encoder")
    printed = project.output("snakemake results/table3.csv --dry-run")
    jobs = re.findall(r"log: logs/small/(\S+)\.log\n(?: .*\n)*? +priority: (\S+)", printed)
    ranks = {job: float(priority) for job, priority in jobs}
    fast, csdm, best = (ranks[f"train/posts/{name}/seed1"] for name in ("fast", "csdm", "best"))
    assert fast < csdm < best < min(ranks[f"{rule}/posts"] for rule in ("ingest", "split", "clean"))


def test_a_users_allocator_settings_are_kept_beside_ours(monkeypatch):
    monkeypatch.setattr(os, "environ", {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=0"})
    machine.fix(2, has_gpu=False)
    settings = dict(each.split("=") for each in os.environ["GLIBC_TUNABLES"].split(":"))
    assert settings["glibc.malloc.hugetlb"] == "0"
    assert settings["glibc.malloc.trim_threshold"] == "2147483648"
