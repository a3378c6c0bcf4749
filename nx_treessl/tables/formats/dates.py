"""Dates and times of day, as seconds since 1970 in UTC.

A column has one order of day and month. Its cells may differ in all else, such as whether they
give a time, which is why no single `strptime` pattern is inferred.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import from_numpy, to_numpy
from .arrays import Distinct, as_floats, matches

ORDERS = ("mdy", "dmy", "ymd")
DAY = 86_400

_MONTHS = "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"
_NAME = f"(?:{'|'.join(_MONTHS)})[a-z]*"
_DATE = (
    rf"(?:[a-z]+,? )??(?P<first>\d{{4}}|\d\d?|{_NAME})[-/. ]+(?P<second>\d\d?|{_NAME})"
    r"(?:(?:st|nd|rd|th)?[-/., ]+(?P<third>\d{4}|\d\d?))?"
)
_TIME = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<seconds>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?P<zone_hours>[-+]\d\d):?(?P<zone_minutes>\d\d)?)?"
)
_MOMENT = rf"^(?:{_DATE})?(?:(?:^|,? +|t)(?:{_TIME}))?$"
_MONTH_AND_YEAR = rf"^(\d\d?|{_NAME})[-/ ](\d{{4}})$"
_TICKS = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
_CENTURY_TURNS = 69  # as in strptime, 68 is 2068 and 69 is 1969


def seconds_of(array: Any) -> np.ndarray:
    """Arrow's dates, times or durations."""
    if pa.types.is_date(array.type):
        array = array.cast(pa.timestamp("ms"))
    ticks = array.view(pa.int32() if array.type.bit_width == 32 else pa.int64())
    return as_floats(ticks) / _TICKS[array.type.unit]


def parse_dates(texts: Any, order: str) -> np.ndarray:
    """The moment that each text is, or NaN. `order` is one of `ORDERS`, or a strptime pattern."""
    if order not in ORDERS:
        return seconds_of(pc.strptime(texts, order, "s", error_is_null=True))
    texts = pc.replace_substring_regex(pc.utf8_lower(texts), _MONTH_AND_YEAR, r"\2-\1")
    parts = pc.extract_regex(texts, _MOMENT)
    is_moment = to_numpy(parts.is_valid())
    parts = parts.filter(from_numpy(is_moment))

    def field(name: str, read: Callable[[str], float] = _number) -> np.ndarray:
        cells = Distinct.of(parts.field(name))
        return cells.by_row(np.array(list(map(read, cells.texts.to_pylist())), float))

    hour, is_pm = field("hour"), field("half", "pm".__eq__)
    hour = np.where(np.isnan(is_pm), hour, hour % 12 + 12 * is_pm)
    zone_sign = field("zone_hours", lambda text: -1 if text[0] == "-" else 1)
    clock = [3600 * (hour - np.nan_to_num(field("zone_hours"))), 60 * field("minute")]
    clock += [field("seconds"), -60 * zone_sign * field("zone_minutes")]
    days = np.where(np.isnan(field("first")), 0 * hour, _days(field, order))
    seconds = np.full(len(texts), np.nan)
    seconds[is_moment] = DAY * days + np.nansum(clock, axis=0)
    return seconds


def day_orders(cells: Distinct) -> list[str]:
    """The order in which most cells are dates, or two if they tie and would sort them otherwise."""
    if not matches(cells.texts, r"^\d\d?[-/. ]").any():
        return ["mdy"]
    days = Distinct.of(pc.replace_substring_regex(cells.texts, r",?[ T]+\d\d?:.*", ""))
    mdy, dmy = (parse_dates(days.texts, order) for order in ("mdy", "dmy"))
    if lead := cells.share(np.isnan(days.by_row(dmy))) - cells.share(np.isnan(days.by_row(mdy))):
        return ["mdy" if lead > 0 else "dmy"]
    if matches(cells.texts, r"^\d\d?\.").any():  # nobody writes the month first with points
        return ["dmy"]
    return ["mdy", "dmy"] if (np.diff(dmy[np.argsort(mdy)]) < 0).any() else ["mdy"]


def _number(text: str) -> float:
    return _MONTHS.index(text[:3]) + 1 if text.isalpha() else float(text)


def _days(field: Callable[..., np.ndarray], order: str) -> np.ndarray:
    """Days since 1970. A year of four digits or a month's name settles a cell's own order."""
    first, second, third = field("first"), field("second"), field("third")
    named_first, named_second = (field(name, str.isalpha) == 1 for name in ("first", "second"))
    long_first = (field("first", len) == 4) & ~named_first
    year_first = long_first | ((order == "ymd") & (field("third", len) <= 2))
    month_first = ~year_first & (named_first | ((order == "mdy") & ~named_second))
    year = np.where(year_first, first, np.where(field("third", len) > 1, third, np.nan))
    year += np.where(year < 100, np.where(year < _CENTURY_TURNS, 2000, 1900), 0)
    month = np.where(month_first, first, second)
    # "2024-01" is a month, but "2024.01" is a number and is read as one first.
    day = np.where(year_first, np.nan_to_num(third, nan=1), np.where(month_first, second, first))
    is_month = np.isfinite(year) & (month >= 1) & (month <= 12)
    months = np.where(is_month, 12 * (year - 1970) + month - 1, 0).astype(np.int64)
    start, end = ((months + k).astype("M8[M]").astype("M8[D]").astype(np.int64) for k in (0, 1))
    return np.where(is_month & (day >= 1) & (day <= end - start), start + day - 1, np.nan)
