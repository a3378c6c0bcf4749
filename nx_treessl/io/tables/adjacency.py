"""An adjacency list: each row is a node and its neighbours."""

from dataclasses import replace
from itertools import takewhile

import numpy as np
import pyarrow as pa

from ...columns.header import is_node_header
from ...columns.neighbours import split_neighbours
from ...columns.vocabulary import ROLES, has_word, words_of
from ...convert.edge_list import EdgeList
from ...graph import Nodes
from ...report import Report
from ...runtime.errors import InputError
from ...tables.arrow import from_texts
from ..options import Options
from .names import case_twins, number_names
from .table import COMMENT


def read_adjacency_list(rows: list[list[str]], report: Report, options: Options) -> EdgeList:
    rows = [cells for row in rows if (cells := [cell.strip() for cell in row if cell.strip()])]
    # NetworkX starts with comments, of which the first has no space after its mark.
    marked = takewhile(lambda at: rows[at][0].startswith("#"), range(len(rows)))
    start = max((at for at in marked if COMMENT.match(rows[at][0])), default=0)
    rows = [row for row in rows[start:] if not COMMENT.match(row[0])]
    has_header = _starts_with_header(rows) if options.header is None else options.header
    rows = _one_name_a_cell(rows[has_header:])
    if not rows:
        raise InputError("it has no rows")
    # Each node is first paired with itself, so that one with no neighbours is numbered too.
    sources = from_texts(row[0] for row in rows for _ in row)
    targets = from_texts(name for row in rows for name in row)
    is_edge = np.array([at > 0 for row in rows for at in range(len(row))])
    names, (source, target) = number_names(
        pa.chunked_array([sources]), pa.chunked_array([targets]), True, options.ignore_case
    )
    note = case_twins(names) if options.ignore_case is None else None
    report = replace(report, format="adjacency", header=has_header, note=note)
    nodes = Nodes(tuple(names.to_pylist()))
    if options.bipartite:
        paired = EdgeList(nodes, source[is_edge], target[is_edge], report=report)
        return paired.with_two_kinds(("left", "right"))
    return EdgeList(nodes, source[is_edge], target[is_edge], report=report)


def _starts_with_header(rows: list[list[str]]) -> bool:
    if not rows or any(set(rows[0]) & set(row) for row in rows[1:]):
        return False
    return is_node_header(rows[0][:1]) or any(has_word(words_of(c), ROLES) for c in rows[0][1:2])


def _one_name_a_cell(rows: list[list[str]]) -> list[list[str]]:
    """Split the forms "a: b, c" and "a,b;c"."""
    if all(row[0].endswith(":") or ": " in row[0] for row in rows):
        rows = [[*map(str.strip, row[0].split(":", 1)), *row[1:]] for row in rows]
        rows = [list(filter(None, row)) for row in rows if any(row)]
    if any(len(row) > 2 for row in rows):
        return rows
    nodes = {row[0] for row in rows}
    return [
        [node, *(name for cell in rest for name in split_neighbours(cell, nodes) if name)]
        for node, *rest in rows
    ]
