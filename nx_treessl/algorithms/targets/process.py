"""The Gaussian process that both targets share: a weighted sum of views, given some known nodes."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...keys import lowest, uniforms
from ...runtime.threads import in_order
from .solvers import Exact, Iterative, Solver
from .views import View, views_for
from .views.kernels import Kernel, noise
from .views.sources import Sources
from .weighing import CONSTANT, Block, Grams

NOISE = "chance"  # the phrase for what no view explains

_BLOCK, _BLOCK_IF_MANY, _MANY = 512, 1000, 5000  # known nodes that the weights are fitted on
_WALK_WORK, _LEAST_COLUMNS = 2e9, 320  # entries × nodes whose kernels are formed, on a large graph
# Iteration costs about this many products for each target, and inverting one for each known node.
_PRODUCTS, _ALWAYS_EXACT, _MOST_EXACT = 40, 1000, 12_000
_KEPT_CELLS = 10**8  # of all the kernels among the known nodes
_SCATTERED = 4  # one node in this many of a block is drawn at random, and the rest are near those


class Prior(NamedTuple):
    """What a target expects before anything is known."""

    shares: Mapping[str, float]  # family of views → its share of the signal, in any unit
    signal: float  # the variance of all views together, where a target's own is 1
    noise: float
    firmness: float  # see `fit_weights`


class Process:
    """The views that a `prior` takes, and the `nodes` at which `n_targets` targets are known.

    It has no estimates until `weights` is set: a variance for each view, and last the noise's.
    """

    weights: np.ndarray

    def __init__(
        self, sources: Sources, prior: Prior, nodes: np.ndarray, n_targets: int, seed: int
    ) -> None:
        self.sources, self.prior, self.nodes, self.seed = sources, prior, nodes, seed
        self._is_exact = len(nodes) <= np.clip(_PRODUCTS * n_targets, _ALWAYS_EXACT, _MOST_EXACT)

    def __getstate__(self) -> dict[str, Any]:
        rebuilt = ("views", "solver", "_grams")
        return {name: value for name, value in vars(self).items() if name not in rebuilt}

    @cached_property
    def views(self) -> list[View]:
        return views_for(self.sources, self.prior.shares)

    @property
    def prior_weights(self) -> np.ndarray:
        shares = np.array([view.share for view in self.views])
        return np.append(self.prior.signal * shares / (shares.sum() or 1), self.prior.noise)

    @property
    def named_weights(self) -> dict[str, float]:
        phrases = [*(view.phrase for view in self.views), NOISE]
        return dict(zip(phrases, self.weights.tolist(), strict=True))

    def restore(self, named_weights: Mapping[str, float]) -> None:
        """Take the weights of an earlier fit. A view that it lacked counts for nothing."""
        weights = [named_weights.get(view.phrase, 0.0) for view in self.views]
        self.weights = np.array([*weights, named_weights[NOISE]])

    def block(self) -> tuple[np.ndarray, Block]:
        """The places of the known nodes to fit the weights on, and the kernels among them."""
        size = self.affordable(_BLOCK if len(self.nodes) < _MANY else _BLOCK_IF_MANY)
        places = np.arange(len(self.nodes))
        if size < len(places):
            # Nodes drawn at random from many are seldom linked, and say nothing of the links.
            drawn = lowest(self.sources.keys[self.nodes], size // _SCATTERED, self.seed, 1)
            places = self.nearest_known(self.nodes[drawn], size)
        if self._grams is not None:
            return places, Block(self._grams, places)
        return places, Block(self._grams_among(self.nodes[places]), np.arange(len(places)))

    def affordable(self, count: int) -> int:
        """At most `count`: among how many nodes the kernels may be formed."""
        return int(min(count, max(_WALK_WORK / (self.sources.links.n_entries + 1), _LEAST_COLUMNS)))

    def nearest_known(self, others: np.ndarray, count: int) -> np.ndarray:
        """The sorted places of the `count` known nodes that a walk from `others` reaches most."""
        links, rows = self.sources.links.plain, self.sources.graph.rows
        marks = np.zeros_like(links.degrees)
        marks[rows[others]] = 1
        reached = links.smooth(marks, 4, 0.7) * np.sqrt(links.degrees) + 1e9 * marks
        # The jitter settles ties, which rounding would otherwise settle by the order of the nodes.
        jitter = uniforms(self.sources.keys[self.nodes], self.seed, 2)
        nearness = (reached[rows[self.nodes], 0] + 1e-12) * (1 + jitter)
        return np.sort(np.argsort(-nearness)[:count])

    @cached_property
    def solver(self) -> Solver:
        kernels = [view.kernel for view in self.views]
        if self._is_exact:
            return Exact(kernels, self.weights, self.nodes, self._grams)
        return Iterative(kernels, self.weights, self.nodes)

    def to_hide(self, most: int) -> np.ndarray:
        """The sorted places of some known nodes that the solver can hide in one call."""
        count = min(most, self.solver.can_hide())
        return np.sort(lowest(self.sources.keys[self.nodes], count, self.seed, 3))

    def release(self) -> None:
        """Free what only fitting needs."""
        self._grams = None
        if isinstance(self.solver, Exact):
            self.solver.grams = None

    def parts(self, solved: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
        """What each view adds to the estimates at `rows`. `solved` is A⁻¹ @ targets."""
        return self._each_view(lambda _, kernel, w: kernel.product(rows, self.nodes, w * solved))

    def estimates(self, solved: np.ndarray, rows: np.ndarray) -> np.ndarray:
        total = np.tile(self.level(solved), (len(rows), 1))
        for part in self.parts(solved, rows):
            total += part
        return total

    def level(self, solved: np.ndarray) -> np.ndarray:
        """What the estimates of all nodes have in common."""
        return np.asarray(CONSTANT * solved.sum(axis=0, dtype=np.float64), np.float32)

    def draws(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Functions from the prior at every node, and the same with noise at the known nodes."""
        keys, seed = self.sources.keys, self.seed
        level = CONSTANT**0.5 * noise(np.zeros(1, np.uint64), count, self.seed)
        functions = np.tile(level, (len(keys), 1))
        for part in self._each_view(
            lambda at, kernel, w: w**0.5 * kernel.draws(count, seed + at + 2)
        ):
            functions += part
        errors = np.float32(self.weights[-1] ** 0.5) * noise(keys[self.nodes], count, seed + 1)
        return functions, functions[self.nodes] + errors

    def covariance(self, nodes: np.ndarray) -> np.ndarray:
        """The prior's, among a few `nodes`, without the noise."""
        total = np.full((len(nodes), len(nodes)), CONSTANT, np.float32)
        for part in self._each_view(lambda _, kernel, w: w * kernel.gram(nodes, nodes)):
            total += part
        return total

    def influence(self, node: int) -> np.ndarray:
        """How much the estimate at `node` moves with each known target."""
        source, one = np.array([node]), np.ones((1, 1), np.float32)
        parts = self._each_view(lambda _, kernel, w: kernel.product(self.nodes, source, w * one))
        return self.solver.solve(sum(parts, np.full((len(self.nodes), 1), CONSTANT, "f4")))[:, 0]

    @cached_property
    def _grams(self) -> Grams | None:
        """The kernels among all the known nodes, if they are worth keeping."""
        n_matrices = sum(not view.kernel.width for view in self.views)
        if not self._is_exact or n_matrices * len(self.nodes) ** 2 > _KEPT_CELLS:
            return None
        return self._grams_among(self.nodes)

    def _grams_among(self, nodes: np.ndarray) -> Grams:
        return Grams([view.kernel for view in self.views], nodes, self.sources.parallel)

    def _each_view(self, work: Callable[[int, Kernel, Any], np.ndarray]) -> Iterator[np.ndarray]:
        """The `work` on each view's number, kernel and weight, in order."""
        kernels, weights = [view.kernel for view in self.views], self.weights.astype(np.float32)
        return in_order(
            lambda at: work(at, kernels[at], weights[at]),
            range(len(kernels)),
            parallel=self.sources.parallel,
        )
