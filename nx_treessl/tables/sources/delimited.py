"""CSV and its relatives. Arrow reads regular files; Python's csv module reads the rest."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import pyarrow as pa
import pyarrow.csv

from ...files.source import Source
from ...report import Report
from ...runtime.errors import InputError, Option
from ..arrow import from_bytes
from ..formats.cells import is_number
from ..grid import COMMENT, Grid
from ..header import HEAD_ROWS, filled, find_start, is_plain_header
from .text import from_columns, from_rows

ONE_COLUMN = "\x1f"  # the delimiter of lines that are not split: ASCII's own, which no text has
_MARKS = "\t;,|"
_MOST_WORDS = 4  # in a row of a table that has no header and no numbers
_NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "whitespace": " ", "none": ONE_COLUMN}
_SEP_LINE = re.compile(rb'"?sep=(.)"?[,;\t]*(?=[\r\n])')
# What `nx.write_edgelist` writes by default: two ends, then a dict.
_DICT_LINE = re.compile(rb"[^\r\n{]+[ \t,;]\{('[^\r\n]*)?\}(?![^\r\n])")
_DICT = re.compile(rb"\{(?:[^\r\n]*?'weight': (?:np\.\w+\()?([^,)}\r\n]*))?[^\r\n]*")
# R's write.table quotes its header and its row names, and gives those no heading.
_R_TABLE = re.compile(rb'"[^\r\n]*"[\r\n]+"')


def read_delimited(source: Source, delimiter: str | None) -> Grid:
    data, delimiter = _with_delimiter(source, delimiter)
    head = list(islice(_rows(data, delimiter), HEAD_ROWS))
    start = find_start([row for _, row in head], delimiter == " ")
    grid = _read_regular(data, delimiter, head, start)
    if grid is None:
        lines, rows = map(list, zip(*_rows(data, delimiter), strict=True))
        if _R_TABLE.match(data) and {len(row) for row in rows[1:] if row} == {len(rows[0]) + 1}:
            rows[0].insert(0, "")
        grid = from_rows(rows, start, lambda at: f"line {lines[at]}")
    return replace(grid, report=Report(encoding=source.encoding, delimiter=delimiter))


def read_ragged(source: Source, delimiter: str | None) -> tuple[list[list[str]], Report]:
    """Every row as it stands, however long."""
    data, delimiter = _with_delimiter(source, delimiter, " ")
    rows = [row for _, row in _rows(data, delimiter)]
    return rows, Report(encoding=source.encoding, delimiter=delimiter)


def _with_delimiter(
    source: Source, delimiter: str | None, otherwise: str = ONE_COLUMN
) -> tuple[bytes, str]:
    data = source.utf8
    csv.field_size_limit(max(csv.field_size_limit(), min(len(data), 2**31 - 1)))
    if declared := _SEP_LINE.match(data):
        data, delimiter = data[declared.end() :].lstrip(b"\r"), delimiter or declared[1].decode()
    if _DICT_LINE.match(data):
        data = _DICT.sub(lambda found: found[1] or b"1", data)
    delimiter = _NAMED.get(delimiter, delimiter) if delimiter else _delimiter(data) or otherwise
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


def _read_regular(
    data: bytes, delimiter: str, head: list[tuple[int, list[str]]], start: int
) -> Grid | None:
    """None unless every row has the same number of cells."""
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
            pyarrow.csv.ParseOptions(
                delimiter=delimiter, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.string())
            ),
        )
    except pa.ArrowInvalid:
        return None

    def where(at: int) -> str:
        return f"line {next(islice(_rows(data, delimiter), start + at, None), '?')[0]}"

    return from_columns(parsed.columns, where, [row for _, row in head[:start]], len(names))


def _delimiter(data: bytes) -> str | None:
    """The one that reveals a usual header, else the one that splits the rows most evenly."""
    lines = [line for line in islice(_lines(data), HEAD_ROWS) if not COMMENT.match(line)]
    split = {mark: _split(lines, mark) for mark in _MARKS}
    spaced = _split([line.replace("\t", " ").strip() for line in lines], " ")
    for mark, rows in split.items():
        if any(len(row) > 1 and is_plain_header(row) for row in rows[:30]):
            return mark
    best = max(_MARKS, key=lambda mark: _evenness(split[mark]))
    # Names hold spaces more often than commas, so spaces need more evidence. In "a b 1,5" and
    # "1 2\t3" the other mark is not the delimiter.
    first = 2 if best == "," else 0
    end_in_numbers = any(" " in line.strip() for line in lines) and all(
        len(row) > max(first, 1)
        and "," not in "".join(row[:first])
        and all(is_number(cell) and not cell.endswith(",") for cell in row[first:])
        for row in spaced[len(spaced) // 2 :]
    )
    if _evenness(split[best]) >= 0.5 and not end_in_numbers:
        return best
    if end_in_numbers or _are_columns(spaced):
        return " "
    return best if split[best] and len(split[best][0]) > 1 else None


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    try:
        return list(filter(filled, csv.reader(lines, delimiter=delimiter, skipinitialspace=True)))
    except csv.Error:
        return []


def _evenness(rows: list[list[str]]) -> float:
    """The share of rows that are split, with a little more for a common width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return (0.8 * widths.total() + 0.2 * max(widths.values())) / len(rows) if widths else 0.0


def _are_columns(rows: list[list[str]]) -> bool:
    """Whether lines that were split at their spaces are a table, and not titles or sentences."""
    words = Counter(cell for row in rows for cell in row)
    has_header = any(is_plain_header(r) and all(words[cell] == 1 for cell in r) for r in rows[:3])
    n_codes = sum(count for word, count in words.items() if any(map(str.isdigit, word)))
    if has_header or not rows or 2 * n_codes > words.total():
        return max(map(len, rows), default=0) > 1
    width, count = Counter(map(len, rows)).most_common(1)[0]
    is_even = count >= 0.9 * len(rows) - 1 and 2 * count > len(rows)
    return is_even and 1 < width <= _MOST_WORDS and len(rows[0]) > 1
