"""From links to communities: the whole method, in order."""

from typing import NamedTuple

import numpy as np

from ...linalg.traversal import traverse
from ...runtime.progress import report
from .descent import descend
from .division import Division, best_of
from .given_count import absorb_smallest, divide
from .levels import Level, first_level
from .membership import Membership, weigh_membership
from .moves import improve
from .scales import Scale, choose_scale
from .strays import in_notable_components, with_strays

_RETRIES = 2
_FAINT_RESOLUTION = 0.85  # just below 1, where groups that chance has made come together


class Found(NamedTuple):
    membership: Membership  # the largest community first
    division: Division  # before the last votes
    scales: list[Scale]
    searched: Level  # the nodes that `partition` and `scales` divide


def search(nodes: Level, stream: np.ndarray, modular: float = 0.0) -> Found:
    """The communities at the scale that `choose_scale` picks, given `modular`."""
    report("Finding communities")
    scales = descend(nodes, stream)
    resolution, division = choose_scale(scales, modular)
    resolution = min(resolution, division.resolution)
    improved = Division.of(*improve(nodes, division.labels, resolution, stream))
    # The scale is chosen by now, so a pass that only merges good communities is no gain.
    if improved.k >= division.k or division.evidence <= max(improved.evidence, 0):
        division = best_of([improved, division])
    if division.evidence <= 0 and not modular:
        division = _retry_by_votes(nodes, division, scales, stream)
    membership = weigh_membership(nodes, division, keep=False).by_size()
    return Found(membership, division, scales, nodes)


def search_for(nodes: Level, n: int, stream: np.ndarray) -> Found:
    """`n` communities. Components too small to get one join the smallest."""
    is_kept = in_notable_components(traverse(nodes.links).component, n)
    kept = nodes if is_kept.all() else first_level(nodes.links.induced(np.flatnonzero(is_kept)))
    division, scales = divide(kept, n, stream)
    membership = weigh_membership(kept, division, keep=True).by_size()
    if kept is not nodes:
        membership = with_strays(membership, is_kept)
    return Found(membership, division, scales, kept)


def _retry_by_votes(
    nodes: Level, division: Division, scales: list[Scale], stream: np.ndarray
) -> Division:
    """Where links are barely above chance, weighed votes can find what plain moves cannot."""

    def voted(start: Division) -> np.ndarray:
        return weigh_membership(nodes, start, keep=False).labels

    for _ in range(0 if nodes.links.is_large else _RETRIES):  # they would double the time
        again = Division.of(*improve(nodes, voted(division), _FAINT_RESOLUTION, stream))
        division = best_of([division, again])
    components = scales[-1].division.k
    starts = [each for _, each in scales if each.k > components][-1:]
    if starts and starts[0].k > components + 1 and not nodes.links.is_large:
        # The descent may have gone from many groups to one in a single step.
        starts.append(absorb_smallest(nodes, division, components + 1))
    return best_of([division, *(Division.on(nodes, voted(each)) for each in starts)])
