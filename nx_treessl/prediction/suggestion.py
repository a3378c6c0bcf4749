"""What to label next."""

import heapq
from collections.abc import Hashable, Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..graph import PreparedGraph
from ..labels import Seeds
from ..links import spectral_embedding, views_of
from ..runtime.blas import serial_blas
from ..runtime.checks import check_integer
from ..runtime.threads import each

_CANDIDATES, _TARGETS = 1500, 3000  # nodes that may be picked, and that stand for those served
_POWER = 0.8  # lower than `classify` takes, so that small communities get a place of their own
_NOTABLE_COMPONENT = 0.01  # an unlabelled component with this share of the nodes comes first
_EVEN_NEED = 0.2  # of the need for labels is spread evenly, since the doubt may itself be wrong
_UNRELIABLE_DEGREE = 0.15  # of the mean; such a node's class says half as much of its surroundings
_UNLIKE = np.float32(1e-6)  # as good as 0; powers that underflow are slow
_MOST_OFFERS = 2**25  # candidates × targets
_BATCH = 64  # nodes, whose likeness to the targets stays in the cache


class Proximity(NamedTuple):
    """How much a label at one node says of another."""

    embedding: np.ndarray  # a unit vector for each node
    component: np.ndarray  # it says nothing of other components
    reliability: np.ndarray


def proximity_by_links(graph: PreparedGraph) -> Proximity:
    def compute() -> Proximity:
        degrees = views_of(graph).plain.degrees[:, 0].astype(np.float64)
        reliability = degrees / (degrees + _UNRELIABLE_DEGREE * degrees.mean())
        return Proximity(spectral_embedding(graph, _POWER), graph.component, reliability)

    return graph.cached("suggestion proximity", compute)


def choose_nodes(
    graph: PreparedGraph,
    proximity: Proximity,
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
    need = (1 - _EVEN_NEED) * doubt + _EVEN_NEED * doubt.mean() + 1e-9
    with serial_blas():
        chosen = _choose(proximity, seeds.nodes, allowed, need, n, np.random.default_rng(seed))
    return graph.names(chosen)


def _choose(
    proximity: Proximity,
    seeds: np.ndarray,
    allowed: np.ndarray,
    need: np.ndarray,
    n: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Greedy facility location: each pick most raises the likeness of nodes to their best seed."""
    (embedding, component, reliability), n_nodes = proximity, len(need)
    n_targets = min(_TARGETS, n_nodes, max(_MOST_OFFERS // (4 * n), 100))
    targets = rng.choice(n_nodes, n_targets, replace=False)
    at_targets = np.ascontiguousarray(embedding[targets].T)
    worth = (need[targets] * n_nodes / len(targets)).astype(np.float32)
    sizes = np.bincount(component)
    # With many seeds, only very close nodes still tell us something about each other.
    sharpness = np.float32(2 * max(1, (len(seeds) + n) / embedding.shape[1]) ** 0.5)

    def likeness(nodes: np.ndarray) -> np.ndarray:
        """Nodes × targets."""
        alike = np.maximum(embedding[nodes] @ at_targets, _UNLIKE ** (1 / sharpness))
        alike **= sharpness
        alike *= reliability[nodes, None].astype(np.float32)
        if len(sizes) > 1:
            alike *= component[nodes, None] == component[targets]
        return alike

    nearest_seeds = each(
        lambda nodes: likeness(nodes).max(axis=0, initial=0),
        _batches(rng.permutation(seeds)[:_TARGETS]),
    )
    covered = np.max(nearest_seeds, axis=0)
    unserved = sizes.copy()
    unserved[component[seeds]] = 0
    candidates = _candidates(allowed, need, component, unserved, n, rng)

    def priorities(nodes: np.ndarray) -> list[tuple[bool, float, int]]:
        size = unserved[component[nodes]]
        gain = need[nodes] + size + np.maximum(likeness(nodes) - covered, 0) @ worth
        can_wait = size < _NOTABLE_COMPONENT * n_nodes
        return list(zip(can_wait.tolist(), (-gain).tolist(), nodes.tolist(), strict=True))

    queue, chosen = sorted(chain(*each(priorities, _batches(candidates)))), list[int]()
    while queue and len(chosen) < n:
        # Gains only fall, so a node that still leads once its own is refreshed is the best.
        (fresh,) = priorities(np.array([heapq.heappop(queue)[2]]))
        if queue and fresh > queue[0]:
            heapq.heappush(queue, fresh)
            continue
        chosen.append(fresh[2])
        unserved[component[chosen[-1]]] = 0
        np.maximum(covered, likeness(np.array(chosen[-1:]))[0], out=covered)
    return np.array(chosen)


def _batches(nodes: np.ndarray) -> list[np.ndarray]:
    return np.split(nodes, range(_BATCH, len(nodes), _BATCH))


def _candidates(
    allowed: np.ndarray,
    need: np.ndarray,
    component: np.ndarray,
    unserved: np.ndarray,
    n: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Nodes drawn by their need, and one from each of the largest unserved components."""
    nodes = np.flatnonzero(allowed)
    waits = rng.standard_exponential(len(nodes)) / need[nodes]
    count = min(max(_CANDIDATES, 3 * n), len(nodes))
    drawn = nodes[np.argpartition(waits, count - 1)[:count]]
    waiting = np.flatnonzero(unserved[component[nodes]])
    waiting = nodes[waiting[np.argsort(waits[waiting])]]
    present, first = np.unique(component[waiting], return_index=True)
    return np.union1d(drawn, waiting[first[np.argsort(-unserved[present], kind="stable")[:n]]])
