"""The option that says where results go, and writing them there."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import nx_treessl as ts

from ..runtime.extras import require_extra
from .messages import clear_progress, say

_INPUTS = ("graph", "labels", "node_table", "features", "prior")


def output_options(parser: ArgumentParser, formats: str = "csv, tsv, xlsx or parquet") -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help=f"{formats} (CSV on stdout)")


def prediction_output_options(parser: ArgumentParser) -> None:
    output_options(parser, "csv, tsv, xlsx, parquet, graphml, gexf or html")
    parser.add_argument("--scores", action="store_true", help="add a column for each class's score")


def check_prediction_output(args: Namespace) -> str:
    """`check_output` for a command that writes a prediction."""
    from ..io.export import PREDICTION_FORMATS

    kind = check_output(args, (*PREDICTION_FORMATS, "html"))
    if kind == "html":
        if args.scores:
            raise ts.InputError("--scores adds columns, and an HTML page has none; write a table")
        require_extra("app", "pyvis")
    if getattr(args, "scheduler", None) and kind in ("html", "graphml", "gexf"):
        raise ts.InputError(
            f"writing {kind} cannot run on a cluster, as it needs the edges; write a table"
        )
    return kind


def write_prediction(args: Namespace, prediction: ts.Prediction, kind: str) -> None:
    clear_progress()
    if kind == "html":
        ts.draw(prediction).save(args.output)
    else:
        report_escapes(
            ts.write_prediction(prediction, destination(args), format=kind, scores=args.scores)
        )


def check_output(args: Namespace, formats: Iterable[str] | None = None) -> str:
    """Refuse a bad --output before any work is done. Return its format."""
    from ..io.output import output_format
    from ..io.table_writers import TABLE_FORMATS

    if args.output in (None, "-"):
        return "csv"
    check_not_an_input(args)
    return output_format(args.output, None, list(formats or TABLE_FORMATS))


def check_not_an_input(args: Namespace) -> None:
    from ..io.output import check_destination

    given = [getattr(args, name, None) or [] for name in _INPUTS]
    files = [file for value in given for file in ([value] if isinstance(value, str) else value)]
    check_destination(args.output, ["/dev/stdin" if file == "-" else file for file in files])


def destination(args: Namespace) -> Any:
    return sys.stdout.buffer if args.output in (None, "-") else args.output


def write_rows(
    args: Namespace,
    graph: ts.PreparedGraph,
    nodes: list[Hashable],
    columns: Mapping[str, Any],
    named: bool = True,
) -> None:
    """Write a table with a row for each of `nodes`, and if `named` their display names."""
    from ..io.export import write_columns

    table = [("node", list(map(str, nodes))), *columns.items()]
    if (shown := graph.display_names) is not None and named:
        table.append(("label", [shown[at] for at in graph.positions(nodes).tolist()]))
    report_escapes(write_columns(table, destination(args), check_output(args)))


def report_escapes(count: int) -> None:
    if count:
        say(
            f"note: {count:,} cells got a leading apostrophe so that no spreadsheet runs them "
            "as formulas; nx-treessl reads them back unchanged"
        )


def print_result(result: object) -> None:
    clear_progress()
    print("".join(char if char.isprintable() or char == "\n" else " " for char in str(result)))
