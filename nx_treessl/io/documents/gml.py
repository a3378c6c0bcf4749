"""GML: nested lists of keys and values."""

import html
import re
from collections.abc import Hashable, Iterator
from typing import Any

from ...convert.edge_list import EdgeList
from ...files.limits import NESTING, too_deep
from ...files.source import Source, Unreadable
from ...runtime.errors import InputError
from .collector import Collector, Columns

# A key with its value or opening bracket; a closing bracket; a comment; anything else.
_ITEM = re.compile(r'(\w[\w.-]*+)\s*(?:(\[)|"([^"]*)"|([^\s\[\]"]+))|(\])|#[^\r\n]*|(\S)')
_ENTITY = re.compile(r"&(#\d{1,7}|#x[0-9a-fA-F]{1,6}|\w+);")
_GRAPHICS = "[graphics]"  # which no plain field can be called
_DRAWING = {"x": "x", "y": "y", "z": "z", "w": "size", "fill": "color"}


def read_gml(source: Source, weight: Hashable) -> EdgeList:
    graph, directed, graphs = Collector(), False, 0  # undirected unless it says otherwise
    for kind, fields in _lists(source.text):
        if kind == "graph":
            graphs += 1
            if "directed" in fields:
                directed = str(fields["directed"]).lower() in ("1", "true")
        elif kind == "node":
            node, drawn = graph.node(_take(fields, "id", kind)), fields.pop(_GRAPHICS, {})
            _keep(graph.node_values, node, fields)
            graph.draw(node, **{ours: drawn.get(key) for key, ours in _DRAWING.items()})
        elif kind == "edge":
            ends = _take(fields, "source", kind), _take(fields, "target", kind)
            _keep(graph.edge_values, graph.edge(*ends), fields)
    if graphs != 1:
        raise Unreadable(f"it holds {graphs} GML graphs, not one")
    return graph.finish(weight, directed)


def _lists(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The plain fields of each graph, node and edge, as its list closes."""
    stack: list[tuple[str, dict[str, Any]]] = [("", {})]
    for item in _ITEM.finditer(text):
        key, opening, quoted, bare, closing, stray = item.groups()
        if bare is not None:
            stack[-1][1][key] = bare if key in ("id", "source", "target") else _number(bare)
        elif quoted is not None:
            stack[-1][1][key] = _ENTITY.sub(_character, quoted) if "&" in quoted else quoted
        elif opening:
            stack.append((key.lower(), {}))
            if len(stack) > NESTING:
                raise too_deep()
        elif closing and len(stack) > 1:
            closed = stack.pop()
            if len(stack) == (1 if closed[0] == "graph" else 2):
                yield closed
            elif closed[0] == "graphics" and stack[-1][0] == "node":
                stack[-1][1][_GRAPHICS] = closed[1]
        elif closing or stray:
            line = text.count("\n", 0, item.start()) + 1
            raise Unreadable(f"its GML has an unexpected {item[0]!r} on line {line}")
    if len(stack) > 1:
        raise Unreadable("its GML is cut off: a bracket is never closed")


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0])


def _number(text: str) -> Any:
    try:
        return int(text) if text.lstrip("+-").isdecimal() else float(text)
    except ValueError:
        return text


def _take(fields: dict[str, Any], key: str, kind: str) -> str:
    if key not in fields:
        raise InputError(f"a GML {kind} has no {key}")
    return str(fields.pop(key))


def _keep(columns: Columns, number: int, fields: dict[str, Any]) -> None:
    for key, value in fields.items():
        columns[key][number] = value
