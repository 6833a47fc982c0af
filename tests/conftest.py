"""Small parameters, data and detectors that tests share. None of it needs a network."""

import copy
import functools
import os
import shutil
import string
from pathlib import Path

import pandas as pd
import pytest
import yaml
from hypothesis import settings

from sarcflow.ingest.source import Source
from sarcflow.models.detector import Detector
from sarcflow.models.neural import loop
from sarcflow.params import Params, with_defaults
from sarcflow.posts import as_posts

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
ROOT = Path(__file__).parents[1]
DEFAULTS = with_defaults(yaml.safe_load((ROOT / "params.yaml").read_text()))


def pytest_generate_tests(metafunc):
    """A test that takes `model` runs for each model in params.yaml, a new one included."""
    if "model" in metafunc.fixturenames:
        entries = DEFAULTS["models"]
        metafunc.parametrize("model", [name for name in entries if "like" not in entries[name]])


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SARCFLOW_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def defaults():
    """The content of params.yaml, free to edit."""
    return copy.deepcopy(DEFAULTS)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    letters = list(string.ascii_lowercase + string.digits)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters]
    pieces += [f"##{letter}" for letter in letters]
    BertTokenizer({piece: row for row, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=2, initializer_range=0.3, **sizes)
    BertForMaskedLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def small_values(tiny_encoder):
    """params.yaml with every size and duration cut down."""
    values = copy.deepcopy(DEFAULTS)
    values["device"] = "cpu"
    values["presets"]["sample"]["encoder"] = str(tiny_encoder)
    values["steps"]["word_vectors"] |= {"dimensions": 12, "epochs": 2}
    values["steps"]["doc2vec"] |= {"dimensions": 6, "epochs": 2}
    small = {"hidden": 8, "filters": 5, "context_size": 4, "epochs": 1, "threads": 1}
    for entry in [*values["models"].values(), *values["steps"].values()]:
        entry |= {key: size for key, size in small.items() if key in entry}
    return values


@pytest.fixture(scope="session")
def posts():
    """The sample's many-forum dataset, split."""
    params = Params.read(DEFAULTS)
    split = params.split_for(params.inputs.datasets["main_balanced"])
    return split.apply(Source(source=str(ROOT / "data/sample/main")).read(), "sample")[0]


@pytest.fixture(scope="session")
def small_chain(small_values):
    def make(model, seed=1, **changes):
        values = copy.deepcopy(small_values)
        values["models"][model] |= changes
        return Params.checked(values, "").chain(model, seed)

    return make


@pytest.fixture(scope="session")
def trained(small_chain, posts):
    """A small detector for a model's name and changes to its entry. Tests must not alter it."""

    @functools.cache
    def train(model, **changes):
        return Detector.train(model, small_chain(model, **changes), posts, "sample")

    return train


@pytest.fixture
def unseen(posts):
    return posts[posts["split"] == "test"].head(24).reset_index(drop=True)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"Testing a page needs one of {BROWSERS} on PATH: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture(scope="session")
def easy_posts():
    """Each split's numbers become threads of two posts: "aaa" is sarcastic and "zzz" is not."""
    spelled = str.maketrans("0123456789", "bcdefghijk")

    def table(**splits):
        rows = [
            (f"{word} {str(number).translate(spelled)}", label, split, str(number))
            for split, numbers in splits.items()
            for number in numbers
            for label, word in enumerate(["zzz zzz", "aaa aaa"])
        ]
        return as_posts(pd.DataFrame(rows, columns=["text", "label", "split", "thread"]))

    return table


@pytest.fixture
def killed_after(monkeypatch):
    """Kills a network's training after so many steps. `steps` has an item for each step taken."""
    step = loop.Loop._step

    def counted(self):
        if len(kill.steps) == kill.at:
            raise KeyboardInterrupt
        step(self)
        kill.steps.append(self.epoch.number)

    def kill(steps, train):
        with monkeypatch.context() as patch:
            patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
            patch.setattr(kill, "at", len(kill.steps) + steps)
            with pytest.raises(KeyboardInterrupt):
                train()

    kill.steps, kill.at = [], None
    monkeypatch.setattr(loop.Loop, "_step", counted)
    return kill
