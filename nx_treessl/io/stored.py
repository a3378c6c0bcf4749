"""A prepared graph on disk: an Arrow IPC file that is opened memory-mapped.

The format is described in docs/files.md. A later version must still open this one.
"""

import json
from collections.abc import Hashable
from typing import Any

import numpy as np
import pyarrow as pa

from ..convert import convert
from ..graph import LocalEdges, Nodes, PreparedGraph
from ..linalg.csr import Csr
from ..linalg.symmetry import fingerprint
from ..report import Report
from ..runtime.errors import InputError
from .output import writing
from .source import File, Source, Unreadable, parsed_as

VERSION = 1
_VERSION_KEY = b"nx-treessl-graph"


def save_graph(G: Any, path: File, *, weight: Hashable = "weight", overwrite: bool = False) -> None:
    """Save a graph so that `read_graph` opens it at once, without parsing or copying it.

    The file is written whole or not at all, and holds no pickle. Node names and attributes
    may be text, numbers, booleans, None, and tuples, lists and dicts of those.

    Examples
    --------
    >>> ts.save_graph(nx.karate_club_graph(), "karate.treessl")
    >>> ts.read_graph("karate.treessl")
    <PreparedGraph: 34 nodes, 78 edges, undirected>
    """
    graph = convert(G, weight)
    names, attributes, display = graph.node_data
    about = {
        "nodes": len(names) if isinstance(names, range) else _packed(list(names)),
        "attributes": [
            [_packed(title), _packed(list(values))] for title, values in attributes.items()
        ],
        "display": display,
        "report": graph.report.to_dict(),
    }
    arrays = {"about": np.frombuffer(json.dumps(about).encode(), np.uint8)}
    for prefix, matrix in (("", graph.adjacency), ("arc_", graph.arcs)):
        if matrix is not None:
            arrays |= {prefix + name: values for name, values in matrix._asdict().items()}
    cells = {
        name: pa.LargeListArray.from_arrays([0, len(array)], array)
        for name, array in arrays.items()
    }
    table = pa.table(cells, metadata={_VERSION_KEY: str(VERSION)})
    options = pa.ipc.IpcWriteOptions(allow_64bit=True)
    with (
        writing(path, overwrite) as stream,
        pa.ipc.new_file(stream, table.schema, options=options) as out,
    ):
        out.write_table(table)


def open_stored(source: Source) -> PreparedGraph:
    with parsed_as("a saved graph"):
        file = pa.ipc.open_file(pa.memory_map(str(source.path)) if source.path else source.data)
        version = (file.schema.metadata or {}).get(_VERSION_KEY)
        if version is None:
            raise Unreadable("it is an Arrow file that save_graph did not write")
        if int(version) > VERSION:
            raise InputError(f"it has format version {int(version)}; upgrade nx-treessl to open it")
        batch = file.get_batch(0)
        batch.validate(full=True)
        arrays = {name: batch[name].values.to_numpy() for name in batch.schema.names}
        about = json.loads(arrays["about"].tobytes(), object_hook=_unpacked)
        names = range(about["nodes"]) if isinstance(about["nodes"], int) else tuple(about["nodes"])
        attributes = {title: tuple(values) for title, values in about["attributes"]}
        adjacency = _checked(arrays, "", len(names))
        report = _checked_report(about["report"])
        arcs = _checked(arrays, "arc_", len(names)) if report.directed else None
        if not fingerprint(adjacency).symmetric:
            raise ValueError("its weights are not symmetric")
        nodes = Nodes(names, attributes, about["display"] and tuple(about["display"]))
        return PreparedGraph(nodes, LocalEdges(adjacency, arcs), report)


def _checked_report(facts: dict[str, Any]) -> Report:
    required = {"directed": bool, "direction": str, "weighted": bool, "edge_records": int}
    for name, kind in required.items():
        if not isinstance(facts.get(name), kind):
            raise ValueError(f"its report has no valid {name!r}")
    return Report.from_dict(facts)


def _checked(arrays: dict[str, np.ndarray], prefix: str, n: int) -> Csr:
    """Kernels check no bounds, so a damaged file must stop here."""
    matrix = indptr, indices, weights = Csr.of(*(arrays[prefix + name] for name in Csr._fields))
    if (
        len(indptr) != n + 1
        or indptr[0]
        or indptr[-1] != len(indices)
        or (np.diff(indptr) < 0).any()
    ):
        raise ValueError("its rows are out of order")
    if len(indices) and indices.view(np.uint32).max() >= n:
        raise ValueError("an edge leads to no node")
    if len(weights) and not (
        len(weights) == len(indices) and 0 < weights.min() <= weights.max() < np.inf
    ):
        raise ValueError("a weight is not a positive number")
    return matrix


def _packed(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return value if set(map(type, value)) <= {str, int} else list(map(_packed, value))
    if isinstance(value, tuple):
        return {"tuple": _packed(list(value))}
    if isinstance(value, dict):
        return {"dict": _packed([list(pair) for pair in value.items()])}
    raise InputError(f"cannot save {value!r}: a name or attribute of type {type(value).__name__}")


def _unpacked(record: dict[str, Any]) -> Any:
    if record.keys() == {"tuple"}:
        return tuple(record["tuple"])
    return dict(record["dict"]) if record.keys() == {"dict"} else record
