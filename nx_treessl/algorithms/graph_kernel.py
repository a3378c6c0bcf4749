"""The Laplacian pseudoinverse G⁺ of the graph itself."""

import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np

from ..convert import convert
from ..graph import PreparedGraph
from ..laplacian import Pseudoinverse
from ..runtime.checks import RandomSeed, check_number, resolve_seed
from ..runtime.errors import InputError
from ..runtime.memory import require_memory

QUICK_CORE = 4000  # nodes; a dense inverse of this size takes about a second


class Diagonal(dict[Hashable, float]):
    """A dict of node → G⁺ᵥᵥ.

    Attributes
    ----------
    error : float
        The estimated mean relative error; 0 if the values are exact.
    """

    error = 0.0


def kernel_diagonal(
    G: Any, *, tol: float = 0.005, weight: Hashable = "weight", seed: RandomSeed = None
) -> Diagonal:
    """G⁺ᵥᵥ for every node: low at the well-connected centre, high at the fringe.

        G⁺ᵥᵥ = R(v) / n − Σᵤ R(u) / 2n²,    R(v) = Σᵤ r(v, u),

    with r the effective resistance and n the size of the component. It is exact for trees,
    for thin graphs such as grids and roads, and wherever eliminating the nodes with few
    neighbours leaves at most 4,000. Otherwise it is estimated with random probes.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        An edge's resistance is 1 / weight.
    tol : float
        The mean relative error to aim for. A warning says if 2,048 probes do not reach it.
    weight : str or None
        The edge attribute that holds the weight.
    seed : int, random state or None
        Fixes the probes.

    Returns
    -------
    dict
        Node → value. Its ``error`` attribute is the estimated mean relative error.

    See Also
    --------
    kernel_row : One row of the same G⁺.
    resistance_tree_kernel : Any block of a spanning tree's G⁺.
    draw : Takes these values as its ``shade``.

    References
    ----------
    M. Herbster, M. Pontil and S. Rojas-Galeano, "Fast prediction on a tree", NIPS 2008.

    Examples
    --------
    >>> diagonal = ts.kernel_diagonal(nx.complete_graph(12))
    >>> round(diagonal[0] * 144, 6), diagonal.error
    (11.0, 0.0)
    """
    tol, rng = check_number("tol", tol, 0, 1), np.random.default_rng(resolve_seed(seed))
    graph = convert(G, weight).whole
    values, error = pseudoinverse(graph, QUICK_CORE).diagonal(tol, rng)
    if error > tol:
        warnings.warn(
            f"kernel_diagonal reached a mean error of {error:.2%}, not {tol:.2%}", stacklevel=2
        )
    diagonal = Diagonal(zip(graph.nodes, values.tolist(), strict=True))
    diagonal.error = error
    return diagonal


def kernel_row(G: Any, node: Hashable, *, weight: Hashable = "weight") -> dict[Hashable, float]:
    """One row of G⁺ of the graph itself: high near `node`, and negative far from it.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        An edge's resistance is 1 / weight.
    node : node
        The node whose row it is.
    weight : str or None
        The edge attribute that holds the weight.

    Returns
    -------
    dict
        Node → value.

    See Also
    --------
    kernel_diagonal : The diagonal of the same G⁺.
    resistance_tree_kernel : Any block of a spanning tree's G⁺.

    References
    ----------
    M. Herbster, M. Pontil and S. Rojas-Galeano, "Fast prediction on a tree", NIPS 2008.

    Examples
    --------
    >>> [round(9 * value) for value in ts.kernel_row(nx.path_graph(3), 0).values()]
    [5, -1, -4]
    """
    graph = convert(G, weight).whole
    unit = np.zeros(len(graph))
    unit[graph.position(node)] = 1
    inverse = graph.cached("pseudoinverse", lambda: pseudoinverse(graph, 0))
    return dict(zip(graph.nodes, inverse.times(unit).tolist(), strict=True))


def pseudoinverse(graph: PreparedGraph, dense_limit: int) -> Pseudoinverse:
    if not len(graph):
        raise InputError("the graph is empty: it has no kernel")
    entries = len(graph.adjacency.indices)
    require_memory(60 * entries, f"the kernel of {entries // 2:,} edges", "use spanning_tree first")
    return Pseudoinverse(graph.adjacency, graph.component, dense_limit)
