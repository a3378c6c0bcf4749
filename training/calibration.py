"""Fit the coefficients of the forecast, once the prior is fitted, and write them into the package.

Usage: python -m training.calibration GRAPHS ATTRIBUTED --tasks FOLDER [--leave-out FOLDER]

With --leave-out, it writes to FOLDER a NAME.calibration.json for each public graph, fitted without
that graph or any copy of it. Either way it prints how well the forecast does outside the fit.
"""

import argparse
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit

from nx_treessl.algorithms.automatic import forecast as shipped
from nx_treessl.algorithms.automatic.forecast import forecast_from, margin_of, shares_of
from nx_treessl.algorithms.automatic.forecast.measures import Measures, measure
from nx_treessl.algorithms.automatic.forecast.shares import Shares
from nx_treessl.algorithms.automatic.prior import load_prior
from nx_treessl.algorithms.automatic.weights import weigh

from .forecast_tasks import load_tasks
from .graphs import training_graphs
from .tasks import Task

DECAY = 2e-4
USUAL_MISS = 0.06  # larger misses count less: they are graphs whose clusters are not their classes
OUTSIDE = 0.1  # of the time, the truth is outside the interval
FOLDS = 8


class Case(NamedTuple):
    """A task, weighed by the shipped prior."""

    task: Task
    logits: np.ndarray
    shares: Shares
    measures: Measures
    accuracy: float


def weighed(task, coverage):
    task = task.without()
    weighing = weigh(load_prior(), task.problem)
    logits = np.tensordot(weighing.weights.astype(np.float32), task.evidence, 1)
    shares = shares_of(task.problem, weighing)
    measures = measure(task.problem, weighing.hidden_logits, logits, shares, coverage)
    choice = (shares.scale * logits + shares.offsets[:, None]).argmax(axis=0)
    return Case(task, logits, shares, measures, np.mean(choice == task.truth))


def fit(cases):
    """The coefficients of each regression, by the names of their measures."""
    weights = np.array([case.task.weight for case in cases])
    weights /= weights.sum()
    novelty, of_unseen, least_unseen, confidence, of_accuracy, of_spread = zip(
        *(case.measures for case in cases), strict=True
    )
    unseen = np.array([np.mean(case.task.truth < 0) for case in cases])
    accuracy = np.array([case.accuracy for case in cases])
    found = {}
    found["unseen"], expected = regress(of_unseen, 0, np.array(novelty), unseen, weights, 1)
    expected = np.maximum(expected, least_unseen)
    found["accuracy"], expected = regress(
        of_accuracy, np.array(confidence), 1 - expected, accuracy, weights, USUAL_MISS
    )
    sizes = np.array([[len(case.task.problem.labels), len(case.task.truth)] for case in cases]).T
    found["spread"] = fit_spread(of_spread, expected, accuracy, sizes, weights)
    return found


def regress(measures, offset, ceiling, truth, weights, usual_miss):
    """Fit truth ≈ ceiling × logistic(offset + measures · coefficients), by pseudo-Huber loss."""
    table = pd.DataFrame(measures)
    rows = table.to_numpy()

    def cost(coefficients):
        share = expit(offset + rows @ coefficients)
        miss = ceiling * share - truth
        loss = np.hypot(miss, usual_miss)
        slope = weights * miss / loss * ceiling * share * (1 - share) @ rows
        decay = DECAY * min(1, USUAL_MISS / usual_miss)
        return (
            weights @ loss + decay * coefficients @ coefficients / 2,
            slope + decay * coefficients,
        )

    best = minimize(cost, np.zeros(rows.shape[1]), jac=True, tol=1e-7).x
    return _named(table, best), ceiling * expit(offset + rows @ best)


def fit_spread(measures, expected, accuracy, sizes, weights):
    """By the interval score of Gneiting and Raftery (2007): the width, and a charge for misses."""
    table = pd.DataFrame(measures)
    rows = table.to_numpy()

    def cost(coefficients):
        margin = margin_of(expected, *sizes, rows @ np.abs(coefficients))
        return weights @ (margin + np.maximum(np.abs(expected - accuracy) - margin, 0) / OUTSIDE)

    best = minimize(cost, np.full(rows.shape[1], 0.1), method="Nelder-Mead").x
    return _named(table, np.abs(best))


def _named(table, coefficients):
    return dict(zip(table.columns, coefficients.round(3).tolist(), strict=True))


def held_out(cases):
    """A row for each case, with coefficients that were fitted without its graph."""
    names, rows = sorted({case.task.graph for case in cases}), []
    for fold in (names[first::FOLDS] for first in range(FOLDS)):
        coefficients = fit([case for case in cases if case.task.graph not in fold])
        rows += [scores(coefficients, case) for case in cases if case.task.graph in fold]
    return pd.DataFrame(rows)


def scores(coefficients, case):
    task = case.task
    found = forecast_from(coefficients, task.problem, case.logits, case.shares, case.measures)
    chances = found.calibration.probabilities(case.logits)
    accuracy = np.mean(chances.argmax(axis=0) == task.truth)
    expected, (low, high) = found.accuracy(chances.max(axis=0) * (1 - found.calibration.unseen))
    known = np.flatnonzero(task.truth >= 0)
    return {
        "graph": task.graph,
        "variant": task.variant,
        "labels": str(task.budget),
        "accuracy": accuracy,
        "bias": expected - accuracy,
        "miss": abs(expected - accuracy),
        "holds": low <= accuracy <= high,
        "width": high - low,
        "log-loss": -np.log(chances[task.truth[known], known]).mean(),
    }


def write(coefficients, path):
    path.write_text(json.dumps(coefficients, indent=2) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs")
    parser.add_argument("attributed")
    parser.add_argument("--tasks", type=Path, required=True, help="where tasks are kept")
    parser.add_argument("--leave-out", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    tasks = load_tasks(training_graphs(args.graphs, args.attributed), args.tasks)
    cases = [weighed(task, coverage) for task, coverage in tasks]
    print(held_out(cases).groupby("labels").mean(numeric_only=True).round(3).to_string())
    if not args.leave_out:
        write(fit(cases), Path(shipped.__file__).with_name("calibration.json"))
        return
    args.leave_out.mkdir(exist_ok=True)
    for name in {c.task.graph for c in cases if not c.task.variant.startswith("generated")}:
        rest = [case for case in cases if case.task.graph != name]
        write(fit(rest), args.leave_out / f"{name}.calibration.json")


if __name__ == "__main__":
    main()
