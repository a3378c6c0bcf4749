"""The options that say where results go, and writing them there."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import nx_treessl as ts

from ..runtime.extras import require_extra
from .inputs.files import files_named
from .inputs.job import Job
from .messages import clear_progress, options_spelled, say

_PICTURES = "html", "graphml", "gexf"


def output_options(parser: ArgumentParser, formats: str = "csv, tsv, xlsx or parquet") -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help=f"{formats} (CSV on stdout)")
    parser.add_argument(
        "--carry",
        nargs="*",
        metavar="COLUMN",
        help="add the columns of the node table, or these of them (the one that names the nodes)",
    )


def result_output_options(parser: ArgumentParser) -> None:
    output_options(parser, "csv, tsv, xlsx, parquet, graphml, gexf or html")


def scores_option(parser: ArgumentParser) -> None:
    parser.add_argument("--scores", action="store_true", help="add a column for each class's score")


def check_result_output(args: Namespace) -> str:
    """`check_output` for a command that writes a result for every node."""
    from ..io.export import PREDICTION_FORMATS

    kind = check_output(args, (*PREDICTION_FORMATS, "html"))
    if kind in _PICTURES and (args.carry is not None or getattr(args, "long", False)):
        raise ts.InputError(f"--carry and --long are for tables, and not for {kind}")
    if kind == "html":
        if getattr(args, "scores", False):
            raise ts.InputError("--scores adds columns, and an HTML page has none; write a table")
        require_extra("app", "pyvis")
    if getattr(args, "scheduler", None) and kind in _PICTURES:
        raise ts.InputError(
            f"writing {kind} cannot run on a cluster, as it needs the edges; write a table"
        )
    return kind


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

    check_destination(args.output, ["/dev/stdin" if f == "-" else f for f in files_named(args)])


def write_result(job: Job, result: Any, kind: str) -> None:
    """A table of rows comes back whole, unless --carry or --long asks for another shape."""
    args = job.files.args
    clear_progress()
    if kind == "html":
        return ts.draw(result).save(args.output)
    options: dict[str, Any] = {name: getattr(args, name, False) for name in ("scores", "long")}
    if kind not in _PICTURES:
        is_whole = job.table is not None and args.carry is None and not options["long"]
        options |= {"table": job.table} if is_whole else {"columns": _carried(job)}
    with options_spelled(args, columns="--carry"), _destination(args.output) as file:
        return _report_escapes(ts.write_prediction(result, file, format=kind, **options))


def write_list(
    job: Job, nodes: list[Hashable], columns: dict[str, Any], named: bool = True
) -> None:
    """A row for each of `nodes`. Those of a table of rows are shown whole."""
    from ..io.export import write_columns
    from ..io.exports.carried import by_node

    args, graph = job.files.args, job.graph
    with options_spelled(args, columns="--carry"):
        carried = _carried(job) if named or args.carry is not None else False
        table = by_node(graph, graph.positions(nodes), columns, carried, None)
    with _destination(args.output) as file:
        _report_escapes(write_columns(table, file, check_output(args)))


def _carried(job: Job) -> Any:
    """The `columns` to write: of the person's table of features or rows, else attributes."""
    from ..io.exports.carried import naming_column
    from .inputs.features import chosen

    typed, table = job.files.args.carry, job.columns
    if table is None or (typed and all(name in job.graph.attributes for name in typed)):
        return True if typed == [] else typed
    if typed is None and job.table is None:
        titles = [] if job.graph.display_names else naming_column(table)
    else:
        titles = chosen(list(table.columns), typed or [], "columns")
    return table[titles].rename_axis("node") if titles else None


@contextmanager
def _destination(output: str | None) -> Iterator[Any]:
    if output not in (None, "-"):
        yield output
    elif hasattr(sys.stdout, "buffer"):
        yield sys.stdout.buffer
    else:  # a notebook's stream takes only text
        yield (written := io.BytesIO())
        sys.stdout.write(written.getvalue().decode())


def _report_escapes(count: int) -> None:
    if count:
        say(
            f"note: {count:,} cells got a leading apostrophe so that no spreadsheet runs them "
            "as formulas; nx-treessl reads them back unchanged"
        )


def print_result(result: object) -> None:
    """In UTF-8 as tables are, since a redirected stream's own encoding may not hold every name."""
    clear_progress()
    text = "".join(char if char.isprintable() or char == "\n" else " " for char in str(result))
    with _destination(None) as stream:
        stream.write(f"{text}\n".encode())
