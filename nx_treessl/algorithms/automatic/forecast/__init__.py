"""From weighed evidence to probabilities, and to the accuracy that they promise.

A few labels prove little, so the model's own confidence is not taken at its word. Two logistic
regressions, fitted on other graphs, say how many nodes are in classes that have no label yet, and
how many of the others should be right. The probabilities are then calibrated to come to that, so
that the expected accuracy is always the mean confidence.

`shares` says how common each class is, or `review` if the labels come from the top of a ranking;
`background` mends the fit itself then. `measures` and `coverage` are what the regressions go by,
and `calibration` gives the probabilities.
"""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from ....prediction.model import Accuracy
from ..evidence.tables import logistic, softmax
from ..problem import Problem
from ..weights import Weighing
from .calibration import Calibration, calibrate
from .coverage import Coverage
from .measures import Measures, measure
from .review import shares_if_reviewed
from .shares import Shares, estimate_shares

_NORMAL_90 = 1.645
# On graphs outside the fit, the mean confidence misses the accuracy about as a poll of the hidden
# seeds would, if these many more were asked, and by this much even with thousands.
_PRIOR_LABELS, _LEAST_ERROR = 14, 0.012
# Few labels can all be right by luck. And a middling accuracy is no less sure than a fair one.
_VARIANCES = 0.05, 0.19
_NOTABLE_UNSEEN = 0.05


class Forecast(NamedTuple):
    calibration: Calibration
    base_rates: np.ndarray  # the probabilities of a node of which nothing is known
    n_tested: int
    spread: float  # what few labels add to the standard deviation of the miss
    is_open: bool  # whether, of three labels or more, some are the first of their class

    def accuracy(self, confidence: np.ndarray) -> Accuracy | None:
        """From the `confidence` of all unlabelled nodes. One with no class has 0, and is wrong."""
        if not len(confidence):
            return None
        n_reached = int(np.count_nonzero(confidence))
        reached, mean = n_reached / len(confidence), float(confidence.sum() / max(n_reached, 1))
        margin = float(margin_of(mean, self.n_tested, max(n_reached, 1), self.spread))
        low, high = max(mean - margin, 0.0), min(mean + margin, 1.0)
        return Accuracy(reached * mean, (reached * low, reached * high))

    def describe(self) -> dict[str, Any]:
        unseen = self.calibration.unseen
        warning = (
            f"the labels still bring new classes: about {unseen:.0%} of the nodes may be in "
            "classes not yet met"
        )
        is_notable = self.is_open and unseen >= _NOTABLE_UNSEEN
        return {"unseen_share": unseen, "new_classes": warning if is_notable else None}


def forecast(
    problem: Problem,
    weighing: Weighing,
    logits: np.ndarray,
    coverage: Coverage | None,
    given: np.ndarray | None = None,
) -> Forecast:
    """`logits`, classes × nodes, are those of some unlabelled nodes, from all the labels.

    `given` has the share of the unlabelled nodes in each class, NaN where it is not known.
    """
    shares = shares_of(problem, weighing)
    measures = measure(problem, weighing.hidden_logits, logits, shares, coverage)
    return forecast_from(load_coefficients(), problem, logits, shares, measures, given)


def forecast_from(
    coefficients: Mapping[str, Mapping[str, float]],
    problem: Problem,
    logits: np.ndarray,
    shares: Shares,
    measures: Measures,
    given: np.ndarray | None = None,
) -> Forecast:
    def total(part: str, values: Mapping[str, float]) -> float:
        return float(sum(coefficients[part][name] * value for name, value in values.items()))

    unseen = float(measures.novelty * logistic(total("unseen", measures.of_unseen)))
    unseen = max(unseen, measures.least_unseen)
    accuracy = float(logistic(measures.confidence + total("accuracy", measures.of_accuracy)))
    n_tested, base_rates = len(problem.labels), _base_rates(problem, shares, given)
    return Forecast(
        calibrate(logits, shares, base_rates, accuracy, unseen, n_tested),
        base_rates,
        n_tested,
        total("spread", measures.of_spread),
        bool(problem.counts.min() == 1 and problem.counts.sum() > 2),
    )


def shares_of(problem: Problem, weighing: Weighing) -> Shares:
    context = problem.context
    trials = weighing.hidden_logits, problem.labels, weighing.sample_logits
    return shares_if_reviewed(*trials, problem.nodes_per_sample) or estimate_shares(
        *trials,
        problem.beside_seeds,
        problem.nodes_per_sample,
        problem.counts,
        easiness=(max(context.seeds_are_hubs, 0) * max(-context.seeds_are_remote, 0)) ** 0.5,
    )


def margin_of(expected: Any, n_tested: Any, n_nodes: Any, spread: Any) -> Any:
    """Half of a 90% interval for the accuracy on `n_nodes`."""
    variance = np.clip(expected * (1 - expected), *_VARIANCES)
    variance = variance * (1 / (n_tested + _PRIOR_LABELS) + 1 / n_nodes + spread**2)
    return _NORMAL_90 * (variance + _LEAST_ERROR**2) ** 0.5


@cache
def load_coefficients() -> dict[str, dict[str, float]]:
    return dict(json.loads(files(__package__).joinpath("calibration.json").read_text()))


def _base_rates(problem: Problem, shares: Shares, given: np.ndarray | None) -> np.ndarray:
    # Without hidden seeds, the sizes that the evidence gives the classes are only a guess.
    rates = shares.shares if problem.has_holdout else softmax(shares.offsets)
    if given is not None:
        unknown = np.isnan(given)
        rest = rates * (1 - given[~unknown].sum()) / (rates[unknown].sum() or 1)
        rates = np.where(unknown, rest, given)
    rates = np.maximum(rates, 1e-6)
    return np.asarray(rates / rates.sum())
