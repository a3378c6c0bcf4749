"""The Laplacian pseudoinverse G⁺ of a forest, from resistances in series."""

import numpy as np

from ..runtime.jit import compiled
from .forest import Forest, depths, roots, subtree_sizes, sum_downwards, sum_upwards


class TreeKernel:
    """G⁺ᵢⱼ = offsetᵢ + offsetⱼ + the depth of the lowest common ancestor, within a tree.

    This is Herbster's ½(G⁺ᵢᵢ + G⁺ⱼⱼ − r(i, j)), with r(i, j) written through depths. All
    arrays and arguments are by place.
    """

    def __init__(self, forest: Forest) -> None:
        self.forest, self.depth, self.root = forest, depths(forest), roots(forest)
        sizes = subtree_sizes(forest)
        share = sizes / sizes[self.root]
        # The mean, over the tree, of the depth of a place's common ancestor with each node.
        mean_depth = forest.resistance * share
        overall = np.bincount(self.root, mean_depth * share, len(sizes))
        sum_downwards(forest.parent, mean_depth[:, None])
        self.offset = overall[self.root] / 2 - mean_depth

    def diagonal(self) -> np.ndarray:
        return 2 * self.offset + self.depth

    def row(self, place: int) -> np.ndarray:
        unit = np.zeros((len(self.depth), 1))
        unit[place] = 1
        return self.times(unit)[:, 0]

    def times(self, vectors: np.ndarray) -> np.ndarray:
        """G⁺ @ `vectors` in two passes, overwriting them."""
        is_root = np.flatnonzero(self.forest.parent < 0)
        weighted = vectors * self.offset[:, None]
        sum_upwards(self.forest.parent, weighted)
        sum_upwards(self.forest.parent, vectors)
        totals = vectors[self.root]
        vectors *= self.forest.resistance[:, None]
        vectors[is_root] = weighted[is_root]
        sum_downwards(self.forest.parent, vectors)
        totals *= self.offset[:, None]
        vectors += totals
        return vectors

    def block(self, places: np.ndarray) -> np.ndarray:
        """The rows and columns `places` in O(n + m²). The forest must be `depth_first`."""
        order = np.argsort(places, kind="stable")
        ordered = places[order]
        meeting = np.empty(len(places))
        _meeting_depths(self.forest.parent, self.depth, ordered, meeting)
        block = np.zeros((len(places), len(places)))
        at = self.root[ordered], self.offset[ordered], self.depth[ordered]
        _fill_block(*at, meeting, np.argsort(order), np.empty(len(places)), block)
        return block


@compiled
def _meeting_depths(
    parent: np.ndarray, depth: np.ndarray, ordered: np.ndarray, meeting: np.ndarray
) -> None:
    """The depth of each place's common ancestor with the one before it."""
    for at in range(1, len(ordered)):
        ancestor = ordered[at]
        while ancestor > ordered[at - 1]:  # these walks never cross, so they total O(n)
            ancestor = parent[ancestor]
        meeting[at] = depth[ancestor] if ancestor >= 0 else 0.0


@compiled
def _fill_block(
    root: np.ndarray,
    offset: np.ndarray,
    depth: np.ndarray,
    meeting: np.ndarray,
    rank: np.ndarray,
    row: np.ndarray,
    block: np.ndarray,
) -> None:
    """In depth-first order, two nodes meet at the least of the meeting depths between them."""
    for at in range(len(rank)):
        i = rank[at]
        row[i] = 2 * offset[i] + depth[i]
        for step, stop in ((1, len(rank)), (-1, -1)):
            least = depth[i]
            for j in range(i + step, stop, step):
                between = meeting[j + (step < 0)]
                least = between if between < least else least
                row[j] = offset[i] + offset[j] + least if root[j] == root[i] else 0.0
        for column in range(len(rank)):
            block[at, column] = row[np.uint64(rank[column])]
