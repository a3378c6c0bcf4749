"""Solve (D − αW)X = B to a true residual, on any `System`."""

from typing import Any

import numpy as np

from ..runtime.errors import ConvergenceError
from ..runtime.jit import compiled
from ..runtime.threads import each
from .lanes import as_block, column_blocks, load, new_block, store, width_of, zeros
from .system import System

_RESTARTS = 12
_SLACK = 0.6  # the iteration's own measure of the residual is a little off the true one


def solve(system: System, alpha: float, rhs: np.ndarray, tol: float) -> np.ndarray:
    """X such that each column has ``‖D^-½ (B − AX)‖ ≤ tol·‖D^-½ B‖``."""
    solution = np.empty(rhs.shape)

    def solve_columns(columns: slice) -> None:
        block = solve_block(system, alpha, as_block(rhs[:, columns]), tol)[0]
        solution[:, columns] = block[:, : columns.stop - columns.start]

    each(solve_columns, column_blocks(rhs.shape[1]), parallel=system.parallel)
    return solution


def solve_block(
    system: System, alpha: float, rhs: np.ndarray, tol: float, *, strict: bool = True
) -> tuple[np.ndarray, np.ndarray, float]:
    """A block's solution, its residual in double precision, and the largest relative one.

    Restarts until `tol` holds. If rounding prevents that, raises unless `strict` is off.
    """
    solution = new_block(*rhs.shape)
    left, norms = rhs, scaled_norms(system, rhs)
    sizes, goal = np.maximum(norms, 1e-300), tol * norms
    for _ in range(_RESTARTS):
        if (norms <= goal).all():
            break
        system.improve(solution, alpha, left, norms, _SLACK * goal)
        left = residual(system, alpha, rhs, solution)
        before, norms = norms, scaled_norms(system, left)
        if not ((norms <= goal) | (norms < 0.9 * before)).all():
            break
    reached = float((norms / sizes).max())
    if strict and not (norms <= goal).all():
        raise ConvergenceError(
            f"the solver reached a residual of {reached:.1e}, not tol={tol:g}, with "
            f"alpha={alpha!r}; raise tol or lower alpha"
        )
    return solution, left, reached


def residual(system: System, alpha: float, rhs: np.ndarray, solution: np.ndarray) -> np.ndarray:
    """B − (D − αW)X."""
    left = system.multiply(solution)
    _subtract(system.degrees, alpha, rhs, solution, left, width_of(left))
    return left


def scaled_norms(system: System, block: np.ndarray) -> np.ndarray:
    """``‖D^-½ column‖`` of each column."""
    sums = np.zeros((1, block.shape[1]))
    _sum_squares(system.degrees, block, sums, width_of(block))
    return np.sqrt(sums[0])


@compiled
def _subtract(
    degrees: np.ndarray, alpha: float, b: np.ndarray, x: np.ndarray, wx: np.ndarray, width: Any
) -> None:
    for row in range(len(x)):
        pull = load(wx, row, width) * alpha - load(x, row, width) * degrees[row]
        store(wx, row, load(b, row, width) + pull)


@compiled
def _sum_squares(degrees: np.ndarray, block: np.ndarray, sums: np.ndarray, width: Any) -> None:
    total = zeros(sums, width)
    for row in range(len(block)):
        value = load(block, row, width)
        total = total + value * (1 / degrees[row]) * value
    store(sums, 0, total)
