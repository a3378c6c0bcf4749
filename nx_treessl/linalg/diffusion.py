"""Spread labels through (D − αW)X = B so that every node's best column can be trusted."""

from typing import NamedTuple

import numpy as np

from ..runtime.errors import ConvergenceError
from .far import resolve_far
from .ranking import Ranking, rank
from .solution import Solution, Sources
from .system import System

_BOUNDARY = 1e-2
_FAR = 0.3  # a node is far if the bound on its error exceeds this share of its total
_RARE_TIES = 2e-3
_SMALL = 2000  # nodes; more digits cost next to nothing
_FINEST = 1e-11


class Diffusion(NamedTuple):
    """Row v of X is ``values[v] * 2.0**exponents[v]``."""

    values: np.ndarray
    exponents: np.ndarray
    accuracy: np.ndarray  # each row's likely error, as a share of its total
    ranking: Ranking


def diffuse(
    system: System, alpha: float, sources: Sources, reachable: np.ndarray, tol: float
) -> Diffusion:
    """Solve to `tol`, and further wherever that leaves the best column in doubt."""
    for working_tol in (tol, tol * 1e-2, tol * 1e-4):
        solution = Solution(system, alpha, sources, working_tol, strict=working_tol == tol)
        far, accuracy, ranking = _assess(solution, reachable)
        if _too_close_to_call(ranking, accuracy, reachable & ~far):
            solution.sharpen(1e-5 if solution.n <= _SMALL else 3e-3)
            far, accuracy, ranking = _assess(solution, reachable)
        if not far.any() and solution.values.min() >= 0 and solution.residual <= tol:
            return Diffusion(solution.values, np.zeros(solution.n, np.int32), accuracy, ranking)
        exponents = (
            resolve_far(solution, far, accuracy) if far.any() else np.zeros(solution.n, np.int32)
        )
        np.maximum(solution.values, 0, out=solution.values)
        if solution.satisfies(tol, exponents):
            return Diffusion(solution.values, exponents, accuracy, rank(solution.values, accuracy))
    raise ConvergenceError(f"the solver could not hold tol={tol:g}; raise tol or lower alpha")


def _assess(solution: Solution, reachable: np.ndarray) -> tuple[np.ndarray, np.ndarray, Ranking]:
    """Which nodes may hold mere noise, each node's likely relative error, and the ranking."""
    far = reachable & solution.below_noise(_FAR)
    if far.any():  # the boundary passes its error on, so draw it where that is still small
        far = reachable & solution.below_noise(_BOUNDARY)
    known = reachable & ~far
    relative = np.divide(solution.misfit, solution.totals, out=np.zeros(solution.n), where=known)
    count = max(np.count_nonzero(known), 1)
    # Between the mean, which understates the error, and the root mean square, which overstates it.
    typical = np.sqrt(relative.sum() / count * np.sqrt(np.square(relative).sum() / count))
    # The bound multiplies misfits by 1 / (1 − α), as if all had one sign; they do not.
    accuracy = (relative + 6 * typical) / np.sqrt(1 - solution.alpha) + _FINEST
    return far, accuracy, rank(solution.values, accuracy)


def _too_close_to_call(ranking: Ranking, accuracy: np.ndarray, known: np.ndarray) -> bool:
    """Whether more digits are worth their cost."""
    if len(known) <= _SMALL:
        return bool((known & (ranking.lead < 100 * accuracy)).any())
    doubtful = ranking.tied & known & (accuracy > 10 * _FINEST)
    return bool(np.count_nonzero(doubtful) > _RARE_TIES * len(known))
