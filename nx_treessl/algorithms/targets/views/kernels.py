"""Kernels on the nodes. Each says how alike any two nodes are, and varies by 1 over the graph.

None is ever formed for all pairs of nodes. They see positions and arrays, and no names.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy.linalg as la
import scipy.sparse as sp

from ....keys import mixed, signs
from ....links import FAINT, Links
from ....runtime.threads import checkpoint

_CELLS = 2**23  # of one working table
_MAPPED_ONCE = 50_000  # rows; a longer table is mapped a part at a time, whenever it is used
_LANES = 16  # columns that a walk takes for the price of one
_FLAT = 1e-9  # a variance that is only rounding
_JITTER = 1e-3  # keeps landmarks that are equal from making their kernel singular
_MOST_VARIANCE = 4  # of a region's nodes under diffusion, over that of the usual node
_PADDING = 0.3  # of the mean degree; bounds the variance of a node with few links


class Kernel(ABC):
    """A positive semidefinite matrix K, with a row and a column for each node."""

    width: int | None = None  # the columns of a dense Φ with K = ΦΦᵀ, if there is one

    @abstractmethod
    def gram(self, rows: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """K[rows, nodes]."""

    @abstractmethod
    def product(self, rows: np.ndarray, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        """K[rows, nodes] @ values."""

    @abstractmethod
    def draws(self, count: int, salt: int) -> np.ndarray:
        """Nodes × `count` random functions whose covariance is K."""

    def factor(self, nodes: np.ndarray) -> Any:
        """Φ[nodes]."""
        raise NotImplementedError


class Linear(Kernel):
    """The inner products of the rows of a `table`, dense or sparse, each `mapped` if that is given.

    `sample` is some of the nodes, to centre and scale by. If the columns have no fixed order,
    `column_keys` names them.
    """

    def __init__(
        self,
        table: Any,
        sample: np.ndarray,
        column_keys: np.ndarray | None = None,
        mapped: Callable[[np.ndarray], np.ndarray] | None = None,
    ) -> None:
        if mapped is not None and len(table) <= _MAPPED_ONCE:
            table, mapped = mapped(table), None
        self._table, self._mapped = table, mapped or (lambda rows: rows)
        rows = self._mapped(table[sample])
        mean = rows.mean(axis=0, dtype=np.float64)
        if sp.issparse(rows):
            self._centre, variance = None, (rows**2).sum(dtype=float) / len(sample) - mean @ mean
        else:
            self._centre, self.width = mean.astype(np.float32), rows.shape[1]
            rows -= self._centre
            variance = np.vdot(rows, rows) / len(rows)
        self._scale = np.float32(variance**-0.5 if variance > _FLAT else 0)
        self._keys = np.arange(len(mean), dtype=np.uint64) if column_keys is None else column_keys

    def factor(self, nodes: np.ndarray) -> Any:
        rows = self._mapped(self._table[nodes])
        if self._centre is not None:
            rows -= self._centre
        rows *= self._scale
        return rows

    def slopes(self, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Φ[nodes]ᵀ @ values."""
        return np.asarray(sum(self.factor(nodes[at]).T @ values[at] for at in self._parts(nodes)))

    def gram(self, rows: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        right = self.factor(nodes)
        gram = (right if rows is nodes else self.factor(rows)) @ right.T
        return np.asarray(gram.toarray() if sp.issparse(gram) else gram)

    def product(self, rows: np.ndarray, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        return self._times(rows, self.slopes(nodes, values))

    def draws(self, count: int, salt: int) -> np.ndarray:
        return self._times(np.arange(self._table.shape[0]), noise(self._keys, count, salt))

    def _times(self, rows: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        result, slopes = np.empty((len(rows), slopes.shape[1]), "f4"), np.ascontiguousarray(slopes)
        for at in self._parts(rows):
            result[at] = self.factor(rows[at]) @ slopes
        return result

    def _parts(self, nodes: np.ndarray) -> Iterator[slice]:
        return slices(len(nodes), max(_CELLS // 16 // (self.width or 1), 1))


def radial(
    table: np.ndarray, sample: np.ndarray, landmarks: np.ndarray, sharpness: float
) -> Linear:
    """exp(−sharpness ‖x − y‖²) for rows x and y of a `table`, by Nyström's method."""

    def likeness(rows: np.ndarray) -> np.ndarray:
        others = landmarks.astype(rows.dtype)
        exponents = rows @ (2 * others.T)
        exponents -= np.einsum("ij,ij->i", rows, rows)[:, None]
        exponents -= np.einsum("ij,ij->i", others, others)
        exponents *= np.float32(sharpness)
        return np.asarray(np.exp(exponents.clip(-30, 0, out=exponents), out=exponents))

    among = likeness(landmarks.astype(np.float64)) + _JITTER * np.eye(len(landmarks))
    whitening = la.lapack.dtrtri(la.cholesky(among))[0].astype(np.float32)
    return Linear(table, sample, mapped=lambda rows: likeness(rows) @ whitening)


class Diffusion(Kernel):
    """The covariance of noise that is smoothed along `links`, as in a regularized Laplacian kernel.

    With H the `Links.smooth` of so many `steps`, K = S H N Hᵀ S, where N is 1 / degree and S is
    degree to the power `hub_power`, or less where the variance would be vast. The nodes are at
    `places` among those of the links, which have the `keys`.
    """

    def __init__(
        self,
        links: Links,
        places: np.ndarray,
        keys: np.ndarray,
        steps: int,
        alpha: float,
        hub_power: float = 0.0,
    ) -> None:
        self._links, self._places, self._keys = links, places, keys
        self._steps, self._alpha = steps, alpha
        self._padded = links.degrees + np.float32(_PADDING * max(links.degrees.mean(dtype="f8"), 1))
        self._scale = self._padded[places] ** np.float32(hub_power)
        # Noise does not average out in a small component, whose variance would dwarf all others.
        draws, squares = self.draws(2 * _LANES, 0), np.zeros_like(links.degrees)
        squares[places, 0] = np.square(draws).mean(axis=1)
        linked = squares[places][links.degrees[places] > FAINT]
        cap = _MOST_VARIANCE * (np.median(linked) if len(linked) else 1)
        shrinking = np.maximum(self._smooth(squares)[places] / np.float32(cap), 1) ** -0.5
        self._scale *= shrinking
        variance = (draws * shrinking).var(axis=0, dtype=np.float64).mean()
        self._scale *= np.float32(variance**-0.5 if variance > _FLAT**2 else 0)

    def gram(self, rows: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        gram = np.empty((len(rows), len(nodes)), np.float32)
        for at in self._parts(len(rows)):
            gram[at] = self._product(nodes, rows[at], np.eye(len(rows[at]), dtype=np.float32)).T
        return gram

    def product(self, rows: np.ndarray, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        result = np.empty((len(rows), values.shape[1]), np.float32)
        for at in self._parts(values.shape[1]):
            result[:, at] = self._product(rows, nodes, values[:, at])
        return result

    def draws(self, count: int, salt: int) -> np.ndarray:
        smoothed = self._smooth(noise(self._keys, count, salt) * self._padded**-0.5)
        return np.asarray(smoothed[self._places] * self._scale)

    def _product(self, rows: np.ndarray, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        degrees, sources = self._links.degrees, self._places[nodes]
        table = np.zeros((len(degrees), values.shape[1]), np.float32, order="F")
        table[sources] = values * (self._scale[nodes] / degrees[sources])
        table = self._smooth(table)  # Hᵀ is D H D⁻¹
        table *= degrees / self._padded
        return np.asarray(self._smooth(table).T[:, self._places[rows]].T * self._scale[rows])

    def _smooth(self, table: np.ndarray) -> np.ndarray:
        return self._links.smooth(table, self._steps, self._alpha)

    def _parts(self, columns: int) -> Iterator[slice]:
        return slices(columns, _LANES * int(np.clip(_CELLS // _LANES // len(self._keys), 1, 8)))


def noise(keys: np.ndarray, count: int, salt: int) -> np.ndarray:
    """A row of random ±1 for each key. Each `salt` gives independent ones."""
    return signs(mixed(keys ^ mixed(np.array([salt % 2**64], np.uint64))), count)


def slices(length: int, size: int) -> Iterator[slice]:
    for start in range(0, length, size):
        checkpoint()
        yield slice(start, start + size)
