"""A generated shop, in which the links and the attributes each tell part of the answer."""

import networkx as nx
import numpy as np

# Department → its number of goods, their usual price, and the words of its own.
_DEPARTMENTS = {
    "kitchen": (210, 24, "pan whisk kettle grater ladle colander peeler teapot apron skillet"),
    "garden": (170, 38, "spade hose rake trowel planter shears compost trellis sprinkler hoe"),
    "office": (130, 11, "stapler binder pen notebook folder marker ruler envelope ink planner"),
    "toys": (90, 19, "puzzle kite doll blocks marbles puppet train robot teddy dice"),
}
_ANY_GOODS = "set box kit holder bag rack cover stand basket tray"
_ADJECTIVES = "large small red blue green steel wooden folding classic deluxe light sturdy"
_TAGS = ("gift", "sale", "outdoor", "eco", "new")
_BRANDS = 16


def shop() -> tuple[nx.Graph, list[str]]:
    rng = np.random.default_rng(3)
    sizes, departments = [size for size, _, _ in _DEPARTMENTS.values()], list(_DEPARTMENTS)
    chances = np.where(np.eye(len(sizes)), 4 / np.array(sizes), 0.002)
    G = nx.Graph(nx.stochastic_block_model(sizes, chances, seed=3))
    brands = rng.dirichlet(np.full(_BRANDS, 0.8), len(sizes))
    tags = rng.uniform(0.05, 0.5, (len(sizes), len(_TAGS)))
    classes = []
    for good in G.nodes.values():
        k = good.pop("block")
        _, price, words = _DEPARTMENTS[departments[k]]
        nouns = [rng.choice((words if rng.random() < 0.55 else _ANY_GOODS).split()) for _ in "12"]
        good["title"] = " ".join(dict.fromkeys([rng.choice(_ADJECTIVES.split()), *nouns]))
        good["brand"] = f"brand {chr(ord('A') + rng.choice(_BRANDS, p=brands[k]))}"
        if rng.random() < 0.9:
            good["price"] = f"${price * rng.lognormal(0, 0.6):,.2f}"
        good["tags"] = ";".join(np.compress(rng.random(len(_TAGS)) < tags[k], _TAGS))
        classes.append(departments[k])
    return G, classes
