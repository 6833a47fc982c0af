import json

import pytest

import sarcflow

TEXT = "oh great more rain"


def test_every_model_explains_its_score(trained, model):
    predictor = sarcflow.Predictor(trained(model))
    found = json.loads(json.dumps(predictor.explain(TEXT)))
    sizes = [abs(share) for _, share in found["contributions"]]
    assert found["sarcasm_score"] == predictor.predict(TEXT)["sarcasm_score"].item()
    assert sizes
    assert sizes == sorted(sizes, reverse=True)


def test_a_part_counts_for_what_the_score_loses_without_it(trained, posts):
    predictor, forum = sarcflow.Predictor(trained("csdm")), posts["forum"].mode()[0]
    found = predictor.explain(f"{TEXT} #sarcasm", forum=forum)
    shares = dict(found["contributions"])
    without = {"[forum]": predictor.explain(TEXT), "oh": predictor.explain(TEXT[3:], forum=forum)}
    assert shares.keys() == {*TEXT.split(), "[forum]"}
    for part, other in without.items():
        loss = found["sarcasm_score"] - other["sarcasm_score"]
        assert shares[part] == pytest.approx(loss, abs=1e-6)
    assert [word for word, _ in found["attention"]] == TEXT.split()


def test_the_command_prints_the_reasons(run, refused, saved):
    out = run("explain", saved, "--text", TEXT, "--parent", "Forecast").out
    assert all(part in out for part in ("sarcasm_score", "  rain\n", "[parent]"))
    assert "empty" in refused("explain", saved, "--text", " ")


def test_it_prints_no_terminal_codes(run, saved):
    out = run("explain", saved, "--text", "\x1b[2Jgreat \x9b1mrain").out
    assert r"\x1b[2Jgreat" in out
    assert not {"\x1b", "\x9b"} & set(out)
