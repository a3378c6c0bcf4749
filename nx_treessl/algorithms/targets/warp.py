"""A scale on which the known values are about normal, and the values that fit no such scale."""

from typing import NamedTuple

import numpy as np

_FEWEST = 6  # values, below which no tail can be told, and a wild value only if it is very far
_SKEWED, _HEAVY = 0.4, 4  # the third and fourth moments that call for a bend
_DOUBT = 2.0  # log-likelihood that a bent scale must gain over the plain one
_KNEES = (1, 3, 10, 30)  # times the distance from the anchor within which a tenth of the values lie
_SAMPLE = 5000


class Warp(NamedTuple):
    """z = (arcsinh((value − anchor) / knee) − centre) / spread.

    It is straight within `knee` of the anchor and logarithmic beyond. A `knee` of 0 is no bend.
    """

    anchor: float = 0.0
    knee: float = 0.0
    centre: float = 0.0
    spread: float = 1.0

    def forward(self, values: np.ndarray) -> np.ndarray:
        return np.asarray((self._bent(values) - self.centre) / (self.spread or 1))

    def back(self, z: np.ndarray) -> np.ndarray:
        bent = z.astype(np.float64) * self.spread + self.centre
        return self.anchor + (self.knee * np.sinh(bent.clip(-600, 600)) if self.knee else bent)

    def standardizing(self, values: np.ndarray) -> "Warp":
        """The same bend, with a mean of 0 and a variance of 1 on `values`."""
        bent = self._bent(values)
        unit = np.abs(bent).max() or 1  # so that no square overflows or vanishes
        return self._replace(centre=float(bent.mean()), spread=float((bent / unit).std() * unit))

    def log_slopes(self, values: np.ndarray) -> np.ndarray:
        bend = np.hypot(values - self.anchor, self.knee) if self.knee else np.ones(len(values))
        return np.asarray(-np.log(bend) - np.log(self.spread or 1))

    def _bent(self, values: np.ndarray) -> np.ndarray:
        return np.arcsinh((values - self.anchor) / self.knee) if self.knee else values - self.anchor


def likeliest_warp(
    values: np.ndarray, places: np.ndarray | None = None, precision: np.ndarray | None = None
) -> Warp:
    """The warp under which the values at `places` are likeliest to be normal.

    Their covariance is any multiple of the inverse of `precision`, or else of the identity.
    """
    plain = Warp(anchor=float(np.median(values)))
    typical = np.sort(values)[:: len(values) // _SAMPLE + 1]
    if len(values) < _FEWEST or not np.ptp(typical):
        return plain.standardizing(values)
    warps = [warp.standardizing(typical) for warp in (plain, *_bends(typical))]
    tested = typical if places is None else values[places]
    z = np.column_stack([warp.forward(tested) for warp in warps])
    misfit = np.einsum("ij,ij->j", z, z if precision is None else precision @ z.astype(np.float32))
    gains = np.array([warp.log_slopes(tested).sum() for warp in warps])
    gains -= len(tested) / 2 * np.log(np.maximum(misfit, 1e-12))
    gains[0] += _DOUBT
    return warps[int(gains.argmax())].standardizing(values)


def find_wild(values: np.ndarray) -> np.ndarray:
    """Which values lie far beyond all the rest, on the scale that suits the rest."""
    count = len(values)
    spared = 1 + (count >= 20) + count // 100
    if count < 2 * spared + 2:
        return np.zeros(count, bool)
    ends = np.sort(values)[[spared, -1 - spared]]
    warp = likeliest_warp(values.clip(*ends))
    z, (low, high) = warp.forward(values), warp.forward(ends)
    margin = (high - low) * (1 + 20 / count)  # for normal values, about 6 deviations from the mean
    margin *= 1 if count >= _FEWEST else 100
    return np.asarray(((z < low - margin) | (z > high + margin)) & (margin > 0))


def _bends(values: np.ndarray) -> list[Warp]:
    """For the tails that the sorted `values` have: to the right, to the left, or to both sides."""
    z = Warp().standardizing(values).forward(values)
    skew, anchors = np.mean(z**3), []
    if abs(skew) > _SKEWED:
        anchors += [0.0, values[0 if skew > 0 else -1]]
    if np.mean(z**4) > _HEAVY:
        anchors.append(np.median(values))
    bends = []
    for anchor in dict.fromkeys(map(float, anchors)):
        distances = np.abs(values - anchor)
        # Values that tie at the anchor would gain without limit from a sharper bend.
        near = np.quantile(distances[distances > 0], 0.1 + 0.6 * np.mean(distances == 0))
        bends += [Warp(anchor, float(near * times)) for times in _KNEES]
    return bends
