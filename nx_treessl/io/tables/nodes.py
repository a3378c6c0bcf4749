"""A table with a row per node, joined to a graph's edges."""

from dataclasses import replace
from typing import Any

from ...convert.columns import first_named
from ...convert.edge_list import EdgeList
from ...runtime.errors import InputError
from ..documents.collector import described
from .names import same_text, tidy
from .table import Row, Table

ID_NAMES = ("node", "id", "nodeid", "key", "vertex", "nodename", "name")


def is_node_header(row: Row) -> bool:
    return first_named(row, ID_NAMES) is not None


def with_node_table(edges: EdgeList, table: Table) -> EdgeList:
    """Add the table's columns as attributes, and its other nodes as isolated ones."""
    names = list(edges.nodes.names)
    number = {same_text(str(name)): at for at, name in enumerate(names)}
    if not table.has_header and (is_node_header(table.row(0)) or table.row(0)[0] not in number):
        table = table.with_header()
    id_column = first_named(table.names, ID_NAMES) or 0
    row_of: dict[int, int] = {}
    for row, cell in enumerate(table.cells(id_column)):
        if name := tidy(cell, table):
            at = number.setdefault(same_text(name), len(names))
            if at == len(names):
                names.append(name)
            if row_of.setdefault(at, row) != row:
                raise InputError(f"{table.where(row)} lists node {name!r} a second time")
    if min(row_of, default=len(names)) >= len(edges.nodes.names):
        raise InputError(f"no name in its column {table.names[id_column]!r} is a node of the edges")
    added = [None] * (len(names) - len(edges.nodes.names))
    attributes: dict[Any, Any] = {
        key: (*old, *added) for key, old in edges.nodes.attributes.items()
    }
    for column, title in enumerate(table.names):
        if column != id_column:
            cells = [tidy(cell, table) or None for cell in _cells(table, column)]
            attributes[title] = tuple(
                cells[row_of[at]] if at in row_of else None for at in range(len(names))
            )
    return replace(edges, nodes=described(tuple(names), attributes))


def _cells(table: Table, column: int) -> list[str]:
    return [
        "" if cell is None or cell != cell else str(cell)
        for cell in table.columns[column].to_pylist()
    ]
