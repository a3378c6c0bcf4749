"""The page: a canvas, and beside it a panel for each step."""

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from .launch import stay_offline
from .model import importing
from .model.analysis import Analysis
from .model.labelling import cause_of
from .model.session import Session
from .panels import PANELS, opening
from .ui import canvas, components, events, header, messages
from .ui.binding import bound, current_session, segments


def show() -> None:
    stay_offline()
    st.set_page_config("nx-treessl", components.icon(), layout="wide")
    session, unseen = _session(), st.container(key="unseen")
    with unseen:
        components.load_library()
        components.connect(partial(events.post, session), session.offered)
    with messages.progress_shown(st.container(key="progress").empty()):
        session.run_posted()
        if session.published != session.address:
            st.query_params.from_dict(session.address)
            session.published = session.address
        try:
            analysis = session.show()
        except Exception as error:
            _no_work(session, cause_of(error))
        else:
            _workbench(session, analysis, unseen)


def _session() -> Session:
    """This tab's session. It starts on the work that its address names, or on the app's file."""
    if "session" not in st.session_state:
        session, query = Session(), st.query_params.to_dict()
        session.visit(query)
        session.launch_pass = query.get("pass", "")
        if sys.argv[1:] and not query.keys() & {"work", "sample"}:
            session.post(importing.open_path, session, Path(sys.argv[1]))
        st.session_state.session = session
    return current_session()


def _no_work(session: Session, cause: str) -> None:
    with st.container(key="missing"):
        header.title(None)
        messages.problem(cause)
        if session.problem not in ("", cause):
            messages.problem(session.problem)
        opening.other_work(session)


def _workbench(session: Session, analysis: Analysis, unseen: DeltaGenerator) -> None:
    """The frame is laid out first, and then filled, starting with what a person waits for."""
    row = partial(st.container, horizontal=True, vertical_alignment="center", wrap=False)
    with row(key="header"):
        header.title(analysis)
        standing = row(key="standing", width="content")
        header.buttons(session, analysis)
    with st.container(key="bench"):
        stage, side = st.container(key="stage"), st.container(key="side")
    with stage, messages.errors_shown():
        canvas.controls(session, analysis)
        canvas.show(session, analysis)
    # If the method has failed, the card and the standing would only repeat its error.
    with unseen, suppress(Exception):
        canvas.show_selection(session, analysis)
    with side:
        with st.container(key="panel"):
            tabs = bound(segments, "tabs", session.panel, partial(setattr, session, "panel"))
            tabs("Panel", PANELS, width="stretch")
        with (
            st.container(key=f"body {session.panel} {session.screen.key}"),
            messages.errors_shown(),
        ):
            PANELS[session.panel](session, analysis)
        messages.cautions(analysis.warnings)
        messages.status(session)
    with standing, suppress(Exception):
        header.standing(session, analysis)
    with unseen:
        for key, file in session.downloads.items():
            components.mount("download", key, {"name": file.name}, file.data)
