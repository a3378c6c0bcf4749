"""Take the result away."""

import streamlit as st

from ..model import exports
from ..model.analysis import Analysis
from ..model.session import Session
from ..ui.binding import button, remembered
from ..ui.markup import heading, note

_TABLES = {"csv": "CSV", "xlsx": "Excel (xlsx)", "parquet": "Parquet"}
_GRAPHS = {"graphml": "GraphML (Cytoscape, Gephi)", "gexf": "GEXF (Gephi)"}


def show(session: Session, analysis: Analysis) -> None:
    if analysis.class_count == 1:
        heading("The nodes most like the seeds")
        (name,) = set(analysis.seeds.values())
        button("Download list", exports.review_list, session, name, type="primary")
    else:
        _classes(session, analysis)
    if analysis.work.seeds:
        heading("Seeds")
        button("Download seeds", exports.seeds, session)
    heading("This view")
    button("Download web page", exports.page, session)
    note("The page works offline. For SVG or PNG, press Save picture on the canvas.")
    heading("The same result in Python")
    st.code(exports.script(analysis), height=240, wrap_lines=True)


def _classes(session: Session, analysis: Analysis) -> None:
    what = "classes" if analysis.seeds else "communities"
    heading(f"Every node's {'class' if analysis.seeds else 'community'} and confidence")
    formats = _TABLES | _GRAPHS

    def download() -> None:
        choices = session.screen.choices  # as they are now: this page may be a click behind
        kind = choices.get("format", "csv")
        exports.classes(session, kind, choices.get("scores", False) and kind in _TABLES)

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        kind = remembered(st.selectbox, "format", "csv")(
            "Format", formats, format_func=formats.get, label_visibility="collapsed"
        )
        button(f"Download {what}", download, type="primary", size="large")
    scores = remembered(st.checkbox, "scores", False)
    scores("With a column of scores for each class", disabled=kind not in _TABLES)
    if analysis.seeds:
        note("A review list for one class is under Check.")
