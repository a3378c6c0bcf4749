"""`similarity_graph`, and the search for the nearest rows."""

import multiprocessing

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine, make_blobs

import nx_treessl as ts
from nx_treessl.algorithms.rows import search


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("form", [np.asarray, sp.csr_array, pd.DataFrame])
def test_similarity_graph_has_rbf_weights_on_nearest_neighbours(form, metric):
    X = np.random.default_rng(0).normal(size=(60, 4))
    squares = cdist(X, X, "sqeuclidean") if metric == "euclidean" else 2 * cdist(X, X, "cosine")
    near = np.isin(squares.argsort(axis=1).argsort(axis=1), [1, 2, 3])
    expected = np.exp(-squares / 2.5) * (near | near.T)
    found = ts.similarity_graph(form(X), 3, gamma=2.5, metric=metric)
    np.testing.assert_allclose(found.to_scipy().toarray(), expected)


def test_outliers_and_duplicates_keep_their_edges():
    graph = ts.similarity_graph(pd.DataFrame({"x": [1, 1, 1, 1e9]}, index=list("abcd")), 2, gamma=1)
    assert graph.nodes == tuple("abcd")
    assert (graph.summary()["components"], graph.summary()["self_loops"]) == (1, 0)
    assert ts.similarity_graph(np.ones((5, 2))).summary()["pairs"] == 10


@pytest.mark.parametrize("method", [ts.classify, ts.generalized_ssl, ts.tree_ensemble_predict])
@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
def test_duplicate_rows_do_not_use_up_the_neighbours(method, form):
    graph = ts.similarity_graph(form(np.repeat([0, 0.1, 0.2, 5, 5.1], 12)[:, None]))
    assert list(method(graph, {0: "a", 59: "b"}).values()) == ["a"] * 36 + ["b"] * 24


def test_a_table_is_put_on_one_scale_and_kept_as_attributes():
    table, classes = load_wine(return_X_y=True, as_frame=True)
    table = table.assign(proline=table.proline.map("${:,.0f}".format), batch=range(len(table)))
    table.loc[::9, "ash"] = None
    graph = ts.similarity_graph(table)
    source, target, _ = graph.edge_arrays()
    assert np.mean(classes.values[source] == classes.values[target]) > 0.88
    assert graph.attributes["ash"][:2] == (None, 2.14)


@pytest.mark.parametrize(
    ("X", "options", "cause"),
    [
        (pd.DataFrame({"name": ["u1", "u2"]}), {}, "'name' is passed over"),
        ([1, 2, 3], {}, "shape"),
        ([[1], [2]], {"metric": "manhattan"}, "metric"),
        ([[1], [2]], {"nodes": "aa"}, "different names"),
    ],
)
def test_bad_rows_are_named(X, options, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.similarity_graph(X, **options)


@pytest.mark.parametrize("spread", [0.02, 1, 50])
def test_the_approximate_search_finds_nearly_all_neighbours(monkeypatch, spread):
    X = make_blobs(6000, 21, centers=6 if spread < 1 else 30, cluster_std=spread, random_state=0)[0]
    monkeypatch.setattr(search, "_EXACT_ROWS", 1000)
    squares, found = search.NeighbourIndex(X, 10).search(X[:300])
    exact = cdist(X[:300], X, "sqeuclidean")
    assert np.mean(squares <= np.sort(exact)[:, 9:10] * 1.0001) > 0.95
    np.testing.assert_allclose(squares, np.take_along_axis(exact, found, axis=1))


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("shape", ["far apart", "ties", "tiny"])
def test_the_exact_search_agrees_with_all_distances(form, shape):
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(1700, 7)).astype(float)
    if shape == "far apart":
        X += 2.0**20 * rng.integers(3, size=(1700, 1))
    X *= 2.0**-100 if shape == "tiny" else 1
    found = search.NeighbourIndex(form(X[200:]), 6).search(form(X[:200]))[1]
    exact = cdist(X[:200], X[200:], "sqeuclidean").argsort(axis=1, kind="stable")
    np.testing.assert_array_equal(found, exact[:, :6])


def share_of_links_within(graph, classes):
    source, target, _ = graph.edge_arrays()
    return np.mean(classes[source] == classes[target])


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_a_wide_column_of_noise_does_not_drown_a_narrow_one(form):
    rng = np.random.default_rng(0)
    X = np.c_[rng.uniform(18, 80, 600), rng.uniform(2e4, 1.2e5, 600)]
    assert share_of_links_within(ts.similarity_graph(form(X)), X[:, 0] > 45) > 0.93


def test_rows_with_no_word_in_common_are_not_joined():
    counts = sp.csr_array([[1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]])
    assert list(ts.similarity_graph(counts, metric="cosine").to_networkx().edges) == [(0, 1)]


def flags():
    return pd.DataFrame(np.random.default_rng(0).integers(2, size=(1200, 12)))


def edges_of(table):
    graph = ts.similarity_graph(table).to_networkx()
    return {frozenset(ends): weight for *ends, weight in graph.edges(data="weight")}


def test_the_order_of_the_rows_does_not_matter():
    assert edges_of(flags().sample(frac=1, random_state=0)) == edges_of(flags())


def test_neither_batches_nor_threads_matter(monkeypatch):
    whole = edges_of(flags())
    monkeypatch.setattr(search, "_BATCH", 97)
    assert edges_of(flags()) == whole
    monkeypatch.setattr("nx_treessl.runtime.threads.thread_count", lambda: 1)
    assert edges_of(flags()) == whole


def fit_flags(_=None):
    y = np.where(np.arange(1200) < 600, flags()[0] ^ flags()[1], -1)
    return edges_of(flags()), ts.GraphClassifier(0).fit(flags(), y).transduction_.tolist()


@pytest.mark.slow
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_finishes_with_the_same_answer():
    here = fit_flags()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fit_flags).get(120) == here


def test_an_opened_table_gives_its_ids_and_not_its_classes(tmp_path):
    (tmp_path / "rows.csv").write_text("id,size,class\nu1,1.5,a\nu2,2.5,\nu3,9.5,b\n")
    graph = ts.similarity_graph(ts.open_table(tmp_path / "rows.csv", columns={"class": "class"}))
    assert (tuple(graph.nodes), list(graph.attributes)) == (("u1", "u2", "u3"), ["size"])
