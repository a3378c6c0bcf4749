"""The options that say what to read, and the graph and labels that they give."""

import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Hashable, Sequence
from typing import Any

import nx_treessl as ts

from ..columns.class_cells import tidy_classes
from ..columns.sample import position_of
from ..labels import is_missing
from ..runtime.extras import require_extra
from .messages import note_reading, options_spelled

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
    "bipartite",
    "match_by",
    "missing",
)
_LABELS_OPTIONS = ("node_column", "class_column", "match_by", "missing", "ignore_case", "encoding")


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
        help="edges, matrix or adjacency, for a table's rows; or csv, xlsx, parquet, mtx, npz, "
        "graphml, gexf, gml, pajek, json or sif",
    )
    add("--node-table", metavar="FILE", help="a table of nodes and their attributes")
    add("--id-column", metavar="COLUMN", help="of that table, by name or number")
    for end in ("source", "target"):
        add(f"--{end}", metavar="COLUMN", help=f"each edge's {end}, by name or number")
    add(
        "--weight",
        type=_column_or_none,
        default="weight",
        metavar="COLUMN",
        help="the column or attribute with the weights, or None",
    )
    add("--unweighted", dest="weight", action="store_const", const=None, help="ignore any weights")
    add("--directed", action="store_const", const=True, help="read the edges as arcs")
    add("--undirected", dest="directed", action="store_const", const=False, help="or as undirected")
    add(
        "--bipartite",
        type=_yes_or_no,
        nargs="?",
        const=True,
        metavar="TRUE|FALSE",
        help="whether sources and targets are two kinds of node, such as users and films",
    )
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
    add(
        "--missing",
        action="append",
        metavar="TEXT",
        help="a text that means an empty cell, or '' for none; also used for the labels",
    )
    add(
        "--match-by",
        metavar="WAY",
        help="how other files and options give nodes: id, name or a kind",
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
    add("--labels-header", type=_yes_or_no, metavar="TRUE|FALSE", help="as --header")


def cluster_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="leave GRAPH, Parquet parts, on this Dask cluster"
    )


def load_graph(args: Namespace) -> ts.PreparedGraph:
    options = {name: getattr(args, name) for name in _READ_OPTIONS}
    with options_spelled(args, node_column="--id-column"):
        if getattr(args, "scheduler", None):
            graph = _on_cluster(args)
        else:
            file = _file(args.graph)
            graph = ts.read_graph(
                file, nodes=args.node_table, node_column=args.id_column, **options
            )
    _note_graph(args, graph)
    return graph


def _note_graph(args: Namespace, graph: ts.PreparedGraph) -> None:
    report, facts = graph.report, []
    columns = {role: name for role, name in (report.columns or {}).items() if name is not None}
    if "source" not in columns:
        facts.append(f"as {report.format or 'a saved graph'}")
    facts += [f"{role} {_title(name, report.header)}" for role, name in columns.items()]
    if not report.weighted:
        facts.append("no weights")
    facts.append(_counted(report.edge_records or 0, "directed edge" if graph.directed else "edge"))
    if report.rows_left_out is not None:
        facts.append(
            _counted(report.rows_left_out + len(report.skipped or ()), "row") + " left out"
        )
    note_reading(args.graph, *facts)
    if args.node_table or report.node_sheet:
        name = args.node_table or f"sheet {report.node_sheet!r}"
        note_reading(name, f"node {_title(report.node_column or '', False)}")


def _title(name: str, has_header: bool | None) -> str:
    return f"column {name}" if has_header is False and name.isdecimal() else repr(name)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _file(name: str) -> Any:
    return sys.stdin.buffer if name == "-" else name


def _on_cluster(args: Namespace) -> ts.PreparedGraph:
    require_extra("dask", "dask", "distributed")
    from distributed import Client

    from ..cluster import prepare_on_cluster
    from ..cluster.parquet import parquet_parts
    from ..io.options import Options
    from ..io.reading import warn_of_note

    if args.node_table:
        raise ts.InputError("--node-table cannot be used with --scheduler; pass it as --labels")
    options = Options(
        **{name: getattr(args, name) for name in _READ_OPTIONS if name in Options._fields}
    )
    args.resources.enter_context(Client(args.scheduler, timeout=10))
    try:
        graph = prepare_on_cluster(
            lambda: parquet_parts(args.graph, options, args.directed), args.directed
        )
    except ts.InputError as error:
        raise type(error)(f"{args.graph}: ", *error.parts) from None
    warn_of_note(graph, args.graph)
    return graph


def load_labels(args: Namespace, graph: ts.PreparedGraph) -> Any:
    if args.labels_from:
        return _from_attribute(args, graph)
    if not args.labels:
        return {}
    from ..io.tables.matching import first_few

    options = {name: getattr(args, name) for name in _LABELS_OPTIONS}
    with (
        options_spelled(args, sheet="--labels-sheet", header="--labels-header"),
        warnings.catch_warnings(action="ignore", category=ts.AbsentNodesWarning),
    ):
        labels = ts.read_labels(
            _file(args.labels), graph, sheet=args.labels_sheet, header=args.labels_header, **options
        )
    absent = f"{len(labels.absent):,} for nodes not in the graph: {first_few(labels.absent)}"
    reasons = [f"{labels.unlabelled:,} with no class"] * bool(labels.unlabelled) + [absent] * bool(
        labels.absent
    )
    note_reading(
        args.labels,
        *(f"{role} {_title(name, False)}" for role, name in labels.columns.items()),
        _counted(len(labels), "label"),
        "left out " + " and ".join(reasons) if reasons else "0 rows left out",
    )
    return labels


def _from_attribute(args: Namespace, graph: ts.PreparedGraph) -> Any:
    """The attribute's name, or its labels if options say how to read them."""
    titles = list(graph.attributes)
    title = titles[position_of(titles, args.labels_from, "labels_from")]
    classes = tidy_classes(graph.attributes[title], len(graph), args.ignore_case, args.missing)
    labels = {node: c for node, c in zip(graph.nodes, classes, strict=True) if not is_missing(c)}
    unlabelled = _counted(len(graph) - len(labels), "node") + " with no class"
    note_reading(f"attribute {title!r}", _counted(len(labels), "label"), unlabelled)
    return title if args.ignore_case is None and args.missing is None else labels


def find_nodes(
    graph: ts.PreparedGraph, typed: Sequence[str], match_by: str | None = None
) -> list[Hashable]:
    from ..io.tables.matching import NodeFinder

    found = NodeFinder(graph).match(typed, match_by)
    return [
        graph.nodes[graph.position(text) if at is None else at]
        for text, at in zip(typed, found, strict=True)
    ]


def _column_or_none(text: str) -> str | None:
    return None if text.lower() == "none" else text


def _yes_or_no(text: str) -> bool:
    if text.lower() not in ("true", "false", "yes", "no"):
        raise ArgumentTypeError("expected true or false")
    return text.lower() in ("true", "yes")
