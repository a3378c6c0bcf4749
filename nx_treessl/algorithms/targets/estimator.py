"""`GraphRegressor`: `regress` as a scikit-learn estimator."""

from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_array, check_consistent_length, column_or_1d

from ...labels import is_missing
from ...runtime.errors import InputError
from ...runtime.tensors import from_tensor
from ..rows.base import RowsEstimator
from ..rows.extension import Extension
from .regression import regress


class GraphRegressor(RegressorMixin, RowsEstimator):
    """Learn a number from a few measured rows and many others, as a scikit-learn estimator.

    It joins the rows as `similarity_graph` does, and calls `regress` with the rows as features
    too. A new row gets the linear trend of the fitted estimates, corrected by its nearest rows.

    Parameters
    ----------
    random_state : int, random state or None
        Fixes the result.
    n_neighbors : int
        How many rows each is joined to.
    metric : {"euclidean", "cosine"}
        The distance between rows. Columns are put on one scale unless they already are.

    Attributes
    ----------
    transduction_ : ndarray
        The value of each row that was fitted.
    intervals_ : ndarray
        Their 90% intervals, rows × 2.
    expected_r2_ : float or None
        R² on the known values, each predicted while it was hidden.

    See Also
    --------
    regress, GraphClassifier

    Examples
    --------
    >>> rows = [[x] for x in range(40)]
    >>> values = [3.0 * abs(x - 7) if x % 3 == 0 else None for x in range(40)]
    >>> model = ts.GraphRegressor(random_state=0).fit(rows, values)
    >>> model.transduction_[17].round(-1).item(), model.predict([[27.2]]).round(-1).tolist()
    (30.0, [60.0])
    """

    def fit(self, X: Any, y: Any) -> "GraphRegressor":
        """Fit to all the rows, whether their values are known or not.

        Parameters
        ----------
        X : table, array, sparse array or list of str
            The rows. A table, of pandas, polars or Arrow, may hold numbers, dates, categories,
            text, lists and gaps.
        y : array
            Each row's value, with None or NaN for unknown.
        """
        if y is None:
            raise InputError("GraphRegressor requires y to be passed, but the target y is None")
        X, y = self._checked(X, reset=True), _as_numbers(y)
        check_consistent_length(X, y)
        if (count := np.count_nonzero(~np.isnan(y))) < 2:
            raise InputError(f"two rows at least must have a value, but y has {count} sample(s)")
        graph, features, order = self._fit_rows(X, y, numeric=True)
        result = regress(graph, y[order], features=features, seed=self.random_state)
        model = result.model
        self._scale = model.scale._replace(wild=frozenset())
        self._estimates = Extension.fit(features, model.mean[:, None])
        # Equal rows have different places in the graph, but must get the same answer.
        moments = np.column_stack([model.mean, model.deviation])
        intervals = model.scale.intervals(*self._near.mean_of_equals(moments, ~result.is_seed).T)
        intervals = np.where(result.is_seed, y[order], intervals)[:, np.argsort(order)]
        self.transduction_, self.intervals_ = intervals[0], intervals[1:].T
        self.expected_r2_ = result.expected_r2
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The value of each row.

        Parameters
        ----------
        X : table, array, sparse array or list of str
            Rows with the columns of those that were fitted.
        """
        features = self._encoded(X)
        return self._scale.medians(self._extended(self._estimates, features)[:, 0])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² on the rows whose value is known, or NaN if fewer than two are.

        Parameters
        ----------
        X : table, array, sparse array or list of str
            Rows with the columns of those that were fitted.
        y : array
            Each row's value, with gaps as in `fit`.
        sample_weight : array, optional
            How much each row counts.
        """
        predicted, y = self.predict(X), _as_numbers(y)
        check_consistent_length(predicted, y, sample_weight)
        if np.count_nonzero(known := ~np.isnan(y)) < 2:
            return np.nan
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        return float(r2_score(y[known], predicted[known], sample_weight=weights))


def _as_numbers(y: Any) -> np.ndarray:
    cells = column_or_1d(np.asarray(from_tensor(y)), warn=True)
    if cells.dtype == object:
        cells = np.array([np.nan if is_missing(cell) else cell for cell in cells])
    numbers = check_array(
        cells, dtype=float, ensure_2d=False, ensure_all_finite="allow-nan", input_name="y"
    )
    return np.asarray(numbers)
