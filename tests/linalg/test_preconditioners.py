"""The solver's special ways, each against a direct solve."""

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse.linalg import spsolve

import nx_treessl as ts
from nx_treessl.linalg.solve import solve
from nx_treessl.solvers import system_of


def weighed(G, spread, rng):
    for _, _, data in G.edges(data=True):
        data["weight"] = 10 ** (spread * rng.random())
    return ts.prepare(G)


def assert_solves(graph, alpha, rng, tol):
    system, rhs = system_of(graph), rng.random((len(graph), 3))
    matrix = sp.diags_array(system.degrees) - alpha * graph.to_scipy()
    expected = spsolve(matrix.tocsc(), rhs)
    np.testing.assert_allclose(solve(system, alpha, rhs, tol), expected, rtol=1e-6)
    return system


@pytest.mark.parametrize("spread", [0, 4])
@pytest.mark.parametrize("seed", range(4))
def test_a_forest_is_solved_with_no_sweeps(seed, spread):
    rng = np.random.default_rng(seed)
    G = nx.disjoint_union_all([nx.random_labeled_tree(n, seed=seed) for n in (40, 1, 7, 2)])
    assert not assert_solves(weighed(G, spread, rng), 0.999, rng, 1e-10)._splits


@pytest.mark.parametrize("spread", [0, 1])
@pytest.mark.parametrize(
    ("G", "is_mesh"),
    [(nx.grid_2d_graph(30, 30), True), (nx.random_regular_graph(4, 900, seed=0), False)],
)
def test_only_meshes_get_modified_pivots(G, is_mesh, spread):
    rng = np.random.default_rng(0)
    system = assert_solves(weighed(G.copy(), spread, rng), 0.99, rng, 1e-10)
    assert system.triangular(np.float64).is_mesh == is_mesh
