"""Say what a table looks like, when its rows do not look like edges."""

from ..runtime.errors import InputError, NodeTableError, Option
from . import vocabulary as known
from .pair import GOOD_OVERLAP, Pair
from .sample import MOST_COMPARED, Content, Sample

NAME_THE_ENDS = ("name their ends with ", Option("source"), " and ", Option("target"))
_NODES = "labels or a table of nodes"


def check_not_labels(ends: Pair) -> None:
    """Raise if the best ends are rather a node and its class."""
    if _look_like_labels(ends):
        is_sure = ends.table.has_header and (ends.source.is_plain_id or not ends.name_things)
        raise _looks_like(_NODES, is_sure)


def _look_like_labels(ends: Pair) -> bool:
    if ends.is_named:
        return False
    node, label = ends.both
    if label.names_classes and (node.is_plain_id or node.is_unique) and len(node.cells) > 1:
        return True
    if not node.is_unique or "" in node.cells or len(label.values) < 2:
        return False
    if label.has_few_values:
        return not ends.has_role or label.says(known.KINDS)
    return (
        ends.table.is_complete and not ends.shared and not ends.are_alike and not ends.name_things
    )


def not_edges(table: Sample, pairs: list[Pair]) -> InputError:
    """The error for a table in which no pair is a possible reading."""
    usable = [column for column in table.columns if column.could_name_nodes]
    if len(usable) == 1 and usable[0].words == ("source",):
        return InputError("there is a source column but no target; name it with ", Option("target"))
    for pair in pairs:
        empty = [column for column in pair.both if column.content is Content.EMPTY]
        if pair.end_words and not any(pair.stems) and len(empty) == 1:
            return InputError(f"its column {empty[0]} is empty, so no edge has two ends")
    first, n_measures = table.columns[0], sum(c.is_measure for c in table.columns[:MOST_COMPARED])
    has_ids = any(column.is_row_id for column in table.columns) or (
        first in usable and first.is_unique and n_measures > 1 and not first.is_unnamed
    )
    is_sure = not any(_might_be_edges(pair, has_ids) for pair in pairs)
    if has_ids or (len(table.columns) == 2 and first.is_unique and usable):
        return _looks_like(_NODES, is_sure)
    if is_sure:
        return _looks_like("a matrix of measurements", is_sure)
    return InputError("no two columns stand out as the ends of its edges; ", *NAME_THE_ENDS)


def _might_be_edges(pair: Pair, has_ids: bool) -> bool:
    """Too little for a reading, but too much to be sure that the rows are nodes."""
    if pair.is_crowded or any(c.content is Content.FRACTION for c in pair.both):
        return False
    if pair.end_words or pair.twin_stem == []:
        return pair.are_alike and pair.source.content is not Content.DATE
    if not pair.could_be_ends or any(c.is_unnamed and c.is_unique for c in pair.both):
        return False
    have_few_values = [column.has_few_values for column in pair.both]
    if (
        pair.are_alike
        and pair.are_linked
        and pair.overlaps(GOOD_OVERLAP)
        and not any(have_few_values)
    ):
        return True
    if has_ids:
        return all(c.says(known.IDS) and not c.is_unique for c in pair.both)
    return pair.are_leading and not all(have_few_values)


def _looks_like(what: str, is_sure: bool) -> InputError:
    kind = NodeTableError if is_sure else InputError
    return kind(
        f"it looks like {what}, with a row for each node; if its rows are edges, ", *NAME_THE_ENDS
    )
