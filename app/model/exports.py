"""The files that a person takes away. Each is made from what the screen is made from."""

import io
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import nx_treessl as ts

from . import script, store, views
from .analysis import Analysis
from .session import Session
from .text import counted, shortened
from .uploads import File


def result(session: Session, kind: str, scores: bool) -> None:
    """Every node's class, community, value or labels."""
    analysis = session.analyse()
    if analysis.colouring is None and not analysis.can_predict:
        raise ts.InputError("there is nothing to save until two seeds differ")
    found = analysis.colouring.prediction if analysis.colouring else analysis.prediction
    options = script.export_options(analysis) | {"format": kind, "scores": scores}
    if kind not in script.TABLE_FORMATS:  # a graph's file has the attributes anyway
        options.pop("columns", None)
    elif analysis.dataset.rows is not None:
        options["table"] = _rows(session, analysis)
    _offer(session, script.file_name(analysis, kind), ts.write_prediction, found, **options)


def _rows(session: Session, analysis: Analysis) -> Any:
    """The table as it came, unless an earlier release told its rows apart in another way."""
    with suppress(ts.InputError):
        table = session.uploads()[0].table().run()
        if [key for key in table.row_ids if key is not None] == list(analysis.graph.nodes):
            return table
    return analysis.dataset.rows


def seeds(session: Session) -> None:
    """Also those that this reading lacks, unless the nodes have kinds."""
    analysis = session.analyse()
    known = analysis.work.known if analysis.asked is analysis.graph else analysis.labels
    _offer(session, "seeds.csv", ts.write_labels, known, format="csv")


def review_list(session: Session) -> None:
    """For the class or label that is sought now: the page may be a click behind."""
    analysis = session.analyse()
    name = session.screen.shown(analysis).label
    ranked = analysis.review_list(name).rename_axis("node").assign(likeliest_to_be=name)
    options = script.node_options(analysis) | {"graph": analysis.asked, "format": "csv"}
    if (rows := analysis.dataset.rows) is not None:
        ranked = ranked.join(rows, rsuffix=" (in the table)").rename_axis("node")
    _offer(session, f"likeliest to be {shortened(name)}.csv", ts.write_table, ranked, **options)


def page(session: Session) -> None:
    analysis = session.analyse()
    drawing = views.draw(analysis, session.screen.shown(analysis), session.focus(analysis))[0]
    _offer(session, "graph.html", ts.Drawing.save, drawing)


def python(session: Session) -> None:
    lines = script.script(session)
    session.downloads[store.new_token()] = File("script.py", lines.encode())
    session.tell("Saved script.py.")


def _offer(
    session: Session, name: str, write: Callable[..., Any], content: Any, **options: Any
) -> None:
    stream = io.BytesIO()
    escaped = write(content, stream, **options)
    session.downloads[store.new_token()] = File(name, stream.getvalue())
    note = ""
    if escaped:
        note = (
            f" An apostrophe was put before {counted(escaped, 'cell')}, so that no spreadsheet "
            "runs them as formulas."
        )
    session.tell(f"Saved {name}.{note}")
