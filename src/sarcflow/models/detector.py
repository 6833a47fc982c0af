"""A detector: a fitted chain and its threshold, kept in one folder."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save_file

from sarcflow.chain import Chain, describe, rebuild
from sarcflow.evaluation.copies import copy_keys
from sarcflow.evaluation.figures import figures
from sarcflow.models.base import Model
from sarcflow.models.contexts import by_way, contexts_of, ways_to_lack
from sarcflow.models.folder import reading, writing
from sarcflow.posts import labels
from sarcflow.step import apply_step, fit_step

_SEEN = "seen.safetensors"
_IN_MANIFEST = ("threshold", "thresholds_without", "trained_on", "validation", "text_only")


@dataclass(kw_only=True)
class Detector:
    name: str  # the model's entry in params.yaml
    steps: Chain
    threshold: float
    # For posts whose author or forum the model does not know, by `models.contexts`' names.
    thresholds_without: dict[str, float] = field(default_factory=dict)
    trained_on: dict[str, Any]
    validation: dict[str, float]
    # The validation figures with no author or forum, if the model reads any.
    text_only: dict[str, float] = field(default_factory=dict)
    # Hashes of the `train` and `validation` texts, the same of their copy keys as `train_copies`
    # and `validation_copies`, and the `validation_scores`.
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
        """Choose the thresholds. `posts` holds the columns of every step before the model."""
        model = _last(chain)
        training, held = (posts[posts["split"] == split] for split in ("train", "validation"))
        truth, scores = labels(held).to_numpy(), model.validation_scores(held)
        detector = cls(
            name=name,
            steps={key: step for key, step in chain.items() if not step.training_only},
            threshold=model.choose_threshold(truth, scores),
            trained_on={
                "source": source,
                "posts": len(training),
                "sarcastic": int(labels(training).sum()),
                "validation_posts": len(held),
                "test_posts": int((posts["split"] == "test").sum()),
                "learned_from": len(training) + len(held) * model.fits_validation,
            },
            validation={},
            seen=_hashes(training["text"], "train")
            | _hashes(held["text"], "validation")
            | {"validation_scores": np.array(scores, float)},
        )
        if ways := ways_to_lack(model.knows(training)):
            for way in ways:
                emptied = held.assign(**dict.fromkeys(contexts_of(way)))
                without = model.validation_scores(emptied)
                detector.thresholds_without[way] = model.choose_threshold(truth, without)
            detector.text_only = figures(held, without, detector.thresholds_without[ways[-1]])
        detector.validation = figures(held, scores, detector.thresholds(held))
        return detector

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

    def thresholds(self, posts: pd.DataFrame) -> np.ndarray:
        """The score from which each post is called sarcastic."""
        usual = np.full(len(posts), self.threshold)
        return by_way(usual, self.thresholds_without, self.model.knows(posts))

    def saw(self, posts: pd.DataFrame, split: str) -> np.ndarray:
        """Whether each post's text, or a copy of it, was in the `train` or `validation` split."""
        found = self._comparable(posts, split).items()
        return np.any([np.isin(hashes, self.seen[name]) for name, hashes in found], axis=0)

    def validation_scores(self, posts: pd.DataFrame) -> np.ndarray:
        """What each text, or else a copy, scored before the model learned it; NaN for others."""
        scores = np.full(len(posts), np.nan)
        for name, hashes in self._comparable(posts, "validation").items():
            earlier = pd.Series(self.seen["validation_scores"]).groupby(self.seen[name]).first()
            scores = np.where(np.isnan(scores), earlier.reindex(hashes), scores)
        return scores

    def _comparable(self, posts: pd.DataFrame, split: str) -> dict[str, np.ndarray]:
        """The posts' hashes, of each kind that `seen` has. Format 1 has none for copies."""
        hashes = _hashes(self.steps["clean"].transform(posts)["text"], split)
        return {name: hashes[name] for name in hashes if name in self.seen}

    def save(self, folder: Path) -> None:
        manifest = {"model": self.name} | {name: getattr(self, name) for name in _IN_MANIFEST}
        with writing(folder, manifest | {"steps": describe(self.steps)}) as draft:
            for name, step in self.steps.items():
                (draft / name).mkdir()
                step.save(draft / name)
            save_file(self.seen, draft / _SEEN)

    @classmethod
    def load(cls, folder: Path, device: str = "auto") -> Self:
        """Open a saved detector, on whichever device it was trained."""
        with reading(folder) as manifest:
            steps = rebuild(manifest["steps"], device=device)
            for key, step in steps.items():
                step.load(folder / key)
            seen = load_file(folder / _SEEN)
        stored = {name: manifest[name] for name in _IN_MANIFEST if name in manifest}
        return cls(name=manifest["model"], steps=steps, seen=seen, **stored)


def _hashes(texts: pd.Series, split: str) -> dict[str, np.ndarray]:
    forms = {split: texts, f"{split}_copies": copy_keys(texts).fillna("")}
    return {
        name: pd.util.hash_array(form.to_numpy(object), categorize=False)
        for name, form in forms.items()
    }


def _last(chain: Chain) -> Model:
    model = list(chain.values())[-1]
    assert isinstance(model, Model)
    return model
