"""Decide whether listed edges are directed, and make the symmetric W from them."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ..graph import LocalEdges, Nodes, PreparedGraph
from ..linalg.csr import Csr
from ..linalg.mirror import plus_transpose
from ..linalg.symmetry import Fingerprint, fingerprint
from ..report import Report

Layout = Literal["table", "matrix"]

# Wide enough for a matrix that was computed in single precision.
_ROUNDING = 1e-6


def from_listed(
    nodes: Nodes,
    listed: Csr,
    directed: bool | None,
    layout: Layout,
    report: Report,
    hashes: Fingerprint | None = None,
) -> PreparedGraph:
    """The graph whose edges are the entries of `listed`, with repeats already added up."""
    hashes = hashes or fingerprint(listed)
    adjacency = mirrored = None if directed else _symmetrized(listed, hashes)
    mutual = 0
    if adjacency is None:
        twice = True if directed is None and layout == "matrix" else directed
        adjacency = plus_transpose(listed, loops_twice=twice)
        mutual = (2 * len(listed.indices) - len(adjacency.indices) - hashes.loop_count) // 2
    suggested, reason = infer_direction(layout, mirrored is not None, mutual > 0)
    if directed is None:
        directed = suggested
    entries = len(listed.indices)
    counted = entries if mirrored is None else (entries + hashes.loop_count) // 2
    report = replace(
        report,
        directed=bool(directed),
        direction=report.direction or reason,
        weighted=len(listed.weights) > 0 if report.weighted is None else report.weighted,
        edge_records=counted if report.edge_records is None else report.edge_records,
        repeats_merged=report.repeats_merged + (0 if directed else mutual),
    )
    return PreparedGraph(nodes, LocalEdges(adjacency, listed if directed else None), report)


def infer_direction(layout: Layout, all_mirrored: bool, any_mirrored: bool) -> tuple[bool, str]:
    """Whether edges are directed when nothing states it, and why."""
    if layout == "matrix":
        return not all_mirrored, f"the matrix is {'' if all_mirrored else 'not '}symmetric"
    if all_mirrored:
        return False, "every edge is listed both ways"
    return any_mirrored, f"{'some edges are' if any_mirrored else 'no edge is'} listed both ways"


def equal_up_to_rounding(first: np.ndarray, second: np.ndarray) -> bool:
    return np.allclose(first, second, rtol=_ROUNDING, atol=0)


def _symmetrized(matrix: Csr, hashes: Fingerprint) -> Csr | None:
    """`matrix` made exactly symmetric, if it is so up to rounding."""
    if hashes.symmetric:
        return matrix
    if not hashes.symmetric_pattern:
        return None
    mirror = matrix.to_scipy().T.tocsr().data
    if not equal_up_to_rounding(matrix.weights, mirror):
        return None
    return Csr.of(matrix.indptr, matrix.indices, (matrix.weights + mirror) / 2)
