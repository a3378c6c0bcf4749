import tracemalloc

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from graphs import dense_weights, first_of_each, planted, random_graph, random_labels, share_right

import nx_treessl as ts
from nx_treessl import links
from nx_treessl.algorithms.automatic import holdout, inputs
from nx_treessl.algorithms.automatic.evidence import FAMILIES, single
from nx_treessl.linalg import csr
from nx_treessl.links import LocalLinks
from nx_treessl.prediction import model


@pytest.mark.parametrize("seed", range(48))
def test_any_graph_gets_probabilities_and_classes_of_its_own_component(seed):
    G = random_graph(seed)
    labels = random_labels(G, seed) | {0: 0, 1: 1}
    prediction = ts.classify(G, labels, seed=0)
    assert ((prediction.confidence >= 0) & (prediction.confidence <= 1)).all()
    np.testing.assert_allclose(prediction.scores.sum(axis=1), prediction.class_index >= 0)
    assert prediction.seeds == labels == {v: prediction[v] for v in labels}
    for members in nx.connected_components(nx.Graph(dense_weights(G))):
        nodes = [list(G)[at] for at in members]
        assert {prediction[v] for v in nodes} == (
            {labels[v] for v in nodes if v in labels} or {None}
        )
    assert prediction.disputed <= set(labels)


def test_one_label_per_class_with_uneven_classes():
    G, truth = planted([200, 60, 30], 0.2, 0.005)
    prediction = ts.classify(G, first_of_each(truth, 1), seed=0)
    assert share_right(prediction, truth) > 0.95
    assert not prediction.method["checked"]


@pytest.mark.parametrize("n", [4, 6, 11, 50])
def test_a_bipartite_graph_is_not_read_as_alternating_without_evidence(n):
    prediction = ts.classify(nx.path_graph(n), {0: "a", n - 1: "b"})
    assert list(prediction.values()) == ["a"] * ((n + 1) // 2) + ["b"] * (n // 2)


def test_far_nodes_follow_several_seeds_per_class():
    prediction = ts.classify(nx.path_graph(3000), {0: "a", 9: "a", 2990: "b", 2999: "b"}, seed=0)
    assert list(prediction.values()) == ["a"] * 1500 + ["b"] * 1500


def test_neighbours_that_tend_to_differ():
    G, truth = planted([150, 150], 0.005, 0.06)
    labels = first_of_each(truth, 10)
    prediction = ts.classify(G, labels, seed=0)
    assert share_right(ts.generalized_ssl(G, labels), truth) < 0.6
    assert share_right(prediction, truth) > 0.95
    weights = prediction.method["weights"]
    assert weights["roles"] > weights["pagerank"]


@pytest.mark.parametrize(("inside", "between"), [(0.06, 0.005), (0.005, 0.06)])
def test_the_shortcuts_for_large_graphs_find_communities_and_roles(monkeypatch, inside, between):
    monkeypatch.setattr(inputs, "_MANY_ENTRIES", 1000)
    G, truth = planted([150, 150], inside, between)
    prediction = ts.classify(G, first_of_each(truth, 30), seed=0)
    assert share_right(prediction, truth) > 0.95


@pytest.mark.parametrize("faint", [1, 1e-20])
def test_sending_from_a_few_nodes_is_a_product_with_the_transpose(faint):
    rng = np.random.default_rng(0)
    W = rng.random((30, 30)) * (rng.random((30, 30)) < 0.3)
    W[5] *= faint
    nodes, values = np.array([2, 3, 17]), rng.random((30, 3), np.float32)
    local = LocalLinks.of(csr.Csr.from_scipy(sp.csr_array(W)))
    np.testing.assert_allclose(local.sent_from(nodes, values), W[nodes].T @ values[nodes], 1e-5)


def test_direction_is_used():
    chances = 0.002 + 0.05 * np.roll(np.eye(4), 1, axis=1)
    G = nx.stochastic_block_model([100] * 4, chances, directed=True, seed=0)
    truth = dict(G.nodes(data="block"))
    labels = first_of_each(truth, 10)
    assert share_right(ts.classify(G, labels, seed=0), truth) > 0.95
    assert share_right(ts.classify(G.to_undirected(), labels, seed=0), truth) < 0.75


@pytest.mark.parametrize("inside", [0.03, 0.045])
def test_confidence_is_about_the_share_that_is_right(inside):
    gaps = []
    for seed in range(3):
        G, truth = planted([200] * 3, inside, 0.01, seed)
        prediction = ts.classify(G, first_of_each({v: truth[v] for v in G}, 20), seed=0)
        guessed = prediction.to_pandas().query("not seed")
        gaps.append(guessed.confidence.mean() - share_right(prediction, truth))
    assert abs(np.mean(gaps)) < 0.08


def test_confidence_is_low_where_the_graph_says_nothing():
    G, truth = planted([200] * 3, 0.01, 0.01)
    guessed = ts.classify(G, first_of_each(truth, 20), seed=0).to_pandas().query("not seed")
    assert guessed.confidence.mean() < 0.5
    assert (guessed.confidence > 0.8).mean() < 0.02


def test_a_new_kind_of_evidence_works_with_no_refit(monkeypatch):
    G, truth = planted([100, 100], 0.04, 0.04)
    answers = np.eye(2, dtype="f4")[[truth[v] for v in G]]

    def oracle(trial):
        return 3 * answers[:, list(trial.seeds.classes)]

    family = single("oracle", "a hunch", "links", oracle, default=(0.05, 0.2))
    monkeypatch.setitem(FAMILIES, "oracle", family)
    prediction = ts.classify(G, first_of_each(truth, 10), seed=0)
    assert share_right(prediction, truth) > 0.99
    assert "a hunch" in str(prediction.explain(50))


@pytest.mark.parametrize("name", ts.METHODS)
@pytest.mark.parametrize("seed", range(4))
def test_with_labels_equals_a_fresh_call(name, seed):
    G, truth = planted([40] * 3, 0.15, 0.03, seed)
    method, labels = ts.METHODS[name], first_of_each(truth, seed + 1)
    options = {"features": np.eye(len(G))[:, ::9]} if method.takes_features and seed % 2 else {}
    before, changes = method.run(G, labels, seed=0, **options), {0: None, 20: 0, 40: 2, 70: 5}
    after, fresh = before.with_labels(changes), method.run(G, labels | changes, seed=0, **options)
    np.testing.assert_allclose(after.scores, fresh.scores, atol=1e-3)
    assert before.seeds == labels
    if method.takes_features:
        assert after.suggest(3) == ts.suggest_nodes(G, labels | changes, 3, seed=0, **options)
    with pytest.raises(nx.NodeNotFound):
        before.with_labels({"nobody": None})


@pytest.mark.parametrize("per_class", [1, 4])
@pytest.mark.parametrize("with_features", [False, True])
def test_the_memory_guard_asks_for_what_is_used(monkeypatch, per_class, with_features):
    n, n_classes, asked = 6000, 60, []
    graph = ts.prepare(nx.barabasi_albert_graph(n, 3, seed=0))
    labels = {v: v % n_classes for v in range(per_class * n_classes)}
    X = np.random.default_rng(0).normal(size=(n, 8)) if with_features else None
    monkeypatch.setattr(holdout, "_KEPT_BYTES", 0)  # as on a graph large enough to need the guard
    monkeypatch.setattr(holdout, "_WORK", 0)
    monkeypatch.setattr(model, "require_memory", lambda size, *_: asked.append(size))
    ts.classify(graph, labels, features=X)
    tracemalloc.start()
    ts.classify(graph, labels, features=X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < max(asked) < 2.5 * peak


@pytest.mark.parametrize("method", [ts.classify, ts.generalized_ssl, ts.tree_ensemble_predict])
def test_a_flipped_label_is_disputed_and_a_lone_one_is_not(method):
    G, truth = planted([40, 40], 0.5, 0.01)
    labels = first_of_each(truth, 12) | {3: 1, 30: "lone"}
    prediction = method(G, labels, **({} if method is ts.generalized_ssl else {"seed": 0}))
    assert 3 in prediction.disputed
    assert not prediction.disputed & {30, *range(40, 80)}
    assert prediction.second_opinions[3] != 1
    assert prediction[3] == 1


@pytest.mark.slow
def test_a_large_grid_is_spared_the_eigenvectors(monkeypatch):
    path = sp.diags([1.0, 1.0], [-1, 1], shape=(300, 300))
    monkeypatch.setattr(links, "subspace_iteration", None)
    labels = {300 * row + 150: row > 150 for row in range(25, 300, 50)}
    assert "spectral" not in ts.classify(sp.kronsum(path, path), labels).method["weights"]


def test_the_count_of_smooth_directions_is_that_of_the_clear_communities():
    graph = ts.prepare(nx.ring_of_cliques(40, 12))
    assert 20 < links.count_smooth_directions(graph) < 80
