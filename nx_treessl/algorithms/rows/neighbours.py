"""The nearest rows: exactly where that is quick, and otherwise nearly all of them."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from ...runtime.progress import tracked

_EXACT_ROWS = 20_000  # a few seconds of exact search
_TREE_COLUMNS = 8  # with so few, a k-d tree is exact and quick at any size
_RECALL, _TRIAL_QUERIES = 0.975, 400
_ROWS_PER_CELL = 400
_SHORTLIST = 4  # times k, ranked by compressed rows before the true distances decide
_BATCH = 20_000


def nearest(points: Any, k: int, queries: Any = None) -> tuple[np.ndarray, np.ndarray]:
    """Squared distances to the `k` nearest `points`, and which they are, nearest first.

    Without `queries`, those of each point itself, which is not its own neighbour.
    """
    if not sp.issparse(points):  # the search loses digits far from the origin
        centre = points.mean(axis=0)
        points, queries = points - centre, None if queries is None else queries - centre
        if queries is None and len(points) > _EXACT_ROWS and points.shape[1] > _TREE_COLUMNS:
            return _approximate(np.float32(points / np.abs(points).max()), k, np.abs(points).max())
    from sklearn.neighbors import NearestNeighbors

    distances, found = NearestNeighbors(n_neighbors=k, n_jobs=-1).fit(points).kneighbors(queries)
    return distances**2, found


def _approximate(points: Any, k: int, unit: float) -> tuple[np.ndarray, np.ndarray]:
    """By an inverted file, searched as widely as a trial on some rows shows that it must be."""
    import faiss

    n, width = points.shape
    if width % 2:
        points, width = np.c_[points, np.zeros(n, np.float32)], width + 1
    points, rng = np.ascontiguousarray(points), np.random.default_rng(0)
    cells = n // _ROWS_PER_CELL
    index: Any = faiss.index_factory(width, f"IVF{cells},PQ{width // 2}x4fsr,RFlat")
    inverted = faiss.extract_index_ivf(index)
    inverted.cp.niter = 6
    index.train(points[rng.permutation(n)[: max(50 * cells, 10_000)]])
    index.add(points)
    trial = points[rng.choice(n, _TRIAL_QUERIES, replace=False)]
    radius = faiss.knn(trial, points, k + 1)[0][:, -1:] * 1.0001

    def recall(probes: int, shortlist: int) -> float:
        inverted.nprobe, index.k_factor = probes, shortlist
        return float((index.search(trial, k + 1)[0][:, 1:] <= radius).mean())

    probes, shortlist = 2, _SHORTLIST
    while recall(probes, shortlist) < _RECALL and shortlist * k < n:
        wider = min(probes * 3 // 2, cells)
        if wider > probes and recall(wider, shortlist) >= recall(probes, 2 * shortlist):
            probes = wider
        else:
            shortlist *= 2
    inverted.nprobe, index.k_factor = probes, shortlist
    starts = range(0, n, _BATCH)
    searches = (index.search(points[at : at + _BATCH], k + 1) for at in starts)
    parts = tracked("Finding neighbours", searches, len(starts))
    squares, found = map(np.concatenate, zip(*parts, strict=True))
    if len(short := np.flatnonzero(found[:, -1] < 0)):  # their cells held too few rows
        squares[short], found[short] = faiss.knn(points[short], points, k + 1)
    others = np.argsort(found == np.arange(n)[:, None], axis=1, kind="stable")[:, :k]
    squares, found = (np.take_along_axis(table, others, axis=1) for table in (squares, found))
    return np.maximum(squares, 0).astype(np.float64) * unit**2, found
