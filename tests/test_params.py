import pytest
import yaml

from sarcflow.errors import SarcflowError
from sarcflow.params import Params
from sarcflow.params.defaults import params_for


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("seedz", [1], "unknown key 'seedz'. Did you mean 'seeds'?"),
        ("preset", "poll", "preset: there is no 'poll'. Did you mean 'pol'?"),
        ("device", "cdua", "device: 'cdua' is not valid. Did you mean 'cuda'?"),
        ("seeds", [], "seeds: [] is not valid"),
        ("models.cnn.filtres", 3, "models.cnn: unknown key 'filtres'. Did you mean 'filters'?"),
        ("models.cnn.lr", -1, "models.cnn.lr: -1 is not valid. Input should be greater than 0."),
        ("models.cnn.text", "stem", "models.cnn.text: 'stem' is not valid. Did you mean 'stems'?"),
        ("models.cnn.seed", 4, "models.cnn.seed is set by the run"),
        ("models.cnnn", {}, "Did you mean 'cnn'?"),
        (
            "models.mine",
            {"like": "csmd"},
            "models.mine.like: there is no 'csmd'. Did you mean 'csdm'?",
        ),
        ("models.mine", {"like": "mine"}, "leads back to itself"),
        ("models.tokenize", {}, "is a step, not a model"),
        ("tables.table3", ["lsmt"], "tables.table3: there is no 'lsmt'. Did you mean 'lstm'?"),
        ("steps.doc2vec.dimension", 3, "steps.doc2vec: unknown key 'dimension'. Did you mean"),
        ("steps.dock2vec", {}, "Did you mean 'doc2vec'?"),
        ("split.validation_share", 1, "split.validation_share: 1 is not valid"),
        (
            "presets.pol.datasets.mine",
            {"sorce": "a"},
            "unknown key 'sorce'. Did you mean 'source'?",
        ),
        ("presets.pol.datasets.a/b", {"source": "a"}, "'a/b' is not valid"),
    ],
)
def test_a_bad_parameter_is_named(defaults, key, value, message):
    *parents, last = key.split(".")
    section = defaults
    for parent in parents:
        section = section[parent]
    section[last] = value
    with pytest.raises(SarcflowError) as error:
        Params.read(defaults)
    assert message in str(error.value)


def test_an_entry_follows_the_one_that_it_is_like(defaults):
    defaults["models"]["csdm"]["lr"] = 0.5
    ablation = Params.read(defaults).model("csdm-u", seed=1)
    assert (ablation.lr, ablation.user, ablation.forum) == (0.5, False, True)


def test_a_chain_holds_only_the_steps_that_its_model_needs(defaults):
    params = Params.read(defaults)
    assert list(params.chain("csdm-c", 1)) == [
        "clean",
        "tokenize",
        "word_vectors",
        "word_ids",
        "csdm",
    ]
    assert {"annotate", "corpora", "doc2vec"} <= set(params.chain("csdm-stems", 1))


def test_without_an_encoder_its_rows_are_left_out(defaults):
    defaults["presets"]["sample"]["encoder"] = None
    params = Params.read(defaults)
    rows = ["cnn", "bert-fcl", "bert-fcl-finetuned"]
    assert [params.can_run(model) for model in rows] == [True, False, False]


@pytest.mark.parametrize("name", ["best", "best-small", "best-no-parent", "bert-fcl-finetuned"])
def test_the_users_encoder_or_none_serves_every_model(name):
    assert params_for(name, {"encoder": "mine"}).model(name, 1).encoder == "mine"
    assert not params_for(name, {"presets.pol.encoder": None}).can_run(name)


@pytest.mark.parametrize(
    ("section", "change", "message"),
    [
        ("twitter", {"folds": 1}, "twitter.folds"),
        ("tables", {"table12": ["majorty"]}, "Did you mean 'majority'"),
        ("steps", {"cues": {"lexicon": None, "word_lists": {"laugh": "x"}}}, "mean 'laughter'"),
        ("presets", {"sample": {}}, "names no data"),
        (
            "presets",
            {"sample": {kind: {"a": {"source": "x"}} for kind in ("datasets", "tweets")}},
            "in both",
        ),
    ],
)
def test_a_bad_section_is_named(defaults, section, change, message):
    defaults[section] |= change
    with pytest.raises(SarcflowError, match=message):
        Params.read(defaults)


def test_training_ignores_the_projects_values_unless_it_is_given_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    models = {"cnn": {"lr": 0.5}, "wide": {"like": "cnn", "filters": 7}, "broken": {"like": "gone"}}
    (tmp_path / "params.yaml").write_text(yaml.safe_dump({"models": models, "presets": {}}))
    assert params_for("cnn", {}).model("cnn", 1).lr == 0.001
    assert params_for("cnn", {}, "params.yaml").model("cnn", 1).lr == 0.5
    wide = params_for("wide", {"epochs": 2}).model("wide", 1)
    assert (wide.lr, wide.filters, wide.epochs, wide.batch_size) == (0.5, 7, 2, 32)
