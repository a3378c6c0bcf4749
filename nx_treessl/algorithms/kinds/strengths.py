"""How strongly each path of relations ties nodes of one class, judged by the labelled pairs.

Two nodes that a path ties have the same class for that reason with probability r, its strength,
and are otherwise independent. The likelihood of r needs only the counts of tied pairs by class.
A large relation has many such pairs, so if it is useless, a few labels prove it. A small one has
few, and keeps the benefit of the doubt.
"""

import numpy as np

from ...graph import PreparedGraph
from ...kinds.paths import Path
from ...labels import Seeds

_CANDIDATES = np.linspace(0, 0.99, 199)
_USUAL, _CHANCE_USELESS = 0.5, 0.2  # the prior: a spike at 0, and an exponential of this mean
_NEGLIGIBLE = 0.05  # of the strongest path; a weaker one is not walked along


def path_strengths(graph: PreparedGraph, seeds: Seeds) -> dict[str, float] | None:
    """Each path's strength as a share of the greatest, or None if the graph has no relations.

    They are rounded to powers of √2, so that one more label seldom changes the walked graph.
    """
    if not graph.paths:
        return None
    means = np.array([_posterior_mean(path, seeds) for path in graph.paths])
    shares = means / means.max()
    rounded = np.where(shares < _NEGLIGIBLE, 0, 2 ** (np.round(2 * np.log2(shares)) / 2))
    return {path.name: float(share) for path, share in zip(graph.paths, rounded, strict=True)}


def _posterior_mean(path: Path, seeds: Seeds) -> float:
    _, labels, counts = np.unique(seeds.labels, return_inverse=True, return_counts=True)
    ties, squares = path.among(seeds.nodes, np.eye(len(counts), dtype=bool)[labels].astype(float))
    # Unequal ties count as the number of equal ones that would say as much, each pair once.
    pairs = np.maximum(ties, 0) * max(ties.sum(), 0) / (2 * squares + 1e-12)
    chances = np.maximum(counts - 1, 0.5) / max(len(labels) - 1, 1)
    log_likelihood = np.log1p(_CANDIDATES[:, None] * (1 / chances - 1)) @ np.diag(pairs)
    log_likelihood += np.log1p(-_CANDIDATES) * (pairs.sum() - np.trace(pairs))
    prior = np.exp(-_CANDIDATES / _USUAL)
    prior[0] += prior.sum() * _CHANCE_USELESS / (1 - _CHANCE_USELESS)
    posterior = prior * np.exp(log_likelihood - log_likelihood.max())
    return float(posterior @ _CANDIDATES / posterior.sum()) + 1e-6
