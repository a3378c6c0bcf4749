"""The nearest rows: exactly where that is quick, and otherwise nearly all of them."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from ...runtime.progress import tracked

_EXACT_ROWS = 20_000  # a few seconds of exact search
_TREE_COLUMNS = 8  # with so few, a k-d tree is exact and quick at any size
_RECALL, _TRIAL_QUERIES = 0.97, 1000
_CELLS_RECALL = 0.98  # of the nearest rows should lie in the cells that are searched
_ROWS_PER_CELL = 800
_SHORTLISTS = (
    4,
    8,
    16,
    32,
    64,
)  # times k, ranked by compressed rows before the true distances decide
_TRAINING_ROUNDS, _TRAINING_ROWS = 6, 50  # of k-means; and for each of its centres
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
    import faiss

    n, points = len(points), np.ascontiguousarray(points)
    index = _tuned_index(faiss, points, k)
    starts = range(0, n, _BATCH)
    searches = (index.search(points[at : at + _BATCH], k + 1) for at in starts)
    parts = tracked("Finding neighbours", searches, len(starts))
    squares, found = map(np.concatenate, zip(*parts, strict=True))
    if len(short := np.flatnonzero(found[:, -1] < 0)):  # their cells held too few rows
        squares[short], found[short] = faiss.knn(points[short], points, k + 1)
    others = np.argsort(found == np.arange(n)[:, None], axis=1, kind="stable")[:, :k]
    squares, found = (np.take_along_axis(table, others, axis=1) for table in (squares, found))
    return np.maximum(squares, 0).astype(np.float64) * unit**2, found


def _tuned_index(faiss: Any, points: np.ndarray, k: int) -> Any:
    """An inverted file, searched as widely as a trial on some rows shows that it must be."""
    (n, width), rng = points.shape, np.random.default_rng(0)
    cells = n // _ROWS_PER_CELL
    training = points[rng.permutation(n)[: max(_TRAINING_ROWS * cells, 10_000)]]
    trial = points[rng.choice(n, _TRIAL_QUERIES, replace=False)]
    squares, true_nearest = faiss.knn(trial, points, k + 1)

    plain = faiss.index_factory(width, f"IVF{cells},Flat")
    plain.cp.niter = _TRAINING_ROUNDS
    plain.train(training)
    centres = plain.quantizer
    turn_of_cell = centres.search(trial, cells)[1].argsort(axis=1)
    homes = centres.assign(points[true_nearest[:, 1:].ravel()], 1).reshape(len(trial), k)
    plain.nprobe = 1 + int(np.quantile(np.take_along_axis(turn_of_cell, homes, 1), _CELLS_RECALL))

    compressed = faiss.IndexIVFPQFastScan(centres, width, cells, width, 4)  # 4 bits for a number
    compressed.nprobe, compressed.pq.cp.niter = plain.nprobe, _TRAINING_ROUNDS
    refined = faiss.IndexRefineFlat(compressed)
    refined.referenced_objects.append(plain)  # which owns the centres
    refined.train(training)
    refined.add(points)
    for shortlist in _SHORTLISTS:
        refined.k_factor = shortlist
        if np.mean(refined.search(trial, k + 1)[0][:, 1:] <= squares[:, -1:] * 1.0001) >= _RECALL:
            return refined
    plain.add(points)  # clusters so tight that compression cannot tell their rows apart
    return plain
