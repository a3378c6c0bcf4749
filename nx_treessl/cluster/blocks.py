"""From the parts of an edge table to blocks of rows of W, all on the workers.

Everything is a task with known inputs, so Dask can redo whatever a dying worker held.
"""

import warnings
from collections.abc import Callable, Hashable
from itertools import pairwise
from operator import getitem
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp
from dask.sizeof import sizeof

from ..convert.columns import EdgeColumns
from ..convert.direction import equal_up_to_rounding, infer_direction
from ..convert.frames import both_ends, checked_columns, frame_columns
from ..linalg.csr import MAX_NODES
from ..report import Report
from ..runtime.errors import TooLargeError
from ..runtime.progress import report

BLOCK_ENTRIES = 4_000_000


class Block(NamedTuple):
    start: int
    weights: sp.csr_array  # the rows of W from `start`


sizeof.register(Block, lambda block: sizeof(block.weights))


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

    def share(self, array: np.ndarray) -> Any:
        """Send `array` as a task: unlike scattered data, that survives a worker's death."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(np.asarray, array, pure=False)


def reduce_in_pairs(
    client: Any, combine: Callable[..., Any], futures: list[Any], *arguments: Any
) -> Any:
    while len(futures) > 1:
        pairs = zip(futures[::2], futures[1::2], strict=False)
        merged = [client.submit(combine, *pair, *arguments, pure=False) for pair in pairs]
        futures = merged + futures[2 * len(merged) :]
    return futures[0]


def distribute(
    client: Any, table: Any, weight: Hashable, directed: bool | None
) -> tuple[tuple[Hashable, ...], Blocks, Report]:
    """The node names, the blocks and the import report."""
    from dask import delayed

    report("Reading the parts")
    columns = frame_columns(table._meta, weight)
    table = table[[table.columns[at] for at in columns if at is not None]]
    columns, parts = EdgeColumns(0, 1, None if columns.weight is None else 2), table.to_delayed()
    # The parts are read twice, which costs less than holding them all.
    tallies = client.compute([delayed(_tally)(part, columns) for part in parts])
    tally = reduce_in_pairs(client, _add_tallies, tallies)
    del tallies
    counts = tally.result()
    if len(counts) > MAX_NODES:
        raise TooLargeError(f"the table has {len(counts):,} nodes; the limit is {MAX_NODES:,}")
    ends = np.append(0, counts.to_numpy().cumsum())
    n_blocks = max(2 * len(client.nthreads()), -(-ends[-1] // BLOCK_ENTRIES))
    cuts = np.unique([*np.searchsorted(ends, np.linspace(0, ends[-1], n_blocks + 1)), len(counts)])
    cuts = cuts if len(cuts) > 1 else np.array([0, 0])

    report("Sorting the edges into blocks")
    split = [delayed(_split)(part, columns, tally, cuts) for part in parts]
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
    is_directed = suggested if directed is None else directed
    once = bool(mirrored.all()) and not is_directed
    futures = client.map(_symmetrize, listed, directed=is_directed, once=once)
    del listed
    client.gather(client.map(len, futures))  # wait, and raise if a block failed
    facts = Report(
        directed=is_directed,
        direction=reason if directed is None else "chosen",
        weighted=columns.weight is not None,
        edge_records=int(ends[-1]) // 2,
        repeats_merged=int(merged.sum() + (0 if is_directed or once else mutual.sum() // 2)),
        weight=weight,
        details={"blocks": len(futures)},
    )
    return tuple(counts.index.tolist()), Blocks(client, futures, len(counts)), facts


def _tally(part: pd.DataFrame, columns: EdgeColumns) -> pd.Series:
    """How often each name is an end, in order of appearance."""
    source, target, _ = checked_columns(part, columns)
    row_by_row = np.arange(2 * len(part)).reshape(2, -1).T.ravel()
    codes, names = pd.factorize(both_ends(source, target).take(row_by_row))
    return pd.Series(np.bincount(codes), names, np.int64)


def _add_tallies(first: pd.Series, second: pd.Series) -> pd.Series:
    if first.empty or second.empty:
        return second if first.empty else first
    return pd.concat([first, second]).groupby(level=0, sort=False, observed=True).sum()


Piece = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows, columns, and weights if any


def _split(
    part: pd.DataFrame, columns: EdgeColumns, tally: pd.Series, cuts: np.ndarray
) -> list[tuple[Piece, ...]]:
    """For each block, the part's arcs out of its rows and into them."""
    source, target, weights = checked_columns(part, columns)
    u, v = (tally.index.get_indexer(end).astype(np.int32) for end in (source, target))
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
    (start, outward), (_, inward), merged = listed
    mutual = outward.astype(bool).multiply(inward.astype(bool)).nnz
    mirrored = mutual == outward.nnz == inward.nnz and equal_up_to_rounding(
        outward.data, inward.data
    )
    return mirrored, mutual - np.count_nonzero(outward.diagonal(start)), merged


def _symmetrize(listed: Listed, directed: bool, once: bool) -> Block:
    (start, outward), (_, inward), _ = listed
    weights = outward + inward
    if once:
        weights.data /= 2
    elif not directed:  # an undirected loop counts once
        rows = np.repeat(np.arange(start, start + weights.shape[0]), np.diff(weights.indptr))
        weights.data[rows == weights.indices] /= 2
    return Block(start, weights)
