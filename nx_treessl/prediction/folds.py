"""Parts of the labels to hide in turn."""

import numpy as np


def deal_folds(groups: np.ndarray, count: int, nodes: np.ndarray, seed: int) -> np.ndarray:
    """A fold for each of `nodes`, dealt so that every group is spread evenly.

    A node's turn depends on itself alone, so one more label moves few others.
    """
    turns = np.random.default_rng(seed).random(nodes.max(initial=0) + 1)[nodes]
    fold = np.empty(len(groups), np.int64)
    fold[np.lexsort((turns, groups))] = np.arange(len(groups)) % count
    return fold
