"""Parts of the labels to hide in turn."""

import numpy as np


def deal_folds(groups: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """A fold for each member, dealt so that every group is spread evenly."""
    fold = np.empty(len(groups), np.int64)
    fold[np.lexsort((rng.random(len(groups)), groups))] = np.arange(len(groups)) % count
    return fold
