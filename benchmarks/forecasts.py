"""The expected accuracy, while a person answers suggestions one at a time from none.

Usage: python benchmarks/forecasts.py GRAPHS ATTRIBUTED ROWS [--only NAME ...] [--priors FOLDER]
The tables and texts are in no fit. After the first run, a third of the nodes are never offered,
so that runs differ. `--only football polbooks credit` takes under a minute.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import priors
from inputs import Labelled, accuracy, read_attributed, real_graphs
from suggestions import neighbours_agree

import nx_treessl as ts

CHECKED = 5, 8, 13, 22, 40
WITH_FEATURES = "cora", "citeseer", "acm", "actor", "chameleon-filtered"
PAGES = 3000


def problems(args):
    """Pairs of a group and a graph; for a table, its `arcs` are None."""
    for graph in real_graphs(args.graphs):
        yield "links agree" if neighbours_agree(graph) else "links mislead", graph
    for name in WITH_FEATURES:
        yield "features", read_attributed(args.attributed, name)
    for path in sorted(args.rows.glob("*.csv.gz")):
        table = pd.read_csv(path)
        classes, name = pd.factorize(table.pop("class"))[0], path.name.removesuffix(".csv.gz")
        yield (
            "texts" if table.shape[1] == 1 else "tables",
            Labelled(name, None, classes, False, table),
        )
    names, classes = (
        pd.read_csv(args.attributed / "facebook-pages" / f"{file}.csv.gz", index_col=0)
        for file in ("nodes", "labels")
    )
    pages = names.join(classes).sample(PAGES, random_state=0).reset_index(drop=True)
    names, classes = pages[["page_name"]], pages["class"].to_numpy()
    yield "texts", Labelled("page-names", None, classes, features=names)


def answer(graph, labelled, run):
    """The forecast and the truth at each of the `CHECKED` numbers of labels."""
    classes, features, rng = labelled.classes, labelled.features, np.random.default_rng(run)
    excluded = np.flatnonzero((classes < 0) | (rng.random(len(classes)) < bool(run) / 3))
    labels, prediction = {}, None
    while len(labels) < min(max(CHECKED), len(classes) // 2):
        if prediction is None:
            (node,) = ts.suggest_nodes(graph, labels, exclude=excluded, features=features, seed=run)
        else:
            (node,) = prediction.suggest(1, excluded)
        labels[node] = int(classes[node])
        if prediction is not None:
            prediction = prediction.with_labels({node: labels[node]})
        elif len(set(labels.values())) > 1:
            prediction = ts.classify(graph, labels, features=features, seed=run)
        if prediction is not None and len(labels) in CHECKED:
            found = np.append(prediction.classes, -1)[prediction.class_index]
            right, (low, high) = accuracy(found, classes, labels), prediction.interval
            yield {
                "labels": len(labels),
                "right": 100 * right,
                "expected": 100 * prediction.expected_accuracy,
                "holds": 100 * (low <= right <= high),
                "width": 100 * (high - low),
            }


def summary(table, by):
    means = table.groupby(by, sort=False)[["right", "expected", "miss", "holds", "width"]].mean()
    return means.assign(worst=table.groupby(by).miss.max()).round(1).to_string()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for folder in ("graphs", "attributed", "rows"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--runs", type=int, default=2)
    priors.add_option(parser)
    args, rows = parser.parse_args(), []
    for group, one in problems(args):
        if args.only and one.name not in args.only:
            continue
        is_table = one.arcs is None
        graph = (
            ts.similarity_graph(one.features)
            if is_table
            else ts.prepare(one.arcs, directed=one.directed)
        )
        with priors.without(one.name, None if is_table else args.priors):
            for run in range(args.runs):
                rows += [{"group": group, "name": one.name} | r for r in answer(graph, one, run)]
    table = pd.DataFrame(rows).assign(all="all")
    table["miss"] = (table.expected - table.right).abs()
    print(*(summary(table, by) for by in (["group", "name"], "labels", "group", "all")), sep="\n\n")


if __name__ == "__main__":
    main()
