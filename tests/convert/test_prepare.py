import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numba
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from graphs import dense_weights, random_graph, weighted_path

import nx_treessl as ts
from nx_treessl.convert import sparse
from nx_treessl.linalg import csr


def W(G, **options):
    return ts.prepare(G, **options).to_scipy().toarray()


def table(*rows):
    return pd.DataFrame(rows, columns=["Source", "Target", "Weight"][: len(rows[0])])


@pytest.mark.parametrize("seed", range(24))
def test_graphs_and_views_give_the_weights_of_networkx(seed):
    G = random_graph(seed)
    views = [G, G.subgraph(list(G)[1:]), nx.restricted_view(G, [], list(G.edges)[:2])]
    for view in [*views, G.reverse(copy=False) if G.is_directed() else G.to_directed(as_view=True)]:
        np.testing.assert_allclose(W(view), dense_weights(view))
        assert ts.prepare(view).nodes == tuple(view)
    graph = ts.prepare(G)
    np.testing.assert_allclose(W(graph.to_networkx()), W(G))
    assert graph.summary()["edge_records"] == G.number_of_edges()
    A = nx.to_numpy_array(G, weight=None)
    np.testing.assert_allclose(W(G, weight=None), A + A.T if G.is_directed() else A)


def test_an_undirected_view_of_unequal_arcs_is_symmetric():
    G = nx.DiGraph([(0, 1, {"weight": 2}), (1, 0, {"weight": 5})])
    assert W(G.to_undirected(as_view=True)).tolist() == [[0, 2], [2, 0]]


@pytest.mark.parametrize(
    "form", [sp.csr_array, sp.csc_matrix, sp.coo_array, sp.lil_matrix, sp.dok_array]
)
@pytest.mark.parametrize("dtype", [bool, np.int8, np.float32, float])
def test_sparse_formats_and_types(form, dtype):
    A = np.array([[1, 100, 0], [100, 0, 1], [0, 0, 0]]).astype(dtype)
    np.testing.assert_array_equal(W(form(A)), A.astype(float) + A.T)
    assert W(form(np.maximum(A, A.T))).tolist() == np.maximum(A, A.T).tolist()


def test_a_matrix_is_neither_changed_nor_followed():
    A = sp.csr_array(([1.0, 0, 2, 3], [1, 0, 1, 0], [0, 3, 4]), shape=(2, 2))
    graph = ts.prepare(A)
    assert A.indices.tolist() == [1, 0, 1, 0]
    assert graph.to_scipy().toarray().tolist() == [[0, 3], [3, 0]]
    tidy = sp.csr_array([[0, 2.0], [2, 0]])
    graph = ts.prepare(tidy)
    tidy.data[:] = 7
    assert graph.neighbors(0) == {1: 2}


def test_a_huge_matrix_read_in_place_notices_later_edits(monkeypatch):
    monkeypatch.setattr(sparse, "_BORROW_ENTRIES", 1)
    A = nx.to_scipy_sparse_array(weighted_path(1, 2, 3), dtype=float)
    prediction = ts.generalized_ssl(A, {0: "a", 1: "a", 3: "b"})
    A.data *= 2
    with pytest.raises(ts.InputError, match="has changed"):
        prediction.disputed  # noqa: B018


@pytest.mark.parametrize(
    ("rows", "option", "directed", "expected"),
    [
        ([("a", "b", 1), ("a", "b", 2), ("b", "b", 1)], None, False, [[0, 3], [3, 1]]),
        ([("a", "b", 2), ("b", "a", 2), ("b", "b", 1)], None, False, [[0, 2], [2, 1]]),
        ([("a", "b", 2), ("b", "a", 3), ("b", "b", 1)], None, True, [[0, 5], [5, 2]]),
        ([("a", "b", 2), ("b", "a", 2)], True, True, [[0, 4], [4, 0]]),
        ([("a", "b", 2), ("b", "a", 3)], False, False, [[0, 5], [5, 0]]),
        ([("a", "b", 0)], None, False, [[0, 0], [0, 0]]),
    ],
)
def test_the_direction_of_a_table(rows, option, directed, expected):
    graph = ts.prepare(table(*rows), directed=option)
    assert (graph.directed, graph.to_scipy().toarray().tolist()) == (directed, expected)


def test_a_table_keeps_the_types_of_its_names():
    assert repr(ts.prepare(table((1, "1"), (2, (0, 1)))).nodes) == "(1, '1', 2, (0, 1))"


@pytest.mark.parametrize(
    ("G", "cause"),
    [
        (sp.csr_array((2, 3)), "square"),
        (sp.csr_array([[0, -1], [1, 0]]), r"edge \(0, 1\)"),
        (sp.csr_array([[0, 1j], [1, 0]]), "real numbers"),
        (np.eye(2), "csr_array"),
        ("edges.csv", "read_graph"),
        (table(("a", None)), "row 0 has 'a' but no target"),
        (table(("a", "b", "heavy")), r"edge \('a', 'b'\)"),
        (table(("a", "b", np.nan)), r"edge \('a', 'b'\)"),
    ],
)
def test_bad_graphs_are_named(G, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.prepare(G)


def test_a_prepared_graph_can_drop_but_not_swap_its_weights():
    graph = ts.prepare(weighted_path(2, 3))
    assert W(graph, weight=None).max() == 1
    with pytest.raises(ts.InputError, match="fixed"):
        ts.generalized_ssl(graph, {0: "a"}, weight="length")


def test_labels_in_every_form():
    G = nx.path_graph(4)
    nx.set_node_attributes(G, {0: "b", 1: None, 3: "a"}, "side")
    series = pd.Series(["a", pd.NA, np.nan, "b"], [3, 1, 2, 0])
    for labels in ("side", series, {np.int64(3): "a", 0: "b"}):
        prediction = ts.generalized_ssl(G, labels)
        assert (prediction.classes, list(prediction.values())) == (("a", "b"), list("bbaa"))
    for labels, cause in [
        ("colour", "attribute 'colour'"),
        ([0], "mapping"),
        ({0: []}, "hashable"),
    ]:
        with pytest.raises(ts.InputError, match=cause):
            ts.generalized_ssl(G, labels)


def test_a_prediction_is_a_read_only_mapping():
    prediction = nx.algorithms.generalized_ssl(nx.Graph([(0, 1), (2, 3)]), {0: "a"})
    assert prediction.communities() == {"a": {0, 1}}
    assert pickle.loads(pickle.dumps(prediction)) == {0: "a", 1: "a", 2: None, 3: None}
    assert (9 in prediction, prediction.get(9)) == (False, None)
    with pytest.raises(ValueError, match="read-only"):
        prediction.scores[0] = 1


def test_networkx_gains_the_three_functions():
    for name in ("generalized_ssl", "tree_ensemble_predict", "resistance_tree_kernel"):
        assert getattr(nx, name) is getattr(nx.algorithms, name) is getattr(ts, name)


@pytest.mark.parametrize("make", [int, random.Random, np.random.RandomState, np.random.default_rng])
def test_every_kind_of_seed_fixes_the_tree(make):
    first, again, other = (
        ts.resistance_tree_kernel(nx.complete_graph(9), seed=make(s)) for s in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


def test_numpy_has_its_threads_back_after_overlapping_calls():
    from threadpoolctl import threadpool_info

    G = nx.barabasi_albert_graph(500, 4, seed=0)
    ts.classify(G, {0: 0, 1: 1})
    before = threadpool_info()
    with ThreadPoolExecutor(3) as callers:
        list(callers.map(lambda n: ts.classify(G, {v: v % 2 for v in range(n)}), range(2, 40, 4)))
    assert threadpool_info() == before


def test_results_do_not_depend_on_threads(monkeypatch):
    monkeypatch.setattr(csr, "PARALLEL_ENTRIES", 1000)
    G, labels = nx.barabasi_albert_graph(1500, 4, seed=0), {v: v % 10 for v in range(40)}

    def scores(graph):
        trees = ts.tree_ensemble_predict(graph, labels, n_trees=5, seed=0)
        return np.hstack(
            [
                trees.scores,
                ts.generalized_ssl(graph, labels).scores,
                ts.classify(graph, labels, seed=0).scores,
            ]
        )

    with ThreadPoolExecutor(3) as callers:
        results = list(callers.map(scores, [ts.prepare(G)] * 3))
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append(scores(G))
    assert all((result == results[0]).all() for result in results)


def test_a_misspelt_weight_lists_the_attributes():
    G = nx.Graph([(0, 1, {"weight": 2}), (1, 2, {"length": 3})])
    with pytest.raises(ts.InputError, match=r"weight='wieght' is not .*: 'weight', 'length'"):
        ts.classify(G, {0: "a", 2: "b"}, weight="wieght")
    assert W(G, weight="length")[1].tolist() == [1, 0, 3]
