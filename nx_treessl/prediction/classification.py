"""What `classify` returns."""

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..runtime.errors import InputError
from .base import Prediction
from .model import Accuracy

if TYPE_CHECKING:
    import pandas as pd


class Classification(Prediction):
    """A `Prediction` with probabilities, from `classify`.

    Its `scores` are each class's probability, given that the node is in one of them. Its
    `confidence` is the probability that a node's class is right.
    """

    @property
    def expected_accuracy(self) -> float | None:  # type: ignore[override]
        """The share of the unlabelled nodes that should be right, or None if there are none."""
        return self._accuracy and self._accuracy.expected

    @property
    def interval(self) -> tuple[float, float] | None:  # type: ignore[override]
        """A 90% interval for that accuracy."""
        return self._accuracy and self._accuracy.interval

    def ranking(self, label: Hashable, n: int | None = None) -> "pd.DataFrame":
        """The unlabelled nodes most likely to be of one class, best first: a list to review.

        Parameters
        ----------
        label : class
            The class to look for.
        n : int, optional
            Keep only this many.

        Returns
        -------
        pandas.DataFrame
            By node: its ``probability``, and the ``expected_precision`` of the list down to it.
        """
        if label not in self.classes:
            known = ", ".join(map(repr, self.classes[:12]))
            raise InputError(f"{label!r} is not one of the classes: {known}")
        rows = np.flatnonzero(~self.is_seed & (self.class_index >= 0))
        return self._ranked(rows, self.outcome.probability(rows, self.classes.index(label)), n)

    def _findings(self) -> list[str]:
        found = filter(None, (self.method["finding"], self.method.get("new_classes")))
        findings = [f"{finding[0].upper()}{finding[1:]}." for finding in found]
        if self._accuracy:
            expected, (low, high) = self._accuracy.expected, self._accuracy.interval
            findings.insert(0, f"Expect {expected:.0%} to be right ({low:.0%} to {high:.0%}).")
        return findings

    @cached_property
    def _accuracy(self) -> Accuracy | None:
        return self.model.accuracy(self.outcome)
