"""From parsed arguments to a graph, labels and a method."""

import sys
from argparse import Namespace
from collections.abc import Callable, Hashable, Iterable, Mapping
from inspect import signature
from pathlib import Path
from typing import Any

import nx_treessl as ts

from ..algorithms import evaluation
from ..convert.columns import chosen
from ..runtime.extras import require_extra
from .messages import say

METHODS: dict[str, evaluation.Method] = {
    "auto": ts.classify,
    "generalized": ts.generalized_ssl,
    "trees": ts.tree_ensemble_predict,
    **evaluation.METHODS,
}
_METHOD_OPTIONS = ("sigma", "alpha", "mu", "balance", "tol", "tree", "n_trees", "learner")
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
        return titles[chosen(titles, args.labels_from, "--labels-from")]
    if not args.labels:
        return {}
    options = {
        name: getattr(args, name)
        for name in ("node_column", "class_column", "ignore_case", "encoding")
    }
    file = sys.stdin.buffer if args.labels == "-" else args.labels
    return ts.read_labels(file, graph, sheet=args.labels_sheet, **options)


def choose_method(args: Namespace) -> tuple[Callable[..., ts.Prediction], dict[str, Any]]:
    """The function that the arguments ask for, and its options."""
    if not args.labels and not args.labels_from:
        raise ts.InputError(
            "there are no labels: give --labels or --labels-from, or get some from "
            "`nx-treessl seeds`"
        )
    options = {
        name: getattr(args, name) for name in _METHOD_OPTIONS if getattr(args, name) is not None
    }
    allowed = [METHODS[args.method]] if args.method else list(evaluation.METHODS.values())
    if getattr(args, "scheduler", None):
        allowed = [method for method in allowed if method is not ts.classify]
        if not allowed or options.get("tree", "mst") != "mst":
            raise ts.InputError(
                "this cannot run on a cluster; use --method generalized, or trees with --tree mst"
            )
    for method in allowed:
        accepted = signature(method).parameters
        if set(options) <= set(accepted):
            return method, options | ({"seed": args.seed} if "seed" in accepted else {})
    flags = ", ".join(f"--{name.replace('_', '-')}" for name in options)
    raise ts.InputError(
        f"{flags} cannot be used with {f'--method {args.method}' if args.method else 'each other'}"
    )


def find_nodes(graph: ts.PreparedGraph, typed: Iterable[str]) -> list[Hashable]:
    from ..io.labels import NodeFinder

    finder = NodeFinder(graph)
    return [
        graph.nodes[graph.position(text) if (at := finder.find(text)) is None else at]
        for text in typed
    ]


def check_output(args: Namespace, formats: Iterable[str] | None = None) -> str:
    """Refuse a bad --output before any work is done. Return its format."""
    from ..io.output import check_destination, output_format
    from ..io.table_writers import TABLE_FORMATS

    if args.output in (None, "-"):
        return "csv"
    inputs = [getattr(args, name, None) for name in ("graph", "labels", "node_table")]
    check_destination(args.output, [file for file in inputs if file])
    return output_format(args.output, None, list(formats or TABLE_FORMATS))


def destination(args: Namespace) -> Any:
    return sys.stdout.buffer if args.output in (None, "-") else args.output


def write_rows(
    args: Namespace, graph: ts.PreparedGraph, nodes: list[Hashable], columns: Mapping[str, Any]
) -> None:
    """Write a table with a row for each of `nodes`."""
    from ..io.export import write_columns

    table = [("node", list(map(str, nodes))), *columns.items()]
    if (shown := graph.display_names) is not None and len(columns) < 2:
        table.append(("label", [shown[at] for at in graph.positions(nodes).tolist()]))
    report_escapes(write_columns(table, destination(args), check_output(args), graph._files))


def report_escapes(count: int) -> None:
    if count:
        say(
            f"note: {count:,} cells got a leading apostrophe so that no spreadsheet runs them "
            "as formulas; nx-treessl reads them back unchanged"
        )
