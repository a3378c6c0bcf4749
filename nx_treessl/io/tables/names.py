"""Columns of node names, turned into numbers."""

import unicodedata
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..escaping import unescape
from .numbering import number_values
from .table import Table, as_text

_NEEDS_TIDYING = r"^[\s']|\s$|[^\x00-\x7f]"


def tidy(cell: str, table: Table) -> str:
    """A name without the spaces around it, or the escape that a CSV export gave it."""
    return unescape(cell.strip()) if "delimiter" in table.report else cell.strip()


def same_text(name: str) -> str:
    """One form for texts that look the same: the two ways to write an accent, or a space."""
    return unicodedata.normalize("NFC", name).replace("\xa0", " ")


def number_names(
    table: Table, first: int, second: int, ignore_case: bool | None
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The names in two columns in order of appearance, and each cell's position among them."""
    ends = table.columns[first], table.columns[second]
    if all(end.type in (pa.int32(), pa.int64()) and not end.null_count for end in ends):
        values, numbers = number_values(*(end.cast(pa.int64()) for end in ends))
        return as_text(values).to_pylist(), numbers[0], numbers[1]
    values, numbers = number_values(*map(as_text, ends))
    texts = values.to_pylist()
    if ignore_case or pc.any(pc.match_substring_regex(values, _NEEDS_TIDYING)).as_py():
        tidied = [tidy(text, table) for text in texts]
        keys = (same_text(text.lower() if ignore_case else text) for text in tidied)
        kept: dict[str, tuple[int, str]] = {}
        places = [
            kept.setdefault(key, (len(kept), text))[0]
            for key, text in zip(keys, tidied, strict=True)
        ]
        numbers, texts = np.array(places, np.int32)[numbers], [text for _, text in kept.values()]
        values = pa.array(texts, pa.string())
    if ignore_case is None and (twins := _case_twins(values)):
        table.report["note"] = (
            f"{twins[0]!r} and {twins[1]!r} differ only in letter case and are read as two nodes; "
            "set ignore_case= to True if such names are one node, or False if they are two"
        )
    return texts, numbers[0], numbers[1]


def _case_twins(names: Any) -> list[str]:
    lowered = pc.utf8_lower(names)
    if lowered.equals(names):
        return []
    numbers = number_values(lowered, lowered)[1][0]
    repeats = np.flatnonzero(numbers != np.arange(len(names)))[:1]
    return names.take([*numbers[repeats], *repeats]).to_pylist() if len(repeats) else []
