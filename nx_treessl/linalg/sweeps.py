"""Symmetric Gauss–Seidel preconditioning in Eisenstat's form: one pass over W per iteration.

With pivots P, A = D − αW is (P − αL) + (P − αU) + (diag A − 2P) − αE, where E holds the
entries between parts that run side by side. Conjugate gradients runs on
(P − αL)⁻¹ A (P − αU)⁻¹, whose product with p is u − t:

    t = −(P − αU)⁻¹ p,    u = (P − αL)⁻¹ (p + (2P − diag A) t + αE t).
"""

from typing import Any, NamedTuple

import numpy as np

from ..runtime.jit import compiled
from ..runtime.threads import each, thread_count
from .lanes import load, new_block, store, widened, width_of, zeros
from .product import gather
from .triangular import TriangularSplit


class _State(NamedTuple):
    alpha: float
    tiny: float  # adding and subtracting it flushes subnormals, which some processors crawl on
    pivots: np.ndarray
    excess: np.ndarray  # 2P − diag A
    x: np.ndarray
    r: np.ndarray
    p: np.ndarray
    ut: np.ndarray  # u above t, so that one column index can point into either
    factor: np.ndarray  # one row: the momentum or step length of each column
    sums: np.ndarray  # one row per part


class Sweeps:
    """The `Steps` of one solve, whose right-hand sides have about unit scaled norms."""

    def __init__(self, split: TriangularSplit, alpha: float, rhs: np.ndarray, unit: np.ndarray):
        n, columns = rhs.shape
        dtype = split.weights.dtype
        diagonal = split.degrees - alpha * split.loops
        pivots = diagonal.copy()
        (_keep_row_sums if split.is_mesh else _eliminate)(split, alpha, pivots)
        x, r, p = (new_block(n, columns, dtype) for _ in range(3))
        self._split, self._width = split, width_of(x)
        self._state = _State(
            alpha,
            1e-25 if dtype == np.float32 else 1e-280,
            pivots,
            2 * pivots - diagonal,
            x,
            r,
            p,
            new_block(2 * n, columns, dtype),
            new_block(1, columns, dtype),
            np.zeros((len(split.cuts) - 1, columns)),
        )
        self._stages = range(0, len(split.cuts) - 1, split.parts_per_stage)
        self._unit = unit[None]
        _reorder_in(split, rhs, 1 / self._unit, p, self._width)
        self._run(_forward, self._stages)
        r[:] = self._state.ut[:n]

    def turn(self, momentum: np.ndarray) -> np.ndarray:
        self._state.factor[0] = momentum
        self._run(_backward, self._stages[::-1])
        return self._run(_forward, self._stages)

    def advance(self, length: np.ndarray) -> np.ndarray:
        self._state.factor[0] = length
        return self._run(_advance, range(1), len(self._state.sums))

    def add_solution(self, total: np.ndarray) -> None:
        _reorder_out(self._split, self._state.x, self._unit, total, self._width)

    def _run(self, sweep: Any, stages: range, parts: int = 0) -> np.ndarray:
        """Run `sweep` on each stage in turn, with its parts side by side."""
        split, state, width = self._split, self._state, self._width
        if len(state.sums) == 1:
            sweep(split, state, 0, 1, width)
            return state.sums[0].copy()
        parts = parts or split.parts_per_stage
        share = -(-parts // thread_count())
        for first in stages:
            runs = [(first + at, first + min(at + share, parts)) for at in range(0, parts, share)]
            each(lambda run: sweep(split, state, *run, width), runs)
        return state.sums.sum(axis=0)


@compiled
def _eliminate(m: TriangularSplit, alpha: float, pivots: np.ndarray) -> None:
    """Gaussian elimination's change to the diagonal, where it is nearly exact: from rows with
    few later neighbours, and along edges so heavy that they would otherwise trap the error."""
    for part in range(len(m.cuts) - 1):
        for row in range(m.cuts[part], m.cuts[part + 1]):
            start, stop = m.upper[row + part + 1], m.upper[row + part]
            if stop - start <= 2 or (len(m.weights) and stop - start <= 64):
                for entry in range(start, stop):
                    value = alpha * (m.weights[entry] if len(m.weights) else 1.0)
                    if stop - start <= 2 or value * value > 0.1 * pivots[row]:
                        pivots[m.indices[entry]] -= value * value / pivots[row]


@compiled
def _keep_row_sums(m: TriangularSplit, alpha: float, pivots: np.ndarray) -> None:
    """Modified incomplete Cholesky (Gustafsson 1978): the fill is moved to the diagonal, so that
    the smooth errors, which are the slowest on a mesh, are solved almost exactly."""
    for part in range(len(m.cuts) - 1):
        for row in range(m.cuts[part], m.cuts[part + 1]):
            start, stop = m.upper[row + part + 1], m.upper[row + part]
            later = 0.0
            for entry in range(start, stop):
                later += m.weights[entry] / m.scale[m.indices[entry]] if len(m.weights) else 1.0
            share = alpha * alpha * later / pivots[row]
            for entry in range(start, stop):
                column = m.indices[entry]
                pivots[column] -= share * (
                    m.weights[entry] * m.scale[column] if len(m.weights) else 1.0
                )


@compiled
def _backward(m: TriangularSplit, s: _State, first: int, last: int, width: Any) -> None:
    t, momentum = s.ut[len(s.x) :], load(s.factor, 0, width)
    for part in range(first, last):
        for row in range(m.cuts[part + 1] - 1, m.cuts[part] - 1, -1):
            pivot, at = s.pivots[np.uint64(row)], np.uint64(row + part)
            p = load(s.r, row, width) * pivot + load(s.p, row, width) * momentum
            store(s.p, row, p)
            later = gather(m.indices, m.weights, m.upper[at + np.uint64(1)], m.upper[at], t, width)
            store(t, row, (later * s.alpha - p) * (1 / pivot) + s.tiny - s.tiny)


@compiled
def _forward(m: TriangularSplit, s: _State, first: int, last: int, width: Any) -> None:
    n, ut = len(s.x), s.ut
    for part in range(first, last):
        curvature = zeros(s.sums, width)
        for row in range(m.cuts[part], m.cuts[part + 1]):
            p, t, at = load(s.p, row, width), load(ut, n + row, width), np.uint64(row + part)
            rest = gather(m.indices, m.weights, m.lower[at], m.lower[at + np.uint64(1)], ut, width)
            total = rest * s.alpha + (t * s.excess[np.uint64(row)] + p)
            u = total * (1 / s.pivots[np.uint64(row)]) + s.tiny - s.tiny
            store(ut, row, u)
            curvature = curvature + widened(p) * widened(u - t)
        store(s.sums, part, curvature)


@compiled
def _advance(m: TriangularSplit, s: _State, first: int, last: int, width: Any) -> None:
    n, length = len(s.x), load(s.factor, 0, width)
    for part in range(first, last):
        size = zeros(s.sums, width)
        for row in range(m.cuts[part], m.cuts[part + 1]):
            t = load(s.ut, n + row, width)
            store(s.x, row, load(s.x, row, width) - t * length)
            r = load(s.r, row, width) - (load(s.ut, row, width) - t) * length
            store(s.r, row, r)
            size = size + widened(r) * widened(r) * s.pivots[np.uint64(row)]
        store(s.sums, part, size)


@compiled
def _reorder_in(
    m: TriangularSplit, source: np.ndarray, factor: np.ndarray, out: np.ndarray, width: Any
) -> None:
    for row in range(len(out)):
        store(out, row, load(source, m.order[row], width) * load(factor, 0, width) * m.scale[row])


@compiled
def _reorder_out(
    m: TriangularSplit, source: np.ndarray, factor: np.ndarray, total: np.ndarray, width: Any
) -> None:
    for row in range(len(source)):
        value = load(factor, 0, width) * load(source, row, width) * m.scale[row]
        store(total, m.order[row], value + load(total, m.order[row], width))
