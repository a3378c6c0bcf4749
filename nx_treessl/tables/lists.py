"""Cells that hold several names, such as "W2|W3", where one was expected."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from .arrow import from_texts
from .formats.arrays import is_list
from .grid import Grid

LIST_MARKS = r"[;|,\n]|^[\[{].*[\]}]$|[\d@]\S* +\S*[\d@]"
# A mail address, with any name before it, which may hold a comma: "Lee, Ann <ann@example.org>".
_ADDRESS = re.compile(r"(?<![^;|,\s])(?:[^;|,\s<@][^;|<@]{0,80}<[^>]+@[^>]+>|[^;|,\s@]+@[^;|,\s]+)")
_SEPARATORS = ";|,"
_COLLECTIONS = list, set, np.ndarray  # a tuple or a frozenset may be one name
_MANY_LISTS = 0.02  # of the names; fewer that only look like lists are titles with punctuation


def split_list(cell: str, separators: str = _SEPARATORS) -> list[str]:
    """The items of "b; c" or "['b', 'c']"."""
    if not separators:
        return [cell] * (cell != "[]")
    if cell[:1] + cell[-1:] in ("[]", "{}"):
        return [item.strip("'\"") for item in split_list(cell[1:-1], separators + ",")]
    items = re.split(f"[{re.escape(separators)}]", cell)
    return [item.strip() for item in items if item.strip()]


def split_names(cell: str, separators: str = _SEPARATORS) -> list[str]:
    """The nodes in an end's cell. Lines part them too, and so do spaces between codes."""
    if separators != _SEPARATORS:
        return split_list(cell, separators)
    if cell.isalnum():
        return [cell]
    if "@" in cell and not _ADDRESS.sub("", cell).strip(f"{separators} \r\n"):
        return _ADDRESS.findall(cell)
    items = split_list(cell, f"{separators}\n")
    words = items[0].split() if len(items) == 1 else []
    return words if words and all(re.search(r"\d", word) for word in words) else items


def holds_lists(grid: Grid, at: int) -> bool:
    """Whether the person or the column's type says so."""
    if form := grid.stated.formats.get(at):
        return form.startswith("list")
    cells = grid.columns[at]
    if grid.is_frame and not hasattr(cells.dtype, "pyarrow_dtype"):
        return cells.dtype == object and any(
            isinstance(c, _COLLECTIONS) for c in cells.array[:1000]
        )
    return is_list(pa.array(cells) if grid.is_frame else cells)


def items_of(
    grid: Grid,
    at: int,
    separators: str = _SEPARATORS,
    split: Callable[[str, str], list[str]] = split_list,
) -> list[list[Any] | None]:
    """Each cell's items, or None for a gap."""
    separators = grid.stated.formats.get(at, "").partition(":")[2] or separators
    are_nested = not grid.is_frame and is_list(grid.columns[at])

    def items(cell: Any) -> list[Any]:
        if isinstance(cell, str):
            return split(cell, separators)
        cell = cell.tolist() if isinstance(cell, np.ndarray) else cell
        found = (
            [i for i in cell if i is not None]
            if isinstance(cell, (*_COLLECTIONS, tuple, frozenset))
            else [cell]
        )
        return found if grid.is_frame else list(map(str, found))

    cells = grid.columns[at].to_pylist() if are_nested else grid.values(at)
    return [
        None if cell is None or (isinstance(cell, str) and not cell) else items(cell)
        for cell in cells
    ]


def exploded(grid: Grid, at: int) -> Grid:
    """A row for each item of a column's lists. A row with none keeps a gap."""
    lists = [items or [None] for items in items_of(grid, at, split=split_names)]
    grid = grid.take(np.arange(len(grid)).repeat(list(map(len, lists))))
    columns, items = list(grid.columns), [item for items in lists for item in items]
    if grid.is_frame:
        columns[at] = type(columns[at])(items, dtype=object)
    else:
        columns[at] = pa.chunked_array([from_texts(items)])
    return replace(grid, columns=columns)


def list_among(marked: Sequence[str], single: Collection[str]) -> str | None:
    """One of the `marked` names that is a list, going by the names that are plainly `single`."""
    shapes, likely = set(map(_shape, single)), []
    for text in marked:
        items = split_names(text)
        known = [item in single for item in items]
        if items == [text.strip(";|, ")]:
            continue
        if all(known) or (len(items) > 1 and all("@" in item for item in items)):
            return text
        # Commas are common in names, as in "Snow, Jon", but not in codes.
        are_apart = split_list(text, ";|") == items or all(re.search(r"\d", i) for i in items)
        if any(known) or (are_apart and shapes.issuperset(map(_shape, items))):
            likely.append(text)
    return likely[0] if len(likely) > _MANY_LISTS * len(single) else None


def _shape(name: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+( [^\W\d]+)*", "a", name))
