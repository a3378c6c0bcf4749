"""The app's controls for the options of the readers, so that errors can name them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .work import ROWS


class Control(NamedTuple):
    title: str
    choices: Mapping[str, Any] = {}  # as shown → the option's value
    is_column: bool = False
    takes_text: bool = False  # beside its choices


def _either(true: str, false: str) -> dict[str, bool]:
    """With the words by which the readers' errors know the two choices."""
    return {f"{true} (True)": True, f"{false} (False)": False}


_FORMATS = {"edges": "edges", "a matrix": "matrix", "adjacency lists": "adjacency", "rows": ROWS}
_DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}
_ALL = {
    "source": Control("Source column", is_column=True),
    "target": Control("Target column", is_column=True),
    "weight": Control("Weight", {"no weights": None}, is_column=True),
    "directed": Control("Direction", _either("directed", "undirected")),
    "bipartite": Control("Kinds of node", _either("two kinds", "one kind")),
    "format": Control("Table layout", _FORMATS),
    "node_column": Control("Node column", is_column=True),
    "class_column": Control("Class column", is_column=True),
    "match_by": Control("Match nodes by", {"id": "id", "name": "name"}, takes_text=True),
    "header": Control("First row", _either("titles", "data")),
    "missing": Control("Missing values", {"only empty cells": "", "NA": "NA"}, takes_text=True),
    "ignore_case": Control("Letter case", _either("ignored", "kept")),
    "delimiter": Control("Delimiter", _DELIMITERS),
    "decimal": Control("Decimal mark", {"point": ".", "comma": ","}),
    "sheet": Control("Sheet", takes_text=True),
    "encoding": Control("Encoding", takes_text=True),
}


def _only(names: str) -> dict[str, Control]:
    return {name: _ALL[name] for name in names.split()}


# The controls for each kind of thing that is read.
FORMS = {
    "graph": {name: control for name, control in _ALL.items() if name != "class_column"},
    "nodes": _only("node_column match_by missing ignore_case decimal encoding"),
    "labels": _only(
        "node_column class_column match_by header missing ignore_case delimiter sheet encoding"
    ),
    "column": _only("missing ignore_case"),
}

# Keyword or function → what a message calls it.
CONTROLS = {name: f"“{control.title}”" for name, control in _ALL.items()} | {
    "nodes": "“Add a node table”",
    "features": "“Columns to learn from”",
}
