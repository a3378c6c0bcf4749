import networkx as nx
import numpy as np
import pytest
from graphs import first_of_each, planted, random_graph, random_labels

import nx_treessl as ts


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
