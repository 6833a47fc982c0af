"""A detector: a fitted chain and its threshold, kept in one folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save

from sarcflow.chain import Chain, describe, rebuild
from sarcflow.errors import SarcflowError
from sarcflow.evaluation.metrics import summary
from sarcflow.files import atomic, read_json, write_json
from sarcflow.models.base import Model
from sarcflow.posts import labels
from sarcflow.step import apply_step, fit_step

FORMAT = 1
MANIFEST = "manifest.json"
_SEEN = "seen.safetensors"
_FIELDS = {"format", "model", "threshold", "trained_on", "validation", "steps", "files"}


@dataclass(kw_only=True)
class Detector:
    name: str  # the model's entry in params.yaml
    steps: Chain
    threshold: float
    trained_on: dict[str, Any]
    validation: dict[str, float]
    # Hashes of the `train` and `validation` texts, and the latter's `validation_scores`.
    seen: dict[str, np.ndarray]

    @classmethod
    def train(cls, name: str, chain: Chain, posts: pd.DataFrame, source: str) -> Self:
        """Fit every step in this process. The workflow runs the same steps, one job each."""
        held_out = posts["split"] == "test"
        posts = posts[~held_out]
        *features, model = chain.values()
        for step in features:
            fit_step(step.after(chain), posts)
            posts = apply_step(step, posts)
        fit_step(model.after(chain), posts)
        detector = cls.from_fitted(name, chain, posts, source)
        detector.trained_on["test_posts"] = int(held_out.sum())
        return detector

    @classmethod
    def from_fitted(cls, name: str, chain: Chain, posts: pd.DataFrame, source: str) -> Self:
        """Choose the threshold. `posts` holds the columns of every step before the model."""
        model = _last(chain)
        held = posts[posts["split"] == "validation"]
        truth, scores = labels(held).to_numpy(), model.validation_scores(held)
        threshold = model.choose_threshold(truth, scores)
        training = labels(posts[posts["split"] == "train"])
        return cls(
            name=name,
            steps={key: step for key, step in chain.items() if not step.training_only},
            threshold=threshold,
            trained_on={
                "source": source,
                "posts": len(training),
                "sarcastic": int(training.sum()),
                "validation_posts": len(held),
                "test_posts": int((posts["split"] == "test").sum()),
            },
            validation=summary(truth, scores, threshold),
            seen={
                "train": _hashes(posts.loc[posts["split"] == "train", "text"]),
                "validation": _hashes(held["text"]),
                "validation_scores": np.array(scores, float),
            },
        )

    @property
    def model(self) -> Model:
        return _last(self.steps)

    def features(self, posts: pd.DataFrame) -> pd.DataFrame:
        """The post table with the columns that the model reads."""
        for step in list(self.steps.values())[:-1]:
            posts = apply_step(step, posts)
        return posts

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        return self.model.score(self.features(posts))

    def saw(self, posts: pd.DataFrame, split: str) -> np.ndarray:
        """Whether each post's text, once cleaned, was in the `train` or `validation` split."""
        return np.isin(self._text_hashes(posts), self.seen[split])

    def validation_scores(self, posts: pd.DataFrame) -> np.ndarray:
        """What each post's text scored before the model could learn from it; NaN for others."""
        scores = pd.Series(self.seen["validation_scores"]).groupby(self.seen["validation"]).first()
        return scores.reindex(self._text_hashes(posts)).to_numpy()

    def _text_hashes(self, posts: pd.DataFrame) -> np.ndarray:
        return _hashes(self.steps["clean"].transform(posts)["text"])

    def save(self, folder: Path) -> None:
        check_replaceable(folder)
        with atomic(folder.resolve()) as draft:
            for name, step in self.steps.items():
                (draft / name).mkdir(parents=True)
                step.save(draft / name)
            (draft / _SEEN).write_bytes(save(self.seen))
            files = sorted(path for path in draft.rglob("*") if path.is_file())
            manifest = {
                "format": FORMAT,
                "model": self.name,
                "threshold": self.threshold,
                "trained_on": self.trained_on,
                "validation": self.validation,
                "steps": describe(self.steps),
                "files": {
                    path.relative_to(draft).as_posix(): path.stat().st_size for path in files
                },
            }
            write_json(draft / MANIFEST, manifest)

    @classmethod
    def load(cls, folder: Path, device: str = "auto") -> Self:
        """Open a saved detector, on whichever device it was trained."""
        manifest = _read_manifest(folder)
        for name, size in manifest["files"].items():
            if not (folder / name).is_file() or (folder / name).stat().st_size != size:
                raise SarcflowError(
                    f"The detector's file {folder / name} is missing or damaged: copy the whole "
                    "folder again, or train anew."
                )
        steps = rebuild(manifest["steps"], device=device)
        for step, described in zip(steps.values(), manifest["steps"], strict=True):
            step.load(folder / described.get("key", described["step"]))
        stored = {key: manifest[key] for key in ("threshold", "trained_on", "validation")}
        return cls(name=manifest["model"], steps=steps, seen=load_file(folder / _SEEN), **stored)


def check_replaceable(folder: Path) -> None:
    if folder.exists() and not _is_replaceable(folder):
        raise SarcflowError(
            f"{folder} exists and is not a detector, or holds other files too; choose another name."
        )


def _hashes(texts: pd.Series) -> np.ndarray:
    return pd.util.hash_array(texts.to_numpy(object), categorize=False)


def _last(chain: Chain) -> Model:
    model = list(chain.values())[-1]
    assert isinstance(model, Model)
    return model


def _read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = read_json(folder / MANIFEST)
        newer = manifest["format"] > FORMAT
        if not newer:
            manifest = {field: manifest[field] for field in _FIELDS}
    except (OSError, ValueError, KeyError, TypeError):
        raise SarcflowError(
            f"{folder} is not a detector: it has no readable {MANIFEST}; give the folder that "
            "training wrote."
        ) from None
    if newer:
        raise SarcflowError(
            f"{folder} has detector format {manifest['format']}, and this sarcflow reads up to "
            f"{FORMAT}: upgrade sarcflow."
        )
    return manifest


def _is_replaceable(folder: Path) -> bool:
    """Whether `folder` is empty, or holds a detector and nothing else."""
    if not folder.is_dir():
        return False
    present = {p.relative_to(folder).as_posix() for p in folder.rglob("*") if not p.is_dir()}
    try:
        return not present or present <= {MANIFEST, *_read_manifest(folder)["files"]}
    except SarcflowError:
        return False
