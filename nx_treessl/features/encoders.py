"""From columns to blocks of numbers. A block's rows vary about as much as one standard column.

Each encoder is fitted when it is made, and can then `transform` other rows.
"""

import re
from collections.abc import Hashable, Sequence
from typing import Any, Protocol

import numpy as np
import scipy.sparse as sp

WIDE = 50  # this many numeric columns are a bag of words or an embedding, not separate measures

_MOST_TERMS = 30_000
_MOST_DENSITY_OF_WORDS = 0.4
_COMPARABLE = 5  # columns are in one unit if the widest range is within this of a narrow one
_SKEWED = 2.0
_OUTLIER = 4.0  # standard deviations, beyond which a value says nothing more
_FITTED_ROWS = 100_000
_SHORT_TEXT = 60  # characters; in names, parts of words tell more than whole words do
# Chinese and Japanese are written without spaces, so each character is a term.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")


class Encoder(Protocol):
    used_as: str
    names: list[str]  # a phrase for each column of the block

    def transform(self, values: Any) -> Any:
        """A float32 block, sparse or dense, with a row for each of `values`."""


def numeric_encoder(names: Sequence[Hashable], values: Any) -> Encoder:
    """The encoder for a matrix of numbers, sparse or dense, with NaN for gaps."""
    if values.shape[1] >= WIDE:
        sample = values[:: len(values) // 2000 + 1] if isinstance(values, np.ndarray) else None
        if sample is None or (
            not (sample < 0).any() and (sample > 0).mean() <= _MOST_DENSITY_OF_WORDS
        ):
            return Counts(names, values)
    return Numbers(names, values)


class Numbers:
    """Standardized columns. Long tails are pulled in, and a gap is the column's mean."""

    used_as = "number"

    def __init__(self, names: Sequence[Hashable], values: Any) -> None:
        self.names = list(map(str, names))
        sample = _dense(values[:: values.shape[0] // _FITTED_ROWS + 1]).astype(np.float64)
        sample = np.where(np.isfinite(sample), sample, np.nan)
        sample[0, np.isnan(sample).all(axis=0)] = 0
        self._in_one_unit = sample.shape[1] >= WIDE and in_one_unit(sample)
        self._tail_scale = np.zeros(sample.shape[1]) if self._in_one_unit else _tail_scale(sample)
        self._middle = np.nanmedian(sample, axis=0) if self._tail_scale.any() else 0.0
        sample = self._pulled_in(sample)
        self._mean, spread = np.nanmean(sample, axis=0), np.nanstd(sample, axis=0)
        if self._in_one_unit:
            spread = np.full_like(spread, np.sqrt(np.mean(spread**2)))
        self._spread = np.where(spread > 0, spread, np.inf)

    def transform(self, values: Any) -> np.ndarray:
        block = np.empty(values.shape, np.float32)
        for start in range(0, len(block), _FITTED_ROWS):  # in parts, to spare memory
            rows = slice(start, start + _FITTED_ROWS)
            part = self._pulled_in(_dense(values[rows])) - self._mean
            part /= self._spread
            part[~np.isfinite(part)] = 0
            block[rows] = part if self._in_one_unit else part.clip(-_OUTLIER, _OUTLIER)
        return block

    def _pulled_in(self, values: np.ndarray) -> np.ndarray:
        if not (skewed := self._tail_scale > 0).any():
            return values
        squashed = np.arcsinh((values - self._middle) / np.where(skewed, self._tail_scale, 1))
        return np.where(skewed, squashed, values)


def in_one_unit(values: np.ndarray) -> bool:
    """Whether the columns' ranges are alike, as those of pixels or of an embedding are."""
    ranges = np.nanmax(values, axis=0) - np.nanmin(values, axis=0)
    ranges = ranges[ranges > 0]
    return not len(ranges) or bool(ranges.max() <= _COMPARABLE * np.quantile(ranges, 0.25))


def _tail_scale(values: np.ndarray) -> np.ndarray:
    """For each skewed column, the distance from its median at which its tail starts; else 0."""
    centred = values - np.nanmean(values, axis=0)
    centred /= np.maximum(np.nanmax(np.abs(centred), axis=0), 1e-300)
    skew = np.nanmean(centred**3, axis=0) / (np.nanmean(centred**2, axis=0) ** 1.5 + 1e-300)
    if not (skewed := np.abs(skew) > _SKEWED).any():
        return np.zeros(values.shape[1])
    distances = np.abs(values - np.nanmedian(values, axis=0))
    distances[distances == 0] = np.nan
    scale = np.zeros(values.shape[1])
    scale[skewed] = np.nanmedian(distances[:, skewed], axis=0)
    return scale


class Counts:
    """Counts of many terms, as TF-IDF rows of length 1."""

    used_as = "word count"

    def __init__(self, names: Sequence[Hashable], values: Any) -> None:
        self.names: list[str] = list(map(str, names))
        counts = _sparse(values)
        rows_with = np.bincount(counts.indices, minlength=counts.shape[1])
        self._idf = (np.log((1 + counts.shape[0]) / (1 + rows_with)) + 1).astype(np.float32)
        self._are_counts = counts.nnz > 0 and counts.data.min() > 0 and counts.data.max() > 1

    def transform(self, values: Any) -> sp.csr_array:
        counts = _sparse(values)
        data = np.log1p(np.abs(counts.data)) if self._are_counts else counts.data
        data = data * self._idf[counts.indices]
        sizes = np.diff(counts.indptr)
        squares = np.add.reduceat(data * data, counts.indptr[:-1][sizes > 0])
        data /= np.sqrt(squares).repeat(sizes[sizes > 0])
        return sp.csr_array((data, counts.indices, counts.indptr), counts.shape)


class Categories:
    """A column for each value that more than one row has. A gap is none of them."""

    used_as = "category"

    def __init__(self, name: Hashable, values: Any) -> None:
        counts = values.value_counts()
        self._values = counts.index[counts > 1][:_MOST_TERMS].sort_values()
        self.names = [f"{name} is {value!r}" for value in self._values]

    def transform(self, values: Any) -> sp.csr_array:
        codes = self._values.get_indexer(values)
        rows = np.flatnonzero(codes >= 0).astype(np.int32)
        cells = np.ones(len(rows), np.float32), (rows, codes[rows].astype(np.int32))
        return sp.csr_array(cells, shape=(len(codes), len(self._values)))


class Terms:
    """The words of free text, or the items of lists, that more than one row has."""

    def __init__(self, name: Hashable, values: Any, used_as: str) -> None:
        from sklearn.feature_extraction.text import CountVectorizer

        self.used_as = used_as
        analyzer: Any = _items
        if used_as == "text":
            analyzer = _words_and_parts if values.str.len().mean() <= _SHORT_TEXT else _words
        self._vectorizer = CountVectorizer(
            analyzer=analyzer, min_df=2, max_features=_MOST_TERMS, dtype=np.float32
        )
        try:
            counts = self._vectorizer.fit_transform(self._documents(values))
        except ValueError:  # no term is shared
            self.names: list[str] = []
            return
        terms = self._vectorizer.get_feature_names_out()
        self._weighting = Counts([f"{name} has {term!r}" for term in terms], counts)
        self.names, self._fitted = self._weighting.names, (values, counts)

    def transform(self, values: Any) -> sp.csr_array:
        fitted_values, counts = vars(self).pop("_fitted", (None, None))
        if values is not fitted_values:
            counts = self._vectorizer.transform(self._documents(values))
        return self._weighting.transform(counts)

    @staticmethod
    def _documents(values: Any) -> list[Any]:
        return values.astype(object).where(values.notna(), "").tolist()


def _items(cell: Any) -> list[str]:
    return [str(item).strip().lower() for item in cell]


def _words(text: str) -> list[str]:
    return _WORD.findall(text)


def _words_and_parts(text: str) -> list[str]:
    """Each word, and its first and last letters, such as "embas-" and "-ville"."""
    words = _words(text)
    starts = [f"{word[:size]}-" for word in words for size in (3, 5) if len(word) >= size]
    ends = [f"-{word[-size:]}" for word in words for size in (2, 4) if len(word) > size]
    return words + starts + ends


def _dense(values: Any) -> np.ndarray:
    return values.toarray() if sp.issparse(values) else values


def _sparse(values: Any) -> sp.csr_array:
    """Rows with no repeats, zeros or gaps, sharing the arrays where they already are."""
    rows = sp.csr_array(values, dtype=np.float32)
    if not (rows.has_canonical_format and rows.data.all() and np.isfinite(rows.data).all()):
        rows = rows.copy()
        rows.sum_duplicates()
        rows.data[~np.isfinite(rows.data)] = 0
        rows.eliminate_zeros()
    return rows
