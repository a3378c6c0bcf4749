"""The model of `regress`: the process on a warped scale, with intervals set by hidden values."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from ...runtime.blas import serial_blas
from ...runtime.progress import report
from .known import Values
from .process import Prior, Process
from .record import Arguments, Record
from .views.sources import Sources
from .warp import Warp, find_wild, likeliest_warp
from .weighing import fit_weights

LEVEL = 0.9  # of the intervals
PRIOR = Prior(
    shares={
        "walks": 1.5,
        "shared_neighbours": 0.5,
        "region": 1.0,
        "sides": 0.2,
        "position": 0.8,
        "degree": 0.7,
        "degree_curve": 0.3,
        "shared_ends": 0.5,
        "path_walks": 0.5,
        "other_kinds": 1.0,
        "features": 1.0,
        "terms": 1.5,
        "leading": 1.0,
        "alike": 1.0,
        "measures": 1.0,
        "measure_curves": 0.25,
        "around": 0.7,
        "joint": 1.5,
    },
    signal=1.0,
    noise=0.25,
    firmness=0.6,
)

_ROUNDS = 3, 7  # of fitting the weights: before the warp is chosen again, and after
_DRAWS, _DRAWS_IF_LARGE, _LARGE = 63, 15, 50_000  # with the values, they fill a walk's lanes
_MOST_HIDDEN = 5000
_HALF_TRUSTED = 50  # hidden values, whose own quantile counts as much as a normal curve's
_FITTED_NUMBERS = 4  # the weights and the warp flatter the hidden errors as this many means would
_DISPUTED = 2.2  # half-widths of the interval; 3.6 deviations
_ROUNDING = 5e-3  # of the values' spread; single precision allows no narrower interval
_BEYOND = 0.5  # of the warped range of the known values, by which an estimate may leave it


class Scale(NamedTuple):
    """From the process to values."""

    warp: Warp
    limits: tuple[float, float]  # of an estimate, on the warped scale
    floor: float  # 0 if no known value is negative
    wild: frozenset[object]  # the known nodes that were set aside
    stretch: float  # the half-width of an interval, in standard deviations

    def medians(self, mean: np.ndarray) -> np.ndarray:
        return np.asarray(np.maximum(self.warp.back(mean.clip(*self.limits)), self.floor))

    def half_width(self, deviation: np.ndarray) -> np.ndarray:
        return np.asarray(np.hypot(self.stretch * deviation, _ROUNDING))

    def intervals(self, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
        """Three rows: the median, and the interval's ends."""
        z = mean.clip(*self.limits) + np.outer([0, -1, 1], self.half_width(deviation))
        return np.maximum(self.warp.back(z), self.floor)


class ValueModel:
    """Estimates at every node, from the `known` values and a `record` of what was fitted."""

    def __init__(self, record: Record, process: Process, known: Values) -> None:
        """The `process` has the known nodes that are not wild. A stretch of NaN is fitted here."""
        self.process, self.known, scale = process, known, record.likelihood
        self.is_used = np.isin(known.nodes, process.nodes)
        every = np.arange(len(process.sources.graph))
        self.z = scale.warp.forward(known.values[self.is_used]).astype(np.float32)
        report("Estimating the values")
        functions, observed = process.draws(_n_draws(process.sources))
        targets = np.column_stack([self.z, observed])
        solved = process.solver.solve(targets)
        self.solved, precisions = solved[:, :1].copy(), process.solver.precisions(solved[:, 1:])
        # The error on functions drawn from the prior has the posterior's variance (Matheron).
        estimates = process.estimates(solved, every)
        functions -= estimates[:, 1:]
        variance = np.einsum("ij,ij->i", functions, functions) / functions.shape[1]
        self.mean, self.deviation = estimates[:, 0].copy(), np.sqrt(variance + process.weights[-1])
        self._left_out = self.z - self.solved[:, 0] / precisions
        self._left_out_deviation = precisions**-0.5
        tested = process.to_hide(_MOST_HIDDEN)
        hidden = process.solver.hidden(targets, tested)
        errors = targets[tested] - hidden
        self._tested = tested, hidden[:, 0], np.sqrt(np.square(errors[:, 1:]).mean(axis=1))
        if np.isnan(scale.stretch):
            scale = scale._replace(stretch=_stretch(errors[:, 0] / self._tested[2]))
        self.record, self.scale = record._replace(likelihood=scale), scale
        process.release()

    @classmethod
    @serial_blas()
    def fit(cls, sources: Sources, known: Values, arguments: Arguments) -> "ValueModel":
        is_wild = find_wild(known.values)
        nodes, values = known.only(~is_wild)
        sources = sources.for_known(*known)
        process = Process(sources, PRIOR, nodes, _n_draws(sources) + 1, arguments.random_seed)
        report("Weighing the evidence")
        places, block = process.block()
        warp, weights, precision = Warp(), None, None
        for rounds in _ROUNDS:
            warp = likeliest_warp(values, None if precision is None else places, precision)
            z = warp.forward(values[places, None]).astype(np.float32)
            prior = process.prior_weights
            weights, precision = fit_weights(block, z, prior, PRIOR.firmness, rounds, weights)
            process.weights = weights
        low, high = warp.forward(np.array([values.min(), values.max()]))
        margin = _BEYOND * (high - low) if warp.knee else np.inf
        scale = Scale(
            warp,
            limits=(low - margin, high + margin),
            floor=0.0 if values.min() >= 0 else -np.inf,
            wild=frozenset(sources.graph.names(known.nodes[is_wild])),
            stretch=np.nan,
        )
        given = known.to_dict(sources.graph)
        record = Record(arguments, given, sources.encoders, process.named_weights, scale)
        return cls(record, process, known)

    @classmethod
    @serial_blas()
    def applied(cls, record: Record, sources: Sources, known: Values) -> "ValueModel":
        is_used = [node not in record.likelihood.wild for node in sources.graph.names(known.nodes)]
        nodes, seed = known.nodes[is_used], record.arguments.random_seed
        process = Process(sources, PRIOR, nodes, _n_draws(sources) + 1, seed)
        process.restore(record.weights)
        return cls(record, process, known)

    @cached_property
    def intervals(self) -> np.ndarray:
        """Each node's value and the ends of its interval, with the known values put in."""
        intervals = self.scale.intervals(self.mean, self.deviation)
        intervals[:, self.known.nodes] = self.known.values
        return intervals

    def hidden(self) -> tuple[np.ndarray, np.ndarray]:
        """The places of the known nodes that were hidden or set aside, and their `intervals`."""
        tested, mean, deviation = self._tested
        wild = self.known.nodes[~self.is_used]
        places = np.append(np.flatnonzero(self.is_used)[tested], np.flatnonzero(~self.is_used))
        intervals = self.scale.intervals(
            np.append(mean, self.mean[wild]), np.append(deviation, self.deviation[wild])
        )
        order = np.argsort(places)
        return places[order], intervals[:, order]

    def disputes(self) -> tuple[np.ndarray, np.ndarray]:
        """The known nodes that are far from what the others give them, worst first; and that."""
        surprise, opinions = np.full(len(self.is_used), np.inf), self.mean[self.known.nodes]
        errors, opinions[self.is_used] = np.abs(self.z - self._left_out), self._left_out
        surprise[self.is_used] = errors / self.scale.half_width(self._left_out_deviation)
        worst = np.argsort(-surprise, kind="stable")
        worst = worst[surprise[worst] > _DISPUTED]
        return self.known.nodes[worst], self.scale.medians(opinions[worst])


def _n_draws(sources: Sources) -> int:
    return _DRAWS if len(sources.graph.whole) < _LARGE else _DRAWS_IF_LARGE


def _stretch(errors: np.ndarray) -> float:
    """The multiple of its standard deviation that a new error stays within, from hidden ones."""
    count = len(errors)
    normal = stdtrit(max(count - 1, 1), (1 + LEVEL) / 2) * np.sqrt(np.square(errors).mean())
    seen = np.quantile(np.abs(errors), LEVEL, method="weibull")
    trust = count / (count + _HALF_TRUSTED)
    return float((trust * seen + (1 - trust) * normal) * (1 + _FITTED_NUMBERS / count))
