"""The figures behind the page, and the typeset tables, against values worked by hand."""

import numpy as np
import pandas as pd
import pytest

from sarcflow.evaluation.metrics import accuracy
from sarcflow.report import curves, examples, typeset
from sarcflow.report.exports import write_arff
from sarcflow.report.folds import best_elsewhere
from sarcflow.report.overview import winner
from sarcflow.report.page import charts
from sarcflow.report.paper_tables import Entry, Table
from sarcflow.report.tables import read_table, write_table


def predictions(labels, scores):
    rows = pd.DataFrame({"label": labels, "score": scores})
    names = rows.index.astype("str")
    return rows.assign(id=names, thread=names, threshold=0.5, predicted=rows["score"] >= 0.5)


def test_roc_steps_up_and_crosses_tied_scores_diagonally():
    # Its corners are (0, 1/4), (1/4, 1/4), (1/4, 1/2), (3/4, 1) and (1, 1).
    rows = predictions([1, 0, 1, 1, 1, 0, 0, 0], [0.9, 0.8, 0.7, 0.5, 0.5, 0.5, 0.5, 0.1])
    curve = dict(curves.roc(rows).round(6).to_numpy())
    assert [curve[rate] for rate in (0, 0.2, 0.25, 0.5, 0.75, 1)] == [0.25, 0.25, 0.5, 0.75, 1, 1]
    assert curves.roc(rows[rows["label"] == 1]).empty


def test_calibration_bins_by_rank_and_keeps_equal_scores_together():
    labels = [1] * 5 + [0] * 15 + [1] * 18 + [0] * 2
    curve = curves.calibration(predictions(labels, [0.1, 0.3] * 10 + [0.7] * 20))
    np.testing.assert_allclose(curve, [[0.2, 0.25], [0.7, 0.9]])
    np.testing.assert_allclose(curves.calibration(predictions(labels, [0.5] * 40)), [[0.5, 0.575]])


@pytest.mark.parametrize(("wrong", "clear"), [(11, False), (30, True)])
def test_the_winner_is_tested_against_the_next_best(wrong, clear):
    def model(mistakes):
        return [predictions([1] * 100, [0] * mistakes + [1] * (100 - mistakes))]

    row = winner({"last": model(60), "next": model(wrong), "top": model(10)}, accuracy, 500)
    assert (row["model"], row["score"], row["rival"]) == ("top", 0.9, "next")
    assert row["gap"] == pytest.approx((wrong - 10) / 100)
    assert (row["p_value"] < 0.05) == clear
    assert "rival" not in winner({"top": model(10)}, accuracy, 10)


def test_beating_a_near_twin_is_no_win_over_an_unlike_third():
    def model(wrong):
        return [predictions([1] * 1000, [int(row not in wrong) for row in range(1000)])]

    models = {"top": model(range(300)), "twin": model(range(310)), "third": model(range(685, 1000))}
    row = winner(models, accuracy, 500)
    assert (row["rival"], row["gap"]) == ("third", pytest.approx(0.015))
    assert row["p_value"] > 0.3


def test_a_large_test_set_gives_few_short_mistakes_and_whole_counts():
    scores = np.arange(50_000) / 50_000
    rows = predictions(np.arange(50_000) % 5 == 0, scores).astype({"label": int})
    posts = rows[["id"]].assign(text="long " * 100, parent=None)
    matrix, mistakes = examples.errors_of(rows, posts)
    assert matrix == [[20_000, 20_000], [5_000, 5_000]]
    assert [post["mistake"] for post in mistakes] == ["false alarm"] * 20 + ["missed"] * 20
    assert [mistakes[place]["id"] for place in (0, 20, 21)] == ["49999", "0", "5"]
    assert mistakes[0]["text"] == "long " * 80 + "…"


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([0, 1], ["0", "0.2", "0.4", "0.6", "0.8", "1"]),
        ([0.61, 0.79], ["0.6", "0.65", "0.7", "0.75", "0.8"]),
        ([0.5], ["0.5", "0.52", "0.54", "0.56", "0.58", "0.6"]),
    ],
)
def test_an_axis_has_round_ticks_around_its_values(values, ticks):
    axis = charts.axis("score", values, 100)
    assert list(axis.ticks.values()) == ticks
    assert [axis.at(float(tick)) for tick in (ticks[0], ticks[-1])] == [0, 100]


def test_labels_of_models_in_one_spot_do_not_overlap():
    scores = pd.DataFrame(
        {"dataset": "d", "model": ["a", "b"], "accuracy": 0.7, "train_seconds": 0}
    )
    first, second = charts.speed(scores)["d"].dots
    assert (first.x, first.y) == (second.x, second.y)
    assert abs(first.label_y - second.label_y) >= 12


def test_a_table_is_read_as_it_was_before_writing(tmp_path):
    tokens = ["@bob", "-", "'", "007", "nan"]
    write_table(pd.DataFrame({"token": tokens}), tmp_path / "table.csv")
    assert read_table(tmp_path / "table.csv")["token"].tolist() == tokens


TABLE = Table(
    "",
    None,
    "",
    [
        ("Model", [Entry("a_b_ | *c* & 5%")]),
        ("Gap", [Entry("\N{MINUS SIGN}0.1", "p ≤ 0.001", True)]),
    ],
)


def test_markdown_escapes_its_markup():
    assert typeset.markdown(TABLE, "On <my_set>.").splitlines() == [
        r"On \<my_set\>.",
        "",
        "| Model | Gap |",
        "| --- | --: |",
        "| a_b\\_ \\| \\*c\\* \\& 5% | **\N{MINUS SIGN}0.1** (p ≤ 0.001) |",
    ]


def test_latex_escapes_its_markup_and_numbers_tables_itself():
    lines = typeset.latex(TABLE, "Table 3: models on my_set, 95%.").splitlines()
    assert r"\caption{Models on my\_set, 95\%.}" in lines
    assert r"\label{tab:table3}" in lines
    row = r"a\_b\_ \textbar{} *c* \& 5\% & \textbf{$-$0.1} {\scriptsize (p $\leq$ 0.001)} \\"
    assert row in lines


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


def test_a_fold_is_scored_by_the_classifier_that_won_the_other_folds():
    def cell(name, *right_in_each_fold):
        scores = [[1, 0] if right else [0, 1] for right in right_in_each_fold]
        return predictions([1, 0] * 2, np.ravel(scores)).assign(fold=[1, 1, 2, 2], classifier=name)

    chosen = best_elsewhere([cell("first", True, False), cell("second", False, True)])
    assert chosen["classifier"].tolist() == ["second", "second", "first", "first"]
    assert (chosen["predicted"] != chosen["label"]).all()
