"""SciPy sparse arrays and matrices."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..graph import LocalEdges, Nodes, PreparedGraph
from ..linalg.csr import MAX_NODES, Csr
from ..linalg.symmetry import Fingerprint, fingerprint
from ..report import Report
from ..runtime.errors import InputError, TooLargeError
from .direction import from_listed
from .edge_list import EdgeList
from .two_kinds import MATRIX_KINDS, two_kinds
from .weights import check_weights

# A single call reads a matrix of this many entries in place, to save gigabytes.
_BORROW_ENTRIES = 2**26


def from_scipy(matrix: Any, weighted: bool, directed: bool | None, keep: bool) -> PreparedGraph:
    """The graph of a square weight matrix, on the nodes 0 to n − 1."""
    listed = checked_csr(matrix)
    if not weighted:
        listed = Csr.of(listed.indptr, listed.indices)
    borrow = not keep and len(listed.indices) >= _BORROW_ENTRIES
    if not borrow:
        listed = Csr.of(*(array.copy() for array in listed))
    report, hashes = Report(direction=None if directed is None else "chosen"), fingerprint(listed)
    graph = from_listed(Nodes(range(listed.n)), listed, directed, "matrix", report, hashes)
    if not borrow:
        return graph
    store = _BorrowedEdges(graph.adjacency, graph.arcs, borrowed=listed, hashes=hashes)
    return PreparedGraph(graph.node_data, store, graph.report)


def from_biadjacency(matrix: Any, weighted: bool, directed: bool | None) -> PreparedGraph:
    """The graph of a matrix whose rows are one kind of node and whose columns are another."""
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError("a weight matrix must have two dimensions, and hold real numbers")
    entries = sp.coo_array(matrix)
    weights = (entries.data if weighted else entries.data != 0).astype(np.float64)
    report = Report(weighted=bool((weights != 1).any()))
    return biadjacency_edges(range(max(matrix.shape)), entries, weights, report).to_graph(directed)


def biadjacency_edges(
    names: Sequence[Hashable], entries: Any, weights: np.ndarray, report: Report
) -> EdgeList:
    """`names` number the longer side of the COO matrix `entries`."""
    is_row, is_column = (np.arange(len(names)) < size for size in entries.shape)
    nodes, as_row, as_column = two_kinds(names, is_row, is_column, MATRIX_KINDS)
    ends = as_row[entries.row], as_column[entries.col]
    return EdgeList(nodes, *ends, weights, report=report)


def checked_csr(matrix: Any) -> Csr:
    """Sorted rows without repeats or zeros, sharing the arrays where they already are."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"a weight matrix must be square, not of shape {matrix.shape}")
    if matrix.shape[0] > MAX_NODES:
        raise TooLargeError(f"the matrix has {matrix.shape[0]:,} nodes; the limit is {MAX_NODES:,}")
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"weights must be real numbers, not {matrix.dtype}")
    if matrix.format == "coo":  # before repeats are added up, in a type that cannot overflow
        check_weights(matrix.data, lambda at: (int(matrix.row[at]), int(matrix.col[at])))
        rows = sp.csr_array((matrix.data.astype(np.float64), matrix.coords), shape=matrix.shape)
    else:
        rows = sp.csr_array(matrix)
    listed = Csr.from_scipy(rows)
    check_weights(listed.weights, lambda at: (int(listed.row_of(at)), int(listed.indices[at])))
    if rows.has_canonical_format and listed.weights.all():
        return listed
    rows = rows.astype(np.float64, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return Csr.from_scipy(rows)


@dataclass(frozen=True, eq=False, kw_only=True)
class _BorrowedEdges(LocalEdges):
    """Edges in the caller's own arrays, which notice if those change."""

    borrowed: Csr
    hashes: Fingerprint

    def check_unchanged(self) -> None:
        if fingerprint(self.borrowed) != self.hashes:
            raise InputError(
                "the matrix has changed since this prediction was made; predict again, "
                "or call prepare first to keep a copy"
            )
