"""Raise modularity by moving nodes between communities, as Louvain and Leiden do.

At resolution γ, a node of volume v gains  w − γ v V / T  by joining a community of volume V
to which it has links of weight w, where T is the whole graph's volume.
"""

import numpy as np

from ...linalg.csr import Csr
from ...runtime.hashing import below
from ...runtime.jit import compiled, inlined
from ...runtime.threads import checkpoint
from .levels import Level, entries_of, merged, tally

_SWEEPS = 8  # later ones move few nodes, and whatever follows moves them anyway
_SETTLED = 0.002  # the share of nodes that may still move in the last sweep
_RUNS = 2**14  # nodes are visited in at most so many shuffled runs, to read memory in order
_LEAST_GAIN = 1e-9  # of a node's volume; less may be rounding, and could go round in circles


def move_nodes(
    level: Level,
    labels: np.ndarray,
    resolution: float,
    stream: np.ndarray,
    *,
    sweeps: int = _SWEEPS,
) -> int:
    """Move each node to its best community, renumber `labels` from 0 and return their count."""
    n = len(labels)
    lists, sums, resting = np.empty((3, n + 1), np.int32), np.zeros((2, n)), np.zeros(n, bool)
    at_once = 1 if level.links.is_large else sweeps  # come back often enough for Ctrl-C
    for _ in range(0, sweeps, at_once):
        checkpoint()
        count, done = _move(*level[:2], labels, resolution, at_once, stream, resting, lists, sums)
        if done:
            break
    return count


def improve(
    level: Level, labels: np.ndarray, resolution: float, stream: np.ndarray
) -> tuple[np.ndarray, Level]:
    """One pass of Leiden: move nodes, then ever larger well-linked parts of the communities.

    Return the new labels, and the level with a node for each.
    """
    labels, part_of = labels.copy(), np.arange(len(labels), dtype=np.int32)
    while (count := move_nodes(level, labels, resolution, stream)) < (n := len(labels)):
        parts, lists, sums = np.empty(n, np.int32), np.empty((3, n + 1), np.int32), np.zeros((2, n))
        part_count = _split(*level[:2], labels, resolution, stream, parts, lists, sums)
        if part_count == n:
            return labels.take(part_of), merged(level, labels, count)
        level, part_of = merged(level, parts, part_count), parts.take(part_of)
        labels, finer = np.empty(part_count, np.int32), labels
        labels[parts] = finer
    return labels.take(part_of), level


@compiled
def _move(
    links: Csr,
    volumes: np.ndarray,
    labels: np.ndarray,
    resolution: float,
    sweeps: int,
    stream: np.ndarray,
    resting: np.ndarray,
    lists: np.ndarray,
    sums: np.ndarray,
) -> tuple[int, bool]:
    """Sweep over the nodes whose neighbours have moved. Also say whether they have settled."""
    n, moved, total = len(labels), 0, 0.0
    order, seen, numbers, weights, held = lists[0], lists[1], lists[2], sums[0], sums[1]
    for at in range(n):
        held[at] = 0
    for node in range(n):
        held[labels[node]] += volumes[node]
        total += volumes[node]
    _shuffle(order, n, stream)
    for _ in range(sweeps):
        moved = 0
        for node in order[:n]:
            own = labels[node]
            if resting[node]:
                continue
            resting[node] = True
            count = tally(links, node, labels, weights, seen, 0)
            price = resolution * volumes[node] / total
            held[own] -= volumes[node]
            best, most = own, weights[own] - price * held[own] + _LEAST_GAIN * volumes[node]
            for at in range(count):
                label = np.uint32(seen[at])
                gain, weights[label] = weights[label] - price * held[label], 0
                best, most = (seen[at], gain) if gain > most else (best, most)
            held[best] += volumes[node]
            if best != own:
                labels[node] = best
                moved += 1
                for entry in entries_of(links, node):
                    other = np.uint32(links.indices[entry])
                    resting[other] &= labels[other] == best
        if moved <= _SETTLED * n:
            break
    return _renumber(labels, numbers), moved <= _SETTLED * n


@compiled
def _split(
    links: Csr,
    volumes: np.ndarray,
    labels: np.ndarray,
    resolution: float,
    stream: np.ndarray,
    parts: np.ndarray,
    lists: np.ndarray,
    sums: np.ndarray,
) -> int:
    """Divide the communities into connected `parts`: each node still alone joins its best."""
    n, total = len(labels), 0.0
    order, seen, alone, weights, held = lists[0], lists[1], lists[2], sums[0], sums[1]
    for node in range(n):
        parts[node], alone[node], held[node] = node, True, volumes[node]
        total += volumes[node]
    _shuffle(order, n, stream)
    for node in order[:n]:
        if not alone[node]:
            continue
        best, most, price = node, 0.0, resolution * volumes[node] / total
        for at in range(tally(links, node, parts, weights, seen, 0)):
            part = np.uint32(seen[at])  # a part is named after its first node
            gain, weights[part] = weights[part] - price * held[part], 0
            if gain > most and labels[part] == labels[node]:
                best, most = seen[at], gain
        if best != node:
            parts[node], alone[best] = best, False
            held[best] += volumes[node]
    return _renumber(parts, alone)


@inlined
def _shuffle(order: np.ndarray, n: int, stream: np.ndarray) -> None:
    """Fill ``order[:n]`` with runs of consecutive nodes, in random order."""
    length = 1 + n // _RUNS
    runs = (n + length - 1) // length
    for run in range(runs):
        other = below(stream, run + 1)
        order[run] = order[other]
        order[other] = run
    stop = n
    for at in range(runs - 1, -1, -1):  # from the back, so that no run is overwritten unread
        first = order[at] * length
        for node in range(min(first + length, n) - 1, first - 1, -1):
            stop -= 1
            order[stop] = node


@inlined
def _renumber(labels: np.ndarray, numbers: np.ndarray) -> int:
    """Number the labels from 0 in order of appearance, and count them."""
    count = 0
    for label in range(len(labels)):
        numbers[label] = -1
    for node, label in enumerate(labels):
        if numbers[label] < 0:
            numbers[label] = count
            count += 1
        labels[node] = numbers[label]
    return count
