"""Whether an edge table's first row is a header, when its names are not the usual ones."""

import re
from collections import Counter

import pyarrow.compute as pc

from ...convert.columns import WEIGHT_NAMES, named_ends, plain
from ...runtime.errors import InputError, Option
from ..options import Options
from .table import HEAD_ROWS, Row, Table, is_number

_HEADER_WORD = re.compile(
    r"(node|vertex|user|person|name|id|item|actor|author|character|friend|follower|followee|"
    r"member|gene|protein|parent|child|head|tail|ego|alter|source|target|citing|cited|page|"
    r"employee|manager|customer|product|account)(id|name)?"
)


def is_edge_header(row: Row) -> bool:
    return named_ends(row) is not None


def has_header(table: Table, options: Options) -> bool:
    if options.header is not None:
        return options.header
    first = table.row(0)
    asked = {plain(name) for name in (options.source, options.target, options.weight) if name}
    named = {name for name in {*asked, *WEIGHT_NAMES} if name and not name.isdecimal()}
    if len(first) < 2 or not first[0] or named & set(map(plain, first)):
        return len(first) > 1
    ends = named_ends(first)
    if ends and not any(map(str.isdecimal, (first[ends[0]][-1], first[ends[1]][-1]))):
        return True
    if any(_recurs(table, cell) for cell in first[:2]) or all(map(is_number, first[:2])):
        return False
    below = [
        [cell for cell in table.cells(at, HEAD_ROWS)[1:] if cell.strip()]
        for at in range(len(first))
    ]
    for cell, cells in zip(first, below, strict=True):
        if cell and not is_number(cell) and cells and all(map(is_number, cells)):
            return cell not in first[:2] or not any(map(is_number, first[:3]))
    shapes = {_shape(cell) for cell in below[0] + below[1]}
    if any("0" in shape and shape in shapes for shape in map(_shape, first[:2])):
        return False
    if ends or all(_HEADER_WORD.fullmatch(plain(cell)) for cell in first[:2]):
        return True
    if any(map(is_number, first)) or not _rarely_alone(below[0], below[1]):
        return False
    raise InputError(
        f"{table.where(0)} ({first[0]!r}, {first[1]!r}) may be a header or an edge; set ",
        Option("header"),
        " to True or False",
    )


def _recurs(table: Table, cell: str) -> bool:
    near = [pc.utf8_trim_whitespace(column[1:HEAD_ROWS]) for column in table.columns[:2]]
    far = [column[HEAD_ROWS:] for column in table.columns[:2]]
    return any(pc.index(cells, cell).as_py() >= 0 for cells in near + far)


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell.strip())


def _rarely_alone(sources: list[str], targets: list[str]) -> bool:
    """Whether hardly any other row joins two names that appear nowhere else."""
    counts = Counter(sources + targets)
    alone = sum(counts[u] == counts[v] == 1 for u, v in zip(sources, targets, strict=False))
    return len(sources) >= 5 and alone < 0.05 * len(sources)
