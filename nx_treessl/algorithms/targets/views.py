"""The views of a graph and its features that numbers and label sets are learnt from.

A view is a kernel with a phrase for users. Views come in families, and a target's prior says
which families it takes and how much it expects of each. None of this depends on what is known.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from ...features import Features
from ...graph import PreparedGraph
from ...keys import lowest, node_keys
from ...linalg.csr import Csr
from ...links import LocalLinks, spectral_embedding, views_of
from ...runtime.threads import each
from .kernels import Diffusion, Kernel, Linear, radial
from .structure import circles, hop_coordinates, sides, tf_idf

_SAMPLE, _LANDMARKS = 2000, 200  # nodes that kernels are scaled on, and that span a radial one
_LEADING = 16  # directions of the features that count as their main ones
_AROUND = 48  # directions of the features that are averaged over neighbours
_FULL_SHARES = 4  # past this many members, a family's members divide this many shares
_MOST_MEASURES, _MOST_PATHS = 64, 12  # that are weighed one by one
_LINKS_IN_JOINT = 0.7  # the scale of the neighbours' features and the degrees, beside its own
# With fewer, threads cost more than they save. With more, a single walk keeps them all busy.
_PARALLEL_ENTRIES = range(5000, 1_500_000)
_WALK = 6, 0.9  # steps, and the chance of going on at each
_KNOTS = np.linspace(-2.5, 2.5, 8, dtype=np.float32)[:, None]  # in standard deviations


class View(NamedTuple):
    family: str
    phrase: str  # what a node's estimate comes from; unique, and the same on a later graph
    kernel: Kernel
    share: float  # of the variance, as the prior has it, in any unit


Members = Iterator[tuple[str, Kernel]]  # of a family, each with its phrase


class Sources:
    """A graph and its encoded features, and the tables that several views are made of.

    `others` has the features of other kinds of node than the one that is asked about.
    """

    def __init__(
        self, graph: PreparedGraph, features: Features | None, others: Mapping[Hashable, Features]
    ) -> None:
        self.graph, self.features, self.others = graph, features, others
        self._members: dict[str, list[tuple[str, Kernel]]] = {}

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

    def views(self, shares: Mapping[str, float]) -> list[View]:
        """The members of each family that has one of the `shares`."""
        has = {"links": self.has_links, "features": self.features is not None}
        usable = [family for family in shares if all(map(has.get, _FAMILIES[family][0]))]
        new = [family for family in usable if family not in self._members]
        made = each(lambda family: list(_FAMILIES[family][1](self)), new, parallel=self.parallel)
        self._members.update(zip(new, made, strict=True))
        return [
            View(
                family, *member, shares[family] / max(len(self._members[family]) / _FULL_SHARES, 1)
            )
            for family in usable
            for member in self._members[family]
        ]

    @property
    def keys(self) -> np.ndarray:
        return node_keys(self.graph)

    @property
    def links(self) -> Any:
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
    def paths(self) -> list[Any]:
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
        return np.hstack([self.standardized(column[:, None]) for column in columns.T])

    @cached_property
    def around(self) -> np.ndarray:
        """The mean features of a node's neighbours, and across other kinds of theirs."""
        own, plain = self.own.embedding[:, :_AROUND], self.links.plain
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

    def diffusion(self, links: Any, steps: int, alpha: float, hub_power: float = 0) -> Diffusion:
        keys = node_keys(self.graph.whole)
        return Diffusion(links, self.graph.rows, keys, steps, alpha, hub_power)


_FAMILIES: dict[str, tuple[tuple[str, ...], Callable[[Sources], Members]]] = {}


def _family(*needs: str) -> Callable[[Any], Any]:
    """Register a function under its name. It runs only where there are links or features."""

    def register(members: Any) -> Any:
        _FAMILIES[members.__name__.lstrip("_")] = needs, members
        return members

    return register


@_family("links")
def _walks(sources: Sources) -> Members:
    yield "the nodes near it", sources.diffusion(sources.links.plain, *_WALK)


@_family("links")
def _close_knit(sources: Sources) -> Members:
    kernel = sources.diffusion(sources.links.sharp, 3, 0.75, hub_power=0.5)
    yield "the nodes that it is closely tied to", kernel


@_family("links")
def _shared_neighbours(sources: Sources) -> Members:
    graph = sources.graph
    rows = tf_idf(graph.whole.to_scipy(), with_self=True)[graph.rows]
    yield "the nodes that share its neighbours", sources.linear(rows, node_keys(graph.whole))


@_family("links")
def _region(sources: Sources) -> Members:
    embedding = spectral_embedding(sources.graph.whole, 1.0)[sources.graph.rows]
    yield "its region of the graph", sources.radial(embedding, 1.0)


@_family("links")
def _circles(sources: Sources) -> Members:
    yield "its communities", sources.linear(circles(sources.graph.whole)[sources.graph.rows])


@_family("links")
def _sides(sources: Sources) -> Members:
    table = sides(sources.graph.whole)[sources.graph.rows]
    yield "the side of the graph that it is on", sources.linear(table)


@_family("links")
def _position(sources: Sources) -> Members:
    if (hops := hop_coordinates(sources.graph.whole)) is not None:
        hops = sources.standardized(hops[sources.graph.rows])
        yield "where it lies between the graph's far ends", sources.radial(hops, 1.0)
        yield "the known nodes that are fewest links away", sources.radial(hops, 12.0)


@_family("links")
def _degree(sources: Sources) -> Members:
    yield "how many links it has", sources.linear(sources.degrees[:, :-1])


@_family("links")
def _degree_curve(sources: Sources) -> Members:
    table, sample = sources.degrees, sources.sample
    kernel = radial(table, sample, table[sample[:32]], 0.25 / table.shape[1])
    yield "how many links it and its neighbours have", kernel


@_family("links")
def _shared_ends(sources: Sources) -> Members:
    for path in sources.paths:
        if not path.is_direct:
            keys = node_keys(
                sources.graph if path.returns else sources.graph.whole.of_kind(path.end)
            )
            rows = tf_idf(path.bag, with_self=path.returns)
            yield f"the nodes that share its links by “{path.name}”", sources.linear(rows, keys)


@_family("links")
def _path_walks(sources: Sources) -> Members:
    for path in sources.paths:
        if path.is_direct:
            links = LocalLinks.of(Csr.from_scipy(path.bag.astype(np.float64)))
            kernel = Diffusion(links, np.arange(len(sources.graph)), sources.keys, 3, 0.75)
            yield f"the nodes near it by “{path.name}”", kernel


@_family("links")
def _other_kinds(sources: Sources) -> Members:
    for path in sources.graph.paths if sources.others else ():
        if path.end in sources.others:
            means = path.mean(sources.others[path.end].embedding[:, :_AROUND])
            phrase = f"the features of each {path.end} that it reaches by “{path.name}”"
            yield phrase, sources.linear(means)


@_family("features")
def _features(sources: Sources) -> Members:
    yield "its features", sources.linear(sources.own.matrix)


@_family("features")
def _terms(sources: Sources) -> Members:
    """Unlike TF-IDF, this lets common terms count as much as rare ones, and their number too."""
    if sp.issparse(matrix := sources.own.matrix):
        is_term = np.ones(matrix.shape[1], np.float32)
        is_term[list(sources.measured.values())] = 0
        yield "which terms it has", sources.linear(sp.csr_array((matrix > 0) * is_term))


@_family("features")
def _leading(sources: Sources) -> Members:
    if sources.own.reduced.axes is not None:
        yield (
            "the main patterns in its features",
            sources.linear(sources.own.embedding[:, :_LEADING]),
        )


@_family("features")
def _alike(sources: Sources) -> Members:
    yield "the nodes with features like its own", sources.radial(sources.own.embedding, 0.25)


def measure_phrase(name: str) -> str:
    return f"its “{name}”"


@_family("features")
def _measures(sources: Sources) -> Members:
    for name, column in sources.measures.items():
        yield measure_phrase(name), sources.linear(column)


@_family("features")
def _measure_curves(sources: Sources) -> Members:
    for name, column in sources.measures.items():
        yield (
            f"the range that {measure_phrase(name)} is in",
            radial(column, sources.sample, _KNOTS, 1.0),
        )


@_family("links", "features")
def _around(sources: Sources) -> Members:
    yield "its neighbours' features", sources.linear(sources.around)


@_family("links", "features")
def _joint(sources: Sources) -> Members:
    own, around = sources.own.embedding[:, :_LEADING], sources.around[:, :_LEADING]
    of_links = [_LINKS_IN_JOINT * sources.standardized(part) for part in (around, sources.degrees)]
    table = np.hstack([sources.standardized(own), *of_links])
    yield "the nodes like it in features and in links", sources.radial(table, 0.6)
