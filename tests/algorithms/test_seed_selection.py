import warnings

import networkx as nx
import numpy as np
import pytest
from graphs import dense_weights, planted, random_graph

import nx_treessl as ts

TALK = {"n_classes": 4, "overlap": 0.25}


def talks_rule(G, order, n_classes, overlap):
    neighbours = {v: set(G[v]) - {v} for v in G}

    def shared(u, v):
        return len(neighbours[u] & neighbours[v]) / min(len(neighbours[u]), len(neighbours[v]))

    seeds = {}
    for u in order:
        nearest = max(seeds, key=lambda v: shared(u, v), default=None)
        joins = seeds and shared(u, nearest) > overlap
        group = seeds[nearest] if joins else len(set(seeds.values()))
        if list(seeds.values()).count(group) < 10:
            seeds[u] = group
        if group == n_classes - 1:
            break
    return seeds


@pytest.mark.parametrize("options", [{}, {"n_classes": 4}, {"overlap": 0.25}, TALK])
@pytest.mark.parametrize("seed", range(5))
def test_four_clear_communities_get_one_group_each(seed, options):
    G, truth = planted([80, 50, 30, 15], 0.5, 0.01, seed)
    seeds = ts.select_seeds(G, **options)
    assert len({(group, truth[v]) for v, group in seeds.items()}) == 4
    assert {truth[v] for v in seeds} == set(seeds.values()) == {0, 1, 2, 3}
    assert np.bincount(list(seeds.values())).max() <= 11


def test_candidates_follow_pagerank_and_common_neighbours():
    G = nx.les_miserables_graph()
    ranks = nx.pagerank(G, tol=1e-12)
    table = ts.seed_candidates(G, 6, overlap=0.25, skip_top=2)
    assert list(table.index) == sorted(ranks, key=ranks.get, reverse=True)[2 : 2 + len(table)]
    np.testing.assert_allclose(table.pagerank, [ranks[v] for v in table.index], rtol=1e-5)
    seeds = table.group.dropna()
    with pytest.warns(ts.FewerGroupsWarning):
        assert seeds.to_dict() == ts.select_seeds(G, 6, overlap=0.25, skip_top=2)
    for at, u in enumerate(table.index):
        earlier = [v for v in table.index[:at] if v in seeds]
        shares = [len(set(G[u]) & set(G[v])) / min(len(G[u]), len(G[v])) for v in earlier]
        assert table.overlap[u] == pytest.approx(max(shares, default=0))


@pytest.mark.parametrize("overlap", [None, 0.25])
def test_fewer_groups_are_reported(overlap):
    with pytest.warns(ts.FewerGroupsWarning, match="found 1 groups, not 3"):
        assert set(ts.select_seeds(nx.complete_graph(20), 3, overlap=overlap).values()) == {0}


@pytest.mark.parametrize("options", [{"n_classes": 0}, {"overlap": 2}, {"skip_top": 99}])
def test_bad_seed_options_are_named(options):
    with pytest.raises(ts.InputError, match=next(iter(options))):
        ts.select_seeds(nx.path_graph(5), **({"n_classes": 2} | options))


@pytest.mark.parametrize("seed", range(24))
def test_a_given_overlap_is_the_talks_rule(seed):
    G = nx.Graph(dense_weights(random_graph(seed)))
    n_classes, overlap = 2 + seed % 5, [0.1, 0.3, 0.6][seed % 3]
    ranks = nx.pagerank(G, tol=1e-13, max_iter=1000)
    order = sorted((v for v in G if set(G[v]) - {v}), key=lambda v: -round(np.log(ranks[v]), 6))
    with warnings.catch_warnings(action="ignore", category=ts.FewerGroupsWarning):
        seeds = ts.select_seeds(G, n_classes, overlap=overlap)
    assert seeds == talks_rule(G, order, n_classes, overlap)


@pytest.mark.parametrize("n_classes", [None, 3, 100])
@pytest.mark.parametrize("seed", range(12))
def test_the_default_seeds_are_the_candidates_with_a_group(seed, n_classes):
    G = random_graph(seed)
    with warnings.catch_warnings(action="ignore", category=ts.FewerGroupsWarning):
        seeds = ts.select_seeds(G, n_classes)
    table = ts.seed_candidates(G, n_classes)
    assert table.group.dropna().to_dict() == seeds
    assert list(dict.fromkeys(seeds.values())) == list(range(max(seeds.values()) + 1))
    assert np.bincount(list(seeds.values())).max() <= 10
    assert table.overlap.between(0, 1 + 1e-12).all()


def test_a_hub_of_every_community_is_passed_over():
    G = nx.ring_of_cliques(5, 8)
    G.add_edges_from(("hub", v) for v in range(40))
    table = ts.seed_candidates(G)
    assert table.index[0] == "hub"
    seeds = table.group.dropna()
    assert "hub" not in seeds
    assert len({(v // 8, group) for v, group in seeds.items()}) == seeds.nunique() == 5


@pytest.mark.parametrize(
    "G",
    [
        nx.karate_club_graph(),
        nx.les_miserables_graph(),
        nx.grid_2d_graph(20, 20),
        nx.random_labeled_tree(300, seed=0),
        ts.clustered_preferential_attachment([300, 200, 100], seed=0),
    ],
)
def test_the_default_seeds_lead_to_nearly_louvains_modularity(G):
    ours = ts.classify(G, ts.select_seeds(G), seed=0).communities().values()
    louvain = nx.community.louvain_communities(G, seed=0)
    assert nx.community.modularity(G, ours) > 0.8 * nx.community.modularity(G, louvain)


def test_more_groups_than_the_graph_suggests_are_still_found():
    G, _ = planted([60, 40, 30], 0.4, 0.03)
    assert set(ts.select_seeds(G, 12).values()) == set(range(12))


def test_a_sample_of_a_large_graph_s_nodes_shows_its_groups(monkeypatch):
    G, truth = planted([150] * 4, 0.6, 0.03)
    monkeypatch.setattr("nx_treessl.algorithms.communities.sampled._MANY_ENTRIES", 0)
    table, ranks = ts.seed_candidates(G, 4), nx.pagerank(G, tol=1e-12)
    assert len({(truth[v], group) for v, group in table["group"].dropna().items()}) == 4
    np.testing.assert_allclose(table["pagerank"], [ranks[v] for v in table.index], rtol=1e-3)
