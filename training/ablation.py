"""What each family and regime is worth, on graphs outside the fit."""

import numpy as np
import pandas as pd

from nx_treessl.algorithms.automatic.prior import REGIMES, mixture_for
from nx_treessl.algorithms.automatic.weights import fit_weights

from .weights import Layout, fit_regimes, known_offsets

FOLDS = 3


def public_graphs(tasks):
    return sorted({task.graph for task in tasks if not task.variant.startswith("generated")})


def priors_by_graph(tasks, folds=FOLDS, **options):
    """Public graph → a prior fitted without its fold of the graphs, or any copy of those."""
    names, priors = public_graphs(tasks), {}
    for fold in (names[first::folds] for first in range(folds)):
        prior = fit_regimes([task for task in tasks if task.graph not in fold], **options)
        priors |= dict.fromkeys(fold, prior)
    return priors


def accuracy(prior, task):
    problem = task.problem
    weights = fit_weights(mixture_for(prior, problem), problem.hidden, problem.labels).weights
    logits = np.tensordot(weights.astype(np.float32), task.evidence, 1) + known_offsets(task)
    return 100 * np.mean(logits.argmax(axis=0) == task.truth)


def held_out_accuracy(priors, tasks):
    """From links alone, with features, and where the links or the features are spoilt."""
    groups = {"links": "links", "features": "features", "table": "features"}
    rows = [
        (groups.get(task.variant, "spoilt"), task.weight, accuracy(priors[task.graph], task))
        for task in tasks
        if task.graph in priors
    ]
    table = pd.DataFrame(rows, columns=["group", "weight", "accuracy"])
    return {
        group: np.average(part.accuracy, weights=part.weight)
        for group, part in table.groupby("group")
    }


def without_regime(prior, name):
    never = {"log_odds": -1e3 * np.eye(len(prior["odds_measures"]))[0]}
    return prior | {"regimes": prior["regimes"] | {name: prior["regimes"][name] | never}}


def ablate(tasks, priors):
    """The points lost when one thing is taken out of the `priors`.

    Nothing is fitted again to make up for it, so this overstates the loss. It is a screen: drop
    what it calls cheap, refit, and compare.
    """
    scores = {"nothing": held_out_accuracy(priors, tasks)}
    for name in Layout.of(tasks).families:
        scores[name] = held_out_accuracy(priors, (task.without([name]) for task in tasks))
    for regime in REGIMES:
        lesser = {graph: without_regime(prior, regime.name) for graph, prior in priors.items()}
        scores[f"regime {regime.name}"] = held_out_accuracy(lesser, tasks)
    table = pd.DataFrame(scores).T.rename_axis("left out")
    table.iloc[1:] -= table.iloc[0]
    return table
