"""Graphs whose edges stay on a Dask cluster.

The driver, the learners and the checks are those of one machine. This package supplies only
the products with W, the inner iteration, and the spanning trees.
"""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np

from ..graph import Nodes, PreparedGraph, usable_degrees
from ..linalg.system import System
from ..runtime.errors import InputError
from ..trees.sampling import Sampler
from .blocks import Blocks, distribute
from .forests import ClusterTrees
from .jacobi import ClusterSystem


def prepare_on_cluster(table: Any, weight: Hashable, directed: bool | None) -> PreparedGraph:
    """Split a Dask DataFrame of edges into blocks of rows on the current cluster."""
    from distributed import get_client

    try:
        client = get_client()
    except ValueError:
        raise InputError(
            "a Dask DataFrame needs a cluster: start a distributed.Client first"
        ) from None
    names, blocks, report = distribute(client, table, weight, directed)
    return ClusterGraph(Nodes(names), blocks, report)


class ClusterGraph(PreparedGraph):
    def __init__(self, nodes: Nodes, blocks: Blocks, report: dict[str, Any]) -> None:
        super().__init__(nodes, None, None, report)
        self._blocks = blocks

    @cached_property
    def system(self) -> System:
        sums = np.concatenate(self._blocks.results(lambda block: block.weights.sum(axis=1)))
        return ClusterSystem(self._blocks, usable_degrees(self, sums))

    @cached_property
    def component(self) -> np.ndarray:
        return ClusterTrees(self._blocks).components()

    def sampler(self, kind: str) -> Sampler:
        if kind != "mst":
            raise InputError(f'tree={kind!r} cannot run on a cluster; use tree="mst"')
        return ClusterTrees(self._blocks)

    def _count_entries(self) -> tuple[int, int]:
        counts = self._blocks.results(
            lambda block: (block.weights.nnz, np.count_nonzero(block.weights.diagonal(block.start)))
        )
        entries, loops = np.sum(counts, axis=0).tolist()
        return entries, loops
