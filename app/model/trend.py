"""The expected accuracy as the labels came in, which shows whether more of them still help."""

from typing import NamedTuple

from .analysis import Analysis

_KEPT = 24


class Estimate(NamedTuple):
    seeds: int
    accuracy: float
    low: float
    high: float

    @property
    def likely(self) -> str:
        return f"likely {self.low:.0%} to {self.high:.0%}"


class Trend:
    def __init__(self) -> None:
        self.estimates: list[Estimate] = []  # by rising number of seeds
        self._basis: object = None

    def note(self, analysis: Analysis) -> Estimate | None:
        """Add the estimate for the work as it is now, if its method gives one."""
        found = analysis.prediction
        if not analysis.choice.method.gives_probabilities or found.expected_accuracy is None:
            return None
        latest = Estimate(len(analysis.seeds), found.expected_accuracy, *found.interval)
        # An estimate for another task says nothing of this one.
        basis = analysis.dataset.key, analysis.choice, analysis.basis, analysis.class_count
        earlier = self.estimates if basis == self._basis else []
        self.estimates = [*(old for old in earlier if old.seeds < latest.seeds), latest][-_KEPT:]
        self._basis = basis
        return latest
