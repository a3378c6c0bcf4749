"""A graph as it was given, with a prediction's columns added, ready to be written as XML."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..graph import PreparedGraph
from ..kinds.relation import EDGE_KIND
from .documents.declared import kind_columns

Columns = dict[str, Sequence[Any]]

_POSITION = ("x", "y", "z")
_DRAWN = ("id", "label", "color", "r", "g", "b")  # names that Gephi gives a meaning


class Edges(NamedTuple):
    source: np.ndarray
    target: np.ndarray
    directed: bool | np.ndarray  # for all, or by edge
    ids: Sequence[Any] | None
    attributes: Columns  # with ``weight``, if there is one


class Document(NamedTuple):
    ids: Sequence[str]
    labels: Sequence[str]
    colours: Sequence[str]  # "#rrggbb"
    drawing: Columns  # any of x, y, z, size and shape
    attributes: Columns
    edges: Edges


def build_document(
    graph: PreparedGraph, ids: Sequence[str], colours: Sequence[str], added: Columns
) -> Document:
    """An attribute of the graph whose name is taken becomes ``original_NAME``."""
    own, shown = dict(graph.attributes), graph.display_names
    drawing = {**_from_networkx(own), **graph.node_data.drawing}
    if "color" in drawing:
        own["original_color" if "color" in own else "color"] = drawing.pop("color")
    label = next((title for title in own if str(title).lower() == "label"), None)
    if label is not None and (shown or all(isinstance(text, str | None) for text in own[label])):
        shown, _ = shown or own[label], own.pop(label)
    added = added | kind_columns(graph.nodes)
    attributes = added | _renamed(own, {*added, *drawing, *_DRAWN})
    labels = [text or name for text, name in zip(shown or ids, ids, strict=True)]
    return Document(ids, labels, colours, drawing, attributes, _edges(graph))


def is_numeric(values: Sequence[Any] | None) -> bool:
    return values is not None and all(v is None or isinstance(v, Real) for v in values)


def _renamed(columns: Mapping[Hashable, Sequence[Any]], taken: Collection[str]) -> Columns:
    renamed: Columns = {}
    for key, values in columns.items():
        title = str(key)
        while (
            title.lower() in taken or title in renamed or (title != str(key) and title in columns)
        ):
            title = f"original_{title}"
        renamed[title] = values
    return renamed


def _from_networkx(attributes: dict[Hashable, Sequence[Any]]) -> Columns:
    """The drawing in NetworkX's attribute ``pos``, or in ``viz``, which is then taken out."""
    nodes: list[dict[str, Any]] = []
    if all(isinstance(viz, dict | None) for viz in attributes.get("viz", [0])):
        nodes = [_from_viz(viz or {}) for viz in attributes.pop("viz")]
    elif all(map(_is_point, attributes.get("pos", [0]))) and "x" not in attributes:
        nodes = [
            dict(zip(_POSITION, () if p is None else p, strict=False)) for p in attributes["pos"]
        ]
    names = dict.fromkeys(name for node in nodes for name in node)
    return {name: [node.get(name) for node in nodes] for name in names}


def _is_point(value: Any) -> bool:
    is_short = isinstance(value, tuple | list | np.ndarray) and len(value) in (2, 3)
    return value is None or (is_short and is_numeric(value))


def _from_viz(viz: dict[str, Any]) -> dict[str, Any]:
    drawing: dict[str, Any] = {name: viz[name] for name in ("size", "shape") if name in viz}
    if colour := viz.get("color"):
        drawing["color"] = "#" + "".join(f"{int(colour.get(part, 0)):02x}" for part in "rgb")
    return dict(viz.get("position", {})) | drawing


def _edges(graph: PreparedGraph) -> Edges:
    records = graph.edge_records()
    own, ids = dict(records.attributes), None
    for title in [title for title in own if str(title).lower() == "id"][:1]:
        if None not in own[title] and len(set(map(str, own[title]))) == len(records.source):
            ids = own.pop(title)
    title = (graph.report.columns or {}).get(EDGE_KIND, EDGE_KIND)
    kinds = {} if title == EDGE_KIND else {EDGE_KIND: records.attributes[title]}
    attributes = kinds | _renamed(own, kinds)
    # Weights that the graph has under that name stay, even if others were used to classify.
    if records.weights is not None and "weight" not in map(str.lower, attributes):
        attributes["weight"] = records.weights  # type: ignore[assignment]
    is_mixed = records.directed is not None and graph.report.direction in ("mixed", "by relation")
    directed: Any = records.directed if is_mixed else graph.directed
    return Edges(records.source, records.target, directed, ids, attributes)
