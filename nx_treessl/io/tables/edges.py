"""A table with a row per edge."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ...columns.edges import EdgeColumns, choose_edge_columns
from ...columns.ends import shows_edges
from ...columns.header import is_edge_header
from ...columns.neighbours import check_not_adjacency_list
from ...columns.vocabulary import first_named
from ...convert.edge_list import EdgeList
from ...graph import Nodes
from ...report import Report
from ...runtime.errors import InputError, Option
from ...tables.arrow import to_numpy
from ..options import Options
from .edge_rows import read_edge_rows
from .names import case_twins
from .table import COMMENT, Purpose, Table, as_text
from .values import TypedColumns

_KINDS = {"directed": True, "undirected": False, "mutual": False}
_STATED = {
    True: re.compile(r"%\s*asym\b|[#%]\s*directed\b", re.IGNORECASE),
    False: re.compile(r"%\s*(sym|bip)\b|[#%]\s*undirected\b", re.IGNORECASE),
}
_IF_ADJACENCY = (
    "; if each row is a node and its neighbours, set ",
    Option("format"),
    " to 'adjacency'",
)


def _holds_edges(table: Table) -> bool:
    return len(table.names) > 1 and shows_edges(_with_names(table, Options()).sample())


FOR_EDGES = Purpose(is_edge_header, _holds_edges, ("edges", "links", "ties", "edgelist"))


def read_edges(table: Table, options: Options) -> EdgeList:
    table, columns = interpret(table, options)
    rows = read_edge_rows(table, columns.used, options, lambda: columns.ends.is_hierarchy)
    if not len(rows.source):
        raise InputError("it has a header but no edges")
    report = replace(
        edge_report(table, columns),
        rows_left_out=len(table) - len(rows.table),
        note=case_twins(rows.names) if options.ignore_case is None else None,
    )
    nodes, direction = Nodes(tuple(rows.names.to_pylist())), stated_direction(rows.table)
    edges = EdgeList(nodes, rows.source, rows.target, rows.weights, direction, report=report)
    states_direction = (
        first_named(table.names, ["type"]) if isinstance(direction, np.ndarray) else None
    )
    edges.attributes = TypedColumns(
        rows.table, {*columns.not_attributes, states_direction}, options
    )
    if rows.table is not table:  # the rows that were left out leave names that no edge uses
        edges = edges.in_order_of_appearance()
    return edges.with_two_kinds(columns.kinds) if columns.kinds else edges


def interpret(table: Table, options: Options) -> tuple[Table, EdgeColumns]:
    """The table below any header, and what its columns mean."""
    if len(table.names) < 2:
        raise InputError(
            "it has only one column; if its cells are separated, set ", Option("delimiter")
        )
    table = _with_names(table, options)
    if not len(table):
        raise InputError("it has a header but no edges")
    # KONECT numbers the two sides of a bipartite graph separately, both from 1.
    if options.bipartite is None and table.above and re.match(r"%\s*bip\b", table.above[0]):
        options = options._replace(bipartite=True)
    sample, is_chosen = table.sample(), options.source is not None or options.target is not None
    if options.format != "edges" and not is_chosen:
        check_not_adjacency_list(sample)
    columns = choose_edge_columns(sample, options.of_edges)
    # An unquoted decimal comma would cut a weight short.
    if table.has_header or (columns.weight and table.report.delimiter == "," and table.width != 2):
        table.check_widths(*_IF_ADJACENCY)
    return table, columns


def edge_report(table: Table, columns: EdgeColumns) -> Report:
    return replace(
        table.report,
        header=table.has_header,
        columns=columns.by_role(),
        all_columns=table.names,
        skipped=[line for line in table.above if not COMMENT.match(line)] or None,
    )


def _with_names(table: Table, options: Options) -> Table:
    """The columns named by a header, or by a last comment such as SNAP's "# SRC DST UNIXTS"."""
    asked = options.source, options.target, options.weight
    table = table.below_header(options.header, asked, holds_edges=True)
    names = table.above[-1].lstrip("#% ").split() if table.above else []
    if not table.has_header and len(names) == len(table.names) and is_edge_header(names):
        return replace(table, names=names)
    return table


def stated_direction(table: Table) -> bool | np.ndarray | None:
    """What Gephi's Type column, or a SNAP or KONECT comment, states."""
    if table.has_header and (at := first_named(table.names, ["type"])) is not None:
        coded = pc.dictionary_encode(as_text(table.columns[at])).combine_chunks()
        kinds = [kind.strip().lower() for kind in coded.dictionary.to_pylist()]
        if any(kinds) and all(kind in _KINDS for kind in kinds if kind):
            usual = any(_KINDS.get(kind) for kind in kinds)
            return np.array([_KINDS.get(kind, usual) for kind in kinds])[to_numpy(coded.indices)]
    for line in table.above:
        for directed, pattern in _STATED.items():
            if pattern.match(line):
                return directed
    return None
