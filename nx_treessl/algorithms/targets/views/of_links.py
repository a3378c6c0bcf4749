"""The families of views that go by the links."""

import numpy as np

from ....keys import node_keys
from ....linalg.csr import Csr
from ....links import LocalLinks, near_one, spectral_embedding
from . import structure
from .kernels import Diffusion, radial
from .sources import AROUND, Members, Sources

# Steps, and the chance of going on at each. With a lower one the kernel is mostly its diagonal.
_WALK, _CLOSE_WALK = (4, 0.95), (3, 0.85)
_GENTLE, _BROAD, _NARROW = 0.25, 1.0, 12.0  # the sharpness of radial kernels
_DEGREE_LANDMARKS = 32


def walks(sources: Sources) -> Members:
    yield "the nodes near it", sources.diffusion(sources.links.plain, *_WALK)


def close_knit(sources: Sources) -> Members:
    kernel = sources.diffusion(sources.links.sharp, *_CLOSE_WALK, hub_power=0.5)
    yield "the nodes that it is closely tied to", kernel


def shared_neighbours(sources: Sources) -> Members:
    graph = sources.graph
    rows = structure.tf_idf(near_one(graph.whole.adjacency).to_scipy(), with_self=True)[graph.rows]
    yield "the nodes that share its neighbours", sources.linear(rows, node_keys(graph.whole))


def region(sources: Sources) -> Members:
    embedding = spectral_embedding(sources.graph.whole, 1.0)[sources.graph.rows]
    yield "its region of the graph", sources.radial(embedding, _BROAD)


def circles(sources: Sources) -> Members:
    table = structure.circles(sources.graph.whole)[sources.graph.rows]
    yield "its communities", sources.linear(table)


def sides(sources: Sources) -> Members:
    table = structure.sides(sources.graph.whole)[sources.graph.rows]
    yield "the side of the graph that it is on", sources.linear(table)


def position(sources: Sources) -> Members:
    if (hops := structure.hop_coordinates(sources.graph.whole)) is not None:
        hops = sources.standardized(hops[sources.graph.rows])
        yield "where it lies between the graph's far ends", sources.radial(hops, _BROAD)
        yield "the known nodes that are fewest links away", sources.radial(hops, _NARROW)


def degree(sources: Sources) -> Members:
    yield "how many links it has", sources.linear(sources.degrees[:, :-1])


def degree_curve(sources: Sources) -> Members:
    table, sample = sources.degrees, sources.sample
    kernel = radial(table, sample, table[sample[:_DEGREE_LANDMARKS]], _GENTLE / table.shape[1])
    yield "how many links it and its neighbours have", kernel


def shared_ends(sources: Sources) -> Members:
    for path in sources.paths:
        if not path.is_direct:
            ends = sources.graph if path.returns else sources.graph.whole.of_kind(path.end)
            rows = structure.tf_idf(path.bag, with_self=path.returns)
            kernel = sources.linear(rows, node_keys(ends))
            yield f"the nodes that share its links by “{path.name}”", kernel


def path_walks(sources: Sources) -> Members:
    for path in sources.paths:
        if path.is_direct:
            links = LocalLinks.of(Csr.from_scipy(path.bag.astype(np.float64)))
            kernel = Diffusion(links, np.arange(len(sources.graph)), sources.keys, *_WALK)
            yield f"the nodes near it by “{path.name}”", kernel


def other_kinds(sources: Sources) -> Members:
    for path in sources.graph.paths if sources.others else ():
        if path.end in sources.others:
            means = path.mean(sources.others[path.end].embedding[:, :AROUND])
            phrase = f"the features of each {path.end} that it reaches by “{path.name}”"
            yield phrase, sources.linear(means)


FAMILIES = (
    walks,
    close_knit,
    shared_neighbours,
    region,
    circles,
    sides,
    position,
    degree,
    degree_curve,
    shared_ends,
    path_walks,
    other_kinds,
)
