"""The attribute values and words that mark a class out."""

import math
import re

import numpy as np
import scipy.sparse as sp

from ...features import Features

_MARKS = 5
_LEAST_EFFECT = 0.4  # standard deviations between a class and the rest; less is hard to notice
_LEAST_SHARE, _LEAST_MEMBERS = 0.05, 2  # of a class, who must have a word or a value
_CHANCE = 0.2  # about how many marks a class may get by luck
_PART_OF_WORD = re.compile(r" has '(-\w+|\w+-)'$")  # good to learn from, but not to read


def find_marks(features: Features | None, labels: np.ndarray, count: int) -> list[list[str]]:
    """For each label below `count`, phrases for the columns in which it stands out most."""
    marks: list[list[str]] = [[] for _ in range(count)]
    if features is None or not features.names:
        return marks
    n, matrix = len(labels), sp.csr_array(features.matrix, dtype=np.float64)
    members = sp.csr_array((np.ones(n), (labels, np.arange(n))), (count + 1, n))[:count]
    is_measure = np.bincount(matrix.indices, matrix.data < 0, matrix.shape[1]) > 0
    # A word or a value is there or not; a measure, which is centred, is high or low.
    matrix.data = np.where(is_measure[matrix.indices], matrix.data, matrix.data > 0)
    mean = matrix.sum(axis=0) / n
    spread = np.sqrt(np.maximum(matrix.multiply(matrix).sum(axis=0) / n - mean**2, 1e-12))

    sums = (members @ matrix).tocoo()
    label, column = sums.row, sums.col
    size = members.sum(axis=1)[label]
    here, rest = sums.data / size, np.maximum(n - size, 1)
    effect = (here - mean[column]) * n / rest / spread[column]
    # How unlikely that is by luck, in nats: the tail of a normal law, or of a binomial one.
    surprise = np.where(
        is_measure[column],
        effect**2 * size * rest / n / 2,
        size * _bernoulli_kl(here, mean[column]) * n / rest,
    )
    is_common = (effect > 0) & (here >= _LEAST_SHARE) & (sums.data >= _LEAST_MEMBERS)
    telling = np.flatnonzero(
        (is_measure[column] | is_common)
        & (np.abs(effect) >= _LEAST_EFFECT)
        & (surprise >= math.log(len(mean) / _CHANCE))
    )
    for at in telling[np.argsort(-surprise[telling], kind="stable")].tolist():
        name = features.names[column[at]]
        if len(marks[label[at]]) < _MARKS and not _PART_OF_WORD.search(name):
            side = ("high " if effect[at] > 0 else "low ") if is_measure[column[at]] else ""
            marks[label[at]].append(side + name)
    return marks


def _bernoulli_kl(share: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """The Kullback–Leibler divergence of Bernoulli(`share`) from Bernoulli(`usual`), in nats."""
    share, usual = share.clip(1e-12, 1 - 1e-12), usual.clip(1e-12, 1 - 1e-12)
    return share * np.log(share / usual) + (1 - share) * np.log((1 - share) / (1 - usual))
