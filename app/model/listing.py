"""Tables of nodes, sorted and cut into pages before they go to the browser."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .colouring import Colouring, Legend
from .names import Names
from .text import natural_ranks

PAGE_ROWS = 100
NO_CLASS = ("no class", None)


class Column(NamedTuple):
    title: str
    kind: str  # how table.js shows it: text, number, share, class or choice
    cell: Callable[[int], Any]  # of a row
    sort_keys: Callable[[], np.ndarray]


class Place(NamedTuple):
    """Where a person is in a table."""

    sorted_by: str | None = None
    is_falling: bool = False
    page: int = 0

    def sorted(self, title: str) -> "Place":
        """After a click on a column's title: rising, and then falling."""
        return Place(title, title == self.sorted_by and not self.is_falling)


def numbers(title: str, values: Any, kind: str = "number") -> Column:
    array = np.asarray(values, float)
    return Column(title, kind, lambda row: _finite(array[row]), lambda: array)


def shares(title: str, values: Any) -> Column:
    return numbers(title, values, "share")


def texts(title: str, values: Sequence[str], kind: str = "text") -> Column:
    return Column(title, kind, values.__getitem__, lambda: natural_ranks(values))


def classes(title: str, labels: Sequence[Any], legend: Legend) -> Column:
    """A name and a colour for each of `labels`, of which None is no class."""

    def ranks() -> np.ndarray:
        return natural_ranks([legend.get(label, NO_CLASS)[0] for label in labels])

    return Column(title, "class", lambda row: legend.get(labels[row], NO_CLASS), ranks)


def shown_classes(title: str, colouring: Colouring, positions: Any) -> Column:
    return classes(title, colouring.labels(positions), colouring.legend)


def page(names: Names, positions: Any, columns: Sequence[Column], place: Place) -> dict[str, Any]:
    """One page of a table with a row for each of `positions`, under the node's name."""
    nodes = np.asarray(positions, int)
    columns = [
        Column("node", "text", lambda row: names[nodes[row]], lambda: names.ranks[nodes]),
        *columns,
    ]
    order, by = np.arange(len(nodes)), {column.title: column for column in columns}
    if place.sorted_by in by:
        keys = by[place.sorted_by].sort_keys()
        order = np.argsort(-keys if place.is_falling else keys, kind="stable")
    number = min(place.page, max(len(nodes) - 1, 0) // PAGE_ROWS)
    rows = order[number * PAGE_ROWS :][:PAGE_ROWS].tolist()
    return {
        "columns": [{"title": column.title, "kind": column.kind} for column in columns],
        "rows": [[int(nodes[row]), *(column.cell(row) for column in columns)] for row in rows],
        "total": len(nodes),
        "pageRows": PAGE_ROWS,
        "page": number,
        "sortedBy": place.sorted_by,
        "isFalling": place.is_falling,
    }


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
