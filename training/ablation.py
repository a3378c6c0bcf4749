"""What each family and regime is worth, on graphs outside the fit."""

import numpy as np
import pandas as pd

from nx_treessl.algorithms.automatic.prior import mixture_for
from nx_treessl.algorithms.automatic.weights import assumed_weights, fit_weights

from .weights import fit_regimes, known_offsets

FOLDS = 3


def priors_by_graph(tasks, folds=FOLDS, **options):
    """Graph → a prior fitted without its fold of the graphs, or any copy of those."""
    is_generated = {task.graph: task.variant.startswith("generated") for task in tasks}
    names, priors = sorted(is_generated, key=lambda name: (is_generated[name], name)), {}
    for fold in (names[first::folds] for first in range(folds)):
        prior = fit_regimes([task for task in tasks if task.graph not in fold], **options)
        priors |= dict.fromkeys(fold, prior)
    return priors


def accuracies(prior, task):
    """The percentage right with "nothing" left out, and without each family and each regime."""
    problem, mixture = task.problem, mixture_for(prior, task.problem)
    posterior = fit_weights(mixture, problem.hidden, problem.labels)
    assumed = assumed_weights(prior, problem)
    weights = {"nothing": posterior.weights + assumed}
    families = np.array([member.family for member in problem.members])
    weights |= {name: weights["nothing"] * (families != name) for name in families.tolist()}
    for regime, is_other in zip(
        mixture.regimes, ~np.eye(len(mixture.regimes), dtype=bool), strict=True
    ):
        if is_other.any():
            beliefs = (posterior.beliefs + 1e-300) * is_other
            weights[f"regime {regime.name}"] = beliefs / beliefs.sum() @ posterior.modes + assumed
    logits = np.tensordot(np.array([*weights.values()], np.float32), task.evidence, 1)
    right = (logits + known_offsets(task)).argmax(axis=1) == task.truth
    return dict(zip(weights, 100 * right.mean(axis=1), strict=True))


def group_of(task):
    if task.variant in ("unlike links", "other communities"):
        return "misleading links"
    if task.variant.startswith("generated"):
        return "generated"
    return {"links": "links", "features": "features", "table": "features"}.get(
        task.variant, "spoilt"
    )


def ablate(tasks, priors):
    """The accuracy of each group of tasks, and the change when one thing is taken out.

    Nothing is fitted again to make up for it, so this overstates the loss. It is a screen: drop
    what it calls cheap, refit, and compare.
    """
    table = pd.DataFrame(accuracies(priors[task.graph], task) for task in tasks)
    weights, groups = np.array([task.weight for task in tasks]), np.array([*map(group_of, tasks)])
    changes = table.sub(table.nothing, axis=0).fillna(0).assign(nothing=table.nothing)
    sums = changes.mul(weights, axis=0).groupby(groups).sum()
    return sums.div(pd.Series(weights).groupby(groups).sum(), axis=0).T.rename_axis("left out")
