"""Where a table starts, below any titles, and whether its first row names its columns."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from ..runtime.errors import InputError, Option, ask, either
from .column import MANY_ROWS, Column, are_numbered
from .formats.cells import is_date, is_number, without_point
from .formats.gaps import MISSING
from .grid import COMMENT, Grid
from .names import CLASSES, ENDS, IDS, NAMES, REFERENCES, WEIGHTS, plain, side_words, words_of

Row = Sequence[str]
Find = Callable[[str], Any]  # the node that a cell may name, or None

HEAD_ROWS = 200  # that are searched for the start, and compared with the first
MOST_COMPARED = 24  # leading columns of a wide table
_MOST_TITLES = 30
_MOST_DETAILS = 4  # lines such as "Exported by,Ann" that are as wide as the table below them
_PLAINEST = {"source", "target"}, {"node", "class"}


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def names_ends(row: Row) -> bool:
    """Whether two cells are plainly the names of an edge's ends, as from_id and to_id are."""
    names = [set(words) - IDS - NAMES for words in map(words_of, row[: 2 * MOST_COMPARED])]
    pairs = permutations((list(words) for words in names if 0 < len(words) <= 2), 2)
    return any(len(set(a) ^ set(b)) == 2 and side_words(a, b, ENDS) for a, b in pairs)


def names_nodes(row: Row) -> bool:
    return any(words and set(words) <= IDS | NAMES for words in map(words_of, row))


def is_plain_header(row: Row) -> bool:
    """Whether it has the usual names of an edge table or of labels."""
    is_labels = names_nodes(row) and not CLASSES.isdisjoint(map(plain, row))
    return is_labels or names_ends([cell for cell in row if len(cell.strip()) > 1])


def find_start(head: Sequence[Row], is_spaced: bool = False) -> int:
    """The first row of the table, which may be its header."""
    body = {at: row for at, row in enumerate(head) if filled(row) and not COMMENT.match(row[0])}
    if not body:
        raise InputError("it has no rows")
    rows = list(body.values())
    usual = Counter(map(filled, reversed(rows[-_MOST_TITLES:]))).most_common(1)[0][0]
    are_numbered = is_spaced and all(is_number(row[0]) for row in rows[len(rows) // 2 :])
    start, n_full = None, 0
    for at, row in body.items():
        if is_plain_header(row) and start is None:
            return at
        # A data row may read like a header, so below full rows a header must stand out.
        is_apart = (at - 1 not in body or len(row) > len(head[at - 1])) and n_full < _MOST_DETAILS
        is_plainest = any(names <= set(map(plain, row)) for names in _PLAINEST)
        if at < _MOST_TITLES and (is_plainest or (is_apart and _looks_like_header(row))):
            return at
        n_full += filled(row) == usual and not row[0].rstrip().endswith(":")
        is_remark = row[0].lstrip()[:1] in ("#", "%") and (are_numbered or filled(row) < usual)
        if start is None and not is_remark and not _is_title(head, at, usual):
            start = at
    return min(body) if start is None else start


def _looks_like_header(row: Row) -> bool:
    has_words = filled(row) > 1 and not any(map(is_number, row[:2]))
    is_detail = row[0].rstrip().endswith(":")  # such as "Name:,Ann"
    return has_words and not is_detail and (is_plain_header(row) or names_nodes(row))


def _is_title(head: Sequence[Row], at: int, usual: int) -> bool:
    row, below = head[at], head[at + 1 :]
    if filled(row) == 1 or row[0].rstrip().endswith(":"):
        return usual > 1
    is_apart = {cell for other in below for cell in other[:2]}.isdisjoint(filter(None, row[:2]))
    if len(below) < 2 or not is_apart or all(map(is_number, row[:2])):
        return False
    if not filled(below[0]):
        return filled(row) != usual and len(below) > 2
    # The upper of two headers, which groups the columns.
    is_lower = all(cell and cell not in MISSING and not is_number(cell) for cell in below[0])
    is_upper = filled(row) < len(row) and not any(map(is_number, row))
    return is_upper and is_lower and any(map(is_number, below[1]))


def with_header(grid: Grid, holds_edges: bool = False, find: Find | None = None) -> Grid:
    """The grid with its columns named by its first row, if that is a header."""
    if grid.has_header or grid.is_typed or grid.options.header is False:
        return grid
    below = replace(
        grid,
        columns=[column[1:] for column in grid.columns],
        names=grid.row(0),
        n_rows=len(grid) - 1,
        has_header=True,
        where=lambda row: grid.where(row + 1),
    )
    verdict = grid.options.header or _is_header(below, find)
    is_doubtful = verdict is None and holds_edges and len(grid.names) > 1
    if is_doubtful and (
        _stands_alone(*below.profile[:2]) or any(map(_is_styled_apart, below.profile[:2]))
    ):
        raise ask(
            f"its first row ({below.names[0]!r}, {below.names[1]!r}) may be",
            either("header", {True: "a header", False: "an edge"}),
            *("set ", Option("header"), " to True or False"),
        )
    if verdict or (verdict is None and not holds_edges):
        return below
    # SNAP names its columns in its last comment: "# SRC DST UNIXTS".
    last = [cell.lstrip("#% ") for cell in grid.above[-1]] if grid.above else []
    for names in (last, " ".join(last).split()):
        if len(names) == len(grid.names) and (names_ends(names) or _is_mentioned(grid, names)):
            return replace(grid, names=names)
    return grid


def _is_mentioned(grid: Grid, row: Row) -> bool:
    mentioned = {plain(name) for _, name, _ in grid.options.mentions()}
    return any(name and not name.isdecimal() and name in mentioned for name in map(plain, row))


def _is_header(below: Grid, find: Find | None) -> bool | None:
    """Whether the names of `below` are a header, by the surest sign that they show."""
    columns = below.profile[:MOST_COMPARED]
    cells = below.names[:MOST_COMPARED]
    has_weight = not set(WEIGHTS).isdisjoint(map(plain, cells))
    if _is_mentioned(below, below.names) or not cells[0] or is_plain_header(cells) or has_weight:
        return True
    if cells == [str(at) for at in range(len(cells))]:  # as pandas heads columns with no names
        are_numbers = [column.content == "whole" for column in columns[:2]]
        if (not all(are_numbers) or "0" in columns[0].values) if find else not any(are_numbers):
            return True
    named = cells[:1] + [cell for cell in cells[1:2] if not is_number(cell)]
    if find and not names_nodes(cells) and any(find(cell) is not None for cell in named):
        return False
    if _recurs(cells, columns):
        return False
    if len(cells) == 1 and len(cells[0].split()) > 2 and " " in "".join(columns[0].cells[:1]):
        return False  # one of a list of titles
    if _word_above_numbers(cells, columns):
        return True
    shapes = {_shape(cell) for column in columns[:2] for cell in column.cells[:HEAD_ROWS]}
    if any("0" in shape and shape in shapes for shape in map(_shape, cells[:2])):
        return False
    is_known = any(column.says(IDS | NAMES | CLASSES | REFERENCES) for column in columns[:2])
    if not is_number(cells[0]) and (is_known or names_ends(cells) or are_numbered(columns)):
        return True
    if any(is_number(cell) or is_date(cell) for cell in cells):
        return False
    heads_prose = any(column.content == "prose" and len(column.words) <= 2 for column in columns)
    return heads_prose or sum(map(_is_styled_apart, columns)) > 1 or None


def _recurs(cells: Row, columns: Sequence[Column]) -> bool:
    """Whether a word is met again below it, or at an edge's other end, but not as a header."""
    cells = list(map(without_point, cells))
    for row in zip(*(column.cells for column in columns), strict=True):
        again = {*row[:2]} & {*cells[:2]} | {a for a, b in zip(row, cells, strict=True) if a == b}
        if list(row) != cells and any(cell and not is_number(cell) for cell in again):
            return True
    return False


def _word_above_numbers(cells: Row, columns: Sequence[Column]) -> bool:
    """But after two numbers, a word is more likely a bad weight."""
    return not any(map(is_number, cells[:2])) and any(
        column.content in ("whole", "fraction", "date")
        and plain(cell)
        and not is_number(cell)
        and not is_date(cell)
        and cell not in MISSING
        for cell, column in zip(cells, columns, strict=True)
    )


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _is_styled_apart(column: Column) -> bool:
    """Whether a plain word heads cells that are all capitalized, or codes, or a few others."""
    if column.has_few_values and len(column.cells) >= 2 * MANY_ROWS:
        return True
    below = list(filter(None, column.cells[:HEAD_ROWS]))
    styles = (str.islower, lambda cell: not re.search(r"[@./\d]", cell))
    return len(below) > 1 and any(s(str(column.name)) and not any(map(s, below)) for s in styles)


def _stands_alone(first: Column, second: Column) -> bool:
    """Whether few other rows join two names that appear nowhere else, as the first does."""
    counts = Counter(first.cells + second.cells)
    alone = sum(counts[u] == counts[v] == 1 for u, v in zip(first.cells, second.cells, strict=True))
    return 2 * alone < len(first.cells)
