"""What to label next."""

import heapq
from collections.abc import Hashable, Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..graph import PreparedGraph
from ..keys import lowest, node_keys, uniforms
from ..labels import Seeds
from ..links import spectral_embedding, unit_rows, views_of
from ..runtime.blas import serial_blas
from ..runtime.checks import check_integer
from ..runtime.threads import each

_CANDIDATES, _TARGETS = 1500, 3000  # nodes that may be picked, and that stand for those served
_TARGET_STREAM, _CANDIDATE_STREAM = 71, 72
_POWER = 0.8  # lower than `classify` takes, so that small communities get a place of their own
_LINKS_BESIDE_FEATURES = 0.5  # against the 1 of the features, which are smoothed along the links
# An unlabelled component comes first if it has this share of the nodes, and this many.
_NOTABLE_SHARE, _NOTABLE_SIZE = 0.01, 5
_STRAY_WORTH = 0.05  # of a node in a smaller one: a label there teaches nothing about the graph
_EVEN_NEED = 0.2  # of the need for labels is spread evenly, since the doubt may itself be wrong
_UNRELIABLE_DEGREE = 0.15  # of the mean; such a node's class says half as much of its surroundings
_RELIABILITY_WITHOUT_LINKS = 0.3  # of a node that has only features, among nodes that have both
_UNLIKE = np.float32(1e-6)  # as good as 0; powers that underflow are slow
_MOST_OFFERS = 2**25  # candidates × targets
_BATCH = 64  # nodes, whose likeness to the targets stays in the cache


class Proximity(NamedTuple):
    """How much a label at one node says of another."""

    embedding: np.ndarray  # a unit vector for each node
    component: np.ndarray  # it says nothing of other components
    reliability: np.ndarray  # 0 for a node that says nothing of any other


def proximity_by_links(graph: PreparedGraph) -> Proximity:
    """From products with W alone. Paths through nodes of other kinds count."""

    def compute() -> Proximity:
        degrees = views_of(graph.whole).plain.degrees[graph.rows, 0].astype(np.float64)
        reliability = degrees / (degrees + _UNRELIABLE_DEGREE * degrees.mean())
        reliability *= np.bincount(graph.component)[graph.component] > 1
        embedding = spectral_embedding(graph.whole, _POWER)
        embedding = embedding if graph.kind is None else embedding[graph.rows]
        return Proximity(embedding, graph.component, reliability)

    return graph.cached("suggestion proximity", compute)


def proximity_with_features(
    rows: np.ndarray, has_row: np.ndarray, by_links: Proximity | None
) -> Proximity:
    """Features, as dense centred `rows`, carry a label across components."""
    embedding, component = unit_rows(rows), np.zeros(len(rows), int)
    if by_links is None:
        return Proximity(embedding, component, has_row.astype(float))
    embedding = unit_rows(np.hstack([embedding, _LINKS_BESIDE_FEATURES * by_links.embedding]))
    reliability = np.maximum(by_links.reliability, _RELIABILITY_WITHOUT_LINKS * has_row)
    return Proximity(embedding, component, reliability)


def choose_nodes(
    graph: PreparedGraph,
    proximity: Proximity,
    seeds: Seeds,
    doubt: np.ndarray,
    n: int,
    exclude: Iterable[Hashable],
    seed: int,
) -> list[Hashable]:
    """The `n` nodes to label next, given how unsure a model is of each node.

    Isolated nodes come last, since their labels say nothing of any other node.
    """
    n, keys, tells = check_integer("n", n, 0), node_keys(graph), proximity.reliability > 0
    allowed = np.ones(len(graph), bool)
    allowed[seeds.nodes] = allowed[graph.positions(exclude)] = False
    chosen = np.empty(0, int)
    if n and (allowed & tells).any():
        doubt[seeds.nodes] = 0
        need = (1 - _EVEN_NEED) * doubt + _EVEN_NEED * doubt[tells].mean() + 1e-9
        with serial_blas():
            chosen = _choose(proximity, seeds.nodes, allowed & tells, need, n, keys, seed)
    isolated = np.flatnonzero(allowed & ~tells)
    return graph.names(np.append(chosen, isolated[lowest(keys[isolated], n - len(chosen), seed)]))


def _choose(
    proximity: Proximity,
    seeds: np.ndarray,
    allowed: np.ndarray,
    need: np.ndarray,
    n: int,
    keys: np.ndarray,
    seed: int,
) -> np.ndarray:
    """Greedy facility location: each pick most raises the likeness of nodes to their best seed."""
    embedding, component, reliability = proximity
    pool, n_targets = np.flatnonzero(reliability), min(_TARGETS, max(_MOST_OFFERS // (4 * n), 100))
    targets = pool[lowest(keys[pool], n_targets, seed, _TARGET_STREAM)]
    at_targets = np.ascontiguousarray(embedding[targets].T)
    worth = (need[targets] * len(pool) / len(targets)).astype(np.float32)
    unserved = np.bincount(component)
    unserved[component[seeds]] = 0
    notable = max(_NOTABLE_SHARE * len(need), _NOTABLE_SIZE)
    is_minor = (unserved > 0) & (unserved < notable)
    # With many seeds, only very close nodes still tell us something about each other.
    sharpness = np.float32(2 * max(1, (len(seeds) + n) / max(embedding.shape[1], 1)) ** 0.5)

    def likeness(nodes: np.ndarray) -> np.ndarray:
        """Nodes × targets."""
        alike = np.maximum(embedding[nodes] @ at_targets, _UNLIKE ** (1 / sharpness))
        alike **= sharpness
        alike *= reliability[nodes, None].astype(np.float32)
        if len(unserved) > 1:
            alike *= component[nodes, None] == component[targets]
        return alike

    nearest_seeds = each(
        lambda nodes: likeness(nodes).max(axis=0, initial=0),
        _batches(seeds[lowest(keys[seeds], _TARGETS, seed)]),
    )
    covered = np.max(nearest_seeds, axis=0)
    waits = -np.log(uniforms(keys, seed, _CANDIDATE_STREAM)) / need
    candidates = _candidates(np.flatnonzero(allowed), waits, component, unserved, n)

    def priorities(nodes: np.ndarray) -> list[tuple[bool, float, int, int]]:
        size = unserved[component[nodes]]
        nearer = np.maximum(likeness(nodes) - covered, 0) @ worth
        # A label settles the rest of a minor component, and that is all that it does there.
        settled = np.maximum(size - 1, 1e-9) * np.where(size < _NOTABLE_SIZE, _STRAY_WORTH, 1)
        gain = np.where(is_minor[component[nodes]], settled, need[nodes] + size + nearer)
        # Twins' gains differ by rounding alone, and their keys must decide between them.
        columns = size < notable, -np.log(gain).round(3), keys[nodes], nodes
        return list(zip(*(column.tolist() for column in columns), strict=True))

    queue, chosen = sorted(chain(*each(priorities, _batches(candidates)))), list[int]()
    while queue and len(chosen) < n:
        # Gains only fall, so a node that still leads once its own is refreshed is the best.
        (fresh,) = priorities(np.array([heapq.heappop(queue)[-1]]))
        if queue and fresh > queue[0]:
            heapq.heappush(queue, fresh)
            continue
        chosen.append(fresh[-1])
        unserved[component[chosen[-1]]] = 0
        np.maximum(covered, likeness(np.array(chosen[-1:]))[0], out=covered)
    return np.array(chosen)


def _batches(nodes: np.ndarray) -> list[np.ndarray]:
    return np.split(nodes, range(_BATCH, len(nodes), _BATCH))


def _candidates(
    nodes: np.ndarray, waits: np.ndarray, component: np.ndarray, unserved: np.ndarray, n: int
) -> np.ndarray:
    """The `nodes` with the shortest `waits`, and one of each of the largest unserved components."""
    count = min(max(_CANDIDATES, 3 * n), len(nodes))
    drawn = nodes[np.argpartition(waits[nodes], count - 1)[:count]]
    waiting = nodes[unserved[component[nodes]] > 0]
    waiting = waiting[np.argsort(waits[waiting])]
    firsts = waiting[np.sort(np.unique(component[waiting], return_index=True)[1])]
    return np.union1d(drawn, firsts[np.argsort(-unserved[component[firsts]], kind="stable")[:n]])
