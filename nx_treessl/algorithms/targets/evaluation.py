"""How well the two targets do, going by the nodes that are known."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ...prediction.folds import deal_folds
from ...runtime.checks import RandomSeed, check_integer
from ...runtime.display import Name, Share, html_summary, html_table
from ...runtime.errors import InputError
from ...runtime.progress import on_progress, tracked
from .explanation import number
from .known import LabelSets, Values, read_label_sets, read_values
from .label_sets import LabelModel
from .record import read_call
from .regression import r_squared
from .values import LEVEL, ValueModel
from .warp import find_wild

if TYPE_CHECKING:
    import pandas as pd

_FOLDS, _FEWEST = 10, 4
_LISTED = 10


@dataclass(frozen=True, repr=False, eq=False)
class RegressionEvaluation:
    """What `evaluate` gives for `regress`. It prints as a summary.

    Attributes
    ----------
    r2 : float
        The share of the variance of the hidden values that was explained.
    typical_error : float
        The median size of the errors.
    rmse : float
        Their root mean square.
    coverage : float
        The share of the hidden values that were within their 90% interval.
    tested, folds : int
        How many values were scored, and in how many parts they were hidden.
    wild : tuple
        The nodes whose values are far beyond all others. They are in the table and not the figures.
    """

    r2: float
    typical_error: float
    rmse: float
    coverage: float
    tested: int
    folds: int
    wild: tuple[Hashable, ...]
    _nodes: list[Hashable]
    _columns: dict[str, np.ndarray]

    def to_pandas(self) -> "pd.DataFrame":
        """By node: its ``known`` value, and ``predicted``, ``low`` and ``high`` while hidden."""
        return _table(self._columns, self._nodes, "node")

    def __repr__(self) -> str:
        lines = [
            f"R² is {self.r2:.2f} on {self.tested:,} known values, hidden in {self.folds} parts.",
            f"The typical error is {number(self.typical_error)}, and the root mean square error "
            f"{number(self.rmse)}.",
            f"The {LEVEL:.0%} intervals hold {self.coverage:.0%} of the hidden values.",
        ]
        if self.wild:
            some = ", ".join(map(repr, self.wild[:3])) + ", …" * (len(self.wild) > 3)
            lines.append(f"Left out, as far beyond all other values: {some}.")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return html_summary("Evaluation of regress", repr(self).splitlines())


@dataclass(frozen=True, repr=False, eq=False)
class MultilabelEvaluation:
    """What `evaluate` gives for `classify_multilabel`. It prints as a summary.

    Attributes
    ----------
    mean_average_precision : float
        The mean over the labels of the average precision with which the hidden nodes were ranked.
    chance : float
        The same for a random ranking: the labels' mean share of the known nodes.
    precision, recall : float
        The share of the labels in the predicted sets that were right, and of the true ones found.
    tested, folds : int
        How many nodes were hidden, and in how many parts.
    untested : tuple
        The labels with one member, which leaves nothing to learn from when it is hidden.
    """

    mean_average_precision: float
    chance: float
    precision: float
    recall: float
    tested: int
    folds: int
    untested: tuple[Hashable, ...]
    _labels: list[Hashable]
    _columns: dict[str, np.ndarray]

    def to_pandas(self) -> "pd.DataFrame":
        """By label: its known ``members``, its ``average_precision``, and that of ``chance``."""
        return _table(self._columns, self._labels, "label")

    def __repr__(self) -> str:
        rows = [
            f"  {precision:6.1%}  {label!r} ({members:,} known)"
            for label, members, precision, _ in self._commonest()[:_LISTED]
        ]
        more = [f"  … and {len(self._labels) - _LISTED:,} more"] * (len(self._labels) > _LISTED)
        return "\n".join([*self._sentences(), "Average precision by label:", *rows, *more])

    def _repr_html_(self) -> str:
        rows = [
            (Name(label), count, *map(Share, rest)) for label, count, *rest in self._commonest()
        ]
        table = html_table(("label", "known", "average precision", "chance"), rows, len(rows))
        return html_summary("Evaluation of classify_multilabel", self._sentences(), table)

    def _sentences(self) -> list[str]:
        return [
            f"Mean average precision is {self.mean_average_precision:.1%}, where chance gives "
            f"{self.chance:.1%}, on {self.tested:,} known nodes hidden in {self.folds} parts.",
            f"Of the labels in the predicted sets {self.precision:.0%} are right, and they are "
            f"{self.recall:.0%} of the true ones.",
            *[f"Labels with one member, not tested: {len(self.untested):,}."] * bool(self.untested),
        ]

    def _commonest(self) -> list[tuple[Any, ...]]:
        columns = (column.tolist() for column in self._columns.values())
        return sorted(zip(self._labels, *columns, strict=True), key=lambda row: -row[1])


def evaluate_values(
    G: Any,
    values: Any,
    *,
    features: Any = None,
    kind: Hashable = None,
    folds: int | None = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> RegressionEvaluation:
    """Hide each part of the `values` in turn, and fit `regress` anew to the rest."""
    sources, cells, arguments = read_call(G, values, read_values, features, kind, weight, seed)
    known = Values.of(sources.graph, cells)
    sources, intervals = sources.for_known(*known), np.empty((3, len(known.nodes)))
    fold = _deal(sources.keys[known.nodes], None, folds, arguments.random_seed)
    for hidden, model in _refits(
        fold, lambda keep: ValueModel.fit(sources, known.only(keep), arguments)
    ):
        intervals[:, hidden] = model.intervals[:, known.nodes[hidden]]
    is_wild = find_wild(known.values)
    truth, (predicted, low, high) = known.values[~is_wild], intervals[:, ~is_wild]
    errors = np.abs(truth - predicted)
    return RegressionEvaluation(
        r2=r_squared(truth, predicted),
        typical_error=float(np.median(errors)),
        rmse=float(np.hypot.reduce(errors) / len(errors) ** 0.5),
        coverage=float(np.mean((low <= truth) & (truth <= high))),
        tested=len(truth),
        folds=int(fold.max()) + 1,
        wild=tuple(sources.graph.names(known.nodes[is_wild])),
        _nodes=sources.graph.names(known.nodes),
        _columns=dict(
            zip(("known", "predicted", "low", "high"), (known.values, *intervals), strict=True)
        ),
    )


def evaluate_label_sets(
    G: Any,
    labels: Any,
    *,
    features: Any = None,
    kind: Hashable = None,
    folds: int | None = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> MultilabelEvaluation:
    """Hide each part of the known nodes in turn, and fit `classify_multilabel` anew to the rest."""
    sources, cells, arguments = read_call(G, labels, read_label_sets, features, kind, weight, seed)
    known = LabelSets.of(sources.graph, cells)
    sources, truth = sources.for_known(known.nodes), known.members.toarray() > 0
    counts, keys = truth.sum(axis=0), sources.keys[known.nodes]
    if not (testable := counts > 1).any():
        raise InputError("too few labels to test: it takes a label that two nodes have")
    fold = _deal(keys, _rarest_labels(truth, keys), folds, arguments.random_seed)
    chances, in_sets = np.empty(truth.shape, np.float32), np.empty_like(truth)
    for hidden, model in _refits(
        fold, lambda keep: LabelModel.fit(sources, known.only(keep), arguments)
    ):
        chances[hidden] = model.probabilities[known.nodes[hidden]]
        in_sets[hidden] = chances[hidden] >= model.link.threshold
    truth, in_sets = truth[:, testable], in_sets[:, testable]
    precisions = np.array(list(map(average_precision, chances[:, testable].T, truth.T)))
    right, shares = int(np.count_nonzero(truth & in_sets)), truth.mean(axis=0)
    return MultilabelEvaluation(
        mean_average_precision=float(precisions.mean()),
        chance=float(shares.mean()),
        precision=right / max(int(np.count_nonzero(in_sets)), 1),
        recall=right / int(np.count_nonzero(truth)),
        tested=len(truth),
        folds=int(fold.max()) + 1,
        untested=tuple(known.labels[at] for at in np.flatnonzero(~testable)),
        _labels=[known.labels[at] for at in np.flatnonzero(testable)],
        _columns={"members": counts[testable], "average_precision": precisions, "chance": shares},
    )


def average_precision(scores: np.ndarray, is_member: np.ndarray) -> float:
    """The mean, over the members, of the members' share of the nodes that score as high."""
    own, every = np.sort(scores[is_member]), np.sort(scores)
    members, nodes = (len(among) - np.searchsorted(among, own) for among in (own, every))
    return float(np.mean(members / nodes))


def _rarest_labels(truth: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each node's rarest label that another has too. Ties go by the members, not by the names."""
    counts = truth.sum(axis=0)
    order = np.lexsort((keys @ truth.astype(np.uint64), counts, counts < 2))
    return np.where(truth.any(axis=1), truth[:, order].argmax(axis=1), len(order))


def _deal(keys: np.ndarray, groups: np.ndarray | None, folds: int | None, seed: int) -> np.ndarray:
    count = _FOLDS if folds is None else check_integer("folds", folds, 2)
    if len(keys) < _FEWEST:
        raise InputError(f"too few known nodes to test: it takes {_FEWEST}, not {len(keys)}")
    return deal_folds(np.zeros(len(keys), int) if groups is None else groups, count, keys, seed)


def _refits(fold: np.ndarray, fit: Callable[[np.ndarray], Any]) -> Iterator[tuple[np.ndarray, Any]]:
    """For each fold, the known nodes that it hides and the `fit` to those that it keeps."""
    for part in tracked("Cross-validating", range(fold.max() + 1), fold.max() + 1):
        with on_progress(lambda *_: None):
            model = fit(fold != part)
        yield fold == part, model


def _table(columns: dict[str, np.ndarray], names: list[Hashable], title: str) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(columns, pd.Index(names, name=title, tupleize_cols=False, dtype=object))
