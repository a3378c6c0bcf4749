"""Which column names the nodes, in labels and in tables of nodes."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from ..runtime.errors import Option
from . import vocabulary as known
from .rules import Rule, narrow, only
from .sample import Column, Content, Sample

Find = Callable[[str], Hashable]  # the node that a cell may name, or None

_MOST_TRIED = 200  # cells of each column, since a cell that names no node is slow to rule out
_BY_CHANCE = 0.1  # the share of a column of other ids that may name nodes all the same
_LONGEST_ID = 100  # characters


class _Candidate(NamedTuple):
    table: Sample
    column: Column
    nodes: list[Hashable]  # what its first cells name
    once_each: bool  # whether the table may list a node only once

    def __str__(self) -> str:
        return str(self.column)

    @property
    def share_found(self) -> float:
        return sum(node is not None for node in self.nodes) / len(self.nodes)


def choose_node_column(
    table: Sample, find: Find, asked: Hashable, once_each: bool, taken: Column | None = None
) -> Column:
    """The column whose cells name a graph's nodes. If none does, the one that was meant to."""
    if asked is not None:
        return table.chosen(asked, "node_column")
    columns = [column for column in table.columns if column is not taken]
    # Where the name is plain, a match in another column would be chance.
    plainly_named = [c for c in columns if c.is_plain_id and c.mentions(known.NODES)]
    candidates = [
        _Candidate(table, column, [find(cell) for cell in column.cells[:_MOST_TRIED]], once_each)
        for column in plainly_named or columns
        if column.values
    ]
    found = [c for c in candidates if any(find(cell) is not None for cell in c.column.values)]
    meant = [c for c in columns if c.names_things and not c.names_classes]
    if meant and not any(c.column.could_name_nodes and not c.column.names_classes for c in found):
        found = [c for c in found if c.column in meant]
    if not found:
        return (plainly_named or meant or columns)[0]
    best = narrow(found, PREFERENCES)
    different = [c for at, c in enumerate(best) if all(c.nodes != b.nodes for b in best[:at])]
    doubt = "the nodes could be in"
    return only(different, doubt, "choose one with ", Option("node_column")).column


def _is_named_best(candidate: _Candidate) -> bool:
    """Named as an id, or beside no such column but one that may only number the labels."""
    named = [column for column in candidate.table.columns if column.names_things]
    only_row_numbers = all(c.is_plain_id and c.counts_rows for c in named if c.is_numeric)
    return candidate.column.names_things or (only_row_numbers and not candidate.once_each)


def _is_first_of_two(candidate: _Candidate) -> bool:
    """Classes that are numbers name nodes too. But under a header, 0, 1, 2 may come first."""
    table, column = candidate.table, candidate.column
    are_codes = bool(column.numbers) and max(column.numbers) <= len(column.values)
    return len(table.columns) == 2 and column.at == 0 and not (table.has_names and are_codes)


# The examples are labels for a graph with the nodes 1 to 9.
PREFERENCES: list[Rule[_Candidate]] = [
    Rule(
        "classes, times and measures are not nodes",
        lambda c: c.column.could_name_nodes and not c.column.names_classes,
        "who,degree,class / 4,2,a / 7,3,b → who",
    ),
    Rule(
        "most of its cells name nodes",
        lambda c: c.share_found > _BY_CHANCE,
        "who,badge,class / 1,7,a / "
        + " / ".join(f"{v % 9 + 1},{v},a" for v in range(11, 21))
        + " → who",
    ),
    Rule(
        "another node of the row is not its own",
        lambda c: not c.column.mentions(known.ROLES),
        "user_id,manager_id,class / 4,2,a / 7,3,b → user_id",
    ),
    Rule(
        "a node is listed once",
        lambda c: c.column.is_nearly_unique or (c.column.names_things and not c.once_each),
        "who,floor,class / 4,2,a / 7,2,b → who",
    ),
    Rule(
        "a pandas index gives way",
        lambda c: not (c.column.is_unnamed and c.column.counts_rows),
        ",who,class / 1,4,a / 2,7,b → who",
    ),
    Rule(
        "named as an id",
        _is_named_best,
        "desk,user_id,class / 2,4,a / 5,7,b → user_id",
    ),
    Rule("the first of two", _is_first_of_two, "1,2 / 7,3 → 1"),
]


def choose_id_column(table: Sample, asked: Hashable) -> Column | None:
    """The column that names the rows of a table with no graph beside it, if there is one."""
    if asked is not None:
        return table.chosen(asked, "node_column")
    complete = [
        c for c in table.columns if c.could_name_nodes and (c.is_plain_id or "" not in c.cells)
    ]
    unique = [c for c in complete if c.is_unique or (c.is_plain_id and c.is_nearly_unique)]
    candidates = [column for column in unique if any(sign.score(column) for sign in ID_SIGNS)]
    return next(iter(narrow(candidates, ID_PREFERENCES)), None)


def _is_code(column: Column) -> bool:
    """Short text or numbers with leading zeros, and not prose or amounts."""
    if column.content is Content.TEXT:
        return not column.says(known.REMARKS) and max(map(len, column.values)) <= _LONGEST_ID
    return column.counts_rows or any(len(v) > 1 and v[0] == "0" for v in column.values)


ID_SIGNS: list[Rule[Column]] = [
    Rule(
        "named as an id",
        lambda c: c.says(known.IDS, known.NODES, known.NAMES) or (c.at == 0 and c.names_things),
        "size,user_id / 1.5,17 / 2.5,4 → user_id",
    ),
    Rule(
        "codes in the first column",
        lambda c: c.at == 0 and not c.names_classes and (c.is_unnamed or _is_code(c)),
        "FIPS,rate / 01001,5.1 / 01003,5.3 → FIPS",
    ),
]
ID_PREFERENCES: list[Rule[Column]] = [
    Rule(
        "a pandas index gives way",
        lambda c: not (c.is_unnamed and c.counts_rows),
        ",name,size / 0,Ann,1.5 / 1,Bo,2.5 → name",
    ),
    Rule(
        "the plainest name",
        lambda c: c.is_plain_id and not c.says(known.NAMES),
        "name,id,size / Ann,17,1.5 / Bo,4,2.5 → id",
    ),
]
