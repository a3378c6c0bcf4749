"""`prepare`: convert a graph once, for many calls."""

from collections.abc import Hashable
from typing import Any

import scipy.sparse as sp

from .convert import check_flag, convert
from .convert.kinds import with_kinds
from .convert.sparse import from_biadjacency
from .graph import PreparedGraph
from .tables import is_instance, is_table
from .tables.formats.gaps import Missing
from .tables.options import Columns, Options


def prepare(
    G: Any,
    *,
    weight: Hashable = "weight",
    directed: bool | None = None,
    source: Hashable = None,
    target: Hashable = None,
    bipartite: bool | None = None,
    columns: Columns | None = None,
    missing: Missing = None,
    node_kind: Hashable = None,
    edge_kind: Hashable = None,
) -> PreparedGraph:
    """Take an immutable snapshot of a graph, which keeps its orderings between calls.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array, table or PreparedGraph
        A matrix has the nodes 0 to n − 1. A table, of pandas, polars, Arrow, Dask or
        `open_table`, has a row per edge, and its columns are chosen as `read_graph` chooses
        them. A Dask table stays on its cluster.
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
    columns, missing : optional
        For a table. See `read_graph`.
    node_kind, edge_kind : str, optional
        The attribute or column that holds each node's kind, or each edge's.

    Returns
    -------
    PreparedGraph

    See Also
    --------
    read_graph, from_tables

    Examples
    --------
    >>> ts.prepare(nx.karate_club_graph())
    <PreparedGraph: 34 nodes, 78 edges, undirected>
    """
    options = Options.among(locals())
    check_flag("directed", directed)
    check_flag("bipartite", bipartite)
    return with_kinds(_converted(G, options, directed), node_kind, edge_kind)


def _converted(G: Any, options: Options, directed: bool | None) -> PreparedGraph:
    if is_instance(G, "dask.dataframe", "DataFrame"):
        from .cluster import prepare_on_cluster
        from .cluster.frames import frame_parts

        return prepare_on_cluster(lambda: frame_parts(G, options), directed)
    if is_table(G):
        from .convert.frames import graph_of
        from .tables.opening import opened

        return graph_of(opened(G, options), directed)
    options.refuse(
        ["source", "target", "columns", "missing"], f"G is a {type(G).__name__}, not a table"
    )
    if options.bipartite and sp.issparse(G):
        return from_biadjacency(G, options.weight is not None, directed)
    if options.bipartite:
        options.refuse(
            ["bipartite"], "it is for tables and matrices; in a graph each node has its own id"
        )
    return convert(G, options.weight, directed, keep=True)
