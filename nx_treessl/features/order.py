"""A check that an array's rows were read in the order that was meant."""

import numpy as np

from ..graph import LocalEdges, PreparedGraph
from ..runtime.errors import InputError
from ..tables.join import whole_ids
from .encoded import Features

_EDGES_COMPARED = 20_000
_BEYOND_DOUBT = 10  # standard errors
_FAR_BETTER = 4


def check_order(graph: PreparedGraph, features: Features) -> None:
    """Raise if the rows go by id and were read in the graph's order, or the other way round.

    Linked nodes then have little in common as the rows were read, and much in the other way.
    """
    join, n = features.join, len(graph)
    if join is None or features.source.index is not None or features.source.n_rows != n:
        return
    ids = whole_ids(graph.nodes) if isinstance(graph.store, LocalEdges) else None
    if ids is None or ids.max() != n - 1 or np.array_equal(ids, np.arange(n)):
        return
    links = graph.adjacency
    entries = np.arange(0, len(links.indices), len(links.indices) // _EDGES_COMPARED + 1)
    ends = np.stack([np.searchsorted(links.indptr, entries, "right") - 1, links.indices[entries]])
    # Rows that are near each other may be alike just because the table is sorted.
    ends = ends[:, (ends[1] - ends[0] > n // 20) & (np.ptp(ids[ends], axis=0) > n // 20)]
    is_by_id = np.array_equal(join.rows, ids)
    other_ends = join.nodes[ends if is_by_id else ids[ends]]
    as_read, otherwise = (_likeness(*features.embedding[at]) for at in (ends, other_ends))
    if otherwise > max(_BEYOND_DOUBT, _FAR_BETTER * abs(as_read)):
        readings = "the i-th node of the graph", "the node whose id is i"
        raise InputError(
            f"row i of features is taken to be {readings[is_by_id]}, but the links show that it "
            f"is {readings[not is_by_id]}; reorder the rows, or give a table indexed by node"
        )


def _likeness(first: np.ndarray, second: np.ndarray) -> float:
    """How many standard errors the products of these pairs of rows are above 0."""
    products = np.einsum("ij,ij->i", first, second).astype(float)
    return float(products.sum() / (np.sqrt(products @ products) or 1))
