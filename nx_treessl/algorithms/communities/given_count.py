"""Exactly n communities: the consensus of several descents."""

import numpy as np

from ...linalg.csr import Csr
from ...runtime.jit import compiled
from ...runtime.progress import tracked
from ...runtime.threads import in_order
from ...trees.union_find import find, join, leaders, singletons
from .consensus import consensus
from .descent import FIRST_RESOLUTION, descend
from .division import Division, best_of
from .levels import Level, entries_of, merged
from .scales import Scale

_MOST_DESCENTS, _ENTRIES = 8, 4_000_000  # fewer and quicker ones where they would read more
_SCALES = 7  # the coarsest with enough communities; finer ones cost time and add nothing
_SOUND = 0.9  # of the evidence for n communities, which a finer scale needs to be heard


def divide(nodes: Level, n: int, stream: np.ndarray) -> tuple[Division, list[Scale]]:
    """`n` communities of a graph with at most `n` components, and the scales of one descent."""
    descents = nodes.affords(_MOST_DESCENTS, _ENTRIES)
    thorough = len(nodes.links.indices) <= _ENTRIES
    streams = np.random.default_rng(stream).integers(2**64, size=(descents, 1), dtype=np.uint64)

    def attempt(stream: np.ndarray) -> tuple[list[Scale], list[Division], Division]:
        """The scales, those with enough communities, and the best `n` made from them."""
        scales, resolution = descend(nodes, stream, thorough=thorough), FIRST_RESOLUTION
        finer = scales
        while not (enough := [division for _, division in finer if division.k >= n]):
            resolution *= 3  # in the end every node stays alone
            finer = descend(nodes, stream, resolution, thorough=thorough)
        enough = list({division.k: division for division in enough}.values())[-_SCALES:]
        start = best_of([absorb_smallest(nodes, division, n) for division in enough])
        if start.evidence > 0:  # finer scales that only cut up chance would mislead
            enough = [each for each in enough if each.evidence >= _SOUND * start.evidence]
        return scales, enough or [start], start

    attempts = tracked("Finding communities", in_order(attempt, streams), descents)
    scales, witnesses, starts = zip(*attempts, strict=True)
    labels = consensus([each for some in witnesses for each in some], starts)
    return Division.on(nodes, labels), scales[0]


def absorb_smallest(nodes: Level, division: Division, n: int) -> Division:
    """Join the smallest communities to their closest neighbours until `n` are left."""
    labels, groups = division.labels, merged(nodes, division.labels, division.k)
    while (count := len(groups.sizes)) > n:
        # Half at a time, so that small groups may grow into one that stays.
        is_linked = np.diff(groups.links.indptr) > 0
        order = np.argsort(np.where(is_linked, groups.volumes, np.inf), kind="stable")
        sets = singletons(count)
        _join_closest(groups.links, groups.volumes, order[: (count - n + 1) // 2], sets)
        roots, joined = np.unique(leaders(sets, np.arange(count)), return_inverse=True)
        joined = joined.astype(np.int32)
        labels, groups = joined.take(labels), merged(groups, joined, len(roots))
    return Division.of(labels, groups)


@compiled
def _join_closest(links: Csr, volumes: np.ndarray, groups: np.ndarray, sets: np.ndarray) -> None:
    """Join each of `groups` to the neighbour with which it has most links for that one's size."""
    for group in groups:
        best, most = group, 0.0
        for entry in entries_of(links, group):
            other = links.indices[entry]
            closeness = links.weights[entry] / volumes[other]
            if closeness > most and find(sets, other) != find(sets, group):
                best, most = other, closeness
        join(sets, group, best)
