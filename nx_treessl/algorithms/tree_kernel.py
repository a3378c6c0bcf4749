"""Spanning trees of a graph, and Herbster's resistance kernel on them."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from ..convert import convert
from ..convert.edge_list import EdgeList
from ..graph import PreparedGraph
from ..runtime.checks import RandomSeed, check_choice, resolve_seed
from ..runtime.errors import InputError
from ..runtime.memory import require_memory
from ..solvers import sampler_of
from ..trees.forest import Edges, as_searched, depth_first, rooted
from ..trees.resistance import TreeKernel
from ..trees.sampling import TREE_KINDS, is_forest


def resistance_tree_kernel(
    G: Any,
    nodes: Iterable[Hashable] | None = None,
    *,
    tree: str = "mst",
    root: Hashable = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> np.ndarray:
    """A block of the Laplacian pseudoinverse G⁺ of one spanning forest of G.

    With r the resistance along the tree, R(v) = Σᵤ r(v, u), and n the size of the component,

        G⁺ᵥᵥ = R(v) / n − Σᵤ R(u) / 2n²,    G⁺ᵤᵥ = (G⁺ᵤᵤ + G⁺ᵥᵥ − r(u, v)) / 2.

    Once the tree is drawn, m nodes cost O(n + m²). G⁺ is 0 between components.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        An edge's resistance is 1 / weight. A forest is its own spanning forest.
    nodes : iterable, optional
        The rows and columns, in this order. The default is all nodes.
    tree : {"mst", "spt", "uniform"}
        Least total resistance; shortest paths from a root; or random, in proportion to the
        product of its weights. Ties fall at random.
    root : node, optional
        The root of the shortest-path tree. The default is a random node.
    weight : str or None
        The edge attribute that holds the weight. None gives every edge weight 1.
    seed : int, random state or None
        Fixes the tree.

    Returns
    -------
    ndarray
        Of shape (m, m).

    Raises
    ------
    TooLargeError
        If the block cannot fit in memory.

    See Also
    --------
    spanning_tree : The tree itself.
    tree_ensemble_predict : Classifies with many trees.
    kernel_diagonal, kernel_row : G⁺ of the graph itself.

    Examples
    --------
    >>> (9 * ts.resistance_tree_kernel(nx.path_graph(3))).round()
    array([[ 5., -1., -4.],
           [-1.,  2., -1.],
           [-4., -1.,  5.]])

    References
    ----------
    M. Herbster, M. Pontil and S. Rojas-Galeano, "Fast prediction on a tree", NIPS 2008.
    """
    graph = convert(G, weight).whole
    positions = np.arange(len(graph)) if nodes is None else graph.positions(nodes)
    require_memory(
        8 * len(positions) ** 2,
        f"a dense kernel of {len(positions):,} nodes",
        "pass only the nodes you need as `nodes`, or use kernel_diagonal",
    )
    kernel = tree_kernel(graph, tree, root, seed)
    return kernel.block(kernel.forest.place[positions])


def spanning_tree(
    G: Any,
    *,
    tree: str = "mst",
    root: Hashable = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> PreparedGraph:
    """The spanning forest that `resistance_tree_kernel` uses, given the same arguments.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        An edge's resistance is 1 / weight.
    tree, root, weight, seed : optional
        As for `resistance_tree_kernel`.

    Returns
    -------
    PreparedGraph

    See Also
    --------
    resistance_tree_kernel, tree_ensemble_predict

    References
    ----------
    M. Herbster, M. Pontil and S. Rojas-Galeano, "Fast prediction on a tree", NIPS 2008.

    Examples
    --------
    >>> ts.spanning_tree(nx.complete_graph(5), tree="spt", root=0).neighbors(0)
    {1: 1.0, 2: 1.0, 3: 1.0, 4: 1.0}
    """
    graph = convert(G, weight).whole
    return EdgeList(graph.node_data, *_draw(graph, tree, root, seed), directed=False).to_graph()


def tree_kernel(graph: PreparedGraph, tree: str, root: Hashable, seed: RandomSeed) -> TreeKernel:
    """The kernel of one forest, kept with the graph if there is only one to draw."""
    edges = _draw(graph, tree, root, seed)
    if not sampler_of(graph, tree).is_fixed:
        return TreeKernel(depth_first(rooted(len(graph), edges)))

    def build() -> TreeKernel:
        whole = graph.adjacency, graph.store.in_memory().traversal
        forest = as_searched(*whole) if is_forest(*whole) else rooted(len(graph), edges)
        return TreeKernel(depth_first(forest))

    return graph.cached(("kernel", tree), build)


def _draw(graph: PreparedGraph, tree: str, root: Hashable, seed: RandomSeed) -> Edges:
    check_choice("tree", tree, TREE_KINDS)
    if not len(graph):
        raise InputError("the graph is empty: it has no nodes to span")
    start = None if root is None else graph.position(root)
    return sampler_of(graph, tree).draw(np.random.default_rng([resolve_seed(seed), 0]), start)
