"""Through the real workflow: test rows shape nothing, and noise scores as noise."""

import json

import numpy as np
import pandas as pd
import pytest

from sarcflow.ingest.source import Source

pytestmark = pytest.mark.slow

MODELS = ["fast", "csdm", "two_stage"]


def fitted(project):
    """The bytes of everything that the run learned, and its validation scores."""
    run = project / "data/runs/small"
    learned = (
        "corpora/**/*",
        "embeddings/**/*",
        "**/spelling/*",
        "**/fitted/**/*",
        "**/detector/**/*",
    )
    files = {path for pattern in learned for path in run.glob(pattern) if path.is_file()}
    found = {path: path.read_bytes() for path in files if ".receipts" not in path.parts}
    assert {"users.parquet", "words.parquet", "manifest.json"} <= {path.name for path in found}
    return found, json.loads((project / "results/validation.json").read_text())


def test_other_test_labels_and_texts_move_nothing_that_is_fitted(make_project, small_values):
    project = make_project()
    for section in ("models", "steps", "device"):
        project.set(section, small_values[section])
    project.set("tables.table3", MODELS)
    project.set("presets.small.datasets.posts.source", "data/raw/posts.csv")
    posts = Source(source=str(project / "data/raw/mine")).read()
    test = posts["split"] == "test"
    altered = posts.assign(
        label=posts["label"].mask(test, 1 - posts["label"]),
        text=posts["text"].mask(test, posts["text"].str[::-1] + " zorp zorp"),
        parent=posts["parent"].mask(test, "blarg blarg " + posts["parent"]),
    )
    runs = []
    for table in (posts, altered):
        table.to_csv(project / "data/raw/posts.csv", index=False)
        project.output("snakemake --cores 8 results/table3.csv results/validation.json")
        runs.append((fitted(project), (project / "results/table3.csv").read_text()))
    (before, table_before), (after, table_after) = runs
    assert table_after != table_before
    assert [path for path in before[0] if after[0][path] != before[0][path]] == []
    assert after == before


def test_random_labels_score_chance_though_their_texts_repeat(make_project):
    """Each text comes five times, in other threads and with another handle and link."""
    random, project = np.random.default_rng(0), make_project()
    words = ["".join(random.choice(list("abcdefghij"), 5)) for _ in range(300)]
    texts = [(" ".join(random.choice(words, 8)), random.integers(2)) for _ in range(600)]
    rows = [
        (f"@user{copy} {text} https://example.com/{number}/{copy}", label, f"{number}-{copy}")
        for number, (text, label) in enumerate(texts)
        for copy in range(5)
    ]
    table = pd.DataFrame(rows, columns=["text", "label", "thread"])
    table.to_csv(project / "data/raw/noise.csv", index=False)
    project.set("presets.small.datasets.posts.source", "data/raw/noise.csv")
    project.set("tables.table3", ["majority", "fast"])
    project.set("report.resamples", 500)
    project.output("snakemake --cores 8 results/scores.csv")
    fast = pd.read_csv(project / "results/scores.csv", index_col="model").loc["fast"]
    assert fast["accuracy_low"] < 0.5 < fast["accuracy_high"] < 0.7
    assert fast["reference"] == "majority"  # the first row, as csdm is in no table
    assert fast["accuracy_p_value"] > 0.05
