"""The classes, sets of labels or values that the options give."""

import warnings
from collections.abc import Hashable
from functools import partial
from typing import Any, Literal

import nx_treessl as ts

from ...tables.names import position_of
from ..messages import counted, note_reading, options_spelled, titled
from .files import Files

Target = Literal["classes", "sets", "values"]


def target_of(files: Files) -> Target:
    names = "wants_values", "values", "values_from", "value_column"
    if not any(map(files.given, names)):
        return "sets" if files.given("multilabel") else "classes"
    if any(map(files.given, ("multilabel", "labels", "labels_from"))):
        raise ts.InputError("options for labels and for values cannot be used together")
    return "values"


def column_option(target: Target) -> str:
    return "value_column" if target == "values" else "class_column"


def known_file(files: Files) -> str | None:
    return files.given("labels") or files.given("values")


def known_attribute(files: Files) -> str | None:
    return files.given("labels_from") or files.given("values_from")


def from_file(files: Files, graph: ts.PreparedGraph, target: Target, file: str) -> Any:
    from ...tables.join import first_few

    options = files.take("node_column", "match_by", column_option(target))
    options |= files.take(
        *["layout"] * (target == "sets"), sheet="labels_sheet", header="labels_header"
    )
    with (
        options_spelled(files.args, sheet="--labels-sheet", header="--labels-header"),
        warnings.catch_warnings(action="ignore", category=ts.AbsentNodesWarning),
    ):
        known = files.read(
            partial(_reader(target), graph=graph), file, *_cell_options(target), **options
        )
    noun, lacking = ("value", "value") if target == "values" else ("label", "class")
    reasons = [f"{known.unlabelled:,} with no {lacking}"] * bool(known.unlabelled)
    if known.absent:
        reasons.append(
            f"{len(known.absent):,} for nodes not in the graph: {first_few(known.absent)}"
        )
    note_reading(
        file,
        *(f"{role} {titled(name, False)}" for role, name in known.columns.items()),
        counted(len(known), "labelled node" if target == "sets" else noun),
        "left out " + " and ".join(reasons) if reasons else "0 rows left out",
    )
    return known


def from_attribute(
    files: Files, graph: ts.PreparedGraph, target: Target, typed: str
) -> tuple[Hashable, Any]:
    """The attribute's own name, and what it says."""
    titles = list(graph.attributes)
    title = titles[
        position_of(titles, typed, "values_from" if target == "values" else "labels_from")
    ]
    cells = dict(zip(graph.nodes, graph.attributes[title], strict=True))
    known = from_cells(files, graph, target, cells)
    noun, lacking = ("value", "value") if target == "values" else ("label", "class")
    others = f"{counted(len(graph) - len(known), 'node')} with no {lacking}"
    note_reading(f"attribute {title!r}", counted(len(known), noun), others)
    return title, known


def from_cells(files: Files, graph: ts.PreparedGraph, target: Target, cells: Any) -> Any:
    return _reader(target)(cells, graph, match_by="id", **files.take(*_cell_options(target)))


def _cell_options(target: Target) -> tuple[str, str]:
    return "missing", "decimal" if target == "values" else "ignore_case"


def _reader(target: Target) -> Any:
    readers = {"classes": "read_labels", "sets": "read_label_sets", "values": "read_values"}
    return getattr(ts, readers[target])
