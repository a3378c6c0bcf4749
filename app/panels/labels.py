"""Labels in bulk: from a file, from a column, or pasted."""

from functools import partial

import streamlit as st

from ..model import importing
from ..model.analysis import Analysis
from ..model.session import Session
from ..model.text import counted, shortened
from ..ui.binding import bound, button, uploader
from ..ui.markup import heading, tag
from . import reading

_LISTED = 200


def show(session: Session, analysis: Analysis) -> None:
    _paste(session)
    sources(session, analysis)


def sources(session: Session, analysis: Analysis) -> None:
    uploader(
        "Add a labels file",
        lambda file: importing.add_labels_file(session, file, {}),
        "A table with a node and its class in each row.",
    )
    if columns := list(analysis.dataset.columns):
        take = partial(importing.take_column, session, options={})
        bound(st.selectbox, "label column", None, take)(
            "Take labels from a column", columns, placeholder="Choose a column"
        )
    reading.refused(session, "labels", "column")


def _box_key(session: Session) -> str:
    return f"paste {session.screen.key} {session.pastes}"


def _paste(session: Session) -> None:
    """After a paste, the box holds just the refused lines, ready to be mended."""
    state = st.session_state
    refused = session.pasted.refused if session.pasted else []
    key = _box_key(session)

    def submit() -> None:
        if key == _box_key(session):  # and not a box that has been emptied since
            options = state.get(f"{key} replace", False), state.get(f"{key} column")
            importing.paste(session, state.get(key, ""), *options)

    st.text_area(
        "Paste a node and its class on each line",
        "\n".join(line for _, line, _ in refused),
        key=key,
        placeholder="Ada, engineer\nBo, designer",
        persist_state="session",
    )
    if session.pasted and session.pasted.has_more_columns:
        st.number_input("Column that holds the class", 2, value=None, key=f"{key} column")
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
