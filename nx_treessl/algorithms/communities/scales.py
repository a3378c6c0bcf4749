"""Which of a graph's scales to report, and which others to mention."""

from typing import NamedTuple

from .division import ROUNDING, Division, best_of

_SAME_ENTROPY = 0.1  # partitions this close have about the same communities
_FEWER = 0.75  # of the links between communities, the most that a coarser scale may leave
_PLATEAU = 1.99  # distinct communities stay the same while the resolution halves
_LOPSIDED = 0.5  # of the modularity; with less, a scale only cuts a few groups off the rest
_NEARLY = 0.85  # of the best fit, for a count to be worth mentioning
_DIFFERENT_COUNT, _OTHER_COUNTS = 1.2, 3  # the least ratio of two such counts, and how many


class Scale(NamedTuple):
    """One step of a descent. A list of them goes from fine to coarse, ending at the components."""

    resolution: float
    division: Division


def choose_scale(scales: list[Scale], modular: float = 0.0) -> Scale:
    """The one with most evidence if its communities are distinct; otherwise the best by merit.

    Only scales with the share `modular` of the highest modularity are considered.
    """
    divisions = [division for _, division in scales]
    if divisions[-1].k > 1:  # that components differ is no news, so count what is beyond that
        known = divisions[-1].evidence
        divisions = [each._replace(cost=each.cost + known) for each in divisions]
    least = modular * max(each.modularity for each in divisions) - ROUNDING
    allowed = [each for each in divisions if each.modularity >= least]
    best = max(allowed, key=lambda each: each.evidence)
    if not _is_distinct(best, scales):
        least = _LOPSIDED * best.modularity
        best = best_of([best, *(each for each in allowed if each.modularity > least)])
    return next(scale for scale, each in zip(scales, divisions, strict=True) if each is best)


def other_counts(scales: list[Scale], taken: int) -> list[int]:
    """A few counts that also fit well, and differ from `taken` and from each other."""
    best = choose_scale(scales).division
    divisions = [division for _, division in scales if division.k > 1]
    if _is_distinct(best, scales):  # then to merge a few of them by chance is no alternative
        coarser = [each for each in divisions if 1 - each.closure < _FEWER * (1 - best.closure)]
        good = [each for each in coarser if _is_distinct(each, scales)]
    elif best.evidence > 0:
        good = [each for each in divisions if each.merit >= _NEARLY * best.merit]
    else:
        good = [each for each in divisions if each.modularity >= _NEARLY * best.modularity]
    counts = [taken]
    for division in [best, *sorted(good, key=lambda each: -each.merit)]:
        if all(max(division.k / k, k / division.k) >= _DIFFERENT_COUNT for k in counts):
            counts.append(division.k)
    return sorted(counts[1 : 1 + _OTHER_COUNTS])


def _is_distinct(division: Division, scales: list[Scale]) -> bool:
    """Whether there is evidence for these communities, and they hold over a range of scales."""
    held = [
        resolution
        for resolution, other in scales
        if abs(other.entropy - division.entropy) < _SAME_ENTROPY
    ]
    return division.evidence > ROUNDING and max(held) > _PLATEAU * min(held)
