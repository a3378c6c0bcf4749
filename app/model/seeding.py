"""Seeds in bulk, from a file, a column or pasted text; and the columns that are learnt from."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import nx_treessl as ts

from . import commands, opening
from .analysis import READERS, Analysis
from .controls import with_warnings
from .draft import Draft
from .labelling import plain_number
from .session import Refused, Session
from .text import counted, first_few, seed_text, tidy
from .uploads import File, Upload
from .work import Reading

_Pasted = tuple[dict[str, Any], list[Refused], list[str]]  # seeds, refused lines and remarks


def add_labels_file(session: Session, file: File, options: Mapping[str, Any]) -> None:
    analysis = session.analyse()
    with session.drafting(Draft("labels", Upload(file, "", options))):
        labels, remarks = _read(analysis, file.opened(), options)
    session.do(commands.add_labels, labels, file.name)
    session.tell(" ".join([session.notice, *remarks]))


def _read(
    analysis: Analysis, source: Any, options: Mapping[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """The seeds in a table, and what the person should know of it."""
    read = READERS[analysis.job]
    found, remarks = with_warnings(lambda: read(source, analysis.asked, **options))
    if absent := [str(name) for name in found.absent]:
        rows = counted(len(absent), "row")
        remarks.append(f"Left out {rows} for nodes that are not in the graph: {first_few(absent)}")
    if found.unlabelled:
        remarks.insert(0, f"Passed over {counted(found.unlabelled, 'row')} with nothing given.")
    return _by_id(analysis, found), remarks


def take_column(session: Session, column: str, options: Mapping[str, Any]) -> None:
    analysis = session.analyse()
    with session.drafting(Draft("column", Upload(File(column, b""), "", options))):
        labels = column_labels(analysis, column, options)
    others = [other for other in analysis.work.features if other != column]
    reading = _rejoined(session, others, analysis.work.by_meaning)
    session.do(commands.add_column_labels, labels, column, reading)


def column_labels(analysis: Analysis, column: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """The seeds in a column of the nodes, with the same checks as a file's."""
    if column not in analysis.dataset.columns:
        raise ts.InputError(f"the nodes no longer have the column “{column}”")
    cells, asked = analysis.dataset.columns[column], analysis.asked
    by_node = dict(zip(asked.nodes, map(cells.__getitem__, asked.rows.tolist()), strict=True))
    return _read(analysis, by_node, options)[0]


def paste(session: Session, text: str, replace: bool = False, column: int | None = None) -> None:
    """A seed takes the place of an earlier one only with `replace`."""
    analysis = session.analyse()
    read = _pasted_table if analysis.job == "labels" else _pasted_lines
    labels, refused, remarks = read(analysis, text, replace, column)
    session.do(commands.add_labels, labels, "the pasted text")
    session.refused_lines, session.pastes = refused, session.pastes + 1
    session.tell(" ".join([session.notice, *remarks]))


def _pasted_lines(analysis: Analysis, text: str, replace: bool, column: int | None) -> _Pasted:
    """Take the good lines. The others stay on the screen, each with its reason."""
    names = [analysis.names[at] for at in analysis.asked.rows.tolist()]
    found = ts.read_labels(
        io.StringIO(text), analysis.asked, class_column=column, names=names, skip_bad_rows=True
    )
    lines, labels = text.splitlines(), {}
    refused = [Refused(*line) for line in found.refused]
    for at, (node, cell) in zip(analysis.positions(found).tolist(), found.items(), strict=True):
        own_id, number = analysis.names.ids[at], found.lines[node]
        try:
            given = plain_number(cell) if analysis.job == "numbers" else tidy(cell)
            if not replace and (known := analysis.work.known.get(own_id, given)) != given:
                raise ts.InputError(f"it is already labelled “{seed_text(known)}”")
            labels[own_id] = given
        except ts.InputError as error:
            refused.append(Refused(number, lines[number - 1], str(error)))
    return labels, sorted(refused), [f"Refused {counted(len(refused), 'line')}."] * bool(refused)


def _pasted_table(analysis: Analysis, text: str, replace: bool, column: int | None) -> _Pasted:
    """Sets of labels are read as a whole, since a node's may be on several lines."""
    labels, remarks = _read(analysis, io.StringIO(text), {"class_column": column})
    changed = [node for node, new in labels.items() if analysis.work.known.get(node, new) != new]
    if changed and not replace:
        raise ts.InputError(
            f"this would change the seeds {first_few(changed)}; tick “Replace earlier labels”"
        )
    return labels, [], remarks


def _by_id(analysis: Analysis, found: Mapping[Any, Any]) -> dict[str, Any]:
    """As the work keeps seeds: by the node's id as text, and with a class's name as text."""
    kept: Any = {"classes": _name, "numbers": float, "labels": _names}[analysis.job]
    ids = map(analysis.names.ids.__getitem__, analysis.positions(found).tolist())
    return dict(zip(ids, map(kept, found.values()), strict=True))


def _name(label: Any) -> str:
    return tidy(str(label))


def _names(labels: Any) -> frozenset[str]:
    return frozenset(map(_name, labels))


def learn_from(session: Session, columns: Sequence[str]) -> None:
    reading = _rejoined(session, columns, session.analyse().work.by_meaning)
    session.do(commands.learn_from, columns, reading)


def read_by_meaning(session: Session, is_on: bool) -> None:
    """The model is fetched and run first, so that the switch stays off if it cannot be."""
    analysis = session.analyse()
    if is_on and analysis.dataset.rows is None:
        switched = analysis.work.after(commands.read_by_meaning(analysis.work, True, None))
        _ = Analysis(switched, analysis.dataset).feature_option
    reading = _rejoined(session, analysis.work.features, is_on)
    session.do(commands.read_by_meaning, is_on, reading)


def _rejoined(session: Session, columns: Sequence[str], by_meaning: bool) -> Reading | None:
    """If the work is a table of rows, its graph when they are compared in this way."""
    analysis = session.analyse()
    work, rows = analysis.work, analysis.dataset.rows
    if rows is None or (list(columns), by_meaning) == (work.features, work.by_meaning):
        return None
    if not columns:
        raise ts.InputError("rows are joined by the columns that they learn from, so one must stay")
    dataset, warnings = with_warnings(opening.joined, rows, columns, by_meaning)
    graph_file = opening.keep_graph(session.stored_token(), dataset)
    return Reading(uploads=work.reading["uploads"], graph_file=graph_file, warnings=warnings)
