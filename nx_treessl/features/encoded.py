"""Encoded rows, and the plain values behind them."""

import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse as sp

from .embedding import Embedding
from .matrices import WIDE

if TYPE_CHECKING:
    from ..tables.join import Join
    from .columns import Column
    from .encoder import Encoder
    from .leaks import Suspects
    from .source import Source


@dataclass(frozen=True, eq=False)
class Features:
    """A table or matrix of features, encoded, with a row for each node."""

    encoder: "Encoder"
    matrix: Any  # float32, sparse or dense
    reduced: Embedding
    source: "Source"
    values: Mapping[Hashable, Any]  # each column as its format reads it; under None, all numbers
    original: "Features | None" = None  # from which `for_labels` left columns out
    _cleaned: dict[tuple[Hashable, ...], "Features"] = field(default_factory=dict, repr=False)

    @property
    def embedding(self) -> np.ndarray:
        """Nodes × a few dense columns: centred, and zero for a node of which nothing is known."""
        return self.reduced.rows

    @property
    def names(self) -> list[str]:
        return self.encoder.names

    @property
    def report(self) -> dict[Hashable, str]:
        return dict(self.encoder.report)

    @property
    def is_one_block(self) -> bool:
        return self.encoder.is_one_block

    @property
    def join(self) -> "Join | None":
        """How the rows were matched to the nodes, unless they are the nodes' own attributes."""
        return self.source.join

    @property
    def has_row(self) -> np.ndarray:
        """The nodes of which anything is given."""
        return self.source.has_row

    @cached_property
    def columns(self) -> list["Column"]:
        """The numbers, dates and categories as plain values, for trees."""
        from .columns import plain_columns

        return plain_columns(self)

    def phrase(self, node: int, column: int) -> str:
        """One of a node's encoded values, in words."""
        name = self.names[column]
        if (at := self._numeric_places.get(name)) is None:
            return name
        if self.encoder.formats is None and len(self.encoder.numeric) >= WIDE:
            level = "high" if self.matrix[node, column] > 0 else "low"
            return name if sp.issparse(self.matrix) else f"{name} is {level}"
        from .columns import kind_of, shown

        return f"{name} is {shown(float(self.values[None][node, at]), kind_of(self.encoder, at))}"

    @cached_property
    def _numeric_places(self) -> dict[str, int]:
        return {str(name): at for at, name in enumerate(self.encoder.numeric)}

    def copies_of(self, nodes: np.ndarray, values: Any, numeric: bool) -> tuple[Hashable, ...]:
        """The columns that `for_labels` leaves out."""
        return self._suspects.leaks(nodes, values, numeric)

    def for_labels(
        self, nodes: np.ndarray, values: Any = None, numeric: bool = False
    ) -> "Features":
        """Without the columns that give away the `values` known at these `nodes`.

        Those are class numbers, or with `numeric` any numbers, or None for sets of labels.
        """
        from .encoder import encode

        if self.original is not None:
            return self.original.for_labels(nodes, values, numeric)
        if not (leaks := self.copies_of(nodes, values, numeric)):
            return self
        if (cleaned := self._cleaned.get(leaks)) is None:
            cleaned = replace(encode(self.source, leaks=leaks), original=self)
            self._cleaned.clear()  # one at a time, for memory
            self._cleaned[leaks] = cleaned
        return cleaned

    def notes(
        self, nodes: np.ndarray, values: Any = None, numeric: bool = False, warn: bool = False
    ) -> dict[Hashable, str]:
        """`report`, pointing out each column that is used and predicts the `values` perfectly."""
        report = self.report
        for name in () if values is None else self._suspects.perfect(nodes, values, numeric):
            report[name] = f"{report.get(name, 'number')}; it repeats the labels"
            if warn:
                warnings.warn(
                    f"the column {name!r} repeats the labels, so the other nodes will mostly get "
                    "what it gives them; leave it out if it is the answer that you are testing",
                    stacklevel=5,
                )
        return report

    @cached_property
    def _suspects(self) -> "Suspects":
        from .leaks import Suspects

        return Suspects(self)
