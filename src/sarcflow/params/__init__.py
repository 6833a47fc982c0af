"""params.yaml, checked as a whole, and the chains that it describes."""

import copy
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import Field

from sarcflow.batches import Device
from sarcflow.chain import Chain, Link
from sarcflow.corpora.downloads import locate
from sarcflow.errors import SarcflowError, suggestion
from sarcflow.evaluation.folds import Folds
from sarcflow.evaluation.split import Split
from sarcflow.evaluation.tweets import Labelling, Odds, TweetSplit
from sarcflow.models.base import Model
from sarcflow.models.twitter.baselines import Baselines
from sarcflow.params.presets import Dataset, Name, Preset, Tweets
from sarcflow.params.starter import Starter
from sarcflow.preprocess.marks import Marks
from sarcflow.registry import step_class
from sarcflow.settings import Count, Seed, Settings
from sarcflow.step import Step

DEFAULTS = Path(__file__).with_name("defaults.yaml")


class Tables(Settings):
    table3: list[str]
    table4: list[str]
    table12: list[str]
    detectors: list[str]
    ingredients: list[str]
    variants: list[str]


class Report(Settings):
    reference: str
    resamples: Count
    examples: Count


class Twitter(Settings):
    foreign_odds: Odds
    folds: Folds
    baselines: Baselines


class Params(Settings):
    preset: str
    seeds: Annotated[list[Seed], Field(min_length=1)]
    device: Device
    tables: Tables
    report: Report
    split: Split
    twitter: Twitter
    steps: dict[str, dict[str, Any]]
    models: dict[Name, dict[str, Any]]
    starter: Starter
    presets: dict[Name, Preset]

    def __post_init__(self) -> None:
        self._links: dict[tuple[str, int], Link] = {}

    @classmethod
    def read(cls, values: Mapping[str, Any]) -> Self:
        """Check every key and value, whether or not this run uses it."""
        params = cls.checked(with_defaults(values), "")
        params.check_steps()
        for table, rows in params.tables.settings().items():
            _check_names(f"tables.{table}", rows, params.models)
        _check_names("report.reference", [params.report.reference], params.models)
        for name in params.models:
            params.link(name, params.seeds[0])
        return params

    def check_steps(self) -> None:
        _check_names("preset", [self.preset], self.presets)
        for name in self.steps:
            self._step(name, {"text": "tokens", "file": None})

    @property
    def inputs(self) -> Preset:
        return self.presets[self.preset]

    @property
    def marks(self) -> Marks:
        return Marks.checked(self._step("clean", {})[0].settings()["marks"], "steps.clean.marks")

    def split_for(self, dataset: Dataset) -> Split:
        """For `Tweets`, a split that also labels and filters them."""
        changes: dict[str, Any] = {"train_pairs": dataset.train_pairs or self.split.train_pairs}
        if not (dataset.unbalanced and dataset.sampled):
            changes["sarcastic_share"] = None
        if not isinstance(dataset, Tweets):
            return Split.checked(self.split.settings() | changes, "split")
        changes |= {name: getattr(dataset, name) for name in Labelling.names()}
        changes |= {"marks": self.marks.settings(), "foreign_odds": self.twitter.foreign_odds}
        return TweetSplit.checked(self.split.settings() | changes, "split")

    def seeds_for(self, model: str, dataset: Dataset) -> list[int]:
        once = dataset.first_seed_only or getattr(
            self.link(model, self.seeds[0]).step, "first_seed_only", False
        )
        return self.seeds[:1] if once else list(dict.fromkeys(self.seeds))

    def model(self, name: str, seed: int) -> Model:
        file, values = self._entry(name)
        model = self._build(file, values, f"models.{name}", seed=seed)
        if not isinstance(model, Model):
            raise SarcflowError(f"models.{name}: {file} is a step, not a model.")
        return model

    def link(self, name: str, seed: int) -> Link:
        """The model `name`, and through it the steps that it needs."""
        if (name, seed) not in self._links:
            self._links[name, seed] = Link.resolve(self.model(name, seed), self._step, {})
        return self._links[name, seed]

    def chain(self, name: str, seed: int) -> Chain:
        """The model `name` after the steps that it needs, none of them fitted."""
        return self.link(name, seed).chain()

    def can_run(self, model: str) -> bool:
        """False for a model that needs an encoder, where the preset has none.

        And for `best-unaided` where `best` has no start, since it would be the same row twice.
        """
        if model == "best-unaided" and not self.inputs.best_start:
            return False
        steps = self.chain(model, self.seeds[0]).values()
        return bool(self.inputs.encoder) or not any(hasattr(step, "encoder") for step in steps)

    def resolved(self, name: str) -> dict[str, Any]:
        """An entry that gives this model whatever the other entries say."""
        file, values = self._entry(name)
        return values if file == name else {"like": file, **values}

    def _entry(self, name: str, seen: tuple[str, ...] = ()) -> tuple[str, dict[str, Any]]:
        """A model's file, and its values over those of the entry that it is `like`."""
        _check_names(f"models.{seen[-1]}.like" if seen else "model", [name], self.models)
        if name in seen:
            raise SarcflowError(f"models.{name}.like leads back to itself.")
        values = dict(self.models[name])
        if "like" not in values:
            return name, values
        file, inherited = self._entry(str(values.pop("like")), (*seen, name))
        return file, inherited | values

    def _step(self, name: str, chosen: Mapping[str, Any]) -> tuple[Step, str]:
        """A step as another one chose it, and the name of that form."""
        given, form = dict(chosen), dict(chosen)
        if family := given.pop("family", None):
            source = getattr(self.inputs, family)
            given["file"] = self.vector_file(source) if source else None
            form["family"] = family if source else "trained"
        step = self._build(name, self.steps.get(name, {}), f"steps.{name}", **given)
        return step, "-".join(re.sub(r"\W", "_", str(value)) for value in form.values())

    def vector_file(self, source: str) -> Path:
        """Published word vectors by name or by path, downloaded if need be."""
        return locate(source)

    def _build(self, file: str, values: Mapping[str, Any], where: str, /, **given: Any) -> Step:
        """The step, with those of the run's own settings that it has a field for."""
        cls = step_class(file)
        for key in values.keys() & given.keys() & set(cls.names()):
            raise SarcflowError(f"{where}.{key} is set by the run, and cannot be set here.")
        shared = {"device": self.device, "encoder": self.inputs.encoder_for(file)} | given
        if file == "best" and self.inputs.encoder and "encoder" not in values:
            shared["start"] = self.inputs.best_start
        taken = {key: value for key, value in shared.items() if key in cls.names()}
        return cls.checked(taken | dict(values), where)


def read_yaml(file: Path) -> dict[str, Any]:
    try:
        values = yaml.load(file.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (OSError, yaml.YAMLError) as error:
        raise SarcflowError(f"{file} cannot be read as parameters: {error}") from None
    if not isinstance(values, dict):
        raise SarcflowError(f"{file} holds no parameters; write them as params.yaml does.")
    return values


def with_defaults(values: Mapping[str, Any]) -> dict[str, Any]:
    """`values`, and the built-in ones wherever it is silent. Its presets stand as they are."""
    merged = _merge(read_yaml(DEFAULTS), copy.deepcopy(values))
    if isinstance(values.get("presets"), dict):
        merged["presets"] |= copy.deepcopy(values["presets"])
    return merged


def _merge(default: Any, given: Any) -> Any:
    """An entry that says what it is `like` has defaults of its own."""
    if not (isinstance(default, dict) and isinstance(given, Mapping)) or "like" in given:
        return given
    return default | {key: _merge(default.get(key), value) for key, value in given.items()}


def _check_names(where: str, names: Iterable[str], valid: Iterable[str]) -> None:
    for name in names:
        if name not in valid:
            raise SarcflowError(f"{where}: there is no '{name}'. {suggestion(name, valid)}")
