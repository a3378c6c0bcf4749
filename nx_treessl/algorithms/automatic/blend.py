"""How much each kind of evidence counts: a conditional logit, shrunk toward a prior.

The prior (prior.json, from benchmarks/fit_prior.py) has one set of weights for when no
label can be held out, and otherwise three Gaussians: for graphs in which like links with
like, graphs whose classes are roles, and graphs that say little. A fourth is a wide copy of
the first, which lets plentiful labels overrule what was fitted. Held-out labels update each,
and the marginal likelihoods say how far to believe each.
"""

import json
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from ...graph import PreparedGraph
from .evidence import CLASS_KINDS, KINDS

IS_CLASS_KIND = np.isin(list(KINDS), CLASS_KINDS)
_NEWTON_STEPS = 30
_WIDE_SPREAD, _WIDE_LOG_ODDS = 0.8, -5.0


class Examples(NamedTuple):
    """The evidence for held-out seeds."""

    evidence: np.ndarray  # seeds × classes × KINDS
    labels: np.ndarray
    offset: np.ndarray  # by class: the log of its share of the examples


def context(graph: PreparedGraph, counts: np.ndarray) -> np.ndarray:
    """What the prior's weights depend on: few labels, few classes, many neighbours."""
    neighbours = np.clip(len(graph.adjacency.indices) / len(graph), 2, 100)
    few_labels, few_classes = np.mean(counts**-0.5), len(counts) ** -0.5
    return np.array([1, few_labels - 0.5, few_classes - 0.5, np.log(neighbours / 10) / 3])


@cache
def _prior() -> dict[str, np.ndarray]:
    stored = json.loads(files(__package__).joinpath("prior.json").read_text())
    by_kind = stored.pop("kinds")
    columns = {name: [by_kind[kind][name] for kind in KINDS] for name in by_kind["pagerank"]}
    tables = {name: np.moveaxis(np.array(rows), 0, -1) for name, rows in columns.items()}
    prior = tables | {name: np.array(value) for name, value in stored.items()}
    for name in ("mean", "spread", "class_prior", "odds"):
        prior[name] = np.concatenate([prior[name], prior[name][:1]])
    prior["spread"][-1] = np.hypot(prior["spread"][-1], _WIDE_SPREAD)
    prior["odds"][-1] += _WIDE_LOG_ODDS
    return prior


def fit_weights(setting: np.ndarray, examples: Examples | None) -> np.ndarray:
    """A weight for each of `KINDS`, in a `context`."""
    prior = _prior()
    if examples is None:
        return in_favour(setting @ prior["unchecked"])
    fits = []
    for mean, spread in zip(in_favour(setting @ prior["mean"]), prior["spread"], strict=True):
        # Besides their own spreads, the weights may all grow or shrink together.
        covariance = np.diag(spread**2) + prior["stretch"] ** 2 * np.outer(mean, mean)
        fits.append(_posterior(examples, mean, np.linalg.inv(covariance)))
    modes, likelihoods = map(np.array, zip(*fits, strict=True))
    belief = softmax(likelihoods + prior["odds"])
    # People choose how many labels each class gets, so its size is a separate question.
    weights = belief @ (modes + setting @ prior["class_prior"])
    return weights * np.exp(setting @ prior["temperature"])


def in_favour(weights: Any, xp: Any = np) -> Any:
    """Bend weights smoothly to stay positive: only labels may turn evidence against a class."""
    return xp.where(IS_CLASS_KIND, weights, xp.logaddexp(0, 10 * weights) / 10)


def softmax(logits: np.ndarray) -> np.ndarray:
    shares = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares /= shares.sum(axis=-1, keepdims=True)
    return shares


def _posterior(
    examples: Examples, mean: np.ndarray, precision: np.ndarray
) -> tuple[np.ndarray, float]:
    """The most likely weights, by damped Newton steps, and Laplace's marginal likelihood."""
    evidence, labels, offset = examples
    rows, flat = np.arange(len(labels)), evidence.reshape(-1, len(mean))
    observed = evidence[rows, labels].sum(axis=0)

    def assess(weights: np.ndarray) -> tuple[float, np.ndarray]:
        shares = softmax((flat @ weights).reshape(len(labels), -1) + offset)
        penalty = (weights - mean) @ precision @ (weights - mean) / 2
        return penalty - np.log(shares[rows, labels] + 1e-300).sum(), shares

    weights = mean
    cost, shares = assess(weights)
    for _ in range(_NEWTON_STEPS):
        weighted = flat * shares.reshape(-1, 1)
        expected = weighted.reshape(evidence.shape).sum(axis=1)
        hessian = weighted.T @ flat - expected.T @ expected + precision
        gradient = expected.sum(axis=0) - observed + precision @ (weights - mean)
        step = np.linalg.solve(hessian, gradient)
        if step @ gradient < 1e-4:
            break
        while (trial := assess(weights - step))[0] > cost:
            step /= 2
        weights, (cost, shares) = weights - step, trial
    return weights, (np.linalg.slogdet(precision)[1] - np.linalg.slogdet(hessian)[1]) / 2 - cost
