"""The points that stand for a table's rows, between which distances are measured."""

from typing import Any, NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from ...features import Features
from ...runtime.checks import check_choice
from ...runtime.errors import InputError

METRICS = ("euclidean", "cosine")

# Columns are in one unit if the widest is within so many times a narrow one. An array is more
# often prepared, as principal components are, whose widths differ on purpose.
_COMPARABLE, _COMPARABLE_IF_PREPARED = 5, 30
_LOST = 1e-3  # of a row of length 1; where a projection leaves less, that is rounding


class Space(NamedTuple):
    """Numbers in one unit are taken as they are, and other rows as `classify` encodes them."""

    is_cosine: bool
    means: np.ndarray | None  # of numbers that are taken as they are, for their gaps

    @classmethod
    def fit(cls, features: Features, metric: str) -> Self:
        encoder, cosine = features.encoder, is_cosine(metric)
        if not encoder.parts:
            uses = (f"{name!r} is {use}" for name, use in list(encoder.report.items())[:8])
            raise InputError(f"no column tells the rows apart: {'; '.join(uses)}")
        if sp.issparse(features.matrix):
            return cls(cosine or encoder.is_one_block, None)
        numbers, uses_ = features.values[None], set(encoder.report.values())
        if {use for use in uses_ if not use.startswith("passed")} != {"number"}:
            return cls(cosine, None)
        is_plain = not sp.issparse(numbers) and _in_one_unit(numbers, _COMPARABLE)
        return cls(cosine, numbers.mean(axis=0, dtype=float) if is_plain else None)

    def points(self, features: Features) -> Any:
        rows = features.matrix
        if self.means is not None:
            numbers = features.values[None]
            numbers = numbers.toarray() if sp.issparse(numbers) else numbers
            rows = np.where(np.isfinite(numbers), numbers, self.means)
        elif sp.issparse(rows) and features.reduced.axes is not None:
            rows = rows @ features.reduced.axes  # distances between rare words are mostly noise
            rows[np.linalg.norm(rows, axis=1) < _LOST] = 0
        return as_points(rows, self.is_cosine)


def is_cosine(metric: str) -> bool:
    return check_choice("metric", metric, METRICS) == "cosine"


def is_prepared(matrix: Any, keeps_units: bool) -> bool:
    """Whether a matrix can be taken as it is."""
    if sp.issparse(matrix) or keeps_units:
        return bool(np.isfinite(matrix.data if sp.issparse(matrix) else matrix).all())
    return _in_one_unit(matrix, _COMPARABLE_IF_PREPARED)


def as_points(rows: Any, cosine: bool) -> Any:
    points = sp.csr_array(rows, dtype=float) if sp.issparse(rows) else np.asarray(rows, float, "C")
    if not cosine:
        return points
    from sklearn.preprocessing import normalize

    return normalize(points)


def _in_one_unit(values: np.ndarray, comparable: float) -> bool:
    """Whether whole columns are alike in range, as pixels are, or in spread, as z-scores are."""
    if not np.isfinite(values).all():
        return False
    ranges = values.max(axis=0).astype(float) - values.min(axis=0)

    def are_alike(widths: np.ndarray) -> bool:
        narrow = np.quantile(widths[ranges > 0], 0.25, method="lower")
        return bool(widths.max() <= comparable * narrow)

    return not ranges.any() or are_alike(ranges) or are_alike(values.std(axis=0, dtype=float))
