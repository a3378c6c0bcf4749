"""`read_labels`: a table of nodes and classes, matched to a graph as text."""

import warnings
from itertools import compress
from typing import Any

import numpy as np

from ..columns.cells import Missing
from ..columns.class_cells import check_one_class_each, tidy_classes
from ..columns.classes import choose_class_column
from ..columns.header import is_labels_header
from ..columns.nodes import choose_node_column
from ..columns.sample import Column
from ..convert import convert
from ..files.formats import identify
from ..files.source import File, Source
from ..labels import FileLabels
from ..runtime.errors import InputError
from .options import Options
from .tables import open_table
from .tables.matching import NodeFinder, first_few, way_shown
from .tables.names import tidy
from .tables.table import HEAD_ROWS, Purpose, Table, as_text, filled, filled_rows

_LISTED = "listed"  # the class of the nodes in a plain list

_FOR_LABELS = Purpose(
    is_labels_header, lambda table: is_labels_header(table.row(0)), ("labels", "classes", "seeds")
)


class AbsentNodesWarning(UserWarning):
    """Rows of a labels file name nodes that are not in the graph."""


def read_labels(
    path: File,
    graph: Any,
    *,
    node_column: str | int | None = None,
    class_column: str | int | None = None,
    match_by: str | None = None,
    missing: Missing = None,
    header: bool | None = None,
    ignore_case: bool | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> FileLabels:
    """Read a table of nodes and their classes.

    Rows name nodes by id or by a unique display name, as text. Rows with no class are skipped.
    Rows for nodes that are not in the graph are left out with a warning. No option is needed
    unless the file is ambiguous, and then the error names the option. A plain list of nodes is
    taken as examples of one class, "listed".

    Parameters
    ----------
    path : path or binary file
        CSV, TSV, whitespace, xlsx or Parquet, with or without a header.
    graph : PreparedGraph, NetworkX graph or SciPy sparse array
        The graph whose nodes are meant.
    node_column, class_column : str or int, optional
        By name, or by number from 1.
    match_by : str, optional
        What the rows give: "id", or "name" for display names. In a graph of two kinds of node
        it may also be a kind, such as "movieId", whose ids they give.
    missing : str or list of str, optional
        The texts that mean "no class", beside an empty cell. By default they are the usual
        ones, such as NA, NULL and #N/A. With ``""``, every text is a class.
    ignore_case : bool, optional
        Whether classes such as "Spam" and "spam" are one.
    header, delimiter, sheet, encoding : optional
        As for `read_graph`.

    Returns
    -------
    dict
        Node → class, the classes as text. Its attribute ``absent`` lists the names that were
        left out, ``unlabelled`` counts the rows with no class, and ``columns`` names the
        ``"node"`` column and any ``"class"`` column.

    Raises
    ------
    InputError
        If a node has two classes, no row matches a node, or the table can be read in two ways.

    Examples
    --------
    >>> from io import BytesIO
    >>> ts.read_labels(BytesIO(b"node,class\\n0,Mr. Hi\\n33,Officer\\n"), nx.karate_club_graph())
    {0: 'Mr. Hi', 33: 'Officer'}
    """
    file, finder = Source(path, encoding), NodeFinder(convert(graph))
    options = Options(
        node_column=node_column,
        class_column=class_column,
        match_by=match_by,
        missing=missing,
        header=header,
        ignore_case=ignore_case,
        delimiter=delimiter,
        sheet=sheet,
    )
    with file.errors_prefixed():
        kind = identify(file, None)
        table = open_table(file, kind, options, _FOR_LABELS)
        if delimiter is None and _splits_a_list(table, finder):
            table = open_table(file, kind, options._replace(delimiter="\t"), _FOR_LABELS)
        table = table.below_header(header, (node_column, class_column), find=finder.find)
        read = _labels if len(table.names) > 1 else _listed
        labels = read(table, finder, options)
    if labels.absent:
        message = (
            f"{file.name}: left out {len(labels.absent):,} of its rows, for nodes that are not "
            f"in the graph: {first_few(labels.absent)}"
        )
        warnings.warn(message, AbsentNodesWarning, stacklevel=2)
    return labels


def _splits_a_list(table: Table, finder: NodeFinder) -> bool:
    """Whether spaces were taken for delimiters, when they are inside names or a title."""
    if table.report.delimiter != " " or is_labels_header(table.row(0)):
        return False
    rows = [table.row(at) for at in range(min(len(table), HEAD_ROWS))]
    is_name = [finder.find(" ".join(row).strip()) is not None for row in rows]
    others = (row for row, named in zip(rows, is_name, strict=True) if not named)
    return any(is_name) and not any(
        filled(row) > 1 and finder.find(row[0]) is not None for row in others
    )


def _listed(table: Table, finder: NodeFinder, options: Options) -> FileLabels:
    table = table.only(filled_rows(as_text(table.columns[0])))
    (nodes,) = table.sample().columns
    # A column of class numbers names nodes too, but the same few again and again.
    repeats = 2 * len(nodes.values) <= nodes.n_filled
    if options.class_column is not None or nodes.names_classes or repeats:
        raise InputError("it has one column; labels need two, the node and its class")
    labels = _match(table, nodes, [_LISTED] * len(table), finder, options)
    labels.unlabelled, labels.columns = 0, {"node": str(nodes.name)}
    return labels


def _labels(table: Table, finder: NodeFinder, options: Options) -> FileLabels:
    table.check_widths()
    if {"node", "class", "seed"} <= set(table.names):  # an export, whose text is exact
        missing = "" if options.missing is None else options.missing
        options = options._replace(missing=missing, match_by=options.match_by or "id")
    nodes, classes = _columns(table, finder, options)
    texts = table.cells(classes.at)
    tidied = {text: tidy(text, table.is_delimited) for text in set(texts)}
    given = tidy_classes(
        [tidied[text] for text in texts], len(finder.graph), options.ignore_case, options.missing
    )
    cells, has_class = table.cells(nodes.at), [label is not None for label in given]
    if not any(has_class):
        raise InputError("there are no labels: no row has a class")
    labels = _match(
        table.only(np.array(has_class)), nodes, list(compress(given, has_class)), finder, options
    )
    check_one_class_each(list(dict.fromkeys(labels.values())), len(labels), len(finder.graph))
    labels.unlabelled = sum(
        bool(c.strip()) and not h for c, h in zip(cells, has_class, strict=True)
    )
    labels.columns = {"node": str(nodes.name), "class": str(classes.name)}
    return labels


def _columns(table: Table, finder: NodeFinder, options: Options) -> tuple[Column, Column]:
    sample, asked = table.sample(), options.class_column
    classes = None if asked is None else sample.chosen(asked, "class_column")
    nodes = choose_node_column(sample, finder.find, options.node_column, False, classes)
    return nodes, classes or choose_class_column(sample, nodes, finder.display_name)


def _match(
    table: Table, nodes: Column, classes: list[str], finder: NodeFinder, options: Options
) -> FileLabels:
    cells, labels = table.cells(nodes.at), FileLabels()
    found = finder.match(cells, options.match_by or way_shown(table, nodes.at, finder), nodes.name)
    if options.node_column is None:
        finder.check_leading_zeros(cells, found)
    labels.absent = []
    for row, (cell, at, label) in enumerate(zip(cells, found, classes, strict=True)):
        if at is None:
            labels.absent.append(cell.strip())
        elif (earlier := labels.setdefault(finder.graph.nodes[at], label)) != label:
            raise InputError(
                f"{table.where(row)}: node {cell!r} has two classes, {earlier!r} and {label!r}"
            )
    if not labels:
        raise InputError(f"no row names a node of the graph: {finder.mismatch(cells, found)}")
    return labels
