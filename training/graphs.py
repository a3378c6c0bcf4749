"""The graphs on which the prior is fitted: public ones, generated ones, and spoilt copies."""

import networkx as nx
import numpy as np
import scipy.sparse as sp
from sklearn import datasets
from sklearn.neighbors import kneighbors_graph

import nx_treessl as ts
from benchmarks.inputs import (
    Labelled,
    attributed_graphs,
    largest_component,
    link_graphs,
    undirected,
)

from .business import business_tables, threshold_graphs

_MOST_SPOILT_ENTRIES = 60_000  # copies of larger graphs cost much, and teach no more


def neighbours(name, X, y, k):
    return Labelled(name, undirected(len(y), *kneighbors_graph(X, k).nonzero()), y, features=X)


def block_model(name, sizes, affinity, degree, rng, directed=False):
    """Degree-corrected, with Pareto degrees."""
    classes = np.repeat(np.arange(len(sizes)), sizes)
    activity = rng.pareto(rng.uniform(1.8, 4), len(classes)) + 0.5
    chance = np.outer(activity, activity) * affinity[np.ix_(classes, classes)]
    chance *= degree / 2 * len(classes) / chance.sum()
    drawn = (rng.random(chance.shape) < chance) & ~np.eye(len(classes), dtype=bool)
    arcs = (
        sp.csr_array(drawn, dtype=float) if directed else undirected(len(classes), *drawn.nonzero())
    )
    return Labelled(name, arcs, classes, directed)


def regions(name, G, count, rng):
    """Classes grown at uneven speeds from random centres, with one node in twenty mislabelled."""
    W = nx.to_scipy_sparse_array(G, dtype=float)
    hops = sp.csgraph.shortest_path(W, indices=rng.choice(len(G), count, replace=False))
    classes = (hops * rng.uniform(1, 1.5, (count, 1))).argmin(axis=0)
    noisy = rng.random(len(G)) < 0.05
    classes[noisy] = rng.integers(count, size=noisy.sum())
    return Labelled(name, W, classes)


def generated():
    """Pairs of a graph and its weight in the fit."""
    rng = np.random.default_rng(0)
    for seed, count in enumerate((2, 4, 7)):
        shares = rng.dirichlet(np.full(count, 6)).tolist()
        X, y = datasets.make_classification(
            2000,
            12,
            n_informative=8,
            n_classes=count,
            weights=shares,
            class_sep=1.4,
            random_state=seed,
        )
        yield neighbours(f"clouds-{count}", X, y, 10), 0.3
    G = ts.clustered_preferential_attachment(seed=0)
    classes = np.array([k for _, k in G.nodes(data="class")])
    yield Labelled("attachment", nx.to_scipy_sparse_array(G, dtype=float), classes), 0.3
    yield regions("grid", nx.grid_2d_graph(40, 40), 4, rng), 0.3
    yield (
        regions("small-world", nx.connected_watts_strogatz_graph(2000, 3, 0.3, seed=0), 6, rng),
        0.3,
    )
    yield regions("geometric", nx.random_geometric_graph(2000, 0.042, seed=0), 5, rng), 0.3
    for count, degree, odds in ((2, 5, 5), (3, 12, 4), (6, 4, 25), (9, 10, 12), (20, 20, 20)):
        sizes = (rng.dirichlet(np.full(count, 3)) * 2000).astype(int) + 20
        affinity = 1 + odds * np.diag((sizes.mean() / sizes) ** 0.6)
        yield block_model(f"blocks-{count}", sizes, affinity, degree, rng), 0.15
    for count, directed in ((2, False), (4, True), (5, False)):
        affinity = 0.1 + np.roll(np.eye(count), 1, axis=1) + rng.random((count, count)) ** 6
        sizes = rng.integers(250, 600, count)
        yield block_model(f"unlike-{count}", sizes, affinity, 9, rng, directed), 0.15
    for count, degree, odds in ((4, 7, 0), (2, 12, 0.2), (6, 6, 0.7), (3, 16, 0)):
        sizes = rng.integers(600, 1500, count) // count
        yield block_model(f"noise-{count}", sizes, 1 + odds * np.eye(count), degree, rng), 0.3


def measures(classes, rng):
    """A narrow table: about half of its columns tell the classes apart, and some are skewed."""
    width = rng.integers(3, 20)
    tells = np.append(True, rng.random(width - 1) < 0.5) * rng.uniform(0.2, 0.9)
    table = rng.normal(size=(len(classes), width))
    table += (rng.normal(size=(classes.max() + 2, width)) * tells)[classes]
    table[:, ::3] = np.exp(table[:, ::3])
    return table


def spoilt_copies(graph, rng):
    """Pairs of a variant's name and a graph whose links or features are useless or missing."""
    n = len(graph.classes)
    order = rng.permutation(n)
    yield "shuffled features", graph._replace(features=graph.features[order])
    yield "noise", graph._replace(features=rng.normal(size=(n, rng.choice([5, 20, 200]))))
    yield "shuffled links", graph._replace(arcs=graph.arcs[order][:, order])
    table = measures(graph.classes, rng)
    yield (
        "shuffled links, measures",
        graph._replace(arcs=graph.arcs[order][:, order], features=table),
    )
    yield "no links", graph._replace(arcs=sp.csr_array((n, n)))
    yield "measures", graph._replace(features=measures(graph.classes, rng))


def misleading_copies(graph, rng):
    """Small graphs of some of the nodes, whose words tell and whose links lead elsewhere."""
    for variant in ("unlike links", "other communities"):
        nodes = rng.permutation(np.flatnonzero(graph.classes >= 0))[: rng.choice([250, 500, 900])]
        classes = np.unique(graph.classes[nodes], return_inverse=True)[1]
        groups, words = classes, graph.features[nodes]
        if variant == "unlike links":
            count = classes.max() + 1
            affinity = (0.2 + rng.random((count, count)) ** 3) * (1 - 0.7 * np.eye(count))
        else:  # such as the sites of web pages, which have words of their own as well
            groups, count = rng.integers(8, size=len(nodes)), 8
            affinity = 1 + 60 * np.eye(count)
            own = (rng.random((count, words.shape[1])) < 0.1) * rng.uniform(0.5, 4)
            chance = own[groups] * words.nnz / np.prod(words.shape)
            words = words.maximum(sp.csr_array(rng.random(words.shape) < chance, dtype=float))
        order = np.argsort(groups, kind="stable")
        linked = block_model(graph.name, np.bincount(groups), affinity, rng.uniform(3, 10), rng)
        yield variant, linked._replace(classes=classes[order], features=words[order])


def curved_clusters(rng):
    """Triples of a name, rows and classes that the links can follow and no straight cut can."""
    for number in range(2):
        n, noise = int(rng.choice([500, 1200])), rng.uniform(0.03, 0.09)
        turn, classes = rng.uniform(0.3, 1, n), rng.integers(2 + number, size=n)
        angles = 2 * np.pi * (turn + classes / (2 + number))
        arms = 2 * turn[:, None] * np.c_[np.cos(angles), np.sin(angles)]
        yield f"spirals-{number}", arms + rng.normal(0, noise, (n, 2)), classes
        shells = rng.normal(size=(n, 2 + number))
        shells *= ((1 + classes) / np.linalg.norm(shells, axis=1))[:, None]
        yield f"shells-{number}", shells + rng.normal(0, 2 * noise, shells.shape), classes
        roll, place = datasets.make_swiss_roll(n, noise=5 * noise, random_state=number)
        yield f"roll-{number}", roll, np.digitize(place, np.linspace(4.7, 14.2, 4 + number)[1:-1])


def rows(name, table, classes):
    """With the prepared graph in place of a matrix, since it tells that it was made from rows."""
    return Labelled(name, ts.similarity_graph(table), classes, features=table)


def training_graphs(folder, attributed):
    """Triples of a graph, the name of its variant, and its weight in the fit."""
    rng = np.random.default_rng(0)
    for graph in link_graphs(folder, attributed):
        yield graph, "links", 1.0
    for graph in attributed_graphs(attributed):
        yield graph, "features", 1.5
        if graph.arcs.nnz <= _MOST_SPOILT_ENTRIES:
            yield from ((copy, variant, 0.3) for variant, copy in spoilt_copies(graph, rng))
        if graph.features.shape[1] > 100:
            yield from ((copy, variant, 0.3) for variant, copy in misleading_copies(graph, rng))
    for graph in attributed_graphs(attributed, table=True):
        yield graph, "table", 1.0
    for graph, weight in generated():
        yield largest_component(graph._replace(features=None)), "generated", weight
        if graph.features is not None:
            yield rows(graph.name, graph.features, graph.classes), "generated rows", 0.5
        elif not graph.directed:
            yield graph._replace(features=measures(graph.classes, rng)), "generated measures", 0.1
    for name, table, classes in curved_clusters(np.random.default_rng(0)):
        yield rows(name, table, classes), "generated curves", 0.3
    for name, table, classes in business_tables(20):
        yield rows(name, table, classes), "generated table", 0.5
    for graph in threshold_graphs(12):
        yield graph, "generated thresholds", 0.3
