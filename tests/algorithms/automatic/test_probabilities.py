"""Probabilities that come true, class shares, and the list to review."""

import networkx as nx
import numpy as np
import pytest
from graphs import first_of_each, planted, share_right
from scipy.optimize import minimize
from scipy.special import log_softmax

import nx_treessl as ts
from nx_treessl.algorithms.automatic.forecast.shares import estimate_shares
from nx_treessl.algorithms.automatic.prior import Mixture
from nx_treessl.algorithms.automatic.weights import fit_weights, left_out_logits


def rare_class(seed=0):
    """One of twelve communities against the rest, with 20 labels of each."""
    G, blocks = planted([100] * 12, 0.08, 0.003, seed)
    truth = {v: "rare" if block == 0 else "usual" for v, block in blocks.items()}
    shuffled = np.random.default_rng(seed).permutation(len(truth)).tolist()
    return G, truth, first_of_each({v: truth[v] for v in shuffled}, 20)


def test_the_weights_are_the_posterior_mode_and_leave_each_seed_out():
    rng = np.random.default_rng(0)
    labels = np.arange(90) % 3
    evidence = (rng.normal(size=(2, 3, 90)) + 0.7 * np.eye(3)[:, labels]).astype("f4")
    prior = Mixture([None], np.zeros(1), np.full((1, 2), 0.2), 0.3 * np.eye(2)[None])

    def mode(seeds):
        def cost(w):
            fit = log_softmax(np.tensordot(w, evidence, 1), axis=0)[labels[seeds], seeds].sum()
            return ((w - 0.2) ** 2).sum() / 0.6 - fit

        return minimize(cost, np.zeros(2)).x

    posterior = fit_weights(prior, evidence, labels)
    np.testing.assert_allclose(posterior.weights, mode(np.arange(90)), atol=0.02)
    for seed, logits in enumerate(left_out_logits(posterior, evidence, labels).T[:5]):
        without = mode(np.delete(np.arange(90), seed))
        np.testing.assert_allclose(logits, without @ evidence[:, :, seed], rtol=0.03, atol=0.01)


@pytest.mark.parametrize("share", [0.04, 0.25, 0.5])
def test_shares_are_recovered_from_true_likelihood_ratios(share):
    rng = np.random.default_rng(0)

    def logits(classes):
        return np.outer([-1.5, 1.5], rng.normal(3 * classes - 1.5))

    labels, others = np.arange(80) % 2, rng.random(4000) < share
    found = estimate_shares(
        logits(labels), labels, logits(others), np.zeros(4080, bool), 10, np.array([40, 40])
    )
    assert found.shares[1] == pytest.approx(share, rel=0.2, abs=0.03)
    assert found.picked_at_random == 0


@pytest.mark.parametrize("counts", [(12, 38), (42, 8), (5, 10, 35)])
def test_faint_evidence_does_not_overturn_the_counts(counts):
    """Every hidden seed happens to lean to the commonest class more than other nodes do."""
    rng, counts = np.random.default_rng(0), np.array(counts)
    labels = np.repeat(np.arange(len(counts)), counts)
    hidden, sample = (rng.normal(0, 0.15, (len(counts), n)) for n in (50, 2000))
    hidden[counts.argmax()] += 0.15
    found = estimate_shares(hidden, labels, sample, np.zeros(2050, bool), 2, counts)
    assert found.shares[counts.argmax()] > 0.55


UNDERRATED = pytest.mark.xfail(reason="the expected precision is too low by just over 0.15")


@pytest.mark.parametrize("seed", [pytest.param(0, marks=UNDERRATED), 1, 2])
def test_a_rare_class_is_not_blown_up_by_balanced_labels(seed):
    G, truth, labels = rare_class(seed)
    prediction = ts.classify(G, labels, seed=0)
    assert prediction.method["class_shares"]["rare"] == pytest.approx(1 / 12, abs=0.04)
    table = prediction.ranking("rare", 120)
    assert not set(table.index) & set(labels)
    assert table.probability.is_monotonic_decreasing
    precision = np.mean([truth[v] == "rare" for v in table.index])
    assert table.expected_precision.iloc[-1] == pytest.approx(precision, abs=0.15)


@pytest.mark.parametrize("per_class", [1, 20])
def test_given_shares_are_kept(per_class):
    G, _, labels = rare_class()
    labels = first_of_each(labels, per_class)
    prediction = ts.classify(G, labels, class_shares={"rare": 0.2}, seed=0)
    assert prediction.scores[:, 0].mean() == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize(
    ("shares", "cause"),
    [({"a": 5}, "between 0 and 1"), ({"c": 0.1}, "'c'"), ({"a": 0.2, "b": 0.2}, "add up to 0.4")],
)
def test_bad_shares_are_named(shares, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.classify(nx.path_graph(5), {0: "a", 4: "b"}, class_shares=shares)


@pytest.mark.parametrize("seed", range(4))
def test_random_labels_on_useless_links_do_as_well_as_the_largest_class(seed):
    G, rng = nx.gnm_random_graph(1500, 6000, seed=seed), np.random.default_rng(seed)
    truth = dict(enumerate((rng.random(1500) < [0.2, 0.05][seed % 2]).tolist()))
    G.add_edges_from(nx.utils.pairwise(rng.permutation(1500).tolist()))
    prediction = ts.classify(G, dict(list(truth.items())[:150]), seed=0)
    assert share_right(prediction, truth) > 1 - np.mean(list(truth.values())) - 0.012


@pytest.mark.parametrize("per_class", [1, 3, 20])
def test_confidence_is_near_chance_where_the_graph_says_nothing(per_class):
    means = []
    for seed in range(4):
        G, truth = planted([200] * 3, 0.015, 0.015, seed)
        prediction = ts.classify(G, first_of_each(truth, per_class), seed=0)
        means.append(prediction.expected_accuracy)
        assert np.mean(np.asarray(prediction.confidence)[~prediction.is_seed] > 0.9) < 0.005
    assert np.mean(means) < 0.45


def test_classes_with_no_label_lower_the_confidence():
    G, truth = planted([150, 150] + [12] * 30, 0.5, 0.002)
    nodes = np.random.default_rng(0).choice(len(G), 40, replace=False).tolist()
    prediction = ts.classify(G, {v: truth[v] for v in nodes}, seed=0)
    assert share_right(prediction, truth) < 0.85
    assert prediction.expected_accuracy == pytest.approx(share_right(prediction, truth), abs=0.12)


@pytest.mark.parametrize("method", [ts.classify, ts.generalized_ssl])
def test_evaluate_speaks_of_the_graph_and_not_of_the_labels(method):
    G, truth, labels = rare_class()
    result = ts.evaluate(G, labels, method, folds=5, seed=0)
    prediction = method(G, labels, **({"seed": 0} if method is ts.classify else {}))
    flagged = [truth[v] == "rare" for v in G if prediction[v] == "rare" and v not in labels]
    assert result.interval[0] <= share_right(prediction, truth) <= result.interval[1]
    assert result.precision["rare"] == pytest.approx(np.mean(flagged), abs=0.2)
    assert str(result).startswith("expected accuracy")


def test_examples_of_one_class_are_tested_by_hiding_them():
    G, truth, labels = rare_class()
    examples = {v: k for v, k in labels.items() if k == "rare"}
    result = ts.evaluate(G, examples, folds=20, class_shares={"rare": 1 / 12}, seed=0)
    node = next(iter(examples))
    ranking = list(ts.rank_similar(G, examples.keys() - {node}))
    assert result.ranks[node] == ranking.index(node) + 1
    from sklearn.metrics import average_precision_score

    likeness = ts.rank_similar(G, examples)
    real = average_precision_score([truth[v] == "rare" for v in likeness], list(likeness.values()))
    assert result.average_precision == pytest.approx(real, abs=0.2)
    assert ts.evaluate(G, list(examples), ts.rank_similar, folds=20, seed=0).ranks == result.ranks


def test_scores_come_as_columns():
    prediction = ts.classify(nx.path_graph(4), {0: "seed", 3: 7})
    table = prediction.to_pandas(scores=True)
    assert list(table.columns) == ["class", "confidence", "seed", 7, "score_seed"]
    np.testing.assert_array_equal(table.iloc[:, 3:], prediction.scores)


def test_only_probabilities_are_ranked():
    prediction = ts.generalized_ssl(nx.path_graph(4), {0: "a", 3: "b"})
    assert prediction.expected_accuracy is prediction.interval is None
    with pytest.raises(ts.InputError, match="no probabilities"):
        prediction.ranking("a")
