import networkx as nx
import numpy as np
import pytest
from graphs import planted, random_graph, random_labels, share_right

import nx_treessl as ts


def test_suggestions_from_no_labels_reach_every_community():
    G, truth = planted([150, 80, 50, 30], 0.25, 0.005)
    suggested = ts.suggest_nodes(G, {}, 4, seed=0)
    assert {truth[v] for v in suggested} == {0, 1, 2, 3}


def test_components_without_a_seed_come_first():
    G = nx.disjoint_union_all([nx.karate_club_graph(), nx.path_graph(5), nx.path_graph(2)])
    first, second = ts.suggest_nodes(G, {0: "a", 33: "b"}, 2, seed=0)
    assert first in range(34, 39)
    assert second in (39, 40)


@pytest.mark.parametrize("seed", range(12))
def test_suggestions_are_new_distinct_and_allowed(seed):
    G = random_graph(seed)
    labels, excluded = random_labels(G, seed), list(G)[:2]
    suggested = ts.suggest_nodes(G, labels, 1000, exclude=excluded, seed=0)
    assert sorted(suggested) == sorted(set(G) - set(labels) - set(excluded))


def test_suggested_labels_beat_random_ones():
    G = ts.load_sample("digits")
    graph, truth, labels = ts.prepare(G), dict(G.nodes(data="class")), {}
    for _ in range(2):
        labels |= {v: truth[v] for v in ts.suggest_nodes(graph, labels, 8, seed=0)}
    draws = np.random.default_rng(0).choice(len(G), (5, 16)).tolist()
    random = [
        share_right(ts.classify(graph, {v: truth[v] for v in d}, seed=0), truth) for d in draws
    ]
    assert share_right(ts.classify(graph, labels, seed=0), truth) > np.mean(random) + 0.1


def test_rank_similar_is_personalized_pagerank_over_degree():
    G = nx.disjoint_union(nx.karate_club_graph(), nx.path_graph(2))
    ranks = nx.pagerank(G, 0.9, {0: 1, 1: 1}, tol=1e-13, max_iter=2000)
    expected = {v: ranks[v] / G.degree(v, "weight") for v in range(34)}
    scale = (expected.pop(0) + expected.pop(1)) / 2
    ranking = ts.rank_similar(G, [0, 1])
    assert ranking == pytest.approx({v: value / scale for v, value in expected.items()}, rel=1e-5)
    assert list(ranking.values()) == sorted(ranking.values(), reverse=True)


def test_rank_similar_orders_nodes_beyond_underflow():
    assert list(ts.rank_similar(nx.path_graph(3000), [0], alpha=0.5)) == list(range(1, 3000))
