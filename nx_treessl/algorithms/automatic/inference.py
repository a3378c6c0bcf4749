"""From the trials' evidence to weights, class shares and calibration. No graph is seen here."""

from typing import Any, NamedTuple

import numpy as np

from .calibration import (
    Calibration,
    Record,
    calibrate_tested,
    calibrate_untested,
    skill_untested,
    track_record,
)
from .evidence.tables import softmax
from .problem import Problem
from .shares import Shares, estimate_shares
from .weights import Weighing


class Inference(NamedTuple):
    shares: Shares
    base_rates: np.ndarray  # the probabilities of a node of which nothing is known
    record: Record | None
    calibration: Calibration


def infer(
    prior: dict[str, Any], problem: Problem, weighing: Weighing, given: np.ndarray | None = None
) -> Inference:
    """`given` has the share of the unlabelled nodes in each class, NaN where it is not known."""
    _, context, counts, _, labels, _, nodes_per_sample, beside_seeds = problem
    hidden_logits, sample_logits = weighing.hidden_logits, weighing.sample_logits
    easiness = (max(context.seeds_are_hubs, 0) * max(-context.seeds_are_remote, 0)) ** 0.5
    shares = estimate_shares(
        hidden_logits, labels, sample_logits, beside_seeds, nodes_per_sample, counts, easiness
    )
    # Without hidden seeds, the sizes that the evidence gives the classes are only a guess.
    fallback = shares.shares if problem.has_holdout else softmax(shares.offsets)
    if given is not None:
        unknown = np.isnan(given)
        rest = fallback * (1 - given[~unknown].sum()) / (fallback[unknown].sum() or 1)
        fallback = np.where(unknown, rest, given)
    fallback = np.maximum(fallback, 1e-6) / np.maximum(fallback, 1e-6).sum()
    coefficients, record = prior["calibration"], None
    if problem.has_holdout:
        record = track_record(context, shares, sample_logits, hidden_logits, labels)
        calibration = calibrate_tested(coefficients["tested"], record, shares, fallback, counts)
    else:
        skill = float(skill_untested(coefficients["untested"], context))
        calibration = calibrate_untested(skill, sample_logits, shares, fallback, counts)
    return Inference(shares, fallback, record, calibration)
