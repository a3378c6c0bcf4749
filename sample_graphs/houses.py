"""A generated town, in which a house's price goes by the house and by where it stands."""

import networkx as nx
import numpy as np
from scipy.spatial import KDTree

_HOUSES, _DISTRICTS, _NEIGHBOURS = 800, 14, 5
_STYLES = {"flat": (60, -0.1), "terraced": (90, 0.0), "detached": (140, 0.15)}  # m², and premium


def houses() -> nx.Graph:
    """Each house is joined to those nearest to it, and has its true ``price``."""
    rng = np.random.default_rng(5)
    places, centres = rng.random((_HOUSES, 2)), rng.random((_DISTRICTS, 2))
    nearness = np.exp(-np.square(places[:, None] - centres).sum(axis=2) / 0.03)
    location = nearness @ rng.standard_normal(_DISTRICTS)
    location = 0.3 * (location - location.mean()) / location.std()
    _, nearest = KDTree(places).query(places, _NEIGHBOURS + 1)
    G = nx.empty_graph(_HOUSES)
    G.add_edges_from((house, other) for house, *others in nearest.tolist() for other in others)
    for house, premium_of_place in zip(G.nodes.values(), location, strict=True):
        style = str(rng.choice(list(_STYLES)))
        usual_area, premium = _STYLES[style]
        area, built = round(usual_area * rng.lognormal(0, 0.25)), int(rng.integers(1890, 2021))
        charm = 0.3 * ((built - 1965) / 75) ** 2  # old houses and new ones cost more
        price = 6500 * area**0.8 * np.exp(premium_of_place + premium + charm + rng.normal(0, 0.08))
        house.update(style=style, area=area, built=built, price=int(round(price, -3)))
    return G
