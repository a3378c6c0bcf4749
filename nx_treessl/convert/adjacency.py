"""NetworkX graphs of all four classes, and their views."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import scipy.sparse as sp

from ..graph import LocalEdges, Nodes, PreparedGraph
from ..linalg.csr import Csr
from ..report import Report
from .direction import from_listed
from .weights import as_numbers, check_weights

_flatten = chain.from_iterable


class Adjacency(NamedTuple):
    """G's adjacency dicts as they stand: unsorted, with an entry for each parallel edge."""

    names: tuple[Hashable, ...]
    matrix: Csr
    is_view: bool

    def ends(self, entry: int) -> tuple[Hashable, Hashable]:
        return self.names[self.matrix.row_of(entry)], self.names[self.matrix.indices[entry]]


def from_networkx(G: nx.Graph, weight: Hashable, directed: bool | None) -> PreparedGraph:
    """A snapshot of `G`."""
    names, raw, _ = adjacency = read_adjacency(G, weight)
    check_weights(raw.weights, adjacency.ends)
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
        return PreparedGraph(nodes, LocalEdges(listed), report)
    return from_listed(nodes, listed, directed is not False, "table", report)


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
    edges: Any = _Values(rows)
    if G.is_multigraph():
        parallel = np.fromiter(map(len, edges), np.int64, indptr[-1])
        indptr, indices = np.append(0, parallel.cumsum())[indptr], indices.repeat(parallel)
        edges = [data for keyed in edges for data in keyed.values()]
    unweighted = Adjacency(names, Csr.of(indptr, indices), is_view)
    if weight is None or not any(edges):
        return unweighted
    try:
        values = list(map(dict.get, edges, repeat(weight), repeat(1.0)))
    except TypeError:  # a subclass whose edge data are not dicts
        values = [data.get(weight, 1.0) for data in edges]
    return unweighted._replace(matrix=Csr.of(indptr, indices, as_numbers(values, unweighted.ends)))


class _Values:
    """The values of many dicts, as often as they are asked for."""

    def __init__(self, dicts: list[dict[Any, Any]]) -> None:
        self._dicts = dicts

    def __iter__(self) -> Iterator[Any]:
        return _flatten(map(dict.values, self._dicts))


class _Columns(Mapping[Hashable, Sequence[Any]]):
    """Node attributes by name, turned from rows only when asked for."""

    def __init__(self, rows: list[dict[Hashable, Any]]) -> None:
        self._rows, self._names = rows, dict.fromkeys(_flatten(rows))

    def __getitem__(self, name: Hashable) -> Sequence[Any]:
        if name not in self._names:
            raise KeyError(name)
        return tuple(row.get(name) for row in self._rows)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
