"""Values far from every source, which lie below any residual tolerance.

They are solved band by band: the nodes already known form the boundary, the right-hand
side is rescaled to about 1, and the nodes that stand clear of the error join the known.
Each row keeps a power of two apart, so no distance makes it underflow.
"""

import math

import numpy as np

from ..runtime.errors import ConvergenceError
from ..runtime.progress import report
from .lanes import as_block, column_blocks, new_block
from .solution import Solution, Sources
from .system import System

# The first band is often the only one; later bands gain from going as deep as they can.
_FIRST_TOL, _LATER_TOL = 1e-8, 1e-13
_TRUSTED = 1e-3  # the bound on relative error at which a node joins the boundary
_SHARPENINGS = 6


def resolve_far(solution: Solution, unknown: np.ndarray, accuracy: np.ndarray) -> np.ndarray:
    """Overwrite the `unknown` rows of ``solution.values`` and `accuracy`. Return the exponents."""
    system, alpha, values = solution.system, solution.alpha, solution.values
    unknown, remaining = unknown.copy(), np.count_nonzero(unknown)
    at_start = remaining
    values[unknown] = 0
    exponents = np.zeros(solution.n, np.int32)
    border = np.flatnonzero(_touching(system, unknown) & ~unknown)
    inherited = max(accuracy[border].max(initial=0.0), 1e-8)
    # On a path, values fall by a factor of exp(acosh(1/α)) per hop.
    depth = 2 + math.ceil(25 / math.acosh(1 / alpha))
    sources = solution.sources
    while remaining:
        report("Reaching far nodes", 1 - remaining / at_start)
        waiting = unknown[sources.rows]
        sources = sources.only(waiting)
        starts = np.concatenate([border, np.unique(sources.rows)])
        nodes, hops = system.near(starts, unknown, depth + 1)
        local = system.part(nodes)
        inside = np.flatnonzero(unknown[nodes] & (hops <= depth))
        rhs, exponent = _inflow(local, nodes, len(border), solution, exponents, sources)
        tol = _FIRST_TOL if remaining == at_start else _LATER_TOL
        band = _band(local.part(inside), alpha, rhs[inside], tol)
        clear, cut_short = _clear_of_error(band, local, inside, hops > depth)
        found = nodes[inside[clear]]
        values[found], exponents[found] = _normalized(band.values[clear], exponent)
        inherited += (band.misfit[clear] / band.totals[clear]).max(initial=0.0)
        accuracy[found] = inherited
        unknown[found] = False
        remaining -= len(found)
        border = nodes[_touching(local, unknown[nodes]) & ~unknown[nodes]]
        if cut_short:
            depth *= 2
        elif hops[inside[clear]].max() < depth / 3:
            depth = depth * 2 // 3 + 1
    return exponents


def _touching(system: System, marked: np.ndarray) -> np.ndarray:
    return system.multiply(as_block(marked[:, None]))[:, 0] > 0


def _inflow(
    local: System,
    nodes: np.ndarray,
    n_border: int,
    solution: Solution,
    exponents: np.ndarray,
    sources: Sources,
) -> tuple[np.ndarray, int]:
    """What the border and the sources not yet reached put into `nodes`, over 2**exponent."""
    border = nodes[:n_border]
    exponent = 0 if len(sources.rows) else int(exponents[border].max())
    known = np.ldexp(solution.values[border], (exponents[border] - exponent)[:, None])
    rhs = np.empty((len(nodes), sources.n_columns))
    for columns in column_blocks(sources.n_columns):
        count = columns.stop - columns.start
        block = new_block(len(nodes), count)
        block[:n_border, :count] = solution.alpha * known[:, columns]
        rhs[:, columns] = local.multiply(block)[:, :count]
    rhs[:n_border] = 0
    source_rows = n_border + np.unique(sources.rows, return_inverse=True)[1]
    rhs[source_rows, sources.columns] += sources.values
    shift = math.frexp((rhs / local.degrees[:, None]).max())[1]
    return np.ldexp(rhs, -shift), exponent + shift


def _band(system: System, alpha: float, rhs: np.ndarray, tol: float) -> Solution:
    rows, columns = np.nonzero(rhs)
    sources = Sources(rows, columns, rhs[rows, columns], rhs.shape[1])
    return Solution(system, alpha, sources, tol, strict=False)


def _clear_of_error(
    band: Solution, local: System, inside: np.ndarray, beyond: np.ndarray
) -> tuple[np.ndarray, bool]:
    """The band's trustworthy nodes, and whether its depth is what limits them."""
    rim = _touching(local, beyond)[inside] if beyond.any() else np.zeros(len(inside), bool)
    # Values past the rim are taken as 0, and are at most about as large as those on it.
    leak = 10 * float(np.abs(band.totals[rim]).max(initial=0.0))
    for _ in range(_SHARPENINGS):
        noise = band.noise(_TRUSTED)
        clear = band.totals * _TRUSTED > max(noise, leak)
        if clear.any() or leak > noise:
            return clear, leak > noise
        band.sharpen(1e-5)
    raise ConvergenceError(
        f"the scores of some nodes are lost in rounding with alpha={band.alpha!r}; "
        "lower alpha, or narrow the range of the weights"
    )


def _normalized(rows: np.ndarray, exponent: int) -> tuple[np.ndarray, np.ndarray]:
    mantissas, shifts = np.frexp(totals := rows.sum(axis=1))
    return rows * (mantissas / totals)[:, None], exponent + shifts
