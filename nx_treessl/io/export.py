"""Write predictions and labels for the next tool."""

import io
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ..colours import UNREACHABLE, class_colours
from ..labels import is_missing
from ..prediction import Prediction
from ..runtime.errors import InputError
from .output import output_format, writing
from .source import File
from .table_writers import TABLE_FORMATS, write_table
from .xml_writers import Document, gexf_lines, graphml_lines

_XML = {"graphml": graphml_lines, "gexf": gexf_lines}
PREDICTION_FORMATS = (*TABLE_FORMATS, *_XML)


def write_prediction(
    prediction: Prediction, path: File, *, format: str | None = None, overwrite: bool = False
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
        csv, tsv, xlsx or parquet, with the columns ``node``, ``class``, ``confidence`` and,
        if the nodes have display names, ``label``; or graphml or gexf, which also hold the
        edges, the attributes and a colour per class. The default is the file's extension.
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
        lines = _XML[kind](_document(prediction))
        with writing(path, overwrite) as stream:
            text = io.TextIOWrapper(stream, "utf-8", newline="")
            try:
                text.writelines(lines)
            finally:
                text.detach()
        return 0
    classes = _strings(as_distinct_text(prediction.classes, "classes"))
    columns = {
        "node": as_distinct_text(prediction.nodes, "nodes"),
        "class": classes.take(pa.array(prediction.class_index, mask=prediction.class_index < 0)),
        "confidence": prediction.outcome.confidence
        if kind == "parquet"
        else prediction.outcome.confidence.round(6),
    }
    if (shown := prediction.graph.display_names) is not None:
        columns["label"] = [shown[at] for at in prediction.positions.tolist()]
    return write_columns(list(columns.items()), path, kind, overwrite)


def write_labels(
    labels: Mapping[Any, Any], path: File, *, format: str | None = None, overwrite: bool = False
) -> int:
    """Write node → class as a table that `read_labels` reads. See `write_prediction`.

    Examples
    --------
    >>> ts.write_labels({"=1+1": "a", "-1": "b"}, "labels.csv")
    1
    """
    given = {node: label for node, label in labels.items() if not is_missing(label)}
    as_distinct_text(list(set(given.values())), "classes")
    columns = {
        "node": as_distinct_text(list(given), "nodes"),
        "class": list(map(str, given.values())),
    }
    return write_columns(list(columns.items()), path, format, overwrite)


def write_columns(
    columns: Sequence[tuple[str, Any]], path: File, format: str | None, overwrite: bool = False
) -> int:
    """Write a table whose columns are arrays of numbers or lists of text."""
    kind = output_format(path, format, TABLE_FORMATS)
    arrays = [_strings(cells) if isinstance(cells, list) else cells for _, cells in columns]
    table = pa.table(arrays, names=[name for name, _ in columns])
    with writing(path, overwrite) as stream:
        return write_table(table, stream, kind)


def as_distinct_text(values: Sequence[Hashable], what: str) -> list[str]:
    texts = list(map(str, values))
    if len(set(map(type, values))) > 1 and len(set(texts)) < len(texts):
        text = Counter(texts).most_common(1)[0][0]
        raise InputError(f"two {what} would both be written as {text!r}; rename one")
    return texts


def _strings(texts: list[Any]) -> Any:
    try:
        return pa.array(texts, pa.string())
    except UnicodeError as error:
        raise InputError(f"a name is not valid Unicode: {error}") from None


def _document(prediction: Prediction) -> Document:
    graph = prediction.graph
    if len(prediction) != len(graph):
        raise InputError("this prediction covers only some nodes; write it as a table")
    ids = as_distinct_text(graph.nodes, "nodes")
    shown = graph.display_names or ids
    classes = np.array([*as_distinct_text(prediction.classes, "classes"), None], object)
    colours = np.array([*class_colours(len(prediction.classes)), UNREACHABLE])
    attributes: dict[str, Any] = {
        "class": classes[prediction.class_index],
        "confidence": prediction.outcome.confidence,
        "seed": prediction.is_seed,
    }
    for key, values in graph.attributes.items():
        title = str(key)
        if title.lower() == "label" and graph.display_names:
            continue
        while title.lower() in (*attributes, "id", "label", "color", "r", "g", "b"):
            title = f"original_{title}"
        attributes[title] = values
    labels = [text or name for text, name in zip(shown, ids, strict=True)]
    painted = colours[prediction.class_index].tolist()
    return Document(ids, labels, painted, attributes, graph.edge_arrays(), graph.directed)
