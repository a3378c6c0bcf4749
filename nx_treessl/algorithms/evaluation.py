"""Cross-validation on the labels that are known."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..convert import convert
from ..graph import PreparedGraph
from ..labels import Labels, Seeds, encode
from ..prediction import Prediction
from ..prediction.folds import deal_folds
from ..runtime.checks import RandomSeed, check_integer, resolve_seed
from ..runtime.errors import InputError
from ..runtime.progress import on_progress, tracked
from .automatic import classify
from .methods import find_method

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Evaluation:
    """What `evaluate` returns. It prints as a summary.

    Attributes
    ----------
    accuracy : float
        The share of the tested nodes that were right. One left unreachable counts as wrong.
    auc : float
        The area under the ROC curve, each class against the rest, averaged over classes.
    precision, recall : dict
        By tested class. Precision is NaN for a class that was never predicted.
    confusion : pandas.DataFrame
        Counts, with a row for each given class and a column for each predicted one. A last
        column, None, appears if some node was unreachable.
    predicted : dict
        The class that each tested node got while its own label was hidden.
    untested : tuple
        The classes with a single label, which cannot be hidden.
    """

    accuracy: float
    auc: float
    precision: dict[Hashable, float]
    recall: dict[Hashable, float]
    confusion: "pd.DataFrame"
    predicted: dict[Hashable, Any]
    untested: tuple[Hashable, ...]

    def __repr__(self) -> str:
        lines = [
            f"accuracy {self.accuracy:.1%} and AUC {self.auc:.3f} on {len(self.predicted):,} labels"
        ]
        lines.append("precision  recall  class")
        lines += [f"{self.precision[k]:9.1%} {self.recall[k]:7.1%}  {k}" for k in self.recall]
        if self.untested:
            lines.append(f"too few labels to test: {', '.join(map(str, self.untested))}")
        return "\n".join(lines)


def evaluate(
    G: Any,
    labels: Labels,
    method: Callable[..., Prediction] | str = classify,
    *,
    folds: int = 10,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
    **options: Any,
) -> Evaluation:
    """Hide each part of the labels in turn, and see how well a method predicts it.

    No node is ever scored on its own label; `classify` is tuned afresh in each fold.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        The graph.
    labels : mapping, pandas Series or str
        Node → class, or the name of a node attribute.
    method : function or its name
        `classify`, `generalized_ssl` or `tree_ensemble_predict`.
    folds : int
        The number of parts. Each class is spread evenly over them.
    weight : str or None
        The edge attribute that holds the weight.
    seed : int, random state or None
        Fixes the folds and the method.
    **options
        Passed to the method, such as ``alpha=0.9``.

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> result = ts.evaluate(nx.karate_club_graph(), "club", ts.generalized_ssl, seed=0)
    >>> round(result.accuracy, 2), result.untested
    (0.97, ())
    """
    run, fixed, graph = find_method(method).run, resolve_seed(seed), convert(G, weight)
    seeds = encode(graph, labels)
    counts = np.bincount(seeds.labels)
    if len(counts) < 2 or counts.max() < 2:
        raise InputError(
            "too few labels to test: it takes two classes, and two labels in one of them"
        )
    fold = deal_folds(seeds.labels, check_integer("folds", folds, 2), np.random.default_rng(fixed))
    tested = counts[seeds.labels] > 1
    choice, shares = np.zeros(len(fold), int), np.zeros((len(fold), len(counts)))
    numbers = np.unique(fold[tested])
    for number in tracked("Cross-validating", numbers, len(numbers)):
        hidden = tested & (fold == number)
        with on_progress(lambda *_: None):
            prediction = run(graph, seeds.only(~hidden).to_dict(graph), seed=fixed, **options)
        if len(prediction) != len(graph):
            raise InputError("evaluate needs predictions for all nodes; leave out `nodes`")
        choice[hidden] = prediction.class_index[seeds.nodes[hidden]]
        scores = prediction.scores[seeds.nodes[hidden]]
        shares[hidden] = scores / np.maximum(scores.sum(axis=1, keepdims=True), 1e-300)
    return _measure(graph, seeds.only(tested), choice[tested], shares[tested])


def _measure(
    graph: PreparedGraph, tested: Seeds, choice: np.ndarray, shares: np.ndarray
) -> Evaluation:
    import pandas as pd
    from sklearn.metrics import roc_auc_score

    classes, truth = tested.classes, tested.labels
    present = np.unique(truth).tolist()
    counts = np.zeros((len(classes), len(classes) + bool((choice < 0).any())), int)
    np.add.at(counts, (truth, choice), 1)
    right = counts.diagonal()
    with np.errstate(invalid="ignore"):
        precision, recall = right / counts.sum(axis=0)[: len(classes)], right / counts.sum(axis=1)
    areas = [roc_auc_score(truth == k, shares[:, k]) for k in present] if present[1:] else [np.nan]
    names = (*classes, None)
    given, found = (
        pd.Index(names[:size], object, name=name, tupleize_cols=False)
        for size, name in zip(counts.shape, ("given", "predicted"), strict=True)
    )
    return Evaluation(
        accuracy=float(np.mean(choice == truth)),
        auc=float(np.mean(areas)),
        precision={classes[k]: float(precision[k]) for k in present},
        recall={classes[k]: float(recall[k]) for k in present},
        confusion=pd.DataFrame(counts, given, found),
        predicted=dict(zip(graph.names(tested.nodes), (names[k] for k in choice), strict=True)),
        untested=tuple(label for k, label in enumerate(classes) if k not in present),
    )
