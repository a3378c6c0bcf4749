"""JSON from NetworkX, d3, graphology, vis.js and Cytoscape."""

import json
from collections.abc import Hashable
from typing import Any

from ...convert.edge_list import EdgeList
from ...files.limits import too_deep
from ...files.source import Source, Unreadable
from ...runtime.errors import InputError
from .collector import Collector

Record = dict[str, Any]
_ENDS = (("source", "target"), ("from", "to"))


def read_json(source: Source, weight: Hashable) -> EdgeList:
    text = source.text
    try:
        document = json.loads(text)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        raise Unreadable(f"its JSON is damaged or cut off ({error})") from None
    nodes, edges, directed = _parts(document)
    graph = Collector()
    id_key = _id_key(nodes, edges)
    for at, node in enumerate(nodes):
        number = graph.node(_name(node.pop(id_key)) if id_key else str(at))
        if isinstance(node.get("position"), dict):  # Cytoscape's
            position = node.pop("position")
            graph.draw(number, x=position.get("x"), y=position.get("y"))
        for key, value in node.items():
            graph.node_values[key][number] = value
    ends = [_ends(edge, id_key) for edge in edges]
    names, flat = list(graph.number), [end for pair in ends for end in pair]
    by_position = all(type(end) is int and 0 <= end < len(names) for end in flat) and not all(
        str(end) in graph.number for end in flat
    )
    name: Any = names.__getitem__ if by_position else _name
    for (u, v), edge in zip(ends, edges, strict=True):
        number = graph.edge(
            name(u), name(v), False if edge.pop("undirected", None) is True else None
        )
        for key, value in edge.items():
            graph.edge_values[key][number] = value
    return graph.finish(weight, directed)


def _parts(document: Any) -> tuple[list[Record], list[Record], bool | None]:
    top = document if isinstance(document, dict) else {"elements": document}
    if "nodes" not in top and isinstance(top.get("graph"), dict) and "nodes" in top["graph"]:
        top = top["graph"]
    body = top.get("elements", top)
    if isinstance(body, list):
        records = _records(body)
        is_edge = [any(u in record and v in record for u, v in _ENDS) for record in records]
        nodes = [record for record, edge in zip(records, is_edge, strict=True) if not edge]
        edges = [record for record, edge in zip(records, is_edge, strict=True) if edge]
    else:
        body = body if isinstance(body, dict) else {}
        nodes, edges = (
            _records(body.get("nodes", [])),
            _records(body.get("links", body.get("edges", []))),
        )
    if not edges and not (isinstance(body, dict) and {"links", "edges"} & set(body)):
        raise Unreadable("its JSON has no list of links, edges or elements")
    directed = top.get("directed")
    if isinstance(
        top.get("options"), dict
    ):  # graphology, whose mixed graphs mark their undirected edges
        directed = {"directed": True, "mixed": True, "undirected": False}.get(
            str(top["options"].get("type"))
        )
    return nodes, edges, {"true": True, "false": False}.get(str(directed).lower())


def _records(items: Any) -> list[Record]:
    """Flat dicts: Cytoscape keeps the fields under ``data``, graphology under ``attributes``."""
    if isinstance(items, dict):
        items = [
            {"id": key} | (item if isinstance(item, dict) else {}) for key, item in items.items()
        ]
    if not isinstance(items, list):
        raise Unreadable("its JSON nodes and edges are not lists")
    records = []
    for item in items:
        if isinstance(item, list):
            item = dict(zip(("source", "target", "weight"), item, strict=False))
        elif not isinstance(item, dict):
            item = {"id": item}
        if isinstance(item.get("data"), dict):
            item = item.pop("data") | item
        if isinstance(item.get("attributes"), dict):
            # There the key names the node or edge, and any attribute is only an attribute.
            taken = {"id", *item} if "key" in item else item
            own = item.pop("attributes").items()
            item |= {f"original_{name}" if name in taken else name: value for name, value in own}
        records.append(item)
    return records


def _id_key(nodes: list[Record], edges: list[Record]) -> str | None:
    """The field that names the nodes; None if only their positions do."""
    for key in ("id", "key"):
        lacking = [at for at, node in enumerate(nodes) if key not in node]
        if not lacking:
            return key
        if key == "id" and len(lacking) < len(nodes):
            raise InputError(f"node number {lacking[0] + 1} has no id")
    by_text = edges and not isinstance(edges[0].get("source", edges[0].get("from")), int)
    return next(
        (key for key in ("name", "label") if by_text and all(key in node for node in nodes)), None
    )


def _ends(edge: Record, id_key: str | None) -> list[Any]:
    for keys in _ENDS:
        if all(edge.get(key) is not None for key in keys):
            # After a d3 simulation, each end is the node itself.
            ends = map(edge.pop, keys)
            return [end.get(id_key or "index") if isinstance(end, dict) else end for end in ends]
    raise InputError(f"an edge has no source and target; its fields are {list(edge)[:10]}")


def _name(value: Any) -> str:
    if value is None or isinstance(value, dict):
        raise InputError("a node's id is empty or is an object")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(tuple(value) if isinstance(value, list) else value)
