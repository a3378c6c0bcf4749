"""What `find_communities` returns."""

import numpy as np

from .base import Prediction
from .classification import Classification
from .model import Model


class Partition(Prediction):
    """A `Prediction` whose classes are communities, from `find_communities`.

    They are numbered from 0 by falling size. Its `seeds` are a few typical members of each, from
    which `with_labels` goes on by `classify`. Its `scores` and `confidence` say how
    firmly a node belongs, given its neighbours. They do not say that the communities are the
    classes that you have in mind.
    """

    @property
    def modularity(self) -> float:
        """The share of the links' weight inside communities, less what chance would put there."""
        return float(self.method["modularity"])

    @property
    def other_counts(self) -> list[int]:
        """Numbers of communities that would also fit well."""
        return list(self.method["other_counts"])

    @property
    def has_structure(self) -> bool:
        """False if a random graph with the same degrees divides as well."""
        return bool(self.method["has_structure"])

    def _findings(self) -> list[str]:
        doubt = "" if self.has_structure else ", which is no more than chance gives"
        return [f"The modularity is {self.modularity:.2f}{doubt}."]

    def _presenting(self, model: Model, rows: np.ndarray | None = None) -> Prediction:
        return Classification(model, rows)
