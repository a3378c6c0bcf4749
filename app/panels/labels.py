"""Seeds in bulk: from a file, from a column, or pasted."""

from functools import partial

import streamlit as st

from ..model import commands, seeding
from ..model.analysis import Analysis
from ..model.session import Session
from ..model.text import counted, shortened
from ..ui.binding import bound, button, segments, uploader
from ..ui.markup import heading, note, tag
from . import reading

_LISTED, _OFFERED = 200, 3
_JOBS = {"classes": "a class", "numbers": "a number", "labels": "several labels"}
# By job: what a node is given, and two lines to paste.
_GIVEN = {
    "classes": ("class", "Ada, engineer\nBo, designer"),
    "numbers": ("value", "Ada, 31.5\nBo, 48"),
    "labels": ("label", "Ada, chess\nAda, rowing\nBo, chess"),
}


def show(session: Session, analysis: Analysis) -> None:
    _paste(session, analysis.job)
    sources(session, analysis)


def job(session: Session, analysis: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="job"):
        st.html(tag("span", "Find"), width="content")
        choose = bound(segments, "job", analysis.job, partial(session.do, commands.choose_job))
        choose("Find", _JOBS, format_func=_JOBS.get, width="stretch")


def offer(session: Session, analysis: Analysis) -> None:
    """The columns that look as if they held the first seeds."""
    if analysis.seeds:
        return
    found = analysis.dataset.label_columns(analysis.asked)
    used = analysis.name_column, *analysis.work.class_columns
    for column in [title for title in found if title not in used][:_OFFERED]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, border=True):
            note(f"The column “{column}” is filled for {counted(found[column], 'node')}.")
            take = partial(seeding.take_column, session, column, {})
            button("Use as labels", take, key=column, type="primary")


def sources(session: Session, analysis: Analysis) -> None:
    what = "values" if analysis.job == "numbers" else "labels"
    uploader(
        f"Add a {what} file",
        lambda file: seeding.add_labels_file(session, file, {}),
        f"A table with a node and its {_GIVEN[analysis.job][0]} in each row.",
    )
    if columns := list(analysis.dataset.columns):
        take = partial(seeding.take_column, session, options={})
        bound(st.selectbox, "label column", None, take)(
            f"Take {what} from a column", columns, placeholder="Choose a column"
        )
    reading.form(session, "labels", "column", job=analysis.job)


def _box_key(session: Session) -> str:
    return f"paste {session.screen.key} {session.pastes}"


def _paste(session: Session, job: str) -> None:
    """After a paste, the box holds just the refused lines, ready to be mended."""
    state, refused, key = st.session_state, session.refused_lines, _box_key(session)
    given, example = _GIVEN[job]

    def submit() -> None:
        if key == _box_key(session):  # and not a box that has been emptied since
            options = state.get(f"{key} replace", False), state.get(f"{key} column")
            seeding.paste(session, state.get(key, ""), *options)

    st.text_area(
        f"Paste a node and its {given} on each line",
        "\n".join(line for _, line, _ in refused),
        key=key,
        placeholder=example,
        persist_state="session",
    )
    if refused or session.problem:
        label = f"Column that holds the {given}, if there are more than two"
        st.number_input(label, 2, value=None, key=f"{key} column")
    with st.container(horizontal=True, vertical_alignment="center"):
        button("Add these seeds", submit)
        st.checkbox("Replace earlier labels", key=f"{key} replace")
    if refused:
        some = f"the first {_LISTED} are listed" if len(refused) > _LISTED else ""
        heading(f"{counted(len(refused), 'line')} not taken", some)
        rows = (
            tag(
                "div.refused",
                shortened(line, 200),
                tag("small", f"Line {number}: {shortened(reason, 300)}"),
            )
            for number, line, reason in refused[:_LISTED]
        )
        st.html(tag("div.scrolls", *rows))
