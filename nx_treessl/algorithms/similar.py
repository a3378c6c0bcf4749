"""More like these: a ranking from examples of a single class."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any

import numpy as np

from ..convert import convert
from ..convert.kinds import asked_about
from ..graph import PreparedGraph
from ..keys import lowest
from ..labels import Seeds
from ..runtime.checks import RandomSeed, check_integer, check_number, resolve_seed
from ..runtime.errors import InputError
from .automatic.classifier import Classifier
from .automatic.inputs import Inputs, prepare_inputs
from .automatic.record import Arguments
from .generalized import Generalized
from .kinds import seeds_in_whole

_DRAWS = 3
_BACKGROUND, _MOST_BACKGROUND = 100, 1000  # nodes in a draw, or as many as there are examples


def rank_similar(
    G: Any,
    nodes: Iterable[Hashable],
    n: int | None = None,
    *,
    features: Any = None,
    kind: Hashable = None,
    alpha: float = 0.9,
    weight: Hashable = "weight",
    seed: RandomSeed = 0,
) -> dict[Hashable, float]:
    """Rank the other nodes by likeness to `nodes`, when only examples of one class are known.

    From links alone, likeness is PageRank personalized to `nodes`, over the node's degree so that
    hubs do not lead every list, as a share of its mean at `nodes` themselves.

    With `features`, `classify` learns to tell the examples from nodes drawn at random. Likeness
    is then how many times more typical a node is of the examples than of the graph.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        Weights are similarities.
    nodes : iterable
        The examples.
    n : int, optional
        Keep only this many.
    features : optional
        What is known of the nodes, as for `classify`.
    kind : str, optional
        The kind of node to rank, in a graph that has several. By default that of `nodes`.
    alpha : float
        How far likeness spreads from links alone, between 0 and 1.
    weight : str or None
        The edge attribute that holds the weight.
    seed : int, random state or None
        Fixes the nodes that are drawn, if there are features.

    Returns
    -------
    dict
        Node → likeness, most alike first. Nodes with no path to `nodes` and no features are left
        out.

    See Also
    --------
    classify : Gives probabilities, once some nodes of another class are labelled too.

    Examples
    --------
    >>> list(ts.rank_similar(nx.path_graph(6), [5], 3))
    [4, 3, 2]
    """
    count = None if n is None else check_integer("n", n, 0)
    nodes = nodes if isinstance(nodes, str) or not isinstance(nodes, Iterable) else list(nodes)
    graph = asked_about(convert(G, weight), kind, nodes)
    examples = np.unique(graph.positions(nodes))
    if not len(examples):
        raise InputError("there are no nodes to compare with: give at least one")
    logs = ranker(graph, features, alpha, resolve_seed(seed))(examples)
    logs[examples] = -np.inf
    ranked = np.argsort(-logs, kind="stable")[: np.count_nonzero(logs > -np.inf)][:count]
    return dict(zip(graph.names(ranked), np.exp2(logs[ranked]).tolist(), strict=True))


def ranker(
    graph: PreparedGraph, features: Any, alpha: float = 0.9, seed: int = 0
) -> Callable[[np.ndarray], np.ndarray]:
    """A function from examples to the base-2 logs of all likenesses, which never underflow."""
    alpha = check_number("alpha", alpha, 0, 1)
    if features is None or features is False:
        return partial(_by_links, graph, alpha)
    return partial(_against_background, prepare_inputs(graph, features), seed)


def _by_links(graph: PreparedGraph, alpha: float, examples: np.ndarray) -> np.ndarray:
    seeds = seeds_in_whole(graph, Seeds(examples, np.zeros_like(examples), (None,)))
    values, exponents, _, _ = Generalized(graph.whole, seeds, alpha=alpha, tol=1e-8).spread()
    values, exponents = values[graph.rows], exponents[graph.rows]
    usual = np.ldexp(values[examples, 0], exponents[examples]).mean()
    with np.errstate(divide="ignore"):
        return np.asarray(np.log2(values[:, 0] / usual) + exponents)


def _against_background(inputs: Inputs, seed: int, examples: np.ndarray) -> np.ndarray:
    """The mean log-odds over a few draws. A node is judged only by draws that it is not in."""
    n = len(inputs.graph)
    others = np.delete(np.arange(n), examples)
    if len(others) < 2:
        return np.zeros(n)
    size = int(np.clip(len(examples), _BACKGROUND, _MOST_BACKGROUND))
    drawn = others[lowest(inputs.keys[others], _DRAWS * size, seed)]
    draws = np.array_split(drawn, min(_DRAWS, len(others)))
    total, judged = np.zeros(n), np.zeros(n)
    for background in draws:
        nodes = np.union1d(examples, background)
        seeds = Seeds(nodes, np.isin(nodes, examples).astype(np.int64), (False, True))
        outcome = Classifier.fit(inputs, seeds, Arguments({True: 0.5}, seed)).predict()
        rows = np.setdiff1d(np.flatnonzero(outcome.choice >= 0), nodes)
        total[rows] += np.log2(outcome.scores[rows, 1] / outcome.scores[rows, 0])
        judged[rows] += 1
    return np.where(judged > 0, total / np.maximum(judged, 1), -np.inf)
