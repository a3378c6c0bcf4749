"""Evidence from walks, for graphs in which linked nodes tend to be alike."""

import math
from typing import Any

import numpy as np

from ....labels import Seeds
from ...generalized import Generalized
from ...kinds import seeds_in_whole
from ..inputs import Inputs
from .family import single
from .spectral import spectral
from .tables import TINY, directions, log_shares, standardized
from .trial import Trial, shared

_TOLERANCE = 1e-5
_SHARPNESS = 4  # turns a row of length 1 into soft classes that are about as sure as is right
_LARGEST_LOGIT = 60  # its exponential fits in single precision
_HARMONIC_STEPS = 12  # enough to smooth the first guess, too few to drift to the commonest class
_SPECTRAL_SHARE = 0.7  # in the first guess, beside the 1 of PageRank


@shared
def possible(trial: Trial) -> np.ndarray | None:
    """Which classes have a seed in each node's component, or None if all do."""
    component, seeds = trial.inputs.graph.component, trial.seeds
    present = np.zeros((component.max() + 1, len(trial.counts)), bool)
    present[component[seeds.nodes], seeds.labels] = True
    return None if present.all() else np.asfortranarray(present[component])


def walks_from(inputs: Inputs, seeds: Seeds, **settings: Any) -> tuple[Generalized, Any]:
    """PageRank on the sharpened graph, which has all kinds of node, and our nodes' rows in it."""
    graph, sharpened = inputs.graph, inputs.views.sharpened
    if graph.kind is None:
        return Generalized(sharpened, seeds, **settings), slice(None)
    return Generalized(sharpened, seeds_in_whole(graph, seeds), **settings), graph.rows


@shared
def pagerank_shares(trial: Trial) -> np.ndarray:
    """Each class's share of a node's balanced PageRank."""
    model, rows = walks_from(trial.inputs, trial.seeds, tol=_TOLERANCE)
    values, _, accuracy, ranking = model.spread()
    shares = np.asfortranarray(values)
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
    # Make level scores equal, lest scaling turn the solver's error into evidence.
    level = shares[ranking.tied]
    best = level.max(axis=1, keepdims=True)
    shares[ranking.tied] = np.where(level >= best - accuracy[ranking.tied, None], best, level)
    return np.asfortranarray(shares[rows], np.float32)


@shared
def pagerank(trial: Trial) -> np.ndarray:
    shares, present = pagerank_shares(trial), possible(trial)
    if present is not None:  # the contest is among the classes of the component
        least = shares.min(axis=1, where=present, initial=1, keepdims=True)
        shares = np.where((present.sum(axis=1, keepdims=True) > 1) & ~present, least, shares)
    return directions(shares, trial.n_reachable)


@shared
def first_guess(trial: Trial) -> np.ndarray:
    """Soft classes from the links alone, which other evidence refines."""
    scores = pagerank(trial)
    if trial.settings.uses_spectrum:
        scores = directions(
            scores + _SPECTRAL_SHARE * standardized(spectral(trial)), trial.n_reachable
        )
    return guess_from(trial, scores)


def guess_from(trial: Trial, scores: np.ndarray) -> np.ndarray:
    """Soft classes from centred rows of about length 1."""
    logits = np.float32(_SHARPNESS * len(trial.counts) ** 0.25) * scores
    guess = np.exp(np.minimum(logits, _LARGEST_LOGIT, out=logits), out=logits)
    if (present := possible(trial)) is not None:
        guess *= present
    guess /= guess.sum(axis=1, keepdims=True) + TINY
    return trial.clamped(guess)


def _harmonic_steps(trial: Trial) -> int:
    """On a large graph, only as many as it takes to cross it, if its links were at random."""
    inputs, n = trial.inputs, len(trial.inputs.graph)
    if not inputs.is_large:
        return _HARMONIC_STEPS
    return min(math.ceil(math.log(n, max(inputs.views.n_entries / n, 2))), _HARMONIC_STEPS)


def _harmonic(trial: Trial) -> np.ndarray:
    guess = first_guess(trial)
    settled = trial.settle(guess, _harmonic_steps(trial))
    # Walks drift toward the class with most seeds, so each class keeps its guessed size.
    drift = (settled.sum(axis=0) - guess.sum(axis=0)) / trial.n_reachable
    settled -= drift * trial.reachable[:, None]
    settled *= 3
    return settled


@shared
def neighbours_guess(trial: Trial) -> np.ndarray:
    return trial.sharp.mean(first_guess(trial))


def log_pagerank(trial: Trial, nodes: np.ndarray | slice = slice(None)) -> np.ndarray:
    return log_shares(pagerank_shares(trial)[nodes], 0.02)


def _neighbours(trial: Trial) -> np.ndarray:
    return log_shares(neighbours_guess(trial), 0.1)


FAMILIES = [
    single("pagerank", "each class's share of the walks that reach it", "links", log_pagerank),
    single("harmonic", "the labelled nodes that a walk from it meets first", "links", _harmonic),
    single("neighbours", "the likely classes of its neighbours", "links", _neighbours),
]
