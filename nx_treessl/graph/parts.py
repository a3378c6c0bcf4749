"""What a graph knows of its nodes and edges, beyond its weights."""

import difflib
import heapq
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..kinds.names import NodesByKind, columns_of_kind
from ..kinds.relation import EDGE_KIND, Relation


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
        if isinstance(self.names, NodesByKind):
            return Nodes(self.names.extended(names), attributes, display, drawing)
        return Nodes((*self.names, *names), attributes, display, drawing)


class EdgeRecords(NamedTuple):
    """The edges as their source listed them, which only exports need."""

    source: np.ndarray
    target: np.ndarray
    weights: np.ndarray | None = None
    attributes: Mapping[Hashable, Sequence[Any]] = {}  # but for a ``weight`` that is `weights`
    directed: np.ndarray | None = None  # by edge, if they are mixed


def records_of(relations: Sequence[Relation], nodes: Sequence[Hashable]) -> EdgeRecords:
    links = [relation.links(nodes) for relation in relations]
    source, target, weights = map(np.concatenate, zip(*links, strict=True))
    which = np.arange(len(relations)).repeat([len(ends[0]) for ends in links])
    names = np.array([relation.name for relation in relations], object)[which].tolist()
    directed = np.array([relation.directed for relation in relations])[which]
    return EdgeRecords(
        source,
        target,
        weights if (weights != 1).any() else None,
        {EDGE_KIND: names},
        directed if directed.any() else None,
    )


def nodes_of_kind(nodes: Nodes, kind: Hashable) -> Nodes:
    """By plain id, with just the columns that say something of them."""
    names, attributes, display, drawing = nodes
    assert isinstance(names, NodesByKind)
    shown = columns_of_kind({"": display} if display else {}, names, kind).get("")
    own, looks = (columns_of_kind(columns, names, kind) for columns in (attributes, drawing))
    return Nodes(names.ids[kind], own, shown, looks)


def nearest_names(nodes: Nodes, wrong: Any) -> list[Hashable]:
    """The nodes whose names or display names are most like a mistyped one."""
    typed, shown = str(wrong).casefold(), zip(nodes.display or (), nodes.names, strict=False)
    known = {str(name).casefold(): name for name in nodes.names}
    known |= {text.casefold(): name for text, name in shown if text}
    # difflib takes seconds on a million names, so give it the likeliest only.
    pairs = {typed[at : at + 2] for at in range(min(len(typed), 12))}
    likeliest = heapq.nlargest(
        2000, known, key=lambda text: (text == typed, sum(map(text.__contains__, pairs)))
    )
    return [known[text] for text in difflib.get_close_matches(typed, likeliest)]
