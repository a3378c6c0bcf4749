"""The linear system of a graph in blocks. Its only step on the cluster is a product with W."""

import numpy as np

from ..linalg.jacobi import improve_by_jacobi
from ..linalg.lanes import new_block
from .blocks import Block, Blocks


class ClusterSystem:
    """A `System` over all the nodes, or over `nodes` only."""

    parallel = False

    def __init__(self, blocks: Blocks, degrees: np.ndarray, nodes: np.ndarray | None = None):
        self._blocks, self.degrees, self._nodes = blocks, degrees, nodes

    def multiply(self, block: np.ndarray) -> np.ndarray:
        used = np.flatnonzero(block.any(axis=0))  # padding need not travel
        rows = slice(None) if self._nodes is None else self._nodes
        whole, product = np.zeros((self._blocks.n, len(used))), new_block(*block.shape)
        whole[rows] = block[:, used]
        product[:, used] = np.concatenate(self._blocks.results(_times, self._blocks.share(whole)))[
            rows
        ]
        return product

    improve = improve_by_jacobi

    def part(self, nodes: np.ndarray) -> "ClusterSystem":
        return ClusterSystem(
            self._blocks, self.degrees[nodes], nodes if self._nodes is None else self._nodes[nodes]
        )

    def near(
        self, sources: np.ndarray, allowed: np.ndarray, depth: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """All the allowed nodes, since a product costs the same for any number of them."""
        nodes = np.concatenate([sources, np.setdiff1d(np.flatnonzero(allowed), sources)])
        return nodes, (np.arange(len(nodes)) >= len(sources)).astype(int)


def _times(block: Block, vectors: np.ndarray) -> np.ndarray:
    return block.weights @ vectors
