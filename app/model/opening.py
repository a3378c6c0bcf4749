"""From an uploaded file or a sample to a stored piece of work, and from there back to a graph."""

import io
import secrets
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import nx_treessl as ts

from . import commands, store
from .dataset import SEED, Dataset
from .memo import Memo
from .text import loose
from .work import ROWS, Reading, Work

_TABLE_OPTIONS = ("node_column", "missing", "header", "delimiter", "decimal", "sheet", "encoding")
_CLASS_TITLES = {"class", "label", "category", "target", "y"}
_SAMPLE_TRUTH = "class"
_SAMPLE_SEEDS = 2  # for each class

_datasets = Memo(4)


class File(NamedTuple):
    name: str
    data: bytes

    def opened(self) -> io.BytesIO:
        stream = io.BytesIO(self.data)
        stream.name = self.name  # its extension hints at the format, and errors name it
        return stream


class Source(NamedTuple):
    """All that a graph is read from."""

    file: File
    options: Mapping[str, Any]
    node_table: File | None = None
    features: Sequence[str] | None = None  # None: whatever is usual for such a file


class Read(NamedTuple):
    source: Source  # with what was found out about it
    dataset: Dataset


def read(source: Source) -> Read:
    """A table with no edges opens as rows, each joined to those most like it."""
    if source.options.get("format") == ROWS:
        return _read_rows(source)
    try:
        return _read_graph(source)
    except ts.NodeTableError:
        if "format" in source.options:
            raise
    return _read_rows(source)


def _read_rows(source: Source) -> Read:
    options = table_options(source.options)
    rows = ts.read_table(source.file.opened(), **options)
    features = [column for column in source.features or () if column in rows.columns]
    features = features or [column for column in rows.columns if loose(column) not in _CLASS_TITLES]
    if not features:
        raise ts.InputError(
            f"{source.file.name} has neither edges nor columns to compare its rows by. If it holds "
            "labels, open their graph first, and then give it to “Add a labels file”"
        )
    found = Source(source.file, options | {"format": ROWS}, None, features)
    return Read(found, Dataset(ts.similarity_graph(rows[features]), rows))


def _read_graph(source: Source) -> Read:
    nodes = source.node_table.opened() if source.node_table else None
    with warnings.catch_warnings(action="ignore"):  # the import report has them
        dataset = Dataset(ts.read_graph(source.file.opened(), nodes=nodes, **source.options))
    if len(dataset.names("").position_of) < len(dataset.graph):  # such as 7 and "7"
        raise ts.InputError(f"{source.file.name}: two nodes have ids that are written alike")
    features = [column for column in source.features or () if column in dataset.columns]
    return Read(source._replace(features=features), dataset)


def table_options(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in _TABLE_OPTIONS}


def is_rows(work: Work) -> bool:
    return not work.sample and work.reading["options"].get("format") == ROWS


def new_work(source: Source) -> str:
    """Read a file and return the token of its work. Nothing is stored if it cannot be read."""
    found = read(source)
    token = store.new_folder()
    (store.folder(token) / store.UPLOAD).write_bytes(source.file.data)
    settings = {"reading": keep(token, found), "features": found.source.features}
    store.create(token, Work(source.file.name, settings=settings))
    return token


def keep(token: str, found: Read) -> Reading:
    """Put a reading's graph and node table in the work's folder, beside any earlier ones."""
    table, table_file = found.source.node_table, f"node-table-{secrets.token_hex(4)}"
    if table:
        (store.folder(token) / table_file).write_bytes(table.data)
    return Reading(
        options=dict(found.source.options),
        node_table=table.name if table else None,
        node_table_file=table_file if table else None,
        graph_file=_keep_graph(token, found.dataset),
    )


def _keep_graph(token: str, dataset: Dataset) -> str:
    path = store.folder(token) / f"{dataset.key}.treessl"
    ts.save_graph(dataset.graph, path)
    _datasets.get(path, lambda: dataset)
    return path.name


def source_of(token: str, work: Work) -> Source:
    """What a work was last read from."""
    reading, table = work.reading, None
    if reading["node_table"] and reading["node_table_file"]:
        table = _stored(token, reading["node_table_file"], reading["node_table"])
    return Source(_stored(token, store.UPLOAD, work.name), reading["options"], table, work.features)


def _stored(token: str, file: str, name: str) -> File:
    return File(name, (store.folder(token) / Path(file).name).read_bytes())


def dataset_of(token: str, work: Work) -> Dataset:
    path = store.folder(token) / Path(work.reading["graph_file"]).name

    def load() -> Dataset:
        rows = None
        if is_rows(work):
            source = source_of(token, work)
            rows = ts.read_table(source.file.opened(), **table_options(source.options))
        # Not by its path: that would map the file, which Windows then cannot delete.
        return Dataset(
            ts.read_graph(_stored(token, path.name, path.name).opened()), rows, path.stem
        )

    return _datasets.get(path, load)


@cache
def sample(name: str) -> tuple[Work, Dataset]:
    """A sample with the true classes of a few well-chosen nodes. It is stored once it changes."""
    dataset = Dataset(ts.prepare(ts.load_sample(name)))
    graph, truth = dataset.graph, dataset.columns[_SAMPLE_TRUTH]
    chosen = ts.suggest_nodes(graph, {}, _SAMPLE_SEEDS * len(set(truth)), seed=SEED)
    labels = {str(node): str(truth[graph.position(node)]) for node in chosen}
    tables = commands.add_labels(Work(name), labels, "").patch
    features = [column for column in dataset.columns if column != _SAMPLE_TRUTH]
    settings = {"class_columns": [_SAMPLE_TRUTH], "features": features}
    classes, seeds = tables["classes"], tables["seeds"]
    return Work(name, True, classes, seeds, settings=settings, last_class=len(classes)), dataset


def store_sample(name: str) -> str:
    """The token of a new copy of a sample. Its graph is kept, in case a release changes it."""
    (work, dataset), token = sample(name), store.new_folder()
    graph_file = _keep_graph(token, dataset)
    reading = Reading(options={}, node_table=None, node_table_file=None, graph_file=graph_file)
    store.create(token, replace(work, settings={**work.settings, "reading": reading}))
    return token
