"""The evaluation of a method that gives every node a class."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from ...graph import PreparedGraph
from ...labels import Labels
from ...prediction import Prediction
from ...prediction.model import Accuracy
from ...runtime.errors import InputError
from ..automatic import classify
from ..automatic.classifier import Classifier
from ..automatic.forecast import Forecast
from ..automatic.forecast.review import share_above
from ..methods import Method
from .folds import FOLDS, average_precision
from .hidden import Hidden, hidden_by_refitting, hidden_in_fit
from .result import Evaluation

if TYPE_CHECKING:
    import pandas as pd

# For a method with no probabilities, this many tested labels count as much as those of `classify`.
# Fewer are often far from typical.
_EVEN_TRUST = 200
_PRECISION_PRIOR = 10  # the probabilities count for so many labels of the commonest class


def evaluate_classes(
    graph: PreparedGraph,
    labels: Labels,
    method: Method,
    known: dict[str, Any],
    folds: int | None,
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
        judge = classify(graph, labels, seed=seed, **known)
    if len(prediction) != len(graph):
        raise InputError("evaluate needs predictions for all nodes; leave out `nodes`")
    hidden = None if folds else hidden_in_fit(prediction.model)
    hidden = hidden or hidden_by_refitting(prediction.model, folds or FOLDS, seed)
    return _measure(prediction, judge, hidden)


def _measure(prediction: Prediction, judge: Prediction, hidden: Hidden) -> Evaluation:
    """`judge` gives the probabilities by which the unlabelled nodes of `prediction` are scored."""
    assert isinstance(judge.model, Classifier)
    classes, truth, choice = prediction.classes, hidden.seeds.labels, hidden.choice
    counts = np.zeros((len(classes), len(classes) + bool((choice < 0).any())), int)
    np.add.at(counts, (truth, choice), 1)
    sizes, present, found = counts.sum(axis=1), np.unique(truth).tolist(), judge.method
    recall = counts.diagonal() / np.maximum(sizes, 1)
    shares = np.array(list(found["class_shares"].values()))
    weights = shares / np.maximum(sizes, 1) * (sizes > 0)  # of each class's labels, in the graph
    weights /= weights.max()

    rows = np.flatnonzero(~prediction.is_seed)
    picks = prediction.class_index[rows]
    chances = np.where(picks < 0, 0, judge.outcome.probability(rows, picks))
    if prediction is judge and len(rows):
        expected = judge.model.accuracy(judge.outcome)
    else:
        expected = _expected(judge.model.fitted.forecast, hidden, weights[truth], picks, chances)
    assert expected is not None
    precision = _precision(counts, weights, picks, chances)

    def ranking_quality(k: int) -> float:
        # A few labels of the other classes cannot show how many false alarms lead the list.
        if len(rows) > len(truth):
            return average_precision(hidden.depth[truth == k], shares[k])
        from sklearn.metrics import average_precision_score

        scores = hidden.scores[:, k]
        return float(average_precision_score(truth == k, scores, sample_weight=weights[truth]))

    names, nodes = (*classes, None), prediction.graph.names(hidden.seeds.nodes)
    return Evaluation(
        expected_accuracy=expected.expected,
        interval=expected.interval,
        unseen_share=found["unseen_share"],
        new_classes=found["new_classes"],
        accuracy=float(np.mean(choice == truth)),
        auc=float(np.mean([_auc(hidden, k) for k in present])),
        class_shares=found["class_shares"],
        precision={classes[k]: float(precision[k]) for k in present},
        recall={classes[k]: float(recall[k]) for k in present},
        average_precision={classes[k]: ranking_quality(k) for k in present},
        confusion=_as_table(counts, names),
        predicted={node: names[k] for node, k in zip(nodes, choice, strict=True)},
        untested=tuple(label for label, size in zip(classes, sizes, strict=True) if not size),
        untested_seeds=_untested(prediction.model.seeds.labels, choice),
    )


def _expected(
    forecast: Forecast, hidden: Hidden, weights: np.ndarray, picks: np.ndarray, chances: np.ndarray
) -> Accuracy | None:
    """From the hidden seeds, with their `weights`, and the `chances` that `picks` are right."""
    is_right, is_reached = hidden.choice == hidden.seeds.labels, hidden.choice >= 0
    if not len(picks):  # all are labelled, so it speaks of more nodes like them
        return forecast.accuracy(np.full(len(weights), np.average(is_right, weights=weights)))
    trust = is_reached.sum() ** 2 / (is_reached.sum() ** 2 + _EVEN_TRUST**2)
    tested = weights @ is_right / max(weights @ is_reached, 1e-300)
    return forecast.accuracy(np.where(picks < 0, 0, trust * tested + (1 - trust) * chances))


def _precision(
    counts: np.ndarray, weights: np.ndarray, picks: np.ndarray, chances: np.ndarray
) -> np.ndarray:
    """By class: of the confusion `counts`, with the `chances` of the `picks` as a prior."""
    n_classes = len(counts)
    flagged = np.bincount(picks + 1, minlength=n_classes + 1)[1:]
    prior = _PRECISION_PRIOR * flagged / (flagged + _PRECISION_PRIOR)
    believed = np.bincount(picks + 1, chances, n_classes + 1)[1:] / np.maximum(flagged, 1)
    right = counts.diagonal() * weights + prior * believed
    return np.asarray(right / np.maximum((weights @ counts)[:n_classes] + prior, 1e-300))


def _auc(hidden: Hidden, k: int) -> float:
    """Against the other classes' hidden labels or, if there are none, the unlabelled nodes."""
    members, scores = hidden.seeds.labels == k, hidden.scores[:, k]
    if members.all():
        return float(1 - hidden.depth.mean())
    return float(1 - share_above(scores[members], scores[~members]).mean())


def _as_table(counts: np.ndarray, names: tuple[Hashable, ...]) -> "pd.DataFrame":
    import pandas as pd

    given, found = (
        pd.Index(names[:size], object, name=name, tupleize_cols=False)
        for size, name in zip(counts.shape, ("given", "predicted"), strict=True)
    )
    return pd.DataFrame(counts, given, found)


def _untested(labels: np.ndarray, choice: np.ndarray) -> dict[str, int]:
    """Of the seeds with these `labels`, of which those tested got this `choice`."""
    lone, unreached = np.count_nonzero(np.bincount(labels) == 1), np.count_nonzero(choice < 0)
    reasons = {
        "the only label of its class": lone,
        "no path to another label of its class, so counted as wrong": unreached,
        "a sample of the labels was enough": len(labels) - len(choice) - lone,
    }
    return {why: int(count) for why, count in reasons.items() if count}
