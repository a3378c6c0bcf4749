"""The commands and their options."""

import argparse
from collections.abc import Callable
from typing import Any, NoReturn

from .. import __version__
from ..algorithms.tree_ensemble import LEARNERS
from ..trees.sampling import TREE_KINDS
from . import commands
from .inputs import METHODS

_EXAMPLES = """
nx-treessl app
nx-treessl demo
nx-treessl classify edges.csv --labels known.csv --output classes.csv
nx-treessl suggest network.gexf --labels known.csv -n 10
"""


class _Parser(argparse.ArgumentParser):
    def __init__(self, examples: str, **options: Any) -> None:
        epilog = "examples:" + examples.rstrip().replace("\n", "\n  ")
        super().__init__(
            epilog=epilog, formatter_class=argparse.RawDescriptionHelpFormatter, **options
        )

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see --help)\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        _EXAMPLES, prog="nx-treessl", description="Classify the nodes of a graph from a few labels."
    )
    parser.add_argument("--version", action="version", version=f"nx-treessl {__version__}")
    subparsers: Any = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[..., None], examples: list[str], *groups: Callable[..., None]) -> Any:
        name = run.__name__
        lines = "".join(f"\nnx-treessl {name} {example}" for example in examples)
        sub = subparsers.add_parser(name, help=run.__doc__, description=run.__doc__, examples=lines)
        sub.set_defaults(run=run)
        for add in groups:
            add(sub)
        return sub.add_argument

    add = command(commands.app, ["", "network.graphml --port 8600"])
    add("file", nargs="?", metavar="FILE", help="a graph to open instead of the sample")
    add("--port", type=int, metavar="N", help="default: the first free one from 8501")
    add("--no-browser", action="store_true", help="only print the address")

    add = command(commands.demo, ["", "attachment"])
    add(
        "sample",
        nargs="?",
        default="digits",
        help="karate, digits, attachment, wine or communities",
    )

    command(
        commands.classify,
        [
            "edges.csv --labels known.csv --output classes.csv",
            "network.gexf --labels-from party --output coloured.gexf",
            "edges.csv --labels known.csv --method trees --n-trees 81",
            "parts/ --labels known.csv --scheduler tcp://head:8786",
        ],
        _graph,
        _labels,
        _method,
        _output,
        _cluster,
    )

    add = command(
        commands.evaluate, ["edges.csv --labels known.csv --alpha 0.9"], _graph, _labels, _method
    )
    add("--folds", type=int, default=10, metavar="N", help="default: 10")
    add("--json", action="store_true", help="print JSON")

    add = command(
        commands.explain, ["edges.csv --labels known.csv --node Ada"], _graph, _labels, _method
    )
    add("--node", required=True, help="its id or display name")

    add = command(commands.seeds, ["edges.csv --classes 4 --output seeds.csv"], _graph, _output)
    add(
        "-k",
        "--classes",
        "--n-classes",
        type=int,
        required=True,
        metavar="N",
        help="groups to find",
    )
    add(
        "--overlap",
        type=float,
        default=0.25,
        metavar="SHARE",
        help="common neighbours to join a group (0.25)",
    )
    add("--skip-top", type=int, default=0, metavar="N", help="top nodes to pass over")

    add = command(
        commands.suggest,
        ["edges.csv -n 10", "edges.csv --labels known.csv --exclude Bo"],
        _graph,
        _labels,
        _output,
    )
    add("-n", type=int, default=10, help="how many (10)")
    add("--exclude", nargs="+", default=[], metavar="NODE", help="nodes never to suggest")

    add = command(commands.similar, ["edges.csv --nodes Ada Bo -n 20"], _graph, _output)
    add("--nodes", "--node", nargs="+", required=True, metavar="NODE", help="the examples")
    add("-n", type=int, help="how many (all)")

    add = command(
        commands.kernel,
        ["edges.csv --nodes Ada Bo Cy --tree spt", "edges.csv --diagonal"],
        _graph,
        _output,
    )
    add("--nodes", nargs="+", metavar="NODE", help="the rows and columns (all)")
    add("--tree", choices=TREE_KINDS, help="the kind of spanning tree (mst)")
    add("--root", metavar="NODE", help="the root of a shortest-path tree")
    add(
        "--diagonal",
        action="store_true",
        help="only the diagonal: of the graph itself, unless --tree is given",
    )

    add = command(commands.info, ["export.xlsx", "edges.txt --json"], _graph, _cluster)
    add("--json", action="store_true", help="print JSON")

    add = command(commands.save, ["large.csv.gz large.treessl"], _graph)
    add("output", metavar="OUT", help="the file to write")
    return parser


def _yes_or_no(text: str) -> bool:
    if text.lower() not in ("true", "false", "yes", "no"):
        raise argparse.ArgumentTypeError("expected true or false")
    return text.lower() in ("true", "yes")


def _graph(parser: argparse.ArgumentParser) -> None:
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


def _labels(parser: argparse.ArgumentParser) -> None:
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


def _method(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("method").add_argument
    add(
        "-m",
        "--method",
        choices=METHODS,
        metavar="auto|generalized|trees",
        help="default: auto, or the one whose options are given",
    )
    add(
        "--sigma",
        type=float,
        help="generalized: 0 PageRank, 0.5 Normalized, 1 Standard Laplacian (0)",
    )
    add("--alpha", type=float, help="generalized: how far labels spread (0.99)")
    add("--mu", type=float, help="generalized: instead of alpha = 2 / (2 + mu)")
    add(
        "--balance",
        action=argparse.BooleanOptionalAction,
        help="generalized: give the classes equal mass (yes)",
    )
    add("--tol", type=float, help="generalized: the solver's tolerance (1e-6)")
    add("--tree", choices=TREE_KINDS, help="trees: their kind (mst)")
    add("--n-trees", type=int, metavar="N", help="trees: how many (21)")
    add("--learner", choices=LEARNERS, help="trees: the learner (harmonic)")


def _output(parser: argparse.ArgumentParser) -> None:
    formats = "csv, tsv, xlsx or parquet"
    if parser.prog.endswith("classify"):
        formats = "csv, tsv, xlsx, parquet, graphml, gexf or html"
    parser.add_argument("-o", "--output", metavar="FILE", help=f"{formats} (CSV on stdout)")


def _cluster(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="leave GRAPH, Parquet parts, on this Dask cluster"
    )
