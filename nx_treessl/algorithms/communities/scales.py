"""Communities at every scale from fine to coarse, and the scale that suits the graph."""

import math
from typing import NamedTuple

import numpy as np

from ...runtime.threads import checkpoint
from .levels import Level, first_level, merged
from .moves import improve, move_nodes
from .partition import Partition, best_of

FIRST_RESOLUTION = 3.0  # above 1, or the first moves would flood a small dense graph
_LAST_RESOLUTION = 0.15
_STEP = math.sqrt(2)
_LOOSE = 2 / 3  # below this closure many nodes are misplaced, so moving them is worth its time
_DOMINANT = 2 / 3  # of the volume
_SAME_ENTROPY = 0.1  # partitions this close have about the same communities
_PLATEAU = 1.99  # the ratio of resolutions between which distinct communities stay the same
_NEARLY = 0.85  # of the best fit
_DIFFERENT_COUNT, _OTHER_COUNTS = 1.2, 3


class Scale(NamedTuple):
    resolution: float
    partition: Partition


def descend(
    nodes: Level,
    stream: np.ndarray,
    resolution: float = FIRST_RESOLUTION,
    *,
    thorough: bool = False,
) -> list[Scale]:
    """Merge communities while lowering the resolution, down to the components.

    With `thorough`, a pass of Leiden follows each step.
    """
    labels = np.arange(len(nodes.sizes), dtype=np.int32)
    groups = merged(nodes, labels, move_nodes(nodes, labels, resolution, stream))
    partition = Partition.of(labels, groups)
    # Thousands of communities need a resolution in the hundreds, or chance links join them.
    resolution, most_evidence = max(resolution, 2 * partition.resolution), 0.0
    scales: list[Scale] = []
    while resolution > _LAST_RESOLUTION and len(groups.links.indices):
        checkpoint()
        partition, groups = _coarsen(partition, groups, resolution, stream)
        is_rising = not most_evidence or partition.evidence > most_evidence
        if thorough or (partition.closure < _LOOSE and is_rising):
            partition, groups = _rearrange(nodes, partition, resolution, stream, thorough)
        scales.append(Scale(resolution, partition))
        most_evidence = max(most_evidence, partition.evidence)
        resolution = min(resolution / _STEP, 2 * partition.resolution)
    scales.append(Scale(0.0, _coarsen(partition, groups, 0.0, stream)[0]))
    return _with_minor_communities(nodes, scales, stream)


def choose_scale(scales: list[Scale]) -> Scale:
    """The one with most evidence if its communities are distinct; otherwise the best by merit."""
    strongest = max(scales, key=lambda scale: scale.partition.evidence)
    if _is_distinct(strongest.partition, scales):
        return strongest
    best = best_of([partition for _, partition in scales])
    return next(scale for scale in scales if scale.partition is best)


def other_counts(scales: list[Scale], taken: int) -> list[int]:
    """A few counts that also fit well, and differ from `taken` and from each other."""
    best = choose_scale(scales).partition
    partitions = [partition for _, partition in scales if partition.k > 1]
    if _is_distinct(best, scales):  # then to merge a few of them by chance is no alternative
        coarser = [each for each in partitions if each.entropy < best.entropy - 3 * _SAME_ENTROPY]
        good = [each for each in coarser if _is_distinct(each, scales)]
    elif best.evidence > 0:
        good = [each for each in partitions if each.merit >= _NEARLY * best.merit]
    else:
        good = [each for each in partitions if each.modularity >= _NEARLY * best.modularity]
    counts = [taken]
    for partition in [best, *sorted(good, key=lambda each: -each.merit)]:
        if all(max(partition.k / k, k / partition.k) >= _DIFFERENT_COUNT for k in counts):
            counts.append(partition.k)
    return sorted(counts[1 : 1 + _OTHER_COUNTS])


def _is_distinct(partition: Partition, scales: list[Scale]) -> bool:
    """Whether there is evidence for these communities, and they hold over a range of scales."""
    held = [
        resolution
        for resolution, other in scales
        if abs(other.entropy - partition.entropy) < _SAME_ENTROPY
    ]
    return partition.evidence > 0 and max(held) > _PLATEAU * min(held)


def _coarsen(
    partition: Partition, groups: Level, resolution: float, stream: np.ndarray
) -> tuple[Partition, Level]:
    """Louvain, from the communities so far."""
    while len(groups.links.indices):
        labels = np.arange(partition.k, dtype=np.int32)
        count = move_nodes(groups, labels, resolution, stream)
        if count == partition.k:
            break
        groups = merged(groups, labels, count)
        partition = Partition.of(labels.take(partition.labels), groups)
    return partition, groups


def _rearrange(
    nodes: Level, partition: Partition, resolution: float, stream: np.ndarray, thorough: bool
) -> tuple[Partition, Level]:
    if thorough:
        labels = improve(nodes, partition.labels, resolution, stream)
        count = int(labels.max()) + 1
    else:
        labels = partition.labels.copy()
        count = move_nodes(nodes, labels, min(resolution, partition.resolution), stream)
    groups = merged(nodes, labels, count)
    return Partition.of(labels, groups), groups


def _with_minor_communities(nodes: Level, scales: list[Scale], stream: np.ndarray) -> list[Scale]:
    """Add a scale that keeps a dominant community whole and divides the rest on its own.

    No one resolution does both: where the large one stays whole, the small ones are merged.
    """
    at = max(range(len(scales)), key=lambda at: scales[at].partition.evidence)
    resolution, partition = scales[at]
    if partition.evidence <= 0 or partition.chance < _DOMINANT**2:
        return scales
    largest = np.bincount(partition.labels, nodes.volumes).argmax()
    others = np.flatnonzero(partition.labels != largest)
    rest = first_level(nodes.links.induced(others))
    if not len(rest.links.indices):
        return scales
    labels = np.zeros_like(partition.labels)
    labels[others] = 1 + choose_scale(descend(rest, stream)).partition.labels
    finer = Partition.on(nodes, labels)
    if finer.evidence <= partition.evidence:
        return scales
    return [*scales[:at], Scale(resolution, finer), *scales[at:]]
