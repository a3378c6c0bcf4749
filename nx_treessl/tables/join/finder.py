"""The node that an id names: as it stands, as text, by its display name, or within one kind."""

import re
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from ...files.escaping import unescape
from ...runtime.errors import InputError, Option, either
from ..formats.cells import same_text, without_point

if TYPE_CHECKING:
    from ...graph import PreparedGraph

SEVERAL = -2  # in place of a position, for a name that several nodes have

_ROWS_COMPARED = 200
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")
_IS_LOOSE = re.compile(r"[-_a-z0-9]*")


def finder_of(graph: "PreparedGraph") -> "NodeFinder":
    kinds = graph.report.kinds or graph.kinds
    return graph.cached("finder", lambda: NodeFinder(graph.nodes, graph.display_names, kinds))


def first_few(names: Sequence[Any]) -> str:
    return ", ".join(map(repr, names[:5])) + (", …" if len(names) > 5 else "")


class NodeFinder:
    """The ways in which ids may name `nodes`: "id", "name", and each of the `kinds`."""

    def __init__(
        self,
        nodes: Sequence[Hashable],
        display_names: Sequence[str | None] | None = None,
        kinds: Iterable[Hashable] | None = None,
    ) -> None:
        self.nodes, self.display_names = nodes, display_names
        self._ways = {"id": _Lookup(nodes)}
        if display_names is not None:
            self._ways["name"] = _Lookup(display_names)
        self._has_kinds = bool(kinds)
        for kind in kinds or ():
            prefix, names = f"{kind} ", map(str, nodes)
            ids = [name.removeprefix(prefix) if name.startswith(prefix) else None for name in names]
            self._ways[str(kind)] = _Lookup(ids)

    def __len__(self) -> int:
        return len(self.nodes)

    def find(self, cell: Any) -> int | None:
        """The position of the first node that `cell` may mean, or `SEVERAL`, or None."""
        return next((at for way in self._ways.values() if (at := way.find(cell)) != -1), None)

    def find_all(self, cells: Sequence[Any]) -> np.ndarray:
        """`find` for each cell, with -1 for none."""
        first, *others = self._ways.values()
        found = first.find_all(cells)
        for way in others:
            rows = np.flatnonzero(found == -1)
            found[rows] = way.find_all([cells[row] for row in rows.tolist()])
        return found

    def display_name(self, cell: Any) -> str | None:
        at, shown = self.find(cell), self.display_names
        return None if shown is None or at is None or at == SEVERAL else shown[at]

    def match(
        self, cells: Sequence[Any], match_by: str | None = None, title: Hashable = ""
    ) -> np.ndarray:
        """The position of each cell's node or -1, all found in one way. `title` heads them."""
        if match_by is not None:
            found = self._chosen(match_by).find_all(cells)
        else:
            found = self.find_all(cells) if self._ways_agree else self._best_way(cells, title)
        if (found == SEVERAL).any():
            cell = cells[int(found.argmin())]
            raise InputError(
                f"{cell!r} is the name of several nodes; use the id of the one you mean"
            )
        return found

    def shows_names_beside(self, ids: Sequence[Any], columns: Iterable[Sequence[Any]]) -> bool:
        """Whether another column has the display names that go with these ids."""
        if self.display_names is None:
            return False
        found = self._ways["id"].find_all(ids[:_ROWS_COMPARED]).tolist()
        expected = [(self.display_names[at] or "") if at >= 0 else "" for at in found]
        return any(expected) and any(
            cells is not ids
            and [unescape(str(cell or "").strip()) for cell in cells[:_ROWS_COMPARED]] == expected
            for cells in columns
        )

    def prefer_exact(self, cells: Sequence[Any], found: np.ndarray) -> None:
        """ADA finds Ada, unless Ada has a row of her own. Changes `found`."""
        is_shared = np.bincount(found + 1, minlength=1)[found + 1] > 1
        rows = np.flatnonzero(is_shared & (found >= 0))
        is_exact = np.array(
            [
                same_text(str(self.nodes[found[row]])) == without_point(same_text(str(cells[row])))
                for row in rows.tolist()
            ],
            bool,
        )
        found[rows[~is_exact & np.isin(found[rows], found[rows[is_exact]])]] = -1

    def _chosen(self, match_by: str) -> "_Lookup":
        for way, lookup in self._ways.items():
            if _plain(way) == _plain(match_by):
                return lookup
        ways = ", ".join(map(repr, self._ways))
        raise InputError(Option("match_by", repr(match_by)), f" is not one of {ways}")

    @cached_property
    def _ways_agree(self) -> bool:
        """Whether no text can mean one node in one way, and another node in another."""
        by_id = self._ways["id"].find_all(self.display_names or ())
        return not self._has_kinds and not ((by_id != -1) & (by_id != np.arange(len(by_id)))).any()

    def _best_way(self, cells: Sequence[Any], title: Hashable) -> np.ndarray:
        """The way that the title names, else the one that finds every row that any other does."""
        found = {way: lookup.find_all(cells) for way, lookup in self._ways.items()}
        rows = {way: set(np.flatnonzero(found[way] != -1).tolist()) for way in found}
        noun = _plain(title).replace("label", "name").removesuffix("id")
        named = [w for w in found if noun and rows[w] and _plain(w).removesuffix("id") == noun]
        best, *rivals = named or [w for w in found if not any(rows[w] < r for r in rows.values())]
        for rival in rivals:
            if (differs := found[best] != found[rival]).any():
                row = int(differs.argmax())
                raise InputError(
                    f"{cells[row]!r} is {self._described(found[best][row])} by {best}, but "
                    f"{self._described(found[rival][row])} by {rival}; set ",
                    Option("match_by"),
                    f" to {best!r} or {rival!r}",
                    choices=either("match_by", {way: f"by {way}" for way in (best, *rivals)}),
                )
        return found[best]

    def _described(self, at: int) -> str:
        if at < 0:
            return "several nodes" if at == SEVERAL else "no node"
        name = self.display_names and self.display_names[at]
        return f"the node named {name!r}" if name else f"node {self.nodes[at]!r}"


class _Lookup:
    """Finds a name itself, else its text, else without regard to spaces, letter case or ".0"."""

    def __init__(self, names: Sequence[Any]) -> None:
        self._names = names

    def find_all(self, cells: Sequence[Any]) -> np.ndarray:
        found = np.full(len(cells), -1)
        with suppress(TypeError):  # a cell that is a list
            found = np.fromiter(map(self._same.get, cells, repeat(-1)), np.int64, len(cells))
        rows = np.flatnonzero(found == -1).tolist()
        found[rows] = [self._find_text(cells[row]) for row in rows]
        return found

    def find(self, cell: Any) -> int:
        with suppress(TypeError, KeyError):
            return self._same[cell]
        return self._find_text(cell)

    def _find_text(self, cell: Any) -> int:
        if cell is None or not (text := str(cell)):
            return -1
        if self._are_integers:  # then the text can be converted, and not every name
            text = without_point(unescape(text.strip()))
            return self._same.get(int(text), -1) if _INTEGER.fullmatch(text) else -1
        if text not in self._exact:
            text = unescape(text if text[0] == "'" else text.strip())
        return self._exact[text] if text in self._exact else self._loose.get(_loosely(text), -1)

    @cached_property
    def _types(self) -> set[type]:
        return set(map(type, self._names))

    @property
    def _are_integers(self) -> bool:
        return self._types == {int}

    @cached_property
    def _same(self) -> dict[Any, int]:
        return _positions(self._names)

    @cached_property
    def _exact(self) -> dict[str, int]:
        if self._types <= {str, type(None)}:
            return self._same
        return _positions([name if name is None else str(name) for name in self._names])

    @cached_property
    def _loose(self) -> dict[str, int]:
        if _IS_LOOSE.fullmatch("".join(self._exact)):
            return self._exact
        return _positions([name if name is None else _loosely(name) for name in self._names])


def _positions(names: Sequence[Any]) -> dict[Any, int]:
    lookup = dict(zip(names, range(len(names)), strict=True))
    if len(lookup) < len(names):
        lookup |= {name: SEVERAL for at, name in enumerate(names) if lookup[name] != at}
    lookup.pop(None, None)
    lookup.pop("", None)
    return lookup


def _loosely(name: Any) -> str:
    text = str(name)
    return without_point((text if text.isascii() else same_text(text)).strip().casefold())


def _plain(title: Hashable) -> str:
    return re.sub(r"[\W_]", "", str(title).casefold())
