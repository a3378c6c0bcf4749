"""The options that say what to read, in groups that commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import Any

from ..text import DEFAULT_MODEL
from .command import AddOptions


def graph_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "graph",
        nargs="+",
        metavar="GRAPH",
        help="a graph file, or - for standard input; or several tables of links, as [NAME=]FILE",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="fixes anything random (0)"
    )
    add = parser.add_argument_group(
        "reading the files (needed only if they are ambiguous)"
    ).add_argument
    add(
        "--column",
        action="append",
        type=_pair("[FILE:]COLUMN=WHAT, such as zip=category"),
        metavar="[FILE:]COLUMN=WHAT",
        help="a column's role (id, name, class, value, source, target, end, weight, feature, "
        "ignore) or format (number, number:, date, date:dmy, category, text, list, vector)",
    )
    add(
        "--format",
        help="edges, matrix or adjacency, for a table's rows; or csv, xlsx, parquet, mtx, npz, "
        "graphml, gexf, gml, pajek, json or sif",
    )
    add(
        "--node-table",
        action="append",
        metavar="[KIND=]FILE",
        help="a table of nodes and their attributes; one for each kind, if there are several",
    )
    add("--id-column", metavar="COLUMN", help="of a table of nodes or rows, by name or number")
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
    add("--header", **_YES_OR_NO, help="whether the first row names the columns")
    add("--delimiter", metavar="CHAR", help="between cells; also 'tab', 'space' or 'none'")
    add("--decimal", metavar="MARK", help=". or ,")
    add("--ignore-case", **_YES_OR_NO, help="whether Spam and spam are one node or class")
    add(
        "--missing",
        action="append",
        metavar="TEXT",
        help="a text that means an empty cell in any table, or '' for none",
    )
    add("--match-by", metavar="WAY", help="how other files and options give nodes: id or name")
    add("--sheet", help="of a workbook")
    add("--encoding", help="of the text files, if not UTF-8, UTF-16 or Windows-1252")

    add = parser.add_argument_group("several kinds of node").add_argument
    add(
        "--bipartite",
        **_YES_OR_NO,
        nargs="?",
        const=True,
        help="whether sources and targets are two kinds of node, such as users and films",
    )
    add(
        "--end",
        action="append",
        type=_pair("[FILE:]COLUMN=KIND, such as payer=account"),
        metavar="[FILE:]COLUMN=KIND",
        help="each column of ids in a table of links, and its kind (the column's name)",
    )
    add("--node-kind", metavar="ATTRIBUTE", help="that holds the kind of each node")
    add("--edge-kind", metavar="COLUMN", help="that holds the kind of each edge")


def kind_option(parser: ArgumentParser) -> None:
    parser.add_argument("--kind", help="the kind of node that is asked about (that of the labels)")


def rows_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rows",
        action="store_true",
        help="GRAPH is a table of rows with no edges: join each to its nearest (found unasked if "
        "it cannot be edges)",
    )


def known_options(*targets: str) -> AddOptions:
    """The options for what is known of some nodes: "classes", "sets" of labels or "values"."""

    def add_options(parser: ArgumentParser) -> None:
        parser.set_defaults(multilabel=targets == ("sets",), wants_values=targets == ("values",))
        group = parser.add_argument_group("what is known")
        either, add = group.add_mutually_exclusive_group().add_argument, group.add_argument
        if targets != ("values",):
            either("-l", "--labels", metavar="FILE", help="a table of nodes and classes")
            either("--labels-from", metavar="ATTRIBUTE", help="or a node attribute of the graph")
            add("--class-column", metavar="COLUMN", help="of the labels, or of a table of rows")
        if "values" in targets:
            either("--values", metavar="FILE", help="a table of nodes and numbers")
            either("--values-from", metavar="ATTRIBUTE", help="or a node attribute of the graph")
            add("--value-column", metavar="COLUMN", help="of the values, or of a table of rows")
        if "sets" in targets:
            add("--layout", choices=("pairs", "flags", "gmt"), help="of several labels (found)")
        if "sets" in targets and "classes" in targets:
            add("--multilabel", action="store_true", help="a node may have several labels")
        add("--node-column", metavar="COLUMN", help="of that file, by name or number")
        add("--labels-sheet", metavar="SHEET", help="if that file is a workbook")
        add("--labels-header", **_YES_OR_NO, help="as --header, for that file")

    return add_options


def features_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("node attributes").add_argument
    add(
        "-f",
        "--features",
        nargs="*",
        metavar="[KIND=]FILE|COLUMN",
        help="learn from node attributes too: all the graph's (as from --node-table), these "
        "columns of them, or a file: a table by node, or a .npz or .npy matrix whose row i is "
        "node i",
    )
    add(
        "--text-model",
        nargs="?",
        const=DEFAULT_MODEL,
        metavar="MODEL",
        help="compare texts by their meaning, with a sentence model in a folder, or one that is "
        f"downloaded once from Hugging Face ({DEFAULT_MODEL})",
    )


def prior_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--prior", metavar="FILE", help="another model's probabilities: a column for each class"
    )


def shares_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--class-shares",
        nargs="+",
        type=_class_share,
        metavar="CLASS=SHARE",
        help="how common classes are in the graph, such as spam=0.05 (estimated)",
    )


def cluster_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="leave GRAPH, Parquet parts, on this Dask cluster"
    )


def _pair(form: str) -> Callable[[str], tuple[str, str]]:
    def split(text: str) -> tuple[str, str]:
        name, mark, value = text.rpartition("=")
        if not (mark and value):
            raise ArgumentTypeError(f"expected {form}, not {text!r}")
        return name, value

    return split


def _class_share(text: str) -> tuple[str, float]:
    label, _, share = text.rpartition("=")
    try:
        return label, float(share.rstrip("%")) / (100 if share.endswith("%") else 1)
    except ValueError:
        raise ArgumentTypeError(f"expected CLASS=SHARE, such as spam=0.05, not {text!r}") from None


def _column_or_none(text: str) -> str | None:
    return None if text.lower() == "none" else text


def _yes_or_no(text: str) -> bool:
    if text.lower() not in ("true", "false", "yes", "no"):
        raise ArgumentTypeError("expected true or false")
    return text.lower() in ("true", "yes")


_YES_OR_NO: dict[str, Any] = {"type": _yes_or_no, "metavar": "TRUE|FALSE"}
