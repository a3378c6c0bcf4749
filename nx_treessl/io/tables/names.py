"""Columns of node names, turned into numbers."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...columns.cells import same_text, without_point
from ...files.escaping import unescape
from ...runtime.errors import InputError
from ...tables.arrow import from_numpy, from_texts, to_numpy
from .numbering import number_values
from .table import as_text

_NEEDS_TIDYING = r"^[\s']|\s$|[^\x00-\x7f]|\.0+$|^\d[.,]\d+E\+\d\d$"
_ROUNDED = r"^\d[.,]\d+E\+\d\d$"
_WHOLE = r"^\s*-?\d+(\.0+)?\s*$"


class Names(NamedTuple):
    texts: Any  # an Arrow array of the different names, in order of appearance
    numbers: np.ndarray  # where the name of each cell is among them


def tidy(cell: str, escaped: bool) -> str:
    """A name without the spaces around it, or the escape that a CSV export gave it."""
    return unescape(cell.strip()) if escaped else cell.strip()


def number_names(first: Any, second: Any, escaped: bool, ignore_case: bool | None) -> Names:
    """The names in two columns; ``numbers`` has a row for each column."""
    ends = first, second
    if all(end.type in (pa.int32(), pa.int64()) and not end.null_count for end in ends):
        values, numbers = number_values(*(end.cast(pa.int64()) for end in ends))
        return Names(as_text(values), numbers)
    values, numbers = number_values(*map(as_text, ends))
    merged = merge_spellings(values, escaped, ignore_case)
    return (
        Names(values, numbers) if merged is None else Names(merged.texts, merged.numbers[numbers])
    )


def merge_spellings(values: Any, escaped: bool, ignore_case: bool | None) -> Names | None:
    """One name for the `values` that mean the same; None if there is nothing to change."""
    if not ignore_case and not pc.any(pc.match_substring_regex(values, _NEEDS_TIDYING)).as_py():
        return None
    _check_not_rounded(values)
    tidied = [tidy(text, escaped) for text in values.to_pylist()]
    if _has_two_spellings(tidied):
        tidied = list(map(without_point, tidied))
    keys = (same_text(text.lower() if ignore_case else text) for text in tidied)
    kept: dict[str, tuple[int, str]] = {}
    places = [
        kept.setdefault(key, (len(kept), text))[0] for key, text in zip(keys, tidied, strict=True)
    ]
    return Names(from_texts(text for _, text in kept.values()), np.array(places, np.int32))


def count_whole_numbers(values: Any) -> int:
    return int(pc.match_substring_regex(values, _WHOLE).true_count)


def _has_two_spellings(names: list[str]) -> bool:
    """Whether there are both 1 and 2.0, and no 2.1 to show that the point is part of a name."""
    with_point = [name for name in names if "." in name]
    are_whole = all(without_point(name) != name for name in with_point)
    return bool(with_point) and are_whole and any(map(str.isdecimal, names))


def _check_not_rounded(values: Any) -> None:
    if rounded := values.filter(pc.match_substring_regex(values, _ROUNDED))[:1].to_pylist():
        raise InputError(
            f"the id {rounded[0]!r} is a long number that a spreadsheet has rounded, so different "
            "nodes may now have one id; export the ids again, as text"
        )


def case_twins(names: Any) -> str | None:
    """A note on the first two names that differ only in letter case."""
    lowered = pc.utf8_lower(names)
    if lowered.equals(names):
        return None
    numbers = number_values(lowered, lowered)[1][0]
    repeats = np.flatnonzero(numbers != np.arange(len(names)))[:1]
    if not len(repeats):
        return None
    first, second = names.take(from_numpy(np.append(numbers[repeats], repeats))).to_pylist()
    return f"{first!r} and {second!r} differ only in letter case and are read as two nodes"


def among(names: Any, wanted: Any) -> np.ndarray:
    """Which of the Arrow `names` are one of the `wanted` texts."""
    return to_numpy(pc.is_in(names, from_texts(wanted)))
