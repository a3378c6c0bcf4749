"""What the scikit-learn estimators share: reading rows, joining them, and reaching new ones."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from ...features import Features, encode_table
from ...graph import Nodes, PreparedGraph
from ...runtime.blas import serial_blas
from ...runtime.checks import check_integer
from .extension import Extension
from .graph import graph_of
from .neighbours import Neighbourhoods
from .space import Space
from .table import as_rows, distinct_keys, row_keys, take


class Rows(NamedTuple):
    """The fitted rows, in an order that goes by their cells alone."""

    graph: PreparedGraph  # whose nodes' names do too, and with them all randomness
    features: Features
    order: np.ndarray  # the row of X that each node is


class RowsEstimator(BaseEstimator):
    """An estimator that learns on the similarity graph of its rows."""

    def __init__(
        self, random_state: Any = None, *, n_neighbors: int = 10, metric: str = "euclidean"
    ) -> None:
        self.random_state, self.n_neighbors, self.metric = random_state, n_neighbors, metric

    def _checked(self, X: Any, reset: bool) -> Any:
        """A DataFrame or a matrix. Unless `reset`, it must have the columns that were fitted."""
        X = as_rows(X)
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
            return X
        return validate_data(
            self, X, reset=reset, accept_sparse="csr", ensure_all_finite="allow-nan"
        )

    @serial_blas()
    def _fit_rows(self, X: Any, y: np.ndarray, numeric: bool) -> Rows:
        """Join the `_checked` rows. `y` has values if `numeric`, or else class numbers; or NaN."""
        k, keys = check_integer("n_neighbors", self.n_neighbors, 1), row_keys(X)
        order = np.lexsort((y, keys))
        known = np.flatnonzero(~np.isnan(y[order]))
        values = y[order][known].astype(float if numeric else int)
        features = encode_table(take(X, order)).for_labels(known, values, numeric)
        self._encoder, self._space = features.encoder, Space.fit(features, self.metric)
        self._titles = getattr(X, "columns", None)
        points = self._space.points(features)
        self._near = Neighbourhoods(points, k, self._space.is_cosine, keys[order])
        names = distinct_keys(keys[order])
        return Rows(graph_of(Nodes(tuple(names.tolist())), self._near, "local"), features, order)

    def _encoded(self, X: Any) -> Features:
        """New rows, read as the fitted ones were."""
        check_is_fitted(self)
        X = self._checked(X, reset=False)
        # As in scikit-learn, an array and a table may stand for each other, column by column.
        if self._titles is None and isinstance(X, pd.DataFrame):
            X = X.to_numpy(float, na_value=np.nan)
        elif self._titles is not None and not sp.issparse(X):
            X = pd.DataFrame(X).set_axis(self._titles, axis=1)
        return encode_table(X, self._encoder)

    def _extended(self, extension: Extension, features: Features) -> np.ndarray:
        """At each new row on its own: the trend, and the residuals of the nearest fitted rows."""
        if extension.residuals is None:
            return extension.trend(features)
        nearby = self._near.mean_near(self._space.points(features), extension.residuals)
        return np.asarray(extension.trend(features) + nearby)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags
