"""How firmly each node belongs to its community, by mean field in the planted partition model.

A node's log-odds for a community are  β (w − γ v V / T) + log (its share of the nodes),  as in
`moves`, where β is the log of the ratio of the two rates. Each neighbour counts for as much as
its own best community leads its second.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from ...linalg.csr import Csr, weight_at
from ...runtime.jit import compiled, inlined
from .division import Division
from .levels import Level, entries_of

_SETTLED = 0.01  # the share of the nodes that may still move in the last sweep
_MOST_SWEEPS, _ENTRIES = 12, 4_000_000  # fewer sweeps where they would read more entries
_LEAST_CONTRAST = 1.0  # with a smaller β, the largest community would draw in every node
_KEPT = 0.5  # of its members, by a community that has to stay
_LEAST_LEAD = 1e-6  # a vote of zero would leave its community unlisted
_NEGLIGIBLE = 30.0  # log-odds


class Membership(NamedTuple):
    labels: np.ndarray
    confidence: np.ndarray
    scores: Any  # sparse, nodes × communities, with an entry where a node has a link

    def by_size(self) -> "Membership":
        """The same, with the largest community first. This uses up `scores`."""
        number = (-np.bincount(self.labels)).argsort(kind="stable").argsort().astype(np.int32)
        self.scores.indices[:] = number.take(self.scores.indices)
        return self._replace(labels=number.take(self.labels))

    def among(self, rows: np.ndarray) -> "Membership":
        """That of these nodes alone, in the communities that have any of them."""
        kept, labels = np.unique(self.labels[rows], return_inverse=True)
        scores = self.scores[rows][:, kept]
        return Membership(labels.astype(np.int32), self.confidence[rows], scores).by_size()


def weigh_membership(nodes: Level, division: Division, *, keep: bool) -> Membership:
    """Let the nodes choose again until they settle. With `keep`, none may shrink much."""
    n, k, labels = len(division.labels), division.k, division.labels.copy()
    inside, outside = division.rates
    contrast = max(math.log(inside / outside), _LEAST_CONTRAST)
    price = division.resolution / (2 * division.edges)
    room = min(len(nodes.links.indices) + n, n * k) + 1
    table = np.zeros(n + 1, np.int64), np.empty(room, np.int32), np.empty(room)
    leads, confidence = np.ones(n), np.empty(n)

    def sweep(least: np.ndarray) -> int:
        state = labels, leads, confidence, np.zeros((4, k))
        return _vote(nodes.links, nodes.volumes, contrast, price, least, *state, *table)

    least = np.ceil(_KEPT * np.bincount(labels)) if keep else np.zeros(k)
    for _ in range(nodes.affords(_MOST_SWEEPS, _ENTRIES)):
        if sweep(least) <= _SETTLED * n:
            break
    if len(left := np.bincount(labels).nonzero()[0]) < k:
        k, labels = len(left), left.searchsorted(labels).astype(np.int32)
    sweep(least if keep else np.ones(k))
    indptr, indices, chances = table
    scores = sp.csr_array((chances[: indptr[-1]], indices[: indptr[-1]], indptr), shape=(n, k))
    return Membership(labels, confidence, scores)


@compiled
def _vote(
    links: Csr,
    volumes: np.ndarray,
    contrast: float,
    price: float,
    least: np.ndarray,
    labels: np.ndarray,
    leads: np.ndarray,
    confidence: np.ndarray,
    totals: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    chances: np.ndarray,
) -> int:
    """Write each node's row of chances, and move it if that leaves `least` behind. Count moves."""
    n, used, moved = len(labels), 0, 0
    votes, held, members, log_shares = totals[0], totals[1], totals[2], totals[3]
    for node, label in enumerate(labels):
        held[label] += volumes[node] * leads[node]
        members[label] += 1
    for label, size in enumerate(members):
        log_shares[label] = math.log(size / n)
    for node in range(n):
        # Its own community first, and then those of its neighbours.
        own, start = labels[node], used
        indices[used], votes[own] = own, 1e-100
        used += 1
        for entry in entries_of(links, node):
            other = np.uint32(links.indices[entry])
            label = np.uint32(labels[other])
            indices[np.uint64(used)] = label
            used += votes[label] == 0
            votes[label] += weight_at(links, entry) * leads[other]
        held[own] -= volumes[node] * leads[node]
        best, unlisted, may_leave = start, float(n), members[own] > least[own]
        for at in range(start, used):
            label = np.uint32(indices[at])
            excess = votes[label] - price * volumes[node] * held[label]
            chances[at], votes[label] = contrast * excess + log_shares[label], 0
            unlisted -= members[label]
            if chances[at] > chances[best] and may_leave:
                best = at

        # From log-odds to chances. The unlisted communities together have even odds at most.
        top, second = chances[best], 0.0
        total = unlisted / n * _odds(-max(top, 0))
        for at in range(start, used):
            chances[at] = 1 if at == best else _odds(min(chances[at] - top, 0))
            total += chances[at]
            second = max(second, chances[at] if at != best else 0)
        for at in range(start, used):
            chances[at] /= total
        labels[node], confidence[node] = indices[best], 1 / total
        leads[node] = max((1 - second) / total, _LEAST_LEAD)
        held[labels[node]] += volumes[node] * leads[node]
        members[own] -= 1
        members[labels[node]] += 1
        indptr[node + 1], moved = used, moved + (best != start)
    return moved


@inlined
def _odds(log_odds: float) -> float:
    return math.exp(log_odds) if log_odds > -_NEGLIGIBLE else 0.0
