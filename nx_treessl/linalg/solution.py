"""A solution of (D − αW)X = B for B ≥ 0, with a bound on its error at each node."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..runtime.jit import compiled
from ..runtime.threads import in_order
from .lanes import as_block, column_blocks, new_block
from .solve import residual, scaled_norms, solve_block
from .system import System

_ROUNDING = 1e-14
_SMALLEST = 1e-250

_Solved = tuple[np.ndarray, np.ndarray, float]  # as from `solve_block`


class Sources(NamedTuple):
    """A sparse, non-negative right-hand side with no cell listed twice."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    n_columns: int

    def only(self, keep: np.ndarray) -> "Sources":
        return Sources(self.rows[keep], self.columns[keep], self.values[keep], self.n_columns)

    def block(self, n: int, columns: slice) -> np.ndarray:
        block = new_block(n, columns.stop - columns.start)
        inside = (self.columns >= columns.start) & (self.columns < columns.stop)
        block[self.rows[inside], self.columns[inside] - columns.start] = self.values[inside]
        return block


class Solution:
    """X, its row totals, and each row's largest residual over its degree (`misfit`).

    By the maximum principle, X is nowhere off by more than max(misfit) / (1 − α).
    """

    def __init__(
        self, system: System, alpha: float, sources: Sources, tol: float, *, strict: bool = True
    ) -> None:
        self.system, self.alpha, self.sources = system, alpha, sources
        self.n = len(system.degrees)
        self.values = np.empty((self.n, sources.n_columns))
        self._update(lambda _, rhs: solve_block(system, alpha, rhs, tol, strict=strict))

    def noise(self, precision: float) -> float:
        """A bound on the error that is left after allowing each node `precision` of its total.

        A misfit that is a small share of its own node's total spreads as that total does, so
        it harms every node by only a small share, however far away the node is.
        """
        harmless = max(precision * (1 - self.alpha), _ROUNDING) * self.totals
        misfit = np.max(self.misfit, where=self.misfit > harmless, initial=0.0)
        return max(float(misfit) / (1 - self.alpha), _SMALLEST * self.totals.max())

    def below_noise(self, precision: float) -> np.ndarray:
        """The nodes whose error may exceed `precision` of their total."""
        return self.totals * precision <= self.noise(precision)

    def sharpen(self, factor: float) -> None:
        """Cut the part of the residual that is above rounding by `factor`."""
        matters = (self.misfit > _ROUNDING * self.totals)[:, None]

        def correct(columns: slice, rhs: np.ndarray) -> _Solved:
            solution = as_block(self.values[:, columns])
            left = residual(self.system, self.alpha, rhs, solution)
            left *= matters
            norms = scaled_norms(self.system, left)
            if norms.any():
                self.system.improve(solution, self.alpha, left, norms, factor * norms)
            left = residual(self.system, self.alpha, rhs, solution)
            return solution, left, self._relative(left, rhs)

        self._update(correct)

    def satisfies(self, tol: float, exponents: np.ndarray) -> bool:
        """Whether the rows, times 2**`exponents`, keep every column's residual within `tol`."""
        for columns in column_blocks(self.sources.n_columns):
            rhs, solution = self.sources.block(self.n, columns), as_block(self.values[:, columns])
            if exponents.any():
                solution *= np.ldexp(1.0, exponents)[:, None]
            left = residual(self.system, self.alpha, rhs, solution)
            if not self._relative(left, rhs) <= tol:
                return False
        return True

    def _relative(self, left: np.ndarray, rhs: np.ndarray) -> float:
        sizes = np.maximum(scaled_norms(self.system, rhs), 1e-300)
        return float((scaled_norms(self.system, left) / sizes).max())

    def _update(self, solve: Callable[[slice, np.ndarray], _Solved]) -> None:
        blocks = column_blocks(self.sources.n_columns)
        self.totals, self.misfit = np.zeros(self.n), np.zeros(self.n)
        self.residual = 0.0  # the largest relative one of any column

        def work(columns: slice) -> _Solved:
            return solve(columns, self.sources.block(self.n, columns))

        solved = in_order(work, blocks, parallel=len(blocks) > 1 and self.system.parallel)
        for columns, (solution, left, relative) in zip(blocks, solved, strict=True):
            by_row = self.values, self.totals, self.misfit
            _absorb(solution, left, columns.start, columns.stop, *by_row)
            self.residual = max(self.residual, relative)
        self.misfit /= self.system.degrees


@compiled
def _absorb(
    solution: np.ndarray,
    left: np.ndarray,
    start: int,
    stop: int,
    values: np.ndarray,
    totals: np.ndarray,
    misfit: np.ndarray,
) -> None:
    for row in range(len(values)):
        total, worst = totals[row], misfit[row]
        for lane in range(stop - start):
            values[row, start + lane] = solution[row, lane]
            total += solution[row, lane]
            worst = abs(left[row, lane]) if abs(left[row, lane]) > worst else worst
        totals[row], misfit[row] = total, worst
