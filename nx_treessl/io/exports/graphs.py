"""A result on its graph, as GraphML or GEXF."""

import io
from collections.abc import Sequence
from typing import IO, Any

import numpy as np

from ...colours import UNREACHABLE
from ...runtime.errors import InputError
from ..document import Document, build_document
from ..xml_writers import gexf_lines, graphml_lines
from .carried import shown_names
from .results import Columns, Looks, as_distinct_text, node_colours

GRAPH_FORMATS = {"graphml": graphml_lines, "gexf": gexf_lines}


def as_document(result: Any, ours: Columns, looks: Looks, names: Sequence[str] | None) -> Document:
    """With several kinds of node it is the whole graph, in which the other kinds are blank."""
    graph, whole = result.graph, result.graph.whole
    if len(result) != len(graph):
        raise InputError("this prediction covers only some nodes; write it as a table")

    def on_whole(cells: Any, others: Any = None) -> list[Any]:
        spread = np.empty(len(whole), object)
        spread[:], spread[graph.rows] = others, cells
        return [None if cell != cell else cell for cell in spread.tolist()]

    ids = as_distinct_text(whole.nodes, "nodes")
    colours = on_whole(node_colours(result, looks), UNREACHABLE)
    added = {title: on_whole(cells) for title, cells in ours.items()}
    document = build_document(whole, ids, colours, dict(added))
    if names is None:
        return document
    is_whole = len(names) == len(whole)
    labels = names if is_whole else on_whole(shown_names(graph, names), list(document.labels))
    return document._replace(labels=[text or name for text, name in zip(labels, ids, strict=True)])


def write_document(document: Document, stream: IO[bytes], kind: str) -> None:
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    try:
        text.writelines(GRAPH_FORMATS[kind](document))
    finally:
        text.detach()
