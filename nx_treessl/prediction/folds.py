"""Parts of the labels to hide in turn."""

import numpy as np

from ..keys import uniforms


def deal_folds(groups: np.ndarray, count: int, keys: np.ndarray, seed: int) -> np.ndarray:
    """A fold for each node with one of the `keys`, dealt so that every group is spread evenly.

    Neither the order of the nodes nor the numbers of the groups bear on it.
    """
    turns = uniforms(keys, seed)
    first_turns = np.ones(groups.max(initial=0) + 1)
    np.minimum.at(first_turns, groups, turns)
    fold = np.empty(len(groups), np.int64)
    fold[np.lexsort((turns, first_turns[groups]))] = np.arange(len(groups)) % count
    return fold
