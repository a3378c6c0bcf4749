"""From the parts of an edge table to blocks of rows of W, all on the workers.

Everything is a task with known inputs, so Dask can redo whatever a dying worker held.
"""

import warnings
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from dataclasses import replace
from itertools import pairwise
from operator import getitem
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp
from dask import delayed
from dask.sizeof import sizeof

from ..convert.direction import equal_up_to_rounding, infer_direction
from ..convert.two_kinds import two_kinds
from ..graph import Nodes
from ..linalg.csr import MAX_NODES
from ..report import Report
from ..runtime.errors import TooLargeError
from ..runtime.progress import report

BLOCK_ENTRIES = 4_000_000
SAMPLED_ROWS = 200_000  # the first of a table, fetched to tell what its columns mean


class Block(NamedTuple):
    start: int
    weights: sp.csr_array  # the rows of W from `start`
    # In a directed graph, how much of each entry of W = A + Aᵀ is A's.
    outward_share: np.ndarray = np.empty(0, np.float16)


sizeof.register(Block, lambda block: sizeof(block.weights) + block.outward_share.nbytes)


class Blocks(NamedTuple):
    client: Any
    futures: list[Any]
    n: int

    def tasks(self, work: Callable[..., Any], *arguments: Any) -> list[Any]:
        """``work(block, *arguments)`` for each block, on the worker that holds it."""
        holders = self.client.who_has(self.futures)
        return [
            self.client.submit(
                work,
                block,
                *arguments,
                pure=False,
                workers=holders.get(block.key) or None,
                allow_other_workers=bool(holders.get(block.key)),
            )
            for block in self.futures
        ]

    def results(self, work: Callable[..., Any], *arguments: Any) -> list[Any]:
        return self.client.gather(self.tasks(work, *arguments))

    def share(self, value: Any) -> Any:
        return share(self.client, value)


def share(client: Any, value: Any) -> Any:
    """Send `value` as a task: unlike scattered data, that survives a worker's death."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(copy, value, pure=False)


def reduce_in_pairs(
    client: Any, combine: Callable[..., Any], futures: list[Any], *arguments: Any
) -> Any:
    while len(futures) > 1:
        pairs = zip(futures[::2], futures[1::2], strict=False)
        merged = [client.submit(combine, *pair, *arguments, pure=False) for pair in pairs]
        futures = merged + futures[2 * len(merged) :]
    return futures[0]


class Merged(NamedTuple):
    names: Sequence[Hashable]
    numbers: np.ndarray  # where each of the parts' names is among them
    note: str | None = None


def _as_they_are(names: Sequence[Hashable]) -> Merged:
    return Merged(names, np.arange(len(names)))


class Parts(NamedTuple):
    """An edge table whose columns have been chosen."""

    frames: list[Any]  # delayed DataFrames: the ends, as categoricals of one type, and any weight
    report: Report
    kinds: tuple[str, str] | None
    directed: bool | None = None  # what the table states
    merge: Callable[[Sequence[Hashable]], Merged] = _as_they_are
    n_rows: int | None = None  # with those that hold no edge


def distribute(client: Any, parts: Parts, directed: bool | None) -> tuple[Nodes, Blocks, Report]:
    """The nodes, the blocks and the import report."""
    report("Reading the parts")
    # The parts are read twice, which costs less than holding them all.
    tallies = client.compute([delayed(_tally)(part) for part in parts.frames])
    tally = reduce_in_pairs(client, _add_tallies, tallies)
    del tallies
    nodes, numbers, counts, facts = _number_nodes(tally.result(), parts)
    if len(counts) > MAX_NODES:
        raise TooLargeError(f"the table has {len(counts):,} nodes; the limit is {MAX_NODES:,}")
    ends = np.append(0, counts.cumsum())
    n_blocks = max(2 * len(client.nthreads()), -(-ends[-1] // BLOCK_ENTRIES))
    cuts = np.unique([*np.searchsorted(ends, np.linspace(0, ends[-1], n_blocks + 1)), len(counts)])
    cuts = cuts if len(cuts) > 1 else np.array([0, 0])

    report("Sorting the edges into blocks")
    shared = share(client, numbers)
    split = [delayed(_split)(part, tally, shared, cuts) for part in parts.frames]
    listed = client.compute(
        [
            delayed(_assemble)(
                start, stop, len(counts), *(delayed(getitem)(pieces, at) for pieces in split)
            )
            for at, (start, stop) in enumerate(pairwise(cuts.tolist()))
        ]
    )
    mirrored, mutual, merged = np.array(client.gather(client.map(_survey, listed))).T
    suggested, reason = infer_direction("table", bool(mirrored.all()), bool(mutual.any()))
    is_directed = suggested
    if directed is not None:
        is_directed, reason = directed, "chosen"
    elif parts.directed is not None:
        is_directed, reason = parts.directed, "stated"
    once = bool(mirrored.all()) and not is_directed
    futures = client.map(_symmetrize, listed, directed=is_directed, once=once)
    del listed
    client.gather(client.map(len, futures))  # wait, and raise if a block failed
    edge_records = int(ends[-1]) // 2
    facts = replace(
        facts,
        directed=is_directed,
        direction=reason,
        edge_records=edge_records,
        repeats_merged=int(merged.sum() + (0 if is_directed or once else mutual.sum() // 2)),
        rows_left_out=parts.n_rows and parts.n_rows - edge_records,
        details={"blocks": len(futures)},
    )
    return nodes, Blocks(client, futures, len(counts)), facts


def _number_nodes(
    tally: pd.DataFrame, parts: Parts
) -> tuple[Nodes, np.ndarray, np.ndarray, Report]:
    """The nodes, each name's number as a source and as a target, and each node's count of ends."""
    names, numbers, note = parts.merge(tuple(tally.index.tolist()))
    counts, facts = tally.to_numpy().T, replace(parts.report, note=note)
    nodes, by_end = Nodes(names), np.stack([numbers, numbers])
    if parts.kinds:
        is_source, is_target = (np.bincount(numbers, count) > 0 for count in counts)
        nodes, as_source, as_target, *_ = two_kinds(names, is_source, is_target, parts.kinds)
        by_end = np.stack([as_source[numbers], as_target[numbers]])
    totals = np.bincount(by_end[counts > 0], counts[counts > 0], len(nodes.names))
    return nodes, by_end.astype(np.int32), totals.astype(np.int64), facts


def _tally(part: pd.DataFrame) -> pd.DataFrame:
    """How often each name is a source and a target, in order of appearance."""
    codes, used = pd.factorize(np.column_stack([part[0].cat.codes, part[1].cat.codes]).ravel())
    names = part[0].cat.categories[used]
    counts = {end: np.bincount(codes[end::2], minlength=len(names)) for end in (0, 1)}
    return pd.DataFrame(counts, names)


def _add_tallies(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    if first.empty or second.empty:
        return second if first.empty else first
    return pd.concat([first, second]).groupby(level=0, sort=False, observed=True).sum()


Piece = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows, columns, and weights if any


def _split(
    part: pd.DataFrame, tally: pd.DataFrame, numbers: np.ndarray, cuts: np.ndarray
) -> list[tuple[Piece, ...]]:
    """For each block, the part's arcs out of its rows and into them."""
    places = tally.index.get_indexer(part[0].cat.categories)
    u, v = (numbers[end][places[part[end].cat.codes]] for end in (0, 1))
    weights = part[2].to_numpy() if 2 in part else None
    if weights is not None:
        u, v, weights = u[weights > 0], v[weights > 0], weights[weights > 0]

    def pieces(rows: np.ndarray, others: np.ndarray) -> list[Piece]:
        block = np.repeat(np.arange(len(cuts) - 1, dtype=np.uint16), np.diff(cuts))[rows]
        bounds = np.bincount(block, minlength=len(cuts) - 1).cumsum()[:-1]
        groups = np.split(np.argsort(block, kind="stable"), bounds)
        return [
            (rows[at], others[at], np.empty(0) if weights is None else weights[at]) for at in groups
        ]

    return list(zip(pieces(u, v), pieces(v, u), strict=True))


Listed = tuple[Block, Block, int]  # rows of A, rows of Aᵀ, and the repeats merged


def _assemble(start: int, stop: int, n: int, *pieces: tuple[Piece, Piece]) -> Listed:
    def rows_of(side: int) -> Block:
        rows, columns, weights = map(
            np.concatenate, zip(*(piece[side] for piece in pieces), strict=True)
        )
        values = weights if len(weights) else np.ones(len(rows))
        return Block(start, sp.csr_array((values, (rows - start, columns)), (stop - start, n)))

    outward = rows_of(0)
    return outward, rows_of(1), sum(len(piece[0][0]) for piece in pieces) - outward.weights.nnz


def _survey(listed: Listed) -> tuple[bool, int, int]:
    """Whether every arc has an equal mirror, how many have any, and the repeats."""
    (start, outward, _), (_, inward, _), merged = listed
    mutual = outward.astype(bool).multiply(inward.astype(bool)).nnz
    mirrored = mutual == outward.nnz == inward.nnz and equal_up_to_rounding(
        outward.data, inward.data
    )
    return mirrored, mutual - np.count_nonzero(outward.diagonal(start)), merged


def _symmetrize(listed: Listed, directed: bool, once: bool) -> Block:
    (start, outward, _), (_, inward, _), _ = listed
    if directed:
        both = outward + 1j * inward  # one pattern, with the two directions kept apart
        total = both.data.real + both.data.imag
        weights = sp.csr_array((total, both.indices, both.indptr), both.shape)
        return Block(start, weights, (both.data.real / total).astype(np.float16))
    weights = outward + inward
    if once:
        weights.data /= 2
    else:  # an undirected loop counts once
        rows = np.repeat(np.arange(start, start + weights.shape[0]), np.diff(weights.indptr))
        weights.data[rows == weights.indices] /= 2
    return Block(start, weights)
