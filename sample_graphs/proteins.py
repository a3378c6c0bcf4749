"""Generated proteins, each with a few functions, which tend to bind those that share one."""

import networkx as nx
import numpy as np

_PROTEINS = 700
_FUNCTIONS = {  # and how common each is
    "metabolism": 10,
    "signalling": 8,
    "transcription": 7,
    "transport": 6,
    "translation": 5,
    "cell cycle": 4,
    "immunity": 4,
    "apoptosis": 3,
    "DNA repair": 2,
    "splicing": 2,
}
_PARTNERS, _BY_CHANCE = 6, 2  # of a protein: for each of its functions, and whatever they are


def proteins() -> nx.Graph:
    """Each protein has its true ``functions``, as in "apoptosis;immunity"."""
    rng, names = np.random.default_rng(8), np.array(list(_FUNCTIONS))
    shares = np.array(list(_FUNCTIONS.values())) / sum(_FUNCTIONS.values())
    has = np.zeros((_PROTEINS, len(names)), bool)
    for own in has:
        own[rng.choice(len(names), rng.choice([1, 2, 3], p=[0.55, 0.35, 0.1]), False, shares)] = (
            True
        )
    stickiness = rng.gamma(6, 1 / 6, _PROTEINS)
    chances = (has * _PARTNERS / has.sum(axis=0)) @ has.T + _BY_CHANCE / _PROTEINS
    binds = np.triu(rng.random(chances.shape) < chances * np.outer(stickiness, stickiness), 1)
    G = nx.Graph()
    for number, own in enumerate(has):
        G.add_node(f"P{number:03}", functions=";".join(sorted(names[own])))
    G.add_edges_from((f"P{a:03}", f"P{b:03}") for a, b in np.argwhere(binds))
    return G
