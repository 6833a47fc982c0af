"""The sample's tweets through the plan's own jobs, run in this process."""

import copy
import json
import re
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sarcflow.pipeline.results import plan_run
from sarcflow.pipeline.run import run as run_job
from sarcflow.pipeline.tasks.fold import read_fold
from sarcflow.pipeline.twitter import TwitterPlan
from sarcflow.report.arff import write_arff

from sarcflow.errors import SarcflowError
from sarcflow.files import read_json
from sarcflow.models.twitter.two_stage import TwoStage
from sarcflow.params import Params

ROOT = Path(__file__).parents[2]


def build(job):
    for before in job.inputs.values():
        build(before)
    if not job.output.exists():
        run_job(job.write_order())
    return job.output.absolute()


def behind(job):
    return {job.folder}.union(*map(behind, job.inputs.values()))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return tmp_path_factory.mktemp("project")


@pytest.fixture(scope="module")
def results(tweet_values, project):
    with chdir(project):
        return {file: build(job) for file, job in plan_run(tweet_values).default.items()}


@pytest.fixture
def values(tweet_values, project, monkeypatch):
    monkeypatch.chdir(project)
    return copy.deepcopy(tweet_values)


def test_tables_8_to_11_test_every_tweet_once_beside_the_papers_figures(results):
    tables = [pd.read_csv(results[f"table{number}.csv"]) for number in range(8, 12)]
    assert [table["paper_precision"].iloc[-1] for table in tables] == [0.835, 0.93, 0.947, 0.944]
    stage1 = tables[0].set_index("classifier")["accuracy"]["lr"]
    for table in tables:
        assert table["classifier"].tolist() == ["svm", "lr", "knn", "dt", "rf"]
        assert (table.filter(regex="^(true|false)_").sum(axis=1) == 320).all()
        np.testing.assert_allclose(table["accuracy_gap"], table["accuracy"] - stage1, atol=2e-4)
        assert (
            table["accuracy_gap"]
            .between(table["accuracy_gap_low"], table["accuracy_gap_high"])
            .all()
        )
        assert {*table["preset"], *table["word_vectors"]} == {"sample", "trained on the corpus"}


def test_table_12_has_the_baselines_and_any_registered_model(results):
    table = pd.read_csv(results["table12.csv"], index_col="model")
    assert list(table.index) == ["bl1", "bl2", "bl3", "bl4", "two_stage", "majority"]
    lexical = pd.read_csv(results["table8.csv"])
    assert table["weighted_f1"]["bl1"] == lexical["weighted_f1"].max()
    assert table["accuracy"]["majority"] == pytest.approx(0.5, abs=0.01)
    headline = json.loads(results["metrics.json"].read_text())["tweets"]
    assert headline["two_stage"]["accuracy"] == table["accuracy"]["two_stage"]


def test_the_other_reports(results):
    assert len(pd.read_csv(results["ablation.csv"])) == 1 + 9
    ranking = pd.read_csv(results["ranking.csv"])
    assert ranking["group"].nunique() == 9
    assert ranking["pearson_kept"].sum() == pytest.approx(10, abs=0.01)
    summary = pd.read_csv(results["tweets_summary.csv"])
    assert summary.filter(regex="dropped_|kept").sum(axis=1).tolist() == [351, 351]
    tokens = pd.read_csv(results["audit.csv"]).groupby("stage")["token"].agg(set)
    assert "#sarcasm" in tokens["as_read"] - tokens["as_used"]
    assert results["figure5.png"].read_bytes().startswith(b"\x89PNG")


def test_the_ablation_scores_as_a_fold_that_fits_its_own_stage_1(results, values):
    ((*_, job),) = TwitterPlan(plan_run(values).plan).ablation.values()
    given = read_json(job.write_order())["arguments"]
    model = TwoStage.checked(given["model"], "")
    training, test = read_fold(given["split"], given["before"], given["fold"])
    known = model.fit_stage1(training).filter(regex="^(?!length)")
    fitted = model.classifiers.fit("lr", known, training["label"], model.seed)
    expected = fitted.predict_proba(model.fuse(test)[known.columns].to_numpy(float))[:, 1]
    found = pd.read_parquet(job.output).query("features == 'without_length'")["score"]
    np.testing.assert_allclose(found, expected)


def test_the_winner_is_table_12s_best_row(results):
    table = pd.read_csv(results["table12.csv"])
    (best,) = table.nlargest(1, "weighted_f1").itertuples()
    (row,) = pd.read_csv(results["winners.csv"]).itertuples()
    (rival,) = table[table["model"] == row.rival].itertuples()
    assert row.model == best.model != rival.model
    assert (row.score, row.low) == (best.weighted_f1, best.weighted_f1_low)
    assert row.gap == pytest.approx(best.weighted_f1 - rival.weighted_f1, abs=2e-4)


def test_the_page_and_typeset_tables_put_our_figure_beside_the_papers(results):
    forest = pd.read_csv(results["table10.csv"]).iloc[-1]
    ours = (f"{forest[f'weighted_precision{end}']:.3f}" for end in ("", "_low", "_high"))
    beside = r"RF\D+{}\D+{}\D+{}\D+0\.947".format(*ours)
    for file in ("report.html", "tables.md", "tables.tex"):
        text = results[file].read_text(encoding="utf-8")
        assert re.search(beside, text), file
        assert "invented data" in text.lower()
        assert "preset: sample" in text.lower() or "preset sample" in text
        assert str(ROOT) not in text


def test_both_exports_hold_the_same_features(results):
    table = pd.read_parquet(results["features/tweets.parquet"]).drop(columns="id")
    header, data = results["features/tweets.arff"].read_text().split("@data\n")
    assert header.count("@attribute") == table.shape[1]
    assert len(data.splitlines()) == len(table) == 320
    *cells, (_, label) = re.findall(r"(\d+) ([^,}]+)", data.splitlines()[0])
    first = table.drop(columns="label").iloc[0].to_numpy()
    assert [int(column) for column, _ in cells] == first.nonzero()[0].tolist()
    np.testing.assert_allclose([float(value) for _, value in cells], first[first != 0], rtol=1e-5)
    assert label == ("sincere", "sarcastic")[table["label"][0]]


def test_arff_names_are_quoted_ascii(tmp_path):
    write_arff(pd.DataFrame({"it's": [0], "é": [2]}), pd.Series([0]), "a b", tmp_path / "x.arff")
    assert (tmp_path / "x.arff").read_text().splitlines() == [
        "@relation 'a b'",
        r"@attribute 'it\'s' numeric",
        r"@attribute '\\N{LATIN SMALL LETTER E WITH ACUTE}' numeric",
        "@attribute label {sincere,sarcastic}",
        "@data",
        "{1 2,2 sincere}",
    ]


def test_the_model_trains_on_a_tweet_datasets_own_split(values):
    predictions = pd.read_parquet(build(plan_run(values).plan.train("tweets", "two_stage", 1)))
    test = predictions[predictions["split"] == "test"]
    assert len(test) == 64
    assert test["score"].between(0, 1).all()


def test_the_two_papers_build_nothing_for_each_other(values):
    values["presets"]["sample"]["datasets"] = {"pol": {"source": str(ROOT / "data/sample/pol")}}
    default = plan_run(values).default
    reddit, twitter = (behind(default[file]) for file in ("table3.csv", "table12.csv"))
    assert not any("tweets" in folder.as_posix() for folder in reddit)
    assert not any("pol" in folder.parts for folder in twitter)


def test_the_page_of_a_users_own_file_and_one_model(values):
    Path("reviews.csv").write_text(
        "text,label\n" + "".join(f"post {n},{n % 2}\n" for n in range(60))
    )
    values["presets"]["sample"] = {"datasets": {"2024": {"source": "reviews.csv"}}}
    values["tables"] |= {"table3": ["majority", "bert-fcl"], "table4": []}  # with no encoder
    default = plan_run(values).default
    page = build(default["report.html"]).read_text(encoding="utf-8")
    assert "Only <b>majority</b> was run" in page
    assert "no commit: the project was not in git" in page
    assert "Invented data" not in page
    tables = build(default["tables.md"]).read_text(encoding="utf-8")
    assert "| Model | Accuracy | Macro F1 |\n" in tables
    assert "| 2024 | 24 | 24 | 6 | 6 |" in tables


def test_a_preset_with_no_tweets_has_empty_tweet_reports(values):
    values["presets"]["sample"] = {"datasets": {"pol": {"source": str(ROOT / "data/sample/pol")}}}
    default = plan_run(values).default
    for file in ("table8.csv", "table12.csv", "ranking.csv", "tweets_summary.csv"):
        assert pd.read_csv(build(default[file])).empty
    assert build(default["figure3.png"]).stat().st_size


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
def test_bad_parameters_are_named(values, section, change, message):
    values[section] |= change
    with pytest.raises(SarcflowError, match=message):
        Params.read(values)
