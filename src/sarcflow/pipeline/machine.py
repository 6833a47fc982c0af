"""What a run may use at once, and how much of it each job asks for."""

import math
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

import psutil
from pyarrow import parquet
from snakemake.utils import available_cpu_count

from sarcflow.batches import Device, count_threads
from sarcflow.step import Step

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
# A cluster also counts the two Snakemake processes that start a job, and CUDA's libraries.
_SNAKEMAKE_MB, _CUDA_MB = 500, 2000
# A table of text takes about thirty times its Parquet size in memory.
_LIGHT = {"threads": 1, "mem_mb": 500, "gpu": 0, "table_growth": 30}
# Or glibc hands each batch's memory back to the system, and an encoder waits to be given it again.
_MALLOC = {"mmap_threshold": 32 << 20, "trim_threshold": 2 << 30, "top_pad": 16 << 20, "hugetlb": 1}

# Run times are limits at which a cluster kills a job, so each is well above what was measured.
_START_MINUTES = 15
_MEGABYTES_A_MINUTE = 50
# Minutes of one core for a thousand posts: in an epoch, or in the whole of a step that has none.
_ENCODER_PACE, _NETWORK_PACE, _OTHER_PACE = 8, 0.2, 0.5
_GPU_IN_CORES = 40


def limits(device: Device, *, on_cluster: bool) -> dict[str, int]:
    """Defaults for Snakemake's `--resources`, so that a generous `--cores` overloads nothing."""
    if on_cluster:  # the submitting machine says nothing about the nodes
        return {} if device == "cuda" else {"gpu": 0}
    memory = psutil.virtual_memory().total
    if _CONTAINER_LIMIT.exists() and (limit := _CONTAINER_LIMIT.read_text().strip()).isdigit():
        memory = min(memory, int(limit))
    gpu = device == "cuda" or bool(shutil.which("nvidia-smi"))
    return {"cpus": available_cpu_count(), "mem_mb": int(0.8 * memory / 1e6), "gpu": int(gpu)}


def fix(cores: int | None, *, has_gpu: bool) -> None:
    """Settle what `threads: all` counts, and whether there are GPUs, for jobs on any node."""
    os.environ["SARCFLOW_CORES"] = str(cores or count_threads("all"))
    os.environ["SARCFLOW_GPU"] = str(int(has_gpu))
    tunables = [f"glibc.malloc.{name}={value}" for name, value in _MALLOC.items()]
    tunables += os.environ.get("GLIBC_TUNABLES", "").split(":")  # the user's come last, and win
    os.environ["GLIBC_TUNABLES"] = ":".join(filter(None, tunables))


def needs(steps: Iterable[Step]) -> dict[str, int]:
    """What a job takes that fits these steps, one after the other."""
    each = [_LIGHT | step.resources() for step in steps] or [_LIGHT]
    most = {key: max(need[key] for need in each) for key in _LIGHT}
    return most | {"gpu": most["gpu"] * int(os.environ["SARCFLOW_GPU"])}


def hardware(steps: Iterable[Step]) -> dict[str, int]:
    """The part of `needs` that changes how sums are rounded."""
    found = needs(steps)
    return {"threads": found["threads"], "gpu": found["gpu"]}


def memory_mb(need: Mapping[str, int], inputs: Iterable[str], *, on_cluster: bool) -> int:
    beside = _SNAKEMAKE_MB + _CUDA_MB * need["gpu"] if on_cluster else 0
    tables = (name for name in inputs if name.endswith(".parquet"))
    return need["mem_mb"] + beside + int(need["table_growth"] * _megabytes(tables))


def minutes(steps: list[Step], inputs: list[str], threads: int, gpu: int) -> int:
    """Time to start, to read the job's files, and to take its posts through its steps."""
    splits = (path for path in map(Path, inputs) if path.name == "split.parquet" and path.exists())
    thousands = sum(parquet.read_metadata(path).num_rows for path in splits) / 1000
    if gpu and any(map(_encodes, steps)):
        threads = max(threads, _GPU_IN_CORES)
    reading = _megabytes(inputs) / _MEGABYTES_A_MINUTE
    return math.ceil(_START_MINUTES + reading + thousands * pace(steps) / threads)


def pace(steps: Iterable[Step]) -> float:
    """The most minutes of one core that these steps may take for a thousand posts."""
    return sum(map(_pace, steps)) or _OTHER_PACE


def _pace(step: Step) -> float:
    epochs = getattr(step, "epochs", None)
    if _encodes(step):
        return _ENCODER_PACE * (epochs or 1)
    return _NETWORK_PACE * epochs if epochs else _OTHER_PACE


def _encodes(step: Step) -> bool:
    return hasattr(step, "encoder")


def _megabytes(names: Iterable[str]) -> float:
    """Those that do not exist yet count as empty: Snakemake asks again before it starts the job."""
    return sum(path.stat().st_size for path in map(Path, names) if path.exists()) / 1e6
