"""The fitted encoder: how each column becomes a block of numbers, as plain data."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from ..runtime.errors import InputError
from ..tables.formats.format import Format
from .balance import balance, is_content
from .embedding import Projection, embed
from .encoded import Features
from .matrices import side_by_side
from .numeric import Counts, Gaps, Measures, Numeric, fit_numeric, some_columns
from .source import Source
from .terms import Categories, Terms

NUMERIC = ("number", "date")

_PASSED_OVER = {
    "id": "passed over: an id",
    "ignore": "passed over: as asked",
    "result": "passed over: an earlier result",
    "empty": "passed over: empty",
    "constant": "passed over: the same in every row",
    "unshared": "passed over: no two rows share a value",
    "leak": "passed over: a copy of the labels",
}


class Part(NamedTuple):
    """One block of the matrix."""

    name: Hashable  # the column that it is made from; None for the numeric ones, side by side
    block: Numeric | Categories | Terms
    columns: np.ndarray | None = None  # which of those numbers, or of a vector's
    weight: float = 1.0

    def transform(self, values: Any) -> Any:
        chosen = values if self.columns is None else some_columns(values, self.columns)
        return self.weighted(self.block.transform(chosen))

    def weighted(self, block: Any) -> Any:
        return block if self.weight == 1 else block * np.float32(self.weight)


@dataclass(frozen=True, eq=False)
class Encoder:
    """All that was fitted to some rows. It holds none of them, and encodes any batch alike."""

    formats: Mapping[Hashable, Format] | None  # of the columns in use; None for a matrix
    numeric: tuple[Hashable, ...]  # the names of the numeric columns, or of a matrix's
    parts: tuple[Part, ...]
    projection: Projection
    report: Mapping[Hashable, str]  # each column that was given → how it is used

    @property
    def is_one_block(self) -> bool:
        """Whether it is a bag of words, an embedding or measures, and not a mix."""
        return len(self.parts) == 1 and isinstance(self.parts[0].block, Terms | Counts | Measures)

    @property
    def in_one_unit(self) -> bool:
        """Whether it is one block whose columns are alike, and not measures of several things."""
        return self.is_one_block and getattr(self.parts[0].block, "in_one_unit", True)

    @cached_property
    def names(self) -> list[str]:
        """A phrase for each column of the matrix, such as "state is 'ohio'"."""
        return [name for part in self.parts for name in self._names(part)] or ["nothing"]

    def _names(self, part: Part) -> Iterator[str]:
        if isinstance(part.block, Categories | Terms):
            verb = "is" if isinstance(part.block, Categories) else "has"
            return (f"{part.name} {verb} {term!r}" for term in part.block.vocabulary)
        assert part.columns is not None
        suffix = " is missing" * isinstance(part.block, Gaps)
        if part.name is None:
            return (f"{self.numeric[at]}{suffix}" for at in part.columns)
        return (f"{part.name}[{at}]{suffix}" for at in part.columns)


def encode(
    source: Source, fitted: Encoder | None = None, leaks: Collection[Hashable] = ()
) -> Features:
    """The rows of `source` by a `fitted` encoder, else by a new one that leaves out the `leaks`."""
    if not len(source):
        raise InputError("the features have no rows")
    if fitted is None:
        return _fit(source, leaks)
    _check_same_shape(source, fitted)
    values = _read(source, fitted.formats)
    values[None] = _numbers(source, values, fitted.numeric)
    matrix = _matrix([part.transform(values[part.name]) for part in fitted.parts], len(source))
    return Features(fitted, matrix, embed(matrix, fitted.projection), source, values)


def _fit(source: Source, leaks: Collection[Hashable]) -> Features:
    formats = {n: f for n, f in source.formats.items() if f.kind not in _PASSED_OVER}
    uses = {name: found.kind for name, found in source.formats.items()}
    uses |= dict.fromkeys(leaks, "leak")
    values = _read(source, {name: f for name, f in formats.items() if name not in leaks})
    uses |= {name: why for name in values if (why := _why_useless(values[name]))}
    numeric = tuple(name for name in values if uses[name] in NUMERIC)
    if source.matrix is not None:
        numeric = tuple(f"column {at}" for at in range(source.matrix.shape[1]))

    fitted: list[tuple[Part, Any]] = []
    for name in (name for name in values if uses[name] not in (*NUMERIC, *_PASSED_OVER)):
        own = _fit_column(name, uses[name], values[name])
        fitted += own
        uses[name] = uses[name] if own else "unshared"
    values[None] = numbers = _numbers(source, values, numeric)
    if numeric:
        fitted += _fit_numeric(None, numbers, np.array([name not in leaks for name in numeric]))
    weights = balance(
        [cells for _, cells in fitted],
        [part.name is not None and is_content(part.block, values[part.name]) for part, _ in fitted],
        [isinstance(part.block, Measures) for part, _ in fitted],
    )
    parts = tuple(part._replace(weight=w) for (part, _), w in zip(fitted, weights, strict=True))
    blocks = [part.weighted(cells) for part, (_, cells) in zip(parts, fitted, strict=True)]

    matrix = _matrix(blocks, len(source))
    embedding = embed(matrix)
    kept = {name: found for name, found in formats.items() if uses[name] not in _PASSED_OVER}
    report = _report(uses, parts, numeric, source.matrix is not None)
    encoder = Encoder(
        kept if source.matrix is None else None, numeric, parts, embedding.projection, report
    )
    return Features(encoder, matrix, embedding, source, values)


def _read(source: Source, formats: Mapping[Hashable, Format] | None) -> dict[Hashable, Any]:
    return {name: found.read(source.cells(name)) for name, found in (formats or {}).items()}


def _numbers(source: Source, values: dict[Hashable, Any], names: tuple[Hashable, ...]) -> Any:
    """The numeric columns as one matrix, since many of them may be one bag of words."""
    if source.matrix is not None:
        return source.numbers()
    numbers = np.empty((len(source), len(names)), order="F")
    for at, name in enumerate(names):
        numbers[:, at] = values[name]
        values[name] = numbers[:, at]
    return numbers


def _matrix(blocks: list[Any], n_rows: int) -> Any:
    """With no blocks, a column that says nothing, so that no later step need ask."""
    return side_by_side(blocks or [np.zeros((n_rows, 1), np.float32)])


def _why_useless(values: Any) -> str | None:
    """A flag is often given only where it is true, so gaps make a second value."""
    if isinstance(values, np.ndarray):
        is_empty, is_constant = np.isnan(values).all(), (values == values[0]).all()
    else:
        is_empty = values.null_count == len(values)
        is_constant = not hasattr(values, "flatten") and len(pc.unique(values)) == 1
    return "empty" if is_empty else "constant" if is_constant else None


def _fit_column(name: Hashable, kind: str, values: Any) -> list[tuple[Part, Any]]:
    if kind == "vector":
        return _fit_numeric(name, values, np.ones(values.shape[1], bool))
    if kind == "category":
        categories = Categories.fit(values)
        part, block = Part(name, categories), categories.transform(values)
    else:
        terms, block = Terms.fit_transform(values, kind)
        part = Part(name, terms)
    return [(part, block)] if block.shape[1] else []


def _fit_numeric(name: Hashable, values: Any, usable: np.ndarray) -> list[tuple[Part, Any]]:
    parts = [Part(name, block, columns) for columns, block in fit_numeric(values, usable)]
    # A vector is missing as a whole, so its entries' gaps would all say the same.
    parts = [part for part in parts if name is None or not isinstance(part.block, Gaps)]
    return [(part, part.transform(values)) for part in parts]


def _report(
    uses: dict[Hashable, str],
    parts: tuple[Part, ...],
    numeric: tuple[Hashable, ...],
    is_matrix: bool,
) -> dict[Hashable, str]:
    report = {name: _PASSED_OVER.get(use, use) for name, use in uses.items()}
    groups = [part for part in parts if part.name is None and not isinstance(part.block, Gaps)]
    if is_matrix:
        used_as = " and ".join(part.block.used_as for part in groups) or "passed over"
        return {f"columns 0 to {len(numeric) - 1}": used_as} | report
    for part in groups:
        names = (numeric[at] for at in np.asarray(part.columns))
        report |= {name: part.block.used_as for name in names if uses[name] == "number"}
    return report


def _check_same_shape(source: Source, fitted: Encoder) -> None:
    width = None if source.matrix is None else source.matrix.shape[1]
    fitted_width = len(fitted.numeric) if fitted.formats is None else None
    if width != fitted_width:
        were, are = (
            f"a matrix of {w:,} columns" if w else "a table" for w in (fitted_width, width)
        )
        raise InputError(f"the fitted features were {were}, but these are {are}")
