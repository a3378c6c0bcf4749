"""Errors, notices and progress."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

import nx_treessl as ts

from ..model.labelling import cause_of
from ..model.session import Session
from .markup import tag

_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.2


def problem(cause: str) -> None:
    # A cause may start with a file's name, whose case must stay.
    first = cause.partition(" ")[0]
    text = cause[:1].upper() + cause[1:] if first.isalpha() else cause
    st.html(tag("div.problem", text, role="alert"))


def status(session: Session) -> None:
    """What the last action did, or why it could not."""
    if session.problem:
        problem(session.problem)
    else:
        st.html(tag("div.notice", session.notice, role="status"))


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        problem(cause_of(error))


@contextmanager
def progress_shown(place: Any) -> Iterator[None]:
    """Each redraw also lets Streamlit abandon the work for a newer click."""
    due = time.monotonic() + _QUIET_SECONDS

    def show(stage: str, done: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            place.progress(min(float(done), 1.0), f"{stage}…")
            due = time.monotonic() + _REDRAW_SECONDS

    with ts.on_progress(show):
        yield
    place.empty()
