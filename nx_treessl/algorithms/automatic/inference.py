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
from .evidence import Kind
from .evidence.tables import softmax
from .prior import Context, Regime, mixture_for
from .shares import Shares, estimate_shares
from .weights import fit_weights, left_out_logits


class Problem(NamedTuple):
    """All that the inference needs to know. Evidence is kinds × classes × nodes."""

    kinds: list[Kind]
    context: Context
    counts: np.ndarray  # of each class's labels
    hidden: np.ndarray  # the evidence at seeds while their labels were hidden
    labels: np.ndarray  # of those seeds
    sample: np.ndarray  # the evidence at some unlabelled nodes, in the same trials
    stands_for: float  # how many unlabelled nodes each of those stands for

    @property
    def checked(self) -> bool:
        return len(self.labels) > 0

    def strength(self, name: str) -> np.ndarray:
        """How much one kind says of each hidden seed, and then of each node of the sample."""
        at = [kind.name == name for kind in self.kinds]
        return np.concatenate([e[at].std(axis=1).sum(axis=0) for e in (self.hidden, self.sample)])


class Inference(NamedTuple):
    regime: Regime  # the most likely one
    weights: np.ndarray
    hidden_logits: np.ndarray  # classes × hidden seeds, as if no seed had moved the weights
    shares: Shares
    fallback: np.ndarray  # the probabilities of a node of which nothing is known
    record: Record | None
    calibration: Calibration


def infer(prior: dict[str, Any], problem: Problem, given: np.ndarray | None = None) -> Inference:
    """`given` has the share of the unlabelled nodes in each class, NaN where it is not known."""
    kinds, context, counts, hidden, labels, sample, stands_for = problem
    mixture = mixture_for(prior, kinds, context, problem.checked)
    posterior = fit_weights(mixture, hidden, labels)
    hidden_logits = left_out_logits(posterior, hidden, labels)
    sample_logits = np.tensordot(posterior.weights, sample, 1)
    easiness = (max(context.seeds_are_hubs, 0) * max(-context.seeds_are_remote, 0)) ** 0.5
    beside_seeds = problem.strength("adjacent_seeds") > 0
    shares = estimate_shares(
        hidden_logits,
        labels,
        sample_logits,
        beside_seeds,
        stands_for,
        counts,
        easiness,
    )
    # Without hidden seeds, the sizes that the evidence gives the classes are only a guess.
    fallback = shares.shares if problem.checked else softmax(shares.offsets)
    if given is not None:
        unknown = np.isnan(given)
        rest = fallback * (1 - given[~unknown].sum()) / (fallback[unknown].sum() or 1)
        fallback = np.where(unknown, rest, given)
    fallback = np.maximum(fallback, 1e-6) / np.maximum(fallback, 1e-6).sum()
    coefficients, record = prior["calibration"], None
    if problem.checked:
        record = track_record(context, shares, sample_logits, hidden_logits, labels)
        calibration = calibrate_tested(coefficients["tested"], record, shares, fallback, counts)
    else:
        skill = float(skill_untested(coefficients["untested"], context))
        calibration = calibrate_untested(skill, sample_logits, shares, fallback, counts)
    regime = mixture.regimes[posterior.beliefs.argmax()]
    return Inference(
        regime, posterior.weights, hidden_logits, shares, fallback, record, calibration
    )
