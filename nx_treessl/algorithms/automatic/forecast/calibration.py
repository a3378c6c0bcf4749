"""Probabilities whose mean confidence is a given accuracy.

The log-odds are scaled by one temperature, which changes no node's class, and a small *doubt* is
spread over all classes.
"""

from typing import NamedTuple

import numpy as np

from ..evidence.tables import softmax
from .shares import Shares, offsets_for

# With few labels, whole regions can be wrong together, however sure each node looks. So no node's
# chance of error is below this share of the mean; the share falls once more labels are tested.
_BLIND_ERRORS, _FEW_TESTED = 0.42, 70
# With hardly any labels tested, that floor rises toward the mean itself, up to this. With none it
# is this, which keeps every call just below the 0.9 that people take as sure, since a graph may
# have clear clusters that are not its classes.
_UNPROVEN, _HARDLY_ANY, _OF_THE_MEAN = 0.101, 15, 0.85
_SHARPNESS, _BISECTIONS = (0.05, 7.0), 11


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


def calibrate(
    logits: np.ndarray,
    shares: Shares,
    base_rates: np.ndarray,
    accuracy: float,
    unseen: float,
    n_tested: int,
) -> Calibration:
    """Bring the mean confidence of `logits`, classes × nodes, as near to `accuracy` as it goes."""
    chance = 1 / len(logits)
    error = np.clip(1 - accuracy, 0 if n_tested else _UNPROVEN / _OF_THE_MEAN, 1 - chance)
    blind = _BLIND_ERRORS * (_FEW_TESTED / max(n_tested, _FEW_TESTED)) ** 0.6 * error
    unproven = min(_OF_THE_MEAN * error, _UNPROVEN) * _HARDLY_ANY / max(n_tested, _HARDLY_ANY)
    doubt = max(blind, unproven) / (1 - chance) * base_rates

    def at(sharpness: float) -> Calibration:
        return Calibration(sharpness * shares.scale, sharpness * shares.offsets, doubt, unseen)

    low, high = _SHARPNESS
    for _ in range(_BISECTIONS):
        middle = (low * high) ** 0.5
        is_too_low = at(middle).probabilities(logits).max(axis=0).mean() < 1 - error
        low, high = (middle, high) if is_too_low else (low, middle)
    return at((low * high) ** 0.5)
