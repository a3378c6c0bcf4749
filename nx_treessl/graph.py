"""The prepared graph: an immutable snapshot that every algorithm reads."""

import difflib
import heapq
import operator
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar

import networkx as nx
import numpy as np

from .linalg.csr import Csr
from .linalg.traversal import Traversal, traverse
from .report import Report
from .runtime.errors import InputError

T = TypeVar("T")


class Nodes(NamedTuple):
    """What is known of the nodes, in order."""

    names: Sequence[Hashable]
    attributes: Mapping[Hashable, Sequence[Any]] = {}  # a column each, None where missing
    display: Sequence[str | None] | None = None
    drawing: Mapping[str, Sequence[Any]] = {}  # a file's x, y, z, size, shape and color

    def extended(self, names: Sequence[Hashable]) -> "Nodes":
        """With more nodes, of which nothing is known."""
        if not names:
            return self
        gaps = [None] * len(names)
        attributes = {title: (*values, *gaps) for title, values in self.attributes.items()}
        drawing = {title: (*values, *gaps) for title, values in self.drawing.items()}
        display = self.display and (*self.display, *gaps)
        return Nodes((*self.names, *names), attributes, display, drawing)


class EdgeRecords(NamedTuple):
    """The edges as their source listed them, which only exports need."""

    source: np.ndarray
    target: np.ndarray
    weights: np.ndarray | None = None
    attributes: Mapping[Hashable, Sequence[Any]] = {}  # but for a ``weight`` that is `weights`
    directed: np.ndarray | None = None  # by edge, if they are mixed


class EdgeStore(Protocol):
    """Wherever a graph's edges are kept: in memory, or on a cluster."""

    @property
    def component(self) -> np.ndarray:
        """The connected component of each node, numbered from 0."""

    def row_sums(self) -> np.ndarray:
        """The weighted degree of each node, in a new array."""

    def count_entries(self) -> tuple[int, int]:
        """The entries of W, and how many of them are self-loops."""

    def in_memory(self) -> "LocalEdges":
        """The edges for work that needs them all at hand, or an error that says why not."""

    def check_unchanged(self) -> None:
        """Raise if later work would no longer see the edges that the first call was given."""


@dataclass(frozen=True, eq=False)
class LocalEdges:
    """An `EdgeStore` in this process."""

    adjacency: Csr  # the symmetric W
    arcs: Csr | None = None  # A, if the graph is directed

    @cached_property
    def traversal(self) -> Traversal:
        return traverse(self.adjacency)

    @property
    def component(self) -> np.ndarray:
        return self.traversal.component

    def row_sums(self) -> np.ndarray:
        return self.adjacency.row_sums()

    def count_entries(self) -> tuple[int, int]:
        return len(self.adjacency.indices), self.adjacency.count_loops()

    def in_memory(self) -> "LocalEdges":
        return self

    def check_unchanged(self) -> None:
        pass


class PreparedGraph:
    """A graph converted once, for many calls. Make one with `prepare` or `read_graph`.

    Attributes
    ----------
    nodes : sequence
        The node names, in order.
    attributes : mapping
        Attribute name → its value at each node, None where missing.
    display_names : sequence or None
        What a file gave each node as its label, to show beside its id.
    """

    def __init__(
        self,
        node_data: Nodes,
        store: EdgeStore,
        report: Report,
        records: Callable[[], EdgeRecords] | None = None,
    ) -> None:
        self.node_data, self.store, self.report = node_data, store, report
        self.records = records  # None where the weight matrix says all that the source did
        self._cache: dict[Hashable, Any] = {}

    @property
    def nodes(self) -> Sequence[Hashable]:
        return self.node_data.names

    @property
    def attributes(self) -> Mapping[Hashable, Sequence[Any]]:
        return self.node_data.attributes

    @property
    def display_names(self) -> Sequence[str | None] | None:
        return self.node_data.display

    @property
    def directed(self) -> bool:
        """Whether the edges have a direction."""
        return self.report.directed

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Any:
        return iter(self.nodes)

    def __contains__(self, node: object) -> bool:
        return self.find(node) is not None

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<PreparedGraph: {len(self):,} nodes, {self.report.edge_records:,} edges, {kind}>"

    def summary(self) -> dict[str, Any]:
        """The import report.

        Returns
        -------
        dict
            ``nodes``; ``edge_records``, as the source lists them; ``pairs`` of different
            nodes that are joined; ``directed`` and the reason for it, ``direction``;
            ``weighted``; ``repeats_merged``; ``self_loops``; ``components``; ``isolated``.
            A file adds its ``format`` and, where they apply, ``encoding``, ``columns`` and
            ``rows_left_out``.
        """
        entries, loops = self.store.count_entries()
        sizes = np.bincount(self.component)
        return {
            "nodes": len(self),
            **self.report.to_dict(),
            "pairs": (entries - loops) // 2,
            "self_loops": loops,
            "components": len(sizes),
            "isolated": int(np.count_nonzero(sizes == 1)),
        }

    def to_networkx(self) -> nx.Graph:
        """A new `Graph` or `DiGraph` with the node attributes and a ``weight`` on each edge."""
        G = nx.DiGraph() if self.directed else nx.Graph()
        columns = list(self.attributes.items())
        G.add_nodes_from(
            (node, {name: values[i] for name, values in columns if values[i] is not None})
            for i, node in enumerate(self.nodes)
        )
        source, target, weights = self.edge_arrays()
        G.add_weighted_edges_from(
            zip(self.names(source), self.names(target), weights.tolist(), strict=True)
        )
        return G

    def to_scipy(self) -> Any:
        """The symmetric weight matrix W as a read-only SciPy CSR array."""
        return self.adjacency.to_scipy()

    def edge_arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each arc, or each undirected edge once: two positions in `nodes`, and the weight."""
        matrix = self.adjacency if self.arcs is None else self.arcs
        source = matrix.rows()
        keep = slice(None) if self.directed else source <= matrix.indices
        return source[keep], matrix.indices[keep], matrix.values(keep)

    def neighbors(self, node: Hashable) -> dict[Hashable, float]:
        """The nodes joined to `node` in either direction, with their weights in W.

        Parameters
        ----------
        node : node
            Any node of the graph.
        """
        entries = self.adjacency.row(self.position(node))
        names = self.names(self.adjacency.indices[entries])
        return dict(zip(names, self.adjacency.values(entries).tolist(), strict=True))

    def position(self, node: Hashable) -> int:
        """Where `node` is in `nodes`.

        Parameters
        ----------
        node : node
            If it is not in the graph, `nx.NodeNotFound` gives the nearest names.
        """
        position = self.find(node)
        if position is None:
            raise nx.NodeNotFound(f"node {node!r} is not in the graph{self._suggestions(node)}")
        return position

    def positions(self, nodes: Iterable[Any]) -> np.ndarray:
        """The `position` of each node, as an array.

        Parameters
        ----------
        nodes : iterable
            Nodes of the graph.
        """
        if isinstance(nodes, str) or not isinstance(nodes, Iterable):
            raise InputError(
                f"expected a list of nodes, not {nodes!r}; for one node, write [{nodes!r}]"
            )
        nodes = list(nodes)
        with suppress(KeyError, TypeError, OverflowError):  # in bulk; else find the culprit
            if not isinstance(self.nodes, range):
                return np.fromiter(map(self._index.__getitem__, nodes), np.int64)
            found = np.fromiter(map(operator.index, nodes), np.int64)
            if ((found >= 0) & (found < len(self))).all():
                return found
        return np.fromiter(map(self.position, nodes), np.int64)

    def names(self, positions: np.ndarray) -> list[Hashable]:
        """The nodes at these positions.

        Parameters
        ----------
        positions : ndarray
            Places in `nodes`.
        """
        return list(map(self.nodes.__getitem__, positions.tolist()))

    # The rest serves the algorithms, and is not part of the public interface.

    @property
    def adjacency(self) -> Csr:
        return self.store.in_memory().adjacency

    @property
    def arcs(self) -> Csr | None:
        return self.store.in_memory().arcs

    @property
    def component(self) -> np.ndarray:
        return self.store.component

    def edge_records(self) -> EdgeRecords:
        if self.records is not None:
            return self.records()
        source, target, weights = self.edge_arrays()
        is_weighted = self.report.weighted or (weights != 1).any()
        return EdgeRecords(source, target, weights if is_weighted else None)

    def with_records(self, records: Callable[[], EdgeRecords] | None) -> "PreparedGraph":
        return PreparedGraph(self.node_data, self.store, self.report, records)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something derived from the graph alone, computed once and dropped with the graph."""
        if key not in self._cache:
            self._cache[key] = compute()
        return self._cache[key]

    def find(self, node: Any) -> int | None:
        try:
            if isinstance(self.nodes, range):
                return int(node) if int(node) == node and int(node) in self.nodes else None
            return self._index.get(node)
        except (TypeError, ValueError, OverflowError):
            return None

    @cached_property
    def _index(self) -> dict[Hashable, int]:
        return dict(zip(self.nodes, range(len(self)), strict=True))

    def _suggestions(self, node: Any) -> str:
        if isinstance(self.nodes, range):
            return f"; its nodes are the integers 0 to {len(self) - 1}"
        typed = str(node).casefold()
        shown = self.display_names or ()
        known = {str(name).casefold(): name for name in self.nodes}
        known |= {
            text.casefold(): name for text, name in zip(shown, self.nodes, strict=False) if text
        }
        # difflib takes seconds on a million names, so give it the likeliest only.
        pairs = {typed[at : at + 2] for at in range(min(len(typed), 12))}
        likeliest = heapq.nlargest(
            2000, known, key=lambda text: (text == typed, sum(map(text.__contains__, pairs)))
        )
        nearest = [repr(known[text]) for text in difflib.get_close_matches(typed, likeliest)]
        return f"; did you mean {' or '.join(nearest)}?" if nearest else ""
