"""A whole table as one matrix of numbers."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..runtime.errors import InputError
from .encoders import Categories, Encoder, Terms, numeric_encoder

_PASSED_OVER = {
    "id": "passed over: an id",
    "constant": "passed over: the same in every row",
    "empty": "passed over: empty",
    "unshared": "passed over: no two rows share a value",
}
_TELLING_GAPS = 0.02  # if so many rows lack a number, that is worth a column of its own
_SPARSE_WIDTH = 256  # narrower tables are kept dense


class TableEncoder:
    """Works out how to use each column of a DataFrame, or all those of a matrix.

    Attributes
    ----------
    names : list of str
        A phrase for each column of the encoded matrix.
    report : dict
        Column → how it is used.
    """

    def __init__(self) -> None:
        self.names: list[str] = []
        self.report: dict[Hashable, str] = {}
        self._parts: list[tuple[Callable[[Any], Any], Encoder]] = []

    @property
    def is_one_block(self) -> bool:
        return len(self._parts) == 1 and not isinstance(self._parts[0][1], Categories)

    def fit_transform(self, table: Any) -> Any:
        """A float32 matrix, sparse or dense, with a row for each row of `table`."""
        if hasattr(table, "columns"):
            return _joined(self._fit_columns(table), len(table))
        width = table.shape[1]
        encoder = numeric_encoder([f"column {at}" for at in range(width)], table)
        self.report[f"columns 0 to {width - 1}"] = encoder.used_as
        return _joined([self._add(_itself, encoder, table)], table.shape[0])

    def transform(self, table: Any) -> Any:
        """The same columns for other rows."""
        blocks = [encoder.transform(select(table)) for select, encoder in self._parts]
        return _joined(blocks, table.shape[0])

    def _fit_columns(self, table: Any) -> list[Any]:
        from .cells import interpret

        if table.columns.has_duplicates:
            name = table.columns[table.columns.duplicated()][0]
            raise InputError(f"the features have two columns named {name!r}")
        blocks, numbers = [], {}
        for name, cells in table.items():
            content, values = interpret(name, cells)
            self.report[name] = _PASSED_OVER.get(content, content)
            if content in ("number", "date"):
                numbers[name, content] = values.to_numpy()
            elif content == "vector":
                select = partial(_vectors, name, len(values.dropna().iloc[0]))
                vectors = select(table)
                names = [f"{name}[{at}]" for at in range(vectors.shape[1])]
                blocks.append(self._add(select, numeric_encoder(names, vectors), vectors))
            elif content not in _PASSED_OVER:
                is_category = content == "category"
                encoder = Categories(name, values) if is_category else Terms(name, values, content)
                if encoder.names:
                    blocks.append(self._add(partial(_column, name, content), encoder, values))
                else:
                    self.report[name] = _PASSED_OVER["unshared"]
        return blocks + self._fit_numbers(numbers) if numbers else blocks

    def _fit_numbers(self, numbers: dict[Any, np.ndarray]) -> list[Any]:
        """All numeric columns together, since many of them may be one bag of words."""
        columns, values = list(numbers), np.column_stack(list(numbers.values()))
        encoder = numeric_encoder([name for name, _ in columns], values)
        self.report |= {name: encoder.used_as for name, content in columns if content == "number"}
        blocks = [self._add(partial(_numbers, columns), encoder, values)]
        gaps = np.isnan(values)
        if (telling := gaps.mean(axis=0) >= _TELLING_GAPS).any():
            gappy = [column for column, keep in zip(columns, telling, strict=True) if keep]
            blocks.append(self._add(partial(_numbers, gappy), _Gaps(gappy), values[:, telling]))
        return blocks

    def _add(self, select: Callable[[Any], Any], encoder: Encoder, values: Any) -> Any:
        self._parts.append((select, encoder))
        self.names += encoder.names
        return encoder.transform(values)


class _Gaps:
    used_as = "gaps"

    def __init__(self, columns: list[Any]) -> None:
        self.names: list[str] = [f"{name} is missing" for name, _ in columns]

    def transform(self, values: np.ndarray) -> sp.csr_array:
        return sp.csr_array(np.isnan(values), dtype=np.float32)


def _itself(matrix: Any) -> Any:
    return matrix


def _column(name: Hashable, content: Any, table: Any) -> Any:
    from .cells import as_content

    if name not in getattr(table, "columns", ()):
        raise InputError(f"these rows have no column {name!r}, which the first ones had")
    return as_content(content, table[name])


def _numbers(columns: list[Any], table: Any) -> np.ndarray:
    return np.column_stack([_column(name, content, table) for name, content in columns])


def _vectors(name: Hashable, size: int, table: Any) -> np.ndarray:
    cells = _column(name, "vector", table)
    vectors = np.full((len(cells), size), np.nan)
    try:
        vectors[cells.notna()] = np.array(cells.dropna().tolist(), float).reshape(-1, size)
    except ValueError:
        raise InputError(f"not every cell of {name!r} is a list of {size} numbers") from None
    return vectors


def _joined(blocks: list[Any], rows: int) -> Any:
    if len(blocks) <= 1:
        return blocks[0] if blocks else np.zeros((rows, 0), np.float32)
    if sum(block.shape[1] for block in blocks if sp.issparse(block)) > _SPARSE_WIDTH:
        return sp.hstack([sp.csr_array(block) for block in blocks], "csr")
    return np.hstack([block.toarray() if sp.issparse(block) else block for block in blocks])
