"""The evaluation of a method that gives every node a class."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...graph import LocalEdges, PreparedGraph
from ...labels import Labels, Seeds
from ...prediction import Prediction
from ...runtime.errors import InputError
from ..automatic import classify
from ..automatic.accuracy import interval_around
from ..methods import Method
from .folds import average_precision, cross_validate, share_above

if TYPE_CHECKING:
    import pandas as pd

# With this many tested labels, they and the probabilities count alike in the expected accuracy.
# Fewer are often far from typical.
_EVEN_TRUST = 200
_PRECISION_PRIOR = 10  # the probabilities count for so many labels of the commonest class
_COMPARED_NODES = 20_000


@dataclass(frozen=True, repr=False)
class Evaluation:
    """What `evaluate` returns. It prints as a summary.

    Attributes
    ----------
    expected_accuracy : float
        The share of the unlabelled nodes that should be right.
    interval : tuple
        A 90% interval for that share.
    accuracy : float
        The share of the tested labels that were right when hidden. One left unreachable counts
        as wrong.
    auc : float
        The area under the ROC curve, each class against the rest, averaged over classes.
    class_shares : dict
        Class → its share of the graph, as given or estimated.
    precision, recall, average_precision : dict
        By tested class. Both precisions are for `class_shares`, and not for the labels' shares.
        Precision is 0 for a class that is never predicted. From a handful of labels, the average
        precision of a near-perfect ranking comes out low.
    confusion : pandas.DataFrame
        Counts, with a row for each given class and a column for each predicted one. A last
        column, None, appears if some node was unreachable.
    predicted : dict
        The class that each tested node got while its own label was hidden.
    untested : tuple
        The classes with a single label, which cannot be hidden.
    untested_seeds : dict
        Why a label could not be tested → how many.
    """

    expected_accuracy: float
    interval: tuple[float, float]
    accuracy: float
    auc: float
    class_shares: dict[Hashable, float]
    precision: dict[Hashable, float]
    recall: dict[Hashable, float]
    average_precision: dict[Hashable, float]
    confusion: "pd.DataFrame"
    predicted: dict[Hashable, Any]
    untested: tuple[Hashable, ...]
    untested_seeds: dict[str, int]

    def __repr__(self) -> str:
        low, high = self.interval
        lines = [
            f"expected accuracy {self.expected_accuracy:.1%} on unlabelled nodes "
            f"(90% interval {low:.1%} to {high:.1%})",
            f"accuracy {self.accuracy:.1%} and AUC {self.auc:.3f} on {len(self.predicted):,} "
            "labels, each hidden in turn",
            " share  precision  recall  average precision  class",
        ]
        lines += [
            f"{self.class_shares[k]:6.1%} {self.precision[k]:10.1%} {self.recall[k]:7.1%} "
            f"{self.average_precision[k]:18.1%}  {k}"
            for k in self.recall
        ]
        lines += [f"{count:,} not tested: {why}" for why, count in self.untested_seeds.items()]
        if self.untested:
            lines.append(f"too few labels to test: {', '.join(map(str, self.untested))}")
        return "\n".join(lines)


class _Tested(NamedTuple):
    """What each seed got while it was hidden."""

    seeds: Seeds
    choice: np.ndarray
    scores: np.ndarray  # as shares of the row
    depth: np.ndarray  # the share of the unlabelled nodes that score higher for its class


def evaluate_classes(
    graph: PreparedGraph,
    labels: Labels,
    method: Method,
    known: dict[str, Any],
    folds: int,
    seed: int,
    options: dict[str, Any],
) -> Evaluation:
    """`known` has the features, the prior and the class shares."""
    if method.takes_features:
        judge = prediction = method.run(graph, labels, seed=seed, **known, **options)
    else:
        for name in ("features", "prior"):
            if known[name] is not None:
                raise InputError(f"{method.function.__name__} takes no {name}; classify does")
        prediction = method.run(graph, labels, seed=seed, **options)
        is_local = isinstance(graph.store, LocalEdges)
        judge = classify(graph, labels, seed=seed, **known) if is_local else prediction
    if len(prediction) != len(graph):
        raise InputError("evaluate needs predictions for all nodes; leave out `nodes`")
    return _measure(prediction, judge, _test(prediction, folds, seed))


def _test(prediction: Prediction, folds: int, seed: int) -> _Tested:
    model, seeds = prediction.model, prediction.model.seeds
    others = np.random.default_rng(seed).permutation(np.flatnonzero(~prediction.is_seed))
    others, count = others[:_COMPARED_NODES], len(seeds.nodes)
    tested, choice, depth = np.zeros(count, bool), np.zeros(count, int), np.zeros(count)
    scores = np.zeros((count, len(seeds.classes)))
    for hidden, outcome in cross_validate(seeds, folds, seed, lambda s: model.refit(s).predict()):
        shares = outcome.scores / np.maximum(outcome.scores.sum(axis=1, keepdims=True), 1e-300)
        tested[hidden], choice[hidden] = True, outcome.choice[seeds.nodes[hidden]]
        scores[hidden] = shares[seeds.nodes[hidden]]
        for k in np.unique(seeds.labels[hidden]):
            members = hidden & (seeds.labels == k)
            depth[members] = share_above(scores[members, k], shares[others, k])
    return _Tested(seeds.only(tested), choice[tested], scores[tested], depth[tested])


def _measure(prediction: Prediction, judge: Prediction, tested: _Tested) -> Evaluation:
    """`judge` gives the probabilities by which the unlabelled nodes of `prediction` are scored."""
    from sklearn.metrics import average_precision_score

    classes, truth, choice = prediction.classes, tested.seeds.labels, tested.choice
    counts = np.zeros((len(classes), len(classes) + bool((choice < 0).any())), int)
    np.add.at(counts, (truth, choice), 1)
    sizes, present = counts.sum(axis=1), np.unique(truth).tolist()
    recall = counts.diagonal() / np.maximum(sizes, 1)
    shares = _class_shares(judge)
    stands_for = shares / np.maximum(sizes, 1) * (sizes > 0)  # each tested label, in the graph
    stands_for /= stands_for.max()

    n_unlabelled = int(np.count_nonzero(~prediction.is_seed))
    picks, chances = _judged(prediction, judge)
    expected = float(recall @ (stands_for * sizes) / (stands_for @ sizes))
    if len(picks):
        trust = len(truth) ** 2 / (len(truth) ** 2 + _EVEN_TRUST**2)
        expected = trust * expected + (1 - trust) * float(chances.mean())
    flagged = np.bincount(picks + 1, minlength=len(classes) + 1)[1:]
    prior = _PRECISION_PRIOR * flagged / np.maximum(flagged + _PRECISION_PRIOR, 1)
    believed = np.bincount(picks + 1, chances, len(classes) + 1)[1:] / np.maximum(flagged, 1)
    precision = counts.diagonal() * stands_for + prior * believed
    precision /= np.maximum((stands_for @ counts)[: len(classes)] + prior, 1e-300)

    def ranking_quality(k: int) -> float:
        # A few labels of the other classes cannot show how many false alarms lead the list.
        if n_unlabelled > len(truth):
            return average_precision(tested.depth[truth == k], shares[k])
        weights = stands_for[truth]
        return float(
            average_precision_score(truth == k, tested.scores[:, k], sample_weight=weights)
        )

    names = (*classes, None)
    return Evaluation(
        expected_accuracy=expected,
        interval=interval_around(expected, len(truth), n_unlabelled),
        accuracy=float(np.mean(choice == truth)),
        auc=float(np.mean([_auc(tested, k) for k in present])),
        class_shares=dict(zip(classes, shares.tolist(), strict=True)),
        precision={classes[k]: float(precision[k]) for k in present},
        recall={classes[k]: float(recall[k]) for k in present},
        average_precision={classes[k]: ranking_quality(k) for k in present},
        confusion=_as_table(counts, names),
        predicted=dict(
            zip(prediction.graph.names(tested.seeds.nodes), (names[k] for k in choice), strict=True)
        ),
        untested=tuple(label for k, label in enumerate(classes) if k not in present),
        untested_seeds=_untested(len(classes) - len(present), int(np.count_nonzero(choice < 0))),
    )


def _class_shares(judge: Prediction) -> np.ndarray:
    if judge.expected_accuracy is None:
        sizes = np.bincount(judge.class_index[judge.class_index >= 0])
        return np.asarray(sizes / sizes.sum())
    return np.array(list(judge.method["class_shares"].values()))


def _judged(prediction: Prediction, judge: Prediction) -> tuple[np.ndarray, np.ndarray]:
    """The class of each unlabelled node, and the probability that it is right."""
    if judge.expected_accuracy is None:
        return np.empty(0, int), np.empty(0)
    rows = np.flatnonzero(~prediction.is_seed)
    picks = prediction.class_index[rows]
    return picks, np.where(picks < 0, 0, judge.outcome.probability(rows, picks))


def _auc(tested: _Tested, k: int) -> float:
    """Against the other classes' hidden labels or, if there are none, the unlabelled nodes."""
    members, scores = tested.seeds.labels == k, tested.scores[:, k]
    if members.all():
        return float(1 - tested.depth.mean())
    return float(1 - share_above(scores[members], scores[~members]).mean())


def _as_table(counts: np.ndarray, names: tuple[Hashable, ...]) -> "pd.DataFrame":
    import pandas as pd

    given, found = (
        pd.Index(names[:size], object, name=name, tupleize_cols=False)
        for size, name in zip(counts.shape, ("given", "predicted"), strict=True)
    )
    return pd.DataFrame(counts, given, found)


def _untested(lone: int, unreachable: int) -> dict[str, int]:
    reasons = {
        "the only label of its class": lone,
        "no path to another label, so counted as wrong among the hidden labels": unreachable,
    }
    return {why: count for why, count in reasons.items() if count}
