"""An adjacency list: each row is a node and its neighbours."""

from dataclasses import replace
from itertools import takewhile

import numpy as np
import pyarrow as pa

from ...report import Report
from ...runtime.errors import InputError, Option, either
from ..arrow import from_texts
from ..column import MANY_ROWS, are_numbered
from ..grid import COMMENT, Grid
from ..header import MOST_COMPARED, names_nodes
from ..ids import case_twins, number_ids
from ..lists import split_list
from ..names import REFERENCES, plain
from ..options import Options
from .edges import Edges


def check_not_adjacency_list(grid: Grid) -> None:
    """Ask if the later columns all hold nodes, or fewer and fewer of the rows fill them."""
    nodes, *later = grid.profile[:MOST_COMPARED]
    if len(later) <= 1 + grid.has_header or not are_numbered(later[grid.has_header :]):
        return
    filled = [column for column in later if column.values]
    counts = [column.n_filled for column in filled]
    are_alike = all(c.could_hold_ids and c.content == filled[0].content for c in filled)
    is_ragged = counts == sorted(counts, reverse=True) and len(set(counts)) > 1
    is_short = nodes.content == "whole" and len(grid) <= MANY_ROWS  # weights may then be ids too
    are_nodes = not is_short and all(
        c.values & nodes.values and not c.has_few_values
        if grid.is_sampled
        else c.values <= nodes.values and 3 * len(c.values) > len(nodes.values)
        for c in later
    )
    if nodes.is_unique and are_alike and (is_ragged or are_nodes):
        raise InputError(
            "its rows look like a node and all its neighbours; set ",
            Option("format"),
            " to 'adjacency' if they are, or to 'edges' if each is one edge",
            choices=either(
                "format", {"adjacency": "a node and its neighbours", "edges": "one edge"}
            ),
        )


def read_adjacency_list(rows: list[list[str]], report: Report, options: Options) -> Edges:
    rows = [cells for row in rows if (cells := [cell.strip() for cell in row if cell.strip()])]
    # NetworkX starts with comments, of which the first has no space after its mark.
    marked = takewhile(lambda at: rows[at][0].startswith("#"), range(len(rows)))
    start = max((at for at in marked if COMMENT.match(rows[at][0])), default=0)
    rows = [row for row in rows[start:] if not COMMENT.match(row[0])]
    has_header = _starts_with_header(rows) if options.header is None else options.header
    if not (rows := _one_name_a_cell(rows[has_header:])):
        raise InputError("it has no rows")
    # Each node is first paired with itself, so that one with no neighbours is numbered too.
    ends = [row[0] for row in rows for _ in row], [name for row in rows for name in row]
    is_edge = np.array([at > 0 for row in rows for at in range(len(row))])
    columns = [pa.chunked_array([from_texts(end)]) for end in ends]
    ids = number_ids(
        Grid(columns, ["1", "2"], len(is_edge), str, report=report, options=options), 0, 1
    )
    note = case_twins(ids.texts) if options.ignore_case is None else None
    report = replace(
        report, format="adjacency", header=has_header, note=note, weight=options.weight
    )
    kinds = ("left", "right") if options.bipartite else None
    source, target = ids.numbers[:, is_edge]
    return Edges(ids.names, source, target, report, kinds=kinds)


def _starts_with_header(rows: list[list[str]]) -> bool:
    if not rows or any(not set(rows[0]).isdisjoint(row) for row in rows[1:]):
        return False
    return names_nodes(rows[0][:1]) or any(
        plain(c).rstrip("s1") in REFERENCES for c in rows[0][1:2]
    )


def _one_name_a_cell(rows: list[list[str]]) -> list[list[str]]:
    """Split the forms "a: b, c" and "a,b;c"."""
    if all(row[0].endswith(":") or ": " in row[0] for row in rows):
        rows = [[*map(str.strip, row[0].split(":", 1)), *row[1:]] for row in rows]
        rows = [[cell.rstrip(",") for cell in row if cell] for row in rows if any(row)]
    if any(len(row) > 2 for row in rows):
        return rows
    nodes = {row[0] for row in rows}

    def split(cell: str) -> list[str]:
        is_spaced = len(split_list(cell)) == 1 and not nodes.isdisjoint(cell.split())
        return [cell] if cell in nodes else cell.split() if is_spaced else split_list(cell)

    return [[node, *(name for cell in rest for name in split(cell))] for node, *rest in rows]
