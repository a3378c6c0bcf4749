"""Known numbers and label sets as people give them, checked against a graph."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, compress, pairwise
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from ...graph import PreparedGraph
from ...labels import is_missing, sort_key
from ...runtime.errors import InputError
from ...runtime.tensors import from_tensor
from ...tables import is_instance
from ...tables.join import join_by_position

_COLLECTIONS = set, frozenset, list, tuple, np.ndarray


class Values(NamedTuple):
    """The nodes with a known number, in the graph's order."""

    nodes: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, graph: PreparedGraph, values: Mapping[Hashable, float]) -> "Values":
        nodes, numbers = graph.positions(values), np.fromiter(values.values(), np.float64)
        if (is_odd := np.isinf(numbers)).any():
            node = graph.nodes[nodes[is_odd.argmax()]]
            raise InputError(f"node {node!r} has an infinite value; leave it out if it is unknown")
        if len(nodes) < 2:
            raise InputError(f"it takes two known values at least to learn from, not {len(nodes)}")
        order = _in_order(graph, nodes)
        return cls(nodes[order], numbers[order])

    def only(self, keep: np.ndarray) -> "Values":
        return Values(self.nodes[keep], self.values[keep])

    def to_dict(self, graph: PreparedGraph) -> dict[Hashable, Any]:
        return dict(zip(graph.names(self.nodes), self.values.tolist(), strict=True))


class LabelSets(NamedTuple):
    """The nodes with known labels, in the graph's order."""

    nodes: np.ndarray
    members: sp.csr_array  # those nodes × labels, with a 1 for each label that a node has
    labels: tuple[Hashable, ...]

    @classmethod
    def of(
        cls,
        graph: PreparedGraph,
        sets: Mapping[Hashable, frozenset[Hashable]],
        labels: tuple[Hashable, ...] = (),
    ) -> "LabelSets":
        """The `labels` are by default those in the `sets`."""
        nodes, items = graph.positions(sets), list(chain.from_iterable(sets.values()))
        if not items:
            raise InputError("there are no labels to learn from: no node of the graph has any")
        labels = labels or tuple(sorted(set(items), key=sort_key))
        number = {label: at for at, label in enumerate(labels)}
        columns = np.fromiter(map(number.__getitem__, items), np.int64, len(items))
        rows = np.arange(len(nodes)).repeat(list(map(len, sets.values())))
        cells = np.ones(len(items), np.float32), (rows, columns)
        order = _in_order(graph, nodes)
        return cls(nodes[order], sp.csr_array(cells, (len(nodes), len(labels)))[order], labels)

    def only(self, keep: np.ndarray) -> "LabelSets":
        return self._replace(nodes=self.nodes[keep], members=self.members[np.flatnonzero(keep)])

    def to_dict(self, graph: PreparedGraph) -> dict[Hashable, Any]:
        return dict(zip(graph.names(self.nodes), as_sets(self.members, self.labels), strict=True))


def as_sets(members: sp.csr_array, labels: tuple[Hashable, ...]) -> list[frozenset[Hashable]]:
    items, ends = list(map(labels.__getitem__, members.indices.tolist())), members.indptr.tolist()
    return [frozenset(items[start:stop]) for start, stop in pairwise(ends)]


def read_values(graph: PreparedGraph, values: Any, /) -> dict[Hashable, Any]:
    """Any `values` argument as node → number, with None for those that it says are unknown."""
    values = from_tensor(values)
    is_list = isinstance(values, list) and not any(isinstance(v, tuple) for v in values[:1])
    if is_list or isinstance(values, np.ndarray) or is_instance(values, "polars", "Series"):
        if np.ndim(values) != 1:
            raise InputError(
                f"an array of values has one dimension, not the shape {np.shape(values)}"
            )
        nodes = join_by_position(graph, len(values), "values").nodes
        cells_there = compress(values, nodes >= 0)
        values = dict(zip(graph.names(nodes[nodes >= 0]), cells_there, strict=True))
    cells = _by_node(graph, values)
    if cells is None or not all(_is_plain_number(kind) for kind in set(map(type, cells.values()))):
        from ...tables.targets import values_by_node

        with _options_are_of("read_values"):
            return dict.fromkeys(cells or ()) | values_by_node(graph, values)
    return {node: None if is_missing(cell) else float(cell) for node, cell in cells.items()}


def read_label_sets(graph: PreparedGraph, labels: Any, /) -> dict[Hashable, Any]:
    """Any `labels` argument as node → frozenset, with None for those that it says are unknown."""
    cells = _by_node(graph, labels)
    if cells is None or not all(c is None or isinstance(c, _COLLECTIONS) for c in cells.values()):
        from ...tables.targets import label_sets_by_node

        with _options_are_of("read_label_sets"):
            return dict.fromkeys(cells or ()) | label_sets_by_node(graph, labels)
    return {node: None if cell is None else _as_set(node, cell) for node, cell in cells.items()}


@contextmanager
def _options_are_of(reader: str) -> Iterator[None]:
    """An error may name an option that only the `reader` takes."""
    try:
        yield
    except InputError as error:
        if not error.options:
            raise
        raise InputError(f"{error}, in a call of {reader} whose result you pass here") from None


def _by_node(graph: PreparedGraph, known: Any) -> Mapping[Hashable, Any] | None:
    """The cells of a mapping, an attribute or a Series that has each node once."""
    if not len(graph):
        raise InputError("the graph is empty: it has no nodes to learn from")
    if isinstance(known, str):
        if known not in graph.attributes:
            names = ", ".join(map(repr, list(graph.attributes)[:20])) or "none"
            raise InputError(f"no node has the attribute {known!r} (attributes: {names})")
        return dict(zip(graph.nodes, graph.attributes[known], strict=True))
    if hasattr(known, "keys") and hasattr(known, "tolist") and known.index.is_unique:
        known = dict(zip(known.keys(), known.tolist(), strict=True))
    return known if isinstance(known, Mapping) else None


def _is_plain_number(kind: type) -> bool:
    return kind is type(None) or issubclass(kind, Real | np.bool_)


def _as_set(node: Hashable, cell: Any) -> frozenset[Hashable]:
    try:
        items = cell.tolist() if isinstance(cell, np.ndarray) else cell
        return frozenset(label for label in items if not is_missing(label))
    except TypeError:
        raise InputError(f"a label must be hashable, but node {node!r} has {cell!r}") from None


def _in_order(graph: PreparedGraph, nodes: np.ndarray) -> np.ndarray:
    order = np.argsort(nodes)
    if (is_repeat := np.diff(nodes[order]) == 0).any():
        node = graph.nodes[nodes[order[is_repeat.argmax()]]]
        raise InputError(f"node {node!r} is given twice, under two names")
    return order
