"""Whether the probabilities come true: calibration, a rare class, and the expected accuracy.

Usage: python benchmarks/probabilities.py GRAPHS [--attributed FOLDER] [--priors FOLDER]
With --attributed it runs on those graphs instead, with their features.
"""

import argparse

import numpy as np
import pandas as pd
import priors
from inputs import (
    attributed_graphs,
    draw_at_random,
    draw_labels,
    draw_suggested,
    one_against_rest,
    real_graphs,
)

import nx_treessl as ts
from nx_treessl.features import encode_features

SURE, FEW_CALLS = 0.9, 20
RARE, MOST_RARE = 0.05, 0.12


def calibration_error(confidence, right):
    """Expected calibration error, in ten bins of equal width."""
    bins = np.minimum(confidence * 10, 9).astype(int)
    return np.abs(np.bincount(bins, right - confidence)).sum() / len(right)


def outcomes(prediction, classes):
    """The confidence of the unlabelled nodes of known class, whether each is right, and which."""
    tested = (classes >= 0) & ~prediction.is_seed
    found = np.append(prediction.classes, -1)[prediction.class_index]
    return np.asarray(prediction.confidence)[tested], (found == classes)[tested], tested


def by_budget(graph, classes, features, draws):
    size = min(30, len(classes) // 3)
    budgets = {
        "1": lambda rng: draw_labels(classes, 1, rng),
        "5": lambda rng: draw_labels(classes, 5, rng),
        "20": lambda rng: draw_labels(classes, 20, rng),
        "10%": lambda rng: draw_labels(classes, 0.1, rng),
        "30 suggested": lambda rng: draw_suggested(graph, classes, size, rng, features),
        "50 at random": lambda rng: draw_at_random(classes, min(50, len(classes) // 3), rng),
    }
    for number, (budget, draw) in enumerate(budgets.items()):
        rng, pooled, estimates = np.random.default_rng([200, number]), [], []
        for _ in range(draws):
            labels = draw(rng)
            prediction = ts.classify(graph, labels, features=features, seed=0)
            pooled.append(outcomes(prediction, classes)[:2])
            truth, (low, high) = pooled[-1][1].mean(), prediction.interval
            estimates.append(
                [abs(prediction.expected_accuracy - truth), low <= truth <= high, high - low]
            )
        confidence, right = map(np.concatenate, zip(*pooled, strict=True))
        sure = right[confidence > SURE]
        yield {
            "labels": budget,
            "accuracy": right.mean(),
            "over majority": right.mean()
            - np.bincount(classes[classes >= 0]).max() / (classes >= 0).sum(),
            "calibration error": calibration_error(confidence, right),
            "sure calls right": sure.mean() if len(sure) >= FEW_CALLS else np.nan,
        } | dict(zip(["miss", "covered", "width"], np.mean(estimates, axis=0), strict=True))


def rare_class(graph, classes, features, draws):
    classes, rng = one_against_rest(classes, RARE), np.random.default_rng(201)
    share = classes[classes >= 0].mean()
    if share > MOST_RARE or np.count_nonzero(classes == 1) < 40:
        return
    for _ in range(draws):
        prediction = ts.classify(graph, draw_labels(classes, 20, rng), features=features, seed=0)
        confidence, right, tested = outcomes(prediction, classes)
        flagged, rare = prediction.class_index[tested] == 1, classes[tested] == 1
        yield {
            "share": share,
            "estimated": prediction.method["class_shares"][1],
            "confidence less precision": (confidence - right)[flagged].mean()
            if flagged.any()
            else np.nan,
            "Brier": np.mean((prediction.scores[tested, 1] - rare) ** 2),
            "F1": 2 * (flagged & rare).sum() / (flagged.sum() + rare.sum()),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--attributed")
    parser.add_argument("--draws", type=int, default=5)
    priors.add_option(parser)
    args = parser.parse_args()
    budgets, rare = [], []
    for one in attributed_graphs(args.attributed) if args.attributed else real_graphs(args.folder):
        graph = ts.prepare(one.arcs, directed=one.directed)
        problem = graph, one.classes, encode_features(graph, one.features), args.draws
        with priors.without(one.name, args.priors):
            budgets += [{"graph": one.name} | row for row in by_budget(*problem)]
            rare += [{"graph": one.name} | row for row in rare_class(*problem)]
    table = pd.DataFrame(budgets).set_index(["graph", "labels"])
    for measure in ("calibration error", "sure calls right", "over majority"):
        print(f"{measure}\n{table[measure].unstack(sort=False).round(2).to_string()}\n")
    print(table.groupby("labels", sort=False).mean().round(3).to_string(), "\n")
    table = pd.DataFrame(rare).groupby("graph", sort=False).mean()
    table.loc["mean"] = table.mean()
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
