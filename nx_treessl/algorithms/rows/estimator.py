"""`GraphClassifier`: `classify` as a scikit-learn estimator."""

import warnings
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from ...convert import is_instance
from ...graph import Nodes
from ...labels import is_missing
from ...runtime.checks import check_integer
from ...runtime.errors import InputError
from ..automatic import classify
from .graph import join_nearest
from .neighbours import nearest
from .space import Space

_NEARNESS = 3  # a new row's k-th neighbour counts exp(−3) times as much as an equal row would


class GraphClassifier(ClassifierMixin, BaseEstimator):
    """Learn from a few labelled rows and many unlabelled ones, as a scikit-learn estimator.

    It joins the rows as `similarity_graph` does, and calls `classify` with the rows as features
    too. A new row takes the probabilities of its nearest rows.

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
    classes_ : ndarray
        The classes, sorted.
    transduction_ : ndarray
        The class of each row that was fitted.
    label_distributions_ : ndarray
        Their probabilities, rows × classes.
    expected_accuracy_ : float or None
        The accuracy to expect on the rows that were unlabelled.

    Examples
    --------
    >>> rows = [[0.0], [0.1], [0.3], [5.0], [5.2], [5.3]]
    >>> model = ts.GraphClassifier(n_neighbors=2).fit(rows, [0, -1, -1, -1, -1, 1])
    >>> model.transduction_.tolist(), model.predict([[4.0]]).tolist()
    ([0, 0, 0, 1, 1, 1], [1])
    """

    def __init__(
        self, random_state: Any = None, *, n_neighbors: int = 10, metric: str = "euclidean"
    ) -> None:
        self.random_state, self.n_neighbors, self.metric = random_state, n_neighbors, metric

    def fit(self, X: Any, y: Any) -> "GraphClassifier":
        """Fit to all the rows, labelled or not.

        Parameters
        ----------
        X : DataFrame, array or sparse array
            The rows. A DataFrame may hold numbers, categories, text, lists and gaps.
        y : array
            Each row's class, with −1, None or NaN for unlabelled.
        """
        if y is None:
            raise InputError("GraphClassifier requires y to be passed, but the target y is None")
        X = self._checked(X, reset=True)
        self.classes_, labels = _encoded(column_or_1d(y, warn=True))
        check_consistent_length(X, labels)
        self._space = Space(self.metric, rescale=True)
        self._points = self._space.fit_transform(X)
        k = check_integer("n_neighbors", self.n_neighbors, 1)
        graph = join_nearest(Nodes(range(len(labels))), self._points, k, None)
        seeds = {row: label for row, label in enumerate(labels.tolist()) if label >= 0}
        prediction = classify(graph, seeds, features=X, seed=self.random_state)
        known = (prediction.class_index >= 0)[:, None]
        self.label_distributions_ = np.where(
            known, prediction.scores, prediction.scores.mean(axis=0)
        )
        self.label_distributions_ /= self.label_distributions_.sum(axis=1, keepdims=True)
        self.transduction_ = self.classes_[self.label_distributions_.argmax(axis=1)]
        self.expected_accuracy_ = prediction.expected_accuracy
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each of `classes_`, for each row.

        Parameters
        ----------
        X : DataFrame, array or sparse array
            Rows with the columns of those that were fitted.
        """
        check_is_fitted(self)
        queries = self._space.transform(self._checked(X, reset=False))
        squares, near = nearest(
            self._points, min(self.n_neighbors, len(self.transduction_)), queries
        )
        weights = np.exp(-_NEARNESS * squares / np.maximum(squares[:, -1:], 1e-300))
        weights /= weights.sum(axis=1, keepdims=True)
        return np.asarray(np.einsum("ij,ijk->ik", weights, self.label_distributions_[near]))

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class of each row.

        Parameters
        ----------
        X : DataFrame, array or sparse array
            Rows with the columns of those that were fitted.
        """
        choice = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[choice])

    def _checked(self, X: Any, reset: bool) -> Any:
        if is_instance(X, "pandas", "DataFrame"):
            validate_data(self, X, reset=reset, skip_check_array=True)
            return X.set_axis(range(len(X))).rename_axis("row")
        return validate_data(
            self, X, reset=reset, accept_sparse="csr", ensure_all_finite="allow-nan"
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags


def _encoded(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The classes, and each row's place among them or −1."""
    given = np.array([not is_missing(label) for label in y.tolist()], bool)
    marked = np.array([label in (-1, "-1") for label in y[given].tolist()], bool)
    if len(set(y[given][~marked].tolist())) == 1 and marked.any():
        warnings.warn("the labels are −1 and one other, so −1 is taken as a class", stacklevel=3)
    else:
        given[given] = ~marked
    values = np.array(y[given].tolist()) if y.dtype == object else y[given]
    check_classification_targets(values)
    classes, places = np.unique(values, return_inverse=True)
    if len(classes) < 2:
        raise InputError(f"two classes must have labels, but these have {len(classes)} class")
    labels = np.full(len(y), -1)
    labels[given] = places
    return classes.astype(y.dtype), labels
