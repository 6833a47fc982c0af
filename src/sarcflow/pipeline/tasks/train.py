import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sarcflow.chain import rebuild
from sarcflow.errors import SarcflowError
from sarcflow.files import write_json
from sarcflow.models.base import Model
from sarcflow.models.detector import Detector
from sarcflow.pipeline.digests import SCRATCH
from sarcflow.pipeline.tasks.step import gather
from sarcflow.posts import thread_of
from sarcflow.step import fit_step


def run(
    folder: Path, split: str, before: list[str], step: dict[str, Any], name: str, source: str
) -> None:
    """Train one model with one seed. Write its detector, and its validation and test scores."""
    posts, chain = gather(split, before)
    if not (posts["split"] == "test").any():
        raise SarcflowError(f"{source} has no test rows to score. Set split.test_share above 0.")
    model = chain[step["step"]] = rebuild(step).after(chain)
    assert isinstance(model, Model)
    model.checkpoint = SCRATCH / "checkpoints" / f"{folder.name}.pt"  # the folder's name is the key
    started = time.perf_counter()
    fit_step(model, posts)
    write_json(folder / "training.json", {"seconds": time.perf_counter() - started})

    detector = Detector.from_fitted(name, chain, posts, source)
    detector.save(folder / "detector")
    validation, test = (posts[posts["split"] == part] for part in ("validation", "test"))
    held = pd.concat([validation, test])
    scores = np.concatenate([detector.seen["validation_scores"], model.score(test)])
    known_authors = posts.loc[posts["split"] == "train", "author"].dropna()
    held[["id", "split", "pair", "label"]].assign(
        thread=thread_of(held),
        seen_author=held["author"].isin(known_authors),
        score=scores,
        threshold=detector.threshold,
        predicted=scores >= detector.threshold,
    ).to_parquet(folder / "predictions.parquet", index=False)
    model.checkpoint.unlink(missing_ok=True)
