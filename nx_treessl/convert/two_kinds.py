"""Keep two kinds of node apart, where their ids coincide."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ..graph import Nodes

MATRIX_KINDS = ("row", "column")


class TwoKinds(NamedTuple):
    nodes: Nodes
    as_source: np.ndarray  # each old node's new number, at either end of an edge
    as_target: np.ndarray
    prefixes: list[str] | None  # None if the ids were kept


def two_kinds(
    names: Sequence[Hashable], is_source: np.ndarray, is_target: np.ndarray, kinds: tuple[str, str]
) -> TwoKinds:
    """If any id is of both kinds, all nodes are named with their kind: "user 1", "movie 1"."""
    present = np.column_stack([is_source | ~is_target, is_target])
    old, side = np.nonzero(present)
    numbers = (present.cumsum() - 1).astype(np.int32).reshape(-1, 2)
    prefixes = list(kinds) if len(old) > len(names) else None
    if prefixes:
        names = tuple(
            f"{kinds[k]} {names[at]}" for at, k in zip(old.tolist(), side.tolist(), strict=True)
        )
    nodes = Nodes(names, {"bipartite": tuple(side.tolist())})  # NetworkX's name for the side
    return TwoKinds(nodes, numbers[:, 0], numbers[:, 1], prefixes)
