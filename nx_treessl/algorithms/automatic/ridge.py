"""Ridge regression from a few columns about the nodes to their classes."""

import numpy as np

from ...labels import Seeds

# A class with few labels gets this power of the weight that would balance the classes.
_BALANCE = 0.7
_REFIT_PENALTY = 0.3  # of the mean eigenvalue; guessed classes are many, and noisy


class Basis:
    """Columns to regress on. It takes over `rows`, to centre and scale them."""

    def __init__(self, rows: np.ndarray) -> None:
        rows -= rows.mean(axis=0, dtype=np.float64).astype(np.float32)
        self.scale = float(np.sqrt(np.einsum("ij,ij->i", rows, rows).mean())) or 1.0
        rows /= np.float32(self.scale)
        self.rows = rows

    def fit_seeds(self, seeds: Seeds, penalty: float | np.ndarray) -> np.ndarray:
        """Every node's scores, learned from the seeds. `penalty` may differ by column."""
        counts = np.bincount(seeds.labels, minlength=len(seeds.classes))
        weights = ((counts.mean() / counts[seeds.labels]) ** _BALANCE).astype(np.float32)
        known = self.rows[seeds.nodes]
        mean = weights @ known / weights.sum()
        known -= mean
        weighted = known * weights[:, None]
        targets = np.zeros((len(known), len(counts)), np.float32)
        targets[np.arange(len(known)), seeds.labels] = 1
        gram = (weighted.T @ known).astype(np.float64)
        gram[np.diag_indices_from(gram)] += penalty
        slopes = np.linalg.solve(gram, weighted.T @ targets).astype(np.float32)
        scores = (slopes.T @ self.rows.T).T
        scores -= mean @ slopes
        return scores


class Refitter:
    """Learns from a guess at every node's class, and scores each node without its own guess."""

    def __init__(self, basis: Basis) -> None:
        self._rows = rows = basis.rows
        gram = (rows.T @ rows).astype(np.float64)
        gram[np.diag_indices_from(gram)] += _REFIT_PENALTY * len(rows) / rows.shape[1]
        self._inverse = np.linalg.inv(gram).astype(np.float32)
        self._leverage = np.einsum("ij,ij->i", rows @ self._inverse, rows)[:, None]

    def __call__(self, targets: np.ndarray) -> np.ndarray:
        scores = (targets.T @ self._rows @ self._inverse @ self._rows.T).T
        scores -= self._leverage * targets
        scores /= np.maximum(1 - self._leverage, np.float32(1e-3))
        return scores
