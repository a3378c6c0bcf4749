"""Estimate the entries of a large core's inverse with random vectors."""

import numpy as np

from ..linalg.csr import Csr
from ..linalg.spectrum import leading_eigenpairs
from ..runtime.jit import compiled
from ..runtime.progress import report
from ..trees.forest import depth_first, rooted
from ..trees.mst import MinimumTrees
from .cores import Entries, ProbedCore

_BATCH = 16
_PROBE_TOL = 1e-3


class Probes:
    """(I − N)⁺ = I + N + N² + a tail. Random ±1 vectors estimate what is not known exactly."""

    def __init__(self, core: ProbedCore, edges_too: bool, rng: np.random.Generator) -> None:
        self._core, self._rng = core, rng
        u, v, entries = core.upper_edges()
        squares = sum(np.bincount(end, entries**2, core.matrix.n) for end in (u, v))
        self._ends = (u, v) if edges_too else (u[:0], v[:0])
        u, v = self._ends
        # Each exact term is 1 on the null space, where the pseudoinverse is 0. On the edges
        # only I + N are exact, and N² is probed along with the tail.
        self._known = (
            1 + squares - 3 * core.null**2,
            entries[: len(u)] - 2 * core.null[u] * core.null[v],
        )
        self._basis = np.empty((core.matrix.n, 0))
        self._places = _close_nodes_together(core, rng)
        self._restart()

    @property
    def deflated(self) -> bool:
        return bool(self._basis.size)

    def halves(self, count: int) -> list[Entries]:
        """Two independent estimates of the core's inverse, from at least `count` probes in all."""
        core, (u, v) = self._core, self._ends
        while self.count < count:
            report("Probing the kernel", self.count / count)
            signs = self._next_batch()
            tail, two_steps = self._tail(self._off_basis(signs))
            tail = self._off_basis(tail)
            if self.deflated and len(u):
                two_steps = core.step(core.step(core.projected(signs)))
            for sums, half in zip(self._sums, np.split(np.arange(_BATCH), 2), strict=True):
                z, y = signs.take(half, axis=1), tail.take(half, axis=1)
                sums[0] += np.einsum("ij,ij->i", z, y)
                _add_products(u, v, z, y + two_steps.take(half, axis=1), sums[1])
            self.count += _BATCH
        (diagonal, edges), share = self._known, 2 / self.count
        return [
            (
                (diagonal + share * on_nodes) / core.root**2,
                (edges + share * on_edges) / (core.root[u] * core.root[v]),
            )
            for on_nodes, on_edges in self._sums
        ]

    def deflate(self, count: int) -> None:
        """Take the tail exactly along the smoothest directions, and start probing anew."""
        core = self._core
        vectors = leading_eigenpairs(core.matrix, core.system.degrees, count)[1]
        basis = np.ascontiguousarray(np.linalg.qr(vectors.astype(np.float64))[0])
        images = self._tail(basis)[0]
        images = 2 * images - basis @ (basis.T @ images)
        diagonal, edges = self._known
        _add_products(*self._ends, basis, images, edges)
        self._known, self._basis = (diagonal + np.einsum("ij,ij->i", basis, images), edges), basis
        self._restart()

    def _next_batch(self) -> np.ndarray:
        """Rows of a Hadamard matrix under random signs, half for each estimate.

        After 2ᵏ of them, nodes fewer than 2ᵏ places apart no longer disturb each other at all.
        """
        rows = self.count // 2 + np.arange(_BATCH // 2, dtype=np.int32)
        pattern = 1.0 - 2 * (np.bitwise_count(self._places[:, None] & rows) & 1)
        return np.hstack([pattern * signs[:, None] for signs in self._signs])

    def _restart(self) -> None:
        self._signs = self._rng.choice([-1.0, 1.0], (2, self._core.matrix.n))
        self.count = 0
        self._sums = [[np.zeros_like(part) for part in self._known] for _ in range(2)]

    def _off_basis(self, vectors: np.ndarray) -> np.ndarray:
        return vectors - self._basis @ (self._basis.T @ vectors) if self.deflated else vectors

    def _tail(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tail times `vectors`, and N² times them."""
        two_steps = self._core.step(self._core.step(self._core.projected(vectors)))
        return self._core.inverse(self._core.step(two_steps), _PROBE_TOL), two_steps


def _close_nodes_together(core: ProbedCore, rng: np.random.Generator) -> np.ndarray:
    """Each node's place in a walk around the spanning tree of the largest entries of N."""
    matrix = core.matrix
    entries = matrix.values() / (core.root[matrix.rows()] * core.root[matrix.indices])
    trees = MinimumTrees(Csr.of(matrix.indptr, matrix.indices, entries), core.system.traversal)
    return depth_first(rooted(matrix.n, trees.draw(rng))).place


@compiled
def _add_products(
    u: np.ndarray, v: np.ndarray, a: np.ndarray, b: np.ndarray, sums: np.ndarray
) -> None:
    """Add the entries (u, v) of (abᵀ + baᵀ) / 2."""
    for edge in range(len(u)):
        total = 0.0
        for k in range(a.shape[1]):
            total += a[u[edge], k] * b[v[edge], k] + a[v[edge], k] * b[u[edge], k]
        sums[edge] += total / 2
