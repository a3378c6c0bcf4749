"""`explain`: why a node has its class."""

from collections.abc import Hashable
from typing import Any

from ..convert import convert
from ..convert.kinds import asked_about
from ..labels import Labels, encode
from ..prediction import Prediction
from ..prediction.explanation import Explanation
from ..runtime.checks import RandomSeed
from ..runtime.errors import InputError
from .automatic import classify


def explain(
    G: Any,
    labels: Labels,
    node: Hashable,
    prediction: Prediction | None = None,
    *,
    features: Any = None,
    prior: Any = None,
    kind: Hashable = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> Explanation:
    """Say why `node` has its class in a prediction.

    For `generalized_ssl` and the harmonic learner, the shares of a class's seeds add up to
    that class's share of the scores. For the perceptron they are the seeds' positive terms.
    For `classify` they are those of its short walks, and `evidence` has the whole account.

    Parameters
    ----------
    G, labels
        The graph and the labels of the prediction.
    node : node
        The node to explain.
    prediction : Prediction, optional
        From any method. By default `classify` is called.
    features, prior, kind, weight, seed : optional
        For that call, as `classify` takes them.

    Returns
    -------
    Explanation

    See Also
    --------
    Prediction.explain : The same, for a result that you have.

    Examples
    --------
    >>> G, labels = nx.path_graph(5), {0: "a", 4: "b"}
    >>> print(ts.explain(G, labels, 1, ts.tree_ensemble_predict(G, labels)))
    1 is 'a', with confidence 0.50.
    Its neighbours, as labelled or predicted: 2 “a”.
    Seeds that reach it most:
       75.0%  0 ('a')
       25.0%  4 ('b')
    """
    if prediction is not None and not isinstance(prediction, Prediction):
        raise InputError(f"prediction must be a Prediction, not {type(prediction).__name__}")
    graph = (
        asked_about(convert(G, weight), kind, labels) if prediction is None else prediction.graph
    )
    graph.position(node)  # a mistyped node should not wait for the prediction
    if prediction is None:
        prediction = classify(graph, labels, features=features, prior=prior, seed=seed)
    elif encode(graph, labels).to_dict(graph) != prediction.seeds:
        raise InputError("the prediction was made from other labels")
    return prediction.explain(node)
