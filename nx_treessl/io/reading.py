"""`read_graph` and `read_table`: from any file to a prepared graph, or to rows."""

import warnings
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from ..columns.cells import Missing
from ..convert import check_flag, convert
from ..convert.edge_list import EdgeList
from ..files.formats import container, identify
from ..files.source import File, Source
from ..graph import PreparedGraph
from ..runtime.errors import InputError, InputWarning, Option
from ..runtime.progress import report
from .documents.gexf import Gexf
from .documents.gml import read_gml
from .documents.graphml import GraphML
from .documents.node_link import read_json
from .documents.pajek import read_pajek
from .documents.sif import read_sif
from .options import Options
from .sparse import read_matrix_market, read_npz
from .stored import open_stored
from .tables import open_table
from .tables.adjacency import read_adjacency_list
from .tables.delimited import read_ragged
from .tables.edges import FOR_EDGES, read_edges
from .tables.matrix import read_matrix
from .tables.nodes import FOR_NODES, to_frame, with_node_table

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


def read_graph(
    path: File,
    *,
    format: str | None = None,
    nodes: File | None = None,
    source: str | int | None = None,
    target: str | int | None = None,
    weight: str | int | None = "weight",
    directed: bool | None = None,
    bipartite: bool | None = None,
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
    path : path or binary file
        An edge table (CSV, TSV, whitespace, xlsx, Parquet), an adjacency list, a matrix (CSV,
        Matrix Market, npz), GraphML, GEXF, GML, Pajek, node-link or Cytoscape JSON, SIF, or a
        file from `save_graph`. It may be gzipped or bzipped.
    format : str, optional
        One of csv, edges, matrix, adjacency, xlsx, parquet, mtx, npz, graphml, gexf, gml,
        pajek, json, sif and treessl. "edges", "matrix" and "adjacency" say what a table's rows
        are: one edge, a row of weights, or a node and all its neighbours.
    nodes : path or binary file, optional
        A table with a row per node, whose columns become attributes. A workbook's sheet
        named Nodes is used without asking.
    source, target : str or int, optional
        The columns with an edge's ends, by name or by number from 1.
    weight : str, int or None
        The column or attribute with the weight. By default ``weight``, else ``value``, in any
        letter case, or the numeric third column of a table with no header. None for no weights.
    directed : bool, optional
        Overrides what the file states or its rows suggest.
    bipartite : bool, optional
        Whether the two ends, or a matrix's rows and columns, are two kinds of node. If so, and
        an id is of both kinds, every node is named with its column: "userId 1", "movieId 1".
        The node attribute ``bipartite`` is 0 for the first kind and 1 for the second.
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
        With the file, the place and the cause.

    Examples
    --------
    >>> from io import BytesIO
    >>> ts.read_graph(BytesIO(b"Source;Target;Weight\\nAda;007;1,5\\n")).neighbors("Ada")
    {'007': 1.5}
    """
    check_flag("directed", directed)
    check_flag("bipartite", bipartite)
    report("Reading the file")
    file = Source(path, encoding)
    options = Options(
        source=source,
        target=target,
        weight=weight,
        bipartite=bipartite,
        header=header,
        delimiter=delimiter,
        decimal=decimal,
        sheet=sheet,
        ignore_case=ignore_case,
        missing=missing,
    )
    with file.errors_prefixed():
        kind = identify(file, format)
        graph = _read(file, kind, options._replace(format=format and kind), directed)
    if kind != "treessl":
        warn_of_note(graph, file.name)
    if nodes is None and (kind == "treessl" or graph.report.node_sheet is None):
        return graph
    node_file = file if nodes is None else Source(nodes, encoding)
    options = Options(
        node_column=node_column,
        match_by=match_by,
        decimal=decimal,
        sheet=graph.report.node_sheet if nodes is None else None,
        ignore_case=ignore_case,
        missing=missing,
    )
    with node_file.errors_prefixed():
        table = open_table(node_file, identify(node_file, None), options, FOR_NODES)
        return with_node_table(graph, table, options)


def read_table(
    path: File,
    graph: Any = None,
    *,
    node_column: str | int | None = None,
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
    path : path or binary file
        CSV, TSV, whitespace, xlsx or Parquet, with or without a header.
    graph : PreparedGraph, NetworkX graph or SciPy sparse array, optional
        If it is given, the rows are matched to its nodes, and other rows are left out.
    node_column : str or int, optional
        The column of ids, by name or by number from 1. By default it is the one that matches
        `graph`; with no graph, one named like an id, or a first column of codes.
    match_by, missing : optional
        As for `read_labels`.
    header, delimiter, decimal, sheet, encoding : optional
        As for `read_graph`.

    Returns
    -------
    pandas.DataFrame
        Indexed by the nodes of `graph`, else by the ids as text, else by row number from 0.

    Examples
    --------
    >>> from io import BytesIO
    >>> table = ts.read_table(BytesIO(b"id,age,city\\n007,41,Oslo\\n8,NA,Rome\\n"))
    >>> table.index.tolist(), table["age"].tolist()
    (['007', '8'], [41.0, nan])
    """
    file = Source(path, encoding)
    options = Options(
        node_column=node_column,
        match_by=match_by,
        missing=missing,
        header=header,
        delimiter=delimiter,
        decimal=decimal,
        sheet=sheet,
    )
    prepared = None if graph is None else convert(graph)
    with file.errors_prefixed():
        return to_frame(
            open_table(file, identify(file, None), options, FOR_NODES), options, prepared
        )


def warn_of_note(graph: PreparedGraph, file_name: str) -> None:
    """Pass on what a reader noted of the file."""
    if note := graph.report.note:
        advice = ("; set ", Option("ignore_case"), " to True if they are one, or False if two")
        is_table = graph.report.header is not None  # whose only note is on letter case
        warnings.warn(
            InputWarning(f"{file_name}: {note}", advice if is_table else ""), stacklevel=3
        )


def _read(file: Source, kind: str, options: Options, directed: bool | None) -> PreparedGraph:
    if options.bipartite and kind in ("treessl", *_DOCUMENT_READERS):
        raise InputError(
            Option("bipartite"), " is for tables and matrices; here each node has its own id"
        )
    if kind == "treessl":
        return convert(open_stored(file), options.weight, directed)
    edges = _edges(file, kind, options)
    edges.report = replace(
        edges.report,
        format=edges.report.format or kind,
        encoding=file.encoding,
        weight=options.weight,
    )
    pa.default_memory_pool().release_unused()  # Arrow would keep the table's gigabytes
    report("Building the graph")
    return edges.to_graph(directed)


def _edges(file: Source, kind: str, options: Options) -> EdgeList:
    if kind in _DOCUMENT_READERS:
        return _DOCUMENT_READERS[kind](file, options.weight)
    if kind in _MATRIX_READERS:
        return _MATRIX_READERS[kind](file, options)
    holder = container(file, kind)
    if kind == "adjacency" and holder == "csv":
        return read_adjacency_list(*read_ragged(file, options.delimiter), options)
    table = open_table(file, holder, options, FOR_EDGES)
    if kind == "adjacency":
        rows = zip(*map(table.cells, range(len(table.names))), strict=True)
        options = options._replace(header=False) if table.has_header else options
        return read_adjacency_list(list(map(list, rows)), table.report, options)
    return read_matrix(table, options) or read_edges(table, options)
