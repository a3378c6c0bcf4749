"""What every result is: a read-only mapping by node, which also gives tables."""

from abc import abstractmethod
from collections.abc import Hashable, ItemsView, Iterator, KeysView, Mapping, Sequence, ValuesView
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..graph import PreparedGraph
from ..keys import node_keys
from ..runtime.checks import check_integer

if TYPE_CHECKING:
    import pandas as pd


class ByNode(Mapping[Hashable, Any]):
    graph: PreparedGraph
    is_seed: np.ndarray
    _rows: np.ndarray | None = None  # if it covers only some of the graph's nodes

    @cached_property
    def nodes(self) -> Sequence[Hashable]:
        """The nodes, in the graph's order."""
        return self.graph.nodes if self._rows is None else tuple(self.graph.names(self._rows))

    @property
    def positions(self) -> np.ndarray:
        """Where `nodes` are in ``graph.nodes``."""
        return np.arange(len(self)) if self._rows is None else self._rows

    def to_dict(self) -> dict[Hashable, Any]:
        """A plain dict; quicker than ``dict(result)``."""
        return dict(zip(self.nodes, self._cells(), strict=True))

    def __getitem__(self, node: Hashable) -> Any:
        return self._by_node[node]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.is_seed)

    def keys(self) -> KeysView[Hashable]:
        return self._by_node.keys()

    def values(self) -> ValuesView[Any]:
        return self._by_node.values()

    def items(self) -> ItemsView[Hashable, Any]:
        return self._by_node.items()

    @abstractmethod
    def _cells(self) -> list[Any]:
        """What each node maps to."""

    def _shown(self, position: int) -> Any:
        """What people call the node at this position in the graph."""
        names = self.graph.display_names
        return (names and names[position]) or self.graph.nodes[position]

    def _table(self, columns: dict[str, Any]) -> "pd.DataFrame":
        """These columns by node, then ``seed``, and ``label`` if the nodes have display names."""
        import pandas as pd

        table = pd.DataFrame(columns | {"seed": self.is_seed}, self._index)
        if (shown := self.graph.display_names) is not None:
            table["label"] = [shown[at] for at in self.positions.tolist()]
        return table

    def _with_scores(
        self, table: "pd.DataFrame", scores: np.ndarray, labels: Sequence[Hashable]
    ) -> "pd.DataFrame":
        """A column for each label. One whose name is taken gets ``score_`` before it."""
        import pandas as pd

        taken = set(table.columns)
        names = [f"score_{label}" if label in taken else label for label in labels]
        wide = pd.DataFrame(scores, self._index, pd.Index(names, object, tupleize_cols=False))
        return pd.concat([table, wide], axis=1)

    def _ranked(self, rows: np.ndarray, chances: np.ndarray, n: int | None) -> "pd.DataFrame":
        """The first `n` of `rows` by their `chances`. Ties go by name, and not by order."""
        import pandas as pd

        order = np.lexsort((node_keys(self.graph)[self.positions[rows]], -chances))
        order = order[: n and check_integer("n", n, 0)]
        precision = chances[order].cumsum() / np.arange(1, len(order) + 1)
        columns = {"probability": chances[order], "expected_precision": precision}
        return pd.DataFrame(columns, self._index[rows[order]])

    @cached_property
    def _index(self) -> "pd.Index":
        import pandas as pd

        return pd.Index(self.nodes, name="node", tupleize_cols=False, dtype=object)

    @cached_property
    def _by_node(self) -> dict[Hashable, Any]:
        return self.to_dict()
