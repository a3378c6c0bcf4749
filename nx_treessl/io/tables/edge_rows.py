"""The rows of an edge table as numbered ends and weights, once its columns are known."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from ...columns.cells import missing_markers
from ...columns.header import is_edge_header
from ...convert.weights import bad_weight
from ...runtime.errors import InputError, Option
from ...tables.arrow import from_numpy, to_numpy
from ..options import Options
from .names import among, count_whole_numbers, number_names
from .numbers import read_weights
from .table import COMMENT, Table


class EdgeRows(NamedTuple):
    table: Table  # only the rows that are edges
    names: Any  # an Arrow array, which may also hold the names in other rows
    source: np.ndarray
    target: np.ndarray
    weights: np.ndarray | None


def read_edge_rows(
    table: Table, used: Sequence[int], options: Options, is_hierarchy: Callable[[], bool]
) -> EdgeRows:
    """`used` holds the columns of the source, the target and any weight."""
    names, (source, target) = number_names(
        table.columns[used[0]], table.columns[used[1]], table.is_delimited, options.ignore_case
    )
    rows = EdgeRows(table, names, source, target, None)
    left_out = _rows_with_no_edge(rows, used, options, is_hierarchy)
    if left_out is not None and left_out.any():
        table, source, target = table.only(~left_out), source[~left_out], target[~left_out]

    def bad(row: int, value: Any) -> InputError:
        u, v = names[source[row]].as_py(), names[target[row]].as_py()
        return bad_weight(u, v, value, f"{table.where(row)}: ")

    weights = None
    if used[2:]:
        weights = read_weights(table.columns[used[2]], options.decimal, table.report.delimiter, bad)
    return EdgeRows(table, names, source, target, weights)


def _rows_with_no_edge(
    rows: EdgeRows, used: Sequence[int], options: Options, is_hierarchy: Callable[[], bool]
) -> np.ndarray | None:
    """Empty rows, comments, repeats of the header and roots. Raises for a row with one end."""
    table, names, source, target, _ = rows
    header = [table.names[at] for at in used[:2]] if table.has_header and not table.is_typed else []
    is_marked = any(pc.starts_with(names, mark).true_count for mark in "#%")
    if not is_marked and not among(names, {*missing_markers(options.missing), *header}).any():
        return None
    is_gap = _gaps(names, header, options, is_hierarchy)
    no_source, no_target = is_gap[source], is_gap[target]
    left_out = no_source & no_target
    if header and is_edge_header(header):
        left_out |= among(names, header[:1])[source] & among(names, header[1:])[target]
    if is_marked and table.is_delimited:
        is_remark = to_numpy(pc.match_substring_regex(names, f"^{COMMENT.pattern}"))
        left_out |= is_remark[source] & (no_target | (table.report.delimiter in (" ", "\t")))
    halves = (no_source | no_target) & ~left_out
    if not halves.any() or options.missing is not None:
        return left_out | halves
    if (halves & no_source).any() or not is_hierarchy():
        row = int(halves.argmax())
        raise _one_end(
            table.where(row), names[source[row]].as_py(), names[target[row]].as_py(), no_source[row]
        )
    return left_out | halves


def _gaps(
    names: Any, header: list[str], options: Options, is_hierarchy: Callable[[], bool]
) -> np.ndarray:
    """Which names stand for none. NA is a name, except among numbers or as a root's parent."""
    is_gap, is_empty = among(names, missing_markers(options.missing)), among(names, [""])
    if options.missing is not None or (is_gap == is_empty).all():
        return is_gap
    others = names.filter(from_numpy(~is_gap & ~among(names, header)))
    return is_gap if count_whole_numbers(others) == len(others) or is_hierarchy() else is_empty


def _one_end(where: str, source: str, target: str, lacks_source: bool) -> InputError:
    end, gap, present = ("source", source, target) if lacks_source else ("target", target, source)
    advice = f" to {gap!r} to leave out such rows" + f", or to '' if {gap} is a node" * bool(gap)
    return InputError(f"{where} has {present[:80]!r} but no {end}; set ", Option("missing"), advice)
