"""What a session does with the files that its graph is read from. A refused one changes nothing."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

import nx_treessl as ts

from . import commands, earlier, opening, seeding, store
from .analysis import Analysis
from .dataset import Dataset
from .draft import Draft
from .session import Session
from .uploads import File, Upload
from .work import NODE_TABLES, Change, Work


def open_file(session: Session, file: File, options: Mapping[str, Any]) -> None:
    """Start a new piece of work. The one that was open stays as it is."""
    upload = Upload(file, "", options)
    with session.drafting(Draft("graph", upload)):
        token = opening.new_work(upload)
    session.open(token)
    session.tell(f"Opened {file.name}.")
    _take_stated_classes(session, upload)


def open_path(session: Session, path: Path) -> None:
    """Resume the work on a file, or start it. If the file has changed, it is read again."""
    file = File(path.name, path.read_bytes(), origin=path)
    if not (found := earlier.opened_by(path)):
        open_file(session, file, {})
        return
    session.open(found[0].token)
    first, *others = session.uploads()
    if first.file.name == file.name and first.file.data != file.data:
        _try(
            session,
            [replace(first, file=file), *others],
            0,
            f"Read {file.name}, which has changed.",
        )


def edit(session: Session, at: int) -> None:
    """Show the form for one of the work's uploads."""
    if at < len(uploads := session.uploads()):
        session.draft = Draft.among(uploads, at)


def add_table(session: Session, file: File, holds: str) -> None:
    """A node table takes the place of the one for the same kind of node."""
    upload, uploads = Upload(file, holds, {}), session.uploads()
    if holds == "nodes":
        with suppress(ts.InputError):  # reading it will say why
            upload = opening.with_kind(upload, session.analyse().graph)
        for at, old in enumerate(uploads):
            if old.holds == holds and old.options.get("kind") in (None, upload.options.get("kind")):
                uploads[at] = upload
                return _try(session, uploads, at, f"Replaced {old.file.name} with {file.name}.")
    return _try(session, [*uploads, upload], len(uploads), f"Added the table {file.name}.")


def _try(session: Session, uploads: Sequence[Upload], at: int, said: str) -> None:
    """If they are refused, the form is for the one that the error names, or else the one `at`."""
    try:
        _use(session, uploads, said)
    except ts.InputError as error:
        named = [k for k, upload in enumerate(uploads) if str(error).startswith(upload.file.name)]
        session.draft = Draft.among(uploads, named[0] if named and at not in named else at)
        session.draft.error = error
        raise
    session.draft = None
    _take_stated_classes(session, uploads[at])


def remove_table(session: Session, stored_as: str) -> None:
    uploads = session.uploads()
    stored = [upload["file"] for upload in session.analyse().work.reading["uploads"]]
    if stored_as in stored and len(stored) > 1:
        gone = uploads.pop(stored.index(stored_as))
        _try(session, uploads, 0, f"Removed the table {gone.file.name}.")


def read_draft(session: Session, options: Mapping[str, Any]) -> None:
    """Read the file that waits, with what the person has said and these `options`."""
    if (draft := session.draft) is None:
        return  # a second press, after the form has gone
    draft.set(options)
    upload = draft.upload
    if draft.purpose == "graph":
        open_file(session, upload.file, upload.options)
    elif draft.purpose == "labels":
        seeding.add_labels_file(session, upload.file, upload.options)
    elif draft.purpose == "column":
        seeding.take_column(session, upload.file.name, upload.options)
    else:
        upload = replace(upload, holds=upload.stated_holds or upload.holds)
        uploads = [*draft.before, upload, *draft.after]
        _try(session, uploads, len(draft.before), f"Read {upload.file.name}.")


def delete(session: Session, token: str) -> None:
    store.delete(token)
    session.open(None)
    session.tell("That work has been deleted.")


def _take_stated_classes(session: Session, upload: Upload) -> None:
    said, taken = session.notice, session.analyse().work.class_columns
    for column in (k for k, role in upload.roles.items() if role == "class" and k not in taken):
        seeding.take_column(session, column, {})
        session.tell(f"{said} {session.notice}")


def _use(session: Session, uploads: Sequence[Upload], said: str) -> None:
    """The ticks stay, and so do the seeds: under their new ids, and as their columns now are."""
    before = session.analyse()
    work = before.work
    found = opening.read(uploads, work.features, work.by_meaning)
    reading, renamed = opening.keep(session.stored_token(), found), _renamed(before, found.dataset)

    def switch(work: Work) -> Change:
        features = [column for column in found.features if column not in work.class_columns]
        return commands.use_reading(work, reading, features, renamed, said)

    def follow(column: str, work: Work) -> Change:
        old = {renamed.get(k, k): known for k, known in _column(before, column).items()}
        new = _column(Analysis(work, found.dataset), column)
        return commands.follow_column(work, old, new) if new else Change("", {})

    session.do(commands.in_turn, switch, *(partial(follow, k) for k in work.class_columns))


def _column(analysis: Analysis, column: str) -> dict[str, Any]:
    with suppress(ts.InputError):  # it has gone, or holds no labels now
        return seeding.column_labels(analysis, column, {})
    return {}


def _renamed(before: Analysis, dataset: Dataset) -> dict[str, str]:
    """Old id → new, where a second table turns the node "17" into "account 17", or the reverse."""
    old, graph, names = before.graph, dataset.graph, dataset.names("")
    if _are_the_same_rows(before.dataset, dataset):
        return {k: new for k, new in zip(before.names.ids, names.ids, strict=True) if k != new}
    used = set().union(*(getattr(before.work, table) for table in NODE_TABLES))
    lost = (used - names.position_of.keys()) & before.names.position_of.keys()
    at = before.names.position_of
    own_ids = {k: str(cast(Any, old.nodes[at[k]])[1]) if old.kinds else k for k in lost}

    def found_with(prefix: str) -> dict[str, str]:
        return {k: prefix + own for k, own in own_ids.items() if prefix + own in names.position_of}

    prefixes = [f"{kind} " for kind in graph.kinds if kind not in old.kinds]
    by_kind = sorted(map(found_with, prefixes if graph.kinds else [""]), key=len, reverse=True)
    return dict(ChainMap(*by_kind))  # an id that several kinds have goes with most of the seeds


def _are_the_same_rows(old: Dataset, new: Dataset) -> bool:
    """Perhaps under other ids."""
    if old.rows is None or new.rows is None:
        return False
    shared = [title for title in old.columns if title in new.columns]
    return bool(shared) and all(old.columns[title] == new.columns[title] for title in shared)
