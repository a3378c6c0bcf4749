"""Ways to bring a table of nodes × classes to a scale of about 1."""

from typing import Any

import numpy as np

TINY = np.float32(1e-30)
_WEAK = 0.02  # of the usual length; a row that weak is not blown up to full length


def centred(scores: np.ndarray) -> np.ndarray:
    """Rows that add up to 0."""
    return scores - scores.mean(axis=1, keepdims=True)


def standardized(scores: np.ndarray) -> np.ndarray:
    """Rows centred, with a mean squared length of 1."""
    rows = centred(scores)
    rows /= np.sqrt(np.einsum("ij,ij->", rows, rows) / len(rows)) + np.float32(1e-12)
    return rows


def directions(scores: np.ndarray, count: int) -> np.ndarray:
    """Rows centred and of length 1, but for those far weaker than is usual in `count` rows."""
    rows, lengths = _with_lengths(scores)
    rows /= lengths + (_WEAK * lengths.sum() / count + 1e-7)
    return rows


def squashed(scores: np.ndarray, count: int) -> np.ndarray:
    """Rows centred, over the length that is usual in `count` rows, with outliers pulled in."""
    rows, lengths = _with_lengths(scores)
    # Against the uncentred size, lest rounding errors be all that is left and grow to 1.
    rows /= (lengths.sum() + 1e-4 * np.abs(scores[:, 0]).sum()) / count + TINY
    return np.arcsinh(rows, out=rows)


def log_shares(values: np.ndarray, floor: float) -> np.ndarray:
    """The log of each class's share of a row, after `floor` is spread over the classes."""
    shares = values / (values.sum(axis=1, keepdims=True) + TINY)
    shares += floor / values.shape[1]
    return np.log(shares, out=shares)


def softmax(logits: np.ndarray, axis: int = -1) -> np.ndarray:
    shares = logits - logits.max(axis=axis, keepdims=True)
    np.exp(shares, out=shares)
    shares /= shares.sum(axis=axis, keepdims=True)
    return shares


def logistic(log_odds: Any) -> Any:
    """SciPy's `expit`, whose module is slow to import."""
    return np.exp(-np.logaddexp(0, -log_odds))


def _with_lengths(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows = centred(scores)
    return rows, np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
