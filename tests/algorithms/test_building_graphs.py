import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import nx_treessl as ts


@pytest.mark.parametrize(("onto", "side"), [("users", "top"), ("items", "bottom")])
def test_projection_equals_networkx(onto, side):
    B = nx.davis_southern_women_graph()
    pairs = list(B.edges(B.graph["top"])) * 2
    expected = nx.bipartite.weighted_projected_graph(B, B.graph[side])
    for form in (pairs, pd.DataFrame(pairs)):
        found = ts.project_bipartite(form, onto).to_networkx()
        assert nx.utils.edges_equal(found.edges(data=True), expected.edges(data=True))


def test_a_very_popular_item_is_thinned():
    summary = ts.project_bipartite((user, "hit") for user in range(100_000)).summary()
    assert (summary["pairs"], summary["components"], summary["thinned"]) == (500_000, 1, 1)


def test_clustered_preferential_attachment_matches_the_model():
    G = ts.clustered_preferential_attachment(seed=0)
    classes = np.array([k for _, k in G.nodes(data="class")])
    assert np.bincount(classes).tolist() == [1500, 240, 120, 100, 50]
    assert 1.9 < G.size() / len(G) <= 2
    assert np.mean([classes[u] != classes[v] for u, v in G.edges]) == pytest.approx(0.02, abs=0.008)
    assert max(degree for _, degree in G.degree) > 40


@pytest.mark.parametrize("name", ["karate", "digits", "attachment", "wine", "communities", "shop"])
def test_samples_can_be_learned(name):
    assert (
        ts.evaluate(ts.load_sample(name), "class", ts.generalized_ssl, folds=3, seed=0).accuracy
        > 0.9
    )


def test_projection_multiplies_weights():
    rows = [("ann", "x", 2), ("bo", "x", 3), ("ann", "y", 1), ("bo", "y", 2), ("bo", "y", 2)]
    table = pd.DataFrame(rows, columns=["user", "item", "Weight"])
    for form in (rows, table):
        assert ts.project_bipartite(form).neighbors("ann") == {"bo": 10}
        assert ts.project_bipartite(form, weight=None).neighbors("ann") == {"bo": 2}
    rated = table.rename(columns={"Weight": "rating"})
    assert ts.project_bipartite(rated).neighbors("ann") == {"bo": 2}
    assert ts.project_bipartite(rated, "items", weight="rating").neighbors("x") == {"y": 14}
    assert ts.project_bipartite(sp.csr_array([[2, 1], [3, 4]])).neighbors(0) == {1: 10}
    thinned = ts.project_bipartite([(user, "hit", 2) for user in range(50)], max_shared=10)
    assert set(thinned.neighbors(0).values()) == {4}
    with pytest.raises(ts.InputError, match=r"edge \('cy', 'x'\) has weight -1"):
        ts.project_bipartite([*rows, ("cy", "x", -1)])
