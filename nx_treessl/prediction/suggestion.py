"""What to label next."""

import heapq
from collections.abc import Hashable, Iterable

import numpy as np

from ..graph import PreparedGraph
from ..labels import Seeds
from ..links import spectral_embedding, views_of
from ..runtime.checks import check_integer

_CANDIDATES, _TARGETS = 1500, 3000
_POWER = 0.8  # lower than `classify` takes, so that small communities get a place of their own
_NOTABLE_COMPONENT = 0.01  # an unlabelled component with this share of the nodes comes first


def choose_nodes(
    graph: PreparedGraph,
    seeds: Seeds,
    doubt: np.ndarray,
    n: int,
    exclude: Iterable[Hashable],
    seed: int,
) -> list[Hashable]:
    """The `n` nodes to label next, given how unsure a model is of each node."""
    allowed = np.ones(len(graph), bool)
    allowed[seeds.nodes] = allowed[graph.positions(exclude)] = False
    if not check_integer("n", n, 0) or not allowed.any():
        return []
    doubt[seeds.nodes] = 0
    return graph.names(_choose(graph, seeds, allowed, doubt, n, np.random.default_rng(seed)))


def _choose(
    graph: PreparedGraph,
    seeds: Seeds,
    allowed: np.ndarray,
    doubt: np.ndarray,
    n: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Greedy facility location: each pick most raises the likeness of nodes to their best seed."""
    component, embedding = (
        graph.component,
        graph.cached("embedding", lambda: spectral_embedding(graph, _POWER)),
    )
    degrees = views_of(graph).plain.degrees[:, 0].astype(np.float64)
    reliability = degrees / (degrees + 0.15 * degrees.mean())
    need = 0.8 * doubt + 0.2 * doubt.mean() + 1e-9
    targets = rng.permutation(len(graph))[:_TARGETS]
    at_targets, share = embedding[targets], need[targets] * len(graph) / len(targets)
    target_component = component[targets]
    # With many seeds, only very close nodes still tell us something about each other.
    sharpness = 2 * max(1, (len(seeds.nodes) + n) / embedding.shape[1]) ** 0.5

    def likeness(node: int) -> np.ndarray:
        alike = np.maximum(at_targets @ embedding[node], 0) ** sharpness * reliability[node]
        return np.where(target_component == component[node], alike, 0)

    covered = np.zeros(len(targets))
    for node in rng.permutation(seeds.nodes)[:_TARGETS]:
        np.maximum(covered, likeness(node), out=covered)
    sizes = np.bincount(component)
    unlabelled = np.ones(len(sizes), bool)
    unlabelled[component[seeds.nodes]] = False

    def priority(node: int) -> tuple[bool, float, int]:
        gain = need[node] + np.maximum(likeness(node) - covered, 0) @ share
        size = sizes[component[node]] * unlabelled[component[node]]
        return size < _NOTABLE_COMPONENT * len(graph), -(gain + size), node

    appeal = np.where(allowed, np.log(need) + rng.gumbel(size=len(graph)), -np.inf)
    ranked = np.argsort(-appeal)[: np.count_nonzero(allowed)]
    present, first = np.unique(component[ranked], return_index=True)
    openers = ranked[first[np.argsort(-(sizes * unlabelled)[present], kind="stable")[:n]]]
    queue = sorted(map(priority, np.union1d(ranked[: max(_CANDIDATES, 3 * n)], openers).tolist()))
    chosen: list[int] = []
    while queue and len(chosen) < n:
        # Gains only fall, so a node that still leads once its own is refreshed is the best.
        fresh = priority(heapq.heappop(queue)[2])
        if queue and fresh > queue[0]:
            heapq.heappush(queue, fresh)
            continue
        chosen.append(fresh[2])
        unlabelled[component[fresh[2]]] = False
        np.maximum(covered, likeness(fresh[2]), out=covered)
    return np.array(chosen)
