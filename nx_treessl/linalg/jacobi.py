"""Conjugate gradients scaled by the degrees alone, which needs nothing but products with W."""

from typing import Any, Protocol

import numpy as np

from ..runtime.jit import compiled
from .cg import conjugate_gradients
from .lanes import load, new_block, store, width_of, zeros


class Operator(Protocol):
    """D and W, wherever the edges are kept. Dense arguments are blocks from `lanes.new_block`."""

    @property
    def degrees(self) -> np.ndarray:
        """The diagonal of D, all positive."""

    def multiply(self, block: np.ndarray) -> np.ndarray:
        """W times `block`."""


def improve_by_jacobi(
    system: Operator,
    x: np.ndarray,
    alpha: float,
    r: np.ndarray,
    norms: np.ndarray,
    goal: np.ndarray,
) -> None:
    """Add to `x` a solution for `r`, aiming to cut its scaled `norms` to `goal`."""
    unit = np.where(norms > 0, norms, 1.0)
    conjugate_gradients(_Steps(system, alpha, x, r, unit), goal / unit, alpha, len(r))


class _Steps:
    """They work on `r` over its `unit`, and add their solution to `x` as they go."""

    def __init__(
        self, system: Operator, alpha: float, x: np.ndarray, r: np.ndarray, unit: np.ndarray
    ) -> None:
        self._multiply, self._degrees, self._alpha = system.multiply, system.degrees, alpha
        self._x, self._unit, self._width = x, unit, width_of(r)
        self._r, self._p = new_block(*r.shape), new_block(*r.shape)
        self._image = r  # so that a first step of −1 / unit from nothing gives r / unit
        self.advance(-1 / unit)

    def turn(self, momentum: np.ndarray) -> np.ndarray:
        _turn(self._degrees, self._r, self._p, momentum[None], self._width)
        self._image, sums = self._multiply(self._p), np.zeros((1, len(momentum)))
        _subtract_pull(self._degrees, self._alpha, self._p, self._image, sums, self._width)
        return sums[0]

    def advance(self, length: np.ndarray) -> np.ndarray:
        sums = np.zeros((1, len(length)))
        vectors = self._p, self._image, self._x, self._r
        _advance(self._degrees, length[None], self._unit[None], *vectors, sums, self._width)
        return sums[0]


@compiled
def _turn(
    degrees: np.ndarray, r: np.ndarray, p: np.ndarray, momentum: np.ndarray, width: Any
) -> None:
    for row in range(len(p)):
        scaled = load(r, row, width) * (1 / degrees[row])
        store(p, row, scaled + load(p, row, width) * load(momentum, 0, width))


@compiled
def _subtract_pull(
    degrees: np.ndarray, alpha: float, p: np.ndarray, wp: np.ndarray, sums: np.ndarray, width: Any
) -> None:
    curvature = zeros(sums, width)
    for row in range(len(p)):
        image = load(p, row, width) * degrees[row] - load(wp, row, width) * alpha
        store(wp, row, image)
        curvature = curvature + load(p, row, width) * image
    store(sums, 0, curvature)


@compiled
def _advance(
    degrees: np.ndarray,
    lengths: np.ndarray,
    unit: np.ndarray,
    p: np.ndarray,
    image: np.ndarray,
    x: np.ndarray,
    r: np.ndarray,
    sums: np.ndarray,
    width: Any,
) -> None:
    length, size = load(lengths, 0, width), zeros(sums, width)
    for row in range(len(p)):
        store(x, row, load(x, row, width) + load(p, row, width) * length * load(unit, 0, width))
        left = load(r, row, width) - load(image, row, width) * length
        store(r, row, left)
        size = size + left * (1 / degrees[row]) * left
    store(sums, 0, size)
