"""A table with a row per edge."""

import re
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ...convert.columns import EdgeColumns, edge_columns, first_named, named_ends
from ...convert.edge_list import EdgeList
from ...convert.weights import bad_weight
from ...graph import Nodes
from ...report import Report
from ...runtime.errors import InputError, Option
from ..options import Options
from .header import has_header
from .names import number_names
from .numbers import read_weights
from .table import COMMENT, HEAD_ROWS, Table, as_text, is_number

_KINDS = {"directed": True, "undirected": False, "mutual": False}
_STATED = {
    True: re.compile(r"%\s*asym\b|[#%]\s*directed\b", re.IGNORECASE),
    False: re.compile(r"%\s*(sym|bip)\b|[#%]\s*undirected\b", re.IGNORECASE),
}


def read_edges(table: Table, options: Options) -> EdgeList:
    if not table.has_header and has_header(table, options):
        table = table.with_header()
    if len(table.names) < 2:
        raise InputError(
            "it has only one column; if its cells are separated, set ", Option("delimiter")
        )
    columns = edge_columns(table.names, options.source, options.target, options.weight)
    if not table.has_header and options.weight == "weight" and _third_is_weight(table, columns):
        columns = columns._replace(weight=2)
    rows = table
    table, names, source, target = _edge_rows(rows, columns, options.ignore_case)
    if not len(source):
        raise InputError("it has a header but no edges")
    if bipartite := table.above and re.match(r"%\s*bip\b", table.above[0]):
        # KONECT numbers the two sides of a bipartite graph separately, both from 1.
        target = target + len(names)
        names = [f"{side} {name}" for side in ("left", "right") for name in names]

    def bad(row: int, value: Any) -> InputError:
        return bad_weight(names[source[row]], names[target[row]], value, f"{table.where(row)}: ")

    weights = None
    if columns.weight is not None:
        cells = table.columns[columns.weight]
        weights = read_weights(cells, options.decimal, table.report.get("delimiter"), bad)
    used = {role: None if at is None else table.names[at] for role, at in columns._asdict().items()}
    report = table.report | {
        "header": table.has_header,
        "columns": used,
        "all_columns": table.names,
    }
    if titles := [line for line in table.above if not COMMENT.match(line)]:
        report["skipped"] = titles
    edges = EdgeList(
        Nodes(tuple(names)),
        source,
        target,
        weights,
        _direction(table),
        report=Report.from_dict(report),
    )
    # Rows that were left out, and the two sides, leave names that no edge uses.
    return edges.in_order_of_appearance() if rows is not table or bipartite else edges


def _third_is_weight(table: Table, columns: EdgeColumns) -> bool:
    if len(table.names) < 3 or 2 in columns:
        return False
    return any(map(is_number, table.cells(2, 100 * HEAD_ROWS)))


def _edge_rows(
    table: Table, columns: EdgeColumns, ignore_case: bool | None
) -> tuple[Table, list[str], np.ndarray, np.ndarray]:
    """Number the ends, leaving out empty rows, comments and repeats of the header."""
    names, source, target = number_names(table, columns.source, columns.target, ignore_case)
    header = [table.names[columns.source], table.names[columns.target]]

    def is_named(end: np.ndarray, name: str) -> Any:
        return end == names.index(name) if name in names else np.False_

    no_source, no_target = is_named(source, ""), is_named(target, "")
    skipped = no_source & no_target
    if table.has_header and named_ends(header):
        skipped = skipped | (is_named(source, header[0]) & is_named(target, header[1]))
    if "delimiter" in table.report and min(names, default="") < "&":  # "#" and "%" sort early
        remark = np.array([bool(COMMENT.match(name)) for name in names], bool)[source]
        skipped = skipped | (remark & (no_target | (table.report["delimiter"] in " \t")))
    if (halves := (no_source | no_target) & ~skipped).any():
        row = int(halves.argmax())
        missing = "target" if names[source[row]] else "source"
        cell = names[source[row]] or names[target[row]]
        raise InputError(f"{table.where(row)} has {cell[:80]!r} but no {missing}")
    if skipped.any():
        return table.only(~skipped), names, source[~skipped], target[~skipped]
    return table, names, source, target


def _direction(table: Table) -> bool | np.ndarray | None:
    """What Gephi's Type column, or a SNAP or KONECT comment, states."""
    if table.has_header and (at := first_named(table.names, ["type"])) is not None:
        coded = pc.dictionary_encode(as_text(table.columns[at])).combine_chunks()
        kinds = [kind.strip().lower() for kind in coded.dictionary.to_pylist()]
        if any(kinds) and all(kind in _KINDS for kind in kinds if kind):
            usual = any(_KINDS.get(kind) for kind in kinds)
            return np.array([_KINDS.get(kind, usual) for kind in kinds])[coded.indices.to_numpy()]
    for line in table.above:
        for directed, pattern in _STATED.items():
            if pattern.match(line):
                return directed
    return None
