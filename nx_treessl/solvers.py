"""The linear system and the tree samplers of a prepared graph, wherever its edges are kept."""

from functools import singledispatch
from typing import Any

import numpy as np

from .graph import PreparedGraph
from .linalg.system import LocalSystem, System
from .runtime.errors import InputError
from .trees.sampling import Sampler, make_sampler

_LARGEST_DEGREE = 1e150  # its square must still be a float


def system_of(graph: PreparedGraph) -> System:
    """D − αW, ready to solve."""
    return graph.cached("system", lambda: new_system(graph.store, _usable_degrees(graph)))


def sampler_of(graph: PreparedGraph, kind: str) -> Sampler:
    """What draws spanning forests of one of the `TREE_KINDS`."""
    return graph.cached(("sampler", kind), lambda: new_sampler(graph.store, kind))


@singledispatch
def new_system(store: Any, degrees: np.ndarray) -> System:
    """For edges in memory. Another kind of store registers its own."""
    return LocalSystem(store.adjacency, degrees, store.traversal)


@singledispatch
def new_sampler(store: Any, kind: str) -> Sampler:
    """For edges in memory. Another kind of store registers its own."""
    return make_sampler(kind, store.adjacency, store.traversal)


def _usable_degrees(graph: PreparedGraph) -> np.ndarray:
    """The weighted degrees, with 1 at lone nodes so that D − αW stays invertible."""
    sums = graph.store.row_sums()
    sums[sums == 0] = 1
    if len(sums) and not 1 / _LARGEST_DEGREE <= sums.min() <= sums.max() <= _LARGEST_DEGREE:
        worst = np.abs(np.log(sums)).argmax()
        raise InputError(
            f"the weights at node {graph.nodes[worst]!r} add up to {sums[worst]:g}, outside "
            "1e-150 to 1e150; rescale them"
        )
    return sums
