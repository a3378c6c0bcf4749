"""A division of the nodes, and how well it accounts for their links."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...runtime.jit import compiled
from .levels import Level, merged

# Halving the links that leave the communities is worth 30% of the evidence, until they are down
# to `_CLOSED` of the chance rate. Powers from 1/3 to 2/3 do about as well on real graphs.
_CLOSURE_POWER, _CLOSED = 0.5, 0.03
ROUNDING = 1e-6  # less evidence or modularity than this is none


class Division(NamedTuple):
    """Communities, judged by the degree-corrected planted partition model.

    In that model two nodes link in proportion to their degrees: at their community's own rate
    if they share one, and at a common rate if not (Zhang and Peixoto 2020).
    """

    labels: np.ndarray
    k: int  # the number of communities
    edges: float
    closure: float  # the share of the links' weight that stays inside the communities
    chance: float  # the closure if links fell at random: Σ (share of the volume)²
    entropy: float  # of a linked node's community
    saving: float  # the nats that knowing the communities saves in describing an edge
    cost: float  # the nats that it takes to describe the communities

    @classmethod
    def of(cls, labels: np.ndarray, communities: Level) -> "Division":
        """`communities` is the level with a node for each label."""
        return cls(labels, len(communities.sizes), *_measure(*communities[1:4]))

    @classmethod
    def on(cls, nodes: Level, labels: np.ndarray) -> "Division":
        return cls.of(labels, merged(nodes, labels, int(labels.max()) + 1))

    @property
    def modularity(self) -> float:
        return self.closure - self.chance

    @property
    def rates(self) -> tuple[float, float]:
        """How many times the chance rate nodes link inside the communities, and between them."""
        spare = 0.5 / self.edges  # half an edge more of each kind, so that neither rate is 0
        inside = (self.closure + spare) / (self.chance + spare)
        return inside, (1 - self.closure + spare) / (1 - self.chance + spare)

    @property
    def resolution(self) -> float:
        """Where raising modularity raises the likelihood of those two rates (Newman 2016)."""
        inside, outside = self.rates
        gap = math.log(inside / outside)
        return (inside - outside) / gap if abs(gap) > 1e-6 else inside

    @property
    def evidence(self) -> float:
        """The log-odds of these communities against none."""
        return self.edges * self.saving - self.cost

    @property
    def merit(self) -> float:
        """The evidence, with a preference for communities that few links leave.

        Real graphs have groups within groups, and the evidence alone goes on rising down to
        groups much smaller than anyone would name.
        """
        return self.evidence / (self.rates[1] + _CLOSED) ** _CLOSURE_POWER


def best_of(divisions: Sequence[Division]) -> Division:
    """By merit, or by modularity where the links are too few to give evidence for any."""
    best = max(divisions, key=lambda division: division.merit)
    return best if best.evidence > ROUNDING else max(divisions, key=lambda each: each.modularity)


@compiled
def _measure(volumes: np.ndarray, inside: np.ndarray, sizes: np.ndarray) -> tuple[float, ...]:
    total = n = k = 0.0
    for at, size in enumerate(sizes):
        if volumes[at]:  # a lone node needs no describing
            total, n, k = total + volumes[at], n + size, k + 1
    closure = chance = entropy = saving = 0.0
    # The communities may be listed in any order, and the graph as one community costs nothing.
    cost = -math.lgamma(k + 1) - math.log(n * (1 + total / 2)) / 2
    for at, size in enumerate(sizes):
        if not volumes[at]:
            continue
        kept, expected = inside[at] / total, (volumes[at] / total) ** 2
        closure, chance = closure + kept, chance + expected
        entropy -= size / n * math.log(size / n)
        saving += kept * math.log(kept / expected) if kept > 0 and expected > 0 else 0
        cost += math.log(size * (1 + inside[at] / 2)) / 2  # its share and its rate, as in BIC
    if closure < 1 and chance < 1:
        saving += (1 - closure) * math.log((1 - closure) / (1 - chance))
    return total / 2, min(closure, 1), chance, entropy, saving, cost + n * entropy
