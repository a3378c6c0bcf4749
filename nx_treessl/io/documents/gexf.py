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
        for name in ("label", "start", "end"):
            if name in attributes:
                self.graph.node_values[name][node] = attributes[name]

    def open_edge(self, attributes: dict[str, str]) -> None:
        directed = attributes["type"].lower() == "directed" if "type" in attributes else None
        edge = self.graph.edge(attributes["source"], attributes["target"], directed)
        self._open.append(("edge", edge))
        if "id" in attributes:
            self.graph.edge_ids[edge] = attributes["id"]
        if "weight" in attributes:
            self.graph.edge_values["weight"][edge] = typed(attributes["weight"], "double")
        for name in ("label", "kind", "start", "end"):
            if name in attributes:
                self.graph.edge_values[name][edge] = attributes[name]

    def close_node(self) -> None:
        self._open.pop()

    close_edge = close_node

    def open_position(self, attributes: dict[str, str]) -> None:
        self._draw(**{axis: attributes.get(axis) for axis in "xyz"})

    def open_size(self, attributes: dict[str, str]) -> None:
        self._draw(size=attributes.get("value"))

    def open_shape(self, attributes: dict[str, str]) -> None:
        self._draw(shape=attributes.get("value"))

    def open_thickness(self, attributes: dict[str, str]) -> None:
        self._draw(thickness=typed(attributes.get("value", ""), "double"))

    def open_color(self, attributes: dict[str, str]) -> None:
        parts = [attributes.get(part, "") for part in "rgb"]
        is_rgb = all(part.isdecimal() and len(part) < 4 for part in parts)
        self._draw(
            color="#{:02x}{:02x}{:02x}".format(*map(int, parts))
            if is_rgb
            else attributes.get("hex")
        )

    def _draw(self, **drawing: Any) -> None:
        """Of an edge, these are kept as attributes."""
        owner, number = self._open[-1]
        if owner == "node":
            self.graph.draw(number, **drawing)
        elif owner == "edge":
            for name, value in drawing.items():
                self.graph.edge_values[name].setdefault(number, value)

    def open_attvalue(self, attributes: dict[str, str]) -> None:
        owner, number = self._open[-1]
        key = attributes["for"] if "for" in attributes else attributes["id"]
        title, kind = self._declared.get((owner, key), (key, None))
        if owner == "node":
            self.graph.node_values[title][number] = typed(attributes["value"], kind)
        elif owner == "edge":
            title = "weight" if key == "weight" else title
            self.graph.edge_values[title][number] = typed(attributes["value"], kind)
