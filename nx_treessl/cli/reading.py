"""The options that say what to read, and the graph and labels that they give."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

import nx_treessl as ts

from ..convert.columns import chosen
from ..runtime.extras import require_extra

_READ_OPTIONS = (
    "format",
    "source",
    "target",
    "weight",
    "directed",
    "header",
    "delimiter",
    "decimal",
    "sheet",
    "encoding",
    "ignore_case",
)


def graph_options(parser: ArgumentParser) -> None:
    parser.add_argument("graph", metavar="GRAPH", help="a graph file, or - for standard input")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="fixes anything random (0)"
    )
    add = parser.add_argument_group(
        "reading the graph (needed only if it is ambiguous)"
    ).add_argument
    add(
        "--format",
        help="csv, edges, matrix, xlsx, parquet, mtx, npz, graphml, gexf, gml, pajek, json or sif",
    )
    add("--node-table", metavar="FILE", help="a table of nodes and their attributes")
    for end in ("source", "target"):
        add(f"--{end}", metavar="COLUMN", help=f"each edge's {end}, by name or number")
    add(
        "--weight",
        default="weight",
        metavar="COLUMN",
        help="the column or attribute with the weights",
    )
    add("--unweighted", dest="weight", action="store_const", const=None, help="ignore any weights")
    add("--directed", action="store_const", const=True, help="read the edges as arcs")
    add("--undirected", dest="directed", action="store_const", const=False, help="or as undirected")
    add(
        "--header",
        type=_yes_or_no,
        metavar="TRUE|FALSE",
        help="whether the first row names the columns",
    )
    add("--delimiter", metavar="CHAR", help="between cells; also 'tab' or 'space'")
    add("--decimal", metavar="MARK", help=". or ,")
    add(
        "--ignore-case",
        type=_yes_or_no,
        metavar="TRUE|FALSE",
        help="whether Spam and spam are one node or class",
    )
    add("--sheet", help="of a workbook")
    add("--encoding", help="if not UTF-8, UTF-16 or Windows-1252; also used for the labels")


def labels_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("labels")
    either = group.add_mutually_exclusive_group()
    either.add_argument("-l", "--labels", metavar="FILE", help="a table of nodes and classes")
    either.add_argument(
        "--labels-from", metavar="ATTRIBUTE", help="or a node attribute of the graph"
    )
    add = group.add_argument
    add("--node-column", metavar="COLUMN", help="of the labels file, by name or number")
    add("--class-column", metavar="COLUMN", help="likewise")
    add("--labels-sheet", metavar="SHEET", help="if the labels are in a workbook")


def cluster_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="leave GRAPH, Parquet parts, on this Dask cluster"
    )


def load_graph(args: Namespace) -> ts.PreparedGraph:
    if getattr(args, "scheduler", None):
        return _on_cluster(args)
    options = {name: getattr(args, name) for name in _READ_OPTIONS}
    return ts.read_graph(
        sys.stdin.buffer if args.graph == "-" else args.graph, nodes=args.node_table, **options
    )


def _on_cluster(args: Namespace) -> ts.PreparedGraph:
    require_extra("dask", "dask", "distributed")
    import dask.dataframe as dd
    from distributed import Client

    from ..convert.columns import edge_columns
    from ..io.source import parsed_as

    if args.node_table:
        raise ts.InputError("--node-table cannot be used with --scheduler; pass it as --labels")
    with parsed_as("a Parquet data set"):
        table = dd.read_parquet(
            args.graph if "://" in args.graph else str(Path(args.graph).resolve())
        )
    columns = edge_columns(list(table.columns), args.source, args.target, args.weight)
    roles = {table.columns[at]: role for role, at in columns._asdict().items() if at is not None}
    args.resources.enter_context(Client(args.scheduler, timeout=10))
    return ts.prepare(table[list(roles)].rename(columns=roles), directed=args.directed)


def load_labels(args: Namespace, graph: ts.PreparedGraph) -> Any:
    if args.labels_from:
        titles = list(graph.attributes)
        return titles[chosen(titles, args.labels_from, "labels_from")]
    if not args.labels:
        return {}
    options = {
        name: getattr(args, name)
        for name in ("node_column", "class_column", "ignore_case", "encoding")
    }
    file = sys.stdin.buffer if args.labels == "-" else args.labels
    return ts.read_labels(file, graph, sheet=args.labels_sheet, **options)


def find_nodes(graph: ts.PreparedGraph, typed: Iterable[str]) -> list[Hashable]:
    from ..io.labels import NodeFinder

    finder = NodeFinder(graph)
    return [
        graph.nodes[graph.position(text) if (at := finder.find(text)) is None else at]
        for text in typed
    ]


def _yes_or_no(text: str) -> bool:
    if text.lower() not in ("true", "false", "yes", "no"):
        raise ArgumentTypeError("expected true or false")
    return text.lower() in ("true", "yes")
