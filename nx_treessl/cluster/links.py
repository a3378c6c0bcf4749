"""A graph in blocks, as evidence sees it. Only tables of nodes × columns travel."""

from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter
from typing import Literal

import numpy as np
import scipy.sparse as sp

from ..linalg.csr import Csr
from ..links import FAINT, Links, near_one, sharpen, weight_power
from .blocks import Block, Blocks

Side = Literal["both", "out", "in"]  # W, A or Aᵀ
_REVERSE: dict[Side, Side] = {"both": "both", "out": "in", "in": "out"}
_SAMPLED_WEIGHTS = 1000  # of each block


@dataclass(frozen=True, eq=False)
class ClusterLinks(Links):
    blocks: Blocks
    mean_weight: float = 1.0  # the unit in which the weights are counted
    side: Side = "both"

    @classmethod
    def of(cls, blocks: Blocks) -> "ClusterLinks":
        """With weights that average 1, and that differ by no more than a walk can cross."""
        sample = np.concatenate(blocks.results(_sample_of_weights))
        if (power := weight_power(Csr.of([0], [], sample).log_range())) < 1:
            blocks = blocks._replace(futures=blocks.tasks(_raised, power))
        total, count = np.sum(blocks.results(_total_and_count), axis=0)
        return cls(blocks, total / count if count else 1.0)

    @cached_property
    def degrees(self) -> np.ndarray:  # type: ignore[override]
        return np.maximum(self.total(np.ones((self.blocks.n, 1), np.float32)), FAINT)

    def total(self, values: np.ndarray) -> np.ndarray:
        shared = self.blocks.share(np.ascontiguousarray(values, np.float32))
        parts = self.blocks.results(_times, shared, self.side, self.mean_weight)
        return np.asfortranarray(np.concatenate(parts))

    def sent_from(self, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        return Links.sent_from(replace(self, side=_REVERSE[self.side]), nodes, values)


def sharpened(blocks: Blocks) -> tuple[Blocks, float] | None:
    """`sharpen`, for a graph that is small enough for one worker to hold."""
    client = blocks.client
    found = client.submit(_sharpened, *blocks.futures, pure=False)
    if (clustering := client.submit(itemgetter(1), found).result()) is None:
        return None
    return blocks._replace(futures=[client.submit(itemgetter(0), found)]), clustering


def _sharpened(*blocks: Block) -> tuple[Block | None, float | None]:
    whole = sp.vstack([block.weights for block in blocks], "csr")
    matrix, clustering = sharpen(near_one(Csr.from_scipy(whole)))
    return None if clustering is None else Block(0, matrix.to_scipy().copy()), clustering


def _times(block: Block, values: np.ndarray, side: Side, unit: float) -> np.ndarray:
    matrix = block.weights
    if side != "both":
        share = block.outward_share if side == "out" else 1 - block.outward_share
        matrix = _with_weights(matrix, matrix.data * share)
    return (matrix @ values / unit).astype(np.float32)


def _raised(block: Block, power: float) -> Block:
    return block._replace(weights=_with_weights(block.weights, block.weights.data**power))


def _with_weights(matrix: sp.csr_array, weights: np.ndarray) -> sp.csr_array:
    return sp.csr_array((weights, matrix.indices, matrix.indptr), matrix.shape)


def _sample_of_weights(block: Block) -> np.ndarray:
    return block.weights.data[:: block.weights.nnz // _SAMPLED_WEIGHTS + 1].copy()


def _total_and_count(block: Block) -> tuple[float, int]:
    return block.weights.data.sum(), block.weights.nnz
