"""Every public function on many shapes and sizes, to find the worst gap.

Usage: python benchmarks/shapes.py GRAPHS [TABLE ...]
"""

import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import baselines
import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp
from inputs import (
    Labelled,
    accuracy,
    draw_labels,
    heavy_tailed,
    largest_component,
    real_graphs,
    undirected,
)
from peers import PEERS
from scipy.spatial import Delaunay
from timing import duration, geometric_mean, heading, race, row, seconds, timed

import nx_treessl as ts

quickly = partial(seconds, budget=0.5, most=3)


def path(n, rng):
    return undirected(n, np.arange(n - 1), np.arange(1, n))


def grid(n, rng, spread=0):
    at = np.arange(int(n**0.5) ** 2).reshape(int(n**0.5), -1)
    source, target = (
        np.r_[at[:-1].ravel(), at[:, :-1].ravel()],
        np.r_[at[1:].ravel(), at[:, 1:].ravel()],
    )
    return undirected(
        at.size, source, target, 10 ** (spread * rng.random(len(source))) if spread else None
    )


def roads(n, rng):
    """A planar mesh thinned to a mean degree of about 3."""
    corners = Delaunay(rng.random((n, 2))).simplices
    kept = rng.random(len(corners)) < 0.9
    return undirected(n, *corners[kept, :2].T)


def triangulation(n, rng):
    corners = Delaunay(rng.random((n, 2))).simplices
    return undirected(n, corners.ravel(), np.roll(corners, 1, axis=1).ravel())


def neighbours(n, rng):
    return ts.similarity_graph(rng.normal(size=(n, 4)), 8).to_scipy()


def star(n, rng):
    return undirected(n, np.zeros(n - 1, int), np.arange(1, n))


def heavy_tails(n, rng):
    return heavy_tailed(n, 10 * n).arcs


def dense(n, rng):
    size = int(5 * n**0.5)
    return undirected(size, *np.nonzero(np.triu(rng.random((size, size)) < 0.5)))


def tiny_components(n, rng):
    first = np.arange(n) // 4 * 4
    return undirected(n, np.arange(n), first + (np.arange(n) + 1) % 4)


def wide_weights(n, rng):
    upper = sp.triu(heavy_tailed(n, 4 * n).arcs)
    return undirected(n, upper.row, upper.col, 10 ** rng.uniform(-6, 6, upper.nnz))


SHAPES = (path, grid, roads, neighbours, star, heavy_tails, dense, tiny_components, wide_weights)


def cases(sizes, shapes=SHAPES):
    for shape in shapes:
        for n in sizes:
            rng = np.random.default_rng(n)
            W = shape(n, rng)
            count = W.shape[0] // 4 if shape is tiny_components else min(40, W.shape[0] // 4)
            nodes = rng.choice(W.shape[0], count, replace=False).tolist()
            yield (
                f"{shape.__name__.replace('_', ' ')}, {W.shape[0]:,}",
                W,
                {v: at % 2 for at, v in enumerate(nodes)},
            )


def from_scratch(W, labels, tol=1e-6):
    return baselines.conjugate_gradients(W, labels, tol=tol)()


def real_cases():
    for graph in real_graphs(sys.argv[1], 2000):
        two = np.where(graph.classes < 0, -1, graph.classes % 2)
        yield graph.name, graph.symmetric, draw_labels(two, 20, np.random.default_rng(0))


def solver():
    heading("generalized_ssl against SciPy's cg, both from the adjacency matrix")
    ratios = []
    for name, W, labels in (*cases((40_000, 400_000)), *real_cases()):
        ours, found = timed(partial(ts.generalized_ssl, W, labels), budget=1, most=15)

        def differing(tol, W=W, labels=labels, found=found.class_index):
            theirs, classes = timed(partial(from_scratch, W, labels, tol), budget=1, most=15)
            return theirs, np.delete((classes != found) & (found >= 0), list(labels)).mean()

        theirs, wrong = differing(1e-6)
        if not name.startswith("wide"):
            ratios.append(
                race(name, theirs, ours, f"cg differs on {wrong:.0%}" * bool(wrong > 0.005))
            )
            continue
        for tol in 10.0 ** -np.arange(7, 17):  # the loosest at which cg gets the classes right
            theirs, wrong = differing(tol)
            if wrong < 0.001:
                break
        race(name, theirs, ours, f"cg at {tol:.0e} differs on {wrong:.2%}; not in the mean")
    geometric_mean(ratios)


def trees():
    heading("4 MSTs with the harmonic learner, against SciPy's MST and splu")
    for name, W, labels in cases((40_000, 400_000)):
        ours = partial(ts.tree_ensemble_predict, W, labels, n_trees=4, seed=0)
        race(name, quickly(baselines.harmonic_on_trees(W, labels, 4)), quickly(ours))


def features(W):
    return np.random.default_rng(0).standard_normal((W.shape[0], 32), np.float32)


def functions():
    ensemble = partial(ts.tree_ensemble_predict, n_trees=2, seed=0)
    calls = {
        "classify": partial(ts.classify, seed=0),
        "with 32 features": lambda W, labels: ts.classify(W, labels, features=features(W), seed=0),
        "evaluate": partial(ts.evaluate, seed=0),
        "regress": partial(ts.regress, seed=0),
        "classify_multilabel": lambda W, labels: ts.classify_multilabel(
            W, {v: {k, 2 + v % 3} for v, k in labels.items()}, seed=0
        ),
        "find_communities": lambda W, _: ts.find_communities(W, seed=0),
        "2 SPTs": partial(ensemble, tree="spt"),
        "2 uniform trees": partial(ensemble, tree="uniform"),
        "2 perceptrons": partial(ensemble, learner="perceptron"),
        "select_seeds": lambda W, _: ts.select_seeds(W, 5),
        "suggest_nodes": lambda W, labels: ts.suggest_nodes(W, labels, 5, seed=0),
        "rank_similar": lambda W, labels: ts.rank_similar(W, labels, 10),
        "kernel_diagonal": lambda W, _: ts.kernel_diagonal(W, seed=0),
    }
    heading("The other functions, from a sparse array", "input", *calls)
    for name, W, labels in cases((10_000, 100_000)):
        row(name, *(duration(quickly(partial(call, W, labels))) for call in calls.values()))


def meshes():
    heading("classify on 100,000 nodes, against GraphLearning's Poisson learning")
    for name, W, _ in cases((100_000,), (grid, roads, triangulation)):
        mesh = largest_component(Labelled(name, W, np.zeros(W.shape[0], int))).arcs
        rng = np.random.default_rng(0)
        centres = rng.choice(mesh.shape[0], 4, replace=False)
        classes = sp.csgraph.dijkstra(mesh, indices=centres).argmin(axis=0)
        labels = draw_labels(classes, 20, rng)
        runs = (
            PEERS["graphlearning_poisson"],
            lambda *given: ts.classify(*given, seed=0).class_index,
        )
        times, found = zip(*(timed(partial(run, mesh, labels)) for run in runs), strict=True)
        right = (accuracy(each, classes, labels) for each in found)
        race(name, *times, "{:.1%} and {:.1%} right".format(*right))


def evaluation():
    heading("evaluate against one classify", "input", "classify", "evaluate", "as long")
    for name, W, labels in cases((100_000,), (path, grid, roads, neighbours, heavy_tails)):
        one, ours = (quickly(partial(run, W, labels, seed=0)) for run in (ts.classify, ts.evaluate))
        row(name, duration(one), duration(ours), f"{ours / one:.2f}")


def settings():
    heading("Classes, labels and α on 40,000 nodes and 400,000 edges, against SciPy")
    rng = np.random.default_rng(0)
    for count, budget, alpha in [
        (2, 1, 0.5),
        (2, 1, 0.9999),
        (2, 0.9, 0.99),
        (40, 1, 0.5),
        (40, 5, 0.99),
        (40, 0.9, 0.9999),
        (1000, 1, 0.99),
    ]:
        graph = heavy_tailed(40_000, 400_000, count)
        W, labels = graph.arcs, draw_labels(graph.classes, budget, rng)
        name = f"{count} classes, {len(labels):,} labels"
        ours = partial(ts.generalized_ssl, W, labels, alpha=alpha)
        race(
            f"{name}, α = {alpha}",
            quickly(baselines.conjugate_gradients(W, labels, alpha)),
            quickly(ours),
            "cg",
        )
        if alpha == 0.99:
            theirs = quickly(baselines.harmonic_on_trees(W, labels, 4))
            for learner in ("harmonic", "perceptron"):
                ours = partial(ts.tree_ensemble_predict, W, labels, n_trees=4, learner=learner)
                race(f"{name}, 4 MSTs, {learner}", theirs, quickly(ours), "MST and splu")
            row(f"{name}, classify", "", duration(quickly(partial(ts.classify, W, labels))), "", "")


def interfaces():
    columns = "NetworkX's LGC", "nx.Graph", "sparse array", "prepared", "CSV file", "command line"
    heading("generalized_ssl through each interface, with text names", "edges", *columns)
    for n, edges in ((30, 100), (3000, 30_000), (100_000, 1_000_000), (400_000, 10_000_000)):
        graph = heavy_tailed(n, edges)
        W, labels = graph.arcs, draw_labels(graph.classes, 5, np.random.default_rng(0))
        names, upper = np.array([f"node {v}" for v in range(n)], object), sp.triu(W)
        table = pd.DataFrame({"source": names[upper.row], "target": names[upper.col]})
        G, named = (
            nx.from_pandas_edgelist(table),
            {names[v]: k for v, k in labels.items() if W[[v]].nnz},
        )
        nx.set_node_attributes(G, named, "label")
        with tempfile.TemporaryDirectory() as folder:
            file, given, out = (Path(folder, f"{name}.csv") for name in ("edges", "labels", "out"))
            table.to_csv(file, index=False)
            ts.write_labels(named, given)
            command = [
                sys.executable,
                "-m",
                "nx_treessl",
                "classify",
                file,
                "-l",
                given,
                "-o",
                out,
                "-m",
                "generalized",
            ]
            runs = [
                partial(nx.node_classification.local_and_global_consistency, G),
                partial(ts.generalized_ssl, G, named),
                partial(ts.generalized_ssl, W, labels),
                partial(ts.generalized_ssl, ts.prepare(W), labels),
                lambda file=file, named=named: ts.generalized_ssl(ts.read_graph(file), named),
                partial(subprocess.run, command, check=True, capture_output=True),
            ]
            row(f"{len(table):,}", *(duration(quickly(run)) for run in runs))


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    for run in (solver, trees, functions, meshes, evaluation, settings, interfaces):
        if run.__name__ in sys.argv[2:] or not sys.argv[2:]:
            run()
