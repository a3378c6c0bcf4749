from unittest import mock

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from graphs import first_of_each, planted, random_graph, random_labels

import nx_treessl as ts
from nx_treessl.algorithms.automatic import classifier


@pytest.mark.parametrize("seed", range(12))
def test_seed_shares_add_up_to_the_class_scores(seed):
    G = random_graph(seed)
    labels = random_labels(G, seed)
    for prediction in (
        ts.generalized_ssl(G, labels, sigma=0.7, alpha=0.9, balance=seed % 2, tol=1e-10),
        ts.tree_ensemble_predict(G, labels, n_trees=4, tree="uniform"),
    ):
        for node in list(G)[:4]:
            why = ts.explain(G, labels, node, prediction)
            assert why.label == prediction[node]
            for label, share in why.scores.items():
                found = sum(part for s, part in why.shares.items() if labels[s] == label)
                assert found == pytest.approx(share, abs=1e-6)


def test_evidence_adds_up_to_the_log_odds_of_classify():
    G, truth = planted([40] * 3, 0.2, 0.05)
    labels = first_of_each(truth, 5)
    why = ts.explain(G, labels, 20, seed=0)
    odds = np.log(why.scores[why.label] / why.scores[why.rival])
    assert sum(why.evidence.values()) == pytest.approx(odds, abs=1e-3)
    assert "rather than" in str(why)


def test_the_perceptron_and_far_nodes_are_explained():
    G, labels = nx.path_graph(4000), {0: "a", 3999: "b"}
    for prediction in (
        ts.generalized_ssl(G, labels, alpha=0.5),
        ts.tree_ensemble_predict(G, labels, learner="perceptron", seed=0),
    ):
        assert next(iter(ts.explain(G, labels, 1500, prediction).shares)) == 0


def test_explain_refuses_other_labels():
    G = nx.path_graph(3)
    with pytest.raises(ts.InputError, match="other labels"):
        ts.explain(G, {0: "b"}, 1, ts.generalized_ssl(G, {0: "a"}))


@pytest.mark.parametrize("method", ["classify", ts.generalized_ssl, "tree_ensemble_predict"])
def test_random_labels_score_at_chance(method):
    G, rng = nx.random_regular_graph(6, 300, seed=0), np.random.default_rng(0)
    result = ts.evaluate(G, dict(enumerate(rng.integers(2, size=300).tolist())), method, seed=0)
    assert result.accuracy == pytest.approx(0.5, abs=0.1)
    assert result.auc == pytest.approx(0.5, abs=0.12)


def test_measures_agree_with_scikit_learn():
    from sklearn import metrics

    G, truth = planted([40] * 3, 0.2, 0.06)
    result = ts.evaluate(G, truth, ts.generalized_ssl, folds=4, alpha=0.8, seed=0)
    given, found = [truth[v] for v in result.predicted], list(result.predicted.values())
    precision, recall, _, _ = metrics.precision_recall_fscore_support(given, found)
    assert 0.6 < result.accuracy == metrics.accuracy_score(given, found) < result.auc
    assert list(result.precision.values()) == pytest.approx(precision)
    assert list(result.recall.values()) == pytest.approx(recall)
    np.testing.assert_array_equal(result.confusion, metrics.confusion_matrix(given, found))


def test_untestable_classes_are_named_and_unreachable_nodes_are_wrong():
    G = nx.Graph([(0, 1), (2, 3), (4, 5), (6, 7)])
    result = ts.evaluate(G, {0: "a", 1: "a", 2: "b", 4: "b", 6: "c"}, seed=0)
    assert (result.untested, result.accuracy) == (("c",), 0.5)
    assert result.predicted == {0: "a", 1: "a", 2: None, 4: None}
    assert result.confusion.to_numpy()[1, -1] == 2
    assert list(result.untested_seeds.values()) == [1, 2]
    assert "nan" not in str(result).lower()
    with pytest.raises(ts.InputError, match="too few labels"):
        ts.evaluate(G, {0: "a", 2: "b"})


def test_results_show_as_summaries_in_a_notebook():
    G = nx.karate_club_graph()
    assert repr(ts.evaluate(G, "club", ts.generalized_ssl, seed=0)).startswith("expected accuracy")
    assert repr(ts.explain(G, {0: "a", 33: "b"}, 5, seed=0)).startswith("5 is 'a'")
    assert "&lt;b&gt;" in ts.evaluate(G, {0: "<b>", 1: "<b>", 32: "a", 33: "a"})._repr_html_()
    assert "median rank" in ts.evaluate(G, [0, 1, 2], ts.rank_similar)._repr_html_()


@pytest.mark.parametrize("method", [ts.classify, ts.generalized_ssl])
def test_nodes_that_no_label_reaches_count_as_wrong(method):
    G, truth = planted([200, 200], 0.1, 0.005)
    nx.add_path(G, range(400, 1000))
    result = ts.evaluate(G, dict(list(truth.items())[::2]), method, seed=0)
    assert result.accuracy > 0.95
    assert 0.22 < result.interval[0] <= result.expected_accuracy <= result.interval[1] <= 0.25


@pytest.mark.parametrize("folds", [None, 3])
@pytest.mark.parametrize("per_class", [2, 20])
def test_there_is_one_expected_accuracy(folds, per_class):
    G, truth = planted([60] * 3, 0.15, 0.05)
    labels = first_of_each(truth, per_class)
    result, prediction = ts.evaluate(G, labels, folds=folds, seed=1), ts.classify(G, labels, seed=1)
    assert result.expected_accuracy == prediction.expected_accuracy
    assert result.interval == prediction.interval
    assert result.expected_accuracy == pytest.approx(prediction.confidence.drop(labels).mean())


def test_the_fits_own_trials_say_what_new_fits_do():
    G, truth = planted([200, 100, 60], 0.08, 0.015)
    labels = dict(list(truth.items())[::3])
    G.add_nodes_from(["x", "y"])
    labels |= {"x": 0, "y": 1}
    quick, slow = (ts.evaluate(G, labels, folds=folds, seed=0) for folds in (None, 5))
    assert quick.predicted.keys() == slow.predicted.keys() == labels.keys()
    assert quick.predicted["x"] is slow.predicted["x"] is None
    assert np.mean([quick.predicted[v] == slow.predicted[v] for v in labels]) > 0.9
    assert quick.auc == pytest.approx(slow.auc, abs=0.03)
    assert quick.average_precision == pytest.approx(slow.average_precision, abs=0.12)


def test_classify_is_fitted_just_once():
    G, truth = planted([40] * 3, 0.2, 0.05)
    with mock.patch.object(classifier, "fit_record", wraps=classifier.fit_record) as fit:
        ts.evaluate(G, first_of_each(truth, 5))
    assert fit.call_count == 1


@pytest.mark.parametrize("method", [ts.classify, ts.generalized_ssl])
def test_order_and_names_do_not_matter(method):
    G, truth = planted([50] * 3, 0.15, 0.05)
    labels, rng = first_of_each(truth, 8), np.random.default_rng(0)
    shuffled = nx.Graph(rng.permutation(list(G.edges)).tolist())
    first = ts.evaluate(G, labels, method, seed=0)
    second = ts.evaluate(shuffled, {v: "cba"[k] for v, k in labels.items()}, method, seed=0)
    assert second.predicted == {v: "cba"[k] for v, k in first.predicted.items()}
    assert second.expected_accuracy == pytest.approx(first.expected_accuracy, abs=0.003)


def test_one_kind_of_node_is_evaluated_and_suggested():
    rng, accounts = np.random.default_rng(0), np.repeat(np.arange(120), 4)
    devices = accounts % 2 * 30 + rng.integers(30, size=len(accounts))
    G = ts.from_tables({"used": pd.DataFrame({"account": accounts, "device": devices})})
    labels = {v: ["good", "bad"][v % 2] for v in range(20)}
    result = ts.evaluate(G, labels, kind="account", seed=0)
    assert result.predicted == labels
    assert result.class_shares["bad"] == pytest.approx(0.5, abs=0.1)
    assert set(ts.evaluate(G, [1, 3, 5], "rank_similar", kind="account").ranks) == {1, 3, 5}
    for given in ({}, labels):
        suggested = ts.suggest_nodes(G, given, 200, kind="account", seed=0)
        assert sorted(suggested) == sorted(set(range(120)) - set(given))


def test_numbers_and_sets_of_labels_get_their_own_figures():
    G = nx.path_graph(90)
    values, sets = (
        {v: v / 7 for v in range(0, 90, 3)},
        {v: {v // 30, "all"} for v in range(0, 90, 3)},
    )
    assert ts.evaluate(G, values, "regress", folds=2, seed=0).r2 > 0.8
    assert ts.evaluate(G, sets, "classify_multilabel", folds=2, seed=0).mean_average_precision > 0.8
    with pytest.raises(ts.InputError, match="regress takes no class_shares"):
        ts.evaluate(G, values, "regress", class_shares={1: 0.5})
