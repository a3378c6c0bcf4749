"""CSV and its relatives. Arrow reads regular files; Python's csv module reads the rest."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.csv

from ...columns.cells import is_number
from ...files.source import Source
from ...report import Report
from ...runtime.errors import InputError, Option
from ...tables.arrow import from_bytes
from .table import COMMENT, HEAD_ROWS, IsHeader, Table, filled, find_start, from_rows

_DELIMITERS = "\t;,| "
_NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "whitespace": " "}
_SEP_LINE = re.compile(rb'"?sep=(.)"?[,;\t]*(?=[\r\n])')
# What `nx.write_edgelist` writes by default: two ends, then a dict.
_DICT_LINE = re.compile(rb"[^\r\n{]+[ \t,;]\{('[^\r\n]*)?\}(?![^\r\n])")
_DICT = re.compile(rb"\{(?:[^\r\n]*?'weight': (?:np\.\w+\()?([^,)}\r\n]*))?[^\r\n]*")
# R's write.table quotes its header and its row names, and gives those no heading.
_R_TABLE = re.compile(rb'"[^\r\n]*"[\r\n]+"')


def read_delimited(source: Source, delimiter: str | None, is_header: IsHeader) -> Table:
    data, delimiter = _with_delimiter(source, delimiter, is_header)
    table = _read_regular(data, delimiter, is_header)
    if table is None:
        numbered = list(_rows(data, delimiter))
        rows = [row for _, row in numbered]
        if _R_TABLE.match(data) and {len(row) for row in rows[1:] if row} == {len(rows[0]) + 1}:
            rows[0].insert(0, "")
        table = from_rows(rows, lambda at: f"line {numbered[at][0]}", is_header)
    return replace(table, report=Report(encoding=source.encoding, delimiter=delimiter))


def read_ragged(source: Source, delimiter: str | None) -> tuple[list[list[str]], Report]:
    """Every row as it stands, however long."""
    data, delimiter = _with_delimiter(source, delimiter, lambda _: False)
    rows = [row for _, row in _rows(data, delimiter)]
    return rows, Report(encoding=source.encoding, delimiter=delimiter)


def _with_delimiter(
    source: Source, delimiter: str | None, is_header: IsHeader
) -> tuple[bytes, str]:
    data = source.utf8
    csv.field_size_limit(max(csv.field_size_limit(), min(len(data), 2**31 - 1)))
    if declared := _SEP_LINE.match(data):
        data, delimiter = data[declared.end() :], delimiter or declared[1].decode()
    if _DICT_LINE.match(data):
        data = _DICT.sub(lambda found: found[1] or b"1", data)
    delimiter = _NAMED.get(delimiter, delimiter) if delimiter else _guess_delimiter(data, is_header)
    if len(delimiter.encode()) != 1 or delimiter in '"\r\n':
        raise InputError(Option("delimiter", repr(delimiter)), " is not one character")
    return data.replace(b"\t", b" ") if delimiter == " " else data, delimiter


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def _rows(data: bytes, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line on which it starts."""
    line, ended = 1, False

    def lines() -> Iterator[str]:
        nonlocal ended
        for number, text in enumerate(_lines(data), 1):
            yield text.replace('"', "") if number == line and COMMENT.match(text) else text
        ended = True

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if ended:
                raise csv.Error("a quotation mark is never closed")
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}") from None


def _read_regular(data: bytes, delimiter: str, is_header: IsHeader) -> Table | None:
    """None unless every row has the same number of cells."""
    head = list(islice(_rows(data, delimiter), HEAD_ROWS))
    start = find_start([row for _, row in head], is_header)
    first_line, first_row = head[start]
    offset = sum(len(text.encode()) for text in islice(_lines(data), first_line - 1))
    quoted = data.find(b'"', offset) >= 0
    padding = [b"  ", b"\n ", b"\r "] if delimiter == " " else [delimiter.encode() + b' "'] * quoted
    if data[offset] == 32 or any(data.find(text, offset) >= 0 for text in padding):
        return None
    if quoted and data.count(b'"', offset) % 2:
        return None
    names = [str(number) for number in range(len(first_row))]
    try:
        parsed = pyarrow.csv.read_csv(
            pa.BufferReader(from_bytes(data)[offset:]),
            pyarrow.csv.ReadOptions(column_names=names, block_size=2**22),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.string())
            ),
        )
    except pa.ArrowInvalid:
        return None

    def where(at: int) -> str:
        lines = (line for line, row in _rows(data, delimiter) if row and line >= first_line)
        return f"line {next(islice(lines, at, None), '?')}"

    return Table.of(parsed.columns, where, [row for _, row in head[:start]])


def _guess_delimiter(data: bytes, is_header: IsHeader) -> str:
    """The one that reveals a known header, else the one that splits the rows most evenly."""
    lines = list(islice(_lines(data), HEAD_ROWS))
    lines = [line for line in lines if line.strip() and not COMMENT.match(line)]
    spaced = [line.replace("\t", " ") for line in lines]
    samples = {d: _sample(spaced if d == " " else lines, d) for d in _DELIMITERS}
    for delimiter, rows in samples.items():
        if any(len(row) > 1 and is_header(row) for row in rows[:30]):
            return delimiter
    scores = {delimiter: _evenness(rows) for delimiter, rows in samples.items()}
    best = max(_DELIMITERS[:-1], key=scores.__getitem__)
    # Names hold spaces more often than commas, so spaces need more evidence than that.
    numbers = any(" " in line.strip() for line in lines) and all(
        len(row) > 1
        and all(map(_is_whole_cell_number, row[2 if best == "," else 0 :]))
        and (best != "," or (len(row) > 2 and "," not in row[0] + row[1]))
        for row in samples[" "][len(lines) // 2 :]
    )
    return " " if numbers or scores[best] < min(0.5, scores[" "]) else best


def _is_whole_cell_number(cell: str) -> bool:
    return not cell or (is_number(cell) and not cell.endswith(","))


def _sample(lines: list[str], delimiter: str) -> list[Any]:
    try:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return [row for row in rows if filled(row)]
    except csv.Error:
        return []


def _evenness(rows: list[list[str]]) -> float:
    """The share of rows that are split, with a little more for a common width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return (0.8 * widths.total() + 0.2 * max(widths.values())) / len(rows) if widths else 0.0
