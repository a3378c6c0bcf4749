"""What the views are made from."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from ....features import Features
from ....graph import PreparedGraph
from ....keys import lowest, node_keys
from ....kinds.paths import Path
from ....links import Links, Views, views_of
from .kernels import Diffusion, Kernel, Linear, radial

Members = Iterator[tuple[str, Kernel]]  # the views of a family, each with its phrase

AROUND = 48  # directions of the features that are averaged over neighbours
_SAMPLE, _LANDMARKS = 2000, 200  # nodes that kernels are scaled on, and that span a radial one
_MOST_MEASURES, _MOST_PATHS = 64, 12  # that are weighed one by one
# With fewer, threads cost more than they save. With more, a single walk keeps them all busy.
_PARALLEL_ENTRIES = range(5000, 1_500_000)


class Sources:
    """A graph and its encoded features, and the tables that several views are made of.

    `others` has the features of other kinds of node than the one that is asked about.
    """

    def __init__(
        self, graph: PreparedGraph, features: Features | None, others: Mapping[Hashable, Features]
    ) -> None:
        self.graph, self.features, self.others = graph, features, others
        self.made: dict[str, list[tuple[str, Kernel]]] = {}  # the members of each family so far

    def __reduce__(self) -> tuple[Any, ...]:
        return Sources, (self.graph, self.features, self.others)

    def for_known(self, nodes: np.ndarray, values: np.ndarray | None = None) -> "Sources":
        """Without any column that gives away the numbers, or else the labels, at these `nodes`."""
        features = self.features and self.features.for_labels(nodes, values, values is not None)
        return self if features is self.features else Sources(self.graph, features, self.others)

    @property
    def encoders(self) -> dict[Hashable, Any]:
        tables = {self.graph.kind: self.features, **self.others}
        return {kind: table.encoder for kind, table in tables.items() if table is not None}

    @property
    def keys(self) -> np.ndarray:
        return node_keys(self.graph)

    @property
    def links(self) -> Views:
        """Those of all kinds of node, merged."""
        return views_of(self.graph.whole)

    @property
    def has_links(self) -> bool:
        return bool(self.links.n_entries)

    @property
    def parallel(self) -> bool:
        """Whether views are best worked on at once, a thread each. No result depends on it."""
        return len(self.graph.whole) + self.links.n_entries in _PARALLEL_ENTRIES

    @property
    def own(self) -> Features:
        assert self.features is not None
        return self.features

    @property
    def paths(self) -> list[Path]:
        """The shortest paths of relations, if they tell more than the merged links do."""
        paths = self.graph.paths if len(self.graph.whole.relations) > 1 else ()
        return sorted(paths, key=lambda path: (len(path.steps), -path.cost))[:_MOST_PATHS]

    @cached_property
    def measured(self) -> dict[str, int]:
        """Each column of numbers or dates, and its place in the matrix of features."""
        names = {str(column.name) for column in self.own.columns if column.kind != "category"}
        return {name: at for at, name in enumerate(self.own.names) if name in names}

    @cached_property
    def measures(self) -> dict[str, np.ndarray]:
        """Those columns, standardized, if they are few enough to weigh one by one."""
        if len(self.measured) > _MOST_MEASURES:
            return {}
        table = self.own.matrix[:, list(self.measured.values())]
        columns = (table.toarray() if sp.issparse(table) else table).T[:, :, None]
        return dict(zip(self.measured, map(self.standardized, columns), strict=True))

    @cached_property
    def sample(self) -> np.ndarray:
        return lowest(self.keys, _SAMPLE, 0)

    @cached_property
    def degrees(self) -> np.ndarray:
        """The log of a node's degree in each direction, and the mean of its neighbours'."""
        own = [np.log1p(links.degrees) for links in self.links.directions]
        around = self.links.plain.mean(np.log1p(self.links.plain.degrees))
        columns = np.hstack([*own, around])[self.graph.rows]
        # A trend in the degree says nothing of the odd node that has no links at all.
        columns = np.maximum(columns, np.quantile(columns[self.sample], 0.01, axis=0).astype("f4"))
        return np.hstack([self.standardized(column[:, None]) for column in columns.T])

    @cached_property
    def around(self) -> np.ndarray:
        """The mean features of a node's neighbours, and across other kinds of theirs."""
        own, plain = self.own.embedding[:, :AROUND], self.links.plain
        table = np.zeros((len(self.graph.whole), own.shape[1]), np.float32, order="F")
        table[self.graph.rows] = own
        table = plain.mean(table)
        if len(self.graph) < len(table):
            table += plain.mean(table)
        return np.ascontiguousarray(table[self.graph.rows])

    def standardized(self, table: np.ndarray) -> np.ndarray:
        """Centred, with a mean squared length of 1."""
        rows = table[self.sample].astype(np.float64)
        spread = np.sqrt(rows.var(axis=0).sum())
        scale = np.float32(1 / spread if spread > 1e-4 else 0)
        return np.asarray((table - rows.mean(axis=0).astype(np.float32)) * scale)

    def linear(self, table: Any, column_keys: np.ndarray | None = None) -> Linear:
        return Linear(table, self.sample, column_keys)

    def radial(self, table: np.ndarray, sharpness: float) -> Linear:
        variance = max(table[self.sample].var(axis=0, dtype=np.float64).sum(), 1e-6)
        return radial(table, self.sample, table[self.sample[:_LANDMARKS]], sharpness / variance)

    def diffusion(self, links: Links, steps: int, alpha: float, hub_power: float = 0) -> Diffusion:
        keys = node_keys(self.graph.whole)
        return Diffusion(links, self.graph.rows, keys, steps, alpha, hub_power)
