"""Fitted trees as plain arrays: their scores for any rows, and the splits that one row meets."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from ....runtime.jit import compiled
from ....runtime.threads import checkpoint, each

_ROWS_IN_TASK = 2**14
_ROWS_IN_STEP = 128  # go down a tree together, so that none waits for its own last step


class Ensemble(NamedTuple):
    """Trees whose leaves add up to a score for each class. Their nodes are numbered together."""

    roots: np.ndarray
    depths: np.ndarray
    inputs: np.ndarray  # by node, the one that it splits on
    thresholds: np.ndarray
    children: np.ndarray  # nodes × 2; a leaf's are itself
    values: np.ndarray  # nodes × classes; an inner node has the mean of its training rows' leaves
    hidden: np.ndarray  # each training row's scores, from the trees that did not see it

    @classmethod
    def of(cls, trees: list[Any], leaf_values: list[np.ndarray], hidden: np.ndarray) -> Self:
        """From scikit-learn's tree structures, and for each a table of its nodes × classes."""

        def joined(name: str) -> np.ndarray:
            return np.concatenate([getattr(tree, name) for tree in trees])

        counts = np.array([tree.node_count for tree in trees])
        roots, depths = counts.cumsum() - counts, np.array([tree.max_depth for tree in trees])
        children = np.c_[joined("children_left"), joined("children_right")]
        is_leaf, values = children[:, :1] < 0, np.concatenate(leaf_values, dtype=np.float32)
        itself = np.arange(len(children))[:, None]
        children = np.where(is_leaf, itself, children + roots.repeat(counts)[:, None])
        # Nodes are numbered depth first, so each one's leaves lie between it and its last.
        lasts, sizes = children[:, 1], joined("n_node_samples")[:, None]
        for _ in range(int(depths.max()).bit_length()):
            lasts = lasts[lasts]
        totals = np.vstack([0 * values[:1], (values * sizes * is_leaf).cumsum(axis=0)])
        means = np.where(is_leaf, values, (totals[lasts + 1] - totals[:-1]) / sizes)
        inputs = np.maximum(joined("feature"), 0).astype(np.uint32)
        nodes = inputs, joined("threshold"), children.astype(np.uint32), means.astype(np.float32)
        return cls(roots, depths, *nodes, hidden)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Rows × classes."""
        scores = np.zeros((len(rows), self.values.shape[1]), np.float32)

        def score(start: int) -> None:
            checkpoint()
            part = slice(start, start + _ROWS_IN_TASK)
            _add_leaves(*self[:-1], rows[part], np.empty(_ROWS_IN_STEP, np.uint32), scores[part])

        each(score, range(0, len(rows), _ROWS_IN_TASK))
        return scores

    def splits(self, row: np.ndarray, label: int, rival: int) -> Iterator[tuple[int, float, float]]:
        """The splits that `row` meets: the input, its threshold, and the change in the margin."""
        nodes, margins = self.roots, self.values[:, label] - self.values[:, rival]
        while len(nodes := nodes[self.children[nodes, 0] != nodes]):
            inputs, thresholds = self.inputs[nodes], self.thresholds[nodes]
            below = self.children[nodes, (row[inputs] > thresholds).astype(int)]
            yield from zip(inputs, thresholds, margins[below] - margins[nodes], strict=True)
            nodes = below


@compiled
def _add_leaves(
    roots: np.ndarray,
    depths: np.ndarray,
    inputs: np.ndarray,
    thresholds: np.ndarray,
    children: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    nodes: np.ndarray,
    scores: np.ndarray,
) -> None:
    for start in range(0, len(rows), len(nodes)):
        some, sums = rows[start : start + len(nodes)], scores[start : start + len(nodes)]
        for tree in range(len(roots)):
            nodes[:] = roots[tree]
            for _ in range(depths[tree]):
                for at in range(len(some)):
                    node = nodes[at]
                    nodes[at] = children[node, np.uint8(some[at, inputs[node]] > thresholds[node])]
            for k in range(values.shape[1]):
                for at in range(len(some)):
                    sums[at, k] += values[nodes[at], k]
