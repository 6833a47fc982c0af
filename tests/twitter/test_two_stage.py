import dataclasses
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import r_regression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from sarcflow.evaluation import metrics
from sarcflow.evaluation.folds import with_test_fold
from sarcflow.models.twitter.classifiers import KINDS, Classifiers, rounded, scores
from sarcflow.models.twitter.fusion_cells import fusion_cells
from sarcflow.models.twitter.pruning import errors_when_pruned
from sarcflow.models.twitter.selection import merits, strongest


def fold(tweets, number=0):
    posts = with_test_fold(tweets, number, 3, 1)
    return posts[posts["split"] == "train"], posts[posts["split"] == "test"]


def accuracies(two_stage, tweets):
    right = Counter()
    for number in range(3):
        training, test = fold(tweets, number)
        for cell, scored in fusion_cells(two_stage, training, test)[0].items():
            right[cell] += ((scored > 0.5) == test["label"]).sum()
    return pd.Series(right) / len(tweets)


def test_true_labels_are_learned_and_shuffled_ones_score_chance(two_stage, tweets):
    shuffled = tweets.assign(label=np.random.default_rng(0).permutation(tweets["label"]))
    assert accuracies(two_stage, shuffled).between(0.4, 0.6).all()
    assert accuracies(two_stage, tweets)["pearson"].min() > 0.6


def test_stage_2_learns_from_out_of_fold_tendencies(two_stage, tweets):
    noise = tweets.assign(label=np.random.default_rng(0).permutation(tweets["label"]))
    given = two_stage.fit_stage1(noise)["lexical_tendency"]
    memorised = two_stage.fuse(noise)["lexical_tendency"]
    assert metrics.roc_auc(noise["label"], memorised) > 0.95
    assert metrics.roc_auc(noise["label"], given) < 0.6


@pytest.mark.parametrize(
    ("selection", "kind"), [("pearson", "rf"), ("information_gain", "svm"), (None, "dt")]
)
def test_a_cell_is_what_the_model_itself_scores(two_stage, tweets, selection, kind):
    training, test = fold(tweets)
    cells, *_ = fusion_cells(two_stage, training, test.assign(label=None))
    alone = dataclasses.replace(two_stage, selection=selection, stage2=kind).fit(training)
    np.testing.assert_array_equal(alone.score(test), cells[selection or "fused", kind])


@pytest.mark.parametrize("kind", KINDS)
def test_each_classifier_is_saved_and_scores_a_post_alone(two_stage, tweets, kind, tmp_path):
    training, test = fold(tweets)
    fitted = dataclasses.replace(two_stage, stage1=kind, stage2=kind).fit(training)
    fitted.save(tmp_path)
    loaded = dataclasses.replace(fitted).load(tmp_path)
    together = fitted.score(test)
    assert 0 <= together.min() < together.max() <= 1
    alone = [loaded.score(test.iloc[[row]])[0] for row in range(10)]
    np.testing.assert_allclose(alone, together[:10], atol=1e-9)
    assert loaded.score(test[:0]).shape == (0,)


@pytest.mark.parametrize("dense", [True, False])
@pytest.mark.parametrize("kind", ["svm", "lr", "knn", "rf"])
def test_the_stored_arrays_score_as_scikit_learn_does(two_stage, kind, dense):
    random = np.random.default_rng(0)
    matrix = random.poisson(1, (1500, 4)) * random.random((1500, 4)) * [1, 10, 100, 1]
    labels = (matrix[:, 0] + random.normal(size=1500) > 0.5).astype(int)
    matrix[:, 3] += random.random(1500)  # so that no two neighbours tie
    matrix = matrix - 3 if dense else csr_array(matrix)
    unit = MinMaxScaler() if dense else MaxAbsScaler()
    centre = StandardScaler(with_mean=dense, with_std=False)
    reference = {
        "svm": make_pipeline(unit, centre, LinearSVC(loss="hinge", random_state=1)),
        "lr": make_pipeline(StandardScaler(with_mean=dense), LogisticRegression()),
        "knn": make_pipeline(unit, KNeighborsClassifier(10)),
        "rf": RandomForestClassifier(10, criterion="entropy", max_features=3, random_state=1),
    }[kind].fit(matrix[:200], labels[:200])
    classifiers = dataclasses.replace(two_stage.classifiers, lr_c=1, tree_levels=None)
    fitted = classifiers.fit(kind, matrix[:200], pd.Series(labels[:200]), 1)
    if kind == "svm":
        expected = expit(reference.decision_function(matrix[200:]))
    else:
        expected = reference.predict_proba(matrix[200:])[:, 1]
    np.testing.assert_allclose(scores(fitted, matrix[200:]), expected, atol=1e-9)


def test_trees_round_to_quantiles_and_keep_counts_and_rare_values():
    spread, few = np.arange(101.0), np.arange(101) % 2 * 7
    rare = np.r_[np.zeros(96), 10, 20, 30, 40, 50]
    found = rounded(np.c_[spread, few, rare], levels=2).T
    assert found[0].tolist() == [25] * 51 + [75] * 50
    assert found[1].tolist() == few.tolist()
    assert found[2].tolist() == [0] * 96 + [10, 10, 40, 40, 40]


@pytest.mark.parametrize("kind", ["dt", "rf"])
def test_a_tree_of_rounded_values_scores_new_posts_as_they_are(two_stage, kind):
    values = np.arange(101.0)[:, None]
    classifiers = dataclasses.replace(two_stage.classifiers, tree_levels=2)
    fitted = classifiers.fit(kind, values, pd.Series(values[:, 0] > 55), 1)
    assert (scores(fitted, np.array([[-9], [49], [51], [999]])) > 0.5).tolist() == [0, 0, 1, 1]


def test_contributions_name_the_word_or_feature_that_decides(two_stage, tweets, featurise):
    two_stage = dataclasses.replace(two_stage, stage2="lr")
    marked = [
        [*terms, "zzyzx"][: len(terms) + label]
        for terms, label in tweets[["terms", "label"]].values
    ]
    by_word, blank = two_stage.fit(tweets.assign(terms=marked)).contributions(
        featurise("Zzyzx", "")
    )
    assert dict(by_word)["zzyzx"] > 0.5
    assert "zzyzx" not in dict(blank)

    two_stage.fit(tweets.assign(pragmatic_question_marks=1 - tweets["label"].astype(int)))
    (by_feature,) = two_stage.contributions(featurise("?"))
    assert by_feature[0][0] == "pragmatic_question_marks"
    assert by_feature[0][1] < 0
    sizes = [abs(change) for _, change in by_feature]
    assert sizes == sorted(sizes, reverse=True)


def test_a_stacked_bl4_gives_logistic_regression_four_columns(
    params, two_stage, tweets, monkeypatch
):
    widths, fit = [], Classifiers.fit

    def spy(self, kind, features, *rest):
        widths.append((kind, features.shape[1]))
        return fit(self, kind, features, *rest)

    monkeypatch.setattr(Classifiers, "fit", spy)
    training, test = fold(tweets)
    baselines = dataclasses.replace(params.twitter.baselines, stacking_folds=2)
    cells = baselines.cells(training, test, two_stage.classifiers, 1)
    assert [width for kind, width in widths if kind == "lr"][-1] == 4
    assert len(cells["bl4_stacked", "lr"]) == len(test)


def test_merits_have_their_known_values():
    labels = pd.Series([0] * 20 + [1] * 40 + [0] * 20)
    noise = np.random.default_rng(0).random(80)
    table = pd.DataFrame({"noise": noise, "constant": 1, "band": range(80), "same": labels})
    gains = merits("information_gain", table, labels)
    assert gains.tolist() == pytest.approx([0, 0, 1, 1])  # the band takes two cuts
    correlations = merits("pearson", table, labels)
    expected = abs(r_regression(table[["noise"]], labels)[0])
    assert correlations.tolist() == pytest.approx([expected, 0, 0, 1])
    assert strongest(correlations, 2) == ["noise", "same"]


def test_pruning_on_paper_matches_scikit_learns():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(600, 4))
    labels = (matrix[:, 0] * matrix[:, 1] + random.normal(size=600) / 2 > 0).astype(int)

    def grow(bits):
        tree = DecisionTreeClassifier(criterion="entropy", ccp_alpha=bits / 300, random_state=0)
        return tree.fit(matrix[:300], labels[:300])

    strengths = [0, 3.1, 6.1, 100]
    expected = [(grow(bits).predict(matrix[300:]) != labels[300:]).sum() for bits in strengths]
    assert errors_when_pruned(grow(0), matrix[300:], labels[300:], strengths).tolist() == expected


def test_weighted_metrics_match_scikit_learns():
    labels, predicted = np.random.default_rng(0).random((2, 200)) < [[0.3], [0.6]]
    counts = metrics.outcomes(labels, predicted).sum(0)
    ours = [metrics.weighted_precision, metrics.weighted_recall, metrics.weighted_f1]
    expected = precision_recall_fscore_support(labels, predicted, average="weighted")[:3]
    assert [metric(counts) for metric in ours] == pytest.approx(expected)
