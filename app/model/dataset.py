"""A graph in memory, with its nodes' columns and all that has been computed from it."""

import re
import secrets
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

import nx_treessl as ts

from .meaning import text_columns
from .memo import Memo
from .names import Names
from .text import loose

SEED = 0  # of everything random, so that the same work always looks the same
_KEPT_RESULTS, _KEPT_IF_LARGE, _LARGE = 80, 16, 50_000
_KEPT_MODELS = 6  # predictions, which hold far more than their classes
_NAME_TITLE = re.compile(r"(^| )(label|name|title)$")
_DISTINCT = 0.8  # the share of different values in a column of names, at least


class Dataset:
    """Every tab with the same work open shares one."""

    def __init__(
        self, graph: ts.PreparedGraph, rows: pd.DataFrame | None = None, key: str = ""
    ) -> None:
        """`rows` is the whole table, if the graph joins its similar rows.

        `key` tells this graph from others, and names its file.
        """
        self.graph, self.rows, self.key = graph, rows, key or f"graph-{secrets.token_hex(4)}"
        columns = graph.attributes if rows is None else {k: _cells(rows[k]) for k in rows.columns}
        self.columns: Mapping[str, Sequence[Any]] = {
            title: values for title, values in columns.items() if isinstance(title, str)
        }
        self.memo = Memo(_KEPT_IF_LARGE if len(graph) > _LARGE else _KEPT_RESULTS)
        self.models, self.searches = Memo(_KEPT_MODELS), Memo(2)
        self.latest: dict[Hashable, Any] = {}  # for the last few settings
        self._names = Memo(3)

    @cached_property
    def summary(self) -> dict[str, Any]:
        return self.graph.summary()

    @cached_property
    def link_counts(self) -> np.ndarray:
        return np.diff(self.graph.to_scipy().indptr)

    @cached_property
    def component(self) -> np.ndarray:
        return connected_components(self.graph.to_scipy().copy(), directed=False)[1]

    @cached_property
    def usual_name_column(self) -> str:
        """A column such as "page_name" whose values mostly differ, or "" if there is none."""
        if self.graph.display_names is not None:
            shown = (k for k in self.columns if loose(k) in ("label", "name"))
            return min(shown, key=loose, default="")
        for title, values in self.columns.items():
            if _NAME_TITLE.search(loose(title)):
                known = [str(value) for value in values if value is not None]
                if len(set(known)) > _DISTINCT * len(known):
                    return title
        return ""

    @cached_property
    def text_columns(self) -> list[str]:
        return text_columns(self.columns)

    def label_columns(self, asked: ts.PreparedGraph) -> dict[str, int]:
        """The columns that look as if they held some nodes' classes → how many they hold."""

        def find() -> dict[str, int]:
            table = pd.DataFrame(dict(asked.attributes)) if self.rows is None else self.rows
            with suppress(ts.InputError):
                titles = [] if table.empty else ts.open_table(table).class_columns()
                return {k: int(table[k].notna().sum()) for k in self.columns if k in titles}
            return {}

        return self.memo.get(("label columns", asked.kind), find)

    def mentioning(self, query: str) -> list[int]:
        """The nodes whose attributes hold every word of `query`."""
        words = loose(query).split()
        found = list(range(len(self.graph))) if words else []
        for word in words:
            found = [at for at in found if word in self._texts[at]]
        return found

    @cached_property
    def _texts(self) -> list[str]:
        rows = zip(range(len(self.graph)), *self.columns.values(), strict=True)
        return [loose(" ".join(cell for cell in row if isinstance(cell, str))) for row in rows]

    def name_column(self, chosen: str | None) -> str:
        """The column that names the nodes, given what the person chose."""
        return self.usual_name_column if chosen not in ("", *self.columns) else str(chosen)

    def names(self, column: str) -> Names:
        shown = self.columns[column] if column else None
        if column == self.usual_name_column:
            shown = self.graph.display_names or shown  # as the file wrote them, and never numbers
        if shown is None and len(self.graph.kinds) == 1:  # so the kind need not be said
            shown = self.graph.of_kind(*self.graph.kinds).nodes
        return self._names.get(
            column, lambda: Names(list(map(str, self.graph.nodes)), shown, self.link_counts)
        )


def _cells(column: pd.Series) -> list[Any]:
    return column.astype(object).where(column.notna(), None).tolist()
