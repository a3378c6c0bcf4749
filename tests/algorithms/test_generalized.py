import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from graphs import dense_scores, dense_weights, indicator, random_graph, random_labels
from scipy.sparse.linalg import splu

import nx_treessl as ts
from nx_treessl.linalg import csr

KARATE = nx.karate_club_graph()


@pytest.mark.parametrize("seed", range(72))
def test_scores_equal_the_dense_formula(seed):
    rng = np.random.default_rng(seed)
    G = random_graph(seed)
    labels = random_labels(G, seed)
    options = {
        "sigma": rng.choice([-1, 0, 0.5, 1, 2.5]),
        "alpha": rng.choice([0.01, 0.5, 0.99, 0.9999]),
        "balance": rng.random() < 0.5,
    }
    expected = dense_scores(G, labels, **options)
    exact = ts.generalized_ssl(G, labels, tol=1e-10, **options)
    np.testing.assert_allclose(exact.scores, expected, rtol=1e-6, atol=1e-8 * expected.max())
    prediction = ts.generalized_ssl(G, labels, **options)
    for node, row in zip(G, expected, strict=True):
        level = np.flatnonzero(row >= row.max() * (1 - 1e-11))
        best = prediction.classes[level[0]] if row.max() > 1e-300 else None
        assert prediction[node] == labels.get(node, best)


@pytest.mark.parametrize("sigma", [1, 0.5, 0])
def test_the_three_named_methods(sigma):
    labels, mu = {0: "a", 1: "a", 33: "b"}, 0.3
    W = dense_weights(KARATE)
    inverse = np.diag(1 / W.sum(axis=1))
    step = {1: inverse @ W, 0.5: inverse**0.5 @ W @ inverse**0.5, 0: W @ inverse}[sigma]
    F = mu / (2 + mu) * np.linalg.solve(np.eye(34) - 2 / (2 + mu) * step, indicator(KARATE, labels))
    prediction = ts.generalized_ssl(KARATE, labels, sigma=sigma, mu=mu, balance=False)
    np.testing.assert_allclose(prediction.scores, F, rtol=1e-4)


def test_sigma_zero_is_personalized_pagerank():
    expected = nx.pagerank(KARATE, 0.85, {0: 1, 5: 1}, tol=1e-12, max_iter=1000)
    scores = ts.generalized_ssl(KARATE, {0: "a", 5: "a"}, alpha=0.85).scores
    np.testing.assert_allclose(scores[:, 0], list(expected.values()), rtol=1e-4)


def test_seeds_of_equal_degree_give_one_classification_for_every_sigma():
    G = nx.barabasi_albert_graph(200, 3, seed=1)
    labels = dict(zip([v for v in G if G.degree(v) == 4], "aabbbc", strict=False))
    first, *others = (
        ts.generalized_ssl(G, labels, sigma=sigma, alpha=0.8, balance=False)
        for sigma in (0, 0.5, 1, 3)
    )
    assert len(set(first.values())) == 3
    assert all(other == first for other in others)


@pytest.mark.parametrize(("sigma", "winner"), [(0, "many"), (1, "hub")])
def test_the_largest_degree_sum_takes_all_as_alpha_nears_one(sigma, winner):
    labels = {33: "hub", 11: "many", 12: "many"}
    prediction = ts.generalized_ssl(KARATE, labels, sigma=sigma, alpha=1 - 1e-7, balance=False)
    assert {prediction[v] for v in KARATE if v not in labels} == {winner}


@pytest.mark.parametrize("parallel", [False, True])
@pytest.mark.parametrize("alpha", [0.3, 0.99])
@pytest.mark.parametrize("spread", [0, 1, 12])
def test_residual_and_classes_on_a_larger_graph(monkeypatch, parallel, alpha, spread):
    if parallel:
        monkeypatch.setattr(csr, "PARALLEL_ENTRIES", 1000)
    rng = np.random.default_rng(spread)
    G = nx.connected_watts_strogatz_graph(2500, 6, 0.01, seed=1)
    upper = sp.triu(nx.to_scipy_sparse_array(G, dtype=float), format="csr")
    upper.data = 10 ** (spread * rng.random(upper.nnz))
    W, labels = upper + upper.T, {250 * k: k for k in range(10)}
    d, Y = W.sum(axis=1)[:, None], indicator(G, labels)
    prediction = ts.generalized_ssl(W, labels, alpha=alpha)
    A = sp.diags_array(d[:, 0]) - alpha * W
    residual = (Y - A @ (prediction.scores / d / (1 - alpha))) / d**0.5
    assert (np.linalg.norm(residual, axis=0) <= 1e-6 * np.linalg.norm(Y / d**0.5, axis=0)).all()
    exact = splu(A.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0).solve(Y)
    wrong = set(np.flatnonzero(prediction.class_index != exact.argmax(axis=1)))
    assert wrong <= prediction.tied | set(labels)
    assert len(prediction.tied) < 10


def test_an_unreachable_tolerance_raises():
    with pytest.raises(ts.ConvergenceError, match="tol=1e-30"):
        ts.generalized_ssl(KARATE, {0: "a", 33: "b"}, tol=1e-30)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"alpha": 0.5, "mu": 1}, "not both"),
        ({"alpha": 1}, "alpha"),
        ({"alpha": "0.5"}, "alpha"),
        ({"mu": 0}, "mu"),
        ({"sigma": float("nan")}, "sigma"),
        ({"sigma": 500}, "sigma"),
        ({"tol": 0}, "tol"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.generalized_ssl(KARATE, {0: "a"}, **options)
