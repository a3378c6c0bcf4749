"""The classes as they are shown, whether they come from seeds or are communities."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np

import nx_treessl as ts

Legend = Mapping[Any, tuple[str, str]]  # class → its name and its colour
NO_PATH = "no path to a seed"


class Colouring(NamedTuple):
    prediction: ts.Prediction
    legend: Legend
    has_class: np.ndarray  # by node
    why_none: str  # what the legend calls the other nodes

    @classmethod
    def of(cls, prediction: ts.Prediction, legend: Legend) -> "Colouring":
        return cls(prediction, legend, prediction.class_index >= 0, NO_PATH)

    @property
    def class_index(self) -> np.ndarray:
        """Each node's place in the prediction's classes, or -1."""
        return np.where(self.has_class, self.prediction.class_index, -1)

    @property
    def confidence(self) -> np.ndarray:
        """NaN where there is no class to be sure of."""
        return np.where(self.has_class, self.prediction.confidence, np.nan)

    def labels(self, positions: Any) -> list[Hashable]:
        """The classes of these nodes, with None for none."""
        return np.array([*self.prediction.classes, None], object)[
            self.class_index[positions]
        ].tolist()
