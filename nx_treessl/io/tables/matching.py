"""Match typed names to a graph's nodes: by id, by display name, or as one kind's ids."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ...columns.cells import same_text, without_point
from ...columns.vocabulary import first_named, plain
from ...files.escaping import unescape
from ...graph import PreparedGraph
from ...runtime.errors import InputError, Option
from .names import tidy
from .table import HEAD_ROWS, Table

_SEVERAL = -1
Found = list[int | None]  # a position among the nodes for each name


class NodeFinder:
    def __init__(self, graph: PreparedGraph) -> None:
        self.graph, self._ways = graph, {"id": _Lookup(graph.nodes)}
        if graph.display_names is not None:
            self._ways["name"] = _Lookup(graph.display_names)
        for kind in graph.report.kinds or ():
            prefix, names = f"{kind} ", map(str, graph.nodes)
            ids = [name.removeprefix(prefix) if name.startswith(prefix) else None for name in names]
            self._ways[kind] = _Lookup(ids)

    def find(self, cell: str) -> int | None:
        """The first node that `cell` may mean, to tell whether it means any."""
        found = (way.find(cell) for way in self._ways.values())
        return next((at for at in found if at is not None), None)

    def display_name(self, cell: str) -> str | None:
        at, shown = self.find(cell), self.graph.display_names
        return None if shown is None or at is None or at == _SEVERAL else shown[at]

    def match(self, cells: Sequence[str], match_by: str | None = None, title: Any = "") -> Found:
        """The node of each cell, all found in one way. `title` heads their column."""
        if match_by is not None:
            found = list(map(self._chosen(match_by).find, cells))
        elif self._ways_agree:
            found = list(map(self.find, cells))
        else:
            found = self._best_way(cells, title)
        if _SEVERAL in found:
            cell = cells[found.index(_SEVERAL)]
            raise InputError(
                f"{cell!r} is the name of several nodes; use the id of the one you mean"
            )
        return found

    def _chosen(self, match_by: str) -> "_Lookup":
        for way, lookup in self._ways.items():
            if plain(way) == plain(match_by):
                return lookup
        ways = ", ".join(map(repr, self._ways))
        raise InputError(Option("match_by", repr(match_by)), f" is not one of {ways}")

    @cached_property
    def _ways_agree(self) -> bool:
        """Whether no text can mean one node in one way, and another node in another."""
        shown, by_id = self.graph.display_names or (), self._ways["id"]
        clashes = (text and by_id.find(text) not in (None, at) for at, text in enumerate(shown))
        return not self.graph.report.kinds and not any(clashes)

    def _best_way(self, cells: Sequence[str], title: Any) -> Found:
        found = {way: list(map(lookup.find, cells)) for way, lookup in self._ways.items()}
        rows = {way: {at for at, v in enumerate(found[way]) if v is not None} for way in found}
        noun = plain(title).replace("label", "name").removesuffix("id")
        named = [
            way for way in found if noun and rows[way] and plain(way).removesuffix("id") == noun
        ]
        best, *rivals = named or [w for w in found if not any(rows[w] < r for r in rows.values())]
        for rival in rivals:
            for cell, first, second in zip(cells, found[best], found[rival], strict=True):
                if first != second:
                    raise InputError(
                        f"{cell!r} is {self._described(first)} by {best}, but "
                        f"{self._described(second)} by {rival}; set ",
                        Option("match_by"),
                        f" to {best!r} or {rival!r}",
                    )
        return found[best]

    def _described(self, at: int | None) -> str:
        if at is None or at == _SEVERAL:
            return "no node" if at is None else "several nodes"
        name = self.graph.display_names and self.graph.display_names[at]
        return f"the node named {name!r}" if name else f"node {self.graph.nodes[at]!r}"

    def check_leading_zeros(self, cells: Sequence[str], found: Found) -> None:
        """Raise if ids miss because a spreadsheet took their zeros, as in 1001 for 01001."""
        absent = [cell for cell, at in zip(cells, found, strict=True) if at is None]
        numbers = {cell.strip().lstrip("0"): cell for cell in absent if cell.strip().isdecimal()}
        if not numbers:
            return
        matched = set(found)
        unmatched = (str(node) for at, node in enumerate(self.graph.nodes) if at not in matched)
        twins = [node for node in unmatched if node.isdecimal() and node.lstrip("0") in numbers]
        if 2 * len(twins) >= min(len(numbers), len(self.graph) - len(matched - {None}) or 1):
            typed = numbers[twins[0].lstrip("0")]
            raise InputError(
                f"it has the id {typed!r} where the graph has {twins[0]!r}; "
                "write both with the same leading zeros, or to match them as they are, name the "
                "column with ",
                Option("node_column"),
            )

    def mismatch(self, cells: Sequence[str], found: Found) -> str:
        """For messages: some of the ids that each side has and the other lacks."""
        absent = [cell.strip() for cell, at in zip(cells, found, strict=True) if at is None]
        matched = set(found)
        unmatched = [node for at, node in enumerate(self.graph.nodes) if at not in matched]
        return f"it has {first_few(absent)}, and the graph has {first_few(unmatched)}"


def way_shown(table: Table, nodes: int, finder: NodeFinder) -> str | None:
    """The way "id", if a ``label`` column has the display names that go with those ids."""
    at = first_named(table.names, ["label"])
    if at is None or at == nodes or finder.graph.display_names is None:
        return None
    expected = [finder.display_name(cell) or "" for cell in table.cells(nodes, HEAD_ROWS)]
    shown = [tidy(cell, table.is_delimited) for cell in table.cells(at, HEAD_ROWS)]
    return "id" if shown == expected else None


def first_few(names: Sequence[Any]) -> str:
    return ", ".join(map(repr, names[:5])) + (", …" if len(names) > 5 else "")


class _Lookup:
    """Finds a name exactly, else without regard to spaces, letter case or a trailing ".0"."""

    def __init__(self, names: Sequence[Any]) -> None:
        self._names = names

    def find(self, cell: str) -> int | None:
        if cell in self._exact or not cell:
            return self._exact.get(cell)
        cell = unescape(cell if cell[0] == "'" else cell.strip())
        return self._exact[cell] if cell in self._exact else self._loose.get(_loosely(cell))

    @cached_property
    def _exact(self) -> dict[str, int]:
        return self._by(str)

    @cached_property
    def _loose(self) -> dict[str, int]:
        return self._by(_loosely)

    def _by(self, key: Any) -> dict[str, int]:
        lookup: dict[str, int] = {}
        for at, name in enumerate(self._names):
            if name is not None and lookup.setdefault(text := key(name), at) != at:
                lookup[text] = _SEVERAL
        return lookup


def _loosely(name: Any) -> str:
    text = str(name)
    return text if text.isdecimal() else without_point(same_text(text).strip().casefold())
