"""From weighed evidence to probabilities that come true.

A few labels prove little, so the probabilities are drawn toward the classes' shares: the log-odds
are scaled, and a small *doubt* is spread over all classes. If seeds were hidden, both follow from
how those fared. If not, they are set to give the accuracy that graphs like this one have. The
coefficients for either case were fitted on other graphs.
"""

from typing import Any, NamedTuple

import numpy as np

from .evidence.tables import logistic, softmax
from .prior import Context
from .shares import Shares, offsets_for

# Good and Turing estimate the share of the classes not yet seen by that of those seen once. We take
# only this much of it, since most nodes of an unseen class have a low confidence anyway.
_UNSEEN = 0.3
# With few labels, whole regions can be wrong together, however sure each node looks. So no node's
# chance of error is below this share of the mean; the share falls once more labels are tested.
_BLIND_ERRORS, _FEW_TESTED = 0.42, 70
# With hardly any labels tested, that floor rises toward the mean itself, up to this. With none it
# is this, which keeps every call just below the 0.9 that people take as sure, since a graph may
# have clear clusters that are not its classes.
_UNPROVEN, _HARDLY_ANY = 0.101, 15
_SCALES, _BISECTIONS = (0.05, 7.0), 10


class Calibration(NamedTuple):
    scale: float
    offsets: np.ndarray
    doubt: np.ndarray  # by class; the probability that no evidence can take from it
    unseen: float  # the share of the nodes whose class has no label yet

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        """Classes × nodes, given that each node is in one of the labelled classes."""
        offsets, doubt = (x.astype(logits.dtype)[:, None] for x in (self.offsets, self.doubt))
        chances = softmax(self.scale * logits + offsets, axis=0)
        chances *= 1 - doubt.sum()
        chances += doubt
        return chances

    def with_shares(self, shares: np.ndarray, logits: np.ndarray) -> "Calibration":
        """With the offsets at which the nodes of `logits` have these mean probabilities."""
        sure = softmax(self.scale * logits + self.offsets[:, None], axis=0)
        return self._replace(offsets=self.offsets + offsets_for(sure + 1e-30, shares))


class Record(NamedTuple):
    """What is known of how well the evidence does here, once seeds have been hidden."""

    measures: np.ndarray  # the context, and how the hidden seeds fared
    doubt: float


def track_record(
    context: Context, shares: Shares, sample: np.ndarray, hidden: np.ndarray, labels: np.ndarray
) -> Record:
    """From the logits of a `sample` of nodes and of `hidden` seeds, both classes × nodes."""
    count, chance = len(labels), 1 / len(sample)
    # The seeds' classes are as common as their labels, and not as the graph's.
    counts = np.bincount(labels, minlength=len(sample)) + 1e-9
    offsets = shares.offsets + np.log(counts / shares.shares)
    chances = softmax(shares.scale * hidden + offsets[:, None], axis=0)
    right = np.mean(chances.argmax(axis=0) == labels)
    surprise = (right - chances.max(axis=0).mean()) * count / (count + 30)
    fared = [3 * count**-0.5 - 0.4, (right - chance) / (1 - chance) - 0.5, 5 * surprise]
    error = 1 - _mean_confidence(shares.scale * sample, shares)
    blind = _BLIND_ERRORS * min(1, (_FEW_TESTED / count) ** 0.6) * error
    unproven = min(0.85 * error, _UNPROVEN) * min(1, _HARDLY_ANY / count)
    doubt = max(blind, unproven) / (1 - chance)
    return Record(np.append(context, fared), doubt)


def calibrate_tested(
    coefficients: Any, record: Record, shares: Shares, fallback: np.ndarray, counts: np.ndarray
) -> Calibration:
    """Trust the probabilities that `shares` give more or less, against the `fallback` shares."""
    trust, base = float(np.exp(record.measures @ coefficients)), np.log(fallback)
    return Calibration(
        scale=trust * shares.scale / (1 - record.doubt),  # so the doubt leaves the mean as it was
        offsets=base + trust * (shares.offsets - base),
        doubt=record.doubt * fallback,
        unseen=_unseen(shares, counts),
    )


def skill_untested(coefficients: Any, contexts: Any) -> Any:
    """How far from chance toward certainty the accuracy should be, with no seed to hide."""
    return logistic(np.array(contexts) @ coefficients)


def calibrate_untested(
    skill: float, sample: np.ndarray, shares: Shares, fallback: np.ndarray, counts: np.ndarray
) -> Calibration:
    """Scale the logits of the `sample` until their confidence has this `skill`."""
    chance = 1 / len(sample)
    doubt = max(_BLIND_ERRORS * (1 - skill), _UNPROVEN / (1 - chance))
    wanted, (low, high) = chance + (1 - chance) * skill / (1 - doubt), _SCALES
    for _ in range(_BISECTIONS):
        middle = (low * high) ** 0.5
        is_too_low = _mean_confidence(middle * sample, shares) < wanted
        low, high = (middle, high) if is_too_low else (low, middle)
    return Calibration(low, shares.offsets, doubt * fallback, _unseen(shares, counts))


def _mean_confidence(logits: np.ndarray, shares: Shares) -> float:
    return float(softmax(logits + shares.offsets[:, None], axis=0).max(axis=0).mean())


def _unseen(shares: Shares, counts: np.ndarray) -> float:
    return float(_UNSEEN * shares.picked_at_random * np.count_nonzero(counts == 1) / counts.sum())
