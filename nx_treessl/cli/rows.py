"""What a command learns from: a graph and labels, or a table of rows with a class column."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any, NamedTuple

import nx_treessl as ts

from ..columns.class_cells import tidy_classes
from ..columns.sample import position_of
from ..columns.vocabulary import CLASSES, has_word, words_of
from ..labels import is_missing
from .features import load_knowledge
from .messages import note_reading, options_spelled
from .reading import load_graph, load_labels

_TABLE_OPTIONS = ("missing", "header", "delimiter", "decimal", "sheet", "encoding")
_CLASS_WORDS = CLASSES | {"label", "target", "y"}
# A column with any other name is taken for the classes only if it is mostly empty, since an
# ordinary category may have gaps too.
_MOST_CLASSES, _MOST_FILLED = 100, 0.5


class Job(NamedTuple):
    graph: ts.PreparedGraph
    labels: Any
    known: dict[str, Any]  # the arguments features, prior and class_shares, where given


def rows_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rows",
        action="store_true",
        help="GRAPH is a table of rows with no edges: join each to its nearest (found unasked if "
        "a column of classes is partly filled in)",
    )


def load_job(args: Namespace, takes_features: bool = True) -> Job:
    if not args.rows and not (args.class_column and not args.labels):
        try:
            graph = load_graph(args)
            return Job(graph, load_labels(args, graph), load_knowledge(args, graph))
        except ts.NodeTableError as error:
            if args.labels or args.node_table or args.graph == "-":
                raise ts.InputError(*error.parts, "; to classify its rows, add --rows") from None
    return _from_rows(args, takes_features)


def _from_rows(args: Namespace, takes_features: bool) -> Job:
    with options_spelled(args, node_column="--id-column"):
        table = ts.read_table(
            sys.stdin.buffer if args.graph == "-" else args.graph,
            node_column=args.id_column,
            **{name: getattr(args, name) for name in _TABLE_OPTIONS},
        )
    titles, labels, facts = list(table.columns), {}, [f"{len(table):,} rows with no edges"]
    if table.index.name is not None:
        facts.append(f"id {table.index.name!r}")
    if not args.labels and (title := _class_column(args, table)) is not None:
        cells = [_as_typed(cell) for cell in table.pop(title)]
        classes = tidy_classes(cells, len(table), args.ignore_case, args.missing)
        labels = {row: c for row, c in zip(table.index, classes, strict=True) if not is_missing(c)}
        facts += [f"class {title!r}", f"{len(labels):,} labels"]
    if args.features:
        table = table[[titles[position_of(titles, name, "features")] for name in args.features]]
    note_reading(args.graph, *facts)
    graph = ts.similarity_graph(table)
    known = load_knowledge(Namespace(**vars(args) | {"features": None}), graph)
    labels = load_labels(args, graph) if args.labels else labels
    return Job(graph, labels, known | ({"features": True} if takes_features else {}))


def _class_column(args: Namespace, table: Any) -> Any:
    titles = list(table.columns)
    if asked := args.class_column or args.labels_from:
        return titles[position_of(titles, asked, "class_column")]
    partly_filled = [
        title
        for title, cells in table.items()
        if 0 < cells.count() < len(cells)
        and cells.nunique() <= _MOST_CLASSES
        and all(isinstance(_as_typed(cell), str) for cell in cells.dropna().unique())
    ]
    found = [title for title in partly_filled if has_word(words_of(title), _CLASS_WORDS)]
    found = found or [t for t in partly_filled if table[t].count() <= _MOST_FILLED * len(table)]
    if len(found) > 1:
        raise ts.InputError(
            f"{args.graph} is a table of rows, and any of {', '.join(map(repr, found))} could "
            "hold the classes; choose one with --class-column"
        )
    return next(iter(found), None)


def _as_typed(cell: Any) -> Any:
    """A class such as 1 as text, as from any file; gaps made the column's numbers floats."""
    if is_missing(cell):
        return None
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else cell
    return str(cell)
