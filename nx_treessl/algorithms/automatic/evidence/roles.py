"""Evidence for classes that are roles: their members link alike, but not with each other."""

import numpy as np

from ....graph import PreparedGraph
from ....links import views_of
from .family import single
from .tables import TINY, centred, directions
from .trial import Trial
from .walks import first_guess, guess_from

_WALKS, _ROUNDS = 3, 4


def _degree(trial: Trial) -> np.ndarray:
    """Linear discriminants of the degrees, shrunk where a class has few seeds."""
    graph, seeds = trial.inputs.walked, trial.seeds
    profile, precision = graph.cached("degree profile", lambda: _degree_profile(graph))
    sums = [np.bincount(seeds.labels, column[seeds.nodes], len(trial.counts)) for column in profile]
    means = (np.array(sums) / (trial.counts + 2)).T
    slopes = (means @ precision).astype(np.float32)
    return (slopes @ profile).T - 0.5 * (means * slopes).sum(axis=1).astype(np.float32)


def _degree_profile(graph: PreparedGraph) -> tuple[np.ndarray, np.ndarray]:
    """A node's degrees and its neighbours', standardized, and their shrunk inverse covariance."""
    views = views_of(graph)
    own = [np.log1p(links.degrees) for links in views.directions]
    profile = np.hstack([*own, views.plain.mean(np.log1p(views.plain.degrees))]).T.astype(float)
    profile -= profile.mean(axis=1, keepdims=True)
    profile /= profile.std(axis=1, keepdims=True) + 1e-2
    covariance = profile @ profile.T / len(graph) + 0.2 * np.eye(len(profile))
    return np.ascontiguousarray(profile, np.float32), np.linalg.inv(covariance)


def _block_model(trial: Trial) -> np.ndarray:
    """A few rounds of fitting which classes link with which."""
    if trial.settings.is_homophilous:  # then this is as good a start, and saves most of the time
        guess = first_guess(trial).copy(order="F")
    else:
        guess = guess_from(trial, directions(_even_walks(trial), trial.n_reachable))
    for _ in range(_ROUNDS - 1):
        likelihood = _link_likelihood(trial, guess)
        guess += guess_from(trial, directions(likelihood, trial.n_reachable))
        guess /= 2
    return np.arcsinh(_link_likelihood(trial, guess))


def _even_walks(trial: Trial) -> np.ndarray:
    """Walks that go out along a link and back along another, to nodes with like neighbours."""
    degrees, ways = trial.plain.degrees, trial.inputs.views.directions
    walk, total = centred(trial.marks()) / degrees, np.float32(0)
    for _ in range(_WALKS):
        walk = sum(
            there.total(back.mean(walk)) for there, back in zip(ways, ways[::-1], strict=True)
        )
        walk /= degrees
        walk /= np.abs(walk).mean() + TINY
        total = total + walk
    return np.asarray(total)


def _link_likelihood(trial: Trial, guess: np.ndarray) -> np.ndarray:
    """How well each node's neighbours match the neighbours of each class."""
    total = np.float32(0)
    for links in trial.inputs.views.directions:
        around = links.total(guess)
        between = (guess.T @ around).astype(np.float64) + 1e-9
        between += between.sum(axis=0) / between.sum() * len(between) / 2  # half a link a pair
        logs = np.log(between / between.sum(axis=1, keepdims=True))
        total = total + ((logs - logs.mean(axis=0)).astype(np.float32) @ around.T).T
    return np.asarray(total)


FAMILIES = [
    single(
        "degree", "how many links it and its neighbours have", "links", _degree, needs_holdout=True
    ),
    single(
        "roles",
        "which classes each class tends to link with",
        "links",
        _block_model,
        needs_holdout=True,
    ),
]
