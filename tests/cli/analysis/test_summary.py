import io
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import sarcflow
from sarcflow.api import census


def test_without_labels_the_figure_is_called_flagged(scored, run):
    rows = scored[:5].assign(
        product=["b", "a", "b", None, "b"],
        sarcasm_score=[0.9, 0.1, 0.2, 0.7, None],
        predicted_sarcastic=[True, False, False, True, False],
    )
    rows.to_csv("scored.csv", index=False)
    status, out, err = run("summary", "scored.csv", "--by", "product")
    assert status == 0
    table = pd.read_csv(io.StringIO(out), keep_default_na=False)
    assert list(table) == ["product", "posts", "unscored", "flagged", "flagged_share"]
    assert table.to_numpy().tolist() == [["a", 1, 0, 0, 0], ["b", 2, 1, 1, 0.5], ["", 1, 0, 1, 1]]
    assert "Flagged 50.0% of 4 posts" in err
    assert "sarcflow sample" in err


def test_groups_are_counted_across_batches(scored):
    many = pd.concat([scored] * 8, ignore_index=True).sort_values("product", ascending=False)
    many.to_csv("many.csv", index=False)
    table = sarcflow.summary("many.csv", by=["product", "created_at:week"])
    weeks = pd.to_datetime(many["created_at"]).dt.isocalendar().week
    expected = many.groupby(["product", weeks])["predicted_sarcastic"].agg(["size", "sum"])
    assert table[["posts", "flagged"]].to_numpy().tolist() == expected.to_numpy().tolist()
    assert list(table["created_at:week"][:4]) == [f"2024-01-{day:02}" for day in (1, 8, 15, 22)]


def test_labels_correct_a_detector_that_flags_too_little(scored, labelled):
    table = sarcflow.summary("scored.csv", labels=labelled, by="product").set_index("product")
    truth = scored.groupby("product")["truth"].mean()
    assert (table["flagged_share"] < truth / 2).all()
    assert truth.between(table["share_low"], table["share_high"]).all()
    assert table["labelled"].sum() == 200
    widths = table["share_high"] - table["share_low"]
    assert widths["phone"] < 0.2
    assert widths["tablet"] > 0.5


def test_a_group_with_no_label_gets_no_estimate(scored):
    drawn = sarcflow.sample(scored)
    drawn["sarcastic"] = drawn.merge(scored, on="text")["truth"]
    table = sarcflow.summary(
        scored.assign(drawn=scored["text"].isin(drawn["text"])), labels=drawn, by="drawn"
    )
    others, chosen = table.to_dict("records")
    assert (others["labelled"], others["share_low"], others["share_high"]) == (0, 0, 1)
    assert pd.isna(others["sarcastic_share"])
    assert chosen["share_low"] == chosen["share_high"] == drawn["sarcastic"].mean()


def test_sorting_and_saving_again_change_nothing(scored, run, fill):
    run("sample", "scored.csv", "-o", "labels.xlsx")
    before = sarcflow.summary("scored.csv", labels=fill("labels.xlsx", scored, 100), by="product")
    assert before["labelled"].sum() == 100
    labels = (
        pd.read_excel("labels.xlsx", engine="calamine")
        .sort_values(["sarcastic", "text"])
        .assign(note="hm")
    )
    labels.to_csv("labels.csv", sep=";", decimal=",", index=False)
    scored.sort_values("sarcasm_score").round(9).to_excel("sorted.xlsx", index=False)
    after = sarcflow.summary("sorted.xlsx", labels="labels.csv", by="product")
    pd.testing.assert_frame_equal(before, after, atol=1e-5)


def test_a_label_counts_for_the_copy_that_was_drawn(scored):
    copies = scored.assign(text="thanks a lot", sarcasm_score=0.3)
    drawn = sarcflow.sample(copies)
    products = copies["product"][drawn["id"].astype(int) - 1]
    drawn["sarcastic"] = (products == "router").to_numpy()
    table = sarcflow.summary(copies, labels=drawn, by="product").set_index("product")
    assert table["labelled"][lambda n: n > 0].to_dict() == products.value_counts().to_dict()
    assert table["sarcastic_share"]["phone"] < 0.05 < 0.9 < table["sarcastic_share"]["router"]


def test_labels_of_other_posts_or_other_scores_are_refused(scored, labelled, refused):
    def message(table):
        table.to_csv("other.csv", index=False)
        return refused("summary", "other.csv", "--labels", labelled)

    assert "drawn from 3,000 scored posts, and other.csv has 3,010" in message(
        pd.concat([scored, scored[:10]])
    )
    assert "same text and score" in message(scored.assign(sarcasm_score=scored["truth"] * 0.9))
    assert "same text and score" in message(scored.assign(text=scored["text"] + "!"))


def test_labels_whose_chances_are_unknown_are_refused(scored, labelled, refused):
    def message(table):
        table.to_csv("labels.csv", index=False)
        return refused("summary", "scored.csv", "--labels", "labels.csv")

    labels = pd.read_excel(labelled, engine="calamine")
    assert "sarcflow sample" in message(labels[["text", "sarcastic"]])
    assert "no answers yet" in message(labels.assign(sarcastic=None))
    assert "yes or nothing" in message(labels.replace({"no": None}))
    added = pd.DataFrame({"text": ["a fine example"], "sarcastic": "yes"})
    assert "row 201" in message(pd.concat([labels, added]))
    assert "repeats another row" in message(pd.concat([labels, labels[:1]]))


def test_bad_options_are_refused(scored, labelled, refused, monkeypatch):
    assert "Did you mean 'product'?" in refused("summary", "scored.csv", "--by", "prodct")
    assert "Did you mean 'week'?" in refused("summary", "scored.csv", "--by", "created_at:weak")
    assert "not dates" in refused("summary", "scored.csv", "--by", "product:week")
    assert "input itself" in refused("summary", "scored.csv", "--labels", labelled, "-o", labelled)
    assert openpyxl.load_workbook(labelled).active.max_row == 201
    monkeypatch.setattr(census, "MAX_GROUPS", 100)
    assert "over 100 groups by text" in refused("summary", "scored.csv", "--by", "text")


def test_an_ambiguous_date_is_asked_about(scored, run, refused):
    scored[:2].assign(created_at=["03/04/2024", "05/04/2024"]).to_csv("scored.csv", index=False)
    command = "summary", "scored.csv", "--by", "created_at:month"
    assert "set --date-order to day-first or month-first" in refused(*command)
    assert '"2024-04",2' in run(*command, "--date-order", "day-first").out
    assert '"2024-05",1' in run(*command, "--date-order", "month-first").out


def test_a_row_with_no_date_is_kept_and_counted(scored, run):
    dates = ["2024-03-04", "2024-03-05", "soon", None]
    scored[:4].assign(created_at=dates).to_csv("scored.csv", index=False)
    _, out, err = run("summary", "scored.csv", "--by", "created_at:week")
    assert list(pd.read_csv(io.StringIO(out))["posts"]) == [2, 2]
    assert "such as 'soon': 1." in err


def test_a_key_that_later_json_lacks_is_no_value(scored):
    first, rest = scored[:2].assign(product="a"), pd.concat([scored] * 4).drop(columns="product")
    lines = (table.to_json(orient="records", lines=True) for table in (first, rest))
    Path("scored.jsonl").write_text("".join(lines))
    assert list(sarcflow.summary("scored.jsonl", by="product")["posts"]) == [2, 12_000]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "xlsx"])
def test_it_reads_whatever_predict_writes(trained, sample, run, suffix):
    trained("fast").save(detector := Path("detector"))
    file = f"scored.{suffix}"
    assert run("predict", detector, sample / "tweets.jsonl", "-o", file, "--prefix=a_").status == 0
    table = sarcflow.summary(file, by="created_at:year", prefix="a_")
    assert table["created_at:year"].tolist() == ["2023"]
    assert (table["posts"] + table["unscored"]).item() == 351
