import networkx as nx
import numpy as np
import pytest
from graphs import dense_weights, laplacian_pinv, random_graph, weighted_path

import nx_treessl as ts
from nx_treessl.algorithms import graph_kernel


def values(mapping):
    return np.array(list(mapping.values()))


@pytest.mark.parametrize("seed", range(36))
def test_diagonal_and_row_equal_the_pseudoinverse(seed):
    G = random_graph(seed, largest=40 if seed < 24 else 400)
    expected, diagonal = laplacian_pinv(dense_weights(G)), ts.kernel_diagonal(G)
    assert list(diagonal) == list(G)
    assert diagonal.error == 0
    np.testing.assert_allclose(values(diagonal), expected.diagonal(), atol=1e-8)
    np.testing.assert_allclose(values(ts.kernel_row(G, list(G)[1])), expected[1], atol=1e-7)


def test_known_diagonal():
    G = nx.complete_graph(12)
    np.testing.assert_allclose(values(ts.kernel_diagonal(G)), 11 / 144)
    row = ts.kernel_row(G, 0)
    assert 2 * row[0] - 2 * row[5] == pytest.approx(1 / 6)


def test_wide_weights_lose_no_edge():
    diagonal = ts.kernel_diagonal(weighted_path(1e8, 1e-8, 1e8))
    np.testing.assert_allclose(values(diagonal), 1e8 / 4)


def test_a_thin_graph_is_exact_at_any_size(monkeypatch):
    monkeypatch.setattr(graph_kernel, "QUICK_CORE", 0)
    G = nx.disjoint_union(nx.grid_2d_graph(30, 50), nx.triangular_lattice_graph(12, 30))
    diagonal = ts.kernel_diagonal(G)
    assert diagonal.error == 0
    np.testing.assert_allclose(values(diagonal), laplacian_pinv(dense_weights(G)).diagonal())


@pytest.mark.parametrize("tol", [0.03, 0.004])
@pytest.mark.parametrize("links", [2, 8])
def test_an_estimate_is_as_close_as_it_says(monkeypatch, links, tol):
    monkeypatch.setattr(graph_kernel, "QUICK_CORE", 0)
    G = ts.clustered_preferential_attachment([700, 400, 200], links=links, seed=0)
    G = nx.disjoint_union(G, nx.complete_graph(30))
    diagonal = ts.kernel_diagonal(G, tol=tol, seed=0)
    error = np.abs(values(diagonal) / laplacian_pinv(dense_weights(G)).diagonal() - 1).mean()
    assert 0 < diagonal.error <= tol
    assert error == pytest.approx(diagonal.error, rel=0.5)
    assert diagonal == ts.kernel_diagonal(G, tol=tol, seed=0)


def test_a_missed_tolerance_is_reported(monkeypatch):
    monkeypatch.setattr(graph_kernel, "QUICK_CORE", 0)
    with pytest.warns(UserWarning, match="reached a mean error"):
        ts.kernel_diagonal(nx.random_regular_graph(8, 300, seed=0), tol=1e-7, seed=0)


@pytest.mark.parametrize("n", [300, 500, 1000])
def test_an_estimate_on_a_regular_graph(monkeypatch, n):
    monkeypatch.setattr(graph_kernel, "QUICK_CORE", 0)
    G = nx.random_regular_graph(10, n, seed=0)
    expected = laplacian_pinv(dense_weights(G)).diagonal()
    assert np.abs(values(ts.kernel_diagonal(G, seed=0)) / expected - 1).mean() < 0.008
