"""How much each piece of evidence counts: a conditional logit, with a mixture as its prior."""

from typing import NamedTuple

import numpy as np

from .evidence.tables import softmax
from .prior import Mixture, Prior, mixture_for
from .problem import Problem

_NEWTON_STEPS, _HALVINGS = 30, 12
_CONVERGED = 0.02  # twice the log-likelihood that is left to gain
_HANDFUL = 4  # hidden seeds, at which half of the untested weights is still added


class Posterior(NamedTuple):
    """A Gaussian for each regime, by Laplace's approximation, and the belief in each."""

    beliefs: np.ndarray
    modes: np.ndarray
    covariances: np.ndarray

    @property
    def weights(self) -> np.ndarray:
        return self.beliefs @ self.modes


class Weighing(NamedTuple):
    """Logits are classes × nodes."""

    regime: str  # the most likely one
    weights: np.ndarray  # by member
    hidden_logits: np.ndarray  # each as if its own seed had not moved the weights
    sample_logits: np.ndarray


def weigh(prior: Prior, problem: Problem) -> Weighing:
    """The posterior mean of the weights, and the logits that follow."""
    mixture = mixture_for(prior, problem)
    posterior = fit_weights(mixture, problem.hidden, problem.labels)
    assumed = assumed_weights(prior, problem)
    weights = posterior.weights + assumed
    return Weighing(
        mixture.regimes[posterior.beliefs.argmax()].name,
        weights,
        left_out_logits(posterior, problem.hidden, problem.labels)
        + _logits(assumed, problem.hidden),
        _logits(weights, problem.sample),
    )


def assumed_weights(prior: Prior, problem: Problem) -> np.ndarray:
    """A fading part of the weights that would be assumed without a holdout.

    A handful of tests can all fail by bad luck, and must not turn the evidence around.
    """
    untested = mixture_for(prior, problem._replace(labels=problem.labels[:0]))
    fade = problem.has_holdout / (1 + (len(problem.labels) / _HANDFUL) ** 2)
    return np.asarray(fade * softmax(untested.log_odds) @ untested.means)


def fit_weights(prior: Mixture, evidence: np.ndarray, labels: np.ndarray) -> Posterior:
    """Update `prior` on hidden seeds, whose `evidence` is members × classes × seeds."""
    if not len(labels):
        return Posterior(softmax(prior.log_odds), prior.means, prior.covariances)
    precisions = np.linalg.inv(prior.covariances)
    seeds, cells = np.arange(len(labels)), evidence.reshape(len(evidence), -1)
    observed = evidence[:, labels, seeds].sum(axis=1, dtype=np.float64)

    def assess(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each regime: the cost, the seeds' probabilities, and the prior's gradient."""
        shares = seed_probabilities(_logits(weights, evidence), labels)
        pull = _times(precisions, weights - prior.means)
        misfit = -np.log(shares[:, labels, seeds] + 1e-30).sum(axis=1, dtype=np.float64)
        return misfit + ((weights - prior.means) * pull).sum(axis=1) / 2, shares, pull

    weights = prior.means
    cost, shares, pull = assess(weights)
    for _ in range(_NEWTON_STEPS):
        weighted = evidence * shares[:, None]
        expected = weighted.sum(axis=2)
        curvature = weighted.reshape(len(weights), *cells.shape) @ cells.T
        curvature -= expected @ expected.transpose(0, 2, 1)
        covariances = np.linalg.inv(curvature + precisions)
        gradient = expected.sum(axis=2, dtype=np.float64) - observed + pull
        step = _times(covariances, gradient)
        if (step * gradient).sum(axis=1).max() < _CONVERGED:
            break
        for _ in range(_HALVINGS):
            trial = assess(weights - step)
            if not (worse := trial[0] > cost + _CONVERGED).any():
                break
            step[worse] /= 2
        weights, (cost, shares, pull) = weights - step, trial
    volume = np.linalg.slogdet(covariances @ precisions)[1] / 2
    return Posterior(softmax(prior.log_odds + volume - cost), weights, covariances)


def left_out_logits(posterior: Posterior, evidence: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Classes × seeds: each seed's logits under the weights that the other seeds would give."""
    seeds, logits = np.arange(len(labels)), _logits(posterior.modes, evidence)
    shares = seed_probabilities(logits, labels)
    # One Newton step takes back what each seed pulled.
    pulls = np.einsum("jks,rks->rjs", evidence, shares) - evidence[:, labels, seeds]
    logits += np.einsum("jks,rjs->rks", evidence, (posterior.covariances @ pulls).astype("f4"))
    likelihoods = seed_probabilities(logits, labels)[:, labels, seeds]
    beliefs = posterior.beliefs[:, None] / (likelihoods + 1e-30)
    return np.einsum("rs,rks->ks", beliefs / beliefs.sum(axis=0), logits)


def _logits(weights: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    return np.tensordot(weights.astype(np.float32), evidence, 1)


def seed_probabilities(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    # People choose how many labels each class gets, so the evidence need not explain that.
    offsets = np.log(np.bincount(labels, minlength=logits.shape[1]) + 1e-9, dtype=np.float32)
    return softmax(logits + offsets[:, None], axis=1)


def _times(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return (matrices @ vectors[..., None])[..., 0]
