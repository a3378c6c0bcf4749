"""A graph from rows of features."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..convert import is_instance
from ..convert.edge_list import EdgeList
from ..graph import Nodes, PreparedGraph
from ..report import Report
from ..runtime.checks import check_integer, check_number
from ..runtime.errors import InputError
from ..runtime.memory import require_memory

_FAINTEST = 1e-30  # an outlier keeps its edges, which exp would round to nothing


def similarity_graph(
    X: Any, k: int = 10, *, gamma: float | None = None, nodes: Sequence[Hashable] | None = None
) -> PreparedGraph:
    """Join each row to its `k` nearest, with the weights exp(−‖xᵢ − xⱼ‖² / γ).

    Two rows are joined if either is among the other's nearest. Distances are Euclidean, so
    put the columns on comparable scales first.

    Parameters
    ----------
    X : array, SciPy sparse array or pandas DataFrame
        A row of numbers for each node.
    k : int
        The number of neighbours; at most all the other rows.
    gamma : float, optional
        The default is the mean squared distance from a row to its k-th neighbour.
    nodes : sequence, optional
        The rows' names. The default is a DataFrame's index, or 0 to n − 1.

    Returns
    -------
    PreparedGraph

    Examples
    --------
    >>> graph = ts.similarity_graph([[0.0], [0.1], [0.3], [5.0], [5.2], [5.3]], k=2)
    >>> list(ts.classify(graph, {0: "low", 5: "high"}).values())
    ['low', 'low', 'low', 'high', 'high', 'high']
    """
    from sklearn.neighbors import NearestNeighbors

    if nodes is None and is_instance(X, "pandas", "DataFrame"):
        nodes = X.index.tolist()
    rows = _numbers(X)
    n = rows.shape[0]
    names = range(n) if nodes is None else tuple(nodes)
    if len(names) != n or len(set(names)) != n:
        raise InputError(f"the {n:,} rows need {n:,} different names, not {len(set(names)):,}")
    if not np.isfinite(rows.data if sp.issparse(rows) else rows).all():
        bad = int(np.argmin(np.isfinite(abs(rows).sum(axis=1))))
        raise InputError(f"row {names[bad]!r} has a missing or infinite value")
    k = min(check_integer("k", k, 1), n - 1)
    require_memory(100 * n * k, f"{k:,} neighbours for each of {n:,} rows", "lower k")
    if not sp.issparse(rows):
        rows = rows - rows.mean(axis=0)  # the search loses digits far from the origin
    distances, nearest = NearestNeighbors(n_neighbors=k, n_jobs=-1).fit(rows).kneighbors()
    squares = distances**2
    gamma = squares[:, -1].mean() or 1.0 if gamma is None else check_number("gamma", gamma, 0)
    weights = np.maximum(np.exp(-squares / gamma), _FAINTEST)
    arcs = sp.csr_array((weights.ravel(), nearest.ravel(), np.arange(0, n * k + 1, k)), (n, n))
    upper = sp.triu(arcs.maximum(arcs.T), format="coo")
    report = Report(details={"k": k, "gamma": float(gamma)})
    return EdgeList(Nodes(names), upper.row, upper.col, upper.data, False, report=report).to_graph()


def _numbers(X: Any) -> Any:
    try:
        rows = sp.csr_array(X, dtype=np.float64) if sp.issparse(X) else np.asarray(X, np.float64)
    except (TypeError, ValueError) as error:
        text = (
            X.select_dtypes(exclude=["number", "bool"]).columns.tolist()
            if hasattr(X, "columns")
            else ""
        )
        raise InputError(f"the features must all be numbers: {text or error}") from None
    if rows.ndim != 2 or rows.shape[0] < 2 or not rows.shape[1]:
        raise InputError(f"X needs two or more rows of features, but its shape is {rows.shape}")
    return rows
