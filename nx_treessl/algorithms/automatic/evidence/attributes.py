"""Evidence from the nodes' features, alone and together with the links."""

import numpy as np

from ..feature_views import Joint
from ..inputs import Inputs
from .family import single
from .tables import centred, log_shares, softmax, squashed, standardized
from .trial import Trial, shared
from .walks import pagerank

_PENALTY = 2.0  # as much as two labels' worth of rows; few labels need a firm hand
_SHARPNESS = 4  # turns standardized scores into soft classes
_BALANCE = 0.3  # small classes get this power of the weight that would balance the guesses
_SMOOTHED_PENALTY = 0.7  # averaging has taken out much of the noise
_SELF_TRAINING_ROUNDS, _ANCHOR = 3, 0.3  # the seeds' own fit keeps the rounds from drifting
_LINKS_SHARE = 0.5  # of the walks from the seeds in the first scores, beside the features' 1
_SPREAD_STEPS, _SPREAD_ALPHA = 6, 0.85


def _guess(trial: Trial, scores: np.ndarray) -> np.ndarray:
    return trial.clamped(softmax(np.float32(_SHARPNESS) * scores))


def _as_targets(guess: np.ndarray) -> np.ndarray:
    shares = guess.mean(axis=0)
    return (guess - shares) / shares**_BALANCE


def _learned_from(trial: Trial, guess: np.ndarray) -> np.ndarray:
    """Each node's scores by its features, learned from the guesses at all the other nodes."""
    return standardized(trial.features.refit(_as_targets(guess)))


def _by_terms(trial: Trial, targets: np.ndarray) -> np.ndarray:
    assert trial.features.terms is not None
    return standardized(trial.features.terms(targets))


def _spread(trial: Trial, scores: np.ndarray) -> np.ndarray:
    return squashed(trial.sharp.smooth(scores, _SPREAD_STEPS, _SPREAD_ALPHA), len(scores))


# From the features alone.


def _seed_ridge(trial: Trial) -> np.ndarray:
    return 5 * trial.features.own.fit_seeds(trial.seeds, _PENALTY)


@shared
def _self_trained(trial: Trial) -> np.ndarray:
    """Learn from the seeds along the broadest directions, then from the guesses of all nodes."""
    features = trial.features
    penalties = _PENALTY / (features.relative_variance + 1e-6)
    start = scores = standardized(features.own.fit_seeds(trial.seeds, penalties))
    for _ in range(_SELF_TRAINING_ROUNDS):
        learned = _learned_from(trial, _guess(trial, scores))
        scores = standardized(learned + _ANCHOR * start)
    return learned


def feature_guess(trial: Trial) -> np.ndarray:
    """Soft classes from the features alone."""
    return _guess(trial, _self_trained(trial))


def _seed_terms(trial: Trial) -> np.ndarray:
    return _by_terms(trial, centred(trial.marks()))


# From features and links together.


def _shared_ridge(trial: Trial) -> np.ndarray:
    return 3 * _joint(trial).shared.fit_seeds(trial.seeds, _PENALTY)


@shared
def _smoothed_ridge(trial: Trial) -> np.ndarray:
    return 3 * _joint(trial).smoothed.fit_seeds(trial.seeds, _SMOOTHED_PENALTY)


@shared
def _first_scores(trial: Trial) -> np.ndarray:
    return standardized(standardized(_smoothed_ridge(trial)) + _LINKS_SHARE * pagerank(trial))


@shared
def _second_scores(trial: Trial) -> np.ndarray:
    """What the features learn from the first scores of all nodes, spread along the links."""
    return _spread(trial, _learned_from(trial, _guess(trial, _first_scores(trial))))


@shared
def joint_guess(trial: Trial) -> np.ndarray:
    """Soft classes from links and features together."""
    return _guess(trial, standardized(_first_scores(trial) + _second_scores(trial)))


def _pseudo_label_ridge(trial: Trial) -> np.ndarray:
    return _learned_from(trial, joint_guess(trial))


def _smoothed_pseudo_labels(trial: Trial) -> np.ndarray:
    scores = standardized(_second_scores(trial) + _spread(trial, _self_trained(trial)))
    return _spread(trial, _learned_from(trial, _guess(trial, scores)))


def _pseudo_label_terms(trial: Trial) -> np.ndarray:
    return _by_terms(trial, _as_targets(_guess(trial, _first_scores(trial))))


def _neighbours(trial: Trial) -> np.ndarray:
    return log_shares(trial.sharp.mean(joint_guess(trial)), 0.1)


def _joint(trial: Trial) -> Joint:
    assert trial.features.joint is not None
    return trial.features.joint


def _has_terms(inputs: Inputs) -> bool:
    return inputs.features is not None and inputs.features.terms is not None


FAMILIES = [
    single("features", "its features, beside the labelled nodes'", "features", _seed_ridge),
    single("feature_clusters", "the cluster that its features fall in", "features", _self_trained),
    single(
        "terms",
        "words that it shares with labelled nodes",
        "features",
        _seed_terms,
        applies=_has_terms,
    ),
    single(
        "shared_features", "its features, where linked nodes tend to agree", "both", _shared_ridge
    ),
    single("nearby_features", "the features of the nodes around it", "both", _smoothed_ridge),
    single(
        "taught_features",
        "its features, beside those of each class's likely members",
        "both",
        _pseudo_label_ridge,
    ),
    # For faint links beside faint features, which the graphs of the prior's fit lack.
    single(
        "taught_nearby",
        "how typical of the class the nodes around it are",
        "both",
        _smoothed_pseudo_labels,
        default=(0.02, 0.45),
    ),
    single(
        "taught_terms",
        "words that it shares with each class's likely members",
        "both",
        _pseudo_label_terms,
        applies=_has_terms,
    ),
    single(
        "neighbours_by_features",
        "its neighbours' likely classes, given their features",
        "both",
        _neighbours,
    ),
]
