"""`suggest_nodes`: what to label next."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from ..convert import convert
from ..labels import Labels, encode
from ..prediction.suggestion import choose_nodes
from ..runtime.checks import RandomSeed, check_integer, resolve_seed
from .automatic import classify, prepare_inputs


def suggest_nodes(
    G: Any,
    labels: Labels,
    n: int = 1,
    *,
    exclude: Iterable[Hashable] = (),
    features: Any = None,
    prior: Any = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> list[Hashable]:
    """The unlabelled nodes most worth labelling next, best first.

    A node is worth labelling if it is well linked and typical of many nodes that no seed is
    near and that `classify` is unsure of. The nodes of a batch are chosen to differ. Any
    component with a hundredth of the nodes and no seed is served first.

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
    weight : str or None
        The edge attribute that holds the weight.
    seed : int, random state or None
        Fixes the result.

    Examples
    --------
    >>> G = nx.barbell_graph(6, 2)
    >>> sorted(node < 7 for node in ts.suggest_nodes(G, {}, 2, seed=0))
    [False, True]
    """
    n, fixed, graph = check_integer("n", n, 0), resolve_seed(seed), convert(G, weight)
    seeds = encode(graph, labels, allow_none=True)
    if len(seeds.classes) > 1:
        return classify(graph, labels, features=features, prior=prior, seed=fixed).suggest(
            n, exclude
        )
    proximity = prepare_inputs(graph, None, features, prior, labels).proximity
    return choose_nodes(graph, proximity, seeds, np.ones(len(graph)), n, exclude, fixed)
