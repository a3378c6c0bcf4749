"""`from_tables`: a graph with several kinds of node and link."""

from collections.abc import Hashable, Mapping
from pathlib import PurePath
from typing import Any

from .convert import check_flag
from .convert.linked import LinkTable, from_links
from .graph import PreparedGraph
from .runtime.errors import InputError
from .tables.opening import open_table


def from_tables(
    links: Any, nodes: Mapping[Hashable, Any] | None = None, *, directed: bool | None = None
) -> PreparedGraph:
    """Make a graph with several kinds of node and link, from a table for each kind of link.

    Parameters
    ----------
    links : mapping, or list of files
        The name of a relation → a table or a file with a row for each link. The names of its
        columns of ids are their kinds, or give ``(table, {column: kind})``. With three such
        columns or more, the first is linked to each of the others. A ``weight`` column is the
        weight, and repeated rows add up. Files in a list give their names to their relations.
    nodes : mapping, optional
        Kind → a table or a file with a row for each node of that kind. The ids are in the column
        named for the kind, or in a DataFrame's index. The other columns become attributes.
    directed : bool, optional
        Whether links within one kind have a direction. By default they do, unless their table
        lists each both ways.

    Returns
    -------
    PreparedGraph
        Its nodes are pairs ``(kind, id)``, sorted within each kind. The ids in files are integers
        if all of their kind are written as such, and text otherwise.

    Raises
    ------
    InputError
        If `nodes` has a kind that no table of links has, or a kind's ids are numbers in one table
        and text in another.

    See Also
    --------
    prepare, read_graph : with ``node_kind=`` and ``edge_kind=``, for a graph that has its kinds.
    open_table : to say how one of the tables is to be read.

    Examples
    --------
    >>> import pandas as pd
    >>> logins = pd.DataFrame({"account": [1, 2, 3, 4], "device": ["a", "a", "b", "b"]})
    >>> payments = pd.DataFrame({"account": [1, 2, 4], "merchant": [1, 1, 2]})
    >>> G = ts.from_tables({"used": logins, "paid": payments})
    >>> G.kinds
    {'account': 4, 'device': 2, 'merchant': 2}
    >>> ts.classify(G, {1: "bad", 4: "good"}, seed=0).to_dict()
    {1: 'bad', 2: 'bad', 3: 'good', 4: 'good'}
    """
    check_flag("directed", directed)
    if nodes is not None and not isinstance(nodes, Mapping):
        raise InputError("nodes must be a dict from each kind to its table, such as {'account': …}")
    if isinstance(links, Mapping):
        tables = [_link_table(str(name), source) for name, source in links.items()]
    elif isinstance(links, list):
        tables = [_link_table(_file_stem(source), source) for source in links]
    else:
        tables = [_link_table(None, links)]
    if not tables:
        raise InputError("links is empty: give at least one table of links")
    node_tables = {kind: open_table(source) for kind, source in (nodes or {}).items()}
    return from_links(tables, node_tables, directed)


def _link_table(name: str | None, source: Any) -> LinkTable:
    if not isinstance(source, tuple):
        return LinkTable(name, open_table(source))
    if len(source) != 2 or not isinstance(source[1], Mapping):
        raise InputError("a table of links with its kinds must be a pair (table, {column: kind})")
    return LinkTable(name, open_table(source[0]), source[1])


def _file_stem(source: Any) -> str | None:
    path = source[0] if isinstance(source, tuple) and source else source
    return PurePath(path).name.partition(".")[0] if isinstance(path, str | PurePath) else None
