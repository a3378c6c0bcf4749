"""The features in the forms that the evidence regresses on. They depend on no labels."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ...features import WIDE, Features
from ...keys import signs
from ...links import Views
from .ridge import Basis, Refitter

_SHARED_DIRECTIONS, _PROBES = 48, 8
_SMOOTHING, _SMOOTHING_STEPS = 0.85, 7
_RARE_TERM_PENALTY = 0.5  # half of one row that holds nothing but the term


class Joint(NamedTuple):
    """The features as the links see them."""

    shared: Basis  # a node's own row, in the directions in which neighbours agree
    smoothed: Basis  # the same, averaged over the nodes around it
    dependence: float  # the log of how far linked rows covary, over what chance would give
    agreement: float  # how alike linked rows are in the direction where they are most alike


class Terms:
    """A score for each single term, which rare words need: no leading direction holds them."""

    def __init__(self, matrix: sp.csr_array) -> None:
        self._matrix = matrix
        squares = sp.csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
        self._shrinkage = 1 / (squares.sum(axis=0) + np.float32(_RARE_TERM_PENALTY))
        self._leverage = (squares @ self._shrinkage)[:, None]

    def __call__(self, targets: np.ndarray) -> np.ndarray:
        """Each node's sum of its terms' mean `targets`, leaving its own out."""
        slopes = self._matrix.T @ np.ascontiguousarray(targets) * self._shrinkage[:, None]
        return np.asfortranarray(self._matrix @ slopes) - self._leverage * targets


class FeatureViews:
    def __init__(self, features: Features, views: Views, keys: np.ndarray) -> None:
        self.encoded, matrix = features, features.matrix
        embedding = features.reduced
        # In a bag of words or an embedding the direction tells; in a table the values do.
        self.is_wide = embedding.rows.shape[1] >= WIDE and features.encoder.in_one_unit
        variances = np.einsum("ij,ij->j", embedding.rows, embedding.rows)
        self.relative_variance = variances * variances.sum() / (variances @ variances + 1e-30)
        self.own = Basis(self._normalized(embedding.rows.copy()))
        self.refit = Refitter(self.own)
        self.terms = Terms(matrix) if sp.issparse(matrix) else None
        self.joint = self._joint(views, keys) if views.n_entries else None

    def _joint(self, views: Views, keys: np.ndarray) -> Joint:
        rows, links = self.own.rows, views.plain
        root = (links.degrees + 1) ** -0.5
        linked = rows.T @ (links.total(rows * root) * root) / len(rows)
        overall = rows.T @ rows / len(rows)
        values, axes = np.linalg.eigh((linked + linked.T).astype(np.float64) / 2)
        values, axes = values[::-1], axes[:, ::-1].astype(np.float32)
        strength = np.maximum(values[:_SHARED_DIRECTIONS], 0) + 1e-3 * abs(values[0]) + 1e-12
        strength = (strength / strength[0]).astype(np.float32)
        turned = rows @ axes[:, :_SHARED_DIRECTIONS]
        smoothed = views.sharp.smooth(turned, _SMOOTHING_STEPS, _SMOOTHING)
        # Hutchinson's estimate of the sum of the normalized weights' squares.
        probed = links.total(signs(keys, _PROBES) * root) * root
        chance = np.square(probed).sum(dtype=np.float64) / _PROBES / len(rows) ** 2
        chance *= np.trace(overall) ** 2 + (overall**2).sum()
        return Joint(
            shared=Basis(self._normalized(turned * strength**0.5)),
            smoothed=Basis(self._normalized(self._normalized(smoothed) * strength**0.25)),
            dependence=float(np.log((values @ values + 1e-30) / (chance + 1e-30))),
            agreement=float(values[0] / (np.linalg.eigvalsh(overall)[-1] + 1e-12)),
        )

    def _normalized(self, rows: np.ndarray) -> np.ndarray:
        if self.is_wide:
            rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + np.float32(1e-9)
        return rows
