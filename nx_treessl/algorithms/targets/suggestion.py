"""The nodes whose targets, once known, would most lower the variance at all the others."""

import numpy as np
import scipy.linalg as la

from ...keys import lowest, uniforms
from .process import Process

_POOL, _MOST_POOL, _CONTEXT = 1500, 4000, 1500  # unknown nodes that are compared; known ones


def most_informative(
    process: Process, unknown: np.ndarray, allowed: np.ndarray, n: int
) -> np.ndarray:
    """Up to `n` of the `unknown` nodes that are `allowed`, best first.

    It is greedy A-optimal design on a sample of the unknown nodes, which stands for them all.
    """
    keys, seed, candidates = process.sources.keys, process.seed, unknown[allowed[unknown]]
    size = min(max(process.affordable(_POOL), 2 * n), _MOST_POOL)
    drawn = [nodes[lowest(keys[nodes], size, seed, 5)] for nodes in (unknown, candidates)]
    pool = np.union1d(*drawn)
    stands_for = np.isin(pool, drawn[0]) * np.float32(len(unknown) / len(drawn[0]))
    covariance, noise = _posterior(process, pool), np.float32(process.weights[-1])
    # The jitter settles ties, which rounding would otherwise settle by the order of the nodes.
    chances, chosen = allowed[pool] * (1 + 1e-3 * uniforms(keys[pool], seed, 6)), []
    squares = np.square(covariance) @ stands_for.astype(np.float64)
    for _ in range(min(n, int(np.count_nonzero(chances)))):
        variances = np.maximum(covariance.diagonal(), 0)
        # A node stands for others only as far as it is tied to them: itself, it is one node.
        gains = (squares - (stands_for - 1) * variances**2) / (variances + noise)
        chosen.append(best := int((np.maximum(gains, 1e-30) * chances).argmax()))
        chances[best] = 0
        column = covariance[best] / np.sqrt(variances[best] + noise)
        weighted = column * stands_for
        squares += column * (column * (weighted @ column) - 2 * (covariance @ weighted))
        covariance = la.blas.sger(-1, column, column, a=covariance.T, overwrite_a=True).T
    rest = np.setdiff1d(candidates, pool)
    return np.append(pool[chosen], rest[lowest(keys[rest], n - len(chosen), seed, 5)])


def _posterior(process: Process, pool: np.ndarray) -> np.ndarray:
    """The covariance among the `pool`, given the known nodes that are nearest to it."""
    known = process.nodes[process.nearest_known(pool, process.affordable(_CONTEXT))]
    prior, count = process.covariance(np.append(known, pool)), len(known)
    factor = la.cholesky(prior[:count, :count] + process.weights[-1] * np.eye(count), lower=True)
    explained = la.solve_triangular(factor.astype(np.float32), prior[:count, count:], lower=True)
    return np.asarray(prior[count:, count:] - explained.T @ explained)
