"""A document as GraphML or GEXF, for Gephi and Cytoscape."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, repeat
from numbers import Integral, Real
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

import numpy as np

from ..runtime.errors import InputError
from .document import Columns, Document, Edges, is_numeric
from .documents.declared import DeclaredText

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BATCH = 2**16
_GEXF_SPACES = {"1.2": "http://www.gexf.net/1.2draft", "1.3": "http://gexf.net/1.3"}


class _Column(NamedTuple):
    title: str  # escaped
    kind: str  # its XML type
    values: Sequence[Any]

    def marked_up(self, before: str, after: str) -> Iterator[str]:
        """Each value between these texts, and "" where there is none."""
        write = _WRITERS.get(self.kind, _text)
        return ("" if v is None else before + write(v) + after for v in _each(self.values))


def graphml_lines(document: Document) -> Iterator[str]:
    red, green, blue = np.array(list(map(_rgb, document.colours))).reshape(-1, 3).T.tolist()
    painted = _typed({"label": document.labels, "color": document.colours})
    painted += [_Column(*part) for part in zip("rgb", repeat("int"), (red, green, blue))]
    of_nodes = painted + _typed(document.drawing | document.attributes)
    edges, ids = document.edges, list(map(_text, document.ids))
    of_edges = _typed(edges.attributes)
    yield f'{_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    data: dict[str, list[Iterator[str]]] = {"node": [], "edge": []}
    for owner, columns in (("node", of_nodes), ("edge", of_edges)):
        for at, column in enumerate(columns):
            # Gephi knows these by their keys, and would take a key "d3" for the label.
            is_known = column.title == "weight" if owner == "edge" else at < len(painted)
            key = column.title if is_known else f"{owner[0]}{at}"
            declared = f'attr.name="{column.title}" attr.type="{column.kind}"'
            yield f'<key id="{key}" for="{owner}" {declared}/>\n'
            data[owner].append(column.marked_up(f'<data key="{key}">', "</data>"))
    yield f'<graph edgedefault="{_usual_direction(edges)}">\n'
    for name, *cells in zip(ids, *data["node"], strict=True):
        yield f'<node id="{name}">{"".join(cells)}</node>\n'
    for start, *cells in zip(
        _edge_tags(edges, ids, ' directed="true"'), *data["edge"], strict=True
    ):
        yield f"{start}>{''.join(cells)}</edge>\n"
    yield "</graph>\n</graphml>\n"


def gexf_lines(document: Document) -> Iterator[str]:
    """Version 1.2, which both Gephi and NetworkX read, unless a value needs 1.3."""
    edges, ids = document.edges, list(map(_text, document.ids))
    in_tag, of_edges = _gexf_edge_columns(edges)
    of_nodes = _typed(document.attributes, _gexf_kind)
    version = "1.3" if any(map(_needs_newer_gexf, of_nodes + of_edges)) else "1.2"
    space = _GEXF_SPACES[version]
    yield f'{_DECLARATION}<gexf xmlns="{space}" xmlns:viz="{space}/viz" version="{version}">\n'
    yield f'<graph defaultedgetype="{_usual_direction(edges)}" mode="static">\n'
    values: dict[str, list[Iterator[str]]] = {"node": [], "edge": []}
    for owner, columns in (("node", of_nodes), ("edge", of_edges)):
        if columns:
            yield f'<attributes class="{owner}">\n'
            for at, column in enumerate(columns):
                yield f'<attribute id="{at}" title="{column.title}" type="{column.kind}"/>\n'
                values[owner].append(column.marked_up(f'<attvalue for="{at}" value="', '"/>'))
            yield "</attributes>\n"
    yield "<nodes>\n"
    for name, label, viz, *cells in zip(
        ids, document.labels, _viz(document), *values["node"], strict=True
    ):
        yield f'<node id="{name}" label="{_text(label)}">{_attvalues(cells)}{viz}</node>\n'
    yield "</nodes>\n<edges>\n"
    numbered = edges._replace(ids=range(len(edges.source))) if edges.ids is None else edges
    own = (column.marked_up(f' {column.title}="', '"') for column in in_tag)
    tags = map("".join, zip(_edge_tags(numbered, ids, ' type="directed"'), *own, strict=True))
    for start, *cells in zip(tags, *values["edge"], strict=True):
        yield f"{start}>{_attvalues(cells)}</edge>\n" if cells else f"{start}/>\n"
    yield "</edges>\n</graph>\n</gexf>\n"


def _gexf_edge_columns(edges: Edges) -> tuple[list[_Column], list[_Column]]:
    """Those that the format has a place for in an edge's tag, and the others."""
    in_tag: dict[str, _Column] = {}
    others = []
    for column in _typed(edges.attributes, _gexf_kind):
        name = column.title.lower()
        fits = name == "label" or (name == "weight" and column.kind in ("long", "double"))
        if fits and name not in in_tag:
            in_tag[name] = column._replace(title=name)
        else:  # NetworkX cannot read an attribute called key, and has this name for it
            others.append(
                column._replace(title="networkx_key") if column.title == "key" else column
            )
    return list(in_tag.values()), others


def _attvalues(cells: list[str]) -> str:
    return f"<attvalues>{''.join(cells)}</attvalues>" if any(cells) else ""


def _viz(document: Document) -> Iterator[str]:
    """Each node's colour, place, size and shape. GraphML from Gephi has these as attributes."""
    drawing, attributes = document.drawing, document.attributes
    if is_numeric(attributes.get("x")) and is_numeric(attributes.get("y")):
        names = (name for name in ("x", "y", "z", "size") if is_numeric(attributes.get(name)))
        drawing = {name: attributes[name] for name in names} | drawing
    nothing = [None] * len(document.ids)
    columns = (drawing.get(name, nothing) for name in ("x", "y", "z", "size", "shape"))
    for colour, x, y, z, size, shape in zip(document.colours, *columns, strict=True):
        tags = '<viz:color r="{}" g="{}" b="{}"/>'.format(*_rgb(colour))
        if x is not None and y is not None:
            tags += f'<viz:position x="{_number(x)}" y="{_number(y)}" z="{_number(z or 0.0)}"/>'
        if size is not None:
            tags += f'<viz:size value="{_number(size)}"/>'
        yield tags if shape is None else f'{tags}<viz:shape value="{_text(shape)}"/>'


def _usual_direction(edges: Edges) -> str:
    """Mixed edges are undirected unless marked, which is the one way that Gephi Lite reads."""
    return "directed" if edges.directed is True else "undirected"


def _edge_tags(edges: Edges, ids: list[str], directed: str) -> Iterator[str]:
    """The start of each edge's tag; `directed` marks an arc among undirected edges."""
    none: Iterator[str] = repeat("")
    names = none if edges.ids is None else (f' id="{_text(name)}"' for name in edges.ids)
    is_mixed = isinstance(edges.directed, np.ndarray)
    marks = (directed * is_arc for is_arc in _each(edges.directed)) if is_mixed else none
    for u, v, name, mark in zip(
        _each(edges.source), _each(edges.target), names, marks, strict=False
    ):
        yield f'<edge{name} source="{ids[u]}" target="{ids[v]}"{mark}'


def _each(values: Any) -> Iterator[Any]:
    """Python values, made a batch at a time from an array."""
    if not isinstance(values, np.ndarray):
        return iter(values)
    starts = range(0, len(values), _BATCH)
    return chain.from_iterable(values[start : start + _BATCH].tolist() for start in starts)


def _rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def _kind(values: Sequence[Any]) -> str:
    is_typed = isinstance(values, np.ndarray) and values.dtype != object
    types = set(map(type, values[:1] if is_typed else values)) - {type(None)}
    if types and types <= {bool, np.bool_}:
        return "boolean"
    if not types or bool in types or not all(issubclass(kind, Real) for kind in types):
        return "string"
    return "long" if all(issubclass(kind, Integral) for kind in types) else "double"


def _gexf_kind(values: Sequence[Any]) -> str:
    if (kind := _kind(values)) != "string":
        return kind
    declared = {
        v.xml_type if isinstance(v, DeclaredText) else kind for v in values if v is not None
    }
    return _text(declared.pop()) if len(declared) == 1 else kind


def _needs_newer_gexf(column: _Column) -> bool:
    """Version 1.2 has no big numbers, and only lists of text, written as ``a|b``."""
    if column.kind == "liststring":
        return any(text and text.startswith("[") for text in column.values)
    return column.kind not in _WRITERS


def _typed(attributes: Columns, kind: Callable[[Sequence[Any]], str] = _kind) -> list[_Column]:
    return [_Column(_text(title), kind(values), values) for title, values in attributes.items()]


def _number(value: Any) -> str:
    text = repr(float(value))
    return {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}.get(text, text)


def _text(value: Any) -> str:
    text = str(value)
    if text.isalnum():
        return text
    if _NOT_XML.search(text):
        raise InputError(
            f"{text[:80]!r} has a control character that XML cannot hold; use CSV or Parquet"
        )
    return escape(text, _ENTITIES)


_WRITERS: dict[str, Callable[[Any], str]] = {
    "string": _text,
    "boolean": lambda value: "true" if value else "false",
    "int": str,
    "long": str,
    "double": _number,
}
