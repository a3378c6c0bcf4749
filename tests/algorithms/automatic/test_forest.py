"""Trees as evidence."""

import pickle
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from sklearn.tree import DecisionTreeRegressor

import nx_treessl as ts
from nx_treessl.algorithms.automatic.evidence.forest_ensemble import Ensemble
from nx_treessl.algorithms.automatic.evidence.forest_learners import boost, grow_forest

N, KNOWN = 1200, 500
RNG = np.random.default_rng(0)
G = nx.gnm_random_graph(N, 4 * N, seed=0)
TABLE = pd.DataFrame(
    {
        "age": RNG.integers(18, 80, N),
        "amount": RNG.lognormal(5, 1, N).round(2),
        "paid": pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(10**7, size=N), "s"),
        "city": RNG.choice(["Oslo", "Rome", "Lima"], N),
    }
)
RULE = TABLE.age.between(35, 50) | ((TABLE.amount > 200) & (TABLE.paid.dt.hour < 6))
TRUTH = RULE.map({True: "yes", False: "no"})


def accuracy(prediction, truth):
    return np.mean([prediction[node] == truth[node] for node in range(KNOWN, N)])


@pytest.fixture(scope="module")
def prediction():
    return ts.classify(G, TRUTH[:KNOWN], features=TABLE, seed=0)


def test_a_class_of_ranges_is_found(prediction):
    assert accuracy(prediction, TRUTH) > 0.97


def test_the_explanation_names_the_range(prediction):
    node = TABLE.index[(TABLE.age == 42) & (TABLE.paid.dt.hour > 8)][-1]
    phrase, part = next(iter(prediction.explain(node).columns.items()))
    low, high = map(float, re.fullmatch(r"age is 42, between (.*) and (.*)", phrase).groups())
    assert (low, high) == pytest.approx((34.5, 50.5), abs=1)
    assert part > 1
    assert sum(text.startswith("age") for text in prediction.explain(node).columns) == 1


def test_the_neighbours_columns_and_the_degree_count():
    links = nx.to_scipy_sparse_array(G)
    degrees = links.sum(axis=1)
    ages = links @ TABLE.age / np.maximum(degrees, 1)
    truth = (abs(ages - 49) < 4) & (degrees > 6)
    found = ts.classify(G, dict(enumerate(truth[:KNOWN].tolist())), features=TABLE, seed=0)
    assert accuracy(found, truth) > 0.95
    node = np.flatnonzero((abs(ages - 49) < 1) & (degrees == 9))[-1]
    chief = "; ".join(list(found.explain(node).columns)[:2])
    assert re.search(r"its neighbours' mean age is 4[89].*, between 4[45].* and 5[23]", chief)
    assert "its degree is 9, above 6" in chief


def test_neither_order_nor_the_classes_names_matter(prediction):
    order = np.random.default_rng(1).permutation(N).tolist()
    shuffled = nx.empty_graph(order)
    shuffled.add_edges_from(list(G.edges)[::-1])
    names = {"yes": "a", "no": "b"}
    other = ts.classify(shuffled, TRUTH[:KNOWN].map(names), features=TABLE, seed=0)
    assert all(other[node] == names[prediction[node]] for node in G)


def test_a_later_graph_is_scored_by_the_same_trees(prediction, monkeypatch):
    kept = pickle.loads(pickle.dumps(prediction))
    monkeypatch.setattr(DecisionTreeRegressor, "fit", None)
    later = nx.compose(G, nx.Graph([(N, 0), (N + 1, 0)]))
    table = pd.concat([TABLE, TABLE[:2].assign(age=[40, 70], amount=50)], ignore_index=True)
    applied = kept.apply(later, features=table)
    assert (applied[N], applied[N + 1]) == ("yes", "no")
    assert kept.explain(N - 1).columns == pytest.approx(prediction.explain(N - 1).columns)


def test_no_tree_is_grown_for_words_or_for_links_alone(monkeypatch):
    monkeypatch.setattr(DecisionTreeRegressor, "fit", None)
    words = sp.random_array((N, 300), density=0.03, rng=0).ceil()
    for features in (None, words):
        found = ts.classify(G, TRUTH[:40], features=features, seed=0)
        assert not {"thresholds", "forest", "logistic"} & set(found.method["weights"])


def test_scores_are_the_sum_of_the_librarys_trees_and_of_the_splits():
    rng = np.random.default_rng(0)
    rows, targets = rng.normal(size=(300, 4)).astype("f4"), rng.normal(size=(300, 3))
    models = [DecisionTreeRegressor(max_depth=d).fit(rows, targets) for d in (1, 4, None)]
    trees = [model.tree_ for model in models]
    ensemble = Ensemble.of(trees, [tree.value[:, :, 0] for tree in trees], targets)
    new = rng.normal(size=(300, 4)).astype("f4")
    expected = sum(model.predict(new) for model in models)
    np.testing.assert_allclose(ensemble.scores(new), expected, atol=1e-5)
    changes = sum(change for *_, change in ensemble.splits(new[0], 2, 0))
    gain = expected[0] - len(trees) * targets.mean(axis=0)
    assert changes == pytest.approx(gain[2] - gain[0], abs=1e-4)


@pytest.mark.parametrize("grow", [boost, grow_forest])
def test_hidden_scores_know_nothing_of_random_labels(grow):
    rng = np.random.default_rng(0)
    rows, labels = rng.normal(size=(600, 5)).astype("f4"), np.arange(600) % 2
    ensemble = grow(rows, labels, rng)
    assert np.mean(ensemble.scores(rows).argmax(axis=1) == labels) > 0.75
    assert np.mean(ensemble.hidden.argmax(axis=1) == labels) == pytest.approx(0.5, abs=0.06)
