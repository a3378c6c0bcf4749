"""`read_graph` and `read_table`: from any file to a prepared graph, or to rows."""

import warnings
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..convert import check_flag, convert
from ..convert.edge_list import EdgeList
from ..convert.frames import graph_of
from ..convert.kinds import with_kinds
from ..convert.lone_nodes import with_node_table
from ..files.formats import TABLE_FORMATS, TABLE_LAYOUTS, identify
from ..files.source import Source, errors_prefixed, is_file
from ..graph import PreparedGraph
from ..runtime.errors import InputError, InputWarning, Option, UnusedOptionError
from ..runtime.progress import report
from ..tables.formats.gaps import Missing
from ..tables.names import plain
from ..tables.opening import opened
from ..tables.options import Columns, Options
from ..tables.origin import FOR_NODES
from ..tables.table import Table
from .documents.gexf import Gexf
from .documents.gml import read_gml
from .documents.graphml import GraphML
from .documents.node_link import read_json
from .documents.pajek import read_pajek
from .documents.sif import read_sif
from .labels import nodes_of
from .sparse import read_matrix_market, read_npz
from .stored import open_stored

if TYPE_CHECKING:
    import pandas as pd

_DOCUMENT_READERS: dict[str, Callable[[Source, Hashable], EdgeList]] = {
    "graphml": lambda source, weight: GraphML().read(source, weight),
    "gexf": lambda source, weight: Gexf().read(source, weight),
    "gml": read_gml,
    "pajek": read_pajek,
    "json": read_json,
    "sif": read_sif,
}
_MATRIX_READERS = {"mtx": read_matrix_market, "npz": read_npz}
_FOR_NODES = "node_column", "match_by", "missing", "decimal", "ignore_case"


def read_graph(
    path: Any,
    *,
    format: str | None = None,
    nodes: Any = None,
    source: str | int | None = None,
    target: str | int | None = None,
    weight: str | int | None = "weight",
    directed: bool | None = None,
    bipartite: bool | None = None,
    columns: Columns | None = None,
    node_kind: Hashable = None,
    edge_kind: Hashable = None,
    node_column: str | int | None = None,
    match_by: str | None = None,
    missing: Missing = None,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    ignore_case: bool | None = None,
) -> PreparedGraph:
    """Read a graph file. Node ids are text, and ``.summary()`` reports what was found.

    No option is needed unless the file is ambiguous, and then the error names the option.

    Parameters
    ----------
    path : path, bytes, file or Table
        An edge table (CSV, TSV, whitespace, xlsx, Parquet), an adjacency list, a matrix (CSV,
        Matrix Market, npz), GraphML, GEXF, GML, Pajek, node-link or Cytoscape JSON, SIF, or a
        file from `save_graph`. It may be gzipped or bzipped.
    format : str, optional
        One of csv, edges, matrix, adjacency, xlsx, parquet, mtx, npz, graphml, gexf, gml,
        pajek, json, sif and treessl. "edges", "matrix" and "adjacency" say what a table's rows
        are: one edge, a row of weights, or a node and all its neighbours.
    nodes : path, file or table, optional
        A table with a row per node, whose columns become attributes. A workbook's sheet
        named Nodes is used without asking. To give it options of its own, use `open_table`.
    source, target : str or int, optional
        The columns with an edge's ends, by name or by number from 1.
    weight : str, int or None
        The column or attribute with the weight. By default ``weight``, else ``value``, in any
        letter case, or the numeric third column of a table with no header. None for no weights.
    directed : bool, optional
        Overrides what the file states or its rows suggest.
    bipartite : bool, optional
        Whether the two ends, or a matrix's rows and columns, are two kinds of node. The kinds
        are named after the columns.
    columns : dict, optional
        The roles and formats of an edge table's columns. See `open_table`. Three or more with
        the role "end" are several relations, from the first to each of the others.
    node_kind, edge_kind : str, optional
        The attribute or column that holds each node's kind, or each edge's.
    node_column, match_by : optional
        The column of ids in the table of `nodes`, and what they are. See `read_labels`.
    missing : str or list of str, optional
        The texts that mean an empty cell, such as "NA". If it is given, even as ``""``, rows
        that lack an end are left out.
    header : bool, optional
        Whether a table's first row names its columns.
    delimiter, decimal : str, optional
        The character between cells, and the decimal mark.
    sheet : str, optional
        The sheet of a workbook.
    encoding : str, optional
        Needed only for text that is not UTF-8, UTF-16 or Windows-1252.
    ignore_case : bool, optional
        Whether "Ada" and "ADA" in an edge table are one node. By default they are two, with a
        warning.

    Returns
    -------
    PreparedGraph

    Raises
    ------
    NodeTableError
        If it is a table with a row for each node, which `read_table` opens.
    InputError
        With the file, the place and the cause. Its ``choices`` are any possible readings.

    See Also
    --------
    prepare, from_tables, open_table

    Examples
    --------
    >>> ts.read_graph(b"Source;Target;Weight\\nAda;007;1,5\\n").neighbors("Ada")
    {'007': 1.5}
    """
    options = Options.among(locals())
    check_flag("directed", directed)
    check_flag("bipartite", bipartite)
    report("Reading the file")
    file = Source(path, encoding) if is_file(path) else None
    with errors_prefixed(file.name if file else "the table"):
        kind = identify(file, format) if file else format or "edges"
    for_nodes = Options.among({name: getattr(options, name) for name in _FOR_NODES})
    own = options._replace(node_column=None, match_by=None)
    if nodes is not None:
        nodes = opened(Source(nodes, encoding) if is_file(nodes) else nodes, for_nodes)
    if file is None or kind in (*TABLE_LAYOUTS, *TABLE_FORMATS):
        # The encoding may be meant for the table of nodes.
        own = own._replace(
            format=kind if file else format, encoding=None if nodes is not None else encoding
        )
        table = opened(file or path, own)
        try:
            graph = graph_of(table, directed)
        except UnusedOptionError as error:
            if nodes is None or error.options[0] != "ignore_case":  # else it is for the nodes
                raise
            graph = graph_of(opened(file or path, own._replace(ignore_case=None)), directed)
        warn_of_note(graph, table.name)
        sheets = [name for name in table.sheets if plain(name) in FOR_NODES.sheet_names]
        if nodes is None and sheets and sheets[0] != graph.report.sheet:
            nodes = Table(table.origin, for_nodes._replace(sheet=sheets[0]))
    else:
        own = own._replace(**dict.fromkeys(_FOR_NODES if nodes is not None else ()))
        graph = _read_document(file, kind, own, directed)
        if kind != "treessl":
            warn_of_note(graph, file.name)
    if nodes is None:
        options.refuse(["node_column", "match_by"], "there is no table of nodes")
    else:
        graph = with_node_table(graph, nodes)
    return with_kinds(graph, node_kind, edge_kind)


def read_table(
    path: Any,
    graph: Any = None,
    *,
    node_column: str | int | None = None,
    columns: Columns | None = None,
    kind: Hashable = None,
    match_by: str | None = None,
    missing: Missing = None,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> "pd.DataFrame":
    """Read a table with a row for each node, such as features or another model's probabilities.

    Numbers become numbers, and empty cells and markers such as NA become missing values. Codes
    such as 007 and amounts such as $5 stay text.

    Parameters
    ----------
    path : path, file or table
        Anything that `open_table` takes.
    graph : PreparedGraph, NetworkX graph or SciPy sparse array, optional
        If it is given, the rows are matched to its nodes, and other rows are left out.
    node_column : str or int, optional
        The column of ids, by name or by number from 1. By default it is the one that matches
        `graph`; with no graph, one named like an id, or a first column of codes.
    kind, match_by : optional
        As for `read_labels`.
    columns, missing, header, delimiter, decimal, sheet, encoding : optional
        As for `open_table`.

    Returns
    -------
    pandas.DataFrame
        Indexed by the nodes of `graph`, else by the ids as text, else by row number from 0.
        A blank row is left out, and so is its number.

    See Also
    --------
    open_table, read_labels

    Examples
    --------
    >>> table = ts.read_table(b"id,age,city\\n007,41,Oslo\\n8,NA,Rome\\n")
    >>> table.index.tolist(), table["age"].tolist()
    (['007', '8'], [41.0, nan])
    """
    table = opened(path, Options.among(locals()))
    if graph is None and kind is not None:
        raise InputError(Option("kind"), " does not apply: there is no graph")
    return table.to_pandas(None if graph is None else nodes_of(graph, kind))


def warn_of_note(graph: PreparedGraph, file_name: str) -> None:
    """Pass on what a reader noted of the file."""
    if note := graph.report.note:
        advice = ("; set ", Option("ignore_case"), " to True if they are one, or False if two")
        is_table = graph.report.header is not None  # whose only note is on letter case
        warnings.warn(
            InputWarning(f"{file_name}: {note}", advice if is_table else ""), stacklevel=3
        )


def _read_document(
    file: Source, kind: str, options: Options, directed: bool | None
) -> PreparedGraph:
    usable = ["format", "encoding", "weight", "edge_kind"]
    usable += ["bipartite"] * (kind in _MATRIX_READERS or not options.bipartite)
    with file.errors_prefixed():
        unused = [name for name in options.given() if name not in usable]
        options.refuse(unused, f"it is for tables, and this is {kind}")
        if kind == "treessl":
            return convert(open_stored(file), options.weight, directed)
        if kind in _MATRIX_READERS:
            edges = _MATRIX_READERS[kind](file, options)
        else:
            edges = _DOCUMENT_READERS[kind](file, options.weight)
        edges.report = replace(
            edges.report, format=kind, encoding=file.encoding, weight=options.weight
        )
        report("Building the graph")
        return edges.to_graph(directed)
