"""The weight of sentences and embeddings beside a table's other columns.

Two texts on one subject share few words, so they are only a little nearer than any two. Two rows
of one category are as near as can be. Left alone, a few categories would decide every distance.
"""

from typing import Any

import numpy as np
import pyarrow.compute as pc
import scipy.sparse as sp

_SENTENCE = 3  # spaces; shorter texts are names, which are seldom the main thing
EMBEDDING = 16  # entries; shorter vectors are a few measures
_CATEGORIES_PER_TEXT = 12  # with fewer, a ticket's nearest rows went by its channel and priority


def is_content(block: Any, values: Any) -> bool:
    """Whether a column of these values, encoded by this block, is of sentences or embeddings."""
    if block.used_as == "text":
        return bool(pc.mean(pc.count_substring(values, " ")).as_py() >= _SENTENCE)
    return isinstance(values, np.ndarray) and values.shape[1] >= EMBEDDING


def balance(blocks: list[Any], are_content: list[bool], are_measures: list[bool]) -> list[float]:
    """A factor for each block. Content varies as much as all measures do, and categories less."""
    if len(blocks) == 1 or not any(are_content):
        return [1.0] * len(blocks)
    variances = np.array([_variance(block) or 1 for block in blocks])
    content = max(variances[np.array(are_measures) & ~np.array(are_content)].sum(), 1)
    others = np.where(are_measures, 1, min(content / _CATEGORIES_PER_TEXT, 1))
    return np.sqrt(np.where(are_content, content / variances, others)).tolist()


def _variance(block: Any) -> float:
    """The sum of its columns' variances."""
    cells, mean = block.data if sp.issparse(block) else block, block.mean(axis=0, dtype=np.float64)
    return max(float(np.square(cells).sum(dtype=np.float64) / block.shape[0] - mean @ mean), 0)
