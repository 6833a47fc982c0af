"""Scoring on a CPU: an encoder with 8-bit weights, run by ONNX Runtime."""

import shutil
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from sarcflow.batches import Device
from sarcflow.embed.tokens import Inputs
from sarcflow.lazy import torch

FILE = "encoder.onnx"
VERSION = 2  # of how it is made, so that a cached one of another kind is not used


def serves(device: Device) -> bool:
    """Whether to score on the CPU. PyTorch takes seconds to ask, so it is asked last."""
    if device != "auto":
        return device == "cpu"
    return not (shutil.which("nvidia-smi") and torch.cuda.is_available())


def progress(work: Iterable[Any], total: int | None = None) -> Iterable[Any]:
    return tqdm(work, "encoding", total, leave=False, delay=2, disable=None)


class Compiled:
    """Reads one post at a time, on one thread each.

    Its numbers are rounded to a scale that suits the whole input, so in a batch a post's score
    would depend on its neighbours.
    """

    def __init__(self, folder: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would keep a plan for every length of post
        self._session = onnxruntime.InferenceSession(
            folder / FILE,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # it is slower than what it replaces
        )
        self._typed = len(self._session.get_inputs()) > 1
        self._width = self._session.get_outputs()[0].shape[-1]

    def vectors(self, inputs: Inputs, threads: int) -> np.ndarray:
        """For each post, the mean vector of its first `own_length` tokens."""
        vectors = np.empty((len(inputs["token_ids"]), self._width), np.float32)

        def read(row: int) -> None:
            given = {"token_ids": np.array([inputs["token_ids"][row]])}
            if self._typed:
                types = [inputs["types"][row]] if "types" in inputs else 0 * given["token_ids"]
                given["types"] = np.array(types)
            (states,) = self._session.run(None, given)
            vectors[row] = states[0, : inputs["own_length"][row]].mean(0)

        pool = ThreadPoolExecutor(threads)
        try:
            list(progress(pool.map(read, range(len(vectors))), len(vectors)))
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for the rest
        return vectors
