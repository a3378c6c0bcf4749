"""Jacobi-scaled conjugate gradients, whose only step on the cluster is a product with W."""

import numpy as np

from ..linalg.cg import conjugate_gradients
from ..linalg.lanes import new_block
from .blocks import Block, Blocks


class ClusterSystem:
    """A `System` over all the nodes, or over `nodes` only."""

    side_by_side = False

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
        unit = np.where(norms > 0, norms, 1.0)
        steps = _JacobiSteps(self, alpha, r / unit)
        conjugate_gradients(steps, goal / unit, alpha, len(r))
        x += steps.x * unit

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


class _JacobiSteps:
    def __init__(self, system: ClusterSystem, alpha: float, rhs: np.ndarray) -> None:
        self._system, self._alpha, self._degrees = system, alpha, system.degrees[:, None]
        self._r, self._p, self._image = rhs, np.zeros_like(rhs), np.zeros_like(rhs)
        self.x = np.zeros_like(rhs)

    def turn(self, momentum: np.ndarray) -> np.ndarray:
        self._p = self._r / self._degrees + momentum * self._p
        self._image = self._degrees * self._p - self._alpha * self._system.multiply(self._p)
        return np.einsum("ij,ij->j", self._p, self._image)

    def advance(self, length: np.ndarray) -> np.ndarray:
        self.x += length * self._p
        self._r -= length * self._image
        return np.einsum("ij,ij->j", self._r, self._r / self._degrees)
