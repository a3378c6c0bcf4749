"""The harmonic function on a forest, exactly, in two passes."""

from typing import NamedTuple

import numpy as np

from ..runtime.jit import compiled
from .forest import Forest


class TreeVotes(NamedTuple):
    """One tree's scores: node v has ``values[row[v]]``. Many nodes share a row."""

    row: np.ndarray
    values: np.ndarray

    def add_to(self, scores: np.ndarray, nodes: np.ndarray | None) -> None:
        _add_rows(self.row if nodes is None else self.row[nodes], self.values, scores)


def harmonic(
    forest: Forest, seeds: np.ndarray, labels: np.ndarray, n_classes: int, rng: object = None
) -> TreeVotes:
    """The chance that a walk on the tree from each node first meets a seed of each class."""
    grounding = _grounding(forest, seeds)
    # A subtree with no seed takes its parent's values, so only the others get a row.
    rows = (grounding > 0).cumsum(dtype=np.int32)
    values = np.zeros((rows[-1] + 1, n_classes))
    values[rows[forest.place[seeds]], labels] = 1
    _interpolate(forest, grounding, rows, values)
    return TreeVotes(rows[forest.place], values)


def first_meetings(forest: Forest, seeds: np.ndarray, root: int) -> np.ndarray:
    """The chance that a walk from the node `root`, a root of `forest`, meets each seed first."""
    flow = np.zeros(len(forest.parent))
    flow[forest.place[root]] = 1
    _divide_flow(forest, _grounding(forest, seeds), flow)
    return flow[forest.place[seeds]]


def _grounding(forest: Forest, seeds: np.ndarray) -> np.ndarray:
    """The conductance from each place down to the seeds of its subtree; infinite at seeds."""
    grounding = np.zeros(len(forest.parent))
    grounding[forest.place[seeds]] = np.inf
    _ground(forest, grounding)
    return grounding


@compiled
def _ground(forest: Forest, grounding: np.ndarray) -> None:
    for place in range(len(grounding) - 1, -1, -1):
        if grounding[place] and forest.parent[place] >= 0:
            grounding[forest.parent[place]] += 1 / (forest.resistance[place] + 1 / grounding[place])


@compiled
def _interpolate(
    forest: Forest, grounding: np.ndarray, rows: np.ndarray, values: np.ndarray
) -> None:
    for place in range(len(rows) - 1, -1, -1):  # each row becomes its subtree's own average
        parent = forest.parent[place]
        if grounding[place] and parent >= 0:
            share = 1 / (forest.resistance[place] + 1 / grounding[place]) / grounding[parent]
            for k in range(values.shape[1]):
                values[rows[parent], k] += share * values[rows[place], k]
    for place in range(len(rows)):
        parent = forest.parent[place]
        if not grounding[place]:
            rows[place] = rows[parent] if parent >= 0 else 0
        elif parent >= 0:
            ratio = forest.resistance[place] * grounding[place]
            above, own = 1 / (1 + ratio), 1 / (1 + 1 / ratio)
            for k in range(values.shape[1]):
                values[rows[place], k] = (
                    own * values[rows[place], k] + above * values[rows[parent], k]
                )


@compiled
def _divide_flow(forest: Forest, grounding: np.ndarray, flow: np.ndarray) -> None:
    for place in range(len(flow)):
        parent = forest.parent[place]
        if grounding[place] and parent >= 0:
            branch = 1 / (forest.resistance[place] + 1 / grounding[place])
            flow[place] = flow[parent] * branch / grounding[parent]


@compiled
def _add_rows(rows: np.ndarray, values: np.ndarray, scores: np.ndarray) -> None:
    for node in range(len(rows)):
        for k in range(values.shape[1]):
            scores[node, k] += values[rows[node], k]
