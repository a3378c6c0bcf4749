"""Columns of ids, turned into numbers."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..files.escaping import unescape
from ..runtime.errors import InputError
from .arrow import from_numpy, from_texts
from .formats.cells import SHORTENED, same_text, without_point
from .grid import Grid, as_text, with_integers
from .numbering import number_values

_ROUNDED = r"^\d[.,]\d+E\+\d\d$"
_NEEDS_TIDYING = rf"^[\s']|\s$|[^\x00-\x7f]|\.0+$|^{SHORTENED}$|{_ROUNDED}"


class Ids(NamedTuple):
    texts: Any  # an Arrow array of the different ids; "" stands for a gap
    numbers: np.ndarray  # where the id of each cell is among them
    objects: list[Any] | None = None  # the ids as a frame has them

    @property
    def names(self) -> list[Any]:
        return self.texts.to_pylist() if self.objects is None else self.objects


def number_ids(grid: Grid, first: int, second: int) -> Ids:
    """The ids in two columns, with a row of ``numbers`` for each. A file's are in its order."""
    ends = grid.columns[first], grid.columns[second]
    if grid.is_frame:
        return _number_objects(*ends)
    if all(end.type in (pa.int32(), pa.int64()) and not end.null_count for end in ends):
        values, numbers = number_values(*(end.cast(pa.int64()) for end in ends))
        return Ids(as_text(values), numbers)
    values, numbers = number_values(*map(as_text, ends))
    merged = merge_spellings(values, grid.is_delimited, grid.options.ignore_case)
    return Ids(values, numbers) if merged is None else Ids(merged.texts, merged.numbers[numbers])


def _number_objects(first: Any, second: Any) -> Ids:
    import pandas as pd

    ends = [with_integers(first), with_integers(second)]
    if ends[0].dtype != ends[1].dtype:
        ends = [cells.astype(object) for cells in ends]  # pandas would turn integers into floats
    if sorted(pd.api.types.infer_dtype(cells) for cells in ends) == ["integer", "string"]:
        # As when one id in a CSV file was not a number.
        texts = [cells.astype(object).map(str, na_action="ignore") for cells in ends]
        ends = texts if texts[0].dropna().isin(texts[1]).any() else ends
    try:
        codes, names = pd.factorize(pd.concat(ends, ignore_index=True))
    except TypeError as error:
        raise InputError(f"a cell cannot be the name of a node ({error})") from None
    objects = [*names.tolist(), None]
    if pd.api.types.infer_dtype(names) not in ("integer", "string"):  # a tuple is no list
        names = [name if isinstance(name, str) else "object" for name in objects[:-1]]
    texts = pa.concat_arrays([as_text(names), from_texts([""])])
    return Ids(texts, (codes % len(objects)).astype(np.int32).reshape(2, -1), objects)


def merge_spellings(values: Any, escaped: bool, ignore_case: bool | None) -> Ids | None:
    """One id for the `values` that mean the same; None if there is nothing to change."""
    if not ignore_case and not pc.any(pc.match_substring_regex(values, _NEEDS_TIDYING)).as_py():
        return None
    if rounded := values.filter(pc.match_substring_regex(values, _ROUNDED))[:1].to_pylist():
        raise InputError(
            f"the id {rounded[0]!r} is a long number that a spreadsheet has rounded, so different "
            "nodes may now have one id; export the ids again, as text"
        )
    tidied = [unescape(text.strip()) if escaped else text.strip() for text in values.to_pylist()]
    if _has_two_spellings(tidied):
        tidied = list(map(without_point, tidied))
    keys = (same_text(text.lower() if ignore_case else text) for text in tidied)
    kept: dict[str, tuple[int, str]] = {}
    places = [
        kept.setdefault(key, (len(kept), text))[0] for key, text in zip(keys, tidied, strict=True)
    ]
    return Ids(from_texts(text for _, text in kept.values()), np.array(places, np.int32))


def _has_two_spellings(names: list[str]) -> bool:
    """Whether there are both 1 and 2.0, and no 2.1 to show that the point is part of a name."""
    with_point = [name for name in names if "." in name or "e+" in name]
    are_whole = all(without_point(name) != name for name in with_point)
    return bool(with_point) and are_whole and any(map(str.isdecimal, names))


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
