"""The accuracy of `classify` with features, and of `GraphClassifier` on rows with no graph.

Usage: python benchmarks/attributes.py ATTRIBUTED GRAPHS [--priors FOLDER] [PART ...]
ATTRIBUTED also has the peers' figures in PEERS.tsv, and their labels in NAME/draws.csv.gz.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import priors
import scipy.sparse as sp
from inputs import accuracy, attributed_graphs, draw_labels, read_attributed
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading

import nx_treessl as ts

DRAWS = 5


def percent_right(graph, labels, **options):
    found = ts.classify(options.pop("arcs", graph.arcs), labels, seed=0, **options).class_index
    return 100 * accuracy(found, graph.classes, labels)


def labels_of(graph, nodes):
    return {v: int(graph.classes[v]) for v in nodes}


def peers(args):
    """On the peers' own draws."""
    table = pd.read_csv(args.attributed / "PEERS.tsv", sep="\t", index_col=["graph", "labels"])
    table["best peer"] = table.max(axis=1)
    for graph in attributed_graphs(args.attributed):
        draws = pd.read_csv(args.attributed / graph.name / "draws.csv.gz", dtype={"labels": str})
        with priors.without(graph.name, args.priors):
            for budget, rows in draws.groupby("labels"):
                labels = [labels_of(graph, draw.node) for _, draw in rows.groupby("draw")]
                for name, features in (("links alone", None), ("classify", graph.features)):
                    right = [percent_right(graph, one, features=features) for one in labels]
                    table.loc[(graph.name, budget), name] = np.mean(right)
    print(table.round(1).to_string(), "\n")
    table = table.groupby("graph", sort=False).mean()
    table.loc["mean"] = table.mean()
    return table.assign(lead=table["classify"] - table["best peer"])


def planetoid(args):
    """From the standard split's training labels alone, on its test nodes."""
    rows = {}
    for name in ("cora", "citeseer"):
        graph = read_attributed(args.attributed, name)
        split = pd.read_csv(args.graphs / name / "split.csv.gz").groupby("split").node
        labels, tested = labels_of(graph, split.get_group("train")), split.get_group("test")
        with priors.without(name, args.priors):
            runs = [
                ts.classify(graph.arcs, labels, features=graph.features, seed=seed).class_index
                for seed in range(DRAWS)
            ]
        rows[name] = [100 * np.mean((found == graph.classes)[tested]) for found in runs]
    return pd.DataFrame(rows).agg(["mean", "min", "max"]).T


def tables(args):
    """From tables with their cells as published."""
    rows = {}
    for graph in attributed_graphs(args.attributed, table=True):
        for budget in (20, 0.1):
            rng = np.random.default_rng(300)
            draws = [draw_labels(graph.classes, budget, rng) for _ in range(DRAWS)]
            with priors.without(graph.name, args.priors):
                rows[graph.name, budget] = {
                    name: np.mean([percent_right(graph, one, features=table) for one in draws])
                    for name, table in (("links alone", None), ("classify", graph.features))
                }
    table = pd.DataFrame(rows).T
    table.loc[("mean", ""), :] = table.mean()
    return table


def useless(args):
    """The loss against the better source alone, when the other is shuffled or noise."""
    rows = []
    for graph in attributed_graphs(args.attributed):
        rng, n, X = np.random.default_rng(301), len(graph.classes), graph.features
        order = rng.permutation(n)
        cases = {
            "links alone": {},
            "shuffled features": {"features": X[order]},
            "noise": {"features": rng.normal(size=(n, 50))},
            "features alone": {"features": X, "arcs": sp.csr_array((n, n))},
            "shuffled links": {"features": X, "arcs": graph.arcs[order][:, order]},
        }
        with priors.without(graph.name, args.priors):
            for budget in (5, 20, 0.1) * 3:
                labels = draw_labels(graph.classes, budget, rng)
                right = {name: percent_right(graph, labels, **case) for name, case in cases.items()}
                rows.append({"graph": graph.name, "labels": budget} | right)
    table = pd.DataFrame(rows).set_index(["graph", "labels"])
    for name in ("shuffled features", "noise", "shuffled links"):
        table[name] -= table["features alone" if name == "shuffled links" else "links alone"]
    return pd.concat([table.groupby(level, sort=False).mean() for level in table.index.names])


def rows(_):
    """On new rows, from 3 labels per class. The prior has seen none of these data sets."""
    results = []
    for name in ("iris", "wine", "breast_cancer", "digits"):
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        for draw in range(4 * DRAWS):
            old, new, known, truth = train_test_split(X, y, test_size=0.3, random_state=draw)
            labels = draw_labels(known, 3, np.random.default_rng(draw))
            given = np.array([labels.get(row, -1) for row in range(len(known))])
            models = {"GraphClassifier": ts.GraphClassifier(0)}
            models["scaled first"] = make_pipeline(StandardScaler(), ts.GraphClassifier(0))
            for kernel in ("rbf", "knn"):
                models[kernel] = make_pipeline(StandardScaler(), LabelSpreading(kernel))
                models[f"{kernel}, unscaled"] = LabelSpreading(kernel)
            with np.errstate(invalid="ignore"):
                right = {
                    key: 100 * m.fit(old, given).score(new, truth) for key, m in models.items()
                }
            results.append({"data": name} | right)
    table = pd.DataFrame(results).groupby("data", sort=False).mean()
    table["best LabelSpreading"] = table.iloc[:, 2:].max(axis=1)
    table.loc["mean"] = table.mean()
    return table


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("attributed", type=Path)
    parser.add_argument("graphs", type=Path)
    parser.add_argument("parts", nargs="*")
    priors.add_option(parser)
    args = parser.parse_intermixed_args()
    for part in (peers, planetoid, tables, useless, rows):
        if part.__name__ in args.parts or not args.parts:
            print(f"{part.__doc__}\n{part(args).round(1).to_string()}\n", flush=True)
