"""Which column of a table of labels holds the classes."""

from collections.abc import Callable
from typing import NamedTuple

from ..runtime.errors import InputError, Option
from . import vocabulary as known
from .rules import Rule, narrow, only
from .sample import Column, Content, Sample

_MOST_LISTED = 20
_ENOUGH_ROWS = 8  # in fewer, all may be of different classes, and anything may repeat by chance


class _Candidate(NamedTuple):
    table: Sample
    column: Column
    shown: set[str]  # the display names of the rows' nodes

    def __str__(self) -> str:
        return str(self.column)


def choose_class_column(
    table: Sample, nodes: Column, display_name: Callable[[str], str | None]
) -> Column:
    """`display_name` gives the graph's name for the node in a cell of `nodes`."""
    columns = [column for column in table.columns if column is not nodes]
    named = [column for column in columns if column.words == ("class",)]
    filled = named[:1] or [column for column in columns if column.values] or columns[:1]
    shown = set(filter(None, map(display_name, nodes.values))) if len(filled) > 1 else set()
    best = narrow([_Candidate(table, column, shown) for column in filled], PREFERENCES)
    advice = "choose one with ", Option("class_column")
    if len(filled) > 1 and not _could_be_classes(best[0]):
        listed = ", ".join(map(str, filled[:_MOST_LISTED]))
        raise InputError(f"none of the filled columns ({listed}) looks like classes; ", *advice)
    return only(best, "the classes could be in", *advice).column


def _is_display_name(candidate: _Candidate) -> bool:
    table, column, shown = candidate
    if column.says(known.NAMES) and not column.mentions(known.CLASSES, known.GROUPS, known.KINDS):
        return column.is_nearly_unique
    if column.words != ("label",):
        return False
    in_gephi_style = "Id" in table.names and column.name == "Label"
    is_telling = in_gephi_style or column.n_filled >= _ENOUGH_ROWS
    return column.values <= shown or (is_telling and column.is_nearly_unique)


def _could_be_classes(candidate: _Candidate) -> bool:
    column = candidate.column
    if column.names_classes:
        return not _is_display_name(candidate)
    is_number = column.is_time or (column.is_measure and not column.says(known.KINDS))
    is_id = column.is_unnamed or (column.says(known.IDS) and column.is_unique)
    is_remark = column.mentions(known.REMARKS)
    return not (is_number or is_id or is_remark or _is_display_name(candidate))


def _named_as_classes(candidate: _Candidate) -> bool:
    """But a label that never repeats, beside an id, may be what the node is called."""
    table, column, _ = candidate
    if column.words == ("label",) and column.is_unique and table.columns[0].words == ("id",):
        return False
    return column.says(known.CLASSES, known.GROUPS) and column.content is not Content.FRACTION


def _repeats(candidate: _Candidate) -> bool:
    column = candidate.column
    is_short = len(column.cells) < _ENOUGH_ROWS
    return is_short or (len(column.values) > 1 and not column.is_nearly_unique)


# The examples are labels for a graph with the nodes 1 to 9.
PREFERENCES: list[Rule[_Candidate]] = [
    Rule(
        "names, remarks, times and measures are not classes",
        _could_be_classes,
        "Id,Label,party,age / 1,Ann,red,31 / 2,Bo,blue,45 → party",
    ),
    Rule("named as classes", _named_as_classes, "node,label,type / 1,spam,A / 6,ham,A → label"),
    Rule(
        "named as a kind",
        lambda c: c.column.says(known.KINDS),
        "node,page_type,country / 1,show,NO / 6,firm,SE → page_type",
    ),
    Rule(
        "a few values, repeated",
        _repeats,
        "node,motto,side / "
        + " / ".join(f"{v},m{v},{'ab'[v % 2]}" for v in range(1, 9))
        + " → side",
    ),
]
