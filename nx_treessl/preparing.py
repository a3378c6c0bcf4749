"""`prepare`: convert a graph once, for many calls."""

from collections.abc import Hashable
from typing import Any

import scipy.sparse as sp

from .columns.edges import EdgeOptions
from .convert import check_flag, convert, is_instance
from .convert.sparse import from_biadjacency
from .graph import PreparedGraph
from .runtime.errors import InputError


def prepare(
    G: Any,
    *,
    weight: Hashable = "weight",
    directed: bool | None = None,
    source: Hashable = None,
    target: Hashable = None,
    bipartite: bool | None = None,
) -> PreparedGraph:
    """Take an immutable snapshot of a graph, which keeps its orderings between calls.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array, pandas or Dask DataFrame, or PreparedGraph
        A matrix has the nodes 0 to n − 1. A table has a row per edge, and its columns are
        chosen as `read_graph` chooses them. A Dask table stays on its cluster.
    weight : str or None
        The edge attribute or column that holds the weight, a similarity. A missing weight
        is 1, and 0 is no edge. None gives every edge weight 1.
    directed : bool, optional
        By default a NetworkX graph is what its class says, a matrix is undirected if it is
        symmetric up to rounding, and a table if none or all of its rows have a mirror.
    source, target : column names, optional
        The columns of a table with an edge's ends. Needed only if it leaves them in doubt.
    bipartite : bool, optional
        Whether a table's two ends, or a matrix's rows and columns, are two kinds of node.
        See `read_graph`.

    Returns
    -------
    PreparedGraph

    Examples
    --------
    >>> ts.prepare(nx.karate_club_graph())
    <PreparedGraph: 34 nodes, 78 edges, undirected>
    """
    check_flag("directed", directed)
    check_flag("bipartite", bipartite)
    options = EdgeOptions(source, target, weight, bipartite)
    if is_instance(G, "dask.dataframe", "DataFrame"):
        from .cluster import prepare_on_cluster
        from .cluster.frames import frame_parts

        return prepare_on_cluster(lambda: frame_parts(G, options), directed)
    if is_instance(G, "pandas", "DataFrame"):
        from .convert.frames import from_pandas

        return from_pandas(G, options, directed)
    if source is not None or target is not None:
        raise InputError(f"source and target name a table's columns, but G is a {type(G).__name__}")
    if bipartite and sp.issparse(G):
        return from_biadjacency(G, weight is not None, directed)
    if bipartite:
        raise InputError(
            "bipartite is for tables and matrices; in a graph each node has its own id"
        )
    return convert(G, weight, directed, keep=True)
