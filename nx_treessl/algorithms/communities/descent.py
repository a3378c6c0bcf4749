"""Communities at every scale, from fine to coarse."""

import math

import numpy as np

from ...runtime.memory import require_memory
from .division import Division
from .levels import Level, first_level, merged
from .moves import improve, move_nodes
from .scales import Scale, choose_scale

FIRST_RESOLUTION = 3.0  # above 1, or the first moves would flood a small dense graph
_LAST_RESOLUTION = 0.15  # by here, two communities with a few links between them have held long
_STEP, _STRIDE = math.sqrt(2), 3.0  # the longer one hurries past fine scales with no evidence
_SWEEPS, _MERGING_SWEEPS = 4, 2  # few, as each step carries on from the last
_LOOSE = 2 / 3  # below this closure many nodes are misplaced, so moving them is worth its time
_DOMINANT = 0.7  # of the volume
_BYTES_PER_ENTRY = 16  # for two merged graphs at once, each about two thirds the size of the first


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
    entries = len(nodes.links.indices)
    require_memory(
        _BYTES_PER_ENTRY * entries,
        f"finding communities among {entries // 2:,} edges",
        "drop the weakest edges, or label a few nodes and use generalized_ssl",
    )
    labels = np.arange(len(nodes.sizes), dtype=np.int32)
    groups = merged(nodes, labels, move_nodes(nodes, labels, resolution, stream, sweeps=_SWEEPS))
    division = Division.of(labels, groups)
    # Thousands of communities need a resolution in the hundreds, or chance links join them.
    resolution, most_evidence = max(resolution, 2 * division.resolution), 0.0
    scales: list[Scale] = []
    while resolution > _LAST_RESOLUTION and groups.closest:
        division, groups = _coarsen(division, groups, resolution, stream)
        is_rising = not most_evidence or division.evidence > most_evidence
        if thorough:
            labels, groups = improve(nodes, division.labels, resolution, stream)
            division = Division.of(labels, groups)
        elif division.closure < _LOOSE and is_rising:
            division, groups = _rearrange(nodes, division, resolution, stream)
        scales.append(Scale(resolution, division))
        most_evidence = max(most_evidence, division.evidence)
        step = _STEP if most_evidence or resolution <= FIRST_RESOLUTION else _STRIDE
        resolution = min(resolution / step, 2 * division.resolution)
    scales.append(Scale(0.0, _coarsen(division, groups, 0.0, stream)[0]))
    return _with_minor_communities(nodes, scales, stream)


def _coarsen(
    division: Division, groups: Level, resolution: float, stream: np.ndarray
) -> tuple[Division, Level]:
    """Louvain, from the communities so far."""
    while groups.closest > resolution:
        labels = np.arange(division.k, dtype=np.int32)
        count = move_nodes(groups, labels, resolution, stream, sweeps=_MERGING_SWEEPS)
        if count == division.k:
            break
        groups = merged(groups, labels, count)
        division = Division.of(labels.take(division.labels), groups)
    return division, groups


def _rearrange(
    nodes: Level, division: Division, resolution: float, stream: np.ndarray
) -> tuple[Division, Level]:
    """Move single nodes, at no higher a resolution than suits the communities so far."""
    labels, resolution = division.labels.copy(), min(resolution, division.resolution)
    groups = merged(nodes, labels, move_nodes(nodes, labels, resolution, stream, sweeps=_SWEEPS))
    return Division.of(labels, groups), groups


def _with_minor_communities(nodes: Level, scales: list[Scale], stream: np.ndarray) -> list[Scale]:
    """Add a scale that keeps a dominant community whole and divides the rest on its own.

    No one resolution does both: where the large one stays whole, the small ones are merged.
    """
    at = max(range(len(scales)), key=lambda at: scales[at].division.evidence)
    resolution, division = scales[at]
    if division.evidence <= 0 or division.chance < _DOMINANT**2:
        return scales
    volumes = np.bincount(division.labels, nodes.volumes)
    if volumes.max() < _DOMINANT * volumes.sum():
        return scales
    others = np.flatnonzero(division.labels != volumes.argmax())
    rest = first_level(nodes.links.induced(others))
    if not len(rest.links.indices):
        return scales
    labels = np.zeros_like(division.labels)
    labels[others] = 1 + choose_scale(descend(rest, stream)).division.labels
    finer = Division.on(nodes, labels)
    if finer.evidence <= division.evidence:
        return scales
    return [*scales[:at], Scale(resolution, finer), *scales[at:]]
