"""What both kinds of evaluation share: the folds, and where hidden nodes rank."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from ...graph import PreparedGraph
from ...keys import node_keys
from ...labels import Seeds
from ...prediction.folds import deal_folds
from ...runtime.progress import on_progress, tracked

T = TypeVar("T")

FOLDS = 10


def cross_validate(
    graph: PreparedGraph, seeds: Seeds, count: int, seed: int, run: Callable[[Seeds], T]
) -> Iterator[tuple[np.ndarray, T]]:
    """For each fold, the seeds that it hides and `run` of the others. A lone label stays."""
    fold = deal_folds(seeds.labels, count, node_keys(graph)[seeds.nodes], seed)
    testable = np.bincount(seeds.labels)[seeds.labels] > 1
    numbers = np.unique(fold[testable])
    for number in tracked("Cross-validating", numbers, len(numbers)):
        hidden = testable & (fold == number)
        with on_progress(lambda *_: None):
            result = run(seeds.only(~hidden))
        yield hidden, result


def average_precision(depths: np.ndarray, share: float) -> float:
    """Of a ranking in which a class has `share` of the nodes, and its hidden members these
    `depths`. Down to each of them, the precision is share × recall / depth."""
    recall = np.arange(1, len(depths) + 1) / (len(depths) + 1)
    precision = share * recall / np.maximum(np.sort(depths), 1e-12)
    return float(np.minimum(precision, 1).mean())
