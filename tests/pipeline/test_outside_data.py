"""Through the real workflow: a starter is built, and `best` trains on from it."""

import shutil

import pandas as pd
import pytest

import sarcflow
from sarcflow.ingest.source import Source
from sarcflow.posts import read_posts

pytestmark = pytest.mark.slow


def test_the_tables_name_the_starter_and_never_hold_out_what_it_learned(
    make_project, small_values, tiny_encoder
):
    project = make_project()
    for section in ("models", "steps", "device"):
        project.set(section, small_values[section])
    posts = Source(source=str(project / "data/raw/mine")).read()
    shared = posts[posts["split"] == "train"].head(120)[["text", "label"]]
    shared.to_csv(project / "shared.csv", index=False)
    project.set("starter", {"mix": {"shared.csv": 999}, "tests": [], "validation_posts": 10})
    project.set("models.starter-large.encoder", str(tiny_encoder))
    project.output("snakemake --cores 2 results/starters/starter-large")
    shutil.copytree(project / "results/starters/starter-large", project / "mine")

    project.set("presets.small.encoder", str(tiny_encoder))
    project.set("presets.small.best_start", "mine")
    project.set("tables.table3", ["best-unaided", "best"])
    project.output("snakemake --cores 2 results/table3.csv results/tables.md")
    table = pd.read_csv(project / "results/table3.csv", index_col="model", keep_default_na=False)
    assert table["outside_data"].to_dict() == {"best-unaided": "", "best": "mine"}
    assert "Outside data" in (project / "results/tables.md").read_text()

    run, starter = project / "data/runs/small", sarcflow.load(project / "mine").detector
    split = read_posts(run / "posts/posts/split.parquet").set_index("id")
    held = pd.read_parquet(run / "models/posts/best/seed1/predictions.parquet")
    assert starter.saw(split[split["split"] == "validation"], "train").any()
    assert not starter.saw(split.loc[held["id"]], "train").any()

    project.append("mine/manifest.json", "\n")
    planned = project.output("snakemake -n results/table3.csv")
    assert "model=best," in planned
    assert "model=best-unaided," not in planned

    project.set("presets.small.datasets.posts.source", "shared.csv")
    project.output("snakemake --cores 2 data/runs/small/models/posts/best/seed1/detector", False)
    log = (project / "logs/small/train/posts/best/seed1.log").read_text()
    assert "cannot test a model that starts from it" in log
