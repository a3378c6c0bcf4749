"""Pajek networks. Nodes are their numbers; partitions and vectors become attributes."""

import re
from collections.abc import Hashable, Iterator
from itertools import takewhile
from typing import Any

from ...convert.edge_list import EdgeList
from ...files.limits import numbered_nodes
from ...files.source import Source
from ...runtime.errors import InputError
from ...tables.formats.cells import is_number
from .collector import Collector
from .xml import typed

_VERTEX = re.compile(r'(\S+)\s*(?:"(.*?)"(?=\s|$)|(\S*))')
Lines = list[tuple[int, str]]


def read_pajek(source: Source, weight: Hashable) -> EdgeList:
    network, column = _Network(), None
    for name, rest, lines in _sections(source.text):
        if name in ("partition", "vector", "permutation", "cluster"):
            column = rest.strip('"') or name
        elif name == "network":
            column = None
        elif name == "vertices" and column is not None:
            values = (_typed(value) for _, line in lines for value in line.split())
            network.graph.node_values[column] = dict(enumerate(values))
        elif name == "vertices":
            network.add_vertices(rest.split(), lines)
        elif name in ("arcs", "edges", "arcslist", "edgeslist"):
            network.add_edges(lines, name.startswith("arcs"), name.endswith("list"))
        elif name == "matrix":
            network.add_matrix(lines)
        elif name != "description":
            raise InputError(f"*{name[:40]} is not a Pajek section that can be read")
    return network.graph.finish(weight, None)


def _typed(value: str) -> Any:
    return typed(value, "int" if value.lstrip("-").isdecimal() else "double")


def _sections(text: str) -> Iterator[tuple[str, str, Lines]]:
    name, rest, lines = "network", "", Lines()
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
        if line.startswith("*"):
            yield name, rest, lines
            name, rest = [*line[1:].split(None, 1), "", ""][:2]
            name, lines = name.lower(), []
        elif line and not line.startswith("%"):
            lines.append((number, line))
    yield name, rest, lines


class _Network:
    def __init__(self) -> None:
        self.graph, self._first_mode = Collector(), 0

    def add_vertices(self, counts: list[str], lines: Lines) -> None:
        if self.graph.number:
            raise InputError("it holds several networks; save the one you want on its own")
        if not counts or not re.fullmatch(r"[0-9]{1,18}", counts[0]):
            raise InputError("*Vertices must be followed by the number of nodes")
        if counts[1:] and re.fullmatch(r"[0-9]{1,18}", counts[1]):
            self._first_mode = int(counts[1])
        first = 0 if lines and lines[0][1].split()[0] == "0" else 1
        names = numbered_nodes(int(counts[0]), first)
        self.graph.number.update(zip(names, range(len(names)), strict=True))
        for number, line in lines:
            vertex: Any = _VERTEX.match(line)
            if label := vertex[2] or vertex[3]:
                node = self.graph.number[self._known(vertex[1], number)]
                self.graph.node_values["label"][node] = label
                place = takewhile(is_number, line[vertex.end() :].split())
                self.graph.draw(node, **dict(zip("xyz", place, strict=False)))

    def add_edges(self, lines: Lines, directed: bool, as_lists: bool) -> None:
        for number, line in lines:
            words = line.split()
            if words[0].endswith(":") and words[1:]:  # the number of a relation
                words = words[1:]
            if len(words) < 2 and not as_lists:
                raise InputError(f"line {number} has {words[0]!r} but no target")
            source = self._known(words[0], number)
            for word in words[1:] if as_lists else words[1:2]:
                edge = self.graph.edge(source, self._known(word, number), directed)
                # Drawing options, which may follow instead, come in pairs such as "c Blue".
                if not as_lists and words[2:] and not (words[2].isalpha() and words[3:]):
                    self.graph.edge_values["weight"][edge] = typed(words[2], "double")

    def add_matrix(self, lines: Lines) -> None:
        names, cells = list(self.graph.number), " ".join(line for _, line in lines).split()
        rows, columns = names[: self._first_mode or None], names[self._first_mode :]
        if len(cells) != len(rows) * len(columns):
            raise InputError(f"*Matrix has {len(cells)} cells, not {len(rows)} × {len(columns)}")
        for at, cell in enumerate(cells):
            if cell.strip("0."):
                edge = self.graph.edge(rows[at // len(columns)], columns[at % len(columns)])
                self.graph.edge_values["weight"][edge] = typed(cell, "double")

    def _known(self, word: str, line: int) -> str:
        name = word.lstrip("0") or "0"
        if name not in self.graph.number:
            raise InputError(
                f"line {line}: {word[:40]!r} is not one of the {len(self.graph.number)} vertices"
            )
        return name
