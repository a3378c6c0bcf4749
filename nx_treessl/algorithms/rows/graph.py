"""`similarity_graph`: a graph from a table of rows."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

from ...convert import is_instance
from ...convert.edge_list import EdgeList
from ...features import as_matrix
from ...graph import Nodes, PreparedGraph
from ...report import Report
from ...runtime.checks import check_integer, check_number
from ...runtime.errors import InputError
from ...runtime.memory import require_memory
from .neighbours import nearest
from .space import Space

_FAINTEST = 1e-30  # an outlier keeps its edges, which exp would round to nothing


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
    about 97% of the nearest.

    Parameters
    ----------
    X : DataFrame, array or SciPy sparse array
        A row for each node. A DataFrame may hold whatever the `features` of `classify` may, and
        its columns are put on one scale unless they are numbers that already are. They become the
        graph's attributes. An array of numbers with no gaps is taken as it is.
    k : int
        The number of neighbours; at most all the other rows.
    metric : {"euclidean", "cosine"}
        With "cosine", rows are scaled to length 1 first. That suits embeddings and word counts.
    gamma : float, optional
        The squared distance at which a weight is 1/e. It divides, so it is the inverse of
        scikit-learn's ``gamma``. The default is the mean squared distance from a row to its
        k-th neighbour.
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
    k, gamma = check_integer("k", k, 1), gamma if gamma is None else check_number("gamma", gamma, 0)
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
    space = Space(metric)
    points = space.fit_transform(table)
    return join_nearest(Nodes(names, _attributes(X) if is_frame else {}), points, k, gamma)


def join_nearest(nodes: Nodes, points: Any, k: int, gamma: float | None) -> PreparedGraph:
    n = points.shape[0]
    k = min(k, n - 1)
    require_memory(100 * n * k, f"{k:,} neighbours for each of {n:,} rows", "lower k")
    # Rows are listed by value, so that the copies of one value are a run of `rows`.
    value, firsts = _distinct(points)
    rows, copies = np.argsort(value, kind="stable"), np.bincount(value)
    start = copies.cumsum() - copies
    turn = np.empty(n, int)
    turn[rows] = np.arange(n) - start[value[rows]]
    squares, near = np.empty((1, 0)), np.empty((1, 0), int)
    if len(firsts) > 1:
        squares, near = nearest(points[firsts], min(k, len(firsts) - 1))
    gamma = gamma or _usual_square(squares, copies[near], k, copies)
    # Each copy of a value takes a different copy of each neighbouring value, and its next copies.
    near, ahead = near[value], np.arange(1, min(k, copies.max() - 1) + 1)
    offsets = np.c_[
        start[near] + turn[:, None] % copies[near],
        start[value, None] + (turn[:, None] + ahead) % copies[value, None],
    ]
    weights = np.c_[
        np.maximum(np.exp(-squares / gamma), _FAINTEST)[value], ahead < copies[value, None]
    ]
    indptr = np.arange(n + 1) * offsets.shape[1]
    arcs = sp.csr_array((weights.ravel(), rows[offsets].ravel(), indptr), (n, n))
    upper = sp.triu(arcs.maximum(arcs.T), 1, format="coo")
    report = Report(details={"k": k, "gamma": float(gamma)})
    return EdgeList(nodes, upper.row, upper.col, upper.data, False, report=report).to_graph()


def _distinct(points: Any) -> tuple[np.ndarray, np.ndarray]:
    """A number for each row, which equal rows share; and the first row with each number."""
    if sp.issparse(points):
        points.sum_duplicates()
        parts = zip(
            *(np.split(a, points.indptr[1:-1]) for a in (points.indices, points.data)), strict=True
        )
        keys = [
            columns[values != 0].tobytes() + values[values != 0].tobytes()
            for columns, values in parts
        ]
    else:
        keys = list(map(bytes, np.ascontiguousarray(points + 0.0)))  # −0 is 0
    numbers: dict[bytes, int] = {}
    value = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    return value, np.unique(value, return_index=True)[1]


def _usual_square(squares: np.ndarray, sizes: np.ndarray, k: int, copies: np.ndarray) -> float:
    """The mean squared distance at which a row has `k` rows around it that differ from it."""
    if not squares.size:
        return 1.0
    reach = np.minimum((sizes.cumsum(axis=1) < k).sum(axis=1), squares.shape[1] - 1)
    return float(np.average(squares[np.arange(len(squares)), reach], weights=copies)) or 1.0


def _attributes(table: Any) -> dict[Hashable, tuple[Any, ...]]:
    return {
        name: tuple(cells.astype(object).where(cells.notna(), None))
        for name, cells in table.items()
    }
