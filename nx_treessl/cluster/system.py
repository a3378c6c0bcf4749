"""The linear system of a graph in blocks. It needs nothing but products with W."""

from typing import Any

import numpy as np

from ..linalg.csr import Csr
from ..linalg.jacobi import improve_by_jacobi
from ..linalg.lanes import as_block, new_block
from ..linalg.system import LocalSystem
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

    def improve(
        self, x: np.ndarray, alpha: float, r: np.ndarray, norms: np.ndarray, goal: np.ndarray
    ) -> None:
        if len(self._blocks.futures) > 1:
            improve_by_jacobi(self, x, alpha, r, norms, goal)
            return
        # One worker has all the rows, and spares us a round trip for each iteration.
        problem = self._blocks.share((self._nodes, self.degrees, alpha, r, norms, goal))
        x += self._blocks.results(_solve, problem)[0]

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


def _solve(block: Block, problem: tuple[Any, ...]) -> np.ndarray:
    nodes, degrees, alpha, r, norms, goal = problem
    matrix, x = Csr.from_scipy(block.weights), new_block(*r.shape)
    system = LocalSystem(matrix if nodes is None else matrix.induced(nodes), degrees)
    system.improve(x, alpha, as_block(r), norms, goal)
    return x


def _times(block: Block, vectors: np.ndarray) -> np.ndarray:
    return block.weights @ vectors
