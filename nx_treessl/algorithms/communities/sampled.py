"""The communities of a large, dense graph, from those of a sample of its nodes."""

from collections.abc import Callable

import numpy as np

from ...linalg.csr import Csr
from ...runtime.jit import compiled
from .levels import Level, first_level, tally

_MANY_ENTRIES = 30_000_000
_SAMPLED_NEIGHBOURS = 20  # of a usual node; enough to show the communities, and to vote


def is_worth_sampling(links: Csr) -> bool:
    return len(links.indices) > max(_MANY_ENTRIES, 2 * _SAMPLED_NEIGHBOURS * links.n)


def from_sample(links: Csr, divide: Callable[[Level], np.ndarray]) -> np.ndarray:
    """Each node's label: the heaviest among its neighbours in the sample, or -1 if it has none."""
    share = _SAMPLED_NEIGHBOURS * links.n / len(links.indices)
    sample = np.flatnonzero(np.random.default_rng(0).random(links.n) < share)
    voters = np.zeros(links.n, np.int32)  # 0 abstains
    voters[sample] = 1 + divide(first_level(links.induced(sample)))
    count, chosen = voters.max() + 1, np.empty(links.n, np.int32)

    def vote(start: int, stop: int) -> None:
        _vote(links, voters, start, stop, np.zeros(count), np.empty(count + 1, np.int32), chosen)

    links.over_rows(vote)
    return chosen - 1


@compiled
def _vote(
    links: Csr,
    voters: np.ndarray,
    start: int,
    stop: int,
    sums: np.ndarray,
    seen: np.ndarray,
    chosen: np.ndarray,
) -> None:
    for node in range(start, stop):
        chosen[node], most = 0, 0.0
        for label in seen[: tally(links, node, voters, sums, seen, 0)]:
            if label and sums[label] > most:
                chosen[node], most = label, sums[label]
            sums[label] = 0
