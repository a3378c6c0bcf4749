import networkx as nx
import numpy as np
import pytest
from graphs import first_of_each, planted, random_graph, random_labels, share_right

import nx_treessl as ts


def test_suggestions_from_no_labels_reach_every_community():
    G, truth = planted([150, 80, 50, 30], 0.25, 0.005)
    suggested = ts.suggest_nodes(G, {}, 4, seed=0)
    assert {truth[v] for v in suggested} == {0, 1, 2, 3}


def test_sizeable_components_without_a_seed_come_first():
    G = nx.disjoint_union_all([nx.karate_club_graph(), nx.path_graph(5), nx.path_graph(9)])
    first, second = ts.suggest_nodes(G, {0: "a", 33: "b"}, 2, seed=0)
    assert first in range(39, 48)
    assert second in range(34, 39)


@pytest.mark.parametrize("labels", [{}, {0: "a"}, {0: "a", 33: "b"}])
@pytest.mark.parametrize("n_isolated", [10, 5000])
def test_isolated_nodes_come_last(labels, n_isolated):
    G = nx.karate_club_graph()
    G.add_nodes_from(range(34, 34 + n_isolated))
    suggested = ts.suggest_nodes(G, labels, 40, seed=0)
    assert len(suggested) == 40
    assert set(suggested[: 34 - len(labels)]) == set(range(34)) - set(labels)


def test_stray_pairs_wait_while_the_graph_has_few_labels():
    G = nx.disjoint_union_all([nx.karate_club_graph(), *[nx.path_graph(2)] * 15])
    assert max(ts.suggest_nodes(G, {}, 4, seed=0)) < 34


def test_suggestions_ignore_order_names_and_far_changes():
    G, truth = planted([60, 50, 40], 0.2, 0.02)
    labels, rng = first_of_each(truth, 2), np.random.default_rng(0)
    other = nx.Graph(rng.permutation(list(G.edges)).tolist())
    renamed, expected = (
        {v: "cba"[k] for v, k in labels.items()},
        ts.suggest_nodes(G, labels, 5, seed=0),
    )
    assert ts.suggest_nodes(other, renamed, 5, seed=0) == expected
    other.add_edge("far", "away")
    assert len(set(ts.suggest_nodes(other, renamed, 5, seed=0)) - set(expected)) <= 1  # a near tie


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
