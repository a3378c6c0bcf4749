"""Components too small to get one of a given number of communities."""

import numpy as np
import scipy.sparse as sp

from .membership import Membership

_NOTABLE = 0.1  # of an even share of the nodes


def in_notable_components(component: np.ndarray, n: int) -> np.ndarray:
    """Which nodes are in the largest components: at most `n` of those, with at least `n` nodes."""
    sizes = np.bincount(component)
    order = np.argsort(-sizes, kind="stable")[:n]
    least = max(_NOTABLE * min(len(component) / n, sizes.max()), 2)
    is_needed = sizes[order].cumsum() - sizes[order] < n
    return np.isin(component, order[(sizes[order] >= least) | is_needed])


def with_strays(kept: Membership, is_kept: np.ndarray) -> Membership:
    """Put the other nodes in the last community, with no confidence."""
    n, k = len(is_kept), kept.scores.shape[1]
    labels, confidence = np.full(n, k - 1, np.int32), np.zeros(n)
    labels[is_kept], confidence[is_kept] = kept.labels, kept.confidence
    indptr = kept.scores.indptr[np.append(0, is_kept.cumsum())]
    scores = sp.csr_array((kept.scores.data, kept.scores.indices, indptr), (n, k))
    return Membership(labels, confidence, scores).by_size()
