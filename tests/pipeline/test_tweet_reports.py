"""The sample's tweets through the real workflow, and the reports that come of it."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sarcflow.evaluation.folds import with_test_fold
from sarcflow.models.twitter.classifiers import scores
from sarcflow.params import Params, read_yaml
from sarcflow.posts import read_posts
from sarcflow.step import apply_step, fit_step

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def project(make_project):
    project = make_project()
    tweets = {"source": "data/sample/tweets.jsonl", "label_by_keyword": True}
    for key, value in {
        "presets.small": {"tweets": {"tweets": tweets}},
        "steps.word_vectors": {"dimensions": 8, "epochs": 2},
        "models.two_stage": {"kept": 10, "inner_folds": 3, "classifiers": {"trees": 10}},
        "twitter.folds": 3,
        "report.resamples": 100,
        "tables.table12": ["majority"],
    }.items():
        project.set(key, value)
    project.output("git init -q && dvc init -q && dvc repro")
    return project


@pytest.fixture
def results(project):
    return project / "results"


def test_dvc_versions_the_results_that_only_tweets_have(project, results):
    assert project.is_clean()
    ignored = project.output("git ls-files --others --ignored --exclude-standard results").split()
    files = [project / name for name in ignored]
    assert {results / "figure3.png", results / "features/tweets.arff"} <= set(files)
    before = [file.read_bytes() for file in files]
    for file in files:
        file.unlink()
    project.output("dvc checkout")
    assert [file.read_bytes() for file in files] == before
    assert project.jobs("snakemake --cores 2") == set()


def test_tables_8_to_11_test_every_tweet_once_beside_the_papers_figures(results):
    tables = [pd.read_csv(results / f"table{number}.csv") for number in range(8, 12)]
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
        assert {*table["preset"], *table["word_vectors"]} == {"small", "trained on the corpus"}


def test_table_12_has_the_baselines_and_any_registered_model(results):
    table = pd.read_csv((results / "table12.csv"), index_col="model")
    assert list(table.index) == ["bl1", "bl2", "bl3", "bl4", "two_stage", "majority"]
    assert (table.filter(regex="^(true|false)_").sum(axis=1) == 320).all()
    assert table["accuracy"]["majority"] == pytest.approx(0.5, abs=0.01)
    headline = json.loads((results / "metrics.json").read_text())["tweets"]
    assert headline["two_stage"]["accuracy"] == table["accuracy"]["two_stage"]


def test_the_other_reports(results):
    assert len(pd.read_csv(results / "ablation.csv")) == 1 + 9
    ranking = pd.read_csv(results / "ranking.csv")
    assert ranking["group"].nunique() == 9
    assert ranking["pearson_kept"].sum() == pytest.approx(10, abs=0.01)
    summary = pd.read_csv(results / "tweets_summary.csv")
    assert summary.filter(regex="dropped_|kept").sum(axis=1).tolist() == [351, 351]
    tokens = pd.read_csv(results / "audit.csv").groupby("stage")["token"].agg(set)
    assert "#sarcasm" in tokens["as_read"] - tokens["as_used"]
    assert (results / "figure5.png").read_bytes().startswith(b"\x89PNG")


def test_the_ablation_scores_as_a_fold_that_fits_its_own_stage_1(project):
    params, run = Params.read(read_yaml(project / "params.yaml")), project / "data/runs/small"
    posts = read_posts(run / "posts/tweets.pooled/split.parquet")
    *steps, model = params.chain("two_stage", 1).values()
    for step in steps:
        fit_step(step, posts)
        posts = apply_step(step, posts)
    posts = with_test_fold(posts, 2, 3, params.split.seed)
    training, test = (posts[posts["split"] == split] for split in ("train", "test"))
    known = model.fit_stage1(training).filter(regex="^(?!length)")
    fitted = model.classifiers.fit("lr", known, training["label"], model.seed)
    expected = scores(fitted, model.fuse(test)[known.columns])
    found = pd.read_parquet(run / "folds/tweets/ablation/fold3/predictions.parquet")
    np.testing.assert_allclose(found.query("features == 'without_length'")["score"], expected)


def test_the_winner_is_table_12s_best_row(results):
    table = pd.read_csv(results / "table12.csv")
    (best,) = table.nlargest(1, "weighted_f1").itertuples()
    (row,) = pd.read_csv(results / "winners.csv").itertuples()
    (rival,) = table[table["model"] == row.rival].itertuples()
    assert row.model == best.model != rival.model
    assert (row.score, row.low) == (best.weighted_f1, best.weighted_f1_low)
    assert row.gap == pytest.approx(best.weighted_f1 - rival.weighted_f1, abs=2e-4)


def test_the_page_and_typeset_tables_put_our_figure_beside_the_papers(results):
    forest = pd.read_csv(results / "table10.csv").iloc[-1]
    ours = (f"{forest[f'weighted_precision{end}']:.3f}" for end in ("", "_low", "_high"))
    beside = r"RF\D+{}\D+{}\D+{}\D+0\.947".format(*ours)
    for file in ("report.html", "tables.md", "tables.tex"):
        text = (results / file).read_text(encoding="utf-8")
        assert re.search(beside, text), file
        assert "invented data" in text.lower()
        assert "preset: small" in text.lower() or "preset small" in text
        assert str(ROOT) not in text


def test_both_exports_hold_the_same_features(results):
    table = pd.read_parquet(results / "features/tweets.parquet").drop(columns="id")
    header, data = (results / "features/tweets.arff").read_text().split("@data\n")
    assert header.count("@attribute") == table.shape[1]
    assert len(data.splitlines()) == len(table) == 320
    *cells, (_, label) = re.findall(r"(\d+) ([^,}]+)", data.splitlines()[0])
    first = table.drop(columns="label").iloc[0].to_numpy()
    assert [int(column) for column, _ in cells] == first.nonzero()[0].tolist()
    np.testing.assert_allclose([float(value) for _, value in cells], first[first != 0], rtol=1e-5)
    assert label == ("sincere", "sarcastic")[table["label"][0]]


def test_the_model_trains_on_a_tweet_datasets_own_split(project):
    file = "data/runs/small/models/tweets/two_stage/seed1/predictions.parquet"
    project.output(f"snakemake --cores 8 {file}")
    predictions = pd.read_parquet(project / file)
    test = predictions[predictions["split"] == "test"]
    assert len(test) == 64
    assert test["score"].between(0, 1).all()
