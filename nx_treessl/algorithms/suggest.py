"""`suggest_nodes`: what to label next."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from ..convert import convert
from ..convert.kinds import asked_about
from ..labels import Labels, encode
from ..prediction.suggestion import choose_nodes
from ..runtime.checks import RandomSeed, check_integer, resolve_seed
from .automatic import classify
from .automatic.inputs import prepare_inputs


def suggest_nodes(
    G: Any,
    labels: Labels,
    n: int = 1,
    *,
    exclude: Iterable[Hashable] = (),
    features: Any = None,
    prior: Any = None,
    kind: Hashable = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> list[Hashable]:
    """The unlabelled nodes most worth labelling next, best first.

    A node is worth labelling if it is well linked and typical of many nodes that no seed is
    near and that `classify` is unsure of. The nodes of a batch are chosen to differ. A
    sizeable component with no seed is served first. Isolated nodes come last, since their labels
    say nothing of any other node.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        A prepared graph keeps the map of the graph that each call needs.
    labels : mapping, pandas Series or str
        The labels so far, which may be none.
    n : int
        How many nodes to suggest. Fewer come back only if no more are left.
    exclude : iterable
        Nodes never to suggest, such as those that the person could not judge.
    features, prior : optional
        What is known of the nodes, as for `classify`.
    kind : str, optional
        The kind of node to ask about, in a graph that has several. By default that of the labels.
    weight : str or None
        The edge attribute that holds the weight.
    seed : int, random state or None
        Fixes the result.

    Returns
    -------
    list
        The nodes.

    See Also
    --------
    Prediction.suggest : The same from a prediction, without fitting again.
    select_seeds : Seeds for communities, where there are no classes to ask about.

    Examples
    --------
    >>> G = nx.barbell_graph(6, 2)
    >>> sorted(node < 7 for node in ts.suggest_nodes(G, {}, 2, seed=0))
    [False, True]
    """
    n, random_seed = check_integer("n", n, 0), resolve_seed(seed)
    graph = asked_about(convert(G, weight), kind, labels)
    seeds = encode(graph, labels, allow_none=True)
    if len(seeds.classes) > 1:
        prediction = classify(graph, labels, features=features, prior=prior, seed=random_seed)
        return prediction.suggest(n, exclude)
    without = labels if isinstance(labels, str) else None
    proximity = prepare_inputs(graph, features, prior, without=without).proximity
    return choose_nodes(graph, proximity, seeds, np.ones(len(graph)), n, exclude, random_seed)
