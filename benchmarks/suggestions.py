"""Labels asked for by `suggest_nodes`, against more labels drawn uniformly.

Three rounds ask for one node per class each; `classify` judges both. A third of the nodes
are excluded anew in each repeat, so that the repeats differ.
Usage: python benchmarks/suggestions.py GRAPHS [--priors FOLDER]
"""

import argparse

import numpy as np
import pandas as pd
import priors
from inputs import accuracy, real_graphs

import nx_treessl as ts

REPEATS, UNIFORM_DRAWS = 5, 20


def neighbours_agree(labelled):
    """Whether adjusted homophily (Platonov and others, 2023) is clearly above chance."""
    first, second = (labelled.classes[end] for end in labelled.symmetric.nonzero())
    known = (first >= 0) & (second >= 0)
    chance = ((np.bincount(first[known]) / known.sum()) ** 2).sum()
    return (np.mean(first[known] == second[known]) - chance) / (1 - chance) > 0.2


def measure(labelled):
    graph, classes = ts.prepare(labelled.arcs, directed=labelled.directed), labelled.classes
    count, known, rng = classes.max() + 1, np.flatnonzero(classes >= 0), np.random.default_rng(100)

    def labels_of(nodes):
        return {int(v): int(classes[v]) for v in nodes}

    def score(nodes):
        if len(set(classes[nodes])) == 1:
            return 100 * accuracy(np.full(len(classes), classes[nodes[0]]), classes, nodes)
        prediction = ts.classify(graph, labels_of(nodes), seed=0)
        return 100 * accuracy(
            np.array(prediction.classes)[prediction.class_index], classes, labels_of(nodes)
        )

    def suggested():
        nodes, excluded = [], np.flatnonzero((classes < 0) | (rng.random(len(classes)) < 1 / 3))
        for _ in range(3):
            nodes += ts.suggest_nodes(graph, labels_of(nodes), count, exclude=excluded, seed=rng)
        return nodes

    scores = {"suggested": np.mean([score(suggested()) for _ in range(REPEATS)])}
    for times in (1, 2, 3):
        size = min(3 * times * count, len(known) - 10)
        scores[f"{times}× uniform"] = np.mean(
            [score(rng.choice(known, size, replace=False)) for _ in range(UNIFORM_DRAWS)]
        )
    return scores


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    priors.add_option(parser)
    args, scores = parser.parse_args(), {}
    for one in filter(neighbours_agree, real_graphs(args.folder)):
        with priors.without(one.name, args.priors):
            scores[one.name] = measure(one)
    table = pd.DataFrame(scores).T
    table.loc["mean"] = table.mean()
    print(table.round(1).to_string())
