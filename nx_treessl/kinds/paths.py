"""The short paths of relations from one kind of node, and how each ties those nodes together."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from .relation import Relation

_MOST_LONG_PATHS = 24  # of two relations; their number grows as the square of that of relations
_GROWTH, _ALWAYS_AFFORDED = 2, 2_000_000  # a long path's entries, over its relations' and in all
_WIDEST_LOG_RANGE = 5  # of the weights, as for a graph with no kinds
_ROUNDING = np.float32(1e-5)
_SMALL_END = 8  # nodes; up to about this many, sharing an end says the same however few share it


class Step(NamedTuple):
    """A relation, followed from its source or back from its target."""

    relation: Relation
    forward: bool

    @property
    def end(self) -> Hashable:
        return self.relation.target if self.forward else self.relation.source

    @property
    def matrix(self) -> sp.csr_array:
        return self.relation.matrix if self.forward else self.relation.matrix.T.tocsr()

    @property
    def name(self) -> str:
        within = self.relation.source == self.relation.target
        return self.relation.name + " (reversed)" * (within and not self.forward)


class Path:
    """One or two steps from the nodes asked about. It gives each of them a bag B of ends.

    Two nodes are tied by the ends that they share, B diag(`end_weights`) Bᵀ without its
    diagonal. That matrix is never formed, so an end with a million nodes costs a million.
    """

    is_direct = False

    def __init__(self, steps: tuple[Step, ...], bag: sp.csr_array, returns: bool) -> None:
        self.steps, self.bag, self.returns = steps, bag, returns  # whether the ends are such nodes
        self.end = steps[-1].end

    @property
    def name(self) -> str:
        return " > ".join(step.name for step in self.steps) + " (shared)" * self.returns

    @property
    def cost(self) -> int:
        """The entries that `ties` reads."""
        return 2 * int(self.bag.nnz)

    @cached_property
    def sizes(self) -> np.ndarray:
        """The weight in each node's bag."""
        return np.asarray(self.bag @ np.ones(self.bag.shape[1], np.float32))

    @cached_property
    def end_sizes(self) -> np.ndarray:
        """The weight with which each end is reached."""
        return np.bincount(self.bag.indices, self.bag.data, self.bag.shape[1]).astype(np.float32)

    @cached_property
    def end_weights(self) -> np.ndarray:
        """What sharing each end counts for: less the more nodes have it, and 0 if just one has."""
        is_shared = np.bincount(self.bag.indices, minlength=self.bag.shape[1]) > 1
        return is_shared / (self.end_sizes + np.float32(_SMALL_END))

    @cached_property
    def degrees(self) -> np.ndarray:
        """The sum of each node's ties."""
        return self.ties(np.ones((self.bag.shape[0], 1), np.float32))[:, 0]

    def mean(self, values: np.ndarray) -> np.ndarray:
        """For each node, the mean of the rows of `values` at its ends; 0 if it has none."""
        return self.bag @ values / np.maximum(self.sizes, np.float32(1e-30))[:, None]

    def ties(self, values: np.ndarray) -> np.ndarray:
        """For each node, the sum of the rows of `values` at the nodes that it is tied to."""
        return self._shared(values, self.end_weights, self.own_ties)

    def shared(self, values: np.ndarray, end_weights: np.ndarray) -> np.ndarray:
        """As `ties`, with other weights for the ends."""
        return self._shared(values, end_weights, self._squares @ end_weights)

    def among(self, nodes: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, float]:
        """With T the ties among a few `nodes`: valuesᵀ T values, and about the sum of T²."""
        bag = self.bag[nodes].astype(np.float64)
        squares, weights = bag.power(2), self.end_weights.astype(np.float64)
        at_ends, own = bag.T @ values, (squares @ weights)[:, None]
        sums = at_ends.T @ (at_ends * weights[:, None]) - values.T @ (own * values)
        # Pairs that share many ends are more alike than the ends, one by one, would suggest.
        even = sums.sum() ** 2 / len(nodes) ** 2
        return sums, _squared_ties(bag, weights) + float(even)

    def _shared(self, values: np.ndarray, weights: np.ndarray, diagonal: np.ndarray) -> np.ndarray:
        values = np.ascontiguousarray(values, np.float32)
        total = self.bag @ (self._transposed @ values * weights[:, None])
        return without_own(total, diagonal[:, None] * values)

    @cached_property
    def own_ties(self) -> np.ndarray:
        """The diagonal that `ties` leaves out."""
        return np.asarray(self._squares @ self.end_weights)

    @cached_property
    def _transposed(self) -> sp.csc_array:
        return self.bag.T

    @cached_property
    def _squares(self) -> sp.csr_array:
        bag = self.bag
        is_plain = bag.data.min() == bag.data.max() == 1
        return bag if is_plain else sp.csr_array((bag.data**2, bag.indices, bag.indptr), bag.shape)


class DirectPath(Path):
    """A path back to the kind that it began at, which ties each node to its ends themselves."""

    is_direct = True

    @property
    def name(self) -> str:
        return " > ".join(step.name for step in self.steps)

    @property
    def cost(self) -> int:
        return int(self.bag.nnz)

    def ties(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(self.bag @ np.ascontiguousarray(values, np.float32))

    def among(self, nodes: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, float]:
        ties = self.bag[nodes][:, nodes].astype(np.float64)
        return values.T @ (ties @ values), float(ties.data @ ties.data)


def paths_from(kind: Hashable, relations: Iterable[Relation]) -> tuple[Path, ...]:
    """Every path of one relation from `kind`, and of two by way of another kind."""
    relations = sorted(relations, key=lambda relation: relation.name)
    firsts = list(_steps_from(kind, relations))
    pairs = (
        (first, second)
        for first in firsts
        if first.end != kind
        for second in _steps_from(first.end, relations)
        if second.relation is not first.relation
    )
    paths: list[Path] = []
    joined: set[frozenset[str]] = set()  # a path and its reverse give the same direct ties
    for steps in (*zip(firsts, strict=True), *islice(pairs, _MOST_LONG_PATHS)):
        bag, returns = _bag(steps), steps[-1].end == kind
        names = frozenset(step.relation.name for step in steps)
        if returns and names not in joined:
            joined.add(names)
            ties = sp.triu(bag + bag.T, 1, format="csr")
            paths.append(DirectPath(steps, _near_one(ties + ties.T), returns))
        if len(steps) == 1 or not returns:
            paths.append(Path(steps, bag, returns))
    return tuple(path for path in paths if path.bag.nnz)


def _squared_ties(bag: sp.csr_array, end_weights: np.ndarray) -> float:
    """The sum of the ties' squares, if no two nodes shared more than one end."""
    squares = np.square(bag.data, dtype=np.float64)
    sums, own = (np.bincount(bag.indices, w, bag.shape[1]) for w in (squares, squares**2))
    return float((sums**2 - own) @ np.square(end_weights, dtype=np.float64))


def without_own(total: np.ndarray, own: np.ndarray) -> np.ndarray:
    """``total - own``, overwriting both. It is 0 where only a rounding error would be left."""
    total -= own
    own *= _ROUNDING
    total *= np.abs(total) > np.abs(own, out=own)
    return total


def _steps_from(kind: Hashable, relations: Iterable[Relation]) -> Iterator[Step]:
    for relation in relations:
        if relation.source == kind:
            yield Step(relation, True)
        if relation.target == kind and not relation.is_symmetric:
            yield Step(relation, False)


def _bag(steps: tuple[Step, ...]) -> sp.csr_array:
    """Nodes × ends. The busiest nodes halfway are left out, as far as they would fill it."""
    first, *rest = (_near_one(step.matrix) for step in steps)
    if not rest:
        return first
    (second,) = rest
    costs = np.bincount(first.indices, minlength=first.shape[1]) * np.diff(second.indptr)
    budget, rising = max(_GROWTH * (first.nnz + second.nnz), _ALWAYS_AFFORDED), np.sort(costs)
    too_costly = rising[rising.cumsum() > budget]
    if len(too_costly):  # what such a node says, the path that ends at it says too
        second = sp.diags_array((costs < too_costly[0]).astype(np.float32)) @ second
    bag = first @ second
    bag.sort_indices()
    return _near_one(bag)


def _near_one(matrix: sp.csr_array) -> sp.csr_array:
    """In single precision, with weights that average 1 and are not too far apart."""
    weights = matrix.data
    if not len(weights) or weights.min() == weights.max():
        weights = np.ones(len(weights), np.float32)
    else:
        logs = np.log(weights)
        low, high = np.quantile(logs, [0.02, 0.98])
        logs -= high
        logs *= _WIDEST_LOG_RANGE / max(high - low, _WIDEST_LOG_RANGE)
        weights = np.exp(np.clip(logs, -2 * _WIDEST_LOG_RANGE, _WIDEST_LOG_RANGE), dtype=np.float32)
        weights /= weights.mean()
    return sp.csr_array((weights, matrix.indices, matrix.indptr), matrix.shape)
