import warnings

import networkx as nx
import numpy as np
import pytest
from graphs import planted, random_graph

import nx_treessl as ts
from nx_treessl.algorithms.communities import (
    NoStructureWarning,
    find_communities,
    summarize_communities,
)


def quietly(*args, **options):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return find_communities(*args, **options)


def groups(classes):
    return {frozenset(v for v in classes if classes[v] == k) for k in set(classes.values())}


@pytest.mark.parametrize("n", [None, 4])
@pytest.mark.parametrize("seed", range(3))
def test_uneven_planted_communities_are_found(seed, n):
    G, truth = planted([120, 60, 30, 15], 0.5, 0.01, seed)
    found = find_communities(G, n, seed=seed)
    assert found.to_dict() == {v: truth[v] for v in G}
    assert found.method["has_structure"]


@pytest.mark.parametrize("seed", range(60))
def test_any_graph_is_divided_as_promised(seed):
    G = random_graph(seed)
    n = [None, int(np.random.default_rng(seed).integers(1, len(G) + 1)), 2][seed // 12 % 3]
    found = quietly(G, n, seed=seed)
    communities = found.communities()
    sizes = [len(members) for members in communities.values()]
    assert found.classes == tuple(range(n or len(sizes)))
    assert sum(sizes) == len(G)
    assert sizes == sorted(sizes, reverse=True)
    assert set(found.seeds.values()) == set(found.classes)
    assert found.confidence.between(0, 1).all()
    assert found.method["modularity"] == pytest.approx(
        nx.community.modularity(G, communities.values())
    )
    chosen = found.scores[np.arange(len(G)), found.class_index]
    assert (chosen == found.scores.max(axis=1)).all()
    assert found == quietly(G, n, seed=seed)
    if n is None:
        component = found.graph.component
        assert all(len({*component[found.class_index == k]}) == 1 for k in found.classes)


def test_a_random_graph_has_no_structure():
    with pytest.warns(NoStructureWarning, match="no community structure"):
        found = find_communities(nx.gnm_random_graph(300, 900, seed=0), seed=0)
    assert not found.method["has_structure"]


def test_the_result_can_be_explained_and_corrected():
    G, truth = planted([40, 30, 20], 0.5, 0.02)
    found = find_communities(G, seed=0)
    node = found.suggest()[0]
    why = found.explain(node)
    assert why.label == why.seed_classes[next(iter(why.shares))] == truth[node]
    assert not found.disputed
    named = found.with_labels({v: "abc"[k] for v, k in found.seeds.items()})
    assert named.method["name"] == "classify"
    assert groups(named) == groups(truth)


def test_a_summary_agrees_with_networkx():
    G = nx.karate_club_graph()
    prediction = ts.generalized_ssl(G, {0: "a", 33: "b"})
    summary = summarize_communities(prediction)
    for label, members in prediction.communities().items():
        row, inside = summary.loc[label], G.subgraph(members).degree(weight="weight")
        assert row["size"] == len(members)
        assert row.closure == pytest.approx(
            1 - nx.cut_size(G, members, weight="weight") / nx.volume(G, members, "weight")
        )
        assert [inside[v] for v in row.leaders] == sorted(dict(inside).values())[::-1][:5]
