"""From uploaded files or a sample to a stored piece of work, and from there back to a graph."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import nx_treessl as ts

from . import commands, earlier, store
from .analysis import FUNCTIONS, READERS
from .controls import with_warnings
from .dataset import SEED, Dataset
from .former import as_it_was_read
from .meaning import with_meanings
from .memo import Memo
from .text import loose
from .upgrade import FORMER_UPLOAD
from .uploads import Call, File, Upload, graph_call, links_and_nodes, needs_kinds, relations
from .work import Reading, StoredUpload, Work

_SAMPLE_SEEDS = 2  # for each class
_SAMPLE_VALUES = 60  # seeds in a sample of numbers, several labels or several kinds

_datasets = Memo(4)


class Read(NamedTuple):
    uploads: list[Upload]  # with what was found out about them
    features: list[str]
    dataset: Dataset
    matched: Sequence[str] = ()
    warnings: Sequence[str] = ()


def read(uploads: Sequence[Upload], work: Work) -> Read:
    """A table with no edges opens as rows, each joined to those most like it, as `work` says."""
    found, warnings = with_warnings(_read, list(uploads), work)
    return found._replace(warnings=warnings)


def _read(uploads: list[Upload], work: Work) -> Read:
    features = work.features
    first, *others = uploads
    if others and not links_and_nodes(uploads)[0]:
        raise ts.InputError("several node tables need a table of links; remove one of them first")
    if others:
        with suppress(ts.NodeTableError):
            return _read_graph(uploads, features)
        # It was given as links, so a row for each account with its shop joins two kinds.
        as_kinds = [replace(k, options={"kinds": {}, **k.options}) for k in uploads]
        return _read_graph(as_kinds, features)
    holds = first.stated_holds
    if holds != "nodes":
        try:
            return _read_graph(
                [replace(first.without("kind", "match_by"), holds="links")], features
            )
        except ts.NodeTableError:
            if holds or "format" in first.options:
                raise
    return _read_rows(replace(first, holds="nodes"), work)


def _read_rows(upload: Upload, work: Work) -> Read:
    table = upload.table().run()
    rows, classes = table.to_pandas(), table.class_columns()
    stated = {title for title, role in upload.roles.items() if role in ("class", "name")}
    usable = [title for title in rows.columns if title not in {*stated, *work.class_columns}]
    features = [k for k in work.features if k in usable] or [k for k in usable if k not in classes]
    if not features:
        raise ts.InputError(
            f"{upload.file.name} has neither edges nor columns to compare its rows by. If it holds "
            "labels, open their graph first, and then give it to “Add a labels file”"
        )
    return Read([upload], features, joined(rows, features, work.by_meaning))


def joined(rows: pd.DataFrame, features: Sequence[str], by_meaning: bool) -> Dataset:
    compared = rows[list(features)]
    return Dataset(ts.similarity_graph(with_meanings(compared) if by_meaning else compared), rows)


def _read_graph(uploads: list[Upload], features: list[str]) -> Read:
    (links, nodes), matched = links_and_nodes(uploads), []
    if nodes and (needs_kinds(uploads) or "kind" in nodes[0].options):
        bare = (
            Call("from_tables", relations(links)) if needs_kinds(uploads) else graph_call(links)
        ).run()
        uploads = [with_kind(k, bare) if k.holds == "nodes" else k for k in uploads]
        if needs_kinds(uploads):  # else the graph's own report says
            matched = [_matched(table, bare) for table in links_and_nodes(uploads)[1]]
    dataset = Dataset(graph_call(uploads).run())
    if len(dataset.names("").position_of) < len(dataset.graph):  # such as 7 and "7"
        raise ts.InputError(f"{links[0].file.name}: two nodes have ids that are written alike")
    return Read(uploads, features, dataset, matched)


def _matched(nodes: Upload, linked: ts.PreparedGraph) -> str:
    said = "no row matched a linked node"
    with suppress(ts.InputError):
        said = nodes.table().run().to_pandas(linked.of_kind(nodes.options["kind"])).attrs["matched"]
    return f"{nodes.file.name}: {said}"


def with_kind(nodes: Upload, graph: ts.PreparedGraph) -> Upload:
    """A node table with the kind that it matches best. Where ids are alike, its titles tell."""
    if nodes.options.get("kind") in list(map(str, graph.kinds)):
        return nodes
    if not graph.kinds:
        return nodes.without("kind")
    table = nodes.table().run()

    def fit(kind: str) -> tuple[bool, bool, bool, int]:
        matched, word = 0, loose(str(kind))
        with suppress(ts.InputError):
            matched = len(table.to_pandas(graph.of_kind(kind)))
        return matched > 0, word in loose(nodes.file.name), word in loose(table.names[0]), matched

    return replace(nodes, options={**nodes.options, "kind": max(map(str, graph.kinds), key=fit)})


def is_rows(work: Work) -> bool:
    return not work.sample and all(k["holds"] == "nodes" for k in work.reading["uploads"])


def new_work(upload: Upload) -> str:
    """Read a file and return the token of its work. Nothing is stored if it cannot be read."""
    found = read([upload], Work(upload.file.name))
    token = store.new_folder()
    settings = {"reading": keep(token, found), "features": found.features}
    store.create(token, Work(upload.file.name, settings=settings))
    if upload.file.origin:
        earlier.remember(upload.file.origin, token)
    return token


def keep(token: str, found: Read) -> Reading:
    """Put a reading's graph and new uploads in the work's folder, beside any earlier ones."""
    uploads = []
    for upload in found.uploads:
        name, data, stored_as, _ = upload.file
        if not (store.folder(token) / stored_as).is_file():
            stored_as = f"upload-{secrets.token_hex(4)}"
            (store.folder(token) / stored_as).write_bytes(data)
        options = dict(upload.options)
        uploads.append(StoredUpload(name=name, file=stored_as, holds=upload.holds, options=options))
    graph_file = keep_graph(token, found.dataset)
    warnings, matched = list(found.warnings), list(found.matched)
    return Reading(uploads=uploads, graph_file=graph_file, warnings=warnings, matched=matched)


def keep_graph(token: str, dataset: Dataset) -> str:
    path = store.folder(token) / f"{dataset.key}.treessl"
    ts.save_graph(dataset.graph, path)
    _datasets.get(path, lambda: dataset)
    return path.name


def uploads_of(token: str, work: Work) -> list[Upload]:
    """What a work was last read from."""
    return _uploads(token, work, dataset_of(token, work).graph)


def _uploads(token: str, work: Work, graph: ts.PreparedGraph) -> list[Upload]:
    uploads = []
    for known in work.reading["uploads"]:
        upload = Upload(
            _stored(token, known["file"], known["name"]), known["holds"], known["options"]
        )
        is_former = known["file"] == FORMER_UPLOAD
        uploads.append(_settled(upload, graph) if is_former else upload)
    return uploads


def _settled(former: Upload, graph: ts.PreparedGraph) -> Upload:
    """It is stored anew with the next reading, which then states all its options."""
    return replace(as_it_was_read(former, graph), file=former.file._replace(stored_as=""))


def _stored(token: str, file: str, name: str) -> File:
    return File(name, (store.folder(token) / Path(file).name).read_bytes(), file)


def dataset_of(token: str, work: Work) -> Dataset:
    path = store.folder(token) / Path(work.reading["graph_file"]).name

    def load() -> Dataset:
        # Not by its path: that would map the file, which Windows then cannot delete.
        graph = ts.read_graph(_stored(token, path.name, path.name).opened())
        rows = _rows_of(graph, *_uploads(token, work, graph)) if is_rows(work) else None
        return Dataset(graph, rows, path.stem)

    return _datasets.get(path, load)


def _rows_of(graph: ts.PreparedGraph, upload: Upload) -> pd.DataFrame:
    """The table behind a stored graph of rows, under the ids that its seeds know them by.

    A later release may read the upload otherwise. The columns in the graph then have to do.
    """
    rows = pd.DataFrame(dict(graph.attributes))
    with suppress(ts.InputError):
        read_now = with_warnings(upload.table().run().to_pandas)[0]
        if len(read_now) == len(graph):
            lacking = {k: rows[k].to_numpy() for k in rows.columns if k not in read_now.columns}
            rows = read_now.assign(**lacking)
    return rows.set_axis(pd.Index(list(graph.nodes), object, name=rows.index.name))


@cache
def sample(name: str) -> tuple[Work, Dataset]:
    """A sample with the true answers at a few well-chosen nodes. It is stored once it changes."""
    G = ts.load_sample(name)
    whole, target = ts.prepare(G), G.graph["target"]
    job = {run.__name__: job for job, run in FUNCTIONS.items()}.get(G.graph["task"], "classes")
    graph = next((k for k in map(whole.of_kind, whole.kinds) if target in k.attributes), whole)
    truth = READERS[job](dict(zip(graph, graph.attributes[target], strict=True)), graph)
    is_plain = job == "classes" and graph is whole
    count = _SAMPLE_SEEDS * len(set(truth.values())) if is_plain else _SAMPLE_VALUES
    chosen = ts.suggest_nodes(graph, {}, count, seed=SEED)
    ids = map(str, whole.names(graph.rows[graph.positions(chosen)]))
    seeds = dict(zip(ids, map(truth.get, chosen), strict=True))
    features = [column for column in whole.attributes if column != target]
    work = Work(name, True, settings={"job": job, "class_columns": [target], "features": features})
    work = work.after(commands.add_labels(work, seeds, ""))
    return replace(work, undo=(), revision=0), Dataset(whole)


def store_sample(name: str) -> str:
    """The token of a new copy of a sample. Its graph is kept, in case a release changes it."""
    (work, dataset), token = sample(name), store.new_folder()
    reading = Reading(uploads=[], graph_file=keep_graph(token, dataset), warnings=[])
    store.create(token, replace(work, settings={**work.settings, "reading": reading}))
    return token
