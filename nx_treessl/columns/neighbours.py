"""Whether each row lists a node and all its neighbours, and not one edge."""

import re

from ..runtime.errors import InputError, Option
from .rules import Rule
from .sample import MOST_COMPARED, Sample, are_numbered

_ENOUGH_ROWS = 10  # in fewer, small weights may all be ids by chance
_SEPARATORS = re.compile(r"[;,|]")


def check_not_adjacency_list(table: Sample) -> None:
    if any(sign.score(table) for sign in SIGNS):
        raise InputError(
            "its rows look like a node and all its neighbours; set ",
            Option("format"),
            " to 'adjacency' if they are, or to 'edges' if each is one edge",
        )


def split_neighbours(cell: str, nodes: set[str]) -> list[str]:
    """The names in a cell such as "b;c", "['b', 'c']" or "b c"."""
    if cell in nodes:
        return [cell]
    inner = cell.strip("[]{}")
    by_spaces = not _SEPARATORS.search(inner) and not nodes.isdisjoint(inner.split())
    parts = inner.split() if by_spaces else _SEPARATORS.split(inner)
    return [part.strip().strip("'\"") if inner != cell else part.strip() for part in parts]


def _has_numbered_columns(table: Sample) -> bool:
    """Whether the columns after the first could all hold neighbours, going by their names."""
    return len(table.columns) > 2 + table.has_header and are_numbered(table.columns[1:])


def _is_ragged(table: Sample) -> bool:
    if not _has_numbered_columns(table) or not table.columns[0].is_unique:
        return False
    later = [column for column in table.columns[1:MOST_COMPARED] if column.values]
    are_alike = all(c.content is later[0].content and c.could_name_nodes for c in later)
    counts = [column.n_filled for column in later]
    return are_alike and counts == sorted(counts, reverse=True) and len(set(counts)) > 1


def _all_name_the_same_nodes(table: Sample) -> bool:
    nodes, *later = table.columns[:MOST_COMPARED]
    if not _has_numbered_columns(table) or not nodes.is_unique:
        return False
    if nodes.is_numeric and len(nodes.cells) < _ENOUGH_ROWS:
        return False
    if not table.is_complete:
        return all(column.values & nodes.values and not column.has_few_values for column in later)
    return all(
        column.values <= nodes.values and 3 * len(column.values) > len(nodes.values)
        for column in later
    )


def _has_lists_in_cells(table: Sample) -> bool:
    if len(table.columns) != 2 or table.columns[0].words == ("source",):
        return False
    nodes, lists = table.columns
    split = (split_neighbours(cell, nodes.values) for cell in lists.values)
    return nodes.is_unique and any(len(p) > 1 and nodes.values.issuperset(p) for p in split)


SIGNS: list[Rule[Sample]] = [
    Rule("rows of different lengths", _is_ragged, "a;b;c / b;d / c;d;e;f → asks"),
    Rule(
        "the same nodes in every column", _all_name_the_same_nodes, "a,b,c / b,c,a / c,a,b → asks"
    ),
    Rule("lists in cells", _has_lists_in_cells, "node,friends / a,b|c / b,c / c,a → asks"),
]
