"""Where each component goes: the largest in the middle, and the others close around it."""

import numpy as np

from ..runtime.jit import compiled, inlined

_CELL = 1.25  # components sit on a grid this fine; a lone node keeps the next cell empty
_MOST_CELLS = 600  # across the largest component; past that the cells grow, to spare memory
_ASPECT = 1.4  # of the whole picture, like a screen's
_MOAT = 0.05  # of the largest component's width: clear ground, so that none seems part of it
_SIDES = 32  # of the polygon drawn around it


def pack(largest: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """A centre for each disc of these falling `radii`, clear of the points `largest`."""
    width = np.ptp(largest, axis=0).max()
    cell = max(_CELL, width / _MOST_CELLS)
    moat, reach = 1 + _MOAT * width / cell, np.round(radii / cell).astype(np.int64) + 1
    # Room for a ring of the discs, even if each wastes three times what it covers.
    ring = np.hypot(np.abs(largest).max() / cell + moat, 2 * np.linalg.norm(reach))
    half = int(ring) + 2 * reach[0] + 2
    x, y = np.ogrid[-half : half + 1, -half : half + 1]
    taken = np.ones((x.size, y.size), bool)
    for angle in np.linspace(0, 2 * np.pi, _SIDES, endpoint=False):
        cos, sin = np.cos(angle), np.sin(angle)
        taken &= cos * x < (largest @ [cos, sin]).max() / cell + moat - sin * y
    nearest_first = np.argsort(np.hypot(x / _ASPECT, y)[~taken], kind="stable")
    centres = np.zeros((len(radii), 2), np.int64)
    _place(taken, np.argwhere(~taken)[nearest_first], reach, centres)
    return (centres - half) * cell


@compiled
def _place(taken: np.ndarray, cells: np.ndarray, reach: np.ndarray, centres: np.ndarray) -> None:
    """Put each disc at the first of `cells` where it covers nothing that is `taken`."""
    at = 0
    for disc in range(len(reach)):
        radius = reach[disc]
        if disc and radius < reach[disc - 1]:
            at = 0  # a smaller disc may fit where the others did not
        while at < len(cells) - 1 and not _fits(taken, cells[at, 0], cells[at, 1], radius):
            at += 1
        x, y = cells[at, 0], cells[at, 1]
        centres[disc, 0], centres[disc, 1] = x, y
        for i in range(max(x - radius, 0), min(x + radius + 1, len(taken))):
            for j in range(max(y - radius, 0), min(y + radius + 1, len(taken))):
                taken[i, j] |= (i - x) ** 2 + (j - y) ** 2 <= radius**2


@inlined
def _fits(taken: np.ndarray, x: int, y: int, radius: int) -> bool:
    if min(x, y) < radius or max(x, y) + radius >= len(taken):
        return False
    # Most places fail at the centre or at an end of an axis.
    for dx, dy in ((0, 0), (radius, 0), (-radius, 0), (0, radius), (0, -radius)):
        if taken[x + dx, y + dy]:
            return False
    for dx in range(-radius, radius + 1):
        for dy in range(-radius, radius + 1):
            if dx * dx + dy * dy <= radius * radius and taken[x + dx, y + dy]:
                return False
    return True
