"""What the forecast goes by. `training/calibration.py` fits a coefficient for each measure."""

from typing import NamedTuple

import numpy as np

from ..evidence.tables import logistic, softmax
from ..problem import Problem
from .coverage import Coverage
from .shares import Shares

_EVEN_TESTED = 12  # so many hidden seeds say as much as the looks of the graph
_MANY_TESTED = 200  # from so many on, their hit rate says more than the model's own confidence
_SUGGESTED_MERIT, _STEEPNESS = 0.72, 20  # seeds with more merit were probably suggested
_MOST_CLASSES = 12  # the graphs of the fit seldom show more in a handful of labels
_TELLING_RUN, _WIDE_GAP = 16, 0.3  # so many new classes in a row, with much of the graph still far


class Measures(NamedTuple):
    novelty: float  # Good and Turing's estimate of the share of the classes not yet met
    of_unseen: dict[str, float]  # for the log-odds of the part of that share that is real
    least_unseen: float  # the least share of such classes, where suggestions keep bringing them
    confidence: float  # the log-odds of the model's own mean confidence
    of_accuracy: dict[str, float]  # for what to add to those
    of_spread: dict[str, float]  # for the standard deviation that few labels add to the miss


def measure(
    problem: Problem,
    hidden_logits: np.ndarray,
    logits: np.ndarray,
    shares: Shares,
    coverage: Coverage | None,
) -> Measures:
    """Logits are classes × nodes. `logits` are at some unlabelled nodes, from all the labels."""
    context, counts, n_tested = problem.context, problem.counts, len(problem.labels)
    n_labels, n_classes = int(counts.sum()), len(counts)
    hubs = context.seeds_are_hubs * (n_labels + 5) / n_labels
    gap, merit, agreement = coverage or _usual_coverage(n_labels, n_classes, hubs)
    suggested = logistic(_STEEPNESS * (merit - _SUGGESTED_MERIT))
    untested = 1 / (1 + n_tested / _EVEN_TESTED)
    tested, singles = 1 - untested, np.count_nonzero(counts == 1) / n_labels
    novelty = min(singles + untested / n_labels, 1)
    balanced = (np.count_nonzero(counts == counts.max()) - 1) / (n_classes - 1)
    confidence = _log_odds(_chances(logits, shares).max(axis=0).mean())
    wide = context.has_features - context.narrow_features
    of_unseen = {
        "constant": 1.0,
        "one for each class": balanced * (1 - suggested),
        "random": shares.picked_at_random,
        "gap": np.log(gap + 0.05),
        "stability": context.stability,
        "nodes per label": context.nodes_per_label,
        "many neighbours": context.many_neighbours,
    }
    while_untested = {
        "constant": 1.0,
        "confidence": confidence,
        "chance": _log_odds(1 / n_classes),
        "labels": np.log(min(n_labels, 100)),
        "stability": context.stability * (1 - context.narrow_features),
        "links alone": 1 - context.has_features,
        "features follow links": context.features_follow_links * wide,
        "suggested, each new": suggested * singles * np.log(min(n_classes, _MOST_CLASSES)),
        "near seeds agree": (agreement - 1 / n_classes) * 4 * tested,
    }
    partly_tested = {
        "partly tested": 1.0,
        "partly tested, a table": context.narrow_features,
        "partly tested, links alone": 1 - context.has_features,
        "partly tested, remote": context.seeds_are_remote,
        "partly tested, random": shares.picked_at_random,
    }
    of_accuracy = {
        **{name: untested * value for name, value in while_untested.items()},
        **{name: 4 * tested * untested * value for name, value in partly_tested.items()},
        "novelty": novelty,  # nodes of other classes lower the confidence, but are not counted here
        "none tested": float(not n_tested),
        "surprise": _surprise(problem, hidden_logits, shares),
    }
    of_spread = {"untested": untested**2, "suggested": suggested * untested**0.5}
    run = suggested * singles**2 * n_labels / (n_labels + _TELLING_RUN)
    # Dozens of classes are finer than the embedding, so a small gap then means nothing.
    least_unseen = float(run * min(gap / _WIDE_GAP + max(n_classes / _MOST_CLASSES - 1, 0) / 2, 1))
    return Measures(novelty, of_unseen, least_unseen, confidence, of_accuracy, of_spread)


def _usual_coverage(n_labels: int, n_classes: int, hubs: float) -> Coverage:
    """Where it was not measured. Suggested seeds are mostly hubs."""
    return Coverage(0.9 / n_labels**0.5, 0.45 + 0.5 * hubs, 1 / n_classes)


def _surprise(problem: Problem, hidden_logits: np.ndarray, shares: Shares) -> float:
    """In log-odds, how much more often the hidden seeds were right than the model expected."""
    if not problem.has_holdout:
        return 0.0
    chances, labels = _chances(hidden_logits, shares), problem.labels
    # Each stands for its part of its class in the graph, since labels are seldom a sample.
    weights = shares.shares[labels] / np.bincount(labels)[labels]
    weights /= weights.sum()
    right, expected = weights @ (chances.argmax(axis=0) == labels), weights @ chances.max(axis=0)
    count = 1 / (weights @ weights)
    believed = expected + (right - expected) * count / (count + _MANY_TESTED)
    return _log_odds(believed) - _log_odds(expected)


def _chances(logits: np.ndarray, shares: Shares) -> np.ndarray:
    return softmax(shares.scale * logits + shares.offsets[:, None], axis=0)


def _log_odds(share: float) -> float:
    share = min(max(float(share), 1e-3), 1 - 1e-3)
    return float(np.log(share / (1 - share)))
