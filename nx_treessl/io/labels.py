"""`read_labels`: a table of nodes and classes, matched to a graph as text."""

import re
import warnings
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

from ..convert import convert
from ..convert.columns import chosen, first_named, plain
from ..graph import PreparedGraph
from ..labels import FileLabels
from ..runtime.errors import InputError, Option
from .escaping import unescape
from .formats import identify
from .options import Options
from .source import File, Source
from .tables import read_table
from .tables.names import same_text, tidy
from .tables.nodes import ID_NAMES
from .tables.table import HEAD_ROWS, Row, Table

_CLASS_NAMES = ("class", "category", "group", "community", "cluster", "classname", "classlabel")
_OTHER_CLASS_NAMES = ("label", "type", "target", "y")
_AMBIGUOUS = -1


class AbsentNodesWarning(UserWarning):
    """Rows of a labels file name nodes that are not in the graph."""


def read_labels(
    path: File,
    graph: Any,
    *,
    node_column: str | int | None = None,
    class_column: str | int | None = None,
    header: bool | None = None,
    ignore_case: bool | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> FileLabels:
    """Read a table of nodes and their classes.

    A row names a node by its id or by a unique display name, as text. Rows with an empty
    class are skipped. Rows for nodes that are not in the graph are left out with a warning.

    Parameters
    ----------
    path : path or binary file
        CSV, TSV, whitespace, xlsx or Parquet, with or without a header.
    graph : PreparedGraph, NetworkX graph or SciPy sparse array
        The graph whose nodes are meant.
    node_column, class_column : str or int, optional
        By name, or by number from 1. Needed only if the table leaves them in doubt.
    ignore_case : bool, optional
        Whether classes such as "Spam" and "spam" are one. Needed only if both occur.
    header, delimiter, sheet, encoding : optional
        As for `read_graph`.

    Returns
    -------
    dict
        Node → class, the classes as text. Its ``absent`` attribute lists the names left out.

    Raises
    ------
    InputError
        If a node has two classes, or no row matches a node.

    Examples
    --------
    >>> from io import BytesIO
    >>> ts.read_labels(BytesIO(b"node,class\\n0,Mr. Hi\\n33,Officer\\n"), nx.karate_club_graph())
    {0: 'Mr. Hi', 33: 'Officer'}
    """
    file, finder = Source(path, encoding), NodeFinder(convert(graph))
    with file.errors_prefixed():
        options = Options(delimiter=delimiter, sheet=sheet)
        table = read_table(file, identify(file, None), options, _is_header)
        if len(table.names) < 2:
            raise InputError("a labels file needs two columns: the node and its class")
        if header is None and not table.has_header:
            header = _starts_with_header(table, finder, (node_column, class_column))
        if header and not table.has_header:
            table = table.with_header()
        at_node, at_class = _columns(table, finder, node_column, class_column)
        classes = _one_spelling(_class_cells(table, at_class), ignore_case)
        labels = _match(table, table.cells(at_node), classes, finder)
    if labels.absent:
        message = (
            f"{file.name}: left out {len(labels.absent):,} of its rows, for nodes that are not "
            f"in the graph: {_first_few(labels.absent)}"
        )
        warnings.warn(message, AbsentNodesWarning, stacklevel=2)
    return labels


class NodeFinder:
    """Finds a node from typed text: by id, else by display name; exactly, else loosely."""

    def __init__(self, graph: PreparedGraph) -> None:
        self.graph, self._ids = graph, _lookup(graph.nodes, str)

    def find(self, cell: str) -> int | None:
        """The node's position. Raises if the text could mean several nodes."""
        found = self._ids.get(cell)
        if found is None and not (cell == "" or self._absent_number(cell)):
            cell = unescape(cell if cell[0] == "'" else cell.strip())
            lookups = (self._ids, cell), (self._shown, cell)
            found = next((lookup[key] for lookup, key in lookups if key in lookup), None)
            if found is None:
                found = self._loose_ids.get(_loose(cell), self._loose_shown.get(_loose(cell)))
        if found == _AMBIGUOUS:
            raise InputError(
                f"{cell!r} is the name of several nodes; use the id of the one you mean"
            )
        return found

    def knows(self, cell: str) -> bool:
        try:
            return self.find(cell) is not None
        except InputError:
            return True

    def _absent_number(self, cell: str) -> bool:
        return cell.isdecimal() and self.graph.display_names is None  # spares the loose lookups

    @cached_property
    def _shown(self) -> dict[str, int]:
        return _lookup(self.graph.display_names or (), str)

    @cached_property
    def _loose_ids(self) -> dict[str, int]:
        return _lookup(self.graph.nodes, _loose)

    @cached_property
    def _loose_shown(self) -> dict[str, int]:
        return _lookup(self.graph.display_names or (), _loose)


def _loose(name: Any) -> str:
    return _without_point(same_text(str(name)).strip().casefold())


def _without_point(text: str) -> str:
    """Whole numbers as pandas writes them from a column with gaps: "7.0" is "7"."""
    return text[:-2] if text.endswith(".0") and re.fullmatch(r"-?\d+\.0", text) else text


def _lookup(names: Any, key: Callable[[Any], str]) -> dict[str, int]:
    lookup: dict[str, int] = {}
    for at, name in enumerate(names):
        if name is not None and lookup.setdefault(text := key(name), at) != at:
            lookup[text] = _AMBIGUOUS
    return lookup


def _is_header(row: Row) -> bool:
    nodes, classes = first_named(row, ID_NAMES), first_named(row, _CLASS_NAMES + _OTHER_CLASS_NAMES)
    return nodes is not None and classes is not None


def _starts_with_header(table: Table, finder: NodeFinder, asked: tuple[Any, ...]) -> bool:
    first = table.row(0)
    names = {plain(name) for name in asked if name is not None and not str(name).isdecimal()}
    if _is_header(first) or not first[0] or names & set(map(plain, first)):
        return True
    if finder.knows(first[0]):
        return first == [str(at) for at in range(len(first))] and "0" in table.cells(0)[1:]
    return all(cell not in table.cells(at)[1:] for at, cell in enumerate(first) if at)


def _columns(table: Table, finder: NodeFinder, node: Hashable, label: Hashable) -> tuple[int, int]:
    names = table.names
    at_class = (
        first_named(names, _CLASS_NAMES) if label is None else chosen(names, label, "class_column")
    )
    at_node = first_named(names, ID_NAMES) if node is None else chosen(names, node, "node_column")
    others = [at for at, name in enumerate(names) if at != at_class and (name or len(names) < 3)]
    if at_node is None or at_node == at_class:
        at_node = max(
            others or [0], key=lambda at: sum(map(finder.knows, set(table.cells(at, HEAD_ROWS))))
        )
    if at_class is None:
        others = [at for at in others if at != at_node and any(table.cells(at))]
        if len(others) > 1:  # beside another column, a label or name is what a node is called
            others = [at for at in others if plain(names[at]) not in ("label", *ID_NAMES)] or others
        if len(others) != 1:
            listed = ", ".join(repr(names[at]) for at in others[:20]) or "none has a value"
            raise InputError(
                "choose the column with the classes with ", Option("class_column"), f": {listed}"
            )
        (at_class,) = others
    return at_node, at_class


def _class_cells(table: Table, at: int) -> list[str]:
    column = table.columns[at]
    cells = table.cells(at)
    tidied = {cell: tidy(cell, table) for cell in set(cells)}
    if str(column.type) in ("double", "float"):
        tidied["nan"] = ""
    return list(map(tidied.__getitem__, cells))


def _one_spelling(classes: list[str], ignore_case: bool | None) -> list[str]:
    spelling: dict[str, str] = {}
    first: dict[str, str] = {}
    for label in dict.fromkeys(classes):
        key = _without_point(same_text(label))
        spelling[label] = first.setdefault(key if ignore_case is False else key.casefold(), label)
        if ignore_case is None and _without_point(same_text(spelling[label])) != key:
            raise InputError(
                f"the classes {spelling[label]!r} and {label!r} differ only in letter case; set ",
                Option("ignore_case"),
                " to True if they are one class, or False if they are two",
            )
    return list(map(spelling.__getitem__, classes))


def _match(table: Table, cells: list[str], classes: list[str], finder: NodeFinder) -> FileLabels:
    labels, nodes = FileLabels(), finder.graph.nodes
    labels.absent = []
    for row, (cell, label) in enumerate(zip(cells, classes, strict=True)):
        if not label:
            continue
        at = finder.find(cell)
        if at is None:
            labels.absent.append(cell.strip())
        elif (earlier := labels.setdefault(nodes[at], label)) != label:
            raise InputError(
                f"{table.where(row)}: node {cell!r} has two classes, {earlier!r} and {label!r}"
            )
    if not labels and not labels.absent:
        raise InputError("there are no labels: no row has a class")
    if not labels:
        raise InputError(
            f"no row names a node of the graph: it has {_first_few(labels.absent)}, "
            f"and the graph has {_first_few(nodes)}"
        )
    return labels


def _first_few(names: Any) -> str:
    return ", ".join(map(repr, names[:5])) + (", …" if len(names) > 5 else "")
