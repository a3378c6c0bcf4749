"""Eliminate nodes from a Laplacian, by star–mesh transforms, while that stays cheap."""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from ..linalg.csr import Csr
from ..linalg.traversal import around, traverse
from ..runtime.errors import ConvergenceError
from ..runtime.jit import compiled
from .factor import Factor

_WIDE = 1e6  # past this ratio of weights, a dense inverse would lose the weakest
SMALL_CORE = 200  # nodes; always worth a dense inverse
_THIN = 3000  # a graph whose search fronts are as narrow as a plane's has a sparse factor
_DEEP_ENTRIES = 3_000_000


class _Step(NamedTuple):
    nodes: np.ndarray
    counts: np.ndarray
    neighbours: np.ndarray
    shares: np.ndarray
    resistance: np.ndarray


class _State(NamedTuple):
    weights: Any  # of the nodes that are left, without loops
    nodes: np.ndarray
    steps: tuple[_Step, ...]


def eliminate(matrix: Csr, dense_limit: int) -> tuple[Factor, Csr]:
    """The factor of the eliminated nodes, and the weights of the core."""
    state = _State(without_loops(matrix.to_scipy()), np.arange(matrix.n, dtype=np.int32), ())
    state = _rounds(state, 1.1 * state.weights.nnz, 0.02)
    size, weights = len(state.nodes), matrix.weights
    if 0 < size <= SMALL_CORE and len(weights) and weights.max() > _WIDE * weights.min():
        state = _rounds(state, np.inf, 0)
    elif size > 500 and _widest_front(Csr.from_scipy(state.weights)) <= min(_THIN, 10 * size**0.5):
        state = _factorized(state)
    elif 1000 < size < 3 * dense_limit:
        deeper = _rounds(state, min(_DEEP_ENTRIES, size**2 / 40), 0.03)
        state = deeper if len(deeper.nodes) <= dense_limit else state
    return _factor(state), Csr.from_scipy(state.weights)


def without_loops(weights: Any) -> Any:
    loops = weights.diagonal()
    weights = sp.csr_array(weights - sp.diags_array(loops)) if loops.any() else weights
    if not weights.has_sorted_indices:
        weights.sort_indices()
    return weights


def _rounds(state: _State, most_entries: float, least_progress: float) -> _State:
    """Eliminate sets of unlinked nodes, those with fewest neighbours first."""
    while len(state.nodes):
        weights, nodes, steps = state
        counts = np.diff(weights.indptr).astype(np.int64)
        order = np.argsort(counts, kind="stable")[: len(nodes) // 2 + 1]
        chosen = np.zeros(len(nodes), bool)
        room = most_entries - weights.nnz
        _choose_unlinked(Csr.of(weights.indptr, weights.indices), order, float(room), chosen)
        if chosen.sum() < least_progress * max(len(nodes), 2 * SMALL_CORE):
            break
        stars = weights[chosen][:, ~chosen]
        sums = stars.sum(axis=1)
        resistance = np.divide(1, sums, out=np.zeros(len(sums)), where=sums > 0)
        shares, left = sp.csr_array(sp.diags_array(resistance) @ stars), nodes[~chosen]
        step = _Step(
            nodes[chosen], np.diff(shares.indptr), left[shares.indices], shares.data, resistance
        )
        # Scaling both sides alike keeps the mesh exactly symmetric.
        halves = sp.diags_array(np.sqrt(resistance)) @ stars
        mesh = without_loops(sp.csr_array(halves.T @ halves))
        state = _State(without_loops(weights[~chosen][:, ~chosen] + mesh), left, (*steps, step))
    return state


@compiled
def _choose_unlinked(matrix: Csr, order: np.ndarray, room: float, chosen: np.ndarray) -> None:
    for node in order:
        count = matrix.indptr[node + 1] - matrix.indptr[node]
        if count * (count - 3) > max(room, 0):  # the most entries that its mesh can add
            return
        chosen[node] = True
        for entry in range(matrix.indptr[node], matrix.indptr[node + 1]):
            if chosen[matrix.indices[entry]]:
                chosen[node] = False
                break
        room -= chosen[node] * count * (count - 3)


def _widest_front(matrix: Csr) -> int:
    search = traverse(matrix)
    far_ends = search.order[search.sizes.cumsum() - 1]
    nodes, hops = around(matrix, far_ends, np.ones(matrix.n, bool))
    fronts = search.component[nodes].astype(np.int64) * matrix.n + hops
    return int(np.unique(fronts, return_counts=True)[1].max())


def _factorized(state: _State) -> _State:
    """Eliminate all the rest with SuperLU, holding one node of each component at zero."""
    from scipy.sparse.linalg import splu

    weights, nodes, steps = state
    free = np.ones(len(nodes), bool)
    free[traverse(Csr.from_scipy(weights)).roots()] = False
    laplacian = (sp.diags_array(weights.sum(axis=1)) - weights).tocsr()[free][:, free]
    try:
        lu = splu(laplacian.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
    except RuntimeError:
        raise lost_in_rounding() from None
    ordered, below, pivots = (
        nodes[free][np.argsort(lu.perm_c)],
        sp.tril(lu.L, -1, "csc"),
        lu.U.diagonal(),
    )
    if pivots.min() <= 0:
        raise lost_in_rounding()
    step = _Step(ordered, np.diff(below.indptr), ordered[below.indices], -below.data, 1 / pivots)
    none = np.zeros(np.count_nonzero(~free))
    held = _Step(nodes[~free], none.astype(int), nodes[:0], none[:0], none)
    return _State(sp.csr_array((0, 0)), nodes[:0], (*steps, step, held))


def lost_in_rounding() -> ConvergenceError:
    return ConvergenceError("the weights span too wide a range to invert the Laplacian")


def _factor(state: _State) -> Factor:
    upper = sp.triu(state.weights, format="csr")
    core = _Step(
        state.nodes, np.diff(upper.indptr), state.nodes[upper.indices], upper.data, np.empty(0)
    )
    order, counts, neighbours, shares, resistance = map(
        np.concatenate, zip(*state.steps, core, strict=True)
    )
    row = np.empty_like(order)
    row[order] = np.arange(len(order))
    later = sp.csr_array(
        (shares, row[neighbours], np.append(0, counts.cumsum())), (len(order),) * 2
    )
    later.sort_indices()
    return Factor(order, Csr.from_scipy(later), resistance)
