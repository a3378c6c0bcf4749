"""Random graphs and dense references for the tests."""

import networkx as nx
import numpy as np

CLASSES = (nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph)


def random_graph(seed, largest=40):
    """Any of the four classes: sparse or dense, weighted or not, with loops and components."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(3, largest))
    G = CLASSES[seed % 4]()
    G.add_nodes_from(rng.permutation(n).tolist())
    weigh = [dict, lambda: {"weight": int(rng.integers(4))}, lambda: {"weight": rng.lognormal()}]
    for u, v in rng.integers(n, size=(int(n * rng.choice([0.7, 1.5, 4])), 2)).tolist():
        G.add_edge(u, v, **weigh[seed % 3]())
    return G


def random_labels(G, seed, n_classes=None):
    rng = np.random.default_rng([seed, 1])
    n_classes = n_classes or int(rng.choice([2, 3, 5, 11]))
    chosen = rng.choice(len(G), int(rng.integers(1, len(G))), replace=False)
    return {list(G)[at]: int(rng.integers(n_classes)) for at in chosen}


def dense_weights(G):
    A = nx.to_numpy_array(G)
    return A + A.T if G.is_directed() else A


def laplacian_pinv(W):
    return np.linalg.pinv(np.diag(W.sum(axis=1)) - W, rcond=1e-11, hermitian=True)


def indicator(G, labels):
    classes = sorted(set(labels.values()))
    return np.array([[labels.get(node) == k for k in classes] for node in G], float)


def dense_scores(G, labels, sigma=0.0, alpha=0.99, balance=True):
    W, Y = dense_weights(G), indicator(G, labels)
    d = np.where(W.any(axis=1), W.sum(axis=1), 1)
    if balance:
        for members in map(list, nx.connected_components(nx.Graph(W))):
            sums = d[members] ** sigma @ Y[members]
            Y[members] /= np.where(sums > 0, sums, 1)
    step = d[:, None] ** -sigma * W * d ** (sigma - 1)
    return (1 - alpha) * np.linalg.solve(np.eye(len(G)) - alpha * step, Y)


def dense_harmonic(W, Y):
    scores, seeded = Y.copy(), Y.any(axis=1)
    components = map(list, nx.connected_components(nx.Graph(W)))
    free = [v for members in components if seeded[members].any() for v in members if not seeded[v]]
    L = np.diag(W.sum(axis=1)) - W
    scores[free] = np.linalg.solve(L[np.ix_(free, free)], W[free] @ Y)
    return scores


def weighted_path(*weights):
    return nx.Graph((u, u + 1, {"weight": weight}) for u, weight in enumerate(weights))


def planted(sizes, inside, between, seed=0):
    """A block model and its classes. NetworkX's own gives other graphs in each version."""
    classes, rng = np.repeat(np.arange(len(sizes)), sizes), np.random.default_rng(seed)
    G = nx.empty_graph(len(classes))
    for v, k in enumerate(classes):
        linked = rng.random(v) < np.where(classes[:v] == k, inside, between)
        G.add_edges_from((u, v) for u in np.flatnonzero(linked).tolist())
    return G, dict(enumerate(classes.tolist()))


def first_of_each(truth, count):
    members = {k: [v for v in truth if truth[v] == k][:count] for k in set(truth.values())}
    return {v: k for k, nodes in members.items() for v in nodes}


def share_right(prediction, truth):
    return np.mean([prediction[v] == truth[v] for v in prediction.keys() - prediction.seeds])
