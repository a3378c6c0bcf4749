"""Labels typed or pasted as lines of text. Each line is taken, or refused with its reason."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from ..runtime.errors import InputError
from .classes import FileLabels
from .formats.gaps import missing_markers
from .header import Find, is_plain_header
from .join import SEVERAL, NodeFinder
from .names import CLASSES, first_named, position_of
from .options import Options

_MOST_PARTS = 20  # of a name
# Beside another title for the class, "label" is what a node is called.
_CLASS_TITLES = sorted(CLASSES, key=lambda title: "label" in title)


def read_lines(text: str, finder: NodeFinder, options: Options) -> FileLabels:
    """A node starts each line. Its class follows, or is where a first line of titles says."""
    labels, find = FileLabels(), _forgiving(finder)
    lines = {n: line for n, line in enumerate(text.splitlines(), 1) if line.strip(" \t,;")}
    rows = {number: _cells(line, find) for number, line in lines.items()}
    first, column = next(iter(rows.values()), [""]), None
    has_titles = is_plain_header(first) and find(first[0]) is None
    if has_titles:
        column = first_named(rows.pop(min(rows)), _CLASS_TITLES)
    if options.class_column is not None:
        width = max(map(len, [first, *rows.values()]))
        titles = first if has_titles else [str(at + 1) for at in range(width)]
        column = position_of(titles, options.class_column, "class_column")
    reasons, given, spellings = {}, defaultdict[int, dict[int, str]](dict), dict[str, str]()
    for number, cells in rows.items():
        try:
            node, label = _node(cells[0], find), _class(cells, column, options)
            earlier = spellings.setdefault(label.casefold(), label)
            if label != earlier and options.ignore_case is None:
                raise InputError(f"“{label}” differs from the class “{earlier}” only in case")
            given[node][number] = earlier if options.ignore_case else label
        except InputError as error:
            reasons[number] = str(error)
    for node, by_line in given.items():
        label, *others = dict.fromkeys(by_line.values())
        if others:
            reasons |= dict.fromkeys(
                by_line, f"this node is given both “{label}” and “{others[0]}”"
            )
        else:
            labels[finder.nodes[node]], labels.lines[finder.nodes[node]] = label, min(by_line)
    labels.refused = [(number, lines[number], reasons[number]) for number in sorted(reasons)]
    labels.matched = f"{len(rows) - len(reasons):,} of {len(rows):,} lines were taken"
    return labels


def _forgiving(finder: NodeFinder) -> Find:
    """Finds a node exactly, else without punctuation or accents: "jose ng" is José-Ng."""

    def letters(name: object) -> str | None:
        bare = "".join(
            c for c in unicodedata.normalize("NFKD", str(name)) if not "\u0300" <= c <= "\u036f"
        )
        return (
            " ".join(re.split(r"[-_.,'\s]+", bare)).strip()
            if re.search(r"[^\W\d_]", bare)
            else None
        )

    @cache
    def loose() -> NodeFinder:
        shown = finder.display_names and [name and letters(name) for name in finder.display_names]
        return NodeFinder(list(map(letters, finder.nodes)), shown)

    return lambda text: loose().find(letters(text)) if (at := finder.find(text)) is None else at


def _cells(line: str, find: Find) -> list[str]:
    """A name may hold the delimiter, as in "Snow, Jon, Watch" or "Jon Snow Night's Watch"."""
    ways = [[cell.strip() for cell in cells] for cells in _splits(line.rstrip(" \t,;").strip(" "))]
    is_spaced = not any(mark in line for mark in '\t;,"')  # then the longest name is meant
    return next((cells for cells in ways[is_spaced:] if find(cells[0]) is not None), ways[0])


def _splits(line: str) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(line)))
    marks = [mark for mark in "\t;," if mark in line] or [" "]
    yield from (next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for mark in marks)
    for mark in marks:
        parts = line.split(mark, _MOST_PARTS)
        yield from ([mark.join(parts[:n]), mark.join(parts[n:])] for n in range(len(parts), 0, -1))


def _node(text: str, find: Find) -> int:
    at = find(text)
    if at == SEVERAL:
        raise InputError(f"several nodes are called “{text}”; use the id of one")
    if at is None:
        raise InputError(f"no node is called “{text}”")
    return at


def _class(cells: list[str], column: int | None, options: Options) -> str:
    if column is None and len(cells) > 2:
        raise InputError(f"it has {len(cells)} cells; say which column holds the class")
    at = 1 if column is None else column
    if at >= len(cells) or cells[at] in missing_markers(options.missing):
        raise InputError("it has no class")
    return cells[at]
