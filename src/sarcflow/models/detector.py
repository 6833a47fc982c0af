"""A detector: a fitted chain and its threshold, kept in one folder."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save_file

from sarcflow.chain import Chain, describe, rebuild
from sarcflow.evaluation.copies import copy_keys
from sarcflow.evaluation.figures import figures
from sarcflow.evaluation.folds import inner_folds
from sarcflow.evaluation.metrics import in_proportion
from sarcflow.models.base import Model
from sarcflow.models.contexts import by_way, contexts_of, has_many_strangers, ways_to_lack
from sarcflow.models.folder import reading, writing
from sarcflow.posts import labels, weights_of
from sarcflow.preprocess.clean import Clean
from sarcflow.preprocess.language import languages_of
from sarcflow.preprocess.marks import Marks
from sarcflow.step import apply_step, fit_step

_SEEN = "seen.safetensors"
_AS_GIVEN = ""  # beside the ways in which a post can lack its context
_IN_MANIFEST = (
    "threshold",
    "thresholds_without",
    "expects_strangers",
    "trained_on",
    "validation",
    "cross_validated",
    "text_only",
)


@dataclass(kw_only=True)
class Detector:
    name: str  # the model's entry in params.yaml
    steps: Chain
    threshold: float
    # For posts whose author or forum the model does not know, by `models.contexts`' names.
    thresholds_without: dict[str, float] = field(default_factory=dict)
    # The contexts in which new names were common on validation, so that `threshold` suits them.
    expects_strangers: list[str] = field(default_factory=list)
    trained_on: dict[str, Any]
    validation: dict[str, float]
    cross_validated: dict[str, float] = field(default_factory=dict)  # see `cross_validate`
    # The figures with no author or forum, if the model reads any.
    text_only: dict[str, float] = field(default_factory=dict)
    # Hashes of the `train` and `validation` texts, the same of their copy keys as `train_copies`
    # and `validation_copies`, and the `validation_scores`.
    seen: dict[str, np.ndarray]

    @classmethod
    def train(cls, name: str, chain: Chain, posts: pd.DataFrame, source: str) -> Self:
        """Fit every step in this process. The workflow runs the same steps, one job each."""
        held_out = posts["split"] == "test"
        model = model_of(chain)
        posts = model.divided(posts[~held_out])
        for step in list(chain.values())[:-1]:
            fit_step(step.after(chain), posts)
            posts = apply_step(step, posts)
        fit_step(model.after(chain), posts)
        detector = cls.from_fitted(name, chain, posts, source)
        detector.trained_on["test_posts"] = int(held_out.sum())
        return detector

    @classmethod
    def from_fitted(cls, name: str, chain: Chain, posts: pd.DataFrame, source: str) -> Self:
        """Choose the thresholds. `posts` holds the columns of every step before the model."""
        model = model_of(chain)
        training, held = (posts[posts["split"] == split] for split in ("train", "validation"))
        known = model.knows(posts[posts["split"] != "test"])
        trial = _trial_scores(model, held, ways_to_lack(known))
        detector = cls(
            name=name,
            steps={key: step for key, step in chain.items() if not step.training_only},
            threshold=np.nan,
            expects_strangers=[each for each in known if has_many_strangers(each, training, held)],
            trained_on={
                "source": source,
                "posts": len(training),
                "sarcastic": int(labels(training).sum()),
                "validation_posts": len(held),
                "test_posts": int((posts["split"] == "test").sum()),
                "learned_from": len(training) + len(held) * model.fits_validation,
                "languages": languages_of(posts["text"][posts["split"] != "test"]),
            },
            validation={},
            seen=_hashes(training["text"], "train")
            | _hashes(held["text"], "validation")
            | {"validation_scores": np.array(trial[_AS_GIVEN], float)},
        )
        detector.validation = detector._choose_thresholds(held, trial)
        if start := model.outside_data():
            detector.inherit(start.detector)
        return detector

    def cross_validate(self, posts: pd.DataFrame) -> None:
        """Choose the thresholds again, and measure, with each fifth of `posts` held out in turn.

        A small file's validation rows alone leave both to luck. Only the model is fitted anew, so
        this is for a chain whose other steps learn nothing.
        """
        posts = self.features(posts[posts["split"] != "test"].reset_index(drop=True))
        folds, parts = inner_folds(posts, self.model.seed, "rotation"), []
        for fold in np.unique(folds):
            model = replace(self.model).after(self.steps)
            fit_step(model, posts.assign(split=np.where(folds == fold, "validation", "train")))
            parts.append(_trial_scores(model, posts[folds == fold], list(self.thresholds_without)))
        trial = pd.concat(parts).sort_index()
        self.cross_validated = self._choose_thresholds(posts, trial, cross_validated=True)
        held = posts[posts["split"] == "validation"]
        self.validation = figures(held, self.seen["validation_scores"], self.thresholds(held))

    def _choose_thresholds(
        self, posts: pd.DataFrame, trial: pd.DataFrame, cross_validated: bool = False
    ) -> dict[str, float]:
        """Set the thresholds and `text_only` from `_trial_scores`, and return the figures."""
        scores = {way: trial[way].to_numpy() for way in trial.columns}
        cuts = {way: self.threshold_for(posts, scores[way]) for way in scores}
        self.threshold, self.thresholds_without = cuts.pop(_AS_GIVEN), cuts
        measure = partial(figures, posts, cross_validated=cross_validated)
        if cuts:
            bare = list(cuts)[-1]
            self.text_only = {"threshold": cuts[bare]} | measure(scores[bare], cuts[bare])
        return measure(scores[_AS_GIVEN], self.thresholds(posts))

    def threshold_for(self, posts: pd.DataFrame, scores: np.ndarray) -> float:
        """The threshold that suits labelled posts with these scores."""
        rows = in_proportion(weights_of(posts))
        return self.model.choose_threshold(labels(posts).to_numpy()[rows], scores[rows])

    @property
    def model(self) -> Model:
        return model_of(self.steps)

    @property
    def marks(self) -> Marks:
        return cast(Clean, self.steps["clean"]).marks

    def features(self, posts: pd.DataFrame) -> pd.DataFrame:
        """The post table with the columns that the model reads."""
        for step in list(self.steps.values())[:-1]:
            posts = apply_step(step, posts)
        return posts

    def score(self, posts: pd.DataFrame) -> np.ndarray:
        return self.model.score(self.features(posts))

    def thresholds(self, posts: pd.DataFrame) -> np.ndarray:
        """The score from which each post is called sarcastic."""
        named = {context: posts[context].notna().to_numpy() for context in self.expects_strangers}
        usual = np.full(len(posts), self.threshold)
        return by_way(usual, self.thresholds_without, self.model.knows(posts) | named)

    def saw(self, posts: pd.DataFrame, split: str) -> np.ndarray:
        """Whether each post's text, or a copy of it, was in the `train` or `validation` split."""
        found = self._comparable(posts, split).items()
        return np.any([np.isin(hashes, self.seen[name]) for name, hashes in found], axis=0)

    def has_learned(self, posts: pd.DataFrame) -> np.ndarray:
        """Whether each post's text, or a copy of it, shaped its weights."""
        return np.any([self.saw(posts, split) for split in self._splits_learned()], axis=0)

    def inherit(self, start: Detector) -> None:
        """Count the texts that `start` learned among its own training texts."""
        self.trained_on["start"] = start.trained_on
        for kind in ("", "_copies"):
            names = [split + kind for split in start._splits_learned()]
            theirs = [start.seen[name] for name in names if name in start.seen]
            self.seen[f"train{kind}"] = np.concatenate([self.seen[f"train{kind}"], *theirs])

    def _splits_learned(self) -> list[str]:
        return ["train", "validation"] if self.model.fits_validation else ["train"]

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


def _trial_scores(model: Model, held: pd.DataFrame, ways: list[str]) -> pd.DataFrame:
    """The validation rows' scores as they are given, and in each way of lacking their context."""
    forms = {way: held.assign(**dict.fromkeys(contexts_of(way))) for way in ways}
    scores = {
        way: model.validation_scores(rows) for way, rows in ({_AS_GIVEN: held} | forms).items()
    }
    return pd.DataFrame(scores, held.index)


def _hashes(texts: pd.Series, split: str) -> dict[str, np.ndarray]:
    forms = {split: texts, f"{split}_copies": copy_keys(texts).fillna("")}
    return {
        name: pd.util.hash_array(form.to_numpy(object), categorize=False)
        for name, form in forms.items()
    }


def model_of(chain: Chain) -> Model:
    """Its last step."""
    model = list(chain.values())[-1]
    assert isinstance(model, Model)
    return model
