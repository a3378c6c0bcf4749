"""Sparse matrix files: Matrix Market, with nodes from 1, and SciPy's npz, from 0."""

import io
import re
import zipfile
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..convert.edge_list import EdgeList
from ..convert.sparse import biadjacency_edges
from ..files.limits import check_unpacked, numbered_nodes
from ..files.source import Source, Unreadable, parsed_as
from ..graph import Nodes
from ..report import Report
from ..runtime.errors import InputError, Option
from ..tables.options import Options

_NOT_NUMERIC = re.compile(rb"[^0-9eE+\-.\s]\S{0,20}")


def read_matrix_market(source: Source, options: Options) -> EdgeList:
    from scipy.io import mminfo, mmread

    # Some collections write the banner with one percent sign.
    data = re.sub(rb"(?i)^\s*%+ ?MatrixMarket", b"%%MatrixMarket", source.utf8, count=1)
    data = (data if b"\n" in data else data.replace(b"\r", b"\n")).rstrip() + b"\n"
    # SciPy stops at the first odd character of a number, and so would read 1,5 as 1.
    data = re.sub(rb"(?i)^([^\n]* )integer", rb"\1real", data, count=1)
    body = re.match(rb"(?:\s*%[^\n]*)*+", data).end()  # type: ignore[union-attr]
    if odd := _NOT_NUMERIC.search(data, body):
        line = data.count(b"\n", 0, odd.start()) + 1
        raise InputError(
            f"line {line} has {odd[0].decode(errors='replace')!r} where a number belongs"
        )
    with parsed_as("Matrix Market"):
        rows, columns, entries, _, _, symmetry = mminfo(io.BytesIO(data))
        names = _names((rows, columns), 1, options)
        if entries > len(data):
            raise Unreadable(f"it is cut off: it declares {entries:,} entries")
        matrix = sp.coo_array(mmread(io.BytesIO(data), spmatrix=False))
    if symmetry != "symmetric" or options.bipartite:
        return _edges(names, matrix, options)
    edges = _edges(names, sp.tril(matrix), options)
    edges.directed, edges.layout = False, "table"
    return edges


def read_npz(source: Source, options: Options) -> EdgeList:
    with parsed_as("a sparse matrix from scipy.sparse.save_npz"):
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            check_unpacked(sum(entry.file_size for entry in archive.infolist()), source.size)
        with np.load(io.BytesIO(source.data), allow_pickle=False) as arrays:
            names = _names(tuple(arrays["shape"].tolist()), 0, options)
        matrix = sp.load_npz(io.BytesIO(source.data))  # refuses pickles too
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
        return _edges(names, matrix.tocoo(), options)


def _names(shape: tuple[int, ...], first: int, options: Options) -> tuple[str, ...]:
    if len(shape) != 2 or not all(shape) or (shape[0] != shape[1] and not options.bipartite):
        raise InputError(
            f"an adjacency matrix must be square and not empty, but its shape is {shape}; if its "
            "rows are one kind of node and its columns another, set ",
            Option("bipartite"),
            " to True",
        )
    return numbered_nodes(max(shape), first)


def _edges(names: tuple[str, ...], matrix: Any, options: Options) -> EdgeList:
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"weights must be real numbers, not {matrix.dtype}")
    weights = (matrix.data != 0 if options.weight is None else matrix.data).astype(np.float64)
    report = Report(weighted=bool((weights != 1).any()))
    if options.bipartite:
        return biadjacency_edges(names, matrix, weights, report)
    return EdgeList(Nodes(names), matrix.row, matrix.col, weights, layout="matrix", report=report)
