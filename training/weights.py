"""Fit the regimes, so that the posterior on a task's hidden seeds best predicts its other nodes.

The posterior is the product's own. Only its derivatives are written here: those of the mode by
implicit differentiation, and those of Laplace's marginal likelihood.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from nx_treessl.algorithms.automatic.evidence import FAMILIES
from nx_treessl.algorithms.automatic.evidence.tables import softmax
from nx_treessl.algorithms.automatic.prior import (
    KNEE,
    REGIMES,
    coupling,
    is_stretched,
    mixture_for,
    positive,
)
from nx_treessl.algorithms.automatic.problem import Context
from nx_treessl.algorithms.automatic.weights import fit_weights, seed_probabilities

from .tasks import BUDGETS

STEPS, BATCH = 450, 28
RATES = {"slopes": 0.015, "log_spread": 0.05, "log_odds": 0.1, "stretch": 0.015, "scale": 0.025}
# Penalties, chosen by cross-validation over graphs. There are only some twenty real ones.
LEVEL_DECAY, SLOPE_DECAY, SPREAD_DECAY, ODDS_DECAY, SCALE_DECAY = 2e-3, 1e-2, 3e-4, 1e-4, 1e-3
ACCURACY_WEIGHT = 2  # against the log-loss
LEAST_SPREAD = 0.02
LEAST_CHANCE = 3e-3  # so that a node that is hopelessly wrong pulls no further
SHARPNESS = 8  # of the smooth stand-in for the accuracy
WEIGHT_MEASURES = "constant", "many_neighbours", "narrow_features", "is_similarity_graph"
# The row of each regime's log-odds. "table" shares that of "features".
NAMES = [regime.name for regime in REGIMES]
ODDS_ROWS = np.array([NAMES.index("features" if name == "table" else name) for name in NAMES])


class Layout(NamedTuple):
    """What is fitted. Both lists of measures start with the constant."""

    families: tuple[str, ...]
    weight_measures: tuple[str, ...] = WEIGHT_MEASURES
    odds_measures: tuple[str, ...] = Context._fields

    @classmethod
    def of(cls, tasks):
        present = {member.family for task in tasks for member in task.problem.members}
        return cls(tuple(name for name in FAMILIES if name in present))

    @property
    def used(self):
        """Regimes × families."""
        return np.array([[r.weighs(FAMILIES[name]) for name in self.families] for r in REGIMES])


def starting_point(layout):
    """Each regime with a little weight on what it is about."""
    names = layout.families
    slopes = np.zeros((len(REGIMES), len(names), len(layout.weight_measures)))
    log_spread = np.full(slopes.shape[:2], -2.3)
    log_odds = np.zeros((len(REGIMES), len(layout.odds_measures)))
    for row, regime in enumerate(REGIMES):
        slopes[row, :, 0] = [-0.05 if FAMILIES[name].needs_holdout else 0.06 for name in names]
        if regime.name == "roles":
            slopes[row, :, 0] = [0.5 if name == "roles" else -0.15 for name in names]
            log_spread[row], log_odds[row, 0] = -1.5, -2
        elif regime.name == "columns":
            slopes[row, :, 0] = [(FAMILIES[name].default or [-0.15])[0] for name in names]
            log_odds[row, [0, layout.odds_measures.index("narrow_features")]] = -3, 3
        elif regime.name == "open":
            log_odds[row, 0] = -2
        elif "both" in regime.needs:
            log_odds[row, layout.odds_measures.index("features_follow_links")] = 3
    return {
        "slopes": slopes,
        "log_spread": log_spread,
        "log_odds": log_odds,
        "stretch": np.array([0.25, 0.2]),
        # Without and with a holdout. It stands in for the calibration, which is fitted later.
        "scale": np.zeros((2, len(layout.weight_measures))),
    }


def as_prior(free, layout):
    cells = np.dstack([free["slopes"], LEAST_SPREAD + np.exp(free["log_spread"])])
    regimes = {
        regime.name: {
            "log_odds": free["log_odds"][ODDS_ROWS[row]],
            "weights": {layout.families[at]: cells[row, at] for at in np.flatnonzero(used)},
        }
        for row, (regime, used) in enumerate(zip(REGIMES, layout.used, strict=True))
    }
    return {
        "odds_measures": layout.odds_measures,
        "weight_measures": layout.weight_measures,
        "stretch": free["stretch"],
        "regimes": regimes,
    }


def loss_and_slope(logits, truth):
    """The log-loss less a smooth stand-in for the accuracy, and its slope in the logits."""
    nodes, marks = np.flatnonzero(truth >= 0), np.zeros_like(logits)
    marks[truth[nodes], nodes] = 1
    chances = softmax(logits, axis=0)
    right = (chances * marks).sum(axis=0)
    slope = (chances - marks) * right / (right + LEAST_CHANCE)
    # The stand-in is blind to the scale of the logits, so as not to skew it.
    centred = logits - logits.mean(axis=0)
    size = np.sqrt((centred**2).sum() / len(truth) + 1e-3)
    sharp = softmax(SHARPNESS * centred / size, axis=0)
    hits = (sharp * marks).sum(axis=0)
    gain = (marks - sharp) * hits * SHARPNESS / size
    gain -= centred * (gain * centred).sum() / (len(truth) * size**2)
    loss = -np.log(right + LEAST_CHANCE).sum() - ACCURACY_WEIGHT * hits.sum()
    unit = len(truth) * np.log(len(logits) + 1)
    return loss / unit, (slope - ACCURACY_WEIGHT * gain) / unit


def known_offsets(task):
    """Stands in for the estimate of the class shares."""
    return BUDGETS[task.budget].shares_known * np.log(task.shares)[:, None]


def add_gradient(free, layout, prior, task, weight, gradient):
    """Add the task's slopes in `free`, times `weight`, and return its loss."""
    problem, has_holdout = task.problem, int(task.problem.has_holdout)
    measures = problem.context.select(layout.weight_measures)
    mixture = mixture_for(prior, problem)
    posterior = fit_weights(mixture, problem.hidden, problem.labels)
    rows = [REGIMES.index(regime) for regime in mixture.regimes]
    families = np.array([member.family for member in problem.members])
    shares = np.array([member.share for member in problem.members])
    to_family = (families[:, None] == np.array(layout.families)) * shares[:, None]
    scale = np.exp(free["scale"][has_holdout] @ measures)
    logits = scale * np.tensordot(posterior.weights.astype(np.float32), task.evidence, 1)
    loss, by_logit = loss_and_slope(logits + known_offsets(task), task.truth)
    by_logit *= weight
    gradient["scale"][has_holdout] += (by_logit * logits).sum() * measures
    by_weight = scale * np.tensordot(task.evidence, by_logit.astype(np.float32), 2)
    by_odds = posterior.beliefs * ((posterior.modes - posterior.weights) @ by_weight)
    gradient["log_odds"][ODDS_ROWS[rows]] += np.outer(
        by_odds, problem.context.select(layout.odds_measures)
    )
    by_mean = np.outer(posterior.beliefs, by_weight)
    if has_holdout:
        sources = [FAMILIES[name].source for name in families]
        by_mean -= by_odds[:, None] * _curvature_slope(posterior, problem) / 2
        by_mean, by_covariance = _through_posterior(mixture, posterior, by_mean, by_odds)
        by_covariance *= is_stretched(mixture.regimes)[:, None, None]
        stretched = by_covariance * coupling(prior["stretch"], sources)
        by_mean += 2 * np.einsum("rij,rj->ri", stretched, mixture.means)
        growth = np.exp(free["log_spread"][rows])
        by_variance = np.einsum("rii->ri", by_covariance) @ to_family
        gradient["log_spread"][rows] += by_variance * 2 * (LEAST_SPREAD + growth) * growth
        by_coupling = np.einsum("rij,ri,rj->ij", by_covariance, mixture.means, mixture.means)
        for at, unit in enumerate(np.eye(2)):
            pattern = coupling(unit, sources)
            gradient["stretch"][at] += 2 * free["stretch"][at] * (by_coupling * pattern).sum()
    bend = expit(KNEE * free["slopes"][rows] @ measures)
    gradient["slopes"][rows] += (by_mean @ to_family * bend)[:, :, None] * measures
    return loss


def _curvature_slope(posterior, problem):
    """Regimes × members: the slope in the mode of the log-determinant of the curvature."""
    hidden = problem.hidden
    logits = np.tensordot(posterior.modes.astype(np.float32), hidden, 1)
    chances = seed_probabilities(logits, problem.labels)
    centred = hidden - np.einsum("jks,rks->rjs", hidden, chances)[:, :, None]
    centred = centred.reshape(*posterior.modes.shape, -1)
    variances = (posterior.covariances.astype(np.float32) @ centred * centred).sum(axis=1)
    return (centred @ (variances * chances.reshape(len(chances), -1))[:, :, None])[:, :, 0]


def _through_posterior(mixture, posterior, by_mode, by_evidence):
    """From slopes in the modes and log marginal likelihoods to those in the prior's moments."""
    precisions = np.linalg.inv(mixture.covariances)
    pull = np.einsum("rij,rj->ri", precisions, posterior.modes - mixture.means)
    give = np.einsum("rij,rj->ri", precisions @ posterior.covariances, by_mode)
    through_mode = give[:, :, None] * pull[:, None]
    fit = pull[:, :, None] * pull[:, None] + precisions @ posterior.covariances @ precisions
    by_covariance = through_mode + through_mode.transpose(0, 2, 1)
    by_covariance += by_evidence[:, None, None] * (fit - precisions)
    return give + by_evidence[:, None] * pull, by_covariance / 2


def penalties(free):
    gradient = {name: np.zeros_like(value) for name, value in free.items()}
    level = free["slopes"][..., 0]  # measured once it is bent, so that it may sink to nothing
    gradient["slopes"] = 2 * SLOPE_DECAY * free["slopes"]
    gradient["slopes"][..., 0] = 2 * LEVEL_DECAY * positive(level) * expit(KNEE * level)
    gradient["log_spread"] = 2 * SPREAD_DECAY * np.exp(2 * free["log_spread"])
    gradient["log_odds"] = 2 * ODDS_DECAY * free["log_odds"]
    gradient["scale"] = 2 * SCALE_DECAY * free["scale"]
    gradient["scale"][:, 0] *= 100
    return gradient


def fit_regimes(tasks, layout=None, steps=STEPS, seed=0):
    """By Adam, on batches of tasks. Slopes of the cells that a regime does not use are idle."""
    layout = layout or Layout.of(tasks)
    rng, free = np.random.default_rng(seed), starting_point(layout)
    weights = np.array([task.weight for task in tasks]) / sum(task.weight for task in tasks)
    chances = weights**0.5 / (weights**0.5).sum()
    momentum, size = (dict.fromkeys(free, 0.0) for _ in range(2))
    for step in range(1, steps + 1):
        prior, gradient = as_prior(free, layout), penalties(free)
        for at in rng.choice(len(tasks), BATCH, p=chances):
            weight = weights[at] / chances[at] / BATCH
            add_gradient(free, layout, prior, tasks[at], weight, gradient)
        pace = (1 + np.cos(np.pi * step / steps)) / 2 * np.sqrt(1 - 0.98**step) / (1 - 0.85**step)
        for name, slope in gradient.items():
            momentum[name] = 0.85 * momentum[name] + 0.15 * slope
            size[name] = 0.98 * size[name] + 0.02 * slope**2
            free[name] -= pace * RATES[name] * momentum[name] / (np.sqrt(size[name]) + 5e-5)
    return as_prior(free, layout)
