"""Where nodes are drawn."""

import networkx as nx
import numpy as np
import pytest
from graphs import planted, random_graph
from scipy.spatial import KDTree

import nx_treessl as ts


def nearest(points):
    """The distance from each point to the next, and which that is."""
    distances, others = KDTree(points).query(points, 2)
    return distances[:, 1], others[:, 1]


def test_communities_are_drawn_together_and_the_same_every_time():
    G, truth = planted([60, 40, 30], 0.2, 0.01)
    points, classes = ts.layout(G), np.array([truth[node] for node in G])
    assert (classes[nearest(points)[1]] == classes).mean() > 0.95
    assert (points == ts.layout(G)).all()


@pytest.mark.parametrize(
    "G",
    [
        nx.barabasi_albert_graph(20_000, 3, seed=0),
        nx.star_graph(5000),
        nx.complete_graph(150),
        nx.path_graph(3000),
        nx.empty_graph(500),
        nx.gnm_random_graph(3000, 1400, seed=0),
        nx.disjoint_union(nx.star_graph(800), nx.star_graph(800)),
        nx.path_graph(2),
        *map(random_graph, range(12)),
    ],
    ids=str,
)
def test_no_two_nodes_share_a_place(G):
    assert nearest(ts.layout(G))[0].min() > 0.8


def test_one_node_or_none():
    assert np.isfinite(ts.layout(nx.empty_graph(1))).all()
    assert ts.layout(nx.Graph()).shape == (0, 2)


def test_a_mesh_is_unfolded():
    G = nx.grid_2d_graph(70, 70)
    cells = np.array(list(G))
    assert np.mean(np.abs(cells[nearest(ts.layout(G))[1]] - cells).max(axis=1) <= 1) > 0.98


def test_small_components_are_packed_around_the_largest():
    G = nx.disjoint_union_all([nx.barabasi_albert_graph(600, 2, seed=0), *[nx.path_graph(3)] * 300])
    points = ts.layout(G)
    width, height = np.ptp(points, axis=0)
    assert 1 < width / height < 2
    assert width * height < 25 * len(G)
    component = np.r_[np.zeros(600), 1 + np.arange(900) // 3]
    assert (component[nearest(points)[1]] == component).all()


@pytest.mark.parametrize("factor", [1e-40, 1e-200, 1e40])
def test_the_unit_of_the_weights_does_not_matter(factor):
    G = nx.Graph(nx.karate_club_graph().edges)
    plain = ts.layout(G)
    nx.set_edge_attributes(G, factor, "weight")
    points = ts.layout(G)
    assert nearest(points)[0].min() > 0.8
    sides = np.array([nx.karate_club_graph().nodes[node]["club"] for node in G])
    for found in (plain, points):
        assert (sides[nearest(found)[1]] == sides).mean() > 0.85


def test_a_faintly_tied_node_sits_by_its_neighbour():
    G = nx.karate_club_graph()
    G.add_edge(5, 34, weight=1e-50)
    points = ts.layout(G)
    distances = np.linalg.norm(points - points[34], axis=1)
    assert distances[5] < np.median(distances) / 2
