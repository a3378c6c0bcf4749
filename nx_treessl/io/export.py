"""Write predictions and labels for the next tool."""

import io
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ..colours import UNREACHABLE, class_colours
from ..columns.class_cells import may_read_as_gap
from ..files.source import File
from ..labels import is_missing
from ..prediction import Prediction
from ..runtime.errors import InputError
from ..tables.arrow import from_numpy, from_texts
from .document import Document, build_document
from .output import output_format, writing
from .table_writers import TABLE_FORMATS, write_table
from .xml_writers import gexf_lines, graphml_lines

_DECIMALS = 6
_XML = {"graphml": graphml_lines, "gexf": gexf_lines}
PREDICTION_FORMATS = (*TABLE_FORMATS, *_XML)


def write_prediction(
    prediction: Prediction,
    path: File,
    *,
    format: str | None = None,
    scores: bool = False,
    overwrite: bool = False,
) -> int:
    """Write each node's class and confidence.

    A failed write leaves an earlier file whole, and a file that this process has read is
    replaced only with `overwrite`.

    Parameters
    ----------
    prediction : Prediction
        What to write.
    path : path or binary file
        Where to write it.
    format : str, optional
        csv, tsv, xlsx or parquet, with the columns ``node``, ``class``, ``confidence``,
        ``seed`` and, if the nodes have display names, ``label``; or graphml or gexf, which also
        hold the graph as it was given and a colour per class. The default is the file's extension.
    scores : bool
        Add each class's score, in a column named like ``score_spam``.
    overwrite : bool
        Replace the file even if it was read as a graph, a node table or labels.

    Returns
    -------
    int
        The number of CSV cells that got a leading apostrophe, so that no spreadsheet runs
        them as formulas. `read_labels` and `read_graph` take it off again.

    Examples
    --------
    >>> prediction = ts.generalized_ssl(nx.karate_club_graph(), {0: "=Hi", 33: "Officer"})
    >>> ts.write_prediction(prediction, "karate.gexf")
    0
    """
    kind = output_format(path, format, PREDICTION_FORMATS)
    if kind in _XML:
        lines = _XML[kind](_document(prediction, scores))
        with writing(path, overwrite) as stream:
            text = io.TextIOWrapper(stream, "utf-8", newline="")
            try:
                text.writelines(lines)
            finally:
                text.detach()
        return 0
    return write_columns(_prediction_columns(prediction, scores, kind), path, kind, overwrite)


def _prediction_columns(prediction: Prediction, scores: bool, kind: str) -> list[tuple[str, Any]]:
    confidence = prediction.outcome.confidence
    classes = from_texts([*as_distinct_text(prediction.classes, "classes"), None])
    columns = {
        "node": as_distinct_text(prediction.nodes, "nodes"),
        "class": classes.take(from_numpy(prediction.class_index % len(classes))),
        "confidence": confidence if kind == "parquet" else confidence.round(_DECIMALS),
        "seed": prediction.is_seed,
    }
    if (shown := prediction.graph.display_names) is not None:
        columns["label"] = [shown[at] for at in prediction.positions.tolist()]
    return list((columns | (_score_columns(prediction) if scores else {})).items())


def _score_columns(prediction: Prediction) -> dict[str, np.ndarray]:
    """The prefix keeps a class called "node" or "seed" from taking another column's name."""
    titles = (f"score_{text}" for text in as_distinct_text(prediction.classes, "classes"))
    return dict(zip(titles, prediction.scores.T, strict=True))


def write_labels(
    labels: Mapping[Any, Any], path: File, *, format: str | None = None, overwrite: bool = False
) -> int:
    """Write node → class as a table that `read_labels` reads.

    Parameters
    ----------
    labels : mapping
        Node → class. Nodes whose class is None or NaN are left out.
    path, overwrite
        As for `write_prediction`.
    format : str, optional
        csv, tsv, xlsx or parquet, with the columns ``node`` and ``class``. The default is the
        file's extension. If a class reads like a gap, as NA does, a column ``seed`` is added,
        which tells `read_labels` that it is none.

    Returns
    -------
    int
        As for `write_prediction`.

    Examples
    --------
    >>> ts.write_labels({"=1+1": "a", "-1": "b"}, "labels.csv")
    1
    """
    given = {node: label for node, label in labels.items() if not is_missing(label)}
    classes = as_distinct_text(list(set(given.values())), "classes")
    columns: dict[str, Any] = {
        "node": as_distinct_text(list(given), "nodes"),
        "class": list(map(str, given.values())),
    }
    if may_read_as_gap(classes):
        columns["seed"] = np.ones(len(given), bool)
    return write_columns(list(columns.items()), path, format, overwrite)


def write_columns(
    columns: Sequence[tuple[str, Any]], path: File, format: str | None, overwrite: bool = False
) -> int:
    """Write a table whose columns are arrays of numbers or lists of text."""
    kind = output_format(path, format, TABLE_FORMATS)
    arrays = [_as_arrow(cells) for _, cells in columns]
    table = pa.Table.from_arrays(arrays, names=[name for name, _ in columns])
    with writing(path, overwrite) as stream:
        return write_table(table, stream, kind)


def as_distinct_text(values: Sequence[Hashable], what: str) -> list[str]:
    texts = list(map(str, values))
    if len(set(map(type, values))) > 1 and len(set(texts)) < len(texts):
        text = Counter(texts).most_common(1)[0][0]
        raise InputError(f"two {what} would both be written as {text!r}; rename one")
    return texts


def _as_arrow(cells: Any) -> Any:
    if isinstance(cells, list):
        return from_texts(cells)
    return from_numpy(cells) if isinstance(cells, np.ndarray) else cells


def _document(prediction: Prediction, scores: bool) -> Document:
    graph = prediction.graph
    if len(prediction) != len(graph):
        raise InputError("this prediction covers only some nodes; write it as a table")
    ids = as_distinct_text(graph.nodes, "nodes")
    classes = np.array([*as_distinct_text(prediction.classes, "classes"), None], object)
    colours = np.array([*class_colours(len(prediction.classes)), UNREACHABLE])
    added: dict[str, Any] = {
        "class": classes[prediction.class_index],
        "confidence": prediction.outcome.confidence,
        "seed": prediction.is_seed,
    } | (_score_columns(prediction) if scores else {})
    return build_document(graph, ids, colours[prediction.class_index].tolist(), added)
