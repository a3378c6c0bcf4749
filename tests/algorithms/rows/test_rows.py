"""Rows with no graph."""

import pickle
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine, make_blobs
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import nx_treessl as ts
from nx_treessl.algorithms.rows import neighbours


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
    squares, exact = neighbours.nearest(X, 10)
    monkeypatch.setattr(neighbours, "_EXACT_ROWS", 1000)
    found_squares, found = neighbours.nearest(X, 10)
    assert np.mean((found[:, :, None] == exact[:, None]).any(axis=2)) > 0.95
    np.testing.assert_allclose(found_squares[found == exact], squares[found == exact], rtol=1e-3)


@pytest.mark.filterwarnings("ignore:the labels are −1")
@parametrize_with_checks([ts.GraphClassifier(0)])
def test_the_estimator_follows_scikit_learn(estimator, check):
    check(estimator)


@pytest.mark.parametrize("as_frame", [False, True])
def test_new_rows_are_scored_in_a_pipeline_and_after_pickling(as_frame):
    X, y = load_wine(return_X_y=True, as_frame=as_frame)
    given = np.where(np.arange(89) % 9 == 0, y[::2], -1)
    for model in (ts.GraphClassifier(0), make_pipeline(StandardScaler(), ts.GraphClassifier(0))):
        restored = pickle.loads(pickle.dumps(model.fit(X[::2], given)))
        assert restored.score(X[1::2], y[1::2]) > 0.9


def test_the_estimator_takes_a_table_as_it_is():
    table = pd.DataFrame.from_dict(dict(ts.load_sample("shop").nodes(data=True)), "index")
    truth = table.pop("class")
    given = truth.where(table.index % 6 == 0)[::2]
    model = pickle.loads(pickle.dumps(ts.GraphClassifier(0).fit(table[::2], given)))
    assert list(model.classes_) == sorted(set(truth))
    assert np.mean(model.transduction_ == truth[::2]) > 0.6
    assert model.score(table[1::2], truth[1::2]) > 0.55


@pytest.mark.parametrize(("y", "classes"), [([-1, -1, 1, 1], [-1, 1]), ([0, -1, -1, 1], [0, 1])])
def test_minus_one_is_a_class_only_beside_a_single_other(y, classes):
    with pytest.warns(UserWarning, match="taken as a class") if -1 in classes else nullcontext():
        assert ts.GraphClassifier().fit([[0], [1], [5], [6]], y).classes_.tolist() == classes
