"""The NetworkX backend "treessl": NetworkX's own answers, sooner.

Signatures, defaults, iteration counts and errors are NetworkX's. A graph is "converted" by
reference and read on each call, because no cache can see ``G[u][v]["weight"] = 2``.
"""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from inspect import signature
from itertools import compress, repeat
from numbers import Real
from operator import contains, itemgetter
from typing import Any

import networkx as nx
import numpy as np

from .algorithms.graph_kernel import pseudoinverse
from .convert.adjacency import Adjacency, read_adjacency, sorted_matrix
from .convert.direction import from_listed
from .graph import Nodes, PreparedGraph
from .laplacian import all_resistances
from .linalg.csr import Csr
from .linalg.product import iterate
from .report import Report
from .runtime.errors import ConvergenceError, InputError

# Below these numbers of nodes, NetworkX finishes in a few milliseconds on its own.
_WORTHWHILE = {"resistance_distance": 300, "effective_graph_resistance": 400}
_WORTHWHILE_OTHERWISE = 100


def convert_from_nx(G: nx.Graph, *args: Any, **kwargs: Any) -> nx.Graph:
    return G


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    return result


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    given = _arguments(name, args, kwargs)
    G, weight = given["G"], given.get("weight")
    # There is nothing to cache, so spare the caller NetworkX's warning about stale conversions.
    (getattr(G, "__networkx_cache__", None) or {}).get("backends", {}).pop("treessl", None)
    if name in _WORTHWHILE and weight is not None:
        weights = (value for _, _, value in G.edges(data=weight, default=1))
        if not all(isinstance(value, Real) and 1e-100 < float(value) < 1e100 for value in weights):
            return "the weights are not all positive numbers"
    return True


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    size = len(_arguments(name, args, kwargs)["G"])
    return size >= _WORTHWHILE.get(name, _WORTHWHILE_OTHERWISE) or "the graph is small"


def _arguments(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Mapping[str, Any]:
    return signature(globals()[name]).bind(*args, **kwargs).arguments


def harmonic_function(G: nx.Graph, max_iter: int = 30, label_name: Hashable = "label") -> list[Any]:
    matrix, degrees, marks, classes = _classification_problem(G, label_name)
    rows = matrix.rows()
    steps = (1.0 / degrees)[rows] * matrix.values() * (marks.sum(axis=1) == 0)[rows]
    scores = iterate(Csr.of(matrix.indptr, matrix.indices, steps), marks, max_iter)
    return classes[scores.argmax(axis=1)].tolist()


def local_and_global_consistency(
    G: nx.Graph, alpha: float = 0.99, max_iter: int = 30, label_name: Hashable = "label"
) -> list[Any]:
    matrix, degrees, marks, classes = _classification_problem(G, label_name)
    scale = 1.0 / np.sqrt(degrees)
    steps = scale[matrix.rows()] * matrix.values() * scale[matrix.indices] * alpha
    scores = iterate(Csr.of(matrix.indptr, matrix.indices, steps), marks * (1 - alpha), max_iter)
    return classes[scores.argmax(axis=1)].tolist()


def _classification_problem(
    G: nx.Graph, label_name: Hashable
) -> tuple[Csr, np.ndarray, np.ndarray, np.ndarray]:
    if G.is_directed():
        raise nx.NetworkXNotImplemented("not implemented for directed type")
    if not len(G):
        raise nx.NetworkXError("Graph has no nodes or edges")
    matrix = sorted_matrix(G, _read(G, "weight"))
    rows = list(map(itemgetter(1), G.nodes(data=True)))
    labelled = compress(range(len(G)), map(contains, rows, repeat(label_name)))
    given = {at: rows[at][label_name] for at in labelled}
    if not given:
        raise nx.NetworkXError(f"No node on the input graph is labeled by '{label_name}'.")
    number = {label: k for k, label in enumerate(dict.fromkeys(given.values()))}
    marks = np.zeros((len(G), len(number)))
    marks[list(given), [number[label] for label in given.values()]] = 1
    degrees = matrix.sum(axis=0)
    return Csr.from_scipy(matrix), np.where(degrees == 0, 1, degrees), marks, np.array(list(number))


def pagerank(
    G: nx.Graph,
    alpha: float = 0.85,
    personalization: Mapping[Hashable, float] | None = None,
    max_iter: int = 100,
    tol: float = 1e-06,
    nstart: Mapping[Hashable, float] | None = None,
    weight: Hashable = "weight",
    dangling: Mapping[Hashable, float] | None = None,
) -> dict[Hashable, float]:
    if not len(G):
        return {}
    names, raw, is_view, _ = adjacency = _read(G, weight)
    matrix = Csr.from_scipy(sorted_matrix(G, adjacency)) if is_view else raw
    sums, inward = matrix.row_sums(), matrix.to_scipy().T
    share, dead_ends = (
        np.divide(1, sums, out=np.zeros(len(G)), where=sums != 0),
        np.flatnonzero(sums == 0),
    )

    def vector(values: Mapping[Hashable, float] | None) -> np.ndarray:
        return (
            np.ones(len(G))
            if values is None
            else np.array([values.get(v, 0) for v in names], float)
        )

    ranks, restart = vector(nstart), vector(personalization)
    if restart.sum() == 0:
        raise ZeroDivisionError
    leaked = restart if dangling is None else vector(dangling)
    ranks, restart, leaked = (values / values.sum() for values in (ranks, restart, leaked))
    for _ in range(max_iter):
        last = ranks
        ranks = (
            alpha * (inward @ (last * share) + last[dead_ends].sum() * leaked)
            + (1 - alpha) * restart
        )
        if np.abs(ranks - last).sum() < len(G) * tol:
            return dict(zip(names, ranks.tolist(), strict=True))
    raise nx.PowerIterationFailedConvergence(max_iter)


def resistance_distance(
    G: nx.Graph,
    nodeA: Hashable = None,
    nodeB: Hashable = None,
    weight: Hashable = None,
    invert_weight: bool = True,
) -> Any:
    if not _is_connected(G):
        raise nx.NetworkXError("Graph G must be strongly connected.")
    for letter, node in (("A", nodeA), ("B", nodeB)):
        if node is not None and node not in G:
            raise nx.NetworkXError(f"Node {letter} is not in graph G.")
    graph = _circuit(G, weight, invert_weight)
    ends = graph.positions(node for node in (nodeA, nodeB) if node is not None)
    current = np.bincount(ends, [1.0, -1.0][: len(ends)], len(graph))
    with _or_declined():
        if len(ends) == 2:
            return float(current @ pseudoinverse(graph, 0).times(current))
        if len(ends) == 1:
            inverse = pseudoinverse(graph, len(graph))
            diagonal = inverse.exact_diagonal()
            distances = diagonal + diagonal[ends[0]] - 2 * inverse.times(current)
            distances[ends[0]] = 0
            return dict(zip(graph.nodes, distances.tolist(), strict=True))
        table = all_resistances(graph.adjacency)
    return {
        node: dict(zip(graph.nodes, row.tolist(), strict=True))
        for node, row in zip(graph.nodes, table, strict=True)
    }


def effective_graph_resistance(
    G: nx.Graph, weight: Hashable = None, invert_weight: bool = True
) -> float:
    if not _is_connected(G):
        return float("inf")
    graph = _circuit(G, weight, invert_weight)
    with _or_declined():
        diagonal = pseudoinverse(graph, len(graph)).exact_diagonal()
    return float(len(graph) * diagonal.sum())


def _is_connected(G: nx.Graph) -> bool:
    if G.is_directed():
        raise nx.NetworkXNotImplemented("not implemented for directed type")
    if not len(G):
        raise nx.NetworkXError("Graph G must contain at least one node.")
    return bool(nx.is_connected(G, backend="networkx"))


def _circuit(G: nx.Graph, weight: Hashable, invert_weight: bool) -> PreparedGraph:
    """The graph of conductances; to NetworkX, a weight is by default a resistance."""
    names, raw, *_ = adjacency = _read(G, weight)
    if invert_weight and weight is not None:
        if any(weight not in data for _, _, data in G.edges(data=True)):
            raise KeyError(weight)
        adjacency = adjacency._replace(matrix=Csr.of(raw.indptr, raw.indices, 1 / raw.weights))
    return from_listed(
        Nodes(names), Csr.from_scipy(sorted_matrix(G, adjacency)), False, "matrix", Report()
    )


def _read(G: nx.Graph, weight: Hashable) -> Adjacency:
    with _or_declined():
        adjacency = read_adjacency(G, weight)
    if not np.isfinite(adjacency.matrix.weights).all():  # where they spread depends on the code
        raise NotImplementedError("the weights are not all finite")
    return adjacency


@contextmanager
def _or_declined() -> Iterator[None]:
    """Hand the call back to NetworkX, which has its own ways with such input."""
    try:
        yield
    except (InputError, ConvergenceError) as error:
        raise NotImplementedError(str(error)) from error
