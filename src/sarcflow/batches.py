"""Batches of similar length, and the device that they run on."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, Literal

import numpy as np

from sarcflow.errors import SarcflowError
from sarcflow.lazy import torch
from sarcflow.settings import Count

Device = Literal["auto", "cpu", "cuda", "mps"]
Threads = Count | Literal["half", "all"]  # of the machine's cores, whatever `--cores` says
Batch = dict[str, "torch.Tensor"]

_BATCHES_PER_POOL = 50
_CPU_TOKENS, _GPU_TOKENS = 512, 8192  # in a scoring batch; more leave the cache, or fill the memory
_LONG = 128  # a longer row counts as this, so that a batch of wide vectors holds several


class Examples:
    """A network's inputs by name, each a number or a sequence for every post.

    The first input is the text: its lengths group the batches and give their `mask`.
    """

    def __init__(self, inputs: Mapping[str, Any]) -> None:
        self._inputs = {name: list(values) for name, values in inputs.items()}
        self._lengths = np.array([len(text) for text in next(iter(self._inputs.values()))], int)

    def __len__(self) -> int:
        return len(self._lengths)

    def by_length(self, device: torch.device) -> list[np.ndarray]:
        """Row numbers in batches for scoring, which need the least padding."""
        order = np.argsort(self._lengths, kind="stable")
        size = _CPU_TOKENS if device.type == "cpu" else _GPU_TOKENS
        filled = np.cumsum(self._lengths[order].clip(max=_LONG)) // size
        return np.split(order, np.flatnonzero(np.diff(filled)) + 1) if len(order) else []

    def shuffled(self, size: int, random: np.random.Generator) -> list[np.ndarray]:
        """Row numbers in random batches, each of similar lengths."""
        pools = _chunks(random.permutation(len(self)), size * _BATCHES_PER_POOL)
        ordered = [pool[np.argsort(self._lengths[pool], kind="stable")] for pool in pools]
        batches = _chunks(np.concatenate(ordered), size)
        return [batches[index] for index in random.permutation(len(batches))]

    def in_parts(self, rows: np.ndarray, tokens: float) -> list[np.ndarray]:
        """A batch's rows in even parts: of at most so many `tokens` once padded, or of one row."""
        most = int(np.clip(tokens / self._lengths[rows].max(initial=1), 1, len(rows)))
        return np.array_split(rows, math.ceil(len(rows) / most))

    def batch(self, rows: np.ndarray, device: torch.device) -> Batch:
        lengths = self._lengths[rows]
        arrays = {
            name: _pad([values[row] for row in rows]) for name, values in self._inputs.items()
        }
        arrays["mask"] = np.arange(lengths.max()) < lengths[:, None]
        return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


def _chunks(rows: np.ndarray, size: int) -> list[np.ndarray]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _pad(values: Sequence[Any]) -> np.ndarray:
    first = np.asarray(values[0])
    dtype = np.float32 if first.dtype.kind == "f" else np.int64
    if first.ndim == 0:
        return np.array(values, dtype)
    padded = np.zeros((len(values), max(map(len, values))), dtype)
    for row, value in zip(padded, values, strict=True):
        row[: len(value)] = value
    return padded


def choose_device(wanted: Device) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    if wanted == "auto":
        return torch.device(next(name for name, found in present.items() if found))
    if not present[wanted]:
        raise SarcflowError(f"device is '{wanted}', but PyTorch finds none here. Use 'auto'.")
    return torch.device(wanted)


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware itself has it. PyTorch's emulation is slower than full precision."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def count_threads(wanted: Threads) -> int:
    if isinstance(wanted, int):
        return wanted
    from joblib import cpu_count  # which knows a container's limit

    # The workflow sets this, so that a job takes the same number on whichever node it lands.
    cores = int(os.environ.get("SARCFLOW_CORES") or cpu_count())
    return max(1, cores // (2 if wanted == "half" else 1))


def needs_of(device: Device, threads: Threads, mem_mb: int) -> dict[str, int]:
    """A step's resources. It asks for a GPU if it can use one: the workflow knows if it has any."""
    cuda = device in ("auto", "cuda")
    return {"threads": count_threads(threads), "mem_mb": mem_mb, "gpu": int(cuda)}


@contextmanager
def repeatable(threads: Threads) -> Iterator[None]:
    """Fix what changes the order of PyTorch's sums: the thread count, and CUDA's algorithms."""
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    with ExitStack() as restore:
        restore.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(count_threads(threads))
        if torch.cuda.is_available():  # only then, since setting it imports PyTorch's compiler
            restore.callback(
                torch.set_deterministic_debug_mode, torch.get_deterministic_debug_mode()
            )
            torch.set_deterministic_debug_mode("error")
        yield
