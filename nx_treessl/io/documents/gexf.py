"""GEXF 1.1 to 1.3. Nested nodes are flattened; of values that change in time, the last is kept."""

from typing import Any

from .xml import XmlReader, typed


class Gexf(XmlReader):
    def __init__(self) -> None:
        super().__init__()
        self.directed = False  # the format's default
        self._declared: dict[tuple[str, str], tuple[str, str | None]] = {}
        self._declaring, self._latest = "node", ("", "")
        self._open = [("graph", 0)]

    def open_graph(self, attributes: dict[str, str]) -> None:
        self.directed = attributes.get("defaultedgetype", "").lower() == "directed"

    def open_attributes(self, attributes: dict[str, str]) -> None:
        self._declaring = attributes.get("class", "node")

    def open_attribute(self, attributes: dict[str, str]) -> None:
        self._latest = attributes.get("title", attributes["id"]), attributes.get("type", "")
        self._declared[self._declaring, attributes["id"]] = self._latest

    def open_default(self, _: Any) -> None:
        self.listen()

    def close_default(self) -> None:
        title, kind = self._latest
        defaults = (
            self.graph.node_defaults if self._declaring == "node" else self.graph.edge_defaults
        )
        defaults[title] = typed(self.heard(), kind)

    def open_node(self, attributes: dict[str, str]) -> None:
        node = self.graph.node(attributes["id"])
        self._open.append(("node", node))
        if "label" in attributes:
            self.graph.node_values["label"][node] = attributes["label"]

    def open_edge(self, attributes: dict[str, str]) -> None:
        directed = attributes["type"].lower() == "directed" if "type" in attributes else None
        edge = self.graph.edge(attributes["source"], attributes["target"], directed)
        self._open.append(("edge", edge))
        if "weight" in attributes:
            self.graph.edge_values["weight"][edge] = attributes["weight"]

    def close_node(self) -> None:
        self._open.pop()

    close_edge = close_node

    def open_attvalue(self, attributes: dict[str, str]) -> None:
        owner, number = self._open[-1]
        key = attributes["for"] if "for" in attributes else attributes["id"]
        title, kind = self._declared.get((owner, key), (key, None))
        if owner == "node":
            self.graph.node_values[title][number] = typed(attributes["value"], kind)
        elif owner == "edge":
            self.graph.edge_values["weight" if key == "weight" else title][number] = attributes[
                "value"
            ]
