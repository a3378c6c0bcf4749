"""The two ends of a table's edges as two kinds of node."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ..graph import Nodes
from ..kinds.names import NodesByKind

MATRIX_KINDS = ("row", "column")


class TwoKinds(NamedTuple):
    nodes: Nodes
    as_source: np.ndarray  # each old node's new number, at either end of an edge
    as_target: np.ndarray


def two_kinds(
    names: Sequence[Hashable], is_source: np.ndarray, is_target: np.ndarray, kinds: tuple[str, str]
) -> TwoKinds:
    """A name that is found at both ends becomes two nodes."""
    present = np.column_stack([is_source | ~is_target, is_target])
    old, side = np.nonzero(present)
    numbers = (present.cumsum() - 1).astype(np.int32).reshape(-1, 2)
    pairs = NodesByKind.of(kinds, side, list(map(names.__getitem__, old.tolist())))
    nodes = Nodes(pairs, {"bipartite": tuple(side.tolist())})  # NetworkX's name for the side
    return TwoKinds(nodes, numbers[:, 0], numbers[:, 1])
