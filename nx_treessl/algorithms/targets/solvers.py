"""Solve with the covariance of the known nodes: exactly for a few thousand, else by iteration."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from ...runtime.memory import require_memory
from ...runtime.threads import checkpoint
from .views.kernels import Kernel, slices
from .weighing import CONSTANT, Grams, precision_of

_TOLERANCE, _MOST_STEPS = 2e-3, 300
_LEAST_GAIN = 1e-4  # the preconditioner shrinks no direction by more; rounding would swamp it
_HIDDEN_PART = 5  # where hiding takes a new solve, at most one node in this many is hidden
_ROWS = 1024  # of a kernel, at a time


class Solver(ABC):
    """For A = Σ weightⱼ Kⱼ + constant + noise × I among the `nodes`; the last weight is noise."""

    def __init__(self, kernels: Sequence[Kernel], weights: np.ndarray, nodes: np.ndarray) -> None:
        self.kernels, self.weights, self.nodes = kernels, weights.astype(np.float32), nodes

    @abstractmethod
    def solve(self, targets: np.ndarray) -> np.ndarray:
        """A⁻¹ @ targets."""

    @abstractmethod
    def can_hide(self) -> int:
        """How many nodes one call may hide."""

    @abstractmethod
    def hidden(self, targets: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The estimates at these `places` among the nodes, each made without its own target."""

    @abstractmethod
    def hidden_parts(self, targets: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Kernels × places × targets: what each kernel adds to those estimates."""

    @abstractmethod
    def precisions(self, solved_draws: np.ndarray) -> np.ndarray:
        """The diagonal of A⁻¹, given `solve` of some draws whose covariance is A."""


class Exact(Solver):
    """Inverts A, from which each node's estimate with that node left out follows at no cost."""

    def __init__(
        self,
        kernels: Sequence[Kernel],
        weights: np.ndarray,
        nodes: np.ndarray,
        grams: Grams | None = None,
    ) -> None:
        super().__init__(kernels, weights, nodes)
        self.grams = grams
        if grams is None:
            total, every = np.zeros((len(nodes), len(nodes)), np.float32), np.arange(len(nodes))
            for part in slices(len(nodes), _ROWS):
                for at, weight in enumerate(self.weights[:-1]):
                    total[part] += weight * self._rows(at, every[part])
        else:
            total = grams.total(weights[:-1])
        self._precision = precision_of(total, weights[-1])

    def solve(self, targets: np.ndarray) -> np.ndarray:
        return np.asarray(self._precision @ targets)

    def can_hide(self) -> int:
        return len(self.nodes)

    def hidden(self, targets: np.ndarray, places: np.ndarray) -> np.ndarray:
        return np.asarray(targets[places] - self._left_out(places) @ targets)

    def hidden_parts(self, targets: np.ndarray, places: np.ndarray) -> np.ndarray:
        solved, left_out = self.solve(targets), self._left_out(places)
        parts = np.empty((len(self.kernels), len(places), targets.shape[1]), np.float32)
        for at, weight in enumerate(self.weights[:-1]):
            rows = self._rows(at, places)
            own = np.einsum("ij,ij->i", rows, left_out)[:, None]
            parts[at] = weight * (rows @ solved - own * solved[places])
        return parts

    def precisions(self, solved_draws: np.ndarray) -> np.ndarray:
        return self._precision.diagonal()

    def _left_out(self, places: np.ndarray) -> np.ndarray:
        return np.asarray(self._precision[places] / self._precision.diagonal()[places, None])

    def _rows(self, kernel: int, places: np.ndarray) -> np.ndarray:
        if self.grams is None:
            return self.kernels[kernel].gram(self.nodes[places], self.nodes)
        return self.grams.rows(kernel, places)


class Iterative(Solver):
    """Conjugate gradients, in time and memory that are linear in the nodes.

    The kernels with a dense factor hold A's large eigenvalues, so they are the preconditioner.
    """

    def __init__(self, kernels: Sequence[Kernel], weights: np.ndarray, nodes: np.ndarray) -> None:
        super().__init__(kernels, weights, nodes)
        pairs = list(zip(kernels, self.weights, strict=False))
        self._others = [(kernel, weight) for kernel, weight in pairs if not kernel.width]
        ends = np.cumsum([1, *(kernel.width or 0 for kernel in kernels)])
        work = f"learning from {len(nodes):,} nodes"
        require_memory(8 * len(nodes) * ends[-1], work, "give a sample of them")
        self._factor = np.full((len(nodes), ends[-1]), CONSTANT**0.5, np.float32)
        for (kernel, weight), start, stop in zip(pairs, ends, ends[1:], strict=False):
            for part in slices(len(nodes) if kernel.width else 0, 16 * _ROWS):
                self._factor[part, start:stop] = weight**0.5 * kernel.factor(nodes[part])
        self._gram = self._factor.T @ self._factor

    def solve(self, targets: np.ndarray) -> np.ndarray:
        return self._solve(targets, np.empty(0, int))

    def can_hide(self) -> int:
        return len(self.nodes) // _HIDDEN_PART

    def hidden(self, targets: np.ndarray, places: np.ndarray) -> np.ndarray:
        return np.asarray(self._signal(self._solve(targets, places))[places])

    def hidden_parts(self, targets: np.ndarray, places: np.ndarray) -> np.ndarray:
        solved = self._solve(targets, places)
        parts = [kernel.product(self.nodes[places], self.nodes, solved) for kernel in self.kernels]
        return np.asarray(np.array(parts) * self.weights[:-1, None, None])

    def precisions(self, solved_draws: np.ndarray) -> np.ndarray:
        estimates = np.square(solved_draws).mean(axis=1)
        return np.asarray((estimates + estimates.mean()) / 2)  # a few draws give a rough estimate

    def _signal(self, values: np.ndarray) -> np.ndarray:
        product = self._factor @ (self._factor.T @ values)
        for kernel, weight in self._others:
            product += weight * kernel.product(self.nodes, self.nodes, values)
        return np.asarray(product)

    def _core(self, hidden: np.ndarray) -> np.ndarray:
        """C of the preconditioner I − ΦCΦᵀ, by Woodbury's identity."""
        struck = self._factor[hidden]
        sizes, axes = np.linalg.eigh((self._gram - struck.T @ struck).astype(np.float64))
        rest = self.weights[-1] + sum(weight for _, weight in self._others)
        sizes = np.maximum(sizes, 1e-6 * rest)
        shrinking = (1 - np.maximum(rest / (sizes + rest), _LEAST_GAIN)) / sizes
        return np.asarray((axes * shrinking) @ axes.T, np.float32)

    def _solve(self, targets: np.ndarray, hidden: np.ndarray) -> np.ndarray:
        """With the rows and columns of the `hidden` nodes struck out; their solution is 0."""
        is_shown, core = np.ones((len(targets), 1), np.float32), self._core(hidden)
        is_shown[hidden] = 0

        def times(flat: np.ndarray) -> np.ndarray:
            checkpoint()
            values = flat.reshape(targets.shape)
            return np.ravel((self._signal(values) + self.weights[-1] * values) * is_shown)

        def precondition(flat: np.ndarray) -> np.ndarray:
            values = flat.reshape(targets.shape)
            shrunk = values - self._factor @ (core @ (self._factor.T @ values))
            return np.ravel(shrunk * is_shown)

        shape = targets.size, targets.size
        matrix, inverse = (LinearOperator(shape, f, dtype="f4") for f in (times, precondition))
        right = np.ravel(targets * is_shown)
        solution, _ = cg(matrix, right, rtol=_TOLERANCE, maxiter=_MOST_STEPS, M=inverse)
        return np.asarray(solution.reshape(targets.shape), np.float32)
