"""The numerics that both targets share, against dense algebra."""

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

import nx_treessl as ts
from nx_treessl.algorithms.targets.solvers import Exact, Iterative
from nx_treessl.algorithms.targets.views import kernels
from nx_treessl.algorithms.targets.views.kernels import Diffusion, Linear, radial
from nx_treessl.algorithms.targets.warp import find_wild, likeliest_warp
from nx_treessl.algorithms.targets.weighing import CONSTANT, Block, Grams, fit_weights
from nx_treessl.keys import node_keys
from nx_treessl.links import views_of

EVERY, KNOWN = np.arange(120), np.arange(0, 120, 2)
WEIGHTS = np.array([0.5, 0.3, 0.4, 0.2, 0.25])


@pytest.fixture(scope="module")
def graph():
    G = nx.barabasi_albert_graph(119, 2, seed=0)
    G.add_node(119)
    return ts.prepare(G)


@pytest.fixture(scope="module")
def views(graph):
    rng = np.random.default_rng(0)
    table = rng.standard_normal((120, 3)).astype(np.float32)
    return [
        Diffusion(views_of(graph).plain, EVERY, node_keys(graph), 3, 0.7, hub_power=0.5),
        Linear(table, EVERY),
        radial(table, EVERY, table[:40], 0.3),
        Linear(sp.csr_array(rng.random((120, 30)) < 0.2, dtype=np.float32), EVERY),
    ]


def covariance(views, weights=WEIGHTS):
    grams = [view.gram(EVERY, EVERY).astype(float) for view in views]
    return CONSTANT + np.tensordot(weights[:-1], grams, 1)


def test_diffusion_is_the_covariance_of_smoothed_noise(graph, views):
    W = graph.to_scipy().toarray()
    degrees = W.sum(axis=1)
    padded, H = degrees + 0.3 * degrees.mean(), np.eye(120)
    for _ in range(3):
        H = 0.7 * (W / np.maximum(degrees, 1)[:, None]) @ H + 0.3 * np.eye(120)
    expected, gram = (
        np.outer(padded, padded) ** 0.5 * (H / padded @ H.T),
        views[0].gram(EVERY, EVERY),
    )
    assert gram / gram.trace() == pytest.approx(expected / expected.trace(), abs=1e-7)


@pytest.mark.parametrize("mapped_once", [0, 1000])
def test_a_radial_kernel_on_all_rows_is_the_gaussian_one(monkeypatch, mapped_once):
    monkeypatch.setattr(kernels, "_MAPPED_ONCE", mapped_once)
    table = np.random.default_rng(1).standard_normal((120, 2)).astype(np.float32)
    centring = np.eye(120) - 1 / 120
    expected = centring @ np.exp(-0.5 * cdist(table, table, "sqeuclidean")) @ centring
    gram = radial(table, EVERY, table, 0.5).gram(EVERY, EVERY)
    assert gram == pytest.approx(expected / expected.diagonal().mean(), abs=0.01)


@pytest.mark.parametrize("at", range(4))
def test_products_and_draws_agree_with_the_gram_matrix(views, at):
    gram = views[at].gram(EVERY, EVERY)
    values = np.random.default_rng(2).standard_normal((60, 150), np.float32)
    assert views[at].product(EVERY, KNOWN, values) == pytest.approx(
        gram[:, KNOWN] @ values, abs=1e-3
    )
    draws = views[at].draws(4000, 1)
    assert np.linalg.norm(draws @ draws.T / 4000 - gram) < 0.2 * np.linalg.norm(gram)
    assert gram.diagonal().mean() - gram.mean() == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("kept", [False, True])
def test_leaving_one_out_equals_a_fit_without_it(views, kept):
    targets = np.random.default_rng(3).standard_normal((60, 2), np.float32)
    solver = Exact(views, WEIGHTS, KNOWN, Grams(views, KNOWN, False) if kept else None)
    A = covariance(views)[np.ix_(KNOWN, KNOWN)] + WEIGHTS[-1] * np.eye(60)
    places = np.array([0, 7, 59])
    hidden, parts = solver.hidden(targets, places), solver.hidden_parts(targets, places)
    for row, place in enumerate(places):
        rest = np.delete(np.arange(60), place)
        solved = np.linalg.solve(A[np.ix_(rest, rest)], targets[rest])
        assert hidden[row] == pytest.approx(A[place, rest] @ solved, abs=1e-3)
        for view, weight, part in zip(views, WEIGHTS, parts, strict=False):
            expected = weight * view.gram(KNOWN[[place]], KNOWN[rest])[0] @ solved
            assert part[row] == pytest.approx(expected, abs=1e-3)


def test_iteration_solves_what_the_inverse_does(views):
    targets = np.random.default_rng(4).standard_normal((60, 3), np.float32)
    solver, places = Iterative(views, WEIGHTS, KNOWN), np.arange(0, 60, 5)
    A = covariance(views)[np.ix_(KNOWN, KNOWN)] + WEIGHTS[-1] * np.eye(60)
    assert solver.solve(targets) == pytest.approx(np.linalg.solve(A, targets), abs=0.03)
    rest = np.delete(np.arange(60), places)
    solved = np.linalg.solve(A[np.ix_(rest, rest)], targets[rest])
    expected = A[np.ix_(places, rest)] @ solved
    assert solver.hidden(targets, places) == pytest.approx(expected, abs=0.03)
    from_parts = solver.hidden_parts(targets, places).sum(axis=0) + CONSTANT * solved.sum(axis=0)
    assert from_parts == pytest.approx(expected, abs=0.05)


def test_the_weights_maximize_the_posterior(views):
    rng, prior = np.random.default_rng(5), np.full(5, 0.3)
    noisy = covariance(views) + WEIGHTS[-1] * np.eye(120)
    targets = rng.multivariate_normal(np.zeros(120), noisy, 30, method="cholesky")

    def posterior(weights):
        normal = multivariate_normal(cov=covariance(views, weights) + weights[-1] * np.eye(120))
        return normal.logpdf(targets).sum() + 2 * (np.log(weights) - weights / prior).sum()

    block = Block(Grams(views, EVERY, False), EVERY)
    weights, _ = fit_weights(block, targets.T.astype(np.float32), prior, 2, 60)
    assert weights == pytest.approx(WEIGHTS, rel=0.3)
    for nudge in (*(1 + 0.05 * np.eye(5)), *(1 - 0.05 * np.eye(5))):
        assert posterior(weights * nudge) < posterior(weights)


@pytest.mark.parametrize(
    "shape", [np.exp, lambda z: 1000 + np.exp(z), lambda z: -np.exp(z), np.sinh]
)
def test_a_long_tail_is_straightened_and_not_taken_for_wild(shape):
    z = 2 * np.random.default_rng(6).standard_normal(300)
    warp = likeliest_warp(values := shape(z))
    assert abs(np.corrcoef(warp.forward(values), z)[0, 1]) > 0.97
    assert warp.back(warp.forward(values)) == pytest.approx(values)
    assert not find_wild(values).any()


@pytest.mark.parametrize("count", [5, 10, 50, 1000])
def test_only_the_wild_value_is_wild(count):
    values = np.random.default_rng(7).normal(50, 10, count)
    assert not find_wild(values).any()
    assert likeliest_warp(values).knee == 0
    values[2] = -1e6
    assert np.flatnonzero(find_wild(values)).tolist() == [2]
