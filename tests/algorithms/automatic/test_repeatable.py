"""Results that must not move."""

import multiprocessing
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from graphs import first_of_each, planted

import nx_treessl as ts
from nx_treessl.algorithms.automatic import inputs
from nx_treessl.linalg import csr
from nx_treessl.runtime import threads

N = 1500


@pytest.fixture(scope="module", params=[(1, False), (8, False), (1, True), (8, True)])
def case(request):
    """A sparse graph on which many nodes are in doubt; labels, options and the answer."""
    per_class, with_features = request.param
    G, truth = planted([N // 3] * 3, 0.008, 0.0012)
    noise = np.random.default_rng(0).normal(size=(N, 6))
    table = pd.DataFrame(noise + 0.7 * np.eye(3, 6)[[truth[v] for v in G]], list(G))
    labels = {v: "abc"[k] for v, k in first_of_each(truth, per_class).items()}
    options = {"seed": 0, "features": table.rename_axis("node") if with_features else None}
    return G, labels, options, ts.classify(G, labels, **options)


def n_moved(before, after):
    return sum(after[v] != label for v, label in before.items())


def test_the_order_of_nodes_edges_and_rows(case):
    G, labels, options, before = case
    rng, H = np.random.default_rng(1), nx.Graph()
    H.add_nodes_from(rng.permutation(N).tolist())
    H.add_edges_from(rng.permutation(list(G.edges)).tolist())
    if options["features"] is not None:
        options = options | {"features": options["features"].sample(frac=1, random_state=0)}
    after = ts.classify(H, dict(reversed(labels.items())), **options)
    assert n_moved(before, after) <= 1
    assert after.expected_accuracy == pytest.approx(before.expected_accuracy, abs=1e-3)


def test_a_far_change(case):
    G, labels, options, before = case
    after = ts.classify(nx.compose(nx.Graph([("x", "y")]), G), labels, **options)
    assert n_moved(before, after) <= 3


def test_a_renamed_class(case):
    G, labels, options, before = case
    names = {"a": "z", "b": "b", "c": "c", None: None}
    after = ts.classify(G, {v: names[label] for v, label in labels.items()}, **options)
    assert after == {v: names[label] for v, label in before.items()}
    np.testing.assert_array_equal(after.scores, before.scores[:, [1, 2, 0]])
    assert after.explain(700).evidence == before.explain(700).evidence
    assert after.disputed == before.disputed


def test_a_tie_does_not_go_by_the_names_of_the_classes():
    assert ts.classify(nx.path_graph(3), {0: "a", 2: "b"})[1] == "a"
    assert ts.classify(nx.path_graph(3), {0: "z", 2: "b"})[1] == "z"


@pytest.mark.parametrize("many", [False, True])
def test_threads_and_the_thresholds_for_them(monkeypatch, case, many):
    G, labels, options, before = case
    if many:
        monkeypatch.setattr(csr, "PARALLEL_ENTRIES", 0)
        monkeypatch.setattr(inputs, "_PARALLEL_ENTRIES", range(10**9))
    else:
        monkeypatch.setattr(threads, "thread_count", lambda: 1)
    after = ts.classify(G, labels, **options)
    assert after == before
    np.testing.assert_allclose(after.scores, before.scores, atol=1e-3)


def classes_of(G, labels, options):
    return ts.classify(G, labels, **options).to_dict()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")
def test_a_forked_child(monkeypatch, case):
    G, labels, options, before = case
    monkeypatch.setattr(inputs, "_PARALLEL_ENTRIES", range(10**9))
    ts.classify(G, labels, **options)  # so that the parent's threads are running
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert before == pool.apply_async(classes_of, (G, labels, options)).get(120)


def test_a_pickle_answers_as_before(case):
    G, _, options, before = case
    after = pickle.loads(pickle.dumps(before))
    assert (after, after.method, after.interval) == (before, before.method, before.interval)
    assert str(after.explain(700)) == str(before.explain(700))
    assert (after.suggest(3), after.disputed) == (before.suggest(3), before.disputed)
    assert after.with_labels({700: "b"}) == before.with_labels({700: "b"})
    assert after.apply(G, features=options["features"]) == before
