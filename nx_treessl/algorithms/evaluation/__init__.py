"""`evaluate`: how well a method does, going by the labels that are known."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from ...convert import convert
from ...labels import encode
from ...runtime.checks import RandomSeed, check_integer, resolve_seed
from ...runtime.errors import InputError
from ..automatic import classify
from ..methods import find_method
from ..similar import rank_similar
from .classes import Evaluation, evaluate_classes
from .ranking import RankingEvaluation, evaluate_ranking


def evaluate(
    G: Any,
    labels: Any,
    method: Callable[..., Any] | str = classify,
    *,
    features: Any = None,
    prior: Any = None,
    class_shares: Mapping[Any, float] | None = None,
    folds: int = 10,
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
    examples land in the ranking.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        The graph.
    labels : mapping, pandas Series, integer array or str
        Node → class, or the name of a node attribute. For `rank_similar`, also a list of nodes.
    method : function or its name
        `classify`, `generalized_ssl`, `tree_ensemble_predict` or `rank_similar`.
    features, prior : optional
        What is known of the nodes, as for `classify`.
    class_shares : mapping, optional
        Class → its share of the graph. By default they are estimated.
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
    Evaluation, or RankingEvaluation for labels of one class

    Examples
    --------
    >>> result = ts.evaluate(nx.karate_club_graph(), "club", ts.generalized_ssl, seed=0)
    >>> round(result.accuracy, 2), result.untested
    (0.97, ())
    """
    folds, fixed, graph = check_integer("folds", folds, 2), resolve_seed(seed), convert(G, weight)
    ranks = method in (rank_similar, "rank_similar")
    if ranks and isinstance(labels, Iterable) and not hasattr(labels, "keys"):
        labels = labels if isinstance(labels, str) else dict.fromkeys(labels, True)
    seeds = encode(graph, labels)
    if ranks and len(seeds.classes) > 1:
        raise InputError(f"rank_similar takes examples of one class, not {len(seeds.classes):,}")
    if len(seeds.nodes) == len(seeds.classes):
        raise InputError("too few labels to test: it takes two labels in one class at least")
    known = {"features": features, "prior": prior, "class_shares": class_shares}
    if ranks or (len(seeds.classes) == 1 and find_method(method).gives_probabilities):
        return evaluate_ranking(graph, labels, seeds, known, folds, fixed, options)
    if len(seeds.classes) == 1:
        raise InputError("too few labels to test: it takes two classes")
    return evaluate_classes(graph, labels, find_method(method), known, folds, fixed, options)


__all__ = ["Evaluation", "RankingEvaluation", "evaluate"]
