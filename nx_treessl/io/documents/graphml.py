"""GraphML. Nested graphs are flattened, and yEd's node labels and places are kept."""

from collections import defaultdict
from typing import Any

from ...runtime.errors import InputError
from .collector import Columns
from .xml import XmlReader, typed

_STATED = {
    "directed": True,
    "true": True,
    "1": True,
    "undirected": False,
    "false": False,
    "0": False,
}


class GraphML(XmlReader):
    def __init__(self) -> None:
        super().__init__()
        self._keys: list[dict[str, str]] = []
        self._of_nodes: Columns = defaultdict(dict)  # by key id, as keys may be declared last
        self._of_edges: Columns = defaultdict(dict)
        self._open: list[tuple[Columns, int]] = [(defaultdict(dict), 0)]
        self._directions: list[bool | None] = []
        self._key, self._graphs = "", 0

    def open_key(self, attributes: dict[str, str]) -> None:
        self._keys.append({"attr.name": attributes["id"]} | attributes)

    def open_default(self, _: Any) -> None:
        self.listen()

    def close_default(self) -> None:
        if self._keys:
            self._keys[-1]["default"] = self.heard()

    def open_graph(self, attributes: dict[str, str]) -> None:
        stated = _STATED.get(attributes.get("edgedefault", "").lower())
        if not self._directions:
            self._graphs, self.directed = self._graphs + 1, stated
        if self._graphs > 1:
            raise InputError("it holds several graphs; save the one you want on its own")
        self._directions.append(stated)
        self._open.append((defaultdict(dict), 0))

    def close_graph(self) -> None:
        self._directions.pop()
        self._open.pop()

    def open_node(self, attributes: dict[str, str]) -> None:
        self._open.append((self._of_nodes, self.graph.node(attributes["id"])))

    def open_edge(self, attributes: dict[str, str]) -> None:
        directed = self._directions[-1] if self._directions else None
        if "directed" in attributes:
            directed = _STATED.get(attributes["directed"].lower(), directed)
        edge = self.graph.edge(attributes["source"], attributes["target"], directed)
        self._open.append((self._of_edges, edge))
        if "id" in attributes:
            self.graph.edge_ids[edge] = attributes["id"]

    def open_port(self, _: Any) -> None:
        self._open.append((defaultdict(dict), 0))  # its data are its own, not its node's

    def close_node(self) -> None:
        self._open.pop()

    close_edge = close_port = close_node

    def open_hyperedge(self, _: Any) -> None:
        raise InputError("it has hyperedges; only edges between two nodes can be read")

    def open_data(self, attributes: dict[str, str]) -> None:
        self._key = attributes["key"]
        self.listen()

    def close_data(self) -> None:
        values, number = self._open[-1]
        values[self._key][number] = self.heard()

    open_NodeLabel = open_default

    def close_NodeLabel(self) -> None:
        values, number = self._open[-1]
        if (text := self.heard().strip()) and values is self._of_nodes:
            self.graph.node_values["label"].setdefault(number, text)

    def open_Geometry(self, attributes: dict[str, str]) -> None:
        values, number = self._open[-1]
        if values is self._of_nodes:
            self.graph.draw(
                number, x=attributes.get("x"), y=attributes.get("y"), size=attributes.get("width")
            )

    def resolve(self) -> None:
        graph = self.graph
        for kind, found, values, defaults in (
            ("node", self._of_nodes, graph.node_values, graph.node_defaults),
            ("edge", self._of_edges, graph.edge_values, graph.edge_defaults),
        ):
            keys = {name: {"attr.name": name} for name in found}
            keys |= {key["id"]: key for key in self._keys if key.get("for", "all") in (kind, "all")}
            for name, key in keys.items():
                if "yfiles.type" in key:
                    continue
                title, cells = key["attr.name"], found.pop(name, {})
                cells = {at: typed(text, key.get("attr.type")) for at, text in cells.items()}
                if cells:
                    values[title] = values[title] | cells if title in values else cells
                if (default := typed(key.get("default", ""), key.get("attr.type"))) is not None:
                    defaults[title] = default
