"""`prepare`: convert a graph once, for many calls."""

from collections.abc import Hashable
from typing import Any

from .convert import convert, is_instance
from .graph import PreparedGraph


def prepare(G: Any, *, weight: Hashable = "weight", directed: bool | None = None) -> PreparedGraph:
    """Take an immutable snapshot of a graph, which keeps its orderings between calls.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array, pandas or Dask DataFrame, or PreparedGraph
        A matrix has the nodes 0 to n − 1. A table has a row per edge, with the columns
        ``source``, ``target`` and optionally ``weight``. A Dask table stays on its cluster.
    weight : str or None
        The edge attribute or column that holds the weight, a similarity. A missing weight
        is 1, and 0 is no edge. None gives every edge weight 1.
    directed : bool, optional
        By default a NetworkX graph is what its class says, a matrix is undirected if it is
        symmetric up to rounding, and a table if none or all of its rows have a mirror.

    Returns
    -------
    PreparedGraph

    Examples
    --------
    >>> ts.prepare(nx.karate_club_graph())
    <PreparedGraph: 34 nodes, 78 edges, undirected>
    """
    if is_instance(G, "dask.dataframe", "DataFrame"):
        from .cluster import prepare_on_cluster

        return prepare_on_cluster(G, weight, directed)
    return convert(G, weight, directed, keep=True)
