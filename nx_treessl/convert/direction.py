"""Decide whether listed edges are directed, and make the symmetric W from them."""

from typing import Any, Literal

import numpy as np
import scipy.sparse as sp

from ..graph import Nodes, PreparedGraph
from ..linalg.csr import Csr
from ..linalg.symmetry import fingerprint

Layout = Literal["table", "matrix"]

# Wide enough for a matrix that was computed in single precision.
_ROUNDING = 1e-6


def from_listed(
    nodes: Nodes, listed: Csr, directed: bool | None, layout: Layout, report: dict[str, Any]
) -> PreparedGraph:
    """The graph whose edges are the entries of `listed`, with repeats already added up."""
    mirrored = None if directed else _symmetrized(listed)
    if mirrored is not None:
        adjacency, reason = mirrored, "every edge is listed both ways"
        if layout == "matrix":
            reason = "the matrix is symmetric"
        elif len(listed.indices) == listed.count_loops():
            reason = "no edge is listed both ways"
    else:
        matrix = listed.to_scipy(np.uint8)
        both = matrix + matrix.T
        loops = matrix.diagonal()
        n_loops = np.count_nonzero(loops)
        n_mirrored = 2 * (matrix.nnz - n_loops) - (both.nnz - n_loops)
        reason = f"{'some edges are' if n_mirrored else 'no edge is'} listed both ways"
        if layout == "matrix":
            reason = "the matrix is not symmetric"
        if directed is None:
            directed = bool(layout == "matrix" or n_mirrored)
        if n_loops and not directed:  # an undirected loop counts once
            both = both - sp.diags_array(loops, dtype=loops.dtype)
        if not directed:
            report["repeats_merged"] = report.get("repeats_merged", 0) + int(n_mirrored) // 2
        adjacency = Csr.from_scipy(both)
    if "edge_records" not in report:
        entries = len(listed.indices)
        report["edge_records"] = (
            entries if mirrored is None else (entries + listed.count_loops()) // 2
        )
    facts = {"directed": bool(directed), "direction": reason, "weighted": len(listed.weights) > 0}
    report = {"repeats_merged": 0} | facts | report
    return PreparedGraph(nodes, adjacency, listed if directed else None, report)


def _symmetrized(matrix: Csr) -> Csr | None:
    """`matrix` made exactly symmetric, if it is so up to rounding."""
    hashes = fingerprint(matrix)
    if hashes.symmetric:
        return matrix
    if not hashes.symmetric_pattern:
        return None
    mirror = matrix.to_scipy().T.tocsr().data
    if not np.allclose(matrix.weights, mirror, rtol=_ROUNDING, atol=0):
        return None
    return Csr.of(matrix.indptr, matrix.indices, (matrix.weights + mirror) / 2)
