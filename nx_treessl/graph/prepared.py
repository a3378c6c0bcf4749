"""`PreparedGraph`, and its view of one kind of node."""

import operator
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

import networkx as nx
import numpy as np

from ..kinds.names import NODE_KIND, NodesByKind
from ..kinds.paths import Path, paths_from
from ..kinds.relation import Relation, split_by_kinds
from ..linalg.csr import Csr
from ..report import Report
from ..runtime.display import Name, html_summary, html_table
from ..runtime.errors import InputError, Option
from .parts import EdgeRecords, Nodes, nearest_names, nodes_of_kind, records_of
from .stores import EdgesAmong, EdgeStore, LocalEdges

T = TypeVar("T")

_DERIVED = ("_cache", "_index", "_by_text", "rows")  # made again after pickling


class PreparedGraph:
    """A graph converted once, for many calls. `prepare`, `read_graph` and `from_tables` make one.

    Attributes
    ----------
    nodes : sequence
        The node names, in order. Where nodes have kinds, each is a pair ``(kind, id)``.
    attributes : mapping
        Attribute name → its value at each node, None where missing.
    display_names : sequence or None
        What a file gave each node as its label, to show beside its id.
    kind : str or None
        The kind of all the nodes, in a graph that `of_kind` gave.
    """

    kind: Hashable = None

    def __init__(
        self,
        node_data: Nodes,
        store: EdgeStore,
        report: Report,
        records: Callable[[], EdgeRecords] | None = None,
        relations: Iterable[Relation] = (),
    ) -> None:
        self.node_data, self.store, self.report = node_data, store, report
        self.records = records  # None where the weight matrix says all that the source did
        # None are stated where the kinds of an edge's ends say all that is known of its own.
        self.stated_relations = tuple(r.fitted_to(node_data.names) for r in relations)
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

    @property
    def kinds(self) -> dict[Hashable, int]:
        """Each kind of node → how many there are. It is empty if the nodes have no kinds."""
        ids = self.nodes.ids if isinstance(self.nodes, NodesByKind) else {}
        return {kind: len(members) for kind, members in ids.items()}

    @property
    def kind_index(self) -> np.ndarray | None:
        """Each node's position in `kinds`, or None if the nodes have no kinds."""
        return self.nodes.kind_index if isinstance(self.nodes, NodesByKind) else None

    @property
    def relations(self) -> dict[str, Relation]:
        """Each kind of link, by name. It is empty if nothing has a kind, or on a cluster."""

        def by_ends() -> list[Relation]:
            matrix = (self.arcs or self.adjacency).to_scipy()
            return split_by_kinds(self.nodes, matrix, self.directed)

        if self.stated_relations or not (self.kinds and isinstance(self.store, LocalEdges)):
            return {relation.name: relation for relation in self.stated_relations}
        return {relation.name: relation for relation in self.cached("relations", by_ends)}

    @property
    def whole(self) -> "PreparedGraph":
        """The graph with all its kinds of node, if `of_kind` gave this one; else itself."""
        return self

    @cached_property
    def rows(self) -> np.ndarray:
        """Where `nodes` are in ``whole.nodes``."""
        return np.arange(len(self))

    def of_kind(self, kind: Hashable) -> "PreparedGraph":
        """The nodes of one kind, by plain id, with their own attributes.

        Giving it to a function is the same as giving the whole graph and ``kind=``. Its own
        edges are just those within the kind; the others are in its `whole`.

        Parameters
        ----------
        kind : str
            One of `kinds`.
        """
        whole = self.whole
        if kind not in list(whole.kinds):
            known = f"its kinds are {', '.join(map(repr, whole.kinds))}"
            raise InputError(
                Option("kind", repr(kind)),
                " is not a kind of node in this graph: ",
                known if whole.kinds else "its nodes have no kinds",
            )
        return whole.cached(("kind", kind), lambda: _OneKind(whole, kind))

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Any:
        return iter(self.nodes)

    def __contains__(self, node: object) -> bool:
        return self.find(node) is not None

    def __repr__(self) -> str:
        sizes = ", ".join(f"{count:,} {kind}" for kind, count in self.kinds.items())
        nodes = f"{len(self):,} nodes" + f" ({sizes})" * bool(sizes)
        links = "directed" if self.directed else "undirected"
        if self.stated_relations:
            links = f"in {', '.join(map(repr, self.relations))}"
        return f"<PreparedGraph: {nodes}, {self.report.edge_records:,} edges, {links}>"

    def _repr_html_(self) -> str:
        kinds = [(Name(kind), count) for kind, count in self.kinds.items()]
        relations = [
            (r.name, *(end and Name(end) for end in (r.source, r.target)), r.size)
            for r in self.relations.values()
        ]
        tables = (("kind", "nodes"), kinds), (("relation", "from", "to", "links"), relations)
        attributes = ", ".join(map(str, self.attributes))
        return html_summary(
            repr(self)[1:-1],
            [f"Node attributes: {attributes}"] * bool(attributes),
            *(html_table(header, rows, len(rows)) for header, rows in tables if rows),
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: part for name, part in vars(self).items() if name not in _DERIVED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _cache={})

    def summary(self) -> dict[str, Any]:
        """The import report.

        Returns
        -------
        dict
            ``nodes``; ``edge_records``, as the source lists them; ``pairs`` of different
            nodes that are joined; ``directed`` and the reason for it, ``direction``;
            ``weighted``; ``repeats_merged``; ``self_loops``; ``components``; ``isolated``.
            A file adds its ``format`` and, where they apply, ``encoding``, ``columns`` and
            ``rows_left_out``. A graph with kinds adds ``kinds`` and ``relations``.
        """
        relations = {name: relation.summary() for name, relation in self.relations.items()}
        kinds = {"kinds": self.kinds, "relations": relations}
        entries, loops = self.store.count_entries()
        sizes = np.bincount(self.component)
        return {
            "nodes": len(self),
            **self.report.to_dict(),
            "pairs": (entries - loops) // 2,
            "self_loops": loops,
            "components": len(sizes),
            "isolated": int(np.count_nonzero(sizes == 1)),
            **{name: facts for name, facts in kinds.items() if facts},
        }

    def to_networkx(self) -> nx.Graph:
        """A new `Graph` or `DiGraph` with the node attributes and a ``weight`` on each edge."""
        G = nx.DiGraph() if self.directed else nx.Graph()
        columns = list(self.attributes.items())
        if isinstance(self.nodes, NodesByKind):
            G.graph[NODE_KIND] = NODE_KIND
            columns.append((NODE_KIND, [self.nodes.kinds[k] for k in self.nodes.kind_index]))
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
        if self.kinds:  # with no index of all the pairs
            return np.fromiter(map(self.position, nodes), np.int64)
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

    @property
    def paths(self) -> tuple[Path, ...]:
        """The short paths of relations from these nodes; none if they are of several kinds."""
        if self.kinds or not self.whole.relations:
            return ()
        return self.cached("paths", lambda: paths_from(self.kind, self.whole.relations.values()))

    def edge_records(self) -> EdgeRecords:
        if self.records is not None:
            return self.records()
        if self.stated_relations:
            return records_of(self.stated_relations, self.nodes)
        source, target, weights = self.edge_arrays()
        is_weighted = self.report.weighted or (weights != 1).any()
        return EdgeRecords(source, target, weights if is_weighted else None)

    def with_records(self, records: Callable[[], EdgeRecords] | None) -> "PreparedGraph":
        return PreparedGraph(
            self.node_data, self.store, self.report, records, self.stated_relations
        )

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something derived from the graph alone, computed once and dropped with the graph."""
        if key not in self._cache:
            self._cache[key] = compute()
        return self._cache[key]

    def find(self, node: Any) -> int | None:
        if isinstance(self.nodes, NodesByKind):
            found = self._meanings(self.nodes, node)
            return found[0] if len(found) == 1 else None
        try:
            if isinstance(self.nodes, range):
                return int(node) if int(node) == node and int(node) in self.nodes else None
            return self._index.get(node)
        except (TypeError, ValueError, OverflowError):
            return None

    @cached_property
    def _index(self) -> dict[Hashable, int]:
        return dict(zip(self.nodes, range(len(self)), strict=True))

    @cached_property
    def _by_text(self) -> dict[str, int]:
        return dict(zip(map(str, self.nodes), range(len(self)), strict=True))

    def _meanings(self, nodes: NodesByKind, name: Any) -> list[int]:
        """The nodes that a pair, a plain id or a text such as "account 17" may stand for."""
        views = map(self.of_kind, name[:1] if nodes.is_pair(name) else nodes.kinds)
        return [int(view.rows[at]) for view in views if (at := view.find(name)) is not None]

    def _suggestions(self, node: Any) -> str:
        if isinstance(self.nodes, range):
            return f"; its nodes are the integers 0 to {len(self) - 1}"
        meant = self._meanings(self.nodes, node) if isinstance(self.nodes, NodesByKind) else []
        nearest = self.names(np.array(meant)) or nearest_names(self.node_data, node)
        return f"; did you mean {' or '.join(map(repr, nearest))}?" if nearest else ""


class _OneKind(PreparedGraph):
    """The nodes of one kind. Its own edges are those among them; walks need the `whole`."""

    def __init__(self, whole: PreparedGraph, kind: Hashable) -> None:
        assert isinstance(whole.nodes, NodesByKind)
        self._whole, self.kind, self.rows = whole, kind, whole.nodes.rows[kind]
        nodes = nodes_of_kind(whole.node_data, kind)
        super().__init__(nodes, EdgesAmong(whole.store, self.rows), whole.report)

    @property
    def whole(self) -> PreparedGraph:
        return self._whole

    def find(self, node: Any) -> int | None:
        if (position := super().find(node)) is not None:
            return position
        if isinstance(node, tuple) and len(node) == 2 and node[0] == self.kind:
            return super().find(node[1])
        if isinstance(node, str) and node.startswith(prefix := f"{self.kind} "):
            return self._by_text.get(node.removeprefix(prefix))
        return None

    def __repr__(self) -> str:
        return f"<PreparedGraph: the {len(self):,} nodes of kind {self.kind!r} in {self.whole!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return PreparedGraph.of_kind, (self.whole, self.kind)
