"""`GraphClassifier`: `classify` as a scikit-learn estimator."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, column_or_1d

from ...features import Features
from ...keys import lowest
from ...labels import is_missing
from ...runtime.errors import InputError
from ...runtime.tensors import from_tensor
from ...tables.formats.cells import is_number
from ..automatic import classify
from ..automatic.classifier import Classifier
from ..automatic.evidence.forest import OwnTrees
from .base import RowsEstimator
from .extension import Extension
from .table import distinct_keys, row_keys, take

# A large table is first fitted with so many unlabelled rows. If their neighbours add only so much
# to the accuracy that the model expects, the other rows are scored by their own columns.
_SAMPLE, _SLIGHT = 3000, 0.003


class _Fit(NamedTuple):
    chances: np.ndarray
    is_enough: bool  # whether more rows would add nothing: neither neighbours nor a vocabulary


class GraphClassifier(ClassifierMixin, RowsEstimator):
    """Learn from a few labelled rows and many unlabelled ones, as a scikit-learn estimator.

    It joins the rows as `similarity_graph` does, and calls `classify` with the rows as features
    too, so it weighs trees, linear models and clusters by how well each predicts hidden labels.
    A new row is scored by the same trees, weights and calibration, whatever rows come with it.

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

    See Also
    --------
    similarity_graph, classify : The same steps, with suggestions and explanations.
    GraphRegressor : For a number in place of a class.
    embed_text : Vectors for texts, by their meaning.

    Examples
    --------
    >>> rows = [[0.0], [0.1], [0.3], [5.0], [5.2], [5.3]]
    >>> model = ts.GraphClassifier(n_neighbors=2).fit(rows, [0, -1, -1, -1, -1, 1])
    >>> model.transduction_.tolist(), model.predict([[4.0]]).tolist()
    ([0, 0, 0, 1, 1, 1], [1])
    """

    _rest: Extension  # of the logits, less the trees' part

    def fit(self, X: Any, y: Any) -> "GraphClassifier":
        """Fit to all the rows, labelled or not.

        Parameters
        ----------
        X : table, array, sparse array or list of str
            The rows. A table, of pandas, polars or Arrow, may hold numbers, dates, categories,
            text, lists and gaps.
        y : array
            Each row's class, with None, NaN or "" for unlabelled. So is −1, unless the classes
            are numbers and some rows have such a gap.
        """
        if y is None:
            raise InputError("GraphClassifier requires y to be passed, but the target y is None")
        X, y = self._checked(X, reset=True), _as_column(y)
        check_consistent_length(X, y)
        self.classes_, labels = _encoded(y)
        keys, unlabelled = row_keys(X), np.flatnonzero(labels < 0)
        sample = unlabelled[lowest(distinct_keys(keys[unlabelled]), _SAMPLE, 0)]
        sample = np.append(np.flatnonzero(labels >= 0), sample)
        if len(labels) > 2 * len(sample) and self._fit(take(X, sample), labels[sample]).is_enough:
            self._rest = self._rest._replace(residuals=None)
            chances = self.predict_proba(X)
        else:
            chances = self._fit(X, labels).chances
        chances[labels >= 0] = np.eye(len(self.classes_))[labels[labels >= 0]]
        self.label_distributions_, self.transduction_ = chances, self._likeliest(chances)
        return self

    def _fit(self, X: Any, labels: np.ndarray) -> _Fit:
        graph, features, order = self._fit_rows(X, _unnamed(labels, row_keys(X)), numeric=False)
        labels = labels[order]
        seeds = {graph.nodes[at]: labels[at] for at in np.flatnonzero(labels >= 0).tolist()}
        prediction = classify(graph, seeds, features=features, seed=self.random_state)
        model, self.expected_accuracy_ = prediction.model, prediction.expected_accuracy
        assert isinstance(model, Classifier)
        self._columns, self._forecast = model.columns, model.fitted.forecast
        self._trees = OwnTrees.of(model.fitted.learnt, model.fitted.weights)
        rest = model.logits - model.tables.weighed(self._trees.weights)
        self._rest = Extension.fit(features, rest)
        logits = self._near.mean_of_equals(model.logits, labels < 0)
        chances = self._probabilities(logits, features)
        blind = self._probabilities(model.logits - self._rest.residuals, features).argmax(axis=1)
        loss = (chances.max(axis=1) - chances[np.arange(len(blind)), blind])[labels < 0].sum()
        is_enough = loss <= _SLIGHT * np.sum(labels < 0) and not sp.issparse(features.matrix)
        return _Fit(chances[np.argsort(order)], bool(is_enough))

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each of `classes_`, for each row.

        Parameters
        ----------
        X : table, array, sparse array or list of str
            Rows with the columns of those that were fitted.
        """
        features = self._encoded(X)
        logits = self._extended(self._rest, features) + self._trees.logits(features)
        return self._probabilities(logits, features)

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class of each row.

        Parameters
        ----------
        X : table, array, sparse array or list of str
            Rows with the columns of those that were fitted.
        """
        return self._likeliest(self.predict_proba(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the labelled rows whose class is predicted, or NaN if none is labelled.

        Parameters
        ----------
        X : table, array, sparse array or list of str
            Rows with the columns of those that were fitted.
        y : array
            Each row's class, with gaps as in `fit`.
        sample_weight : array, optional
            How much each row counts.
        """
        predicted, y = self.predict(X), _as_column(y)
        check_consistent_length(predicted, y, sample_weight)
        given = ~_are_gaps(y) & (~_are_minus_one(y) | _are_minus_one(self.classes_).any())
        if not given.any():
            return np.nan
        weights = None if sample_weight is None else np.asarray(sample_weight)[given]
        truth, predicted = (np.array(c[given].tolist()) for c in (y, predicted))
        return float(accuracy_score(truth, predicted, sample_weight=weights))

    def _probabilities(self, logits: np.ndarray, features: Features) -> np.ndarray:
        chances = self._forecast.calibration.probabilities(logits.T).T
        if self._space.is_cosine:  # such as a text with no known word
            chances[~features.reduced.known] = self._forecast.base_rates
        return np.asarray(chances[:, self._columns])

    def _likeliest(self, chances: np.ndarray) -> np.ndarray:
        """Ties go by the model's order of the classes, on which their names have no bearing."""
        order = np.argsort(self._columns)
        return np.asarray(self.classes_[order[chances[:, order].argmax(axis=1)]])


def _as_column(y: Any) -> np.ndarray:
    """NumPy alone would turn a NaN among texts into the text "nan"."""
    cells = np.asarray(y := from_tensor(y))
    if cells.dtype.kind in "US" and not isinstance(y, np.ndarray):
        cells = np.asarray(y, object)
    return np.asarray(column_or_1d(cells, warn=True))


def _are_gaps(y: np.ndarray) -> np.ndarray:
    if y.dtype.kind in "biuf":
        return np.asarray(np.isnan(y))
    return np.array([is_missing(cell) or not str(cell).strip() for cell in y.tolist()], bool)


def _are_minus_one(y: np.ndarray) -> np.ndarray:
    if y.dtype.kind in "biuf":
        return np.asarray(y == -1)
    return np.array([not is_missing(cell) and cell in (-1, "-1") for cell in y.tolist()], bool)


def _encoded(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The classes, and each row's place among them or −1."""
    gaps, marked = _are_gaps(y), _are_minus_one(y)
    others = set(y[~gaps & ~marked].tolist())
    if gaps.any() and all(is_number(str(label)) for label in others):
        marked[:] = False  # one of a scale, such as −1, 0 and 1
    elif len(others) == 1 and marked.any():
        warnings.warn("the labels are −1 and one other, so −1 is taken as a class", stacklevel=3)
        marked[:] = False
    given = ~gaps & ~marked
    values = np.array(y[given].tolist()) if y.dtype == object else y[given]
    with warnings.catch_warnings():  # that most labels differ is usual where they are few
        warnings.filterwarnings("ignore", "The number of unique classes")
        check_classification_targets(values)
    classes, places = np.unique(values, return_inverse=True)
    if len(classes) < 2:
        raise InputError(f"two classes must have labels, but these have {len(classes)} class")
    labels = np.full(len(y), -1)
    labels[given] = places
    return classes.astype(y.dtype), labels


def _unnamed(labels: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The classes numbered by the `keys` of their rows and not by name, with NaN for none."""
    totals = np.zeros(labels.max() + 2, np.uint64)
    np.add.at(totals, labels, keys)
    return np.append(totals[:-1].argsort().argsort(), np.nan)[labels]
