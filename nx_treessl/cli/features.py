"""The options that say what is known of the nodes, besides their links."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import scipy.sparse as sp

import nx_treessl as ts

from .messages import say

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


def load_features(args: Namespace, graph: ts.PreparedGraph) -> Any:
    """The `features` argument that the options ask for."""
    if not args.features:
        return None if args.features is None else True
    first = args.features[0]
    if first in graph.attributes or not (Path(first).suffix or Path(first).exists()):
        return args.features
    columns = args.features[1:]
    if Path(first).suffix.lower() in (".npz", ".npy"):
        return _matrix_by_node(first, graph)
    table = ts.read_table(first)
    for name in set(columns) - set(table.columns):
        raise ts.InputError(f"{first} has no column {name!r}")
    return table[columns] if columns else table


def report_features(used: Mapping[Hashable, str]) -> None:
    if len(used) <= _LISTED_COLUMNS:
        uses = [f"{column} ({use})" for column, use in used.items()]
    else:
        uses = [f"{count:,} × {use}" for use, count in Counter(used.values()).most_common()]
    if uses:
        say(f"features: {', '.join(uses)}")


def _matrix_by_node(path: str, graph: ts.PreparedGraph) -> Any:
    """The rows of a stored matrix for the graph's nodes, which a file lists in any order."""
    import numpy as np

    from ..io.source import parsed_as

    with parsed_as("a matrix of features"):
        matrix = sp.csr_array(sp.load_npz(path)) if path.lower().endswith("z") else np.load(path)
    for node in graph.nodes:
        if not str(node).isdecimal() or int(str(node)) >= matrix.shape[0]:
            raise ts.InputError(
                f"{path} has the rows 0 to {matrix.shape[0] - 1}, and the graph has a node "
                f"{node!r}; give the features as a table with a column of nodes"
            )
    return matrix[[int(str(node)) for node in graph.nodes]]
