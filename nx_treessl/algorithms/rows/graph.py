"""`similarity_graph`: a graph from a table of rows."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ...convert import is_instance
from ...convert.edge_list import EdgeList
from ...features import as_matrix, encode_table
from ...graph import Nodes, PreparedGraph
from ...keys import name_keys
from ...report import Report
from ...runtime.blas import serial_blas
from ...runtime.checks import check_integer, check_number
from ...runtime.errors import InputError
from .neighbours import Gamma, Neighbourhoods
from .space import Space, as_points, is_cosine, is_prepared
from .table import as_rows, row_keys, take


@serial_blas()
def similarity_graph(
    X: Any,
    k: int = 10,
    *,
    metric: str = "euclidean",
    gamma: float | None = None,
    nodes: Sequence[Hashable] | None = None,
) -> PreparedGraph:
    """Join each row to its `k` nearest, with the weights exp(−‖xᵢ − xⱼ‖² / γ).

    Two rows are joined if either is among the other's nearest. Equal rows are joined to each
    other, and do not use up the `k`. Past 20,000 dense rows the search is approximate, and finds
    about 97% of the nearest. The order of the rows makes no difference.

    Parameters
    ----------
    X : table, array, SciPy sparse array or list of str
        A row for each node. A table, of pandas, polars or Arrow, may hold whatever the `features`
        of `classify` may. Its columns become the graph's attributes. Columns are put on one scale,
        unless they are numbers in one unit, or an array that comes with `gamma`.
    k : int
        The number of neighbours; at most all the other rows.
    metric : {"euclidean", "cosine"}
        With "cosine", rows are scaled to length 1 first. That suits embeddings and word counts.
        Rows with nothing in common are then not joined.
    gamma : float, optional
        The squared distance at which a weight is 1/e. It divides, so it is the inverse of
        scikit-learn's ``gamma``. The default is the mean squared distance from a row to its
        k-th neighbour.
    nodes : sequence, optional
        The rows' names. The default is a DataFrame's index, or 0 to n − 1.

    Returns
    -------
    PreparedGraph

    See Also
    --------
    GraphClassifier : Joins the rows, classifies them, and scores new ones.
    project_bipartite : A graph from pairs of users and items.

    Examples
    --------
    >>> graph = ts.similarity_graph([[0.0], [0.1], [0.3], [5.0], [5.2], [5.3]], k=2)
    >>> list(ts.classify(graph, {0: "low", 5: "high"}).values())
    ['low', 'low', 'low', 'high', 'high', 'high']
    """
    k, gamma = check_integer("k", k, 1), gamma if gamma is None else check_number("gamma", gamma, 0)
    X = as_rows(X)
    is_frame = is_instance(X, "pandas", "DataFrame")
    table = X if is_frame else as_matrix(X)
    n = table.shape[0]
    if n < 2 or not table.shape[1]:
        raise InputError(f"X needs two or more rows of features, but its shape is {table.shape}")
    if nodes is None:
        nodes = X.index.tolist() if is_frame else range(n)
    names = nodes if isinstance(nodes, range) and nodes == range(n) else tuple(nodes)
    if len(names) != n or len(set(names)) != n:
        raise InputError(f"the {n:,} rows need {n:,} different names, not {len(set(names)):,}")
    keys = row_keys(table)
    order = np.lexsort((name_keys(names), keys))
    table, cosine = take(table, order), is_cosine(metric)
    if not is_instance(table, "pandas", "DataFrame") and is_prepared(table, gamma is not None):
        points = as_points(table, cosine)
    else:
        space = Space.fit(features := encode_table(table), metric)
        points, cosine = space.points(features), space.is_cosine
    near = Neighbourhoods(points, k, cosine, keys[order])
    return graph_of(Nodes(names, _attributes(X) if is_frame else {}), near, gamma, order)


def graph_of(
    nodes: Nodes, near: Neighbourhoods, gamma: Gamma, order: np.ndarray | None = None
) -> PreparedGraph:
    """`order` has the node of each point, unless those are in the nodes' order."""
    upper, usual = near.links(gamma)
    source, target = upper.coords if order is None else (order[end] for end in upper.coords)
    report = Report(details={"k": near.k, "gamma": usual})
    return EdgeList(nodes, source, target, upper.data, False, report=report).to_graph()


def _attributes(table: Any) -> dict[Hashable, tuple[Any, ...]]:
    return {
        name: tuple(cells.astype(object).where(cells.notna(), None))
        for name, cells in table.items()
    }
