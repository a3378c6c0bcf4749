"""NetworkX graphs of all four classes, and their views."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, compress, repeat
from operator import itemgetter
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import scipy.sparse as sp

from ..graph import EdgeRecords, LocalEdges, Nodes, PreparedGraph
from ..kinds.names import NODE_KIND
from ..kinds.relation import EDGE_KIND
from ..linalg.csr import Csr
from ..report import Report
from ..runtime.errors import InputError, Option
from .direction import from_listed
from .kinds import with_kinds
from .weights import as_numbers, check_weights

_flatten = chain.from_iterable


class Adjacency(NamedTuple):
    """G's adjacency dicts as they stand: unsorted, with an entry for each parallel edge."""

    names: tuple[Hashable, ...]
    matrix: Csr
    is_view: bool
    edges: "_EdgeData"

    def ends(self, entry: int) -> tuple[Hashable, Hashable]:
        return self.names[self.matrix.row_of(entry)], self.names[self.matrix.indices[entry]]


def from_networkx(
    G: nx.Graph, weight: Hashable, directed: bool | None, keep: bool
) -> PreparedGraph:
    """A snapshot of `G`. Unless it is to `keep`, the edges' other attributes are not copied.

    ``G.graph`` may name the attributes that hold the kinds, as ``node_kind`` and ``edge_kind``.
    """
    graph = _snapshot(G, weight, directed, keep)
    return with_kinds(graph, G.graph.get(NODE_KIND), G.graph.get(EDGE_KIND))


def _snapshot(G: nx.Graph, weight: Hashable, directed: bool | None, keep: bool) -> PreparedGraph:
    names, raw, _, edges = adjacency = read_adjacency(G, weight)
    check_weights(raw.weights, adjacency.ends)
    if weight not in (None, "weight") and len(raw.indices):
        _check_some_edge_has(weight, edges.dicts)
    nodes = Nodes(names, _Columns(list(map(dict, map(itemgetter(1), G.nodes(data=True))))))
    matrix = sorted_matrix(G, adjacency)
    merged, loops = len(raw.indices) - matrix.nnz, np.count_nonzero(raw.rows() == raw.indices)
    matrix.eliminate_zeros()
    listed = Csr.from_scipy(matrix)
    report = Report(
        direction="stated" if directed is None else "chosen",
        weighted=len(raw.weights) > 0,
        edge_records=len(raw.indices) if G.is_directed() else int(len(raw.indices) + loops) // 2,
        repeats_merged=merged if G.is_directed() else merged // 2,
        weight=weight,
    )
    if not G.is_directed() and not directed:
        graph = PreparedGraph(nodes, LocalEdges(listed), report)
    else:
        graph = from_listed(nodes, listed, directed is not False, "table", report)
    if not edges.dicts and not G.is_multigraph():
        return graph
    records = partial(
        _records, raw, edges.dicts, edges.keys, weight, G.is_directed() or bool(directed)
    )
    return graph.with_records(partial(EdgeRecords, *records()) if keep else records)


def _check_some_edge_has(weight: Hashable, dicts: list[Any]) -> None:
    if not any(weight in data for data in dicts):
        known = ", ".join(map(repr, list(dict.fromkeys(_flatten(dicts)))[:20])) or "none"
        raise InputError(
            Option("weight", repr(weight)), f" is not one of the edges' attributes: {known}"
        )


def _records(
    raw: Csr, dicts: list[Any], keys: list[Any], weight: Hashable, directed: bool
) -> EdgeRecords:
    source = raw.rows()
    keep = np.ones(len(source), bool) if directed else source <= raw.indices
    own = _Columns(list(compress(dicts, keep.tolist())))
    attributes = {name: own[name] for name in own if name != "weight" or weight != "weight"}
    if not all(isinstance(key, int) for key in keys):  # not NetworkX's own numbering
        attributes.setdefault("key", tuple(compress(keys, keep.tolist())))
    weights = raw.values(keep) if weight in own else None
    return EdgeRecords(source[keep], raw.indices[keep], weights, attributes)


def sorted_matrix(G: nx.Graph, adjacency: Adjacency) -> sp.csr_array:
    """What `nx.to_scipy_sparse_array` gives."""
    # A transpose sorts the rows in linear time, and an undirected graph is its own.
    matrix = adjacency.matrix.to_scipy(np.int32).T.tocsr()
    if G.is_directed():
        matrix = matrix.T.tocsr()
    if G.is_multigraph():
        matrix.sum_duplicates()
    if adjacency.is_view and not G.is_directed():  # a view of arcs may weigh two ways differently
        matrix = (sp.tril(matrix) + sp.tril(matrix, -1).T).tocsr()
    return matrix


def read_adjacency(G: nx.Graph, weight: Hashable) -> Adjacency:
    """Read every edge, with the loops running in C."""
    names = tuple(G)
    rows = list(map(dict(G.adjacency()).__getitem__, names))
    is_view = bool(rows) and type(rows[0]) is not dict
    if is_view:  # filter each row once, not on every pass
        rows = [dict(row.items()) for row in rows]
    indptr = np.zeros(len(names) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, rows), np.int64, len(rows)), out=indptr[1:])
    neighbours: Iterator[Any] = _flatten(rows)
    if set(map(type, names)) != {int} or names != tuple(range(len(names))):
        neighbours = map(dict(zip(names, range(len(names)), strict=True)).__getitem__, neighbours)
    indices = np.fromiter(neighbours, np.int32, indptr[-1])
    edges = _EdgeData(rows, G.is_multigraph())
    if G.is_multigraph():
        parallel = np.fromiter(map(len, _values(rows)), np.int64, indptr[-1])
        indptr, indices = np.append(0, parallel.cumsum())[indptr], indices.repeat(parallel)
    unweighted = Adjacency(names, Csr.of(indptr, indices), is_view, edges)
    if weight is None or not edges.dicts:
        return unweighted
    try:
        values = list(map(dict.get, edges.dicts, repeat(weight), repeat(1.0)))
    except TypeError:  # a subclass whose edge data are not dicts
        values = [data.get(weight, 1.0) for data in edges.dicts]
    return unweighted._replace(matrix=Csr.of(indptr, indices, as_numbers(values, unweighted.ends)))


def _values(dicts: Iterable[dict[Any, Any]]) -> Iterator[Any]:
    return _flatten(map(dict.values, dicts))


class _EdgeData:
    """What G holds for each entry of its adjacency, gathered only if it is asked for."""

    def __init__(self, rows: list[dict[Any, Any]], is_multigraph: bool) -> None:
        self._rows, self._is_multigraph = rows, is_multigraph

    @cached_property
    def dicts(self) -> list[Any]:
        """Each entry's attributes; an empty list if no edge has any."""
        return list(self._each()) if any(self._each()) else []

    @property
    def keys(self) -> list[Any]:
        return list(_flatten(_values(self._rows))) if self._is_multigraph else []

    def _each(self) -> Iterator[Any]:
        entries = _values(self._rows)
        return _flatten(keyed.values() for keyed in entries) if self._is_multigraph else entries


class _Columns(Mapping[Hashable, Sequence[Any]]):
    """Attributes by name, turned from rows only when asked for."""

    def __init__(self, rows: list[dict[Hashable, Any]]) -> None:
        self._rows, self._names = rows, dict.fromkeys(_flatten(rows))

    def __getitem__(self, name: Hashable) -> Sequence[Any]:
        if name not in self._names:
            raise KeyError(name)
        return tuple(row.get(name) for row in self._rows)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
