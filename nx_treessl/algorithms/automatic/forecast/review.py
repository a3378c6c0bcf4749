"""How common a class is, when some labels come from reviewing the top of its ranking.

Taken for a sample of their classes, such labels would make the hunted class look tiny, or nearly
universal. Here a label comes in one of three ways: as any member of the one class, as any member
of the other, or as any node near the top. Those at the top then say how often it is right, and
the others how far down the class goes.
"""

from typing import NamedTuple

import numpy as np

from ..evidence.tables import logistic, softmax
from .shares import Shares

# A review is considered if this share of a class's seeds is at the top, and there are this many.
_AT_THE_TOP, _FEWEST_CASES = 0.4, 10
_LEAST_SUPPORT = 1.5
_REACHES = 0.5, 1.5, 5  # how far down the review went, in nodes for each label
_DEEPEST = 0.1  # of the nodes; the top ends there
_SCALES, _OFFSETS = np.exp(np.linspace(-1, 1, 7)), np.linspace(-10, 2, 30)
_SCALE_SPREAD = 0.4  # of its log
_USUAL_LOG_ODDS, _LOG_ODDS_SPREAD = -2.2, 1.3  # of the share of a class that people hunt for
_NOT_EXHAUSTED = 12  # a reviewer has seldom found more than one case in so many
_BANDS, _EM_STEPS = 30, 10


class _Review(NamedTuple):
    shares: Shares
    support: float  # the log of the Bayes factor, for a review against none


class _Bands(NamedTuple):
    """The ranking, cut into bands that are narrowest at the top."""

    margin: np.ndarray  # the mean log-odds of the hunted class
    depth: np.ndarray  # the share of the nodes above its middle
    mass: np.ndarray  # its share of the nodes
    labels: np.ndarray  # its numbers of labels, of the other class and of the hunted one


def shares_if_reviewed(
    hidden: np.ndarray, labels: np.ndarray, sample: np.ndarray, nodes_per_sample: float
) -> Shares | None:
    """None unless the `hidden` seeds look reviewed. Logits are classes × nodes."""
    counts = np.bincount(labels, minlength=len(hidden))
    if len(counts) != 2 or counts.min() == counts.max():  # equal counts are no accident
        return None
    reviews = []
    for k in np.flatnonzero(counts >= _FEWEST_CASES).tolist():
        margins, others = (z[k].astype(np.float64) - z[1 - k] for z in (hidden, sample))
        if np.mean(share_above(margins[labels == k], others) < _DEEPEST) >= _AT_THE_TOP:
            reviews.append(_fit(margins, labels == k, others, nodes_per_sample, k))
    best = max(reviews, key=lambda review: review.support, default=None)
    return best.shares if best and best.support > _LEAST_SUPPORT else None


def share_above(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each of `scores`, the share of `others` that rank above it. A tie counts half."""
    others = np.sort(others)
    below = np.searchsorted(others, scores, "left") + np.searchsorted(others, scores, "right")
    return np.asarray(1 - below / (2 * max(len(others), 1)))


def _fit(
    margins: np.ndarray,
    is_case: np.ndarray,
    others: np.ndarray,
    nodes_per_sample: float,
    hunted: int,
) -> _Review:
    """The posterior mean over a grid of scales and offsets. Margins are for the `hunted`."""
    bands = _in_bands(margins, is_case, others, nodes_per_sample)
    scales = np.repeat(_SCALES, len(_OFFSETS))
    offsets = np.tile(_OFFSETS, len(_SCALES)) - scales * np.quantile(others, 0.8)
    log_odds = scales[:, None] * bands.margin + offsets[:, None]
    chances = logistic(np.array([-log_odds, log_odds])) + 1e-100  # classes × grid × bands
    shares = chances @ bands.mass
    odds = np.log(shares[1] / shares[0]) - _USUAL_LOG_ODDS
    prior = -((np.log(scales) / _SCALE_SPREAD) ** 2 + (odds / _LOG_ODDS_SPREAD) ** 2) / 2
    members = chances / shares[:, :, None]
    labelled = len(margins) / (len(margins) + nodes_per_sample * len(others))
    fits = []
    for reach in _REACHES:
        looked_at = (1 + bands.depth / min(reach * labelled, _DEEPEST)) ** -3
        fits.append(_likelihood(members, chances * looked_at / (looked_at @ bands.mass), bands))
    with_review = prior + np.logaddexp.reduce(fits) - np.log(len(fits))
    without = prior + _likelihood(members, 0 * members, bands)
    posterior = softmax(with_review - _NOT_EXHAUSTED * labelled * is_case.mean() / shares[1])
    scale, offset = float(posterior @ scales), float(posterior @ offsets)
    share, sign = logistic(scale * others + offset).mean(), np.array([-1, 1]) * (2 * hunted - 1)
    return _Review(
        Shares(sign * offset / 2, scale, 0.5 + sign * (share - 0.5), picked_at_random=0.0),
        float(np.logaddexp.reduce(with_review) - np.logaddexp.reduce(without)),
    )


def _in_bands(
    margins: np.ndarray, is_case: np.ndarray, others: np.ndarray, nodes_per_sample: float
) -> _Bands:
    """From the `margins` of the seeds, and those of a sample of `others`."""
    mass = np.repeat([1, nodes_per_sample], [len(margins), len(others)])
    values, place = np.unique(-np.append(margins, others), return_inverse=True)
    above = np.bincount(place, mass).cumsum()
    edges = np.append(np.geomspace(5, above[-1], _BANDS), np.linspace(0, above[-1], _BANDS // 2))
    band = np.unique(np.searchsorted(np.sort(edges), above), return_inverse=True)[1][place]
    sizes = np.bincount(band, mass)
    return _Bands(
        np.bincount(band, -values[place] * mass) / sizes,
        (sizes.cumsum() - sizes / 2) / above[-1],
        sizes / above[-1],
        np.array([np.bincount(band[: len(margins)], is_case == k, len(sizes)) for k in (0, 1)]),
    )


def _likelihood(members: np.ndarray, reviewed: np.ndarray, bands: _Bands) -> np.ndarray:
    """Its log at each point of the grid, with the best mixture of the ways, by EM.

    `members` and `reviewed` are each way's density of labels, as classes × grid × bands.
    """
    counts = bands.labels[:, None] / bands.labels.sum()
    by_class = np.full((*members.shape[:2], 1), 1 / 3)
    by_review = by_class[0]
    for _ in range(_EM_STEPS):
        ratios = counts / (by_class * members + by_review * reviewed + 1e-300)
        by_class = by_class * (ratios * members).sum(axis=2, keepdims=True)
        by_review = by_review * (ratios * reviewed).sum(axis=(0, 2))[:, None]
    density = by_class * members + by_review * reviewed
    return np.asarray((bands.labels[:, None] * np.log(density + 1e-300)).sum(axis=(0, 2)))
