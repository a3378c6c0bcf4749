"""Evidence from the labelled nodes one or two links away."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

import numpy as np

from .family import Family, single
from .tables import TINY
from .trial import Trial, shared

_OUT, _IN = 0, 1


@shared
def adjacent_marks(trial: Trial) -> np.ndarray:
    return trial.plain.sent_from(trial.seeds.nodes, trial.marks())


@shared
def _directed(trial: Trial) -> list[np.ndarray]:
    """The seeds that each node links to, and those that link to it."""
    directions, marks = trial.inputs.views.directions, trial.marks()
    return [links.sent_from(trial.seeds.nodes, marks) for links in directions[::-1]]


@shared
def _two_hops(trial: Trial) -> np.ndarray:
    return _log_ratio(trial.plain.total(adjacent_marks(trial) / trial.plain.degrees))


@shared
def _adjacent_votes(trial: Trial) -> np.ndarray:
    return _votes(trial, adjacent_marks(trial))


def _close_seeds(trial: Trial) -> np.ndarray:
    return _log_ratio(trial.plain.sent_from(trial.seeds.nodes, trial.marks() / trial.plain.degrees))


# Each of the directed families is what direction adds to its undirected twin.


def _one_way(direction: int, trial: Trial) -> np.ndarray:
    return _votes(trial, _directed(trial)[direction]) - _adjacent_votes(trial)


def _there_and_back(direction: int, trial: Trial) -> np.ndarray:
    there, back = (trial.inputs.views.directions[at] for at in (direction, 1 - direction))
    return _log_ratio(there.total(_directed(trial)[1 - direction] / back.degrees)) - _two_hops(
        trial
    )


def _votes(trial: Trial, marks: np.ndarray) -> np.ndarray:
    """Each class's share of the marks, as if half of the largest mark had abstained."""
    abstaining = np.float32(0.5 * trial.counts.mean() / trial.counts.min())
    return 3 * marks / (marks.sum(axis=1, keepdims=True) + abstaining)


def _log_ratio(values: np.ndarray) -> np.ndarray:
    return np.log1p(values / (0.5 * values.mean() + TINY))


def _directed_family(name: str, sentence: str, table: Callable[[Trial], np.ndarray]) -> Family:
    return single(
        name, sentence, "links", table, needs_holdout=True, applies=attrgetter("is_directed")
    )


FAMILIES = [
    single("adjacent_seeds", "the labelled nodes among its neighbours", "links", _adjacent_votes),
    single("close_seeds", "labelled neighbours that have few other links", "links", _close_seeds),
    single("two_hops", "the labelled nodes two links away", "links", _two_hops, needs_holdout=True),
    _directed_family("out_links", "the labelled nodes that it links to", partial(_one_way, _OUT)),
    _directed_family("in_links", "the labelled nodes that link to it", partial(_one_way, _IN)),
    _directed_family(
        "same_targets", "labelled nodes that link where it does", partial(_there_and_back, _OUT)
    ),
    _directed_family(
        "same_sources", "labelled nodes linked from where it is", partial(_there_and_back, _IN)
    ),
]
