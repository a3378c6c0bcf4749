"""Fit the coefficients of the calibration, once the regimes are fitted."""

import numpy as np
from scipy.optimize import minimize

from nx_treessl.algorithms.automatic.calibration import calibrate_tested, skill_untested
from nx_treessl.algorithms.automatic.inference import infer
from nx_treessl.algorithms.automatic.prior import Context

MEASURES = len(Context._fields) + 3
DECAY = 5e-3
# With one label per class, twenty graphs are too few to learn from more measures than these.
UNTESTED_MEASURES = ("constant", "stability", "few_classes", "cohesion", "has_features")
USUAL_MISS = 0.1  # larger misses count less: they are graphs whose clusters are not their classes
GAP_WEIGHT = 1.5  # besides the log-loss, the mean confidence should be the accuracy
_STEP = 1e-4


def neutral():
    """Full trust, and an accuracy equal to the stability."""
    untested = 3.0 * (np.array(Context._fields) == "stability")
    return {"tested": np.zeros(MEASURES), "untested": untested}


def probabilities(task, inference):
    calibration = inference.calibration
    logits = np.tensordot(inference.weights, task.evidence, 1)
    return calibration.probabilities(logits) * (1 - calibration.unseen)


def fit_calibration(prior, tasks):
    prior = prior | {"calibration": neutral()}
    inferred = [(task, infer(prior, task.problem)) for task in tasks]
    return {
        "tested": _fit_tested([pair for pair in inferred if pair[0].problem.checked]),
        "untested": _fit_untested([pair for pair in inferred if not pair[0].problem.checked]),
    }


def _fit_untested(inferred):
    """A robust regression of the accuracy."""
    weights = np.array([task.weight for task, _ in inferred])
    contexts = [task.problem.context for task, _ in inferred]
    chance = np.array([1 / len(task.problem.counts) for task, _ in inferred])
    accuracy = [_accuracy(*pair) for pair in inferred]
    chosen = np.eye(len(Context._fields))[np.isin(Context._fields, UNTESTED_MEASURES)]

    def cost(free):
        misses = chance + (1 - chance) * skill_untested(free @ chosen, contexts) - accuracy
        return weights @ np.hypot(misses, USUAL_MISS)

    return minimize(cost, np.zeros(len(chosen))).x @ chosen


def _fit_tested(inferred):
    """Each task's loss depends on one number, the log of its trust."""
    weights = np.array([task.weight for task, _ in inferred])
    weights /= weights.sum()
    measures = np.array([inference.record.measures for _, inference in inferred])
    logits = [np.tensordot(inference.weights, task.evidence, 1) for task, inference in inferred]
    accuracy = [_accuracy(*pair) for pair in inferred]

    def loss(at, log_trust):
        task, inference = inferred[at]
        record, counts = inference.record._replace(measures=np.ones(1)), task.problem.counts
        calibration = calibrate_tested(
            [log_trust], record, inference.shares, inference.fallback, counts
        )
        known, chances = np.flatnonzero(task.truth >= 0), calibration.probabilities(logits[at])
        surprise = -np.log(chances[task.truth[known], known]).mean() / np.log(len(chances) + 1)
        gap = chances.max(axis=0).mean() * (1 - calibration.unseen) - accuracy[at]
        return surprise + GAP_WEIGHT * gap**2

    def cost(coefficients):
        losses, nudged = np.array(
            [[loss(at, x), loss(at, x + _STEP)] for at, x in enumerate(measures @ coefficients)]
        ).T
        decayed = DECAY * coefficients * (np.arange(MEASURES) > 0)
        slopes = (nudged - losses) / _STEP * weights @ measures
        return weights @ losses + decayed @ coefficients, slopes + 2 * decayed

    return minimize(cost, np.zeros(MEASURES), jac=True, options={"maxiter": 25}).x


def _accuracy(task, inference):
    return np.mean(probabilities(task, inference).argmax(axis=0) == task.truth)
