"""Which of a node's columns or words speak for its class."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import scipy.sparse as sp

from ...features import Features

_FITTED_ROWS, _ITERATIONS = 30_000, 25
_DAMPING = 1.5  # so that a word is not credited with the few nodes that happen to have it
_LISTED, _NEGLIGIBLE = 12, 0.01


def telling_columns(features: Features, margins: np.ndarray, node: int) -> dict[str, float]:
    """A phrase for each of the node's own values → its part in `margins`, strongest first.

    `margins` is what the features add to the log-odds of one class over another at each node.
    The parts are those of a linear fit to it, since the evidence itself also runs through links.
    """
    from scipy.sparse.linalg import LinearOperator, lsqr

    rows = slice(None, None, len(margins) // _FITTED_ROWS + 1)
    matrix, margins = features.matrix[rows], margins[rows]
    mean = np.asarray(matrix.mean(axis=0))
    centred = LinearOperator(
        matrix.shape,
        lambda slopes: matrix @ slopes.astype("f4") - mean @ slopes,
        lambda errors: errors.astype("f4") @ matrix - mean * errors.sum(),
        dtype=np.float32,
    )
    slopes = lsqr(centred, margins - margins.mean(), _DAMPING, iter_lim=_ITERATIONS)[0]
    own = features.matrix[[node]]
    (values,) = own.toarray() if sp.issparse(own) else own
    parts = np.where(values != 0, (values - mean) * slopes, 0)
    strongest = np.argsort(-np.abs(parts), kind="stable")[:_LISTED]
    return {
        features.phrase(node, column): float(parts[column])
        for column in strongest.tolist()
        if abs(parts[column]) >= _NEGLIGIBLE
    }


def strongest_first(phrases: Mapping[str, float]) -> dict[str, float]:
    """With the part of a bare value, "age is 42", added to that of "age is 42, above 35"."""
    fuller = {phrase.rpartition(", ")[0]: phrase for phrase in phrases}
    parts: dict[str, float] = defaultdict(float)
    for phrase, part in phrases.items():
        parts[fuller.get(phrase, phrase)] += float(part)
    return dict(sorted(parts.items(), key=lambda item: -abs(item[1])))
