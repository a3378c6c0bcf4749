"""The classes as they are shown, whether they come from seeds or are communities."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np

import nx_treessl as ts

Legend = Mapping[Any, tuple[str, str]]  # class → its name and its colour
NO_PATH = "no path to a seed"


class Colouring(NamedTuple):
    """Every picture, table and export of the classes is made from this."""

    prediction: ts.Prediction
    legend: Legend
    has_class: np.ndarray  # along the prediction's nodes
    why_none: str  # what the legend calls the others

    @classmethod
    def of(cls, prediction: ts.Prediction, legend: Legend) -> "Colouring":
        return cls(prediction, legend, prediction.class_index >= 0, NO_PATH)

    @property
    def looks(self) -> dict[str, Any]:
        """The keywords with which `ts.draw` and `ts.write_prediction` show the same."""
        is_blanked = ~self.has_class & (self.prediction.class_index >= 0)
        return {
            "class_names": {label: name for label, (name, _) in self.legend.items()},
            "colours": {label: colour for label, (_, colour) in self.legend.items()},
            "hollow": self.prediction.graph.names(np.flatnonzero(is_blanked)),
        }

    @property
    def class_index(self) -> np.ndarray:
        """By position in the whole graph, each node's place in the prediction's classes, or -1."""
        return self._in_whole(self.prediction.class_index, -1)

    @property
    def confidence(self) -> np.ndarray:
        """By position in the whole graph, with NaN where there is no class to be sure of."""
        return self._in_whole(self.prediction.confidence, np.nan)

    def labels(self, positions: Any) -> list[Hashable]:
        """The classes of these nodes, with None for none."""
        classes = np.array([*self.prediction.classes, None], object)
        return classes[self.class_index[positions]].tolist()

    def _in_whole(self, values: Any, otherwise: float) -> np.ndarray:
        graph = self.prediction.graph
        spread = np.full(len(graph.whole), otherwise)
        spread[graph.rows] = np.where(self.has_class, values, otherwise)
        return spread
