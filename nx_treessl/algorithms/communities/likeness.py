"""Links between nodes with like features, as far as the features agree with the graph's own."""

import numpy as np
import scipy.sparse as sp

from ...features import Features
from ...linalg.csr import Csr
from ...linalg.product import multiply
from ...runtime.hashing import new_stream
from ...runtime.progress import tracked
from .descent import descend
from .levels import Level
from .scales import choose_scale

_DIRECTIONS = 32  # the rest add more noise than they tell
_NEIGHBOURS = 10
_SHORT = 0.1  # of the mean squared length
_CANDIDATES = 6000  # a larger graph's nodes choose among a sample, so that time stays linear
# The new links' weight against the graph's own, if the features agreed perfectly with the links
# in every direction that it takes to tell the communities apart; and the limit to that weight.
# A few weak attributes then only tip the balance at nodes that the links leave open.
_WEIGHT, _MOST_WEIGHT = 6.0, 2.0
_ENOUGH_DIRECTIONS = 20  # to tell any number of communities apart
_FEW = 3  # communities to suppose where the links give no evidence of any
_TIE_BREAKERS, _TIE_BREAKING = 8, 0.2  # columns of noise, and their length against the features'


def with_likeness(
    nodes: Level, features: Features, described: np.ndarray, n: int | None, rng: np.random.Generator
) -> Level:
    """`nodes` with more links, or `nodes` itself if linked nodes are no more alike than others.

    `features` has a row for each of the `described` nodes, which are all or those of one kind.
    """
    rows, agreement = _agreeing_directions(nodes, features.embedding, described)
    if not agreement:
        return nodes
    needed = np.clip((n or _apparent_count(nodes, rng)) - 1, 1, _ENOUGH_DIRECTIONS)
    weight = min(_WEIGHT * agreement / needed, _MOST_WEIGHT)

    # Each row gets the mean of its neighbourhood added. Noise that is treated so says where a node
    # is in the graph, and settles which of many nodes with the same few attributes are nearest.
    noise = rng.standard_normal((len(rows), _TIE_BREAKERS), np.float32)
    rows = np.hstack([_shortened(rows), noise * np.float32(_TIE_BREAKING / _TIE_BREAKERS**0.5)])
    rows += (rows + multiply(nodes.links, rows)) / (1 + nodes.volumes[:, None]).astype(np.float32)
    placed = described[features.reduced.known | (nodes.volumes[described] > 0)]
    nearest = _nearest(_shortened(rows), placed, rng)
    # No new link outweighs a usual one, so a node's many links outvote its one row of features.
    own, new = nodes.volumes.sum(), 2 * nearest.nnz
    nearest *= (each := min(weight * own / new, 1))
    # The total weight stays the same, since links that we made up are no further evidence.
    links = Csr.from_scipy(
        (nodes.links.to_scipy() + nearest + nearest.T) * (own / (own + each * new))
    )
    return nodes._replace(links=links, volumes=links.row_sums())


def _apparent_count(nodes: Level, rng: np.random.Generator) -> float:
    """How many even communities the links alone amount to."""
    division = choose_scale(descend(nodes, new_stream(rng))).division
    return 1 / division.chance if division.evidence > 0 else _FEW


def _agreeing_directions(
    nodes: Level, given: np.ndarray, described: np.ndarray
) -> tuple[np.ndarray, float]:
    """Mixtures of the columns, each scaled by its correlation along links; and Σ correlation².

    What chance would give is taken off each correlation, so that noise counts for nothing.
    """
    scale = np.where(nodes.volumes > 0, nodes.volumes, np.inf) ** -0.5
    entries = nodes.links.values() * scale[nodes.links.rows()] * scale[nodes.links.indices]
    linked, rows = described[scale[described] > 0], np.zeros((len(scale), given.shape[1]), "f4")
    rows[described] = given - np.average(given, 0, np.sqrt(nodes.volumes[described]) + 1e-30)
    scaled = rows * scale[:, None].astype(np.float32)
    around = multiply(nodes.links, scaled)
    covariance = scaled.T @ around
    if len(described) < len(scale):  # two nodes of a kind are also linked through a third node
        around *= scale[:, None]
        returning = np.bincount(nodes.links.indices, entries**2, len(scale))
        covariance += around.T @ around - rows.T * returning @ rows
    along_links, axes = np.linalg.eigh(covariance.astype("f8"))
    rows = rows @ axes[:, -_DIRECTIONS:].astype(np.float32)
    variances = np.square(rows[linked]).sum(axis=0)
    is_real = variances > 1e-6 * variances.max(initial=0)
    correlations = along_links[-_DIRECTIONS:][is_real] / variances[is_real]
    # With random columns, the largest correlation is about 2√columns of these deviations.
    deviation = np.linalg.norm(entries) / max(len(linked), 1)
    excess = correlations - (2 * np.sqrt(len(axes)) + 3) * deviation
    rows = rows[:, is_real] * excess.clip(0).astype(np.float32)
    return rows[:, excess > 0], float(np.square(excess.clip(0)).sum())


def _shortened(rows: np.ndarray) -> np.ndarray:
    """Rows of length nearly 1, but for the shortest, whose direction means little."""
    squares = np.square(rows).sum(axis=1, keepdims=True)
    return rows / np.sqrt(squares + _SHORT * squares.mean())


def _nearest(rows: np.ndarray, nodes: np.ndarray, rng: np.random.Generator) -> sp.csr_array:
    """An arc from each of `nodes` to its nearest among them."""
    from sklearn.neighbors import NearestNeighbors

    # In a small graph, ten neighbours would be a large share of all nodes.
    k = min(_NEIGHBOURS, int(len(nodes) ** 0.5 / 2)) + 1
    parts = np.array_split(nodes, -(-len(nodes) // _CANDIDATES))
    targets = []
    for part in tracked("Comparing the features", parts, len(parts)):
        sample = rng.choice(nodes, min(_CANDIDATES, len(nodes)), replace=False)
        search = NearestNeighbors(n_neighbors=k, algorithm="brute").fit(rows[sample])
        targets.append(sample[search.kneighbors(rows[part], return_distance=False)].ravel())
    ends = np.stack([nodes.repeat(k), np.concatenate(targets)])
    source, target = ends[:, ends[0] != ends[1]]
    return sp.csr_array((np.ones(len(source)), (source, target)), shape=(len(rows), len(rows)))
