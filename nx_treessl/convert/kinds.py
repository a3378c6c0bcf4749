"""Give a graph its kinds of node and link, and find the kind that a call asks about."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from itertools import compress, islice
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..graph import EdgeRecords, LocalEdges, Nodes, PreparedGraph
from ..kinds.names import NODE_KIND, NodesByKind
from ..kinds.relation import EDGE_KIND, Relation, both_ways, split_by_kinds
from ..linalg.csr import Csr
from ..report import Report
from ..runtime.errors import InputError, Option

_NAMES_TRIED = 20_000  # of the labelled nodes, to tell their kind
_NEARLY_ALL = 0.9  # a kind with this share of the ids may be the one meant, with a few nodes gone
MOST_KINDS = 1000  # of node or of link; a column with more values holds names or measurements


def asked_about(graph: PreparedGraph, kind: Hashable = None, labels: Any = None) -> PreparedGraph:
    """The nodes that a call is about: those of `kind`, or of the one kind that `labels` name.

    `labels` is anything that names nodes or an attribute. If neither says, it is all of `graph`.
    """
    kind, whole = graph.kind if kind is None else kind, graph.whole
    if kind is not None:
        _check_kind(whole.of_kind(kind), _names_in(labels))
        return whole.of_kind(kind)
    views = list(map(whole.of_kind, whole.kinds))
    if len(views) > 1 and isinstance(labels, str):
        views = [view for view in views if labels in view.attributes]
    elif len(views) > 1:
        views = _fitting(views, _names_in(labels))
    return views[0] if len(views) == 1 else whole


def _check_kind(view: PreparedGraph, names: list[Any]) -> None:
    """Refuse names that match another kind better."""
    if not (strays := [name for name in names if name not in view]):
        return
    whole, n_own = view.whole, len(names) - len(strays)
    matches = {kind: sum(map(whole.of_kind(kind).__contains__, names)) for kind in whole.kinds}
    best = max(matches, key=matches.__getitem__)
    if matches[best] > max(n_own, len(names) / 2):
        raise InputError(
            f"{matches[best]:,} of {len(names):,} labelled ids are of the kind {best!r}, and only "
            f"{n_own:,} of the kind {view.kind!r}, which has no {strays[0]!r}; did you mean ",
            Option("kind", repr(best)),
            "?",
        )


def _fitting(views: list[PreparedGraph], names: list[Any]) -> list[PreparedGraph]:
    """The one kind that has all those of the `names` that are nodes at all, if any kind has."""
    found = np.array([[name in view for name in names] for view in views], bool)
    n_nodes, matches = np.count_nonzero(found.any(axis=0)), found.sum(axis=1)
    if not n_nodes or matches.max() < n_nodes:
        return []
    likely = list(compress(views, matches >= _NEARLY_ALL * n_nodes))
    if len(likely) > 1:
        kinds = " or ".join(repr(view.kind) for view in likely)
        raise InputError(
            f"the labelled ids could be of the kind {kinds}; say which with ", Option("kind")
        )
    return likely


def _names_in(labels: Any) -> list[Any]:
    if hasattr(labels, "keys"):
        return list(islice(labels.keys(), _NAMES_TRIED))
    return (
        list(islice(labels, _NAMES_TRIED)) if isinstance(labels, list | tuple | range | Set) else []
    )


def from_relations(nodes: Nodes, relations: Sequence[Relation], report: Report) -> PreparedGraph:
    """The graph in which all `relations` are merged, without their directions."""
    n, names = len(nodes.names), [relation.name for relation in relations]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two relations are called {repeated[0]!r}; give the tables in a dict")
    merged = sp.csr_array((n, n))
    for relation in relations:
        source, target, weights = relation.links(nodes.names)
        merged += sp.csr_array((weights, (source, target)), (n, n))
    store = LocalEdges(Csr.from_scipy(both_ways(merged)))
    report = replace(report, weighted=any(relation.weighted for relation in relations))
    return PreparedGraph(nodes, store, report, relations=relations)


def with_kinds(
    graph: PreparedGraph, node_kind: Hashable = None, edge_kind: Hashable = None
) -> PreparedGraph:
    """`graph` with the kinds that an attribute of its nodes, or one of its edges, holds."""
    if graph.kinds and node_kind == (graph.report.columns or {}).get(NODE_KIND, NODE_KIND):
        node_kind = None  # the source said so itself
    if node_kind is None and edge_kind is None:
        return graph
    nodes, relations = graph.node_data, graph.stated_relations
    if node_kind is not None:
        if graph.kinds or graph.kind is not None:
            raise InputError(Option("node_kind"), " is not needed: these nodes have kinds already")
        nodes = _with_node_kinds(nodes, node_kind)
        relations = tuple(
            part
            for whole in relations
            for part in split_by_kinds(nodes.names, whole.matrix, whole.directed, whole.name)
        )
    if edge_kind is not None:
        relations = tuple(_relations(graph, nodes.names, graph.edge_records(), edge_kind))
    used = {
        role: title
        for role, title in zip((NODE_KIND, EDGE_KIND), (node_kind, edge_kind), strict=True)
        if title is not None
    }
    report = replace(graph.report, columns={**(graph.report.columns or {}), **used})
    return PreparedGraph(nodes, graph.store, report, graph.records, relations)


def _with_node_kinds(nodes: Nodes, title: Hashable) -> Nodes:
    column = _column(nodes.attributes, "node_kind", title, "node")
    kinds, kind_index = _numbered(column)
    if (kind_index < 0).any():
        lacking = nodes.names[int(kind_index.argmin())]
        raise InputError(f"node {lacking!r} has no {title!r}, and every node needs a kind")
    ids = [
        name[1] if isinstance(name, tuple) and len(name) == 2 and name[0] == kind else name
        for name, kind in zip(nodes.names, column, strict=True)
    ]
    others = {name: nodes.attributes[name] for name in nodes.attributes if name != title}
    return nodes._replace(names=NodesByKind.of(kinds, kind_index, ids), attributes=others)


def _relations(
    graph: PreparedGraph, names: Sequence[Hashable], edges: EdgeRecords, title: Hashable
) -> Iterable[Relation]:
    kinds, kind_index = _numbered(_column(edges.attributes, "edge_kind", title, "edge"))
    if (kind_index < 0).any():
        ends = tuple(graph.nodes[end[kind_index.argmin()]] for end in edges[:2])
        raise InputError(f"edge {ends!r} has no {title!r}, and every edge needs a kind")
    is_weighted = edges.weights is not None and graph.report.weighted
    weights = np.asarray(edges.weights) if is_weighted else np.ones(len(kind_index))
    for number, kind in enumerate(kinds):
        own = (kind_index == number) & (weights > 0)
        ends = edges.source[own], edges.target[own]
        matrix = listed = sp.csr_array((weights[own], ends), (len(names), len(names)))
        directed = graph.directed if edges.directed is None else bool(edges.directed[own].any())
        if (matrix != matrix.T).nnz == 0:
            directed = False
        elif not directed:
            matrix = both_ways(matrix)
        as_listed = {(r.source, r.target) for r in split_by_kinds(names, listed, True)}
        for found in split_by_kinds(names, matrix, directed, str(kind)):
            yield found if (found.source, found.target) in as_listed else found.reversed()


def _column(
    columns: Mapping[Hashable, Sequence[Any]], option: str, title: Hashable, what: str
) -> Sequence[Any]:
    if title not in list(columns):
        known = ", ".join(map(repr, list(columns)[:20])) or "none"
        raise InputError(
            Option(option, repr(title)), f" is not one of the {what}s' attributes: {known}"
        )
    return columns[title]


def _numbered(column: Sequence[Any]) -> tuple[list[Hashable], np.ndarray]:
    """The kinds in a column, sorted, and each cell's place among them, or -1 if it is empty."""
    try:
        present = [kind for kind in dict.fromkeys(column) if kind is not None and kind == kind]
    except TypeError:
        raise InputError("a kind must be one value, such as a word, and not a list") from None
    if len(present) > MOST_KINDS:
        raise InputError(
            f"there are {len(present):,} kinds, such as {present[0]!r} and {present[1]!r}, and the "
            f"limit is {MOST_KINDS}; is this the attribute that holds the kinds?"
        )
    kinds = sorted(present, key=str)
    number = {kind: at for at, kind in enumerate(kinds)}
    return kinds, np.fromiter((number.get(cell, -1) for cell in column), np.int32, len(column))
