"""What is known of the nodes themselves, as numbers to learn from."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..convert import is_instance
from ..graph import PreparedGraph
from ..labels import Seeds
from ..runtime.errors import InputError
from .embedding import Embedding, embed
from .table import TableEncoder


@dataclass(frozen=True, eq=False)
class Features:
    """A table or matrix of features, encoded, with a row for each node."""

    matrix: Any  # float32, sparse or dense
    names: list[str]  # a phrase for each of its columns, such as "state is 'ohio'"
    report: dict[Hashable, str]  # each column that was given → how it is used
    is_one_block: bool  # a bag of words, an embedding or numbers, and not a mix
    table: Any = None  # the DataFrame that was encoded, if it was one

    @cached_property
    def has_row(self) -> np.ndarray:
        """The nodes of which anything is given."""
        if self.table is None:
            return np.ones(self.matrix.shape[0], bool)
        return np.asarray(self.table.notna().any(axis=1))

    def phrase(self, node: int, column: int) -> str:
        """One of a node's encoded values, in words."""
        name = self.names[column]
        if self.table is None:
            return name if sp.issparse(self.matrix) else f"{name} is {self._level(node, column)}"
        titles = list(map(str, self.table.columns))
        if name not in titles:
            return name
        cell = self.table.iloc[node, titles.index(name)]
        return f"{name} is {f'{cell:.10g}' if isinstance(cell, float) else str(cell).strip()}"

    def report_for(self, seeds: Seeds) -> dict[Hashable, str]:
        """`report`, with a note on each column that repeats these labels."""
        if self.table is None:
            return dict(self.report)
        from .leaks import repeating_columns

        repeats = repeating_columns(self.table, seeds)
        return {
            name: f"{use}; it repeats the labels" if name in repeats else use
            for name, use in self.report.items()
        }

    def _level(self, node: int, column: int) -> str:
        return "high" if self.matrix[node, column] > 0 else "low"

    @cached_property
    def reduced(self) -> Embedding:
        return embed(self.matrix)

    @property
    def embedding(self) -> np.ndarray:
        """Nodes × a few dense columns: centred, and zero for a node of which nothing is known."""
        return self.reduced.rows


def encode_features(
    graph: PreparedGraph, features: Any, without: Hashable = None, seeds: Seeds | None = None
) -> Features | None:
    """Any `features` argument as numbers. The attribute or column `without` is left out.

    With `seeds`, a warning names any column that repeats them. If such a column is filled in for
    the seeds alone, it is left out too: it would seem perfect, and say nothing of other nodes.
    """
    if features is None or features is False or isinstance(features, Features):
        return features or None
    encoded = _encode(graph, features, without)
    if seeds is None or encoded.table is None:
        return encoded
    from .leaks import check_for_leaks

    if copies := check_for_leaks(encoded.table, seeds):
        encoded = _encoded(encoded.table.drop(columns=copies))
        encoded.report.update(dict.fromkeys(copies, "passed over: a copy of the labels"))
    return encoded


def _encode(graph: PreparedGraph, features: Any, without: Hashable) -> Features:
    if is_instance(features, "pandas", "Series"):
        features = features.to_frame()
    if is_instance(features, "pandas", "DataFrame"):
        from .rows import in_node_order

        table = in_node_order(graph, features, "features")
        return _encoded(table.loc[:, [name != without for name in table.columns]])
    if (names := _attribute_names(graph, features)) is not None:
        kept = tuple(name for name in names if name != without)
        return graph.cached(("features", kept), lambda: _encoded(_attribute_table(graph, kept)))
    matrix = as_matrix(features)
    if matrix.shape[0] != len(graph):
        raise InputError(
            f"features has {matrix.shape[0]:,} rows and the graph has {len(graph):,} nodes; give "
            "a row for each node in the graph's order, or a DataFrame indexed by node"
        )
    return _encoded(matrix)


def as_matrix(values: Any) -> Any:
    """An array or sparse array of numbers in two dimensions, or else a DataFrame of its cells."""
    try:
        matrix = sp.csr_array(values) if sp.issparse(values) else np.asarray(values)
    except ValueError:
        raise InputError("the rows of features must all have the same length") from None
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise InputError(f"features need rows and columns, but their shape is {matrix.shape}")
    if matrix.dtype.kind in "biuf":
        return matrix
    if matrix.dtype.kind == "c":
        raise InputError("features must be real numbers, not complex")
    import pandas as pd

    return pd.DataFrame(matrix).infer_objects()


def _encoded(table: Any) -> Features:
    encoder = TableEncoder()
    matrix = encoder.fit_transform(table)
    if not matrix.shape[1]:  # a column that says nothing, so that no later step need ask
        matrix, encoder.names = np.zeros((matrix.shape[0], 1), np.float32), ["nothing"]
    frame = table if hasattr(table, "columns") else None
    return Features(matrix, encoder.names, encoder.report, encoder.is_one_block, frame)


def _attribute_names(graph: PreparedGraph, features: Any) -> list[Hashable] | None:
    """The node attributes that `features` names, or None if it holds values itself."""
    if features is True:
        if not graph.attributes:
            raise InputError("features=True, but the graph's nodes have no attributes")
        return list(graph.attributes)
    if isinstance(features, str):
        features = [features]
    if sp.issparse(features) or isinstance(features, np.ndarray):
        return None
    if not isinstance(features, Iterable):
        raise InputError(
            "features must be a DataFrame, an array, names of node attributes or True, "
            f"not {type(features).__name__}"
        )
    names = list(features)
    if any(isinstance(name, list | tuple | np.ndarray) for name in names):
        return None
    for name in names:
        if name not in graph.attributes:
            known = ", ".join(map(repr, list(graph.attributes)[:20])) or "none"
            raise InputError(f"no node has the attribute {name!r} (attributes: {known})")
    return list(dict.fromkeys(names))


def _attribute_table(graph: PreparedGraph, names: tuple[Hashable, ...]) -> Any:
    import pandas as pd

    columns = {
        name: pd.Series(list(graph.attributes[name]), dtype=object).infer_objects()
        for name in names
    }
    return pd.DataFrame(columns, range(len(graph)))
