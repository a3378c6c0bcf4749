"""Seeds typed or pasted as lines of text. Each line is taken, or refused with its reason."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import nx_treessl as ts

from .names import Names
from .text import loose, tidy
from .work import Work

_NODE_TITLES = {"node", "id", "name", "node id"}
_CLASS_TITLES = {"class", "label", "category", "group", "community"}
_NO_CLASS = {"", "NA", "N/A", "NaN", "nan", "NULL", "null"}


class Refused(NamedTuple):
    number: int  # of the line, from 1
    line: str
    reason: str


class Pasted(NamedTuple):
    labels: dict[str, str]
    refused: list[Refused]
    has_more_columns: bool  # some line was refused for them


def read_pasted(
    text: str, names: Names, work: Work, *, replace: bool = False, column: int | None = None
) -> Pasted:
    """Read a node and its class from each line.

    `replace` lets a line change a node's earlier label. `column`, from 1, is where the class is
    on lines with more than two cells; a first line of titles says so too.
    """
    lines = {n: line for n, line in enumerate(text.splitlines(), 1) if line.strip(" \t,;")}
    rows = {number: _cells(line, names) for number, line in lines.items()}
    if rows and (titled := _class_title(rows[min(rows)], names)):
        column = column or titled
        del rows[min(rows)]
    reasons, by_node = dict[int, str](), defaultdict[str, dict[int, str]](dict)
    spellings = {name.casefold(): name for name in work.class_ids}
    for number, cells in rows.items():
        try:
            node, name = _node(cells[0], names), _class(cells, column)
            first = spellings.setdefault(name.casefold(), name)
            if name != first and name not in work.class_ids:
                raise ts.InputError(f"“{name}” differs from the class “{first}” only in case")
            by_node[node][number] = name
        except ts.InputError as error:
            reasons[number] = str(error)
    labels = {}
    for node, given in by_node.items():
        name, *others = dict.fromkeys(given.values())
        if others:
            reasons |= dict.fromkeys(given, f"this node is given both “{name}” and “{others[0]}”")
        elif not replace and work.labels.get(node, name) != name:
            reasons |= dict.fromkeys(given, f"it is already labelled “{work.labels[node]}”")
        else:
            labels[node] = name
    refused = [Refused(number, lines[number], reasons[number]) for number in sorted(reasons)]
    return Pasted(labels, refused, any(len(rows[number]) > 2 for number in reasons))


def _cells(line: str, names: Names) -> list[str]:
    """The cells of a line. A node's name may hold the delimiter, as in "Snow, Jon, Watch"."""
    ways = list(_splits(line.rstrip(" \t,;")))
    return next((cells for cells in ways if names.called(cells[0])), ways[0])


def _splits(line: str) -> Iterator[list[str]]:
    for delimiter in [mark for mark in "\t;," if mark in line] or [" "]:
        try:
            cells = next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:  # a cell of hundreds of thousands of characters
            cells = line.split(delimiter)
        yield [cell.strip() for cell in cells]
        if delimiter != "\t":
            yield [cell.strip() for cell in line.rsplit(delimiter, 1)]


def _class_title(cells: list[str], names: Names) -> int | None:
    """If this is a line of titles, the number of its class column."""
    titles = list(map(loose, cells))
    if titles[0] not in _NODE_TITLES or names.called(cells[0]):
        return None
    numbers = [number for number, title in enumerate(titles, 1) if title in _CLASS_TITLES]
    # Beside another title for the class, "label" is what a node is called.
    return min(numbers, key=lambda number: titles[number - 1] == "label", default=None)


def _node(text: str, names: Names) -> str:
    found = names.called(text)
    if len(found) > 1:
        raise ts.InputError(f"{len(found):,} nodes are called “{text}”; use the id of one")
    if not found:
        raise ts.InputError(f"no node is called “{text}”")
    return names.ids[found[0]]


def _class(cells: list[str], column: int | None) -> str:
    if column is None and len(cells) > 2:
        raise ts.InputError(f"it has {len(cells)} cells; say which column holds the class")
    at = (column or 2) - 1
    name = tidy(cells[at]) if at < len(cells) else ""
    if name in _NO_CLASS:
        raise ts.InputError("it has no class")
    return name
