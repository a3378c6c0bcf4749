"""Tables of nodes, sorted and cut into pages before they go to the browser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .analysis import Analysis
from .colouring import Colouring, Legend
from .text import natural_ranks, seed_text

PAGE_ROWS = 100
NO_CLASS = ("no class", None)


class Column(NamedTuple):
    title: str
    kind: str  # how table.js shows it: text, number, share, class or choice
    cell: Callable[[int], Any]  # of a row
    sort_keys: Callable[[], np.ndarray]


@dataclass
class Place:
    """Where a person is in a table.

    The rows that they have gone past stay as they were, whatever is ranked anew below them. So the
    next row is always the best that they have not seen.
    """

    about: object = None  # the table starts over when this changes
    sorted_by: str | None = None
    is_falling: bool = False
    query: str = ""
    page: int = 0
    passed: list[int] = field(default_factory=list)  # nodes, from the top
    cursor: int | None = None  # the node that was last chosen here
    shown: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # the nodes, in order

    def start_over(self) -> None:
        self.page, self.passed, self.cursor = 0, [], None

    def sort(self, title: str) -> None:
        """After a click on a column's title: rising, and then falling."""
        self.sorted_by, self.is_falling = title, title == self.sorted_by and not self.is_falling
        self.start_over()

    def search(self, query: str) -> None:
        self.query = query
        self.start_over()

    def turn(self, page: int) -> None:
        self.page = page

    def go_past(self, rows: Sequence[int]) -> None:
        """`rows` are the nodes on this page, down to the chosen one, as the person saw them."""
        above = self.shown[: self.page * PAGE_ROWS].tolist()
        self.passed, self.cursor = list(dict.fromkeys([*self.passed, *above, *rows])), rows[-1]

    def step_over(self, by: int) -> list[int]:
        """Turn one page on or back, and give its rows down to the first or the last."""
        rows = self.shown[max(self.page + by, 0) * PAGE_ROWS :][:PAGE_ROWS].tolist()
        if not rows or self.page + by < 0:
            return []
        self.page += by
        return rows[:1] if by > 0 else rows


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
    """A node of a kind that is not being classified has an empty cell."""
    column = classes(title, colouring.labels(positions), colouring.legend)
    is_asked = np.isin(positions, colouring.prediction.graph.rows)
    return column._replace(cell=lambda row: column.cell(row) if is_asked[row] else None)


def result_columns(analysis: Analysis, positions: np.ndarray) -> list[Column]:
    """What has been found of these nodes, and then how sure that is, if anything has."""
    if (found := analysis.colouring) is not None:
        return [
            shown_classes("class", found, positions),
            shares("confidence", found.confidence[positions]),
        ]
    if not analysis.can_predict:
        return []
    result = analysis.prediction
    if analysis.job == "numbers":
        value, width = (
            analysis.spread(k)[positions] for k in (result.value, result.high - result.low)
        )
        return [numbers("value", value), numbers("uncertainty", width)]

    def labels(row: int) -> str:
        at = positions[row]
        return seed_text(result[analysis.node(at)]) if analysis.places[at] >= 0 else ""

    sizes = analysis.spread(result.members.sum(axis=1))[positions]
    return [Column("labels", "text", labels, lambda: sizes)]


def page(
    analysis: Analysis, positions: Any, columns: Sequence[Column], place: Place
) -> dict[str, Any]:
    """One page of a table with a row for each of `positions`, under the node's name."""
    names, nodes = analysis.names, np.asarray(positions, int)
    columns = [
        Column("node", "text", lambda row: names[nodes[row]], lambda: names.ranks[nodes]),
        *columns,
    ]
    ranked, by = nodes, {column.title: column for column in columns}
    if place.sorted_by in by:
        keys = by[place.sorted_by].sort_keys()
        ranked = nodes[np.argsort(-keys if place.is_falling else keys, kind="stable")]
    if place.query:
        ranked = ranked[np.isin(ranked, analysis.search(place.query))]
    place.shown = np.r_[np.array(place.passed, int), ranked[~np.isin(ranked, place.passed)]]
    place.page = min(place.page, max(len(place.shown) - 1, 0) // PAGE_ROWS)
    row_of = np.full(len(analysis.graph), -1)
    row_of[nodes] = np.arange(len(nodes))

    def row(at: int) -> dict[str, Any]:
        about = {"position": at, "excerpt": analysis.excerpt(at)}
        if row_of[at] < 0:  # it has left the list, but keeps its place
            return about | {"cells": [names[at]], "outcome": _outcome(analysis, at)}
        return about | {"cells": [column.cell(row_of[at]) for column in columns]}

    return {
        "columns": [{"title": column.title, "kind": column.kind} for column in columns],
        "rows": [row(at) for at in place.shown[place.page * PAGE_ROWS :][:PAGE_ROWS].tolist()],
        "total": len(place.shown),
        "pageRows": PAGE_ROWS,
        "page": place.page,
        "cursor": place.cursor,
        "query": place.query,
        "sortedBy": place.sorted_by,
        "isFalling": place.is_falling,
        "isHeld": not np.array_equal(place.shown, ranked),
    }


def _outcome(analysis: Analysis, position: int) -> tuple[str, str]:
    """What became of a node that has left a list, with any colour that it has."""
    if (known := analysis.seeds.get(position)) is None:
        return "no longer listed", ""
    return seed_text(known), analysis.work.colours.get(known, "")


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
