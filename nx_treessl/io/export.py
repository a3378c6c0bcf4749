"""Write results, labels and lists for the next tool."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ..convert import convert, is_instance
from ..files.source import File
from ..labels import is_missing
from ..runtime.errors import InputError, Option
from ..tables.classes import may_read_as_gap
from .exports.carried import Carried, by_node, with_their_table
from .exports.graphs import GRAPH_FORMATS, as_document, write_document
from .exports.results import (
    Columns,
    Looks,
    as_distinct_text,
    has_label_sets,
    pair_columns,
    result_columns,
)
from .output import output_format, writing
from .table_writers import TABLE_FORMATS, as_column, write_arrow

PREDICTION_FORMATS = (*TABLE_FORMATS, *GRAPH_FORMATS)

_DECIMALS = 6
_SEPARATOR = re.compile("[;|,]")


def write_prediction(
    prediction: Any,
    path: File,
    *,
    format: str | None = None,
    scores: bool = False,
    long: bool = False,
    table: Any = None,
    columns: Carried = None,
    names: Sequence[str] | None = None,
    colours: Mapping[Any, str] | None = None,
    class_names: Mapping[Any, str] | None = None,
    hollow: Iterable[Hashable] = (),
    overwrite: bool = False,
) -> int:
    """Write each node's class, value or labels.

    A failed write leaves an earlier file whole, and a file that this process has read is
    replaced only with `overwrite`.

    Parameters
    ----------
    prediction : Prediction, Regression or MultilabelPrediction
        What to write. Its columns are ``class`` and ``confidence``; or ``value``, ``low`` and
        ``high``; or ``labels``. Then comes ``seed``, which says whether that was given.
    path : path or binary file
        Where to write it.
    format : str, optional
        csv, tsv, xlsx or parquet, which start with the column ``node``; or graphml or gexf, which
        also hold the graph as it was given and a colour per class. The default is the file's
        extension.
    scores : bool
        Add the score of each class or label, in a column named like ``score_spam``.
    long : bool
        For several labels, write a row for each node and each of its labels, with its
        ``probability``. With `scores`, there is a row for every label.
    table : Table, DataFrame or file, optional
        The table of rows or nodes that the result is about. It is written back whole and in
        order, with the result's columns after it. One whose name is taken becomes, for example,
        ``predicted_class``.
    columns : list, bool or DataFrame, optional
        Node attributes to add, or True for all; or a table by node, whose columns to add. By
        default it is the nodes' names, as ``label`` if they are display names. False adds none.
    names, colours, class_names, hollow : optional
        As for `draw`, so that a file can say what a picture shows.
    overwrite : bool
        Replace the file even if it was read as a graph, a table or labels.

    Returns
    -------
    int
        The number of CSV cells that got a leading apostrophe, so that no spreadsheet runs
        them as formulas. `read_labels` and `read_graph` take it off again.

    See Also
    --------
    write_table : for rankings and suggestions.

    Examples
    --------
    >>> prediction = ts.generalized_ssl(nx.karate_club_graph(), {0: "=Hi", 33: "Officer"})
    >>> ts.write_prediction(prediction, "karate.gexf")
    0
    >>> ts.write_prediction(prediction, "karate.xlsx", columns=["club"])
    0
    """
    kind = output_format(path, format, PREDICTION_FORMATS)
    looks = Looks(colours or {}, class_names or {}, list(hollow))
    _check_options(prediction, kind, long, table, columns)
    if long:
        rows, ours = pair_columns(prediction, scores, looks)
    else:
        rows, ours = np.arange(len(prediction)), result_columns(prediction, scores, looks)
    if kind in GRAPH_FORMATS:
        document = as_document(prediction, ours, looks, names)
        with writing(path, overwrite) as stream:
            write_document(document, stream, kind)
        return 0
    if "confidence" in ours and kind != "parquet":
        ours["confidence"] = ours["confidence"].round(_DECIMALS)
    graph, positions = prediction.graph, prediction.positions[rows]
    if table is None:
        return write_columns(by_node(graph, positions, ours, columns, names), path, kind, overwrite)
    return write_columns(
        with_their_table(table, graph, positions, ours, kind), path, kind, overwrite
    )


def _check_options(result: Any, kind: str, long: bool, table: Any, columns: Carried) -> None:
    stated = {"table": table is not None, "long": long, "columns": columns is not None}
    given = [Option(name) for name, is_given in stated.items() if is_given]
    if given and kind in GRAPH_FORMATS:
        raise InputError(given[0], f" is for tables, and {kind} holds the whole graph")
    if table is not None and len(given) > 1:
        raise InputError(
            given[0], " and ", given[1], " cannot both apply: a table comes back whole"
        )
    if long and not has_label_sets(result):
        raise InputError(Option("long"), " is for results with several labels for each node")


def write_table(
    rows: Any,
    path: File,
    *,
    format: str | None = None,
    graph: Any = None,
    columns: Carried = None,
    names: Sequence[str] | None = None,
    overwrite: bool = False,
) -> int:
    """Write a ranking, a list of nodes or any DataFrame, so that its text stays text.

    Parameters
    ----------
    rows : DataFrame, Series, mapping or list
        Such as a `ranking`, the result of `rank_similar`, or the nodes from `suggest`. An index
        is written unless it only numbers the rows and there is no `graph`.
    path, overwrite
        As for `write_prediction`.
    format : str, optional
        csv, tsv, xlsx or parquet. The default is the file's extension.
    graph : any graph, optional
        The graph whose nodes the rows are, such as ``prediction.graph``. Their names are added.
    columns, names : optional
        As for `write_prediction`. They need `graph`.

    Returns
    -------
    int
        As for `write_prediction`.

    See Also
    --------
    write_prediction, rank_similar, suggest_nodes

    Examples
    --------
    >>> prediction = ts.classify(nx.karate_club_graph(), {0: "Mr. Hi", 33: "Officer"}, seed=0)
    >>> ts.write_table(prediction.ranking("Officer"), "review.csv", graph=prediction.graph)
    0
    """
    title, nodes, ours = _as_columns(rows)
    if graph is not None:
        graph = convert(graph)
        ours = by_node(graph, graph.positions(nodes), ours, columns, names)
    elif columns is not None or names is not None:
        raise InputError("columns and names are those of a graph's nodes, so give graph too")
    elif title is not None or nodes != list(range(len(nodes))):
        ours = {str(title or "node"): as_distinct_text(nodes, "nodes")} | ours
    return write_columns(ours, path, format, overwrite)


def _as_columns(rows: Any) -> tuple[Hashable, list[Hashable], Columns]:
    """What the rows' keys are called, those keys, and the other columns."""
    if is_instance(rows, "pandas", "Series"):
        rows = rows.to_frame("value" if rows.name is None else rows.name)
    if is_instance(rows, "polars", "DataFrame") or isinstance(rows, pa.Table):
        rows = rows.to_pandas()
    if is_instance(rows, "pandas", "DataFrame"):
        columns = {str(title): cells for title, cells in rows.items()}
        if len(columns) < rows.shape[1] or str(rows.index.name) in columns:
            raise InputError("two columns of the table have one name; rename one")
        return rows.index.name, rows.index.tolist(), columns
    return "node", list(rows), {"value": list(rows.values())} if isinstance(rows, Mapping) else {}


def write_labels(
    labels: Mapping[Any, Any], path: File, *, format: str | None = None, overwrite: bool = False
) -> int:
    """Write what is known of some nodes, as a table that can be read again.

    Parameters
    ----------
    labels : mapping
        Node → its class, for `read_labels`; or its set of labels, for `read_label_sets`; or its
        number, for `read_values`. Nodes that have None or NaN are left out.
    path, overwrite
        As for `write_prediction`.
    format : str, optional
        csv, tsv, xlsx or parquet, with the columns ``node`` and ``class``, which is ``value`` if
        some number is not whole. The default is the file's extension. If a class reads like a gap,
        as NA does, or like a list, a column ``seed`` tells the reader that the text is exact.

    Returns
    -------
    int
        As for `write_prediction`.

    See Also
    --------
    read_labels, write_prediction

    Examples
    --------
    >>> ts.write_labels({"=1+1": "a", "-1": "b"}, "labels.csv")
    1
    """
    given = {node: label for node, label in labels.items() if not is_missing(label)}
    nodes, cells = as_distinct_text(list(given), "nodes"), list(given.values())
    if all(isinstance(cell, float | int) for cell in cells) and any(cell % 1 for cell in cells):
        return write_columns({"node": nodes, "value": cells}, path, format, overwrite)
    if are_sets := all(isinstance(cell, set | frozenset | list) for cell in cells):
        sets = [sorted(cell, key=str) or ["[]"] for cell in cells]
        nodes = [node for node, own in zip(nodes, sets, strict=True) for _ in own]
        cells = [label for own in sets for label in own]
    columns: Columns = {"node": nodes, "class": list(map(str, cells))}
    classes = as_distinct_text(list(set(cells)), "classes")
    if may_read_as_gap(classes) or (are_sets and any(map(_SEPARATOR.search, classes))):
        columns["seed"] = np.ones(len(nodes), bool)
    return write_columns(columns, path, format, overwrite)


def write_columns(columns: Columns, path: File, format: str | None, overwrite: bool = False) -> int:
    kind = output_format(path, format, TABLE_FORMATS)
    table = pa.Table.from_arrays(list(map(as_column, columns.values())), names=list(columns))
    with writing(path, overwrite) as stream:
        return write_arrow(table, stream, kind)
