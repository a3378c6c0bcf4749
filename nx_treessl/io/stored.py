"""A prepared graph on disk: an Arrow IPC file that is opened memory-mapped.

The format is described in docs/formats.md. A later version must still open this one.
"""

import json
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import scipy.sparse as sp

from ..convert import convert
from ..files.source import File, Source, Unreadable, parsed_as
from ..graph import EdgeRecords, LocalEdges, Nodes, PreparedGraph
from ..kinds.names import NodesByKind, count_of_kind
from ..kinds.relation import Relation
from ..linalg.csr import Csr
from ..linalg.symmetry import fingerprint
from ..report import Report
from ..runtime.errors import InputError
from .documents.declared import DeclaredText
from .output import writing

VERSION = 3
_VERSION_KEY = b"nx-treessl-graph"


def save_graph(G: Any, path: File, *, weight: Hashable = "weight", overwrite: bool = False) -> None:
    """Save a graph so that `read_graph` opens it at once, without parsing or copying it.

    The file is written whole or not at all, and holds no pickle. Node names and attributes
    may be text, numbers, booleans, None, and tuples, lists and dicts of those.

    Parameters
    ----------
    G : PreparedGraph, NetworkX graph, SciPy sparse array or pandas DataFrame
        The graph, which is saved with its attributes, kinds, positions and parallel edges.
    path : path or binary file
        Where to write it.
    weight : str or None
        As for `prepare`.
    overwrite : bool
        Replace the file even if this process has read it.

    See Also
    --------
    read_graph : Opens it.

    Examples
    --------
    >>> ts.save_graph(nx.karate_club_graph(), "karate.treessl")
    >>> ts.read_graph("karate.treessl")
    <PreparedGraph: 34 nodes, 78 edges, undirected>
    """
    graph = convert(G, weight).whole
    names, attributes, display, drawing = graph.node_data
    about = {
        "nodes": len(names) if graph.kinds else _packed_names(names),
        "kinds": [
            [_packed(kind), _packed_names(graph.of_kind(kind).nodes)] for kind in graph.kinds
        ],
        "relations": [
            _packed([r.name, r.source, r.target, r.directed]) for r in graph.stated_relations
        ],
        "attributes": [
            [_packed(title), _packed(list(values))] for title, values in attributes.items()
        ],
        "display": display,
        "drawing": {name: _packed(list(values)) for name, values in drawing.items()},
        "report": graph.report.to_dict(),
    }
    arrays = {"about": _as_json(about)} | (_record_arrays(graph.records()) if graph.records else {})
    if graph.kind_index is not None:
        arrays["kind_index"] = graph.kind_index
    matrices = {"": graph.adjacency, "arc_": graph.arcs}
    for at, relation in enumerate(graph.stated_relations):
        matrices[f"relation_{at}_"] = Csr.from_scipy(relation.matrix)
    for prefix, matrix in matrices.items():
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


def _packed_names(names: Sequence[Hashable]) -> Any:
    return len(names) if isinstance(names, range) else _packed(list(names))


def _unpacked_names(names: Any) -> Sequence[Hashable]:
    return range(names) if isinstance(names, int) else tuple(names)


def _as_json(value: Any) -> np.ndarray:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def _record_arrays(records: EdgeRecords) -> dict[str, np.ndarray]:
    # Only exports use these attributes, and they would write a date, say, as text too.
    attributes = [
        [_packed(title, str), _packed(list(values), str)]
        for title, values in records.attributes.items()
    ]
    arrays = {
        "edge_source": records.source.astype(np.int32),
        "edge_target": records.target.astype(np.int32),
        "edge_weights": records.weights,
        "edge_directed": None if records.directed is None else records.directed.view(np.uint8),
        "edge_attributes": _as_json(attributes),
    }
    return {name: array for name, array in arrays.items() if array is not None}


def _records(arrays: dict[str, np.ndarray], n: int) -> EdgeRecords:
    """Decoded and checked only when an export asks, so that the graph opens at once."""
    with parsed_as("a saved graph"):
        attributes = dict(json.loads(arrays["edge_attributes"].tobytes(), object_hook=_unpacked))
        source, target = arrays["edge_source"], arrays["edge_target"]
        weights, directed = arrays.get("edge_weights"), arrays.get("edge_directed")
        columns = (target, weights, directed, *attributes.values())
        if any(column is not None and len(column) != len(source) for column in columns):
            raise ValueError("its edges' columns differ in length")
        if any(((end < 0) | (end >= n)).any() for end in (source, target)):
            raise ValueError("an edge leads to no node")
        return EdgeRecords(
            source, target, weights, attributes, None if directed is None else directed > 0
        )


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
        names = _unpacked_names(about["nodes"])
        if about.get("kinds"):
            names = _checked_kinds(about["kinds"], arrays["kind_index"])
        attributes = {title: tuple(values) for title, values in about["attributes"]}
        adjacency = _checked(arrays, "", len(names), len(names))
        report = _checked_report(about["report"])
        arcs = _checked(arrays, "arc_", len(names), len(names)) if report.directed else None
        if not fingerprint(adjacency).symmetric:
            raise ValueError("its weights are not symmetric")
        display, drawing = about["display"] and tuple(about["display"]), about.get("drawing", {})
        if any(
            len(c) != len(names)
            for c in (*attributes.values(), *drawing.values(), display or names)
        ):
            raise ValueError("an attribute has too few or too many values")
        listed = {name: array for name, array in arrays.items() if name.startswith("edge_")}
        records = partial(_records, listed, len(names)) if listed else None
        nodes = Nodes(names, attributes, display, drawing)
        relations = [
            _checked_relation(arrays, f"relation_{at}_", names, facts)
            for at, facts in enumerate(about.get("relations", ()))
        ]
        return PreparedGraph(nodes, LocalEdges(adjacency, arcs), report, records, relations)


def _checked_kinds(kinds: list[Any], kind_index: np.ndarray) -> NodesByKind:
    ids = {kind: _unpacked_names(names) for kind, names in kinds}
    if np.bincount(kind_index, minlength=len(ids)).tolist() != list(map(len, ids.values())):
        raise ValueError("a kind has too few or too many ids")
    return NodesByKind(ids, kind_index)


def _checked_relation(
    arrays: dict[str, np.ndarray], prefix: str, names: Sequence[Hashable], facts: list[Any]
) -> Relation:
    name, source, target, directed = facts
    shape = count_of_kind(names, source), count_of_kind(names, target)
    rows = _checked(arrays, prefix, *shape)
    indptr = rows.indptr.astype(np.int32) if len(rows.indices) < 2**31 else rows.indptr
    matrix = sp.csr_array((rows.values(), rows.indices, indptr), shape)
    return Relation(str(name), source, target, matrix, bool(directed))


def _checked_report(facts: dict[str, Any]) -> Report:
    required = {"directed": bool, "direction": str, "weighted": bool, "edge_records": int}
    for name, kind in required.items():
        if not isinstance(facts.get(name), kind):
            raise ValueError(f"its report has no valid {name!r}")
    return Report.from_dict(facts)


def _checked(arrays: dict[str, np.ndarray], prefix: str, n: int, n_columns: int) -> Csr:
    """Kernels check no bounds, so a damaged file must stop here."""
    matrix = indptr, indices, weights = Csr.of(*(arrays[prefix + name] for name in Csr._fields))
    if (
        len(indptr) != n + 1
        or indptr[0]
        or indptr[-1] != len(indices)
        or (np.diff(indptr) < 0).any()
    ):
        raise ValueError("its rows are out of order")
    if len(indices) and indices.view(np.uint32).max() >= n_columns:
        raise ValueError("an edge leads to no node")
    if len(weights) and not (
        len(weights) == len(indices) and 0 < weights.min() <= weights.max() < np.inf
    ):
        raise ValueError("a weight is not a positive number")
    return matrix


def _refuse(value: Any) -> Any:
    raise InputError(f"cannot save {value!r}: a name or attribute of type {type(value).__name__}")


def _packed(value: Any, other: Callable[[Any], Any] = _refuse) -> Any:
    """`value` as JSON can hold it; `other` gets whatever is of another type."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, DeclaredText):
        return {"declared": [value, value.xml_type]}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        is_plain = set(map(type, value)) <= {str, int, float, type(None)}
        return value if is_plain else [_packed(item, other) for item in value]
    if isinstance(value, tuple):
        return {"tuple": _packed(list(value), other)}
    if isinstance(value, dict):
        return {"dict": _packed([list(pair) for pair in value.items()], other)}
    return other(value)


def _unpacked(record: dict[str, Any]) -> Any:
    if record.keys() == {"tuple"}:
        return tuple(record["tuple"])
    if record.keys() == {"declared"}:
        return DeclaredText.of(*record["declared"])
    return dict(record["dict"]) if record.keys() == {"dict"} else record
