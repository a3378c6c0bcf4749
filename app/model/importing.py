"""What a session does with the files that its graph is read from. A refused one changes nothing."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import nx_treessl as ts

from . import commands, earlier, opening, seeding, store
from .analysis import Analysis
from .draft import Draft
from .renaming import renamed_nodes
from .session import Session
from .uploads import ROWS, File, Upload
from .work import Change, Work


def open_file(session: Session, file: File, options: Mapping[str, Any]) -> None:
    """Start a new piece of work. The one that was open stays as it is."""
    upload = Upload(file, "", options)
    with session.drafting(Draft("graph", upload)):
        token = opening.new_work(upload)
    session.open(token)
    session.tell(f"Opened {file.name}.")
    _apply_roles(session, upload)


def open_path(session: Session, path: Path) -> None:
    """Resume the work on a file, or start it. If the file has changed, it is read again."""
    file = File(path.name, path.read_bytes(), origin=path)
    if not (found := earlier.opened_by(path)):
        open_file(session, file, {})
        return
    session.open(found[0].token)
    first, *others = session.uploads()
    if first.file.name == file.name and first.file.data != file.data:
        said = f"Read {file.name}, which has changed."
        _try(session, [replace(first, file=file), *others], 0, said)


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
    _apply_roles(session, uploads[at])


def remove_table(session: Session, stored_as: str) -> None:
    uploads = session.uploads()
    stored = [upload["file"] for upload in session.analyse().work.reading["uploads"]]
    if stored_as in stored and len(stored) > 1:
        gone = uploads.pop(stored.index(stored_as))
        if len(uploads) == 1 and uploads[0].holds == "nodes":  # its cells might pass for edges
            uploads = [replace(uploads[0], options={**uploads[0].options, "format": ROWS})]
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


def _apply_roles(session: Session, upload: Upload) -> None:
    """Use the columns that the person has said hold the classes, or the names."""
    said, work = [session.notice], session.analyse().work
    for column, role in upload.roles.items():
        if role == "class" and column not in work.class_columns:
            seeding.take_column(session, column, {})
            said.append(session.notice)
        elif role == "name":
            session.do(commands.name_nodes_by, column)
    session.tell(" ".join(said))


def _use(session: Session, uploads: Sequence[Upload], said: str) -> None:
    """The ticks stay, and so do the seeds: under their new ids, and as their columns now are."""
    before = session.analyse()
    work = before.work
    found = opening.read(uploads, work)
    reading = opening.keep(session.stored_token(), found)
    renamed = renamed_nodes(before.dataset, found.dataset, work)

    def switch(work: Work) -> Change:
        return commands.use_reading(work, reading, found.features, renamed, said)

    def follow(column: str, work: Work) -> Change:
        old = {renamed.get(k, k): known for k, known in _column(before, column).items()}
        new = _column(Analysis(work, found.dataset), column)
        return commands.follow_column(work, old, new) if new else Change("", {})

    session.do(commands.in_turn, switch, *(partial(follow, k) for k in work.class_columns))


def _column(analysis: Analysis, column: str) -> dict[str, Any]:
    with suppress(ts.InputError):  # it has gone, or holds no labels now
        return seeding.column_labels(analysis, column, {})
    return {}
