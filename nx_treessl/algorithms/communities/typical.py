"""The members that best stand for a community."""

import numpy as np

from ...linalg.csr import Csr, weight_at
from ...runtime.jit import compiled
from .levels import Level, entries_of
from .membership import Membership

_MOST_SEEDS = 5
_MEMBERS_PER_SEED = 4  # so that most of even a small community is left to be predicted
_NEIGHBOUR_DISCOUNT = 0.3  # seeds that are spread out cover a community better


def weight_inside(links: Csr, labels: np.ndarray) -> np.ndarray:
    """The weight of each node's links to nodes with its own label."""
    inside = np.zeros(links.n)
    links.over_rows(lambda start, stop: _sum_inside(links, labels, start, stop, inside))
    return inside


def typical_members(nodes: Level, membership: Membership, rows: np.ndarray) -> np.ndarray:
    """Places in `rows` of a few nodes of each community, with many links and most inside."""
    labels, confidence, scores = membership
    wanted = np.bincount(labels[rows], minlength=scores.shape[1]) // _MEMBERS_PER_SEED
    inside, appeal = weight_inside(nodes.links, labels), np.full(len(labels), -1.0)
    appeal[rows] = (confidence * inside**2 / (nodes.volumes + 1))[rows]
    _pick(nodes.links, labels, wanted, appeal, np.empty_like(wanted))
    return (appeal[rows] < 0).nonzero()[0]


@compiled
def _sum_inside(links: Csr, labels: np.ndarray, start: int, stop: int, inside: np.ndarray) -> None:
    for node in range(start, stop):
        own, total = labels[node], 0.0
        for entry in entries_of(links, node):
            total += weight_at(links, entry) * (labels[np.uint32(links.indices[entry])] == own)
        inside[node] = total


@compiled
def _pick(
    links: Csr, labels: np.ndarray, wanted: np.ndarray, appeal: np.ndarray, best: np.ndarray
) -> None:
    """Take one node from each community in each turn, and mark it by a negative appeal."""
    for turn in range(_MOST_SEEDS):
        for label in range(len(best)):
            best[label] = -1
        for node, label in enumerate(labels):
            if best[label] < 0 or appeal[node] > appeal[best[label]]:
                best[label] = node
        for label, node in enumerate(best):
            if turn == 0 or (turn < wanted[label] and appeal[node] > 0):
                appeal[node] = -1
                for entry in entries_of(links, node):
                    if labels[links.indices[entry]] == label:
                        appeal[links.indices[entry]] *= _NEIGHBOUR_DISCOUNT
