"""How a table's rows join a graph: which column holds the ids, and which node each names."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ...runtime.errors import InputError, Option
from .finder import SEVERAL, NodeFinder, finder_of, first_few
from .keys import Index, Key, choose_key

if TYPE_CHECKING:
    from ...graph import PreparedGraph

__all__ = [
    "SEVERAL",
    "Index",
    "Join",
    "NodeFinder",
    "finder_of",
    "first_few",
    "join",
    "join_by_position",
    "whole_ids",
]


@dataclass(frozen=True, eq=False)
class Join:
    """The node of each row of a table. It prints as how many rows matched."""

    nodes: np.ndarray  # for each row a position among the nodes, or -1
    n_nodes: int
    by: str  # in words
    column: Hashable = None  # that of the ids, unless they are in an index or are positions
    absent: Sequence[Any] = ()  # the ids that name no node

    @cached_property
    def rows(self) -> np.ndarray:
        """For each node its row, or -1."""
        rows, matched = np.full(self.n_nodes, -1), np.flatnonzero(self.nodes >= 0)
        rows[self.nodes[matched]] = matched
        return rows

    @property
    def n_matched(self) -> int:
        return int(np.count_nonzero(self.nodes >= 0))

    def __str__(self) -> str:
        return f"{self.n_matched:,} of {len(self.nodes):,} rows matched a node, by {self.by}"


def join(
    finder: NodeFinder,
    columns: Mapping[Any, Sequence[Any]],
    *,
    index: Index | None = None,
    node_column: Hashable = None,
    match_by: str | None = None,
    once_each: bool = True,
    has_class: bool = False,
    ignore_case: bool | None = None,
    what: str = "the table",
) -> Join:
    """Join rows to nodes by the one of `columns`, or the `index`, that holds their ids.

    A table of nodes lists them `once_each`, and is refused if most of it misses. Labels may name a
    node again, and need only one row to match. With `node_column` stated, only that is required.
    `has_class` says that their column of classes is known, and is not among the `columns`.
    """
    if node_column is not None:
        key = Key(finder, node_column, columns[node_column])
    else:
        key = choose_key(finder, columns, index, once_each, has_class, what)
    if match_by is None and finder.shows_names_beside(key.ids, columns.values()):
        match_by = "id"
    nodes = finder.match(key.ids, match_by, "" if key.name is None else key.name)
    if once_each and not ignore_case:
        finder.prefer_exact(key.ids, nodes)
    absent = [key.ids[row] for row in np.flatnonzero(nodes < 0).tolist()]
    absent = [cell.strip() if isinstance(cell, str) else cell for cell in absent]
    absent = [cell for cell in absent if cell is not None and cell != ""]
    found = Join(nodes, len(finder), str(key), None if key.is_index else key.name, absent)
    if node_column is None:
        _check_leading_zeros(finder, found, what)
    if not found.n_matched or (node_column is None and once_each and _misses(found, key)):
        raise _mismatch(finder, found, what)
    if once_each and (again := np.flatnonzero(nodes >= 0)).size > np.sum(found.rows >= 0):
        row = again[found.rows[nodes[again]] != again][0]
        raise InputError(f"{what} has two rows for node {key.ids[row]!r}")
    return found


def join_by_position(graph: "PreparedGraph", n_rows: int, what: str) -> Join:
    """Join an array, whose rows have no ids.

    A table or file lists its nodes in an order that nobody chose, so there row i is the node i.
    In any other graph, and for other ids, it is the i-th node.
    """
    n = len(graph)
    is_listed = any(fact is not None for fact in (graph.report.columns, graph.report.format))
    is_listed &= graph.kind is None  # `features_by_kind` has put a kind's rows in order
    ids = whole_ids(graph.nodes) if is_listed else None
    if ids is not None and ids.max() < n_rows:
        nodes = np.full(n_rows, -1)
        nodes[ids] = np.arange(n)
        return Join(nodes, n, "row number", absent=np.flatnonzero(nodes < 0).tolist())
    if n_rows != n:
        raise InputError(
            f"{what} has {n_rows:,} rows and the graph has {n:,} nodes; give a row for each node "
            "in the graph's order, or a table with a column of their ids"
        )
    if ids is not None and ids.min() == 1 and ids.max() == n and (np.diff(ids) != 1).any():
        raise InputError(
            f"the rows of {what} could be the nodes 1 to {n:,}, or follow the graph's order, which "
            f"is {first_few(list(graph.nodes)[:6])}; give a table with a column of their ids"
        )
    return Join(np.arange(n), n, "position")


def whole_ids(nodes: Sequence[Hashable]) -> np.ndarray | None:
    """The nodes as numbers, if each is a different whole number from 0, or the text of one."""
    texts = map(str, nodes)
    try:
        ids = np.fromiter((int(t) if t.isdecimal() else -1 for t in texts), np.int64, len(nodes))
    except (OverflowError, ValueError):
        return None
    return ids if len(ids) and ids.min() >= 0 and len(np.unique(ids)) == len(ids) else None


def _misses(found: Join, key: Key) -> bool:
    """Whether under half match. Row numbers that miss on both sides are off by one, at best."""
    most = min(found.n_matched + len(found.absent), found.n_nodes)
    are_row_numbers = key.is_unnamed and key.are_codes and 0 in found.absent
    return found.n_matched < (most if are_row_numbers else most / 2)


def _unmatched(finder: NodeFinder, found: Join) -> list[Hashable]:
    return [finder.nodes[at] for at in np.flatnonzero(found.rows < 0).tolist()]


def _mismatch(finder: NodeFinder, found: Join, what: str) -> InputError:
    has = f"it has {first_few(found.absent)}" if found.absent else "it has no ids"
    return InputError(
        f"{found.n_matched:,} of the {len(found.nodes):,} rows of {what} name a node, by "
        f"{found.by}: {has}, and the graph has {first_few(_unmatched(finder, found))}",
        ("; if it is the right table, name its column of ids with ", Option("node_column")),
    )


def _check_leading_zeros(finder: NodeFinder, found: Join, what: str) -> None:
    """Raise if ids miss because a spreadsheet took their zeros, as in 1001 for 01001."""
    numbers = {str(cell).lstrip("0"): cell for cell in found.absent if str(cell).isdecimal()}
    if not numbers:
        return
    others = _unmatched(finder, found)
    twins = [v for v in others if str(v).isdecimal() and str(v).lstrip("0") in numbers]
    if twins and 2 * len(twins) >= min(len(numbers), len(others)):
        raise InputError(
            f"{what} has the id {numbers[str(twins[0]).lstrip('0')]!r} where the graph has "
            f"{twins[0]!r}; write both with the same leading zeros",
            (", or to match them as they are, name the column with ", Option("node_column")),
        )
