"""`Prediction.apply` beside a refit, and how far the answer on cora moves when it should not.

A model is fitted on nine tenths of a graph's nodes, with 20 labels per class, and applied to the
whole. The accuracy is on the new tenth. Both times are from raw matrices.
Usage: python benchmarks/new_nodes.py ATTRIBUTED [--draws 3] [--no-times] [--graphs NAME ...]
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from inputs import draw_labels, read_attributed
from timing import seconds

import nx_treessl as ts

GRAPHS = "cora", "facebook-pages", "dblp", "amazon-computers"


def against_refit(graph, with_features, rng, timed):
    # The new nodes come last, so that the others keep their numbers.
    order, n_old = rng.permutation(len(graph.classes)), int(0.9 * len(graph.classes))
    arcs, classes = graph.arcs[order][:, order], graph.classes[order]
    features = graph.features[order] if with_features else None
    labels, earlier = (
        draw_labels(classes[:n_old], 20, rng),
        features[:n_old] if with_features else None,
    )
    model = ts.classify(arcs[:n_old, :n_old], labels, features=earlier, seed=0)
    calls = {
        "apply": partial(model.apply, arcs, features=features),
        "refit": partial(ts.classify, arcs, labels, features=features, seed=0),
    }
    is_new = (np.arange(len(classes)) >= n_old) & (classes >= 0)
    row = {
        name: 100 * np.mean((call().class_index == classes)[is_new]) for name, call in calls.items()
    }
    if timed:
        row["times faster"] = seconds(calls["refit"], budget=1) / seconds(calls["apply"], budget=1)
    return row


def nodes_moved(graph, with_features, rng):
    """By shuffled rows, by two new nodes that are joined only to each other, and by a rename."""
    source, target = sp.triu(graph.arcs).nonzero()
    edges, n = pd.DataFrame({"source": source, "target": target}), len(graph.classes)
    labels = draw_labels(graph.classes, 20, rng)

    def classes(edges, labels):
        rows = np.arange(edges.to_numpy().max() + 1) % n
        features = graph.features[rows] if with_features else None
        return pd.Series(ts.classify(edges, labels, features=features, seed=0).to_dict()).loc[
            range(n)
        ]

    far = pd.concat([edges, pd.DataFrame({"source": [n], "target": [n + 1]})], ignore_index=True)
    answers = {
        "order": classes(edges.sample(frac=1, random_state=rng), labels),
        "far change": classes(far, labels),
        "rename": classes(edges, {v: k or 99 for v, k in labels.items()}).replace(99, 0),
    }
    before = classes(edges, labels).fillna(-1)
    return {name: int((after.fillna(-1) != before).sum()) for name, after in answers.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("attributed", type=Path)
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--no-times", action="store_true")
    parser.add_argument("--graphs", nargs="*", default=GRAPHS)
    args = parser.parse_args()
    cases = [(features, draw) for features in (False, True) for draw in range(args.draws)]
    cora = read_attributed(args.attributed, "cora")
    moved = {case: nodes_moved(cora, case[0], np.random.default_rng(case[1])) for case in cases}
    print(f"Nodes of cora that move\n{pd.DataFrame(moved).T.rename_axis(['features', 'draw'])}\n")
    rows = {}
    for name in args.graphs:
        graph = read_attributed(args.attributed, name)
        for features, draw in cases:
            rng, timed = np.random.default_rng(draw), not (draw or args.no_times)
            rows[name, features, draw] = against_refit(graph, features, rng, timed)
    if rows:
        table = pd.DataFrame(rows).T.rename_axis(["graph", "features", "draw"])
        print(table.groupby(["graph", "features"], sort=False).mean().round(1))


if __name__ == "__main__":
    main()
