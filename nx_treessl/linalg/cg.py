"""The conjugate gradient recurrence, for several columns at once."""

import math
from typing import Protocol

import numpy as np

from ..runtime.progress import report
from ..runtime.threads import checkpoint


class Steps(Protocol):
    """The vector work of a preconditioned iteration. Arguments and results are per column."""

    def turn(self, momentum: np.ndarray) -> np.ndarray:
        """Set p = z + momentum·p, with z the preconditioned residual. Return pᵀAp."""

    def advance(self, length: np.ndarray) -> np.ndarray:
        """Set x += length·p and r -= length·Ap. Return rᵀz."""


def conjugate_gradients(steps: Steps, reduction: np.ndarray, alpha: float, n: int) -> None:
    """Iterate until sqrt(rᵀz) of every column has shrunk by its `reduction`.

    The caller checks the true residual, so running out of iterations is not an error here.
    """
    momentum = np.zeros(len(reduction))
    size = first = steps.advance(momentum)
    goal = size * reduction**2
    # Jacobi scaling bounds the condition number by 2 / (1 - alpha).
    for iteration in range(int(min(30 / math.sqrt(1 - alpha), 4 * n)) + 50):
        active = size > goal
        if not active.any():
            return
        checkpoint()
        if n > 100_000 and iteration:
            done = np.log(size[active] / first[active]) / np.log(reduction[active] ** 2)
            report("Solving", max(done.min(), 0.0))
        curvature = steps.turn(momentum)
        active &= curvature > 0
        previous, size = size, steps.advance(_ratio(size, curvature, active))
        momentum = _ratio(size, previous, active)


def _ratio(top: np.ndarray, bottom: np.ndarray, active: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.zeros(len(top)), where=active)
