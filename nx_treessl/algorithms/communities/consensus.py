"""One partition from many: k-means on the communities that each node was put in."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from ...linalg.csr import Csr
from ...runtime.jit import compiled
from ...runtime.threads import checkpoint, each
from .division import Division
from .levels import tally

_ROUNDS = 8  # it starts near an answer, and has mostly stopped moving by then


def consensus(witnesses: Sequence[Division], starts: Sequence[Division]) -> np.ndarray:
    """The labels that agree best with `witnesses`, searched for from each of `starts`."""
    # Nodes that were never parted act as one.
    signature = np.zeros(len(starts[0].labels), np.uint64)
    rng = np.random.default_rng(0)
    for division in (*witnesses, *starts):
        signature += rng.integers(2**64, size=division.k, dtype=np.uint64)[division.labels]
    _, first, cell, sizes = np.unique(signature, True, True, True)

    # A row for each cell, and a column for each community of each witness.
    offsets = np.cumsum([0, *(division.k for division in witnesses)])
    columns = np.column_stack([division.labels[first] for division in witnesses]) + offsets[:-1]
    indptr = np.arange(len(first) + 1) * len(witnesses)
    places = sp.csr_array((np.ones(columns.size), columns.ravel(), indptr))
    columns = columns.astype(np.int32)

    def k_means(start: Division) -> tuple[float, np.ndarray]:
        """On the sphere. Also give the fit, which is the sum of the centres' lengths."""
        labels, k = start.labels[first], start.k
        for _ in range(_ROUNDS):
            checkpoint()
            members = sp.csr_array(
                (sizes * 1.0, (labels, np.arange(len(labels)))), (k, len(labels))
            )
            centres = members @ places
            lengths = np.sqrt(centres.multiply(centres).sum(axis=1))
            nearest = np.empty_like(labels)
            by_column = Csr.from_scipy(centres.T.tocsr())
            names, seen = np.arange(k, dtype=np.int32), np.empty(k + 1, np.int32)
            _assign(columns, by_column, lengths, names, np.zeros(k), seen, nearest)
            if (nearest == labels).all() or not np.bincount(nearest, minlength=k).all():
                break
            labels = nearest
        return float(lengths.sum()), labels

    distinct = {(start.closure, start.entropy): start for start in starts}
    return max(each(k_means, list(distinct.values())), key=lambda fit: fit[0])[1][cell]


@compiled
def _assign(
    columns: np.ndarray,
    centres: Csr,
    lengths: np.ndarray,
    names: np.ndarray,
    sums: np.ndarray,
    seen: np.ndarray,
    nearest: np.ndarray,
) -> None:
    """The centre at the smallest angle to each row."""
    for cell in range(len(columns)):
        count, most = 0, 0.0
        for column in columns[cell]:
            count = tally(centres, column, names, sums, seen, count)
        for centre in seen[:count]:
            if sums[centre] / lengths[centre] > most:
                nearest[cell], most = centre, sums[centre] / lengths[centre]
            sums[centre] = 0
