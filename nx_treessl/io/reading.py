"""`read_graph`: from any file to a prepared graph."""

import warnings
from collections.abc import Callable, Hashable
from dataclasses import replace

import pyarrow as pa

from ..convert import convert
from ..convert.edge_list import EdgeList
from ..graph import PreparedGraph
from ..runtime.progress import report
from .documents.gexf import Gexf
from .documents.gml import read_gml
from .documents.graphml import GraphML
from .documents.node_link import read_json
from .documents.pajek import read_pajek
from .documents.sif import read_sif
from .formats import identify
from .options import Options
from .source import File, Source
from .sparse import read_matrix_market, read_npz
from .stored import open_stored
from .tables import read_table
from .tables.edges import read_edges
from .tables.header import is_edge_header
from .tables.matrix import read_matrix
from .tables.nodes import is_node_header, with_node_table

_READERS: dict[str, Callable[[Source, Hashable], EdgeList]] = {
    "graphml": lambda source, weight: GraphML().read(source, weight),
    "gexf": lambda source, weight: Gexf().read(source, weight),
    "gml": read_gml,
    "pajek": read_pajek,
    "json": read_json,
    "sif": read_sif,
    "mtx": read_matrix_market,
    "npz": read_npz,
}


def read_graph(
    path: File,
    *,
    format: str | None = None,
    nodes: File | None = None,
    source: str | int | None = None,
    target: str | int | None = None,
    weight: str | int | None = "weight",
    directed: bool | None = None,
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
        An edge table (CSV, TSV, whitespace, xlsx, Parquet), a matrix (CSV, Matrix Market,
        npz), GraphML, GEXF, GML, Pajek, node-link or Cytoscape JSON, SIF, or a file from
        `save_graph`. It may be gzipped or bzipped.
    format : str, optional
        One of csv, edges, matrix, xlsx, parquet, mtx, npz, graphml, gexf, gml, pajek, json,
        sif and treessl. "edges" and "matrix" say how to read a table.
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
    InputError
        With the file, the place and the cause.

    Examples
    --------
    >>> from io import BytesIO
    >>> ts.read_graph(BytesIO(b"Source;Target;Weight\\nAda;007;1,5\\n")).neighbors("Ada")
    {'007': 1.5}
    """
    report("Reading the file")
    file = Source(path, encoding)
    options = Options(
        format, source, target, weight, header, delimiter, decimal, sheet, ignore_case
    )
    with file.errors_prefixed():
        kind = identify(file, format)
        if kind == "treessl":
            return convert(open_stored(file), weight, directed)
        edges = _read(file, kind, options._replace(format=format and kind))
        if nodes is None and edges.report.node_sheet:
            on_sheet = Options(sheet=edges.report.node_sheet)
            edges = with_node_table(edges, read_table(file, "xlsx", on_sheet, is_node_header))
    if nodes is not None:
        node_file = Source(nodes, encoding)
        with node_file.errors_prefixed():
            table = read_table(node_file, identify(node_file, None), Options(), is_node_header)
            edges = with_node_table(edges, table)
    edges.report = replace(
        edges.report, format=edges.report.format or kind, encoding=file.encoding, weight=weight
    )
    if edges.report.note:
        warnings.warn(f"{file.name}: {edges.report.note}", stacklevel=2)
    pa.default_memory_pool().release_unused()  # Arrow would keep the table's gigabytes
    report("Building the graph")
    with file.errors_prefixed():
        return edges.to_graph(directed)


def _read(file: Source, kind: str, options: Options) -> EdgeList:
    if kind in _READERS:
        return _READERS[kind](file, options.weight)
    container = "xlsx" if kind in ("edges", "matrix") and file.head.startswith(b"PK\3\4") else kind
    table = read_table(file, container, options, is_edge_header)
    return read_matrix(table, options) or read_edges(table, options)
