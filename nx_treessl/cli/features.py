"""The options that say what is known of the nodes, besides their links."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import scipy.sparse as sp

import nx_treessl as ts

from ..columns.sample import position_of
from .messages import note_reading, options_spelled, say

_LISTED_COLUMNS = 12


def features_options(parser: ArgumentParser) -> None:
    parser.add_argument_group("node attributes").add_argument(
        "-f",
        "--features",
        nargs="*",
        metavar="FILE|COLUMN",
        help="learn from node attributes too: all the graph's (as from --node-table), these "
        "columns of them, or a file: a table by node, or a .npz or .npy matrix whose row i is "
        "node i",
    )


def knowledge_options(parser: ArgumentParser) -> None:
    """`features_options`, and what else only `classify` takes."""
    features_options(parser)
    add = parser.add_argument_group("what else is known").add_argument
    add("--prior", metavar="FILE", help="another model's probabilities: a column for each class")
    add(
        "--class-shares",
        nargs="+",
        type=_class_share,
        metavar="CLASS=SHARE",
        help="how common classes are in the graph, such as spam=0.05 (estimated)",
    )


def load_knowledge(args: Namespace, graph: ts.PreparedGraph) -> dict[str, Any]:
    """Those of the arguments `features`, `prior` and `class_shares` that the options give."""
    known = {"features": load_features(args, graph)}
    if getattr(args, "prior", None):
        table = _table_by_node(args.prior, graph, args)
        exported = table.filter(regex="^score_").rename(columns=lambda name: name[len("score_") :])
        known["prior"] = exported if len(exported.columns) else table
    if getattr(args, "class_shares", None):
        known["class_shares"] = dict(args.class_shares)
    return {name: value for name, value in known.items() if value is not None}


def load_features(args: Namespace, graph: ts.PreparedGraph) -> Any:
    """The `features` argument that the options ask for."""
    if args.features is None:
        return None
    if not args.features:
        titles, classes = list(graph.attributes), getattr(args, "labels_from", None)
        if classes:
            del titles[position_of(titles, classes, "labels_from")]
        return titles or True
    first = args.features[0]
    if first in graph.attributes or not (Path(first).suffix or Path(first).exists()):
        titles = list(graph.attributes)
        return [titles[position_of(titles, name, "features")] for name in args.features]
    columns = args.features[1:]
    if Path(first).suffix.lower() in (".npz", ".npy"):
        return _stored_matrix(first)
    table = _table_by_node(first, graph, args)
    titles = list(table.columns)
    return table.iloc[:, [position_of(titles, c, "features") for c in columns or titles]]


def report_features(used: Mapping[Hashable, str]) -> None:
    if len(used) <= _LISTED_COLUMNS:
        uses = [f"{column} ({use})" for column, use in used.items()]
    else:
        uses = [f"{count:,} × {use}" for use, count in Counter(used.values()).most_common()]
    if uses:
        say(f"features: {', '.join(uses)}")


def _class_share(text: str) -> tuple[str, float]:
    label, _, share = text.rpartition("=")
    try:
        return label, float(share.rstrip("%")) / (100 if share.endswith("%") else 1)
    except ValueError:
        raise ArgumentTypeError(f"expected CLASS=SHARE, such as spam=0.05, not {text!r}") from None


def _table_by_node(path: str, graph: ts.PreparedGraph, args: Namespace) -> Any:
    options = {name: getattr(args, name) for name in ("match_by", "missing", "encoding")}
    with options_spelled(args, node_column="--id-column"):
        table = ts.read_table(path, graph, node_column=args.id_column, **options)
    note_reading(path, f"node {table.index.name!r}", f"rows for {len(table):,} nodes")
    return table


def _stored_matrix(path: str) -> Any:
    import numpy as np

    from ..files.source import parsed_as

    with parsed_as("a matrix of features"):
        return sp.csr_array(sp.load_npz(path)) if path.lower().endswith("z") else np.load(path)
