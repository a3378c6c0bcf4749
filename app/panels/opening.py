"""Open a file, a sample or earlier work, and correct how a file was read."""

from functools import partial
from typing import Any

import streamlit as st

import nx_treessl as ts

from ..model import earlier, importing, opening, store
from ..model.analysis import Analysis
from ..model.session import Session
from ..model.text import counted, first_few
from ..ui.binding import bound, button, uploader
from ..ui.markup import facts, heading, note, tag
from ..ui.messages import cautions
from . import attributes, labels, reading, tables

_FORMATS = (
    "A table of edges or of rows (CSV, TSV, text, xlsx, Parquet), a matrix, GraphML, GEXF, GML, "
    "Pajek, JSON or SIF. It may be gzipped."
)


def show(session: Session, analysis: Analysis) -> None:
    work = analysis.work
    _graph_uploader(session)
    labels.offer(session, analysis)
    heading("This sample" if work.sample else "How it was read")
    if work.sample:
        note(ts.SAMPLES.get(work.name, ""), " Click a node to see why it has its class.")
    else:
        facts(
            _rows_report(analysis) if opening.is_rows(work) else _report(analysis.dataset.summary)
        )
        for matched in work.reading.get("matched", ()):
            note(matched)
        cautions(work.reading["warnings"])
        tables.show(session, analysis)
    tables.diagram(analysis)
    attributes.show(session, analysis)
    heading("Labels")
    if not work.sample:
        labels.job(session, analysis)
    labels.sources(session, analysis)
    heading("Other work")
    _elsewhere(session)
    _delete(session)


def _delete(session: Session) -> None:
    if (token := session.token) and store.exists(token):
        with st.popover("Delete this work", size="medium", key=f"delete {token}"):
            note(f"This removes its seeds and its copy of the graph, in {store.folder(token)}.")
            button("Delete for good", importing.delete, session, token, key=f"really {token}")


def other_work(session: Session) -> None:
    """For a page whose own work cannot be shown."""
    _delete(session)
    _graph_uploader(session)
    _elsewhere(session)


def _graph_uploader(session: Session) -> None:
    uploader("Open your graph", lambda file: importing.open_file(session, file, {}), _FORMATS)
    reading.form(session, "graph")


def _elsewhere(session: Session) -> None:
    bound(st.selectbox, "sample", None, partial(session.open, None))(
        "Try a sample", ts.SAMPLES, placeholder="Choose a sample"
    )
    entries = [
        entry for entry in earlier.opened_by(session.browser) if entry.token != session.token
    ]
    if entries:
        note("Earlier work in this browser")
        st.html(tag("div.scrolls", *map(_link, entries)))


def _link(entry: earlier.Entry) -> str:
    seeds = "" if entry.seeds is None else f"{counted(entry.seeds, 'seed')} · "
    about = tag("small", f"{seeds}{entry.changed:%Y-%m-%d %H:%M}")
    return tag("a.earlier", entry.name, about, href=f"?work={entry.token}")


def _report(summary: dict[str, Any]) -> dict[str, object]:
    used = [f"{role}: {name}" for role, name in summary.get("columns", {}).items() if name]
    taken = summary.get("columns", {}).values()
    others = [str(title) for title in summary.get("all_columns", ()) if title not in taken]
    listed = [f"{summary['edge_records']:,} listed"]
    listed += [
        f"{summary[key]:,} {what}"
        for key, what in (
            ("repeats_merged", "repeats merged"),
            ("self_loops", "self-loops"),
            ("rows_left_out", "rows left out"),
        )
        if summary.get(key)
    ]
    direction = "directed" if summary["directed"] else "undirected"
    alone = f", of which {summary['isolated']:,} are single nodes" if summary["isolated"] else ""
    rows = {
        "Format": ", ".join(filter(None, (summary.get("format"), summary.get("encoding")))),
        "Sheet": summary.get("sheet"),
        "Columns": ", ".join(used),
        "Not used": first_few(others, 12) if used else "",
        "Edges": ", ".join([*listed, "weighted" if summary["weighted"] else "unweighted"]),
        "Direction": f"{direction} ({summary['direction']})",
        "Node table": summary.get("matched"),
        "Components": f"{summary['components']:,}{alone}",
        "Above the table": first_few(summary.get("skipped", ()), 3),
        "Note": summary.get("note"),
    }
    return {title: text for title, text in rows.items() if text}


def _rows_report(analysis: Analysis) -> dict[str, object]:
    rows, columns = len(analysis.graph), len(analysis.dataset.columns)
    return {
        "Format": f"a table with no edges: {counted(rows, 'row')} of {counted(columns, 'column')}",
        "Edges": f"each row is joined to the {analysis.dataset.summary['k']} most like it",
    }
