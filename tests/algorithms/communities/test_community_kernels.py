"""The parts of `find_communities`, against dense algebra and NetworkX."""

import math

import networkx as nx
import numpy as np
import pytest
from graphs import dense_weights, random_graph

import nx_treessl as ts
from nx_treessl.algorithms.communities.division import Division
from nx_treessl.algorithms.communities.levels import first_level, merged
from nx_treessl.algorithms.communities.moves import improve, move_nodes
from nx_treessl.algorithms.communities.significance import rewired
from nx_treessl.runtime.hashing import new_stream

pytestmark = pytest.mark.parametrize("seed", range(12))


def case(seed):
    """A first level, its dense weights, random labels and a random stream."""
    G, rng = random_graph(seed), np.random.default_rng(seed)
    W = dense_weights(G) * (1 - np.eye(len(G)))
    labels = np.unique(rng.integers(5, size=len(G)), return_inverse=True)[1].astype(np.int32)
    return first_level(ts.prepare(G).adjacency), W / W[W > 0].mean(), labels, new_stream(rng)


def modularity(W, labels, resolution=1):
    members = [np.flatnonzero(labels == k).tolist() for k in np.unique(labels)]
    return nx.community.modularity(nx.Graph(W), members, resolution=resolution)


def test_merging_adds_up_the_blocks(seed):
    nodes, W, labels, _ = case(seed)
    members = np.eye(labels.max() + 1)[labels]
    blocks, groups = members.T @ W @ members, merged(nodes, labels, labels.max() + 1)
    between, volumes = groups.links.to_scipy().toarray(), blocks.sum(axis=1)
    np.testing.assert_allclose(between + np.diag(groups.inside), blocks, atol=1e-12)
    np.testing.assert_allclose(groups.volumes, volumes)
    linked = between > 0
    ratios = between[linked] * W.sum() / np.outer(volumes, volumes)[linked]
    assert groups.closest == pytest.approx(ratios.max(initial=0))


def test_the_saving_is_a_ratio_of_poisson_likelihoods(seed):
    nodes, W, labels, _ = case(seed)
    division = Division.on(nodes, labels)
    expected = np.outer(W.sum(axis=1), W.sum(axis=1)) / W.sum()
    block = np.where(labels[:, None] == labels, labels, -1)
    weights = [(W[block == k].sum(), expected[block == k].sum()) for k in np.unique(block)]
    ratio = sum(seen * math.log(seen / chance) for seen, chance in weights if seen) / 2
    assert division.edges * division.saving == pytest.approx(ratio)
    assert division.modularity == pytest.approx(modularity(W, labels))


@pytest.mark.parametrize("resolution", [0.5, 2.0])
def test_moves_only_raise_modularity_until_no_neighbour_offers_more(seed, resolution):
    nodes, W, labels, stream = case(seed)
    start = modularity(W, labels, resolution)
    assert modularity(W, improve(nodes, labels, resolution, stream)[0], resolution) >= start - 1e-12
    for _ in range(10):
        move_nodes(nodes, labels, resolution, stream)
    reached = modularity(W, labels, resolution)
    assert reached >= start - 1e-12
    for node, neighbour in np.argwhere(W)[::3]:
        moved = labels.copy()
        moved[node] = labels[neighbour]
        assert modularity(W, moved, resolution) <= reached + 1e-9


def test_rewiring_keeps_the_degrees_and_few_of_the_edges(seed):
    G = nx.powerlaw_cluster_graph(200, 3, 0.5, seed=seed)
    ends = rewired(np.array(G.edges, np.int32), new_stream(np.random.default_rng(seed)))
    shuffled = nx.Graph(ends.tolist())
    assert dict(shuffled.degree) == dict(G.degree)
    assert not nx.number_of_selfloops(shuffled)
    assert nx.intersection(G, shuffled).size() < 0.2 * G.size()
