"""Take the result away."""

import streamlit as st

from ..model import exports, script
from ..model.analysis import Analysis
from ..model.script import TABLE_FORMATS
from ..model.session import Session
from ..ui.binding import button, remembered
from ..ui.markup import heading, note

_GRAPHS = {"graphml": "GraphML (Cytoscape, Gephi)", "gexf": "GEXF (Gephi)"}
_CONTENTS = {
    "classes": "class and confidence",
    "communities": "community and confidence",
    "values": "value and its 90% interval",
    "labels": "labels",
}
_LONGEST_SCRIPT = 30_000  # letters that are shown


def show(session: Session, analysis: Analysis) -> None:
    has_result = analysis.can_predict or (analysis.job == "classes" and not analysis.seeds)
    if analysis.has_one_class:
        heading("The nodes most like the seeds")
        button("Download list", exports.review_list, session, type="primary")
    elif has_result:
        _result(session, analysis)
    if analysis.work.known:
        heading("Seeds")
        button("Download seeds", exports.seeds, session)
    heading("This view")
    button("Download web page", exports.page, session)
    note("The page works offline. For SVG or PNG, press Save picture on the canvas.")
    if has_result or analysis.has_one_class:
        heading("The same result in Python")
        button("Download script", exports.python, session)
        if len(lines := script.script(session)) <= _LONGEST_SCRIPT:
            st.code(lines, height=240, wrap_lines=True)


def _result(session: Session, analysis: Analysis) -> None:
    what = script.result_name(analysis)
    heading(f"Every node's {_CONTENTS[what]}")
    formats = TABLE_FORMATS | _GRAPHS

    def download() -> None:
        choices = session.screen.choices  # as they are now: this page may be a click behind
        kind = choices.get("format", "csv")
        scores = choices.get("scores", False) and kind in TABLE_FORMATS and what != "values"
        exports.result(session, kind, scores)

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        kind = remembered(st.selectbox, "format", "csv")(
            "Format", formats, format_func=formats.get, label_visibility="collapsed"
        )
        button(f"Download {what}", download, type="primary", size="large")
    if what == "values":
        return
    each = "label" if what == "labels" else "class"
    scores = remembered(st.checkbox, "scores", False)
    scores(f"With a column of scores for each {each}", disabled=kind not in TABLE_FORMATS)
    if analysis.seeds:
        note(f"A review list for one {each} is under Check.")
