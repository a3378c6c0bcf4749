"""A table of rows with no edges, as a graph of its nearest rows."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

import nx_treessl as ts

from ...features import Features, encode_table
from ...tables.names import position_of
from ..messages import counted, note_reading, options_spelled
from .features import chosen, with_texts_embedded
from .files import Files
from .known import Target, column_option, from_cells, from_file, known_attribute, known_file


class Rows(NamedTuple):
    graph: ts.PreparedGraph
    known: Any
    features: Features
    table: "ts.Table"
    frame: Any


def load_rows(files: Files, target: Target) -> Rows:
    file, *others = files.args.graph
    if others or files.given("kind"):
        raise ts.InputError("rows come in one table, and are of one kind")
    with options_spelled(files.args, node_column="--id-column"):
        table = _open_rows(files, file, target)
        rows, title = table.to_pandas(), _known_column(files, table, target)
    facts = [f"{len(rows):,} rows with no edges"]
    facts += [f"id {rows.index.name!r}"] * (rows.index.name is not None)
    features = rows.drop(columns=[] if title is None else [title])
    features = features[chosen(list(features.columns), files.given("features") or [])]
    if model := files.take("text_model").get("text_model"):
        features = with_texts_embedded({None: features}, None, model)[None]
    graph, known = ts.similarity_graph(features), dict[Hashable, Any]()
    if title is not None:
        with options_spelled(files.args):
            if target == "classes":
                known = table.labels(files.take("ignore_case").get("ignore_case"))
            else:
                known = from_cells(files, graph, target, rows[title])
        role, noun = ("value", "value") if target == "values" else ("class", "label")
        facts += [f"{role} {title!r}", counted(len(known), noun)]
    note_reading(file, *facts)
    if labels_file := known_file(files):
        known = from_file(files, graph, target, labels_file)
    encoded = encode_table(features)
    if copies := _copies(encoded, graph, known, target):  # which must not shape the links either
        graph = ts.similarity_graph(features.drop(columns=copies))
    return Rows(graph, known, encoded, table, rows)


def _copies(features: Features, graph: ts.PreparedGraph, known: Any, target: Target) -> list[Any]:
    """The columns that give away what is `known`."""
    cells = list(known.values())
    if target == "classes":
        cells = np.unique(list(map(str, cells)), return_inverse=True)[1].tolist()
    values = None if target == "sets" else cells
    return list(features.copies_of(graph.positions(known), values, target == "values"))


def _open_rows(files: Files, file: str, target: Target) -> "ts.Table":
    """With the roles that other options state."""
    table = files.table(file, **files.take("header", "delimiter", "sheet"))
    roles = {"id_column": (files.take("id_column").get("id_column"), "id")}
    if not known_file(files):
        option = column_option(target)
        typed = files.take(option).get(option) or known_attribute(files)
        roles[option] = typed, option.removesuffix("_column")
    stated = {}
    for option, (typed, role) in roles.items():
        if typed is not None:
            title = table.names[position_of(table.names, typed, option)]
            stated[title] = (role, table.formats[title]) if title in table.formats else role
    return ts.open_table(table, columns=stated or None)


def _known_column(files: Files, table: "ts.Table", target: Target) -> Hashable:
    if target == "values":
        return next((title for title, role in table.roles.items() if role == "value"), None)
    return None if known_file(files) else table.class_column()
