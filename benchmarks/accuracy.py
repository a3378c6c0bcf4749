"""The accuracy of `classify` from links alone, beside six peers on the same draws.

Each graph is cut to its largest component. Labels are drawn per class: 1, 5, 20 or 10%.
Usage: python benchmarks/accuracy.py GRAPHS [--priors FOLDER] [--draws 5] [--no-peers]
"""

import argparse

import numpy as np
import pandas as pd
import priors
from inputs import accuracy, draw_labels, real_graphs
from peers import PEERS

import nx_treessl as ts

BUDGETS = {"1": 1, "5": 5, "20": 20, "10%": 0.1}


def disputes(graph, classes, labels, rng):
    """Precision and recall of `.disputed` when a tenth of the seeds are flipped."""
    count = classes.max() + 1
    flipped = set(rng.choice(list(labels), len(labels) // 10, replace=False).tolist())
    noisy = labels | {v: (labels[v] + rng.integers(1, count)) % count for v in flipped}
    disputed = ts.classify(graph, noisy, seed=0).disputed
    found = len(disputed & flipped)
    return {"precision": found / max(len(disputed), 1), "recall": found / len(flipped)}


def measure(labelled, draws, seed, peers):
    graph, classes = ts.prepare(labelled.arcs, directed=labelled.directed), labelled.classes
    for name, budget in BUDGETS.items():
        rng = np.random.default_rng([seed, int(10 * budget)])
        for draw in range(draws):
            labels = draw_labels(classes, budget, rng)
            prediction = ts.classify(graph, labels, seed=0)
            answers = {"classify": prediction.class_index}
            answers["generalized_ssl"] = ts.generalized_ssl(graph, labels).class_index
            answers |= {peer: run(labelled.symmetric, labels) for peer, run in peers.items()}
            row = {
                method: 100 * accuracy(found, classes, labels) for method, found in answers.items()
            }
            if budget == 20:
                row |= disputes(graph, classes, labels, np.random.default_rng(draw + 1))
            yield {"graph": labelled.name, "labels": name} | row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--no-peers", action="store_true")
    priors.add_option(parser)
    args = parser.parse_args()
    peers = {} if args.no_peers else PEERS
    rows = []
    for graph in real_graphs(args.folder):
        with priors.without(graph.name, args.priors):
            rows += measure(graph, args.draws, args.seed, peers)
    table = pd.DataFrame(rows).groupby(["graph", "labels"], sort=False).mean()
    table["best_peer"] = table[list(peers) or ["generalized_ssl"]].max(axis=1)
    table["lead"] = table.classify - table.best_peer
    print(table[["classify", "lead"]].unstack().round(1).to_string(), "\n")
    print(table.mean().round(2).to_string())
    print(f"\nRows over 2 points behind their best peer: {(table.lead < -2).sum()} of {len(table)}")


if __name__ == "__main__":
    main()
