"""Numeric columns as blocks: measures, flags, counts of words, and gaps."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from .matrices import NARROW, WIDE, canonical, dense, sampled

_MOST_DENSITY_OF_WORDS = 0.4
_COMMON_WORD = 10  # it may come so many times as often in a row as any rare one
_MOSTLY_FLAGS = 0.75
_COMPARABLE = 5  # columns are in one unit if the widest range is within this of a narrow one
_SKEWED = 2.0
_OUTLIER = 4.0  # standard deviations, beyond which a value says nothing more
_TELLING_GAPS = 0.02  # if so many rows lack a number, that is worth a column of its own
_ROWS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Measures:
    """Standardized columns. Long tails are pulled in, and a gap is the column's mean."""

    used_as: ClassVar[str] = "number"

    in_one_unit: bool  # as pixels or an embedding are; they then share one spread
    middle: np.ndarray
    tail: np.ndarray  # how far from the middle a skewed column's tail starts; else 0
    mean: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, values: Any) -> Self:
        is_wide = values.shape[1] >= WIDE
        sample = dense(sampled(values, _ROWS_AT_ONCE) if is_wide else values).astype(np.float64)
        sample[~np.isfinite(sample)] = np.nan
        sample[0, np.isnan(sample).all(axis=0)] = 0
        one_unit = is_wide and in_one_unit(sample)
        middle, tail = np.zeros((2, sample.shape[1]))
        for at in () if one_unit else np.flatnonzero(np.abs(_skewness(sample)) > _SKEWED):
            middle[at] = np.nanmedian(sample[:, at])
            distances = np.abs(sample[:, at] - middle[at])
            tail[at] = np.median(distances[distances > 0])
        _pull_in(sample, middle, tail)
        mean, spread = np.nanmean(sample, axis=0), np.nanstd(sample, axis=0)
        spread[np.nanmin(sample, axis=0) == np.nanmax(sample, axis=0)] = 0  # not its rounding
        if one_unit:
            spread[:] = np.sqrt(np.mean(spread**2))
        return cls(one_unit, middle, tail, mean, np.where(spread > 0, spread, np.inf))

    def transform(self, values: Any) -> np.ndarray:
        block = np.empty(values.shape, np.float32)
        for start in range(0, len(block), _ROWS_AT_ONCE):  # in parts, to spare memory
            rows = slice(start, start + _ROWS_AT_ONCE)
            part = dense(values[rows]).astype(np.float64)
            part[np.isinf(part)] = np.nan
            _pull_in(part, self.middle, self.tail)
            part -= self.mean
            part /= self.spread
            part[np.isnan(part)] = 0
            block[rows] = part if self.in_one_unit else part.clip(-_OUTLIER, _OUTLIER)
        return block


def in_one_unit(values: np.ndarray) -> bool:
    """Whether the columns' ranges are alike, as those of pixels or of an embedding are."""
    ranges = np.fmax.reduce(values).astype(float) - np.fmin.reduce(values)
    ranges = ranges[ranges > 0]
    return not len(ranges) or bool(ranges.max() <= _COMPARABLE * np.quantile(ranges, 0.25))


def _skewness(values: np.ndarray) -> np.ndarray:
    centred = values - np.nanmean(values, axis=0)
    centred /= np.maximum(np.nanmax(np.abs(centred), axis=0), 1e-300)
    squares = centred * centred
    return np.nanmean(squares * centred, axis=0) / (np.nanmean(squares, axis=0) ** 1.5 + 1e-300)


def _pull_in(values: np.ndarray, middle: np.ndarray, tail: np.ndarray) -> None:
    at = np.flatnonzero(tail)
    values[:, at] = np.arcsinh((values[:, at] - middle[at]) / tail[at])


@dataclass(frozen=True)
class Flags:
    """Columns of 0 and 1, left as they are. Standardized, rare ones would swamp the rest."""

    used_as: ClassVar[str] = "flag"

    def transform(self, values: Any) -> np.ndarray:
        return (dense(values) > 0).astype(np.float32)


@dataclass(frozen=True)
class Gaps:
    used_as: ClassVar[str] = "gap"

    def transform(self, values: Any) -> np.ndarray:
        return np.isnan(dense(values)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Counts:
    """Counts of many terms, as TF-IDF rows of length 1."""

    used_as: ClassVar[str] = "word count"

    idf: np.ndarray
    is_damped: bool  # whether a count's logarithm is taken

    @classmethod
    def fit(cls, values: Any) -> Self:
        counts = canonical(values)
        rows_with = np.bincount(counts.indices, minlength=counts.shape[1])
        idf = np.log((1 + counts.shape[0]) / (1 + rows_with)) + 1
        are_counts = counts.nnz > 0 and counts.data.min() > 0 and counts.data.max() > 1
        return cls(idf.astype(np.float32), bool(are_counts))

    def transform(self, values: Any) -> sp.csr_array:
        counts = canonical(values)
        data = np.log1p(np.abs(counts.data)) if self.is_damped else counts.data
        data = data * self.idf[counts.indices]
        sizes = np.diff(counts.indptr)
        squares = np.add.reduceat(data * data, counts.indptr[:-1][sizes > 0])
        data /= np.sqrt(squares).repeat(sizes[sizes > 0])
        return sp.csr_array((data, counts.indices, counts.indptr), counts.shape)


Numeric = Measures | Flags | Gaps | Counts


class _Profile(NamedTuple):
    """Of each column."""

    lowest: np.ndarray
    highest: np.ndarray
    density: np.ndarray
    gaps: np.ndarray
    is_flag: np.ndarray


def fit_numeric(values: Any, usable: np.ndarray) -> list[tuple[np.ndarray, Numeric]]:
    """The `usable` columns of a matrix in groups, each with the block that suits it."""
    profile = _profile(values)
    are_words = _word_columns(values, profile, usable)
    are_flags = usable & profile.is_flag & ~are_words
    are_measures = usable & ~(are_words | are_flags)
    ranges = np.stack([profile.lowest, profile.highest])[:, are_measures]
    if are_measures.sum() >= max(WIDE, 4 * are_flags.sum()) and in_one_unit(ranges):
        are_measures, are_flags = are_measures | are_flags, np.zeros_like(are_flags)  # faint pixels
    have_gaps = usable & ~are_words & (profile.gaps >= _TELLING_GAPS) & (usable.sum() < NARROW)
    groups: list[tuple[np.ndarray, Any]] = [
        (are_words, Counts.fit),
        (are_measures, Measures.fit),
        (are_flags, lambda _: Flags()),
        (have_gaps, lambda _: Gaps()),
    ]
    found = ((np.flatnonzero(are_so), fit) for are_so, fit in groups if are_so.any())
    return [(columns, fit(some_columns(values, columns))) for columns, fit in found]


def some_columns(values: Any, columns: np.ndarray) -> Any:
    return values if len(columns) == values.shape[1] else values[:, columns]


def _profile(values: Any) -> _Profile:
    n, width = values.shape
    if sp.issparse(values):
        lowest, highest = np.zeros((2, width))
        np.fmin.at(lowest, values.indices, values.data.astype(float))
        np.fmax.at(highest, values.indices, values.data.astype(float))
        cells = values.data != 0, values.data == 1, np.isnan(values.data)
        nonzero, ones, gaps = (np.bincount(values.indices[c], minlength=width) for c in cells)
    else:
        lowest, highest = np.fmin.reduce(values).astype(float), np.fmax.reduce(values).astype(float)
        nonzero, ones = np.count_nonzero(values, axis=0), (values == 1).sum(axis=0)
        gaps = np.isnan(values).sum(axis=0)
    return _Profile(lowest, highest, (nonzero - gaps) / n, gaps / n, nonzero == ones + gaps)


def _word_columns(values: Any, profile: _Profile, usable: np.ndarray) -> np.ndarray:
    """The columns that make up a bag of words, and not those beside it, nor dummies."""
    is_rare = usable & (profile.density <= _MOST_DENSITY_OF_WORDS)
    is_rare &= sp.issparse(values) | ~(profile.lowest < 0)
    if not is_rare.any():
        return is_rare
    are_flags, are_counted = usable & profile.is_flag, not profile.is_flag[is_rare].all()
    words = is_rare | are_flags
    if are_counted and sp.issparse(values):
        words = usable
    elif are_counted or is_rare.sum() >= NARROW:  # a common word is missing from some row too
        most = _COMMON_WORD * np.nan_to_num(profile.highest[is_rare]).max()
        words |= usable & (profile.lowest == 0) & (profile.density < 1) & (profile.highest <= most)
    if words.sum() < WIDE or profile.density[words].mean() > _MOST_DENSITY_OF_WORDS:
        return np.zeros_like(words)
    if words.sum() < NARROW and are_flags.sum() >= _MOSTLY_FLAGS * words.sum():
        # Dummies stand beside other columns, or else each row has as many as any other.
        totals = (some_columns(values, np.flatnonzero(words)) > 0).sum(axis=1)
        if (usable & ~are_flags).any() or totals.min() == totals.max():
            return np.zeros_like(words)
    return words
