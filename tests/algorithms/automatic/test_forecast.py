"""The expected accuracy while labels are few, and labels that come from reviewing a ranking."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from graphs import planted, share_right
from scipy.special import expit

import nx_treessl as ts
from nx_treessl.algorithms.automatic.forecast.calibration import calibrate
from nx_treessl.algorithms.automatic.forecast.review import shares_if_reviewed
from nx_treessl.algorithms.automatic.forecast.shares import Shares


@pytest.mark.parametrize("accuracy", [0.45, 0.6, 0.85])
def test_calibration_meets_the_accuracy_and_keeps_the_order_of_the_classes(accuracy):
    logits, rates = np.random.default_rng(0).normal(size=(3, 500)), np.full(3, 1 / 3)
    shares = Shares(np.array([0.3, 0, -0.3]), 1.5, rates, 0)
    chances = calibrate(logits, shares, rates, accuracy, 0, 100).probabilities(logits)
    assert chances.max(axis=0).mean() == pytest.approx(accuracy, abs=0.003)
    np.testing.assert_allclose(chances.sum(axis=0), 1)
    uncalibrated = 1.5 * logits + shares.offsets[:, None]
    np.testing.assert_array_equal(chances.argmax(axis=0), uncalibrated.argmax(axis=0))


def test_the_forecast_allows_for_classes_not_yet_met_and_says_so():
    G, truth = planted([25] * 14, 0.5, 0.01)
    graph, labels, found = ts.prepare(G), {}, {}
    for count in (5, 14, 42):
        asked = ts.suggest_nodes(graph, labels, count - len(labels), seed=0)
        labels |= {v: truth[v] for v in asked}
        found[count] = prediction = ts.classify(graph, labels, seed=0)
        low, high = prediction.interval
        assert low <= share_right(prediction, truth) <= high + 0.01
    assert found[5].expected_accuracy < 0.55 < 0.75 < found[14].expected_accuracy
    assert found[5].method["unseen_share"] > 0.3
    assert "new classes" in found[5].method["new_classes"]
    assert found[42].method["new_classes"] is None


def test_a_label_for_each_class_is_not_taken_for_an_open_list():
    prediction = ts.classify(nx.karate_club_graph(), {0: "a", 33: "b"}, seed=0)
    assert prediction.method["new_classes"] is None


def reviewed_margins(share, n_reviewed, rng):
    """True log-odds of 20,000 nodes; 20 known cases, 30 nodes at random, and those at the top."""
    is_case = rng.random(20_000) < share
    margins = 2 * rng.normal(2 * is_case - 1)
    margins += rng.normal(size=len(margins)) * 0.3
    known = [*np.flatnonzero(is_case)[-20:], *range(30), *np.argsort(-margins)[:n_reviewed]]
    logits = np.outer([-0.5, 0.5], margins)
    return logits[:, known], is_case[known].astype(int), np.delete(logits, known, axis=1)


@pytest.mark.parametrize("share", [0.02, 0.1])
def test_the_share_is_recovered_from_a_review(share):
    estimates = []
    for seed in range(3):
        hidden, labels, others = reviewed_margins(share, 150, np.random.default_rng(seed))
        found = shares_if_reviewed(hidden, labels, others[:, ::5], 5)
        estimates.append(expit(np.diff(found.scale * others.T + found.offsets)).mean())
    assert share / 2 < np.mean(estimates) < share * 2


@pytest.mark.parametrize("share", [0.1, 0.7])
def test_labels_from_all_over_are_not_taken_for_a_review(share):
    hidden, labels, others = reviewed_margins(share, 0, np.random.default_rng(0))
    assert shares_if_reviewed(hidden, labels, others[:, ::5], 5) is None


@pytest.mark.parametrize("seed", range(3))
def test_reviewing_the_top_of_a_ranking_helps(seed):
    from sklearn.metrics import average_precision_score

    G, blocks = planted([150] * 10, 0.04, 0.003, seed)
    graph, cases = ts.prepare(G), list(range(15))
    likeness = ts.rank_similar(graph, cases)
    labels = {v: "spam" if blocks[v] == 0 else "other" for v in [*cases, *list(likeness)[:30]]}
    prediction = ts.classify(graph, labels, seed=0)
    after = prediction.ranking("spam").probability
    is_spam = after.index < 150
    before = average_precision_score(is_spam, [likeness[v] for v in after.index])
    assert average_precision_score(is_spam, after) > before
    assert is_spam.sum() / 2 < after.sum() < 2 * is_spam.sum()
    assert prediction.seeds == labels
    assert after.min() > 0
    assert ts.evaluate(graph, labels, seed=0).predicted.keys() == labels.keys()
    for again in (pickle.loads(pickle.dumps(prediction)), prediction.apply(G)):
        np.testing.assert_allclose(again.scores, prediction.scores, atol=1e-3)


@pytest.mark.parametrize("n_rows", [300, 1500])
def test_labels_on_the_oldest_rows_are_not_taken_for_a_review(n_rows):
    x = np.random.default_rng(0).normal(size=n_rows)
    table = pd.DataFrame({"x": x, "day": np.arange(n_rows)})
    labels = dict(enumerate((abs(x[:100]) < 0.6).tolist()))
    prediction = ts.classify(ts.similarity_graph(table), labels, features=table, seed=0)
    assert "background" not in prediction.method


def test_labels_around_one_node_are_not_taken_for_a_review():
    G = nx.grid_2d_graph(40, 40)
    labels = {(x, y): "rare" if x + y < 2 else "usual" for x in range(9) for y in range(9)}
    labels[4, 4] = labels[4, 5] = labels[5, 4] = "rare"
    prediction = ts.classify(G, labels, seed=0)
    assert "background" not in prediction.method
    assert prediction[30, 30] == "usual"
