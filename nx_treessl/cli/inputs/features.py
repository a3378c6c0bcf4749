"""The features and the prior that the options give."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

import nx_treessl as ts

from ...tables.names import position_of
from ..messages import note_reading, options_spelled
from .files import Files, is_file_name, split_name


def load_features(files: Files, graph: ts.PreparedGraph, without: Hashable) -> dict[Hashable, Any]:
    """For each kind, or for None: names of attributes, a DataFrame or a matrix."""
    typed, whole = files.given("features"), graph.whole
    if typed is None:
        return {}
    if not typed:
        views = [whole.of_kind(kind) for kind in whole.kinds] if graph.kind is not None else [graph]
        names = {v.kind: [n for n in v.attributes if (n, v) != (without, graph)] for v in views}
        if not any(names.values()):
            raise ts.InputError("--features needs a file, since the graph has no other attributes")
        return {kind: own for kind, own in names.items() if own}
    pairs = list(map(split_name, typed))
    if all(kind for kind, _ in pairs) and typed[0] not in graph.attributes:
        return {kind: _from_file(files, whole.of_kind(kind), file, []) for kind, file in pairs}
    if typed[0] in graph.attributes or not is_file_name(typed[0]):
        return {graph.kind: chosen(list(graph.attributes), typed)}
    return {graph.kind: _from_file(files, graph, typed[0], typed[1:])}


def load_prior(files: Files, graph: ts.PreparedGraph, file: str) -> Any:
    table = _table_by_node(files, graph, file)
    exported = table.filter(regex="^score_").rename(columns=lambda name: name[len("score_") :])
    return exported if len(exported.columns) else table


def chosen(
    titles: list[Hashable], typed: Sequence[str], option: str = "features"
) -> list[Hashable]:
    return [titles[position_of(titles, name, option)] for name in typed] or titles


def _from_file(files: Files, graph: ts.PreparedGraph, file: str, columns: list[str]) -> Any:
    if Path(file).suffix.lower() not in (".npz", ".npy"):
        table = _table_by_node(files, graph, file)
        return table[chosen(list(table.columns), columns)]
    from ...files.source import parsed_as

    if columns:
        raise ts.InputError(f"{file} is a matrix, which has no column {columns[0]!r}")
    with parsed_as("a matrix of features"):
        return sp.csr_array(sp.load_npz(file)) if file.lower().endswith("z") else np.load(file)


def _table_by_node(files: Files, graph: ts.PreparedGraph, file: str) -> Any:
    options = files.take("match_by", node_column="id_column")
    with options_spelled(files.args, node_column="--id-column"):
        table = ts.read_table(files.table(file), graph, **options)
    note_reading(file, table.attrs["matched"])
    return table.rename_axis("node")  # which leaves no doubt that these are the ids


def with_texts_embedded(
    features: dict[Hashable, Any], graph: Any, model: str
) -> dict[Hashable, Any]:
    """The same, with a vector in place of each text."""
    import pandas as pd

    from ...tables.formats.inference import infer_format

    found, count = dict(features), 0
    for kind, table in features.items():
        if isinstance(table, list):
            own = graph if kind is None else graph.whole.of_kind(kind)
            nodes = pd.Index(list(own.nodes), name="node", tupleize_cols=False)
            table = pd.DataFrame({name: list(own.attributes[name]) for name in table}, nodes)
            table.attrs["formats"] = own.report.formats or {}
        if not isinstance(table, pd.DataFrame):
            continue
        found[kind], stated = table.copy(), dict(table.attrs.get("formats", {}))
        for name, cells in table.items():
            if infer_format(cells, stated.get(name), name=name).kind == "text":
                found[kind][name], stated[name] = list(ts.embed_text(cells, model)), "vector"
                count += 1
        found[kind].attrs["formats"] = stated
    if not count:
        raise ts.InputError(
            "--text-model does not apply: no column of the features is text; name one with "
            "--column COLUMN=text"
        )
    return found
