"""A graph whose nodes stand for groups of the original nodes."""

import math
from typing import NamedTuple

import numpy as np

from ...linalg.csr import Csr, fetch_ahead, weight_at
from ...runtime.jit import compiled, inlined

# No weight counts for less than this share of the largest, so that none underflows to zero.
_FAINTEST = 1e-30
# A few edges far heavier than all others would be the whole of the modularity. None counts for
# more than this many times the heaviest edge of a node at this quantile.
_HEAVIEST, _USUAL_QUANTILE = 10, 0.95


class Level(NamedTuple):
    """Groups of nodes, and the links between them. A link inside a group counts at both ends."""

    links: Csr  # symmetric, with no self-loops and unsorted rows
    volumes: np.ndarray  # the weight of all the links of each group's members
    inside: np.ndarray  # the part of that which stays in the group
    sizes: np.ndarray  # the members of each group
    closest: float = math.inf  # no two groups gain by merging at a resolution above this

    def affords(self, most: int, entries: int) -> int:
        """How many passes over the links read about `entries` of them: from 1 to `most`."""
        return min(max(entries // max(len(self.links.indices), 1), 1), most)


def first_level(matrix: Csr) -> Level:
    """Each node alone, without self-loops and with weights that average 1."""
    if _has_loops(matrix):
        apart = matrix.indices != matrix.rows()
        indptr = np.append(0, apart.cumsum())[matrix.indptr]
        matrix = Csr.of(indptr, matrix.indices[apart], matrix.values(apart))
    if len(matrix.weights):
        by_node = np.maximum.reduceat(matrix.weights, np.unique(matrix.indptr)[:-1])
        usual = np.sort(by_node)[int(_USUAL_QUANTILE * (len(by_node) - 1))]
        weights = np.clip(matrix.weights / min(_HEAVIEST * usual, by_node.max()), _FAINTEST, 1)
        weights /= weights.mean()
        matrix = Csr.of(matrix.indptr, matrix.indices, weights)
    return Level(matrix, matrix.row_sums(), np.zeros(matrix.n), np.ones(matrix.n))


def merged(level: Level, labels: np.ndarray, count: int) -> Level:
    """The level with one node for each of the `count` labels."""
    room = min(len(level.links.indices), count * count)
    indptr, indices = np.zeros(count + 1, np.int64), np.empty(room + 1, np.int32)
    weights, totals = np.empty(room), np.zeros((4, count))
    members = np.empty(len(labels), np.int32)
    used, closest = _merge(*level[:4], labels, members, indptr, indices, weights, totals)
    links = Csr(indptr, indices[:used], weights[:used])
    for array in links:  # read-only, as from `Csr.of`, at a fraction of its cost on small graphs
        array.setflags(write=False)
    return Level(links, totals[0], totals[1], totals[2], closest)


@inlined
def entries_of(links: Csr, node: int) -> range:
    """Unsigned, which spares a check for negative indices at each entry."""
    return range(np.uint64(links.indptr[node]), np.uint64(links.indptr[node + 1]))


@inlined
def tally(
    links: Csr, node: int, labels: np.ndarray, sums: np.ndarray, seen: np.ndarray, count: int
) -> int:
    """Add the links of `node` to `sums` by label, and list new labels in `seen` from `count` on.

    Return the list's new length. `seen` needs one spare place, as the loop has no branch.
    """
    for entry in entries_of(links, node):
        label = np.uint32(labels[np.uint32(links.indices[entry])])
        seen[np.uint64(count)] = label
        count += sums[label] == 0
        sums[label] += weight_at(links, entry)
    return count


@compiled
def _has_loops(matrix: Csr) -> bool:
    for node in range(len(matrix.indptr) - 1):
        loops = 0
        for entry in entries_of(matrix, node):
            loops += matrix.indices[entry] == node
        if loops:
            return True
    return False


@compiled
def _merge(
    links: Csr,
    volumes: np.ndarray,
    inside: np.ndarray,
    sizes: np.ndarray,
    labels: np.ndarray,
    members: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
) -> tuple[int, float]:
    # List the nodes label by label. Until a row is written, `indptr` holds where its members end.
    for node, label in enumerate(labels):
        totals[0, label] += volumes[node]
        totals[1, label] += inside[node]
        totals[2, label] += sizes[node]
        indptr[label + 1] += 1
    start, total = 0, 0.0
    for label in range(1, len(indptr)):
        indptr[label], start = start, start + indptr[label]
        total += totals[0, label - 1]
    for node, label in enumerate(labels):
        members[indptr[label + 1]] = node
        indptr[label + 1] += 1

    sums, at, used, closest = totals[3], 0, 0, 0.0
    for label in range(len(indptr) - 1):
        sums[label] = _FAINTEST**2  # not zero, so that the group is not listed as its own neighbour
        while at < indptr[label + 1]:
            fetch_ahead(links, members, at, len(members))
            used = tally(links, members[at], labels, sums, indices, used)
            at += 1
        totals[1, label] += sums[label]
        sums[label], indptr[label + 1] = 0, used
        most = 0.0
        for entry in range(np.uint64(indptr[label]), np.uint64(used)):
            other = np.uint32(indices[entry])
            weights[entry], sums[other] = sums[other], 0
            ratio = weights[entry] / totals[0, other]
            most = ratio if ratio > most else most
        closest = max(closest, most * total / totals[0, label] if most else 0)
    return used, closest
