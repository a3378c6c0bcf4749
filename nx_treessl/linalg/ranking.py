"""The best column of each row, its lead over the next, and ties."""

from typing import NamedTuple

import numpy as np

from ..runtime.jit import compiled


class Ranking(NamedTuple):
    """By row."""

    choice: np.ndarray  # the first column level with the best, or -1 if the row is all zero
    lead: np.ndarray  # (best − second) / total
    tied: np.ndarray


def rank(values: np.ndarray, accuracy: np.ndarray | float) -> Ranking:
    """Rank non-negative `values`; two are level within `accuracy` times their row's total."""
    n = len(values)
    ranking = Ranking(np.full(n, -1, np.int32), np.zeros(n), np.zeros(n, bool))
    _rank(np.ascontiguousarray(values, np.float64), np.full(n, accuracy, np.float64), ranking)
    return ranking


@compiled
def _rank(values: np.ndarray, accuracy: np.ndarray, out: Ranking) -> None:
    for row in range(len(values)):
        best = second = total = 0.0
        choice = -1
        for column in range(values.shape[1]):
            value = values[row, column]
            total += value
            lesser = value if value < best else best
            second = lesser if lesser > second else second
            choice = column if value > best else choice
            best = value if value > best else best
        if choice < 0:
            continue
        level = best - accuracy[row] * total
        if second > 0 and second >= level:
            out.tied[row] = True
            choice = 0
            while values[row, choice] < level or values[row, choice] <= 0:
                choice += 1
        else:
            out.lead[row] = (best - second) / total
        out.choice[row] = choice
