"""Every model through the real workflow, on one small dataset, and the reports that come of it."""

import functools
import json
import re
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, f1_score

import sarcflow
from sarcflow.ingest.source import Source

pytestmark = pytest.mark.slow

HOSTILE = "=1+1 <script>alert(1)</script> oh yes what a truly great idea"
HOSTILE_PARENT = '</p></ol><img src="missing.png" onerror="alert(2)"> {{ 7 * 7 }}'


@pytest.fixture(scope="module")
def project(make_project, small_values):
    project = make_project()
    models = [name for name, entry in small_values["models"].items() if "like" not in entry]
    for section in ("models", "steps", "device"):
        project.set(section, small_values[section])
    project.set("presets.small.encoder", small_values["presets"]["sample"]["encoder"])
    project.set("tables.table3", models)
    project.set("tables.table4", ["csdm-c", "csdm"])
    project.set("report.examples", 99)
    project.set("presets.small.datasets.posts.source", "data/sample/pol")

    file = project / "data/sample/pol/comments.json"
    comments = json.loads(file.read_text())
    first_test_line = (file.parent / "test-balanced.csv").read_text().splitlines()[0]
    for reply in first_test_line.split("|")[1].split():  # one of the two must be a mistake
        comments[reply] |= {"text": HOSTILE, "author": "[deleted]"}
    comments[first_test_line.split("|")[0].split()[-1]]["text"] = HOSTILE_PARENT
    file.write_text(json.dumps(comments))
    project.output("snakemake --cores 8")
    return project


@pytest.fixture
def page(browser, project):
    """The open report, which must give no error, open no dialog and request nothing else."""
    address, events = (project / "results/report.html").as_uri(), []
    page = browser.new_page(offline=True)
    for event in ("console", "pageerror"):
        page.on(event, lambda message: events.append(str(message)))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: events.append(request.url))
    page.goto(address)
    yield page
    page.close()
    assert events == [address]


def predictions_of(project, model):
    return pd.read_parquet(project / "results/predictions.parquet").query("model == @model")


def table(project, name):
    return pd.read_csv(project / "results" / name)


def test_a_detector_gives_the_workflows_scores_from_raw_text(project, model):
    folder = table(project, "scores.csv").set_index("model").loc[model, "detector"]
    posts = Source(source=str(project / "data/sample/pol")).read().query("split == 'test'")
    scored = sarcflow.load(project / folder).predict(posts).set_index("id")
    kept = pd.read_parquet(project / "results/predictions.parquet").query("model == @model")
    assert len(kept) == 80
    assert list(scored.loc[kept["id"], "sarcasm_score"]) == pytest.approx(kept["score"], abs=1e-6)


def test_table3_follows_from_the_predictions(project):
    table3 = table(project, "table3.csv").set_index("model")
    assert list(table3)[:3] == ["preset", "posts_accuracy", "posts_macro_f1"]
    with_encoder = ["bert-fcl", "bert-fcl-finetuned", "best", "adapted"]
    assert table3["encoder"].dropna().index.tolist() == with_encoder
    predictions = pd.read_parquet(project / "results/predictions.parquet")
    for model, row in table3.iterrows():
        own = predictions[predictions["model"] == model]
        expected = f1_score(own["label"], own["predicted"], average="macro")
        assert row["posts_macro_f1"] == pytest.approx(expected, abs=1e-4)


def test_table1_adds_up(project):
    row = table(project, "table1.csv").iloc[0]
    cells = row[["train_sincere", "train_sarcastic", "test_sincere", "test_sarcastic"]]
    assert cells.tolist() == [110, 110, 40, 40]
    assert row["read"] == row["kept"] + row.filter(like="dropped_").sum() == 300


def test_scores_are_tested_against_the_reference(project):
    scores = table(project, "scores.csv").set_index("model")
    gaps = scores["accuracy"] - scores.loc["csdm", "accuracy"]
    assert scores["accuracy_gap"].tolist() == pytest.approx(gaps, abs=2e-4)
    assert scores.loc["csdm", "accuracy_p_value"] == 1
    assert scores.loc["majority", "paired_accuracy"] == 0.5
    assert scores["accuracy"].between(scores["accuracy_low"], scores["accuracy_high"]).all()


def test_the_validation_table_shows_no_test_figure(project):
    validation = table(project, "validation.csv").set_index("model")
    assert validation.select_dtypes("number").columns.str.startswith("validation_").all()
    folder = table(project, "scores.csv").set_index("model").loc["fast", "detector"]
    stored = sarcflow.load(project / folder).detector.validation
    assert validation.loc["fast", "validation_roc_auc"] == pytest.approx(
        stored["roc_auc"], abs=1e-4
    )


def test_posts_stay_text_in_tables_5_and_6(project):
    page = (project / "results/table5.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    mistakes = table(project, "table6.csv")
    assert f"'{HOSTILE}" in set(mistakes["text"])
    assert mistakes.query("mistake == 'missed'")["score"].is_monotonic_increasing
    assert mistakes.query("mistake == 'false alarm'")["score"].is_monotonic_decreasing


def test_the_page_opens_with_the_run_and_its_winner(page, project):
    assert page.locator("#invented").is_visible()  # by the source: the preset is not `sample`
    assert "small" in page.inner_text("#run")
    assert str(project.folder.parents[1]) not in page.content()  # which holds the encoder too
    best = table(project, "scores.csv").nlargest(1, "macro_f1").iloc[0]
    verdict = page.inner_text("#winners article")
    assert f"has a macro F1 of {best['macro_f1']:.3f}" in verdict
    assert ("No clear winner" in verdict) == (table(project, "winners.csv")["p_value"][0] >= 0.05)


def test_the_page_counts_and_draws_each_model(page, project):
    rows = predictions_of(project, "fast")
    cells = page.locator(".matrix[data-model=fast] td").all_inner_texts()
    assert list(map(int, cells)) == list(confusion_matrix(rows["label"], rows["predicted"]).flat)
    for model, curves in {"csdm": 4, "majority": 2}.items():  # only a network has learning curves
        page.select_option("#curves select", model)
        assert page.locator(".curve.chosen > title").all_text_contents() == [model] * curves


def test_the_page_filters_mistakes_by_model_and_kind(page, project):
    shown = page.locator("#mistakes li:visible")
    for model in ("fast", "cnn"):
        page.select_option("select[name=model]", model)
        for kind, label in {"missed": 1, "false alarm": 0}.items():
            page.select_option("select[name=kind]", kind)
            rows = predictions_of(project, model)
            made = ((rows["label"] == label) & (rows["predicted"] != label)).sum()
            facts = [text.split(",")[0].split() for text in shown.all_inner_texts()]
            assert facts == [[model, *kind.split()]] * min(made, 20)
            assert page.inner_text("output") == f"Showing {min(made, 20)} of {made}"
    page.select_option("select[name=model]", "")
    page.select_option("select[name=kind]", "")
    assert shown.count() == page.locator("#mistakes li").count() > 40


def test_posts_stay_text_in_the_page(page):
    texts = page.locator("#mistakes li p").all_text_contents()
    assert {HOSTILE, HOSTILE_PARENT} <= set(texts)
    assert "<script>" in page.locator("#attention mark").all_text_contents()
    assert page.locator("script").count() == 1
    assert page.locator("img").count() == 0


def test_the_page_explains_its_models_thresholds_and_audit(page, project):
    described = page.locator("#described dt").all_inner_texts()
    assert described == list(table(project, "scores.csv")["model"])
    assert "mean word vector" in page.inner_text("#described")
    page.select_option("select[name=model]", "fast")
    for facts in page.locator("#mistakes li:visible .facts").all_inner_texts():
        score, threshold = map(float, re.findall(r"\d\.\d+", facts))
        assert score >= threshold if "false alarm" in facts else score <= threshold
    assert page.inner_text(".conclusion").startswith("As the models meet posts,")
    assert page.locator("#twitter, #features").count() == 0


def test_scores_say_how_many_rows_each_model_learned_from(project):
    counts, scores = table(project, "table1.csv").iloc[0], table(project, "scores.csv")
    rows = counts["train_sincere"] + counts["train_sarcastic"]
    learned = scores.set_index("model")["learned_from"]
    assert (learned["fast"], learned["csdm"]) == (rows, rows - counts["validation"])


def test_the_page_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.click("summary")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.wait_for_selector("#reddit .scroll.wide")  # which says that there are more columns


def test_dvc_plots_every_model(project):
    project.output("dvc init -q --no-scm && dvc plots show --json > plots.json")
    plots = json.loads((project / "plots.json").read_text())
    assert not plots.get("errors")
    models = {
        name: {point["model"] for point in plot["content"]["data"]["values"]}
        for name, (plot,) in plots["data"].items()
    }
    assert models["ROC"] == models["Calibration"] == set(table(project, "scores.csv")["model"])
    assert {"csdm", "best"} <= models["Training loss"] < models["ROC"]


def test_transfer_skips_texts_that_the_detector_has_seen(make_project):
    project = make_project()
    for one, other in (("train", "test"), ("test", "train")):
        lines = (project / f"data/raw/mine/{one}-balanced.csv").read_text()
        (project / f"../outside/{other}-balanced.csv").write_text(lines)
    project.set("presets.small.datasets.swapped", {"source": "../outside"})
    project.set("tables.detectors", ["fast"])
    project.output("snakemake --cores 8 results/transfer.csv results/detectors.csv")
    transfer = table(project, "transfer.csv").set_index(["trained_on", "tested_on"])
    assert transfer["posts"].tolist() == [80, 0, 0, 220]
    own = table(project, "detectors.csv").set_index("dataset").loc["posts", "accuracy"]
    assert transfer.loc[("posts", "posts"), "accuracy"] == own


@pytest.fixture(scope="module")
def plain(make_project):
    """A user's own files, in which one word gives the label, so that `fast` wins clearly."""
    project = make_project()
    for name, word in {"2024": "sure", "more": "right"}.items():
        texts = [
            f"{word if n % 2 else 'well'} {chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(200)
        ]
        posts = pd.DataFrame({"text": texts, "label": [n % 2 for n in range(200)]})
        posts.to_csv(project / f"data/raw/{name}.csv", index=False)
    sources = {name: {"source": f"data/raw/{name}.csv"} for name in ("2024", "more")}
    project.set("presets.small.datasets", sources)
    project.set("models.constant", {"like": "majority"})
    project.set("tables.table3", ["majority", "fast", "constant", "bert-fcl"])  # with no encoder
    project.set("tables.table4", ["csdm-c", "csdm"])
    project.set("report.resamples", 200)
    project.output("snakemake --cores 8")
    return project


@pytest.fixture
def served(browser, plain):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=plain / "results")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/report.html")
        yield page
        page.close()
        server.shutdown()


def test_the_outputs_follow_what_was_run(plain):
    names = {file.stem for file in (plain / "results").glob("[tf]*")}
    assert names == {"table1", "table3", "tables"}
    tables = (plain / "results/tables.md").read_text()
    assert "| 2024 | 80 | 80 | 20 | 20 |" in tables
    assert "CSDM" not in tables
    assert "Accuracy against majority" in tables
    assert r"\label{tab:table3:more}" in (plain / "results/tables.tex").read_text()


def test_the_page_names_a_clear_winner(served):
    assert served.locator("#winners .clear .verdict").all_inner_texts() == ["fast wins"] * 2
    assert "no commit: the project was not in git" in served.inner_text("#commit")
    assert served.locator("#invented, #attention").count() == 0


def test_after_back_the_menu_names_the_lines_that_are_drawn(served):
    menu = served.locator("#curves select:visible")
    menu.select_option("constant")
    served.goto(served.url.replace("report.html", ""))
    served.go_back()
    drawn = served.locator("#curves .panel:visible .curve.chosen > title").all_text_contents()
    assert set(drawn) == {menu.input_value()}


def test_the_mistakes_filter_holds_for_the_next_dataset(served):
    served.locator("select[name=model]:visible").select_option("constant")
    served.locator("#mistakes button[value=more]").click()
    assert served.locator("select[name=model]:visible").input_value() == "constant"
    assert set(served.locator("#mistakes li:visible b").all_inner_texts()) == {"constant"}
