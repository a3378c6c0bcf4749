"""Room for every point: crowds swell like a liquid, and then near neighbours step apart."""

import math

import numpy as np
from scipy import fft

from ..runtime.jit import compiled

_DENSITY = 0.45  # points per unit of area in a crowd; discs 1 wide jam at about 1
_CELL, _MOST_CELLS = 3.0, 256  # the side of the cells in which points are counted; cells a side
_BORDER = 0.2  # of the width: where crowds at the edge can flow
_MOST_ROUNDS, _TOLERATED = 120, 1.5  # stop once no cell is this many times too full
_NUDGES = 20
_OVERSHOOT = 1.05  # or pairs would only creep towards 1 apart


def thinned_out(points: np.ndarray) -> np.ndarray:
    """Move points out of crowded places, keeping their neighbours.

    Where a place is too full, the excess flows down its own potential, as in Gastner and
    Newman's cartograms. Sparse places are only pushed aside.
    """
    width = np.ptp(points, axis=0).max()
    corner = points.min(axis=0) - _BORDER * width
    cell = max(_CELL, (1 + 2 * _BORDER) * width / _MOST_CELLS)
    count = fft.next_fast_len(math.ceil((1 + 2 * _BORDER) * width / cell) + 2, real=True)
    waves = 2 - 2 * np.cos(np.pi * np.arange(count) / count)
    laplacian = waves[:, None] + waves
    laplacian[0, 0] = np.inf
    on_grid = (points - corner) / cell
    for _ in range(_MOST_ROUNDS):
        np.clip(on_grid, 0, count - 1.001, out=on_grid)
        counts = np.zeros((count, count))
        _deposit(on_grid, counts)
        fullness = counts / (_DENSITY * cell**2)
        if fullness.max() < _TOLERATED:
            break
        # How much each cell should grow in this round: never enough to fold the plane.
        growth = np.log(np.clip(fullness, 1, 2))
        potential = fft.idctn(fft.dctn(growth) / laplacian)
        _flow(on_grid, np.stack(np.gradient(-potential), axis=-1))
    return on_grid * cell + corner


def separate(points: np.ndarray) -> None:
    """Nudge apart the points that are less than 1 apart."""
    for _ in range(_NUDGES):
        cells = np.floor(points - points.min(axis=0)).astype(np.int64)
        stride = cells[:, 1].max() + 3
        keys = cells[:, 0] * stride + cells[:, 1]
        order = np.argsort(keys, kind="stable")
        in_order = points[order]
        _nudge(in_order, keys[order], stride)
        points[order] = in_order


@compiled
def _deposit(points: np.ndarray, counts: np.ndarray) -> None:
    """Share each point among the four grid corners around it."""
    for at in range(len(points)):
        i, j = int(points[at, 0]), int(points[at, 1])
        x, y = points[at, 0] - i, points[at, 1] - j
        counts[i, j] += (1 - x) * (1 - y)
        counts[i + 1, j] += x * (1 - y)
        counts[i, j + 1] += (1 - x) * y
        counts[i + 1, j + 1] += x * y


@compiled
def _flow(points: np.ndarray, velocity: np.ndarray) -> None:
    """Move each point by the velocity between the four grid corners around it."""
    for at in range(len(points)):
        i, j = int(points[at, 0]), int(points[at, 1])
        x, y = points[at, 0] - i, points[at, 1] - j
        for axis in range(2):
            left = (1 - y) * velocity[i, j, axis] + y * velocity[i, j + 1, axis]
            right = (1 - y) * velocity[i + 1, j, axis] + y * velocity[i + 1, j + 1, axis]
            points[at, axis] += (1 - x) * left + x * right


@compiled
def _nudge(points: np.ndarray, keys: np.ndarray, stride: int) -> None:
    """One pass over points sorted by the `keys` of their unit cells, column by column."""
    beside = 0  # the first point that may be near, in the next column
    for at in range(len(points)):
        while beside < len(points) and keys[beside] < keys[at] + stride - 1:
            beside += 1
        for first, last_key in ((at + 1, keys[at] + 1), (beside, keys[at] + stride + 1)):
            for other in range(first, len(points)):
                if keys[other] > last_key:
                    break
                dx, dy = points[other, 0] - points[at, 0], points[other, 1] - points[at, 1]
                if dx * dx + dy * dy < 1:
                    step = (_OVERSHOOT / (math.sqrt(dx * dx + dy * dy) + 1e-9) - 1) / 2
                    points[at, 0] -= step * dx
                    points[at, 1] -= step * dy
                    points[other, 0] += step * dx
                    points[other, 1] += step * dy
