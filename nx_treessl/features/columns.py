"""Each number, date and category as it was given, for trees and for explaining them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..tables.formats.dates import DAY
from .balance import EMBEDDING
from .encoded import Features
from .encoder import Encoder
from .matrices import NARROW, dense
from .terms import Categories

_DAYS = "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
_FIRST_WEEKDAY = 3  # 1970 began on a Thursday


class Column(NamedTuple):
    name: str
    kind: str  # "number", "date" (in seconds) or "category"
    values: np.ndarray  # by node, with NaN for a gap; a category's are places in `categories`
    categories: Sequence[str] = ()  # the commonest first

    def show(self, value: float) -> str:
        """One of its values, or a threshold between two, as a person would write it."""
        if self.kind == "category" and math.isfinite(value):
            return repr(self.categories[int(value)])
        return shown(value, self.kind)


def shown(value: float, kind: str) -> str:
    if not math.isfinite(value):
        return "missing"
    if kind == "date":
        moment = str(np.datetime64(round(value), "s")).replace("T", " ")
        return moment.removesuffix(" 00:00:00").removeprefix("1970-01-01 ")
    return f"{value:.2f}".rstrip("0").rstrip(".") if 1e3 <= abs(value) < 1e15 else f"{value:.6g}"


def kind_of(encoder: Encoder, at: int) -> str:
    """Of one of the numeric columns."""
    return encoder.formats[encoder.numeric[at]].kind if encoder.formats else "number"


def plain_columns(features: Features) -> list[Column]:
    encoder, found = features.encoder, list[Column]()
    numeric = [part for part in encoder.parts if part.name is None and part.columns is not None]
    few = (np.asarray(p.columns).tolist() for p in numeric if len(np.asarray(p.columns)) < NARROW)
    used = sorted({at for columns in few for at in columns})
    numbers = np.array(dense(features.values[None][:, used]).T, float, order="C")
    numbers[np.isinf(numbers)] = np.nan
    for at, values in zip(used, numbers, strict=True):
        name = encoder.numeric[at]
        if kind_of(encoder, at) == "date":
            found += _date_columns(str(name), values)
        else:
            found.append(Column(str(name), "number", values))
    for name, values in features.values.items():
        is_vector = name is not None and isinstance(values, np.ndarray) and values.ndim == 2
        if is_vector and name in (encoder.formats or ()) and values.shape[1] < EMBEDDING:
            entries = enumerate(values.T.astype(float))
            found += (Column(f"{name}[{at}]", "number", entry) for at, entry in entries)
    for part in encoder.parts:
        if isinstance(part.block, Categories):
            order = np.argsort(-part.block.counts, kind="stable")
            ranked = Categories(tuple(part.block.vocabulary[at] for at in order), order)
            codes = ranked.codes(features.values[part.name])
            found.append(Column(str(part.name), "category", codes, ranked.vocabulary))
    return found


def _date_columns(name: str, seconds: np.ndarray) -> Iterator[Column]:
    """A threshold on a moment cannot say "at night" or "at weekends"."""
    yield Column(name, "date", seconds)
    yield Column(f"the hour of {name}", "number", seconds % DAY // 3600)
    yield Column(f"the day of {name}", "category", (seconds // DAY + _FIRST_WEEKDAY) % 7, _DAYS)
