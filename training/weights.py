"""Fit the regimes, so that the posterior on a task's hidden seeds best predicts its other nodes.

The posterior is the product's own. Only its derivatives are written here: those of the mode by
implicit differentiation, and those of Laplace's marginal likelihood.
"""

import numpy as np
from scipy.special import expit

from nx_treessl.algorithms.automatic.evidence import KINDS
from nx_treessl.algorithms.automatic.evidence.tables import softmax
from nx_treessl.algorithms.automatic.prior import (
    KNEE,
    REGIMES,
    WEIGHT_CONTEXT,
    Context,
    coupling,
    mixture_for,
    positive,
)
from nx_treessl.algorithms.automatic.weights import fit_weights

from .tasks import BUDGETS

STEPS, BATCH = 450, 28
RATES = {"slopes": 0.015, "log_spread": 0.05, "log_odds": 0.1, "stretch": 0.015, "scale": 0.025}
# Penalties, chosen by cross-validation over graphs. There are only some twenty real ones.
LEVEL_DECAY, SLOPE_DECAY, SPREAD_DECAY, ODDS_DECAY, SCALE_DECAY = 2e-3, 1e-2, 3e-4, 1e-4, 1e-3
ACCURACY_WEIGHT = 2  # against the log-loss
LEAST_SPREAD = 0.02
NAMES = [name for name, kind in KINDS.items() if kind.source != "prior"]
USED = np.array([[KINDS[name].source in regime.uses for name in NAMES] for regime in REGIMES])


def starting_point():
    """Each regime with a little weight on what it is about."""
    slopes = np.zeros((len(REGIMES), len(NAMES), WEIGHT_CONTEXT))
    log_spread = np.full(USED.shape, -2.3)
    log_odds = np.zeros((len(REGIMES), len(Context._fields)))
    for row, regime in enumerate(REGIMES):
        slopes[row, :, 0] = [-0.05 if KINDS[name].needs_check else 0.06 for name in NAMES]
        if regime.name == "roles":
            slopes[row, :, 0] = [0.5 if name == "roles" else -0.15 for name in NAMES]
            log_spread[row], log_odds[row, 0] = -1.5, -2
        elif regime.name in ("weak", "weak features", "silent"):
            slopes[row, :, 0], log_spread[row], log_odds[row, 0] = -0.2, -3.5, -1
        elif regime.name == "open":
            log_odds[row, 0] = -2
        elif "both" in regime.needs:
            log_odds[row, Context._fields.index("features_follow_links")] = 3
    return {
        "slopes": slopes,
        "log_spread": log_spread,
        "log_odds": log_odds,
        "stretch": np.array([0.25, 0.2]),
        "scale": np.zeros((2, WEIGHT_CONTEXT)),  # stands in for the calibration, which comes later
    }


def as_prior(free):
    spreads = LEAST_SPREAD + np.exp(free["log_spread"])
    cells = np.dstack([free["slopes"], spreads])
    regimes = {
        regime.name: {
            "log_odds": free["log_odds"][row],
            "weights": {
                name: cells[row, at]
                for at, name in enumerate(NAMES)
                if USED[row, at] and (regime.checked or not KINDS[name].needs_check)
            },
        }
        for row, regime in enumerate(REGIMES)
    }
    return {"stretch": free["stretch"], "regimes": regimes}


def loss_slope(logits, truth):
    """The slope in the logits of the log-loss, less a smooth stand-in for the accuracy."""
    nodes, marks = np.flatnonzero(truth >= 0), np.zeros_like(logits)
    marks[truth[nodes], nodes] = 1
    chances = softmax(logits, axis=0)
    right = (chances * marks).sum(axis=0)
    slope = (chances - marks) * right / (right + 3e-3)
    # The stand-in is blind to the scale of the logits, so as not to skew it.
    centred = logits - logits.mean(axis=0)
    size = np.sqrt((centred**2).sum() / len(truth) + 1e-3)
    sharp = softmax(8 * centred / size, axis=0)
    gain = (marks - sharp) * (sharp * marks).sum(axis=0) * 8 / size
    gain -= centred * (gain * centred).sum() / (len(truth) * size**2)
    return (slope - ACCURACY_WEIGHT * gain) / len(truth) / np.log(len(logits) + 1)


def add_gradient(free, prior, task, weight, gradient):
    problem, context = task.problem, np.array(task.problem.context)
    near, checked = context[:WEIGHT_CONTEXT], int(problem.checked)
    mixture = mixture_for(prior, problem.kinds, problem.context, problem.checked)
    posterior = fit_weights(mixture, problem.hidden, problem.labels)
    rows = [REGIMES.index(regime) for regime in mixture.regimes]
    cells = np.ix_(rows, [NAMES.index(kind.name) for kind in problem.kinds])
    scale = np.exp(free["scale"][checked] @ near)
    logits = scale * np.tensordot(posterior.weights.astype(np.float32), task.evidence, 1)
    offsets = BUDGETS[task.budget].shares_known * np.log(task.shares)
    by_logit = weight * loss_slope(logits + offsets[:, None], task.truth)
    gradient["scale"][checked] += (by_logit * logits).sum() * near
    by_weight = scale * np.tensordot(task.evidence, by_logit.astype(np.float32), 2)
    by_odds = posterior.beliefs * ((posterior.modes - posterior.weights) @ by_weight)
    gradient["log_odds"][rows] += np.outer(by_odds, context)
    by_mean = np.outer(posterior.beliefs, by_weight)
    if checked:
        by_mean, by_covariance = _through_posterior(mixture, posterior, by_mean, by_odds)
        by_covariance *= USED[cells][:, :, None] * USED[cells][:, None]
        stretched = by_covariance * coupling(prior, problem.kinds)
        by_mean += 2 * np.einsum("rij,rj->ri", stretched, mixture.means)
        growth = np.exp(free["log_spread"][cells])
        by_variance = np.einsum("rii->ri", by_covariance)
        gradient["log_spread"][cells] += by_variance * 2 * (LEAST_SPREAD + growth) * growth
        by_coupling = np.einsum("rij,ri,rj->ij", by_covariance, mixture.means, mixture.means)
        for at, unit in enumerate(np.eye(2)):
            pattern = coupling({"stretch": unit}, problem.kinds)
            gradient["stretch"][at] += 2 * free["stretch"][at] * (by_coupling * pattern).sum()
    bend = expit(KNEE * free["slopes"][cells] @ near) * USED[cells]
    gradient["slopes"][cells] += (by_mean * bend)[:, :, None] * near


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


def fit_regimes(tasks, seed=0):
    """By Adam, on batches of tasks."""
    rng, free = np.random.default_rng(seed), starting_point()
    weights = np.array([task.weight for task in tasks]) / sum(task.weight for task in tasks)
    chances = weights**0.5 / (weights**0.5).sum()
    momentum, size = (dict.fromkeys(free, 0.0) for _ in range(2))
    for step in range(1, STEPS + 1):
        prior, gradient = as_prior(free), penalties(free)
        for at in rng.choice(len(tasks), BATCH, p=chances):
            add_gradient(free, prior, tasks[at], weights[at] / chances[at] / BATCH, gradient)
        pace = (1 + np.cos(np.pi * step / STEPS)) / 2 * np.sqrt(1 - 0.98**step) / (1 - 0.85**step)
        for name, slope in gradient.items():
            momentum[name] = 0.85 * momentum[name] + 0.15 * slope
            size[name] = 0.98 * size[name] + 0.02 * slope**2
            free[name] -= pace * RATES[name] * momentum[name] / (np.sqrt(size[name]) + 5e-5)
    return as_prior(free)
