"""Columns of node names, turned into numbers."""

import unicodedata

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
    """One form for the two ways in which Unicode writes an accent."""
    return unicodedata.normalize("NFC", name)


def number_names(table: Table, first: int, second: int) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The names in two columns in order of appearance, and each cell's position among them."""
    ends = table.columns[first], table.columns[second]
    if all(end.type in (pa.int32(), pa.int64()) and not end.null_count for end in ends):
        values, numbers = number_values(*(end.cast(pa.int64()) for end in ends))
        return as_text(values).to_pylist(), numbers[0], numbers[1]
    values, numbers = number_values(*map(as_text, ends))
    texts = values.to_pylist()
    if pc.any(pc.match_substring_regex(values, _NEEDS_TIDYING)).as_py():
        tidied = [tidy(text, table) for text in texts]
        kept: dict[str, tuple[int, str]] = {}
        places = [kept.setdefault(same_text(text), (len(kept), text))[0] for text in tidied]
        numbers, texts = np.array(places, np.int32)[numbers], [text for _, text in kept.values()]
    return texts, numbers[0], numbers[1]
