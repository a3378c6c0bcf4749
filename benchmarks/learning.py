"""Races of `classify` and what surrounds it, side by side, as Markdown tables.

Usage: python benchmarks/learning.py ATTRIBUTED [--priors FOLDER] [RACE ...]
"""

import argparse
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import priors
from inputs import accuracy, attributed_graphs, draw_labels, heavy_tailed
from peers import PEERS
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from timing import duration, geometric_mean, heading, in_new_process, race, row, seconds, timed

import nx_treessl as ts

CHART = Path(__file__).parent.parent / "docs/images/accuracy-time.png"


def twenty_per_class(graph):
    return draw_labels(graph.classes, 20, np.random.default_rng(0))


def classes_of(*arguments, **options):
    return ts.classify(*arguments, seed=0, **options).class_index


def poisson(_):
    heading("classify from a sparse array, against GraphLearning's Poisson learning")
    for n_classes in (2, 8):
        graph = heavy_tailed(n_classes=n_classes)
        labels = twenty_per_class(graph)
        runs = PEERS["graphlearning_poisson"], classes_of
        times, found = zip(*(timed(partial(run, graph.arcs, labels)) for run in runs), strict=True)
        right = (accuracy(classes, graph.classes, labels) for classes in found)
        race(f"10.5M edges, {n_classes} classes", *times, "{:.1%} and {:.1%} right".format(*right))


def one_more_label(_):
    heading(
        "with_labels and suggest, against one generalized_ssl", "labels", "solve", "ours", "solves"
    )
    one = heavy_tailed(100_000, 1_000_000, 8)
    graph = ts.prepare(one.arcs)
    for per_class in (1, 5, 20, 500):
        labels = draw_labels(one.classes, per_class, np.random.default_rng(0))
        prediction = ts.classify(graph, labels, seed=0)
        change = {node: one.classes[node] for node in prediction.suggest()}
        solve = seconds(partial(ts.generalized_ssl, graph, labels))
        ours = seconds(lambda p=prediction, c=change: p.with_labels(c).suggest())
        row(f"{per_class} per class", duration(solve), duration(ours), f"{ours / solve:.1f}")


def neighbours(_):
    heading("similarity_graph of 200,000 rows of 64 numbers, against scikit-learn's exact search")
    rng, n = np.random.default_rng(0), 200_000
    centres = rng.normal(size=(50, 64))
    tables = {
        "50 clusters": centres[rng.integers(50, size=n)] + rng.normal(size=(n, 64)),
        "50 tight clusters": 30 * centres[rng.integers(50, size=n)] + rng.normal(size=(n, 64)),
        "a curved sheet of 12 dimensions": np.tanh(rng.normal(size=(n, 12)) @ centres[:12] / 3),
        "pure noise": rng.normal(size=(n, 64)),
    }
    for name, X in tables.items():
        theirs, exact = timed(lambda X=X: NearestNeighbors(n_neighbors=10).fit(X).kneighbors()[1])
        ours, graph = timed(partial(ts.similarity_graph, X))
        recall = np.mean(graph.to_scipy()[np.arange(n).repeat(10), exact.ravel()] > 0)
        race(name, theirs, ours, f"recall {recall:.3f}")


def startup(_):
    heading("`nx-treessl classify` on a small file, against importing NetworkX, SciPy and Numba")
    with tempfile.TemporaryDirectory() as folder:
        G = nx.karate_club_graph()
        nx.to_pandas_edgelist(G).to_csv(Path(folder, "edges.csv"), index=False)

        def python(*words):
            run = partial(subprocess.run, check=True, capture_output=True, cwd=folder)
            return seconds(partial(run, [sys.executable, *words]), budget=10, most=12)

        for count in (1, 3):
            nodes = [*range(count), *range(34 - count, 34)]
            ts.write_labels({v: G.nodes[v]["club"] for v in nodes}, Path(folder, "labels.csv"))
            ours = python("-m", "nx_treessl", "classify", "edges.csv", "--labels", "labels.csv")
            theirs = python("-c", "import networkx, scipy.sparse, numba")
            row(
                f"{count} per class",
                duration(theirs),
                duration(ours),
                f"{ours / theirs:.2f} as long",
                "",
            )


def million(_):
    heading(
        "classify with 128 dense features and 10 edges a node", "nodes", "time", "peak", "right"
    )
    for n in (100_000, 1_000_000):
        setup = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})
import numpy as np, nx_treessl as ts
from inputs import *
graph, rng = heavy_tailed({n}, 10 * {n}, 8, within=0.4), np.random.default_rng(0)
X = rng.standard_normal(({n}, 128), np.float32)
X[:, :8] += 1.5 * np.eye(8, dtype=np.float32)[graph.classes]
labels = draw_labels(graph.classes, 20, rng)"""
        work = "found = ts.classify(graph.arcs, labels, features=X, seed=0).class_index\n"
        took, peak, right = in_new_process(
            setup, work + "result = accuracy(found, graph.classes, labels)"
        )
        row(f"{n:,}", duration(took), f"{peak:.1f} GiB", f"{right:.1%}")


def logistic(W, X, labels):
    rows = normalize(X)
    return (
        LogisticRegression(C=10, max_iter=500)
        .fit(rows[list(labels)], list(labels.values()))
        .predict(rows)
    )


def networks(args):
    """Also draws the README's chart. Poisson learning is left out: it needs a connected graph."""
    from networks import appnp, gcn

    methods = {
        "nx-treessl": lambda W, X, labels: classes_of(W, labels, features=X),
        "nx-treessl, links alone": lambda W, _, labels: classes_of(W, labels),
        "GCN": gcn,
        "APPNP": appnp,
        "Logistic regression": logistic,
        "scikit-network, PageRank": lambda W, _, labels: PEERS["sknetwork_pagerank"](W, labels),
        "NetworkX, harmonic": lambda W, _, labels: PEERS["networkx_harmonic"](W, labels),
    }
    heading("classify with features, from raw matrices, against a GCN")
    results, ratios = [], []
    for graph in attributed_graphs(args.attributed):
        labels, times = twenty_per_class(graph), {}
        for name, method in methods.items():
            with priors.without(graph.name, args.priors):
                times[name], found = timed(partial(method, graph.arcs, graph.features, labels))
            results.append((name, np.log(times[name]), accuracy(found, graph.classes, labels)))
        ratios.append(race(graph.name, times["GCN"], times["nx-treessl"]))
    geometric_mean(ratios)
    means = pd.DataFrame(results, columns=["method", "time", "right"]).groupby("method").mean()
    means = means.assign(time=np.exp(means.time), right=100 * means.right)
    print(f"\n{means.round(2)}")
    draw_chart(means)


def draw_chart(means):
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(7.5, 4), layout="constrained")
    for name, (time, right) in means.iterrows():
        ours = name.startswith("nx-treessl")
        colour = ts.class_colours(1)[0] if ours else "#666666"
        axes.scatter(time, right, 90 if ours else 45, colour)
        style = {"color": colour, "weight": "bold" if ours else "normal", "va": "center"}
        axes.annotate(name, (time, right), (8, 0), textcoords="offset points", **style)
    axes.set(xscale="log", xlabel="seconds, on two cores", ylabel="nodes classified right (%)")
    axes.set_title("Ten public graphs with node features, 20 labels per class", loc="left")
    axes.set_xlim(means.time.min() / 1.5, means.time.max() * 2.5)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(CHART, dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("attributed")
    parser.add_argument("races", nargs="*")
    priors.add_option(parser)
    args = parser.parse_intermixed_args()
    warnings.simplefilter("ignore")
    for run in (poisson, one_more_label, neighbours, startup, million, networks):
        if run.__name__ in args.races or not args.races:
            run(args)
