"""Gather nodes and edges as a parser meets them."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from typing import Any

import numpy as np

from ...convert.edge_list import EdgeList
from ...convert.weights import bad_weight
from ...graph import Nodes
from ...report import Report
from ...runtime.errors import InputError
from ...tables.names import DISPLAY_NAMES, first_named, named_weight

Columns = dict[str, dict[int, Any]]  # attribute name → node or edge number → value


def _described(names: Sequence[Hashable], attributes: Mapping[Any, Sequence[Any]]) -> Nodes:
    """Nodes that show their ``label`` attribute, else their ``name``."""
    titles = list(attributes)
    at = first_named(titles, DISPLAY_NAMES)
    if at is None:
        return Nodes(names, attributes)
    shown = tuple(None if text in (None, "") else str(text) for text in attributes[titles[at]])
    return Nodes(names, attributes, shown)


def _filled(columns: Columns, defaults: Mapping[str, Any], count: int) -> dict[Any, Sequence[Any]]:
    """A value for each of `count` nodes or edges."""
    return {
        title: tuple(map(columns.get(title, {}).get, range(count), repeat(defaults.get(title))))
        for title in {**columns, **defaults}
    }


class Collector:
    def __init__(self) -> None:
        self.node_values: Columns = defaultdict(dict)
        self.edge_values: Columns = defaultdict(dict)
        self.edge_ids: dict[int, str] = {}
        self._drawing: Columns = defaultdict(dict)
        self.node_defaults: dict[str, Any] = {}
        self.edge_defaults: dict[str, Any] = {}
        self.number: dict[str, int] = {}
        self._declared: set[str] = set()
        self._ends, self._directed = array("i"), array("b")

    def node(self, name: str) -> int:
        """Declare a node, and return its number."""
        if name in self._declared:
            raise InputError(f"two nodes have the id {name!r}")
        self._declared.add(name)
        return self.number.setdefault(name, len(self.number))

    def edge(self, source: str, target: str, directed: bool | None = None) -> int:
        """Add an edge, and return its number. None takes the graph's own direction."""
        number = self.number
        self._ends.append(number.setdefault(source, len(number)))
        self._ends.append(number.setdefault(target, len(number)))
        self._directed.append(-1 if directed is None else directed)
        return len(self._directed) - 1

    def draw(self, node: int, **drawing: Any) -> None:
        """Keep any of a node's x, y, z, size, shape and color."""
        for name, value in drawing.items():
            with suppress(TypeError, ValueError, OverflowError):  # a flaw here changes no result
                if value is not None:
                    self._drawing[name][node] = (
                        str(value) if name in ("shape", "color") else float(value)
                    )

    def finish(self, weight: Hashable, directed: bool | None) -> EdgeList:
        names = tuple(self.number)
        if not names:
            raise InputError("it has no nodes")
        nodes = _described(names, _filled(self.node_values, self.node_defaults, len(names)))
        nodes = nodes._replace(drawing=_filled(self._drawing, {}, len(names)))
        ends = np.array(self._ends, np.int32).reshape(-1, 2)
        edges = EdgeList(nodes, ends[:, 0], ends[:, 1], directed=directed)
        kinds = np.array(self._directed, np.int8)
        if (kinds >= 0).any():
            # Where the graph states nothing, unmarked edges are of the other kind.
            unmarked = not kinds.max() if directed is None else directed
            edges.directed = (kinds == 1) | ((kinds < 0) & unmarked)
        attributes = _filled(self.edge_values, self.edge_defaults, len(ends))
        titles = list(attributes)
        at = named_weight(titles, weight)
        note = None
        if 0 < len(self._declared) < len(names):
            stray = next(name for name in names if name not in self._declared)
            note = (
                f"{len(names) - len(self._declared):,} of its nodes, such as {stray!r}, appear in "
                "edges but not in its list of nodes, and were added"
            )
        used = {"weight": None if at is None else titles[at]}
        edges.report = Report(columns=used, all_columns=titles, note=note)
        if at is not None:
            edges.weights = _weights(attributes[titles[at]], edges)
            if titles[at].lower() == "weight":
                del attributes[titles[at]]
        ids = _filled({"id": self.edge_ids}, {}, len(ends)) if self.edge_ids else {}
        edges.attributes = ids | attributes
        return edges


def _weights(values: Sequence[Any], edges: EdgeList) -> np.ndarray:
    weights = array("d")
    for edge, value in enumerate(values):
        try:
            weights.append(1.0 if value is None or value == "" else float(value))
        except (TypeError, ValueError, OverflowError):
            names = edges.nodes.names
            raise bad_weight(names[edges.source[edge]], names[edges.target[edge]], value) from None
    return np.array(weights)
