"""`evaluate`: how well a method does, going by the labels that are known."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from ...convert import convert
from ...convert.kinds import asked_about
from ...labels import encode
from ...runtime.checks import RandomSeed, check_integer, resolve_seed
from ...runtime.errors import InputError
from ..automatic import classify
from ..methods import find_method
from ..similar import rank_similar
from ..targets import evaluate_label_sets, evaluate_values
from .classes import evaluate_classes
from .folds import FOLDS
from .ranking import RankingEvaluation, evaluate_ranking
from .result import Evaluation

_OTHER_TARGETS: dict[str, Callable[..., Any]] = {
    "regress": evaluate_values,
    "classify_multilabel": evaluate_label_sets,
}


def evaluate(
    G: Any,
    labels: Any,
    method: Callable[..., Any] | str = classify,
    *,
    features: Any = None,
    prior: Any = None,
    class_shares: Mapping[Any, float] | None = None,
    kind: Hashable = None,
    folds: int | None = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
    **options: Any,
) -> Any:
    """Say what accuracy to expect on the unlabelled nodes, and test a method on the labels.

    Each part of the labels is hidden in turn and predicted from the rest, so no node is scored on
    its own label. The labelled nodes are seldom typical of the others, though: people label as
    many of a rare class as of a common one, and suggested nodes are picked to differ. The expected
    accuracy and the precision allow for that.

    If the labels are all of one class, it tests `rank_similar` instead, by where the hidden
    examples land in the ranking. For `regress` it gives R² and the typical error, and for
    `classify_multilabel` each label's average precision.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        The graph.
    labels : mapping, pandas Series, integer array or str
        Node → class, or the name of a node attribute. For `rank_similar`, also a list of nodes.
        For `regress` and `classify_multilabel`, what they take.
    method : function or its name
        `classify`, `generalized_ssl`, `tree_ensemble_predict`, `rank_similar`, `regress` or
        `classify_multilabel`.
    features, prior : optional
        What is known of the nodes, as for `classify`.
    class_shares : mapping, optional
        Class → its share of the graph. By default they are estimated.
    kind : str, optional
        The kind of node that is asked about, in a graph that has several. By default that of the
        labels.
    folds : int, optional
        Fit the method this many times, each without a part of the labels. By default that is 10,
        but `classify` is fitted just once, since it hides its labels in turn as it fits.
    weight : str or None
        The edge attribute that holds the weight.
    seed : int, random state or None
        Fixes the folds and the method.
    **options
        Passed to the method, such as ``alpha=0.9``.

    Returns
    -------
    Evaluation, RankingEvaluation, RegressionEvaluation or MultilabelEvaluation
        Each prints as a summary.

    See Also
    --------
    Classification.expected_accuracy : The same expected accuracy, from a prediction.

    Examples
    --------
    >>> result = ts.evaluate(nx.karate_club_graph(), "club", ts.generalized_ssl, seed=0)
    >>> round(result.accuracy, 2), result.untested
    (0.97, ())
    """
    folds, random_seed = (
        None if folds is None else check_integer("folds", folds, 2),
        resolve_seed(seed),
    )
    known = {"features": features, "prior": prior, "class_shares": class_shares}
    if (name := str(getattr(method, "__name__", method))) in _OTHER_TARGETS:
        for option, value in (known | options).items():
            if option != "features" and value is not None:
                raise InputError(f"{name} takes no {option}")
        settings = {"kind": kind, "folds": folds, "weight": weight, "seed": random_seed}
        return _OTHER_TARGETS[name](G, labels, features=features, **settings)
    ranks = method in (rank_similar, "rank_similar")
    if ranks and isinstance(labels, Iterable) and not hasattr(labels, "keys"):
        labels = labels if isinstance(labels, str) else dict.fromkeys(labels, True)
    graph = asked_about(convert(G, weight), kind, labels)
    seeds = encode(graph, labels)
    if ranks and len(seeds.classes) > 1:
        raise InputError(f"rank_similar takes examples of one class, not {len(seeds.classes):,}")
    if len(seeds.nodes) == len(seeds.classes):
        raise InputError("too few labels to test: it takes two labels in one class at least")
    if ranks or (len(seeds.classes) == 1 and find_method(method).gives_probabilities):
        return evaluate_ranking(graph, labels, seeds, known, folds or FOLDS, random_seed, options)
    if len(seeds.classes) == 1:
        raise InputError("too few labels to test: it takes two classes")
    return evaluate_classes(graph, labels, find_method(method), known, folds, random_seed, options)


__all__ = ["Evaluation", "RankingEvaluation", "evaluate"]
