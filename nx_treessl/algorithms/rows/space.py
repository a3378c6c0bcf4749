"""The points that stand for a table's rows, between which distances are measured."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from ...features.embedding import embed
from ...features.encoders import in_one_unit
from ...features.table import TableEncoder
from ...runtime.checks import check_choice
from ...runtime.errors import InputError

METRICS = ("euclidean", "cosine")


class Space:
    """Fitted to one table, it then places other rows in the same way.

    Numbers in one unit are taken as they are, and so is any complete array unless `rescale`.
    Other tables are encoded as features are.
    """

    def __init__(self, metric: str, rescale: bool = False) -> None:
        self._is_cosine = check_choice("metric", metric, METRICS) == "cosine"
        self._rescale = rescale
        self._encoder: TableEncoder | None = None
        self._axes: np.ndarray | None = None
        self.report: dict[Any, str] = {}

    def fit_transform(self, table: Any) -> Any:
        if self._needs_encoding(table):
            self._encoder = TableEncoder()
            table = self._encoder.fit_transform(table)
            self.report = self._encoder.report
            if not table.shape[1]:
                uses = "; ".join(
                    f"{name!r} is {use}" for name, use in list(self.report.items())[:8]
                )
                raise InputError(f"no column tells the rows apart: {uses}")
            if sp.issparse(table):  # distances between rows of rare words are mostly noise
                self._axes = embed(table).axes
                self._is_cosine |= self._encoder.is_one_block
        return self._placed(table)

    def transform(self, table: Any) -> Any:
        return self._placed(table if self._encoder is None else self._encoder.transform(table))

    def _needs_encoding(self, table: Any) -> bool:
        if sp.issparse(table):
            return self._rescale or not np.isfinite(table.data).all()
        is_frame = hasattr(table, "columns")
        if is_frame and not _has_only_measures(table):
            return True
        values = np.asarray(table)
        if not np.isfinite(values).all():
            return True
        return (is_frame or self._rescale) and not in_one_unit(values.astype(np.float32))

    def _placed(self, rows: Any) -> Any:
        if self._axes is not None:
            rows = rows @ self._axes
        rows = (
            sp.csr_array(rows, dtype=np.float64) if sp.issparse(rows) else np.asarray(rows, float)
        )
        if not np.isfinite(rows.data if sp.issparse(rows) else rows).all():
            raise InputError("these rows have missing or infinite values, and the first had none")
        if not self._is_cosine:
            return rows
        from sklearn.preprocessing import normalize

        return normalize(rows)


def _has_only_measures(table: Any) -> bool:
    from ...features.cells import interpret

    return all(
        isinstance(cells.dtype, np.dtype)
        and cells.dtype.kind in "biuf"
        and interpret(name, cells)[0] in ("number", "constant")
        for name, cells in table.items()
    )
