"""`GraphClassifier` and `classify` against scikit-learn, where features are business tables.

python -m benchmarks.business ROWS ATTRIBUTED [tables generated thresholds misleading speed]

ROWS has NAME.csv.gz with a column `class`, and PEERS.tsv. The prior has seen none of those tables,
and none of the generated ones with these seeds.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import nx_treessl as ts
from training.business import business_table, business_tables, threshold_graph, threshold_graphs

from .inputs import draw_labels, read_attributed, undirected
from .timing import seconds

UNSEEN = 100  # a seed of the generators that the prior's tasks do not use
BUDGETS = 50, 200, 800
PEERS = {
    "logistic": lambda: LogisticRegression(C=0.3, max_iter=500),
    "forest": lambda: RandomForestClassifier(random_state=0),
    "boosting": lambda: HistGradientBoostingClassifier(min_samples_leaf=5),
}


def as_numbers(table):
    """For the peers: standardized, with categories as dummies and gaps as medians."""
    table = pd.DataFrame(table.toarray()) if sp.issparse(table) else table
    numbers = pd.get_dummies(table, dtype=float)
    numbers = numbers.fillna(numbers.median())
    return ((numbers - numbers.mean()) / numbers.std().replace(0, 1)).to_numpy()


def split(n, budget, seed):
    return np.split(np.random.default_rng(seed).permutation(n), [budget])


def our_score(table, classes, given, others):
    y = np.full(len(classes), np.nan)
    y[given] = classes[given]
    found = ts.GraphClassifier(0).fit(table, y).transduction_
    return 100 * np.mean(found[others] == classes[others])


def with_means(table):
    return pd.concat([table, table.mean().to_frame(("mean", "")).T])


def tables(args):
    """Percent right; and the worst draw's lead over naming the commonest class."""
    results = []
    peers = pd.read_csv(args.rows / "PEERS.tsv", sep="\t", index_col=["table", "labels"])
    for name, budget in peers.index:
        table = pd.read_csv(args.rows / f"{name}.csv.gz")
        classes = pd.factorize(table.pop("class"))[0]
        draws = [split(len(table), budget, seed) for seed in range(4)]
        ours = np.array([our_score(table, classes, *draw) for draw in draws])
        commonest = [100 * np.bincount(classes[rest]).max() / len(rest) for _, rest in draws]
        results.append({"ours": ours.mean(), "worst lead": (ours - commonest).min()})
    return with_means(peers.assign(best=peers.max(axis=1)).join(pd.DataFrame(results, peers.index)))


def generated(_):
    """Percent right on generated tables."""
    results = {}
    for name, table, classes in business_tables(16, seed=UNSEEN):
        X = as_numbers(table)
        for budget in BUDGETS:
            given, others = split(len(table), budget, 0)
            right = {
                peer: 100 * make().fit(X[given], classes[given]).score(X[others], classes[others])
                for peer, make in PEERS.items()
            }
            ours = our_score(table, classes, given, others)
            results[name, budget] = right | {"best": max(right.values()), "ours": ours}
    return with_means(pd.DataFrame(results).T)


def forest_on_graph(graph, given):
    """Probabilities from a stock forest on own and neighbours' columns and the degree."""
    own, degrees = as_numbers(graph.features), graph.arcs.sum(axis=1)[:, None]
    X = np.c_[own, graph.arcs @ own / np.maximum(degrees, 1), degrees]
    return PEERS["forest"]().fit(X[given], graph.classes[given]).predict_proba(X)


def classify(graph, given):
    labels = dict(zip(given.tolist(), graph.classes[given].tolist(), strict=True))
    return ts.classify(graph.arcs, labels, features=graph.features, seed=0).scores


def thresholds(args):
    """AUC, as a mean over the classes and two draws."""
    results = []
    graphs = read_attributed(args.attributed, "tolokers"), *threshold_graphs(6, 4000, UNSEEN)
    for graph in graphs:
        n = len(graph.classes)
        for budget, seed in [(budget, seed) for budget in (100, 1000, n // 2) for seed in (0, 1)]:
            given, others = split(n, budget, seed)
            truth = graph.classes[others, None] == np.unique(graph.classes[given])
            forest, ours = (
                100 * roc_auc_score(truth, method(graph, given)[others])
                for method in (forest_on_graph, classify)
            )
            results.append((graph.name, budget, forest, ours, ours - forest))
    table = pd.DataFrame(results, columns=["graph", "labels", "forest", "ours", "lead"])
    return with_means(table.groupby(["graph", "labels"], sort=False).mean())


def misleading_links(classes, rng):
    """Pairs of a name and links that do not join like with like."""
    ends, others = rng.integers(len(classes), size=(2, 40 * len(classes)))
    groups, chance = rng.integers(8, size=len(classes)), rng.random(len(ends))
    for name, kept in {
        "random": chance < 0.12,
        "other groups": chance < np.where(groups[ends] == groups[others], 0.9, 0.02),
        "unlike": chance < np.where(classes[ends] == classes[others], 0.03, 0.2),
    }.items():
        yield name, undirected(len(classes), ends[kept], others[kept])


def misleading(_):
    """Percent right from five labels per class, where the columns tell and the links do not."""
    results = []
    for number, cause in enumerate(["segments", "linear", "mixed"] * 2):
        rng = np.random.default_rng([UNSEEN, number])
        table, classes = business_table(1500, cause, 2 + number // 3, 0.3, rng)
        X, links = as_numbers(table), dict(misleading_links(classes, rng))
        for labels in (draw_labels(classes, 5, rng) for _ in range(4)):
            given, others = list(labels), np.delete(np.arange(len(X)), list(labels))
            found = {
                peer: PEERS[peer]().fit(X[given], classes[given]).predict(X)
                for peer in ("logistic", "forest")
            }
            for name, arcs in links.items():
                prediction = ts.classify(arcs, labels, features=table, seed=0)
                found[f"ours, {name}"] = np.array(list(prediction.values()))
            right = {key: 100 * np.mean((found[key] == classes)[others]) for key in found}
            results.append({"cause": cause, "classes": classes.max() + 1} | right)
    return with_means(pd.DataFrame(results).groupby(["cause", "classes"]).mean())


def speed(args):
    """Seconds from a DataFrame to every row's probabilities, and ours over the forest's."""

    def race(graph, given):
        y = np.full(len(graph.classes), np.nan)
        y[given] = graph.classes[given]

        def forest_on_table():
            X = as_numbers(graph.features)
            PEERS["forest"]().fit(X[given], y[given]).predict_proba(X)

        return {
            "forest on graph": seconds(lambda: forest_on_graph(graph, given)),
            "classify": seconds(lambda: classify(graph, given)),
            "forest on table": seconds(forest_on_table),
            "GraphClassifier": seconds(lambda: ts.GraphClassifier(0).fit(graph.features, y)),
        }

    results = {}
    for n in args.sizes:
        graph = threshold_graph("", n, "alike", 2, 0.3, np.random.default_rng(UNSEEN))
        for budget in sorted({100, 1000, n // 10}):
            results[n, budget] = race(graph, split(n, budget, 0)[0])
    table = pd.DataFrame(results).T
    return table.assign(
        graph_ratio=table["classify"] / table["forest on graph"],
        table_ratio=table["GraphClassifier"] / table["forest on table"],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("attributed", type=Path)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--sizes", type=int, nargs="+", default=[4000, 40_000, 400_000])
    args = parser.parse_args()
    for part in (tables, generated, thresholds, misleading, speed):
        if part.__name__ in args.parts or not args.parts:
            print(f"{part.__doc__}\n{part(args).round(2).to_string()}\n", flush=True)
