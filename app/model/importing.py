"""What a session does with files, columns and pasted text. A refused one changes nothing."""

import io
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nx_treessl as ts

from . import commands, earlier, opening, store
from .opening import File, Source
from .pasting import read_pasted
from .session import Refusal, Session
from .text import counted, first_few
from .work import Change, Reading, Work


@contextmanager
def _refusal_kept(session: Session, refusal: Refusal) -> Iterator[None]:
    """Hold on to a refused file, so that it can be read again with other options."""
    try:
        yield
    except ts.InputError as error:
        session.refusal = refusal._replace(asked=error.options, columns=_titles(refusal))
        raise
    session.refusal = None


def _titles(refusal: Refusal) -> list[str]:
    """A refused table's columns, to choose from."""
    try:
        rows = ts.read_table(refusal.file.opened(), **opening.table_options(refusal.options))
    except ts.InputError:
        return []
    return [str(title) for title in (rows.index.name, *rows.columns) if title is not None]


def open_file(session: Session, file: File, options: Mapping[str, Any]) -> None:
    """Start a new piece of work. The one that was open stays as it is."""
    with _refusal_kept(session, Refusal("graph", file, options)):
        token = opening.new_work(Source(file, options))
    session.open(token)
    session.tell(f"Opened {file.name}.")


def open_path(session: Session, path: Path) -> None:
    """Resume the work on a file, or start it."""
    if found := earlier.opened_by(path):
        session.open(found[0].token)
        return
    open_file(session, File(path.name, path.read_bytes()), {})
    earlier.remember(path, session.stored_token())


def read_again(session: Session, options: Mapping[str, Any]) -> None:
    source = _source(session)
    _use(session, source._replace(options=options), f"Read {source.file.name} again.")


def add_node_table(session: Session, table: File, options: Mapping[str, Any]) -> None:
    source = _source(session)
    joined = source._replace(node_table=table, options={**source.options, **options})
    with _refusal_kept(session, Refusal("nodes", table, options)):
        _use(session, joined, f"Added the node table {table.name}.")


def remove_node_table(session: Session) -> None:
    source = _source(session)
    options = {k: v for k, v in source.options.items() if k not in ("node_column", "match_by")}
    _use(session, source._replace(node_table=None, options=options), "Removed the node table.")


def _source(session: Session) -> Source:
    return opening.source_of(session.stored_token(), session.analyse().work)


def _use(session: Session, source: Source, said: str) -> None:
    found = opening.read(source)
    reading = opening.keep(session.stored_token(), found)
    session.do(commands.use_reading, reading, found.source.features, said)


def learn_from(session: Session, columns: Sequence[str]) -> None:
    session.do(commands.learn_from, columns, _rejoined(session, columns))


def _rejoined(session: Session, columns: Sequence[str]) -> Reading | None:
    """If the work is a table of rows, its graph when they are compared by these columns."""
    work = session.analyse().work
    if not opening.is_rows(work) or list(columns) == work.features:
        return None
    if not columns:
        raise ts.InputError("rows are joined by the columns that they learn from, so one must stay")
    found = opening.read(_source(session)._replace(features=columns))
    return opening.keep(session.stored_token(), found)


def add_labels_file(session: Session, file: File, options: Mapping[str, Any]) -> None:
    with _refusal_kept(session, Refusal("labels", file, options)):
        labels, absent = _read_labels(session, file, options)
    session.do(commands.add_labels, labels, file.name)
    if absent:
        left_out = f"Left out {counted(len(absent), 'row')} for nodes that are not in the graph"
        session.tell(f"{session.notice} {left_out}: {first_few(absent)}")


def take_column(session: Session, column: str, options: Mapping[str, Any]) -> None:
    """Take labels from a column of the nodes, with the same checks as a labels file."""
    analysis, stream = session.analyse(), io.BytesIO()
    if column not in analysis.dataset.columns:
        raise ts.InputError(f"the nodes no longer have the column “{column}”")
    values = dict(zip(analysis.names.ids, analysis.dataset.columns[column], strict=True))
    ts.write_labels(values, stream, format="csv")
    file = File(f"the column “{column}”", stream.getvalue())
    known = {"node_column": 1, "class_column": 2, "header": True, "match_by": "id"}
    with _refusal_kept(session, Refusal("column", File(column, b""), options)):
        labels, _ = _read_labels(session, file, {**options, **known})
    others = [other for other in analysis.work.features if other != column]
    session.do(commands.add_column_labels, labels, column, _rejoined(session, others))


def _read_labels(
    session: Session, file: File, options: Mapping[str, Any]
) -> tuple[dict[str, str], list[str]]:
    with warnings.catch_warnings(action="ignore", category=ts.AbsentNodesWarning):
        labels = ts.read_labels(file.opened(), session.analyse().graph, **options)
    return {str(node): name for node, name in labels.items()}, labels.absent


def paste(session: Session, text: str, replace: bool = False, column: int | None = None) -> None:
    """Take the good lines. The others stay on the screen, each with its reason."""
    names = session.analyse().names

    def command(work: Work) -> Change:
        session.pasted = read_pasted(text, names, work, replace=replace, column=column)
        return commands.add_labels(work, session.pasted.labels, "the pasted text")

    session.do(command)
    session.pastes += 1
    if session.pasted and (refused := len(session.pasted.refused)):
        session.tell(f"{session.notice} Refused {counted(refused, 'line')}.")


def delete(session: Session, token: str) -> None:
    store.delete(token)
    session.open(None)
    session.tell("That work has been deleted.")


# How to read a refused thing again, by its role.
RETRIES: dict[str, Callable[[Session, File, Mapping[str, Any]], None]] = {
    "graph": open_file,
    "nodes": add_node_table,
    "labels": add_labels_file,
    "column": lambda session, column, options: take_column(session, column.name, options),
}
