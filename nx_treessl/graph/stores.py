"""Where a graph's edges are kept."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ..linalg.csr import Csr
from ..linalg.traversal import Traversal, traverse


class EdgeStore(Protocol):
    """Wherever a graph's edges are kept: in memory, or on a cluster."""

    @property
    def component(self) -> np.ndarray:
        """The connected component of each node, numbered from 0."""

    def row_sums(self) -> np.ndarray:
        """The weighted degree of each node, in a new array."""

    def count_entries(self) -> tuple[int, int]:
        """The entries of W, and how many of them are self-loops."""

    def in_memory(self) -> "LocalEdges":
        """The edges for work that needs them all at hand, or an error that says why not."""

    def check_unchanged(self) -> None:
        """Raise if later work would no longer see the edges that the first call was given."""


@dataclass(frozen=True, eq=False)
class LocalEdges:
    """An `EdgeStore` in this process."""

    adjacency: Csr  # the symmetric W
    arcs: Csr | None = None  # A, if the graph is directed

    @cached_property
    def traversal(self) -> Traversal:
        return traverse(self.adjacency)

    @property
    def component(self) -> np.ndarray:
        return self.traversal.component

    def row_sums(self) -> np.ndarray:
        return self.adjacency.row_sums()

    def count_entries(self) -> tuple[int, int]:
        return len(self.adjacency.indices), self.adjacency.count_loops()

    def in_memory(self) -> "LocalEdges":
        return self

    def check_unchanged(self) -> None:
        pass

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled_edges, (self.adjacency, self.arcs)


def _unpickled_edges(adjacency: Csr, arcs: Csr | None) -> LocalEdges:
    """Pickle makes arrays writable, and the compiled loops take read-only ones."""
    return LocalEdges(Csr.of(*adjacency), arcs and Csr.of(*arcs))


class EdgesAmong:
    """An `EdgeStore` of the edges among some nodes, whose components are those of the whole."""

    def __init__(self, whole: EdgeStore, rows: np.ndarray) -> None:
        self._whole, self._rows, self.check_unchanged = whole, rows, whole.check_unchanged

    @cached_property
    def component(self) -> np.ndarray:
        return np.unique(self._whole.component[self._rows], return_inverse=True)[1].astype(np.int32)

    def row_sums(self) -> np.ndarray:
        return self._whole.row_sums()[self._rows]

    def count_entries(self) -> tuple[int, int]:
        return self.in_memory().count_entries()

    def in_memory(self) -> LocalEdges:
        return self._edges

    @cached_property
    def _edges(self) -> LocalEdges:
        edges = self._whole.in_memory()
        arcs = edges.arcs and edges.arcs.induced(self._rows)
        return LocalEdges(edges.adjacency.induced(self._rows), arcs)
