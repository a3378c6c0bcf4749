"""Small graphs whose classes are known, made from our dependencies' data sets and generators."""

from collections.abc import Callable

import networkx as nx

from nx_treessl.algorithms.generators import clustered_preferential_attachment
from nx_treessl.algorithms.rows.graph import similarity_graph
from nx_treessl.runtime.checks import check_choice

from .shop import shop

SAMPLES = {
    "karate": "Friendships in a karate club that split in two (Zachary 1977, from NetworkX).",
    "digits": "1,797 handwritten digits, each joined to its 7 most alike (Alpaydin and Kaynak "
    "1998, from scikit-learn).",
    "attachment": "Avrachenkov's clustered preferential attachment: 5 very uneven classes.",
    "wine": "178 wines of 3 cultivars, each joined to its 7 chemically nearest (Forina and "
    "others, from scikit-learn).",
    "communities": "4 planted communities of 30 to 120 nodes, from a stochastic block model.",
    "shop": "600 generated goods of 4 departments, joined if bought together, with a title, a "
    "brand, a price and tags.",
}


def load_sample(name: str) -> nx.Graph:
    """A new copy of one of `SAMPLES`, with each node's true class in the attribute ``class``.

    Parameters
    ----------
    name : {"karate", "digits", "attachment", "wine", "communities", "shop"}
        Only "shop" has other attributes to learn from.

    Examples
    --------
    >>> ts.load_sample("karate").nodes[0]["class"]
    'Mr. Hi'
    """
    G, classes = _MAKERS[check_choice("name", name, SAMPLES)]()
    G.graph.clear()
    G.graph.update(name=name, description=SAMPLES[name])
    nx.set_node_attributes(G, dict(zip(G, classes, strict=True)), "class")
    return G


Sample = tuple[nx.Graph, list[str]]


def _karate() -> Sample:
    G = nx.karate_club_graph()
    return G, [data.pop("club") for data in G.nodes.values()]


def _digits() -> Sample:
    from sklearn.datasets import load_digits

    images, digits = load_digits(return_X_y=True)
    return similarity_graph(images, 7).to_networkx(), [f"digit {digit}" for digit in digits]


def _wine() -> Sample:
    from sklearn.datasets import load_wine

    measures, cultivars = load_wine(return_X_y=True)
    G = similarity_graph(measures / measures.std(axis=0), 7).to_networkx()
    return G, [f"cultivar {number + 1}" for number in cultivars]


def _attachment() -> Sample:
    G = clustered_preferential_attachment(seed=2015)
    return G, ["ABCDE"[number] for _, number in G.nodes(data="class")]


def _communities() -> Sample:
    inside = [0.09, 0.13, 0.2, 0.3]
    chances = [[inside[a] if a == b else 0.006 for b in range(4)] for a in range(4)]
    G = nx.stochastic_block_model([120, 80, 50, 30], chances, seed=7)
    return G, [("North", "East", "South", "West")[data.pop("block")] for data in G.nodes.values()]


_MAKERS: dict[str, Callable[[], Sample]] = {
    "karate": _karate,
    "digits": _digits,
    "attachment": _attachment,
    "wine": _wine,
    "communities": _communities,
    "shop": shop,
}
