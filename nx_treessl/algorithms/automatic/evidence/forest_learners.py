"""Ensembles of scikit-learn's trees, in which each labelled row is left out of some.

scikit-learn's own ensembles would not do. Its boosting gives no hidden-label scores from one fit
and runs on OpenMP, which hangs after a fork. Its forests draw bags without regard to class, so the
trees that lack a row also lack some of its class, and with few labels they vote against it.
"""

from typing import Any

import numpy as np

from ....runtime.threads import checkpoint, each
from .forest_ensemble import Ensemble
from .tables import softmax

_FOLDS = 5
_FOREST_ROUNDS = 8  # each grows a tree for every fold
_FOREST_CHOICE, _BOOSTING_CHOICE = 0.7, 0.5  # of the inputs are tried at each split
_LEAST_STEPS, _PATIENCE, _LEAST_GAIN = 7, 2, 1e-3
_STEPS_PER_CUBE_ROOT = 2.5  # of the rows; so many more may follow
_RATE, _DEPTH, _LEAF, _SUBSAMPLE = 0.45, 5, 3, 0.8
_LEAF_PENALTY = 1.0
_GROWN_ON, _FOREST_GROWN_ON = 8000, 40_000  # rows at most, for one tree
_MOST_FOREST_CELLS = 2**17  # nodes × classes in one tree
_SIDE_BY_SIDE = 400  # with fewer rows, a tree grows in less time than Python takes to start it


def grow_forest(rows: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> Ensemble:
    """Extremely randomized trees. The scores are each class's votes over its share of the labels.

    See Geurts, Ernst and Wehenkel, "Extremely randomized trees", 2006.
    """
    targets = np.eye(labels.max() + 1)[labels]
    shares = targets.mean(axis=0)
    leaf = max(2, min(len(rows), _FOREST_GROWN_ON) * len(shares) // _MOST_FOREST_CELLS)
    settings = {"splitter": "random", "min_samples_leaf": leaf}

    def grow(task: tuple[np.ndarray, np.random.Generator]) -> tuple[Any, np.ndarray, np.ndarray]:
        is_hidden, rng = task
        bag = rng.permutation(np.flatnonzero(~is_hidden))[:_FOREST_GROWN_ON]
        tree = _grow(rows[bag], targets[bag], rng, _FOREST_CHOICE, **settings)
        values = (tree.value[:, :, 0] / shares).astype(np.float32)
        return tree, values, values[tree.apply(rows[is_hidden])]

    trees, values, hidden = [], [], np.zeros(targets.shape, np.float32)
    for _ in range(_FOREST_ROUNDS):
        tasks = list(zip(_folds(labels, rng), rng.spawn(_FOLDS), strict=False))
        grown = each(grow, tasks, parallel=len(rows) > _SIDE_BY_SIDE)
        for (is_hidden, _), (tree, votes, hidden_votes) in zip(tasks, grown, strict=True):
            trees.append(tree)
            values.append(votes / (len(tasks) * _FOREST_ROUNDS))
            hidden[is_hidden] += hidden_votes / _FOREST_ROUNDS
    return Ensemble.of(trees, values, hidden)


def boost(rows: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> Ensemble:
    """Gradient boosting without each fold, averaged. Its scores add to the labels' log shares.

    It stops when the hidden folds gain no more. See Friedman, "Greedy function approximation: a
    gradient boosting machine", 2001.
    """
    folds = _folds(labels, rng)
    runs = [_Run(rows, labels, *task) for task in zip(folds, rng.spawn(len(folds)), strict=True)]
    least, idle = np.inf, 0
    for step in range(1, _LEAST_STEPS + int(_STEPS_PER_CUBE_ROOT * len(rows) ** (1 / 3))):
        loss = sum(each(_Run.step, runs, parallel=len(rows) > _SIDE_BY_SIDE)) / len(rows)
        least, idle = min(least, loss), 0 if loss < least - _LEAST_GAIN else idle + 1
        if idle >= _PATIENCE and step >= _LEAST_STEPS:
            break
    hidden = np.zeros(runs[0].scores.shape, np.float32)
    for run in runs:
        hidden[run.is_hidden] = run.scores[run.is_hidden]
    values = [values / len(runs) for run in runs for values in run.values]
    return Ensemble.of([tree for run in runs for tree in run.trees], values, hidden)


class _Run:
    """Boosting on all the rows but those of one fold."""

    def __init__(
        self, rows: np.ndarray, labels: np.ndarray, is_hidden: np.ndarray, rng: np.random.Generator
    ) -> None:
        self.rows, self.labels, self.is_hidden, self.rng = rows, labels, is_hidden, rng
        counts = np.bincount(labels)
        self.offsets = np.log(counts, dtype=np.float32)
        self.scores = np.zeros((len(rows), len(counts)), np.float32, order="F")
        self.chances = softmax(self.scores + self.offsets)
        self.trees: list[Any] = []
        self.values: list[np.ndarray] = []

    def step(self) -> float:
        """Add a tree, with a Newton step in each leaf. Return the hidden rows' log loss."""
        seen, n_classes = np.flatnonzero(~self.is_hidden), len(self.offsets)
        residuals = -self.chances
        residuals[np.arange(len(residuals)), self.labels] += 1
        size = min(int(np.ceil(_SUBSAMPLE * len(seen))), _GROWN_ON)
        bag = self.rng.choice(seen, size, replace=False)
        # Of two classes, one's residuals are the other's with the sign changed.
        targets = residuals[bag, int(n_classes == 2) :]
        tree = _grow(
            self.rows[bag],
            targets,
            self.rng,
            _BOOSTING_CHOICE,
            max_depth=_DEPTH,
            min_samples_leaf=_LEAF,
        )
        leaves = tree.apply(self.rows)
        bins = np.where(self.is_hidden, tree.node_count, leaves)
        slopes, curvatures = (
            np.array([np.bincount(bins, column, tree.node_count + 1)[:-1] for column in table.T])
            for table in (residuals, self.chances * (1 - self.chances))
        )
        values = _RATE * (1 - 1 / n_classes) * slopes / (curvatures + _LEAF_PENALTY)
        self.trees.append(tree)
        self.values.append(np.ascontiguousarray(values.T, np.float32))
        self.scores += values.astype(np.float32).take(leaves, axis=1).T
        self.chances = softmax(self.scores + self.offsets)
        right = self.chances[self.is_hidden, self.labels[self.is_hidden]]
        return float(-np.log(right + 1e-30).sum())


def _folds(labels: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """Masks that each have a like part of every class. Few labels make fewer of them."""
    count = int(np.clip(np.median(np.bincount(labels)), 2, _FOLDS))
    fold = np.empty(len(labels), int)
    fold[np.lexsort((rng.random(len(labels)), labels))] = np.arange(len(labels)) % count
    return [fold == number for number in range(count)]


def _grow(
    rows: np.ndarray, targets: np.ndarray, rng: np.random.Generator, share: float, **settings: Any
) -> Any:
    """A regression tree's structure. For one-hot targets, its splits are those of Gini's index."""
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    checkpoint()
    choice = int(np.ceil(share * rows.shape[1]))
    state = np.random.RandomState(rng.bit_generator)
    tree = DecisionTreeRegressor(max_features=choice, random_state=state, **settings)
    with config_context(skip_parameter_validation=True):  # which takes longer than a small tree
        return tree.fit(rows, targets, check_input=False).tree_
