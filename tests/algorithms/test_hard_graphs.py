"""Inputs on which tools for this job go wrong, each standing for its kind."""

import random
from functools import partial
from itertools import permutations

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from graphs import weighted_path
from sklearn.datasets import load_wine

import nx_treessl as ts

trees = partial(ts.tree_ensemble_predict, seed=0)
automatic = partial(ts.classify, seed=0)
SPREADING = [ts.generalized_ssl, automatic]
every_method = pytest.mark.parametrize("method", [*SPREADING, trees])
spreading = pytest.mark.parametrize("method", SPREADING)
neighbourly = pytest.mark.parametrize("method", [trees, automatic])


def shuffled_path(n):
    edges, nodes = [(v, v + 1) for v in range(n - 1)], list(range(n))
    for items in (edges, nodes):
        random.Random(0).shuffle(items)
    G = nx.empty_graph(nodes)
    G.add_edges_from(edges)
    return G


def test_known_kernel():
    expected = np.array([[5, -1, -4], [-1, 2, -1], [-4, -1, 5]]) / 9
    np.testing.assert_allclose(ts.resistance_tree_kernel(nx.path_graph(3)), expected)


@every_method
@pytest.mark.parametrize("lone", [None, "c"])
def test_no_path_to_a_seed_and_a_lone_seed(method, lone):
    G = nx.Graph([(0, 1), (1, 2), (3, 4)])
    G.add_node(5)
    prediction = method(G, {0: "a", 2: "b", 5: lone})
    assert prediction == {0: "a", 1: "a", 2: "b", 3: None, 4: None, 5: lone}
    assert np.isfinite(prediction.scores).all()
    assert prediction.confidence[[0, 2, 3, 4, 5]].tolist() == [1, 1, 0, 0, lone is not None]


@spreading
def test_uneven_seeds(method):
    G = nx.planted_partition_graph(2, 30, 0.3, 0.06, seed=1)
    prediction = method(G, {0: "a"} | dict.fromkeys(range(30, 40), "b"))
    assert sum(prediction[v] == "a" for v in range(1, 30)) >= 25


def test_the_explanation_of_uneven_seeds_agrees_with_the_class():
    G = nx.planted_partition_graph(2, 30, 0.3, 0.06, seed=1)
    prediction = automatic(G, {0: "a"} | dict.fromkeys(range(30, 40), "b"))
    assert sum((prediction.explain(v).shares[0] > 0.5) == (prediction[v] == "a") for v in G) >= 55


@every_method
@pytest.mark.parametrize("faintness", [1e-20, 1e-50, 1e-120])
def test_a_faint_seed(method, faintness):
    G = nx.karate_club_graph()
    G.add_weighted_edges_from([("faint", 5, faintness), ("far", 29, faintness)])
    prediction = method(G, {0: "a", 1: "a", "faint": "a", 32: "b", 33: "b"})
    assert None not in prediction.values()
    assert np.isfinite(prediction.confidence).all()
    assert (prediction[5], prediction["far"]) == ("a", "b")


def test_weights_over_a_hundred_orders_of_magnitude():
    X, truth = load_wine(return_X_y=True)
    graph = ts.similarity_graph(X / X.std(axis=0), gamma=1 / 20)
    prediction = automatic(graph, {v: truth[v] for v in range(0, 178, 6)})
    assert np.isfinite(prediction.confidence).all()
    assert np.mean(prediction.class_index == truth) > 0.9


@pytest.mark.parametrize("method", [*SPREADING, trees, partial(ts.generalized_ssl, alpha=0.5)])
def test_far_from_the_seeds(method):
    prediction = method(shuffled_path(4000), {0: "a", 3999: "b"})
    assert prediction == {v: "ab"[v >= 2000] for v in range(4000)}
    assert not prediction.tied


@spreading
def test_far_in_two_dimensions(method):
    prediction = method(nx.grid_2d_graph(300, 300), {(0, 0): "a", (299, 299): "b"})
    assert all(label == "ab"[x + y > 299] for (x, y), label in prediction.items())
    assert prediction.tied == {(x, 299 - x) for x in range(300)}


@every_method
def test_a_tie_falls_the_same_way_in_any_order(method):
    for order in permutations(range(3)):
        G = nx.empty_graph(order)
        G.add_edges_from([(0, 1), (1, 2)])
        for labels in ({0: "a", 2: "b"}, {2: "b", 0: "a"}):
            prediction = method(G, labels)
            assert (prediction.tied, prediction[1]) == ({1}, "a")


@spreading
@pytest.mark.parametrize("size", [30, 3000])
def test_the_bridge_between_mirror_images_is_tied(method, size):
    half = nx.barabasi_albert_graph(size, 2, seed=0)
    G = nx.union(half, half, rename=("l", "r"))
    G.add_edges_from([("l20", "bridge"), ("bridge", "r20")])
    assert method(G, {"l7": "a", "r7": "b"}).tied == {"bridge"}


@every_method
def test_names_come_back_unchanged(method):
    G = nx.Graph([("007", 7)])
    G.add_nodes_from(["NA", (0, 1)])
    prediction = method(G, {"007": 0, "NA": "0", (0, 1): ("x", 1)})
    expected = {"007": 0, 7: 0, "NA": "0", (0, 1): ("x", 1)}
    assert repr(dict(prediction)) == repr(expected)
    assert repr(prediction.to_pandas()["class"].to_dict()) == repr(expected)


@spreading
@pytest.mark.parametrize("factor", [1e-12, 1e12])
def test_tiny_or_huge_weights(method, factor):
    W, labels = nx.to_scipy_sparse_array(nx.karate_club_graph()), {0: "a", 33: "b"}
    assert method(W * factor, labels) == method(W, labels)
    for tree in ("mst", "spt", "uniform"):
        assert ts.spanning_tree(W * factor, tree=tree).summary()["pairs"] == 33


@every_method
def test_wide_weights(method):
    assert list(method(weighted_path(1e8, 1e-8, 1e8), {0: "a", 3: "b"}).values()) == list("aabb")


@every_method
@pytest.mark.parametrize("bad", [-1, float("nan"), float("inf"), "heavy", "2", None, 1j])
def test_a_bad_weight_names_its_edge(method, bad):
    with pytest.raises(ts.InputError, match=r"edge \(1, 2\)"):
        method(weighted_path(1, bad, 1), {0: "a"})


@neighbourly
def test_parallel_edges_add_up(method):
    G = nx.MultiGraph([("b", "m")] * 3 + [("m", "a", {"weight": 2})])
    assert method(G, {"a": "a", "b": "b"})["m"] == "b"


@neighbourly
def test_weak_tie_to_a_seed(method):
    assert method(weighted_path(1000, 1), {0: "b", 2: "a"})[1] == "b"


@neighbourly
def test_mutual_links_count_twice(method):
    G = nx.DiGraph([("a", "m"), ("m", "b"), ("b", "m")])
    assert method(G, {"a": "a", "b": "b"})["m"] == "b"


def test_rounded_symmetry():
    W = nx.to_scipy_sparse_array(nx.karate_club_graph())
    scale = sp.diags_array(W.sum(axis=1) ** -0.5)
    N = scale @ W @ scale
    assert (N != N.T).nnz
    assert not ts.prepare(N).directed
    rounded, exact = (ts.resistance_tree_kernel(M, seed=0) for M in (N, (N + N.T) / 2))
    np.testing.assert_array_equal(rounded, exact)


@every_method
def test_mistyped_seed(method):
    with pytest.raises(nx.NodeNotFound, match="did you mean 'Medici'"):
        method(nx.florentine_families_graph(), {"Medicci": "a"})


@every_method
def test_nothing_to_learn_from(method):
    for labels in ({}, {0: None, 1: float("nan")}):
        with pytest.raises(ts.InputError, match="no labels"):
            method(nx.path_graph(3), labels)
    with pytest.raises(ts.InputError, match="empty"):
        method(nx.Graph(), {})


def test_classify_from_one_class_points_to_the_ranking():
    with pytest.raises(ts.InputError, match=r"every label is 'a'.*rank_similar"):
        ts.classify(nx.path_graph(4), {0: "a", 1: "a"})


@every_method
def test_confidence_is_by_node(method):
    G, labels = shuffled_path(9), {0: "a", 8: "b"}
    prediction, in_order = method(G, labels), method(nx.path_graph(9), labels)
    expected = [in_order.confidence[v] for v in G]
    np.testing.assert_allclose([prediction.confidence[v] for v in G], expected, atol=1e-4)
    np.testing.assert_allclose(np.asarray(prediction.confidence), expected, atol=1e-4)


@pytest.mark.parametrize("method", [ts.generalized_ssl, trees])
def test_one_class(method):
    assert list(method(nx.Graph([(0, 1), (1, 2), (3, 4)]), {0: "a"}).values()) == [
        *"aaa",
        None,
        None,
    ]


@every_method
def test_an_edit_between_calls_is_seen(method):
    G, labels = weighted_path(1, 1, 1, 1, 1), {0: "a", 5: "b"}
    assert method(G, labels)[3] == "b"
    G[3][4]["weight"] = 1e-3
    assert method(G, labels)[3] == "a"


def test_deep_tree():
    n = 1_000_000
    path = ts.prepare(sp.diags_array([np.ones(n - 1)] * 2, offsets=[1, -1]))
    K = ts.resistance_tree_kernel(path, [0, n - 1])
    assert K[0, 0] + K[1, 1] - 2 * K[0, 1] == pytest.approx(n - 1, abs=1e-3)
    with pytest.raises(ts.TooLargeError, match="pass only the nodes you need"):
        ts.resistance_tree_kernel(path)
