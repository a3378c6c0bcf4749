"""Whether a table's first row names its columns."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

from ..runtime.errors import InputError, Option
from . import vocabulary as known
from .cells import is_date, is_number, without_point
from .nodes import Find
from .pair import end_words
from .rules import Rule
from .sample import MOST_COMPARED, Column, Content, Sample
from .vocabulary import first_named, has_word, plain, words_of

_MOST_SHAPED = 200  # cells of each
_ENOUGH_ROWS = 5
_HARDLY_ANY = 0.05
_NODE_WORDS = known.IDS | known.NODES | known.NAMES
_SIDES = {("1", "2"), ("a", "b")}
_EDGE_WORDS = _NODE_WORDS.union(known.PEOPLE, known.THINGS, *known.ENDS, *_SIDES)
_CLASS_WORDS = known.CLASSES | known.GROUPS | known.KINDS


def is_edge_header(row: Sequence[str]) -> bool:
    """Whether two cells are plainly the names of an edge's ends."""
    names = [words for words in map(words_of, row[: 2 * MOST_COMPARED]) if words]
    for first, second in permutations((n for n in names if set(n) <= _EDGE_WORDS), 2):
        are_twins = first[:-1] == second[:-1] != () and (first[-1], second[-1]) in _SIDES
        if are_twins or end_words(first, second):
            return True
    return False


def is_node_header(row: Sequence[str]) -> bool:
    """Whether a cell is plainly the name of a column of nodes."""
    return any(words and set(words) <= _NODE_WORDS for words in map(words_of, row))


def is_labels_header(row: Sequence[str]) -> bool:
    return is_node_header(row) and any(plain(cell) in _CLASS_WORDS for cell in row)


class _FirstRow(NamedTuple):
    columns: list[Column]  # named by the first row, and holding the cells below it
    asked: set[str]  # the columns that options name
    find: Find | None

    @property
    def cells(self) -> list[str]:
        return [str(column.name) for column in self.columns]


def has_header(
    table: Sample, asked: Iterable[Hashable], holds_edges: bool, find: Find | None = None
) -> bool:
    """`table` is the rows below the first, with the first as its names."""
    names = {plain(name) for name in asked if name is not None and not str(name).isdecimal()}
    first = _FirstRow(table.columns[:MOST_COMPARED], names - {""}, find)
    for rule in VERDICTS:
        if rule.score(first):
            return isinstance(rule, _Header)
    if not holds_edges:
        return True
    if not _stands_alone(*first.columns[:2]):
        return False
    raise InputError(
        f"its first row ({first.cells[0]!r}, {first.cells[1]!r}) may be a header or an edge; set ",
        Option("header"),
        " to True or False",
    )


def _has_usual_names(first: _FirstRow) -> bool:
    # Nodes may be called node1 and Team A, so such names must wait for the cells.
    plain_cells = [str(c.name) for c in first.columns if c.words and len(c.words[-1]) > 1]
    has_weight = first_named(first.cells, known.WEIGHTS) is not None
    return is_edge_header(plain_cells) or is_labels_header(first.cells) or has_weight


def _numbers_the_columns(first: _FirstRow) -> bool:
    """As pandas heads columns that have no names."""
    if first.cells != [str(at) for at in range(len(first.cells))]:
        return False
    if first.find:
        return "0" in first.columns[0].values or not all(c.is_numeric for c in first.columns[:2])
    return all(column.content in (Content.TEXT, Content.FRACTION) for column in first.columns[:2])


def _names_a_node(first: _FirstRow) -> bool:
    find = first.find
    if find is None or is_node_header(first.cells):
        return False
    return any(
        find(cell) is not None and (column.at == 0 or not is_number(cell))
        for cell, column in zip(first.cells[:2], first.columns, strict=False)
    )


def _recurs(first: _FirstRow) -> bool:
    """Whether a word is met again below it, or at an edge's other end, but not as a header."""
    cells = list(map(without_point, first.cells))
    for row in zip(*(column.cells for column in first.columns), strict=True):
        again = {*row[:2]} & {*cells[:2]} | {a for a, b in zip(row, cells, strict=True) if a == b}
        if list(row) != cells and any(cell and not is_number(cell) for cell in again):
            return True
    return False


def _word_above_numbers(first: _FirstRow) -> bool:
    starts_with_words = not any(map(is_number, first.cells[:3]))
    return any(
        (column.is_numeric or column.content is Content.DATE)
        and bool(plain(cell))
        and not is_number(cell)
        and not is_date(cell)
        and (starts_with_words or (column.at > 1 and not any(map(is_number, first.cells[:2]))))
        for cell, column in zip(first.cells, first.columns, strict=True)
    )


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _like_the_cells_below(first: _FirstRow) -> bool:
    shapes = {_shape(cell) for column in first.columns[:2] for cell in column.cells[:_MOST_SHAPED]}
    return any("0" in shape and shape in shapes for shape in map(_shape, first.cells[:2]))


def _has_known_words(first: _FirstRow) -> bool:
    """The first two cells, or most; years and the like may head the other columns."""
    vocabulary = _CLASS_WORDS | known.MEASURES | known.TIMES | {"column", "col", "field", "var"}
    named = [column for column in first.columns if not is_number(str(column.name))]
    is_known = [
        column.names_things or has_word([w for w in column.words if len(w) > 1], vocabulary)
        for column in named
    ]
    if not named or named[0].at:
        return False
    return is_edge_header(first.cells) or all(is_known[:2]) or 2 * sum(is_known) > len(named)


def _has_numbers(first: _FirstRow) -> bool:
    return any(is_number(cell) or is_date(cell) for cell in first.cells)


def _styled_otherwise(first: _FirstRow) -> bool:
    """Whether two columns are all capitalized, or all addresses or codes, below a plain word."""

    def differs(column: Column, has_style: Callable[[str], bool]) -> bool:
        below = list(filter(None, column.cells[:_MOST_SHAPED]))
        return len(below) > 1 and has_style(str(column.name)) and not any(map(has_style, below))

    styles = (str.islower, lambda cell: not re.search(r"[@./\d]", cell))
    return any(sum(differs(c, has_style) for c in first.columns) > 1 for has_style in styles)


class _Header(Rule[_FirstRow]):
    """A sign that the first row is a header."""


class _Data(Rule[_FirstRow]):
    """A sign that it is not."""


# The first rule that holds says whether the row is a header.
VERDICTS: list[Rule[_FirstRow]] = [
    _Header(
        "an option names it",
        lambda first: not first.asked.isdisjoint(map(plain, first.cells)),
        "p,q / a,b, as source=p → header",
    ),
    _Header("an empty corner", lambda first: not first.cells[0], ",p,q / a,p,b → header"),
    _Header("the usual names", _has_usual_names, "from,to / to,do → header"),
    _Header("it numbers the columns", _numbers_the_columns, "0,1 / a,b / b,c → header"),
    _Data("it names a node", _names_a_node, "Ann,x / Bo,y, as labels → no header"),
    _Data("a name recurs", _recurs, "user,page / page,word → no header"),
    _Header("a word above numbers", _word_above_numbers, "p,q / 1,2 → header"),
    _Data("like the cells below", _like_the_cells_below, "node1,node2 / node3,node4 → no header"),
    _Header("words that head columns", _has_known_words, "person,friend / a,b → header"),
    _Data("numbers and dates", _has_numbers, "1.5,2.5 / 3,4, as rows → no header"),
    _Header("styled otherwise", _styled_otherwise, "p,q / Ann,Bo / Bo,Cy → header"),
]


def _stands_alone(first: Column, second: Column) -> bool:
    """Whether hardly any other row joins two names that appear nowhere else, as this one does."""
    counts = Counter(first.cells + second.cells)
    alone = sum(counts[u] == counts[v] == 1 for u, v in zip(first.cells, second.cells, strict=True))
    return len(first.cells) >= _ENOUGH_ROWS and alone < _HARDLY_ANY * len(first.cells)
