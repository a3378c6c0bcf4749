"""A column's format, from all its cells in any order, or as the person states it."""

import re
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...runtime.errors import Choice, InputError, Option, ask
from ..arrow import to_numpy
from .arrays import Distinct, as_array, decoded, is_list, is_numeric, is_text, matches
from .dates import ORDERS, day_orders, parse_dates
from .format import Format
from .gaps import Missing, missing_markers
from .lists import BRACKETED, as_tags, as_vectors, lengths, split_items, split_numbers
from .numbers import commonest_unit, likeliest_mark, parse_numbers, read_numbers

FORMATS = ("number", "date", "category", "text", "list", "vector", "id", "ignore")

# Whole numbers do not show whether they measure or name, so there the column's name decides.
_CODE_NAME = re.compile(
    r"(^|[^a-z])(id|uid|uuid|guid|key|index|unnamed|code|zip|zipcode|postcode|fips)([^a-z]|$)"
)
_STATING = Option("columns")
_NEARLY_ALL = 0.9
_FEW_VALUES = 12  # so few are categories even in a tiny table
_FEW_FILLERS = 3  # spellings such as "unknown" and "-", which may fill any share of a column
_MOST_WORDS_IN_TAG = 3


def infer_format(
    column: Any,
    stated: str | Format | None = None,
    *,
    name: Hashable = "",
    missing: Missing = None,
    decimal: str | None = None,
) -> Format:
    """The format of a column. What `stated` leaves open is inferred."""
    if isinstance(stated, Format):
        return stated
    given = as_array(column)
    array = decoded(given)
    cells = Distinct.of(array if is_text(array) else pa.nulls(0))
    base = Format("empty", gaps=missing_markers(missing))
    if not (is_numeric(array) or is_list(array) or pa.types.is_temporal(array.type)):
        cells = cells if is_text(array) else Distinct.of(array)
        base = replace(base, gaps=cells.markers(missing))
        cells = cells.without(base.gaps)
    if stated is not None:
        return _as_stated(array, cells, base, str(stated), name, decimal)
    found = _inferred(array, cells, base, name, decimal)
    is_categorical = pa.types.is_dictionary(given.type) and found.kind == "number"
    return replace(base, kind="category") if is_categorical else found


def _inferred(
    array: Any, cells: Distinct, base: Format, name: Hashable, decimal: str | None
) -> Format:
    if is_numeric(array):
        return replace(base, kind=_kind_of_numbers(read_numbers(array), name))
    if pa.types.is_temporal(array.type):
        return replace(base, kind="date")
    if is_list(array):
        size = _commonest_length(array) if is_numeric(array.flatten()) else 0
        is_vector = size and _nearly_all((lengths(array) == size)[lengths(array) > 0])
        return replace(base, kind="vector", size=size) if is_vector else replace(base, kind="list")
    if not len(cells.texts):
        return base
    shapes = cells.shapes()

    def fit(parsed: np.ndarray) -> bool:
        return _fit(cells, ~np.isnan(parsed)[shapes.codes])

    has_digits = matches(shapes.texts, r"\d|(?i)^(true|false)$")[shapes.codes]
    are_codes = cells.share(matches(shapes.texts, r"^0\d+$")[shapes.codes]) > 1 - _NEARLY_ALL
    if _fit(cells, has_digits) and not are_codes:
        number = _number_format(cells, base, decimal)
        if fit(numbers := parse_numbers(shapes.texts, number.decimal, number.unit)):
            if not (numbers % 1 > 0).any():  # they may be ids or codes
                numbers = cells.by_row(parse_numbers(cells.texts, number.decimal, number.unit))
            return replace(number, kind=_kind_of_numbers(numbers, name))
        if fit(parse_dates(shapes.texts, "mdy")):
            return replace(base, kind="date", order=_order(cells, name))
        if size := _vector_size(cells):
            return replace(base, kind="vector", size=size)
    return replace(base, kind="list" if _are_lists(cells) else _kind_of_texts(cells, name))


def _nearly_all(is_so: np.ndarray) -> bool:
    return bool(is_so.mean() >= _NEARLY_ALL)


def _fit(cells: Distinct, fits: np.ndarray) -> bool:
    """Whether the texts that do not fit are a few odd cells, or fillers."""
    fitting, odd = int(fits.sum()), cells.counts[~fits]
    is_one_odd = odd.sum() == 1 and fitting > 1
    are_fillers = len(odd) <= _FEW_FILLERS and fitting > _FEW_VALUES
    return cells.share(fits) >= _NEARLY_ALL or is_one_odd or are_fillers


def _number_format(cells: Distinct, base: Format, decimal: str | None) -> Format:
    unit = commonest_unit(cells)
    return replace(base, kind="number", decimal=decimal or likeliest_mark(cells, unit), unit=unit)


def _order(cells: Distinct, name: Hashable) -> str:
    first, *others = day_orders(cells)
    if not others:
        return first
    choices = [
        Choice(f"the {part} first ({stated!r})", {"columns": {name: stated}})
        for part, stated in (("month", "date:mdy"), ("day", "date:dmy"))
    ]
    doubt = f"the dates in {name!r}, such as {cells.texts[0].as_py()!r}, could have"
    raise ask(doubt, choices, "state its format with ", _STATING)


def _is_named_as_code(name: Hashable) -> bool:
    return bool(_CODE_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()))


def _kind_of_numbers(numbers: np.ndarray, name: Hashable) -> str:
    numbers = numbers[~np.isnan(numbers)]
    if not len(numbers):
        return "empty"
    if len(numbers) < 2 or (numbers % 1).any():
        return "number"
    span = np.ptp(numbers)
    counts_rows = span == len(numbers) - 1 and len(numbers) > _FEW_VALUES
    is_code = _is_named_as_code(name) and (numbers.min(), span) != (0, 1)
    if not (is_code or counts_rows):
        return "number"
    if len(np.unique(numbers)) == len(numbers):
        return "id"
    return "category" if is_code else "number"


def _commonest_length(lists: Any) -> int:
    sizes = lengths(lists)
    return int(np.bincount(sizes[sizes > 0], minlength=1).argmax())


def _vector_size(cells: Distinct) -> int:
    """Their length, if the cells are vectors. Whole numbers are tags unless in brackets."""
    if not _fit(cells, matches(cells.texts, r"^\[|^[{(]?\s*-?\d*\.\d")):
        return 0
    lists = split_numbers(cells.texts)
    size = _commonest_length(lists)
    return size if size and _fit(cells, np.isfinite(as_vectors(lists, size)).all(axis=1)) else 0


def _are_lists(cells: Distinct) -> bool:
    """Whether the cells part into short items that come again, in other company."""
    is_marked = cells.share(matches(cells.texts, f"[;|]|{BRACKETED}")) > 1 - _NEARLY_ALL
    if not (is_marked or matches(cells.texts, ",").any()):
        return False
    lists = as_tags(split_items(cells.texts, ""))
    tags = lists.flatten()
    if not len(tags) or _mean_words(tags) > _MOST_WORDS_IN_TAG:
        return False
    most = lengths(lists) @ cells.counts if is_marked else len(cells.texts)
    return bool(len(pc.unique(tags)) < most / 2)


def _mean_words(texts: Any) -> float:
    return float(to_numpy(pc.count_substring(texts, " ")).mean()) + 1


def _kind_of_texts(cells: Distinct, name: Hashable) -> str:
    distinct, filled = len(pc.unique(pc.utf8_lower(cells.texts))), int(cells.counts.sum())
    are_sentences = distinct > _FEW_VALUES and _mean_words(cells.texts) > _MOST_WORDS_IN_TAG + 1
    if distinct < filled and distinct <= max(filled / 3, _FEW_VALUES) and not are_sentences:
        return "category"
    are_codes = cells.share(matches(cells.texts, r"^[!-~]*\d[!-~]*$")) >= _NEARLY_ALL
    if are_codes or (_is_named_as_code(name) and not are_sentences):
        return "id" if distinct == filled else "category"
    return "text"


def _as_stated(
    array: Any, cells: Distinct, base: Format, stated: str, name: Hashable, decimal: str | None
) -> Format:
    kind, _, detail = stated.partition(":")
    kind = kind.strip().lower()
    found = replace(base, kind=kind)
    if kind == "number" and detail in ("", ".", ","):
        found = _number_format(cells, base, detail or decimal)
    elif kind == "date" and (detail in ("", *ORDERS) or "%" in detail):
        found = replace(found, order=detail or _order(cells, name))
    elif kind == "list":
        found = replace(found, separator=detail)
    elif detail or kind not in FORMATS:
        raise InputError(
            _STATING,
            f" gives {name!r} the format {stated!r}, which is not one of {', '.join(FORMATS)}; "
            "a detail may follow, as in 'number:,', 'date:dmy', 'date:%Y%m%d' or 'list:|'",
        )
    elif kind == "vector":
        lists = array if is_list(array) else split_numbers(cells.texts)
        found = replace(found, size=max(_commonest_length(lists), 1))
    if kind in ("number", "date", "vector") and np.isnan(found.read(array)).all():
        for example in Distinct.of(array, base.gaps).texts[:1].to_pylist():
            raise InputError(
                _STATING,
                f" gives {name!r} the format {stated!r}, but none of its cells is written so; "
                f"the first is {example[:60]!r}",
            )
    return found
