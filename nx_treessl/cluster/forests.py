"""Minimum spanning forests on a cluster.

An edge's tie-break key is a hash of its ends, the same on every worker. So a minimum
spanning forest of the blocks' own forests is the graph's.
"""

import numpy as np

from ..runtime.hashing import pair_hash
from ..runtime.jit import compiled
from ..trees.forest import Edges
from ..trees.union_find import kruskal, leaders, singletons
from .blocks import Block, Blocks, reduce_in_pairs


class ClusterTrees:
    is_fixed = False

    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks

    def draw(self, rng: np.random.Generator, root: int | None = None) -> Edges:
        client, _, n = self._blocks
        salt = int(rng.integers(2**63))
        forest = reduce_in_pairs(client, _merged, self._blocks.tasks(_block_forest, salt), n, salt)
        return forest.result()

    def components(self) -> np.ndarray:
        source, target, _ = self.draw(np.random.default_rng(0))
        sets = singletons(self._blocks.n)
        kruskal(sets, source, target)
        return np.unique(leaders(sets, np.arange(len(sets))), return_inverse=True)[1]


def _block_forest(block: Block, salt: int) -> Edges:
    entries = block.weights.tocoo()
    rows, columns = (entries.row + block.start).astype(np.int32), entries.col.astype(np.int32)
    # Each edge is in two blocks; parity gives both an equal share of the work.
    own = (rows != columns) & ((rows < columns) == ((rows + columns) % 2 == 0))
    return _forest(Edges(rows[own], columns[own], entries.data[own]), entries.shape[1], salt)


def _merged(first: Edges, second: Edges, n: int, salt: int) -> Edges:
    return _forest(Edges(*map(np.concatenate, zip(first, second, strict=True))), n, salt)


def _forest(edges: Edges, n: int, salt: int) -> Edges:
    source, target, weights = edges
    keys = np.empty(len(source), np.uint64)
    _hash_edges(source, target, salt, keys)
    order = np.argsort(keys)
    if len(weights) and weights.min() < weights.max():
        order = order[np.argsort(-weights[order], kind="stable")]
    kept = order[kruskal(singletons(n), source[order], target[order])]
    return Edges(source[kept], target[kept], weights[kept])


@compiled
def _hash_edges(source: np.ndarray, target: np.ndarray, salt: int, keys: np.ndarray) -> None:
    for edge in range(len(keys)):
        keys[edge] = pair_hash(source[edge], target[edge], salt)
