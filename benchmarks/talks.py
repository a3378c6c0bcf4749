"""The two talks' experiments: tables on stdout, and plots in docs/images.

Usage: python benchmarks/talks.py GRAPHS [--priors FOLDER]
"""

import argparse
from itertools import product
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import priors
from inputs import Labelled, accuracy, draw_labels, read_folder
from timing import heading, row

import nx_treessl as ts

IMAGES = Path(__file__).parent.parent / "docs" / "images"
TREE_COUNTS = (1, 3, 5, 11, 21, 41, 81)
ALPHAS = (0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999)
SIGMAS = {
    "PageRank (σ = 0)": 0,
    "Normalized Laplacian (σ = ½)": 0.5,
    "Standard Laplacian (σ = 1)": 1,
}
COLOURS = ts.class_colours(4)


def web_spam(folder):
    spam = read_folder(folder, "webspam")
    labels = {v: int(k) for v, k in enumerate(spam.classes) if k >= 0}
    graphs = {"plain": ts.prepare(spam.symmetric, weight=None), "bidir": ts.prepare(spam.arcs)}
    heading("webspam, ten folds: accuracy / AUC", "method", "81 trees", "single tree")
    figure, panels = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True, layout="constrained")
    for learner, panel in zip(("perceptron", "harmonic"), panels, strict=True):
        for (weights, tree), colour in zip(product(graphs, ("mst", "spt")), COLOURS, strict=True):
            options = {
                "method": ts.tree_ensemble_predict,
                "tree": tree,
                "learner": learner,
                "seed": 0,
            }
            results = [
                ts.evaluate(graphs[weights], labels, n_trees=n, **options) for n in TREE_COUNTS
            ]
            singles = [
                ts.evaluate(graphs[weights], labels, n_trees=1, **options | {"seed": s})
                for s in range(10)
            ]
            single = np.mean([(result.accuracy, result.auc) for result in singles], axis=0)
            name = f"{tree.upper()}, {weights}"
            row(
                f"{learner}, {name}",
                f"{results[-1].accuracy:.3f} / {results[-1].auc:.3f}",
                "{:.3f} / {:.3f}".format(*single),
            )
            panel.plot(
                TREE_COUNTS, [result.accuracy for result in results], "o-", color=colour, label=name
            )
        panel.set(title=learner, xlabel="number of trees", xscale="log")
        panel.set_xticks(TREE_COUNTS, map(str, TREE_COUNTS))
        panel.minorticks_off()
    panels[0].set_ylabel("accuracy")
    panels[1].legend()
    figure.savefig(IMAGES / "trees.png", dpi=110)
    result = ts.evaluate(graphs["bidir"], labels, seed=0)
    row("classify", f"{result.accuracy:.3f} / {result.auc:.3f}", "")


def precision_against_alpha(folder):
    G = ts.clustered_preferential_attachment(seed=0)
    classes = np.array([k for _, k in G.nodes(data="class")])
    attachment = Labelled("clustered preferential attachment", nx.to_scipy_sparse_array(G), classes)
    figure, panels = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True, layout="constrained")
    heading(
        "Unbalanced, 5 random labels per class, 30 draws", "graph", "method", "best", "at α = 0.999"
    )
    for labelled, panel in zip(
        (attachment, read_folder(folder, "usps-knn10")), panels, strict=True
    ):
        graph, rng = ts.prepare(labelled.arcs), np.random.default_rng(0)
        draws = [draw_labels(labelled.classes, 5, rng) for _ in range(30)]
        for (name, sigma), colour in zip(SIGMAS.items(), COLOURS, strict=False):
            curve = []
            for alpha in ALPHAS:
                found = (
                    ts.generalized_ssl(graph, y, sigma=sigma, alpha=alpha, balance=False)
                    for y in draws
                )
                curve.append(
                    np.mean([accuracy(p.class_index, labelled.classes, p.seeds) for p in found])
                )
            panel.plot(list(map(str, ALPHAS)), curve, "o-", color=colour, label=name)
            row(
                labelled.name,
                name,
                f"{max(curve):.3f} at α = {ALPHAS[np.argmax(curve)]}",
                f"{curve[-1]:.3f}",
            )
        panel.set(title=labelled.name, xlabel="α")
    panels[0].set_ylabel("precision (share right)")
    panels[1].legend()
    figure.savefig(IMAGES / "alpha.png", dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    priors.add_option(parser)
    args = parser.parse_args()
    with priors.without("webspam", args.priors):
        web_spam(args.folder)
    precision_against_alpha(args.folder)
