"""The names and attributes of nodes of several kinds, kept by kind."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

Columns = Mapping[Any, Sequence[Any]]

NODE_KIND = "node_kind"  # the attribute that holds each node's kind in an export


class Node(tuple[Hashable, Hashable]):
    """The pair ``(kind, id)``. As text it reads "account 17"."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{self[0]} {self[1]}"


class NodesByKind(Sequence[Hashable]):
    """A sequence of pairs ``(kind, id)``, each made only when it is asked for."""

    def __init__(
        self, ids: Mapping[Hashable, Sequence[Hashable]], kind_index: np.ndarray | None = None
    ) -> None:
        """`kind_index` has each node's place in `ids`. By default one kind follows another."""
        self.ids, self.kinds = dict(ids), tuple(ids)
        if kind_index is None:
            kind_index = np.arange(len(ids), dtype=np.int32).repeat(list(map(len, ids.values())))
        self.kind_index = kind_index

    @classmethod
    def of(
        cls, kinds: Sequence[Hashable], kind_index: np.ndarray, ids: Sequence[Hashable]
    ) -> "NodesByKind":
        """From each node's place in `kinds`, and its id."""
        members = (np.flatnonzero(kind_index == k).tolist() for k in range(len(kinds)))
        by_kind = (tuple(map(ids.__getitem__, rows)) for rows in members)
        return cls(dict(zip(kinds, by_kind, strict=True)), kind_index.astype(np.int32))

    @cached_property
    def rows(self) -> dict[Hashable, np.ndarray]:
        """Where each kind's nodes are."""
        return {kind: np.flatnonzero(self.kind_index == k) for k, kind in enumerate(self.kinds)}

    @cached_property
    def places(self) -> np.ndarray:
        """Each node's position among those of its kind."""
        places = np.empty(len(self), np.int32)
        for rows in self.rows.values():
            places[rows] = np.arange(len(rows))
        return places

    def extended(self, names: Sequence[Any]) -> "NodesByKind":
        """With more nodes. A name that is no pair is an id of the first kind."""
        ids, added = {kind: list(known) for kind, known in self.ids.items()}, []
        for name in names:
            kind, own = name if self.is_pair(name) else (self.kinds[0], name)
            ids[kind].append(own)
            added.append(self.kinds.index(kind))
        kind_index = np.append(self.kind_index, added).astype(np.int32)
        return NodesByKind({kind: tuple(known) for kind, known in ids.items()}, kind_index)

    def is_pair(self, name: Any) -> bool:
        return isinstance(name, tuple) and len(name) == 2 and name[0] in self.kinds

    def __len__(self) -> int:
        return len(self.kind_index)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return tuple(map(self.__getitem__, range(len(self))[at]))
        kind = self.kinds[self.kind_index[at]]
        return Node((kind, self.ids[kind][self.places[at]]))

    def __iter__(self) -> Iterator[Hashable]:
        kinds, ids = self.kinds, list(map(iter, self.ids.values()))
        return (Node((kinds[k], next(ids[k]))) for k in self.kind_index.tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NodesByKind | tuple) and tuple(self) == tuple(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return NodesByKind, (self.ids, self.kind_index)

    def __repr__(self) -> str:
        return f"({', '.join(map(repr, self[:6]))}{', …' * (len(self) > 6)})"


class ColumnsByKind(Columns):
    """Each kind's own attributes, spread over all the nodes only when one is asked for."""

    def __init__(self, nodes: NodesByKind, by_kind: Mapping[Hashable, Columns]) -> None:
        self.nodes, self.by_kind = nodes, by_kind
        self._titles = dict.fromkeys(chain.from_iterable(by_kind.values()))

    def __getitem__(self, title: Hashable) -> Sequence[Any]:
        if title not in self._titles:
            raise KeyError(title)
        column = np.full(len(self.nodes), None, object)
        for kind, columns in self.by_kind.items():
            if title in columns:
                column[self.nodes.rows[kind]] = np.fromiter(columns[title], object)
        return tuple(column.tolist())

    def __contains__(self, title: object) -> bool:
        return title in self._titles

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._titles)

    def __len__(self) -> int:
        return len(self._titles)


def columns_of_kind(columns: Columns, nodes: NodesByKind, kind: Hashable) -> Columns:
    """The columns in which some node of `kind` has a value, for those nodes alone."""
    if isinstance(columns, ColumnsByKind):
        return columns.by_kind.get(kind, {})
    rows = nodes.rows[kind].tolist()
    own = ((title, tuple(map(values.__getitem__, rows))) for title, values in columns.items())
    return {title: values for title, values in own if any(v is not None for v in values)}


def count_of_kind(nodes: Sequence[Hashable], kind: Hashable) -> int:
    """Nodes that have no kinds are all of the kind None."""
    return len(nodes.ids[kind] if isinstance(nodes, NodesByKind) else nodes)
