"""Communities as a fitted model, so that they can be explained, exported and corrected."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...features import Features
from ...graph import PreparedGraph
from ...labels import Seeds
from ...prediction.model import Model, Outcome
from ..automatic import classify
from ..generalized import Generalized
from ..kinds import on_whole
from .membership import Membership
from .scales import Scale, other_counts
from .weights import modularity

_SHORT_WALKS = 0.8  # the α of the walks by which a node is traced to the seeds


@dataclass(frozen=True, eq=False)
class Communities(Model):
    graph: PreparedGraph
    seeds: Seeds
    membership: Membership
    scales: list[Scale]
    has_structure: bool
    features: Features | None
    seed: int

    def describe(self) -> dict[str, Any]:
        k = len(self.seeds.classes)
        return {
            "name": "find_communities",
            "seed": self.seed,
            "modularity": self._modularity,
            "other_counts": other_counts(self.scales, k) if self.has_structure else [],
            "has_structure": self.has_structure,
            "features": {} if self.features is None else dict(self.features.report),
        }

    def predict(self, rows: np.ndarray | None = None) -> Outcome:
        labels, confidence, scores = self.membership
        tied = np.zeros(len(labels), bool)
        return Outcome(scores, labels.copy(), confidence.copy(), tied).at(rows)

    def refit(self, seeds: Seeds) -> Model:
        return classify(
            self.graph, seeds.to_dict(self.graph), features=self.features, seed=self.seed
        ).model

    def influence(self, node: int) -> np.ndarray:
        walks = on_whole(self.graph, self.seeds, partial(Generalized, alpha=_SHORT_WALKS))
        return walks.influence(node)

    def second_opinions(self) -> tuple[np.ndarray, np.ndarray]:
        """The seeds were chosen for their communities, so nothing speaks against them."""
        return self.seeds.labels, self.membership.confidence[self.seeds.nodes]

    @cached_property
    def _modularity(self) -> float:
        return modularity(self.graph, self.membership.labels)
