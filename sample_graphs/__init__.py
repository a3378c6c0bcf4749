"""Small graphs with known answers, made from our dependencies' data sets and our generators."""

from collections.abc import Callable
from typing import NamedTuple

import networkx as nx

from nx_treessl.algorithms.generators import clustered_preferential_attachment
from nx_treessl.algorithms.rows.graph import similarity_graph
from nx_treessl.runtime.checks import check_choice

from .accounts import accounts
from .houses import houses
from .proteins import proteins
from .shop import shop


def load_sample(name: str) -> nx.Graph:
    """A new copy of one of `SAMPLES`, with the true answer at each node.

    Parameters
    ----------
    name : str
        A key of `SAMPLES`, which describes each.

    Returns
    -------
    networkx.Graph
        ``G.graph["target"]`` names the attribute with the answers, and ``G.graph["task"]`` the
        function that finds them. They are ``class`` and `classify` unless its description differs.

    See Also
    --------
    read_graph, prepare : For graphs of your own.

    Examples
    --------
    >>> ts.load_sample("karate").nodes[0]["class"]
    'Mr. Hi'
    """
    sample = _SAMPLES[check_choice("name", name, SAMPLES)]
    G = sample.make()
    G.graph.update(
        name=name, description=sample.description, task=sample.task, target=sample.target
    )
    return G


def _with_classes(G: nx.Graph, classes: list[str]) -> nx.Graph:
    G.graph.clear()
    nx.set_node_attributes(G, dict(zip(G, classes, strict=True)), "class")
    return G


def _karate() -> nx.Graph:
    G = nx.karate_club_graph()
    return _with_classes(G, [data.pop("club") for data in G.nodes.values()])


def _digits() -> nx.Graph:
    from sklearn.datasets import load_digits

    images, digits = load_digits(return_X_y=True)
    return _with_classes(
        similarity_graph(images, 7).to_networkx(), [f"digit {digit}" for digit in digits]
    )


def _wine() -> nx.Graph:
    from sklearn.datasets import load_wine

    measures, cultivars = load_wine(return_X_y=True)
    G = similarity_graph(measures / measures.std(axis=0), 7).to_networkx()
    return _with_classes(G, [f"cultivar {number + 1}" for number in cultivars])


def _attachment() -> nx.Graph:
    G = clustered_preferential_attachment(seed=2015)
    return _with_classes(G, ["ABCDE"[number] for _, number in G.nodes(data="class")])


def _communities() -> nx.Graph:
    inside = [0.09, 0.13, 0.2, 0.3]
    chances = [[inside[a] if a == b else 0.006 for b in range(4)] for a in range(4)]
    G = nx.stochastic_block_model([120, 80, 50, 30], chances, seed=7)
    return _with_classes(
        G, [("North", "East", "South", "West")[data.pop("block")] for data in G.nodes.values()]
    )


class _Sample(NamedTuple):
    make: Callable[[], nx.Graph]
    description: str
    task: str = "classify"
    target: str = "class"


_SAMPLES = {
    "karate": _Sample(
        _karate, "Friendships in a karate club that split in two (Zachary 1977, from NetworkX)."
    ),
    "digits": _Sample(
        _digits,
        "1,797 handwritten digits, each joined to its 7 most alike (Alpaydin and Kaynak 1998, "
        "from scikit-learn).",
    ),
    "attachment": _Sample(
        _attachment, "Avrachenkov's clustered preferential attachment: 5 very uneven classes."
    ),
    "wine": _Sample(
        _wine,
        "178 wines of 3 cultivars, each joined to its 7 chemically nearest (Forina and others, "
        "from scikit-learn).",
    ),
    "communities": _Sample(
        _communities, "4 planted communities of 30 to 120 nodes, from a stochastic block model."
    ),
    "shop": _Sample(
        lambda: _with_classes(*shop()),
        "600 generated goods of 4 departments, joined if bought together, with a title, a brand, "
        "a price and tags.",
    ),
    "accounts": _Sample(
        accounts,
        "600 generated accounts, of which 48 are bad, with the devices that they used and the "
        "merchants that they paid.",
    ),
    "houses": _Sample(
        houses,
        "800 generated houses, each joined to its nearest, with a style, an area, a year and a "
        "price to predict.",
        "regress",
        "price",
    ),
    "proteins": _Sample(
        proteins,
        "700 generated proteins, joined if they bind, each with one to three functions.",
        "classify_multilabel",
        "functions",
    ),
}
SAMPLES = {name: sample.description for name, sample in _SAMPLES.items()}
