"""A column's format: plain data that reads any batch of its cells in the same way."""

import unicodedata
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import from_texts, to_numpy
from .arrays import Distinct, as_array, decoded, is_list
from .dates import parse_dates, seconds_of
from .gaps import missing_markers
from .lists import as_tags, as_vectors, split_items, split_numbers
from .numbers import read_numbers


@dataclass(frozen=True)
class Format:
    """What a column holds, and how it is written.

    Attributes
    ----------
    kind : str
        "number", "date", "category", "text", "list", "vector", "id", "ignore" or "empty".
    decimal, unit : str
        A number's decimal mark, and what follows its digits.
    order : str
        A date's order, such as "dmy", or its `strptime` pattern.
    separator : str
        What parts a list's items; by default any of ``;``, ``|`` and ``,``.
    size : int
        A vector's length.
    gaps : frozenset of str
        The texts that mean an empty cell.
    """

    kind: str
    decimal: str = "."
    unit: str = ""
    order: str = "mdy"
    separator: str = ""
    size: int = 0
    gaps: frozenset[str] = missing_markers(None)

    def __str__(self) -> str:
        """As a person would state it."""
        details = {"number": self.decimal, "date": self.order, "list": self.separator}
        return f"{self.kind}:{details[self.kind]}" if details.get(self.kind) else self.kind

    def read(self, column: Any) -> Any:
        """The values of these cells. One that does not fit the format is a gap.

        Parameters
        ----------
        column : array-like
            A column of pandas, polars, Arrow or NumPy, or a list.

        Returns
        -------
        ndarray or pyarrow.Array
            Floats for numbers, for dates (in seconds) and for vectors (a row each), with NaN for
            gaps. Else Arrow texts in lower case, or lists of them, with nulls for gaps.
        """
        array = decoded(as_array(column))
        if self.kind == "number":
            numbers = read_numbers(array, self.decimal, self.unit)
            if stated := self.gaps - missing_markers(None):  # such as -999
                numbers[Distinct.of(array, stated).codes < 0] = float("nan")
            return numbers
        if self.kind == "date" and pa.types.is_temporal(array.type):
            return seconds_of(array)
        if self.kind in ("list", "vector") and is_list(array):
            return as_tags(array) if self.kind == "list" else as_vectors(array, self.size)
        cells = Distinct.of(array, self.gaps)
        return cells.by_row(self._parsed(cells.texts))

    def _parsed(self, texts: Any) -> Any:
        if self.kind == "date":
            return parse_dates(texts, self.order)
        if self.kind == "vector":
            return as_vectors(split_numbers(texts), self.size)
        if self.kind == "list":
            return as_tags(split_items(texts, self.separator))
        # Without the differences that typing brings, and that pandas gives to codes beside gaps.
        if not to_numpy(pc.string_is_ascii(texts)).all():  # PyArrow 18 does not compose accents
            texts = from_texts(unicodedata.normalize("NFKC", text) for text in texts.to_pylist())
        texts = pc.utf8_lower(texts)
        return pc.replace_substring_regex(texts, r"^(-?\d+)\.0+$", r"\1")
