"""The app's controls for the options of the readers, so that errors and warnings can name them."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

import nx_treessl as ts

from .uploads import ROWS, SHORT_ROLES

T = TypeVar("T")


class Control(NamedTuple):
    title: str
    choices: Mapping[str, Any] = {}  # as shown → the option's value
    takes_text: bool = False  # beside its choices


def _either(true: str, false: str) -> dict[str, bool]:
    """With the words by which the readers' errors know the two choices."""
    return {f"{true} (True)": True, f"{false} (False)": False}


_FORMATS = {"edges": "edges", "a matrix": "matrix", "adjacency lists": "adjacency", "rows": ROWS}
_DELIMITERS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "space": " ",
    "bar": "|",
    "none": "none",
}
_ALL = {
    "sheet": Control("Sheet"),
    "kind": Control("Kind of node"),
    "format": Control("Table layout", _FORMATS),
    "directed": Control("Direction", _either("directed", "undirected")),
    "weight": Control("Weight", {"no weights": None}, takes_text=True),
    "bipartite": Control("Kinds of node", _either("two kinds", "one kind")),
    "node_kind": Control("Attribute with the node's kind", takes_text=True),
    "edge_kind": Control("Column with the link's kind", takes_text=True),
    "match_by": Control("Match nodes by", {"id": "id", "name": "name"}, takes_text=True),
    "header": Control("First row", _either("titles", "data")),
    "missing": Control("Missing values", {"only empty cells": "", "NA": "NA"}, takes_text=True),
    "ignore_case": Control("Letter case", _either("ignored", "kept")),
    "delimiter": Control("Delimiter", _DELIMITERS),
    "decimal": Control("Decimal mark", {"point": ".", "comma": ","}),
    "encoding": Control("Encoding", takes_text=True),
}
# A column's role → what its list calls it.
ROLES = {
    "source": "source",
    "target": "target",
    "weight": "weight",
    "id": "node id",
    "name": "node name",
    "class": "class",
    "value": "value",
    "feature": "attribute",
    "ignore": "ignore",
}


class Form(NamedTuple):
    controls: dict[str, Control]
    roles: list[str]
    takes_kinds: bool = False  # whether a column may hold the ids of a kind of node


def _form(controls: str, roles: str, takes_kinds: bool = False) -> Form:
    return Form({name: _ALL[name] for name in controls.split()}, roles.split(), takes_kinds)


_DIALECT = "header missing delimiter decimal encoding"
_GRAPH = _form(
    f"sheet format directed weight bipartite node_kind edge_kind ignore_case {_DIALECT}",
    "source target weight id name class feature ignore",
    True,
)
# The form for each purpose that a file is read for.
FORMS = {
    "graph": _GRAPH,
    "graph again": _GRAPH,
    "links": _form(f"sheet {_DIALECT}", "weight id ignore", True),
    "nodes": _form(
        f"sheet kind match_by ignore_case {_DIALECT}", "id name class feature ignore", True
    ),
    "labels": _form(
        "sheet match_by ignore_case header missing delimiter encoding", "id class ignore"
    ),
    "values": _form(f"sheet match_by {_DIALECT}", "id value ignore"),
    "column": _form("missing ignore_case", ""),
    "value column": _form("missing decimal", ""),
}

# Keyword or function → what a message calls it.
CONTROLS = {
    **{option: f"the role “{ROLES[role]}”" for option, role in SHORT_ROLES.items()},
    **{name: f"“{control.title}”" for name, control in _ALL.items()},
    "columns": "the columns' roles",
    "nodes": "“Add a node table”",
    "features": "“Columns to learn from”",
    "regress": "“Find: a number”",
    "classify_multilabel": "“Find: several labels”",
    "read_values": "“Find: a number”",
    "read_label_sets": "“Find: several labels”",
}


def with_warnings(action: Callable[..., T], *args: Any) -> tuple[T, list[str]]:
    """``action(*args)``, and what it warned the person of, which would else go to the terminal."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        warnings.simplefilter("ignore", ts.AbsentNodesWarning)  # the labels list those nodes
        result = action(*args)
    said: list[Any] = [k.message for k in caught if issubclass(k.category, UserWarning)]
    texts = (k.spelled(CONTROLS) if hasattr(k, "spelled") else str(k) for k in said)
    return result, list(dict.fromkeys(texts))
