"""Graphs whose edges stay on a Dask cluster.

The driver, the learners and the checks are those of one machine. This package supplies only
the products with W, the inner iteration, and the spanning trees.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..graph import LocalEdges, PreparedGraph
from ..linalg.system import System
from ..runtime.errors import InputError
from ..solvers import new_sampler, new_system
from ..trees.sampling import Sampler
from .blocks import Blocks, Parts, distribute
from .forests import ClusterTrees
from .system import ClusterSystem


def prepare_on_cluster(find_parts: Callable[[], Parts], directed: bool | None) -> PreparedGraph:
    """Split the parts of an edge table into blocks of rows on the current cluster."""
    from distributed import get_client

    try:
        client = get_client()
    except ValueError:
        raise InputError(
            "a Dask DataFrame needs a cluster: start a distributed.Client first"
        ) from None
    nodes, blocks, report = distribute(client, find_parts(), directed)
    return PreparedGraph(nodes, ClusterEdges(blocks), report)


@dataclass(frozen=True, eq=False)
class ClusterEdges:
    """An `EdgeStore` whose blocks of rows are on the workers."""

    blocks: Blocks

    @cached_property
    def component(self) -> np.ndarray:
        return ClusterTrees(self.blocks).components()

    def row_sums(self) -> np.ndarray:
        return np.concatenate(self.blocks.results(lambda block: block.weights.sum(axis=1)))

    def count_entries(self) -> tuple[int, int]:
        counts = self.blocks.results(
            lambda block: (block.weights.nnz, np.count_nonzero(block.weights.diagonal(block.start)))
        )
        entries, loops = np.sum(counts, axis=0).tolist()
        return entries, loops

    def in_memory(self) -> LocalEdges:
        raise InputError(
            "this cannot run on a cluster: only generalized_ssl and tree_ensemble_predict "
            'with tree="mst" can'
        )

    def check_unchanged(self) -> None:
        pass


@new_system.register
def _cluster_system(store: ClusterEdges, degrees: np.ndarray) -> System:
    return ClusterSystem(store.blocks, degrees)


@new_sampler.register
def _cluster_sampler(store: ClusterEdges, kind: str) -> Sampler:
    if kind != "mst":
        raise InputError(f'tree={kind!r} cannot run on a cluster; use tree="mst"')
    return ClusterTrees(store.blocks)
