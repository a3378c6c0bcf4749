"""Errors, notices and progress."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import streamlit as st

import nx_treessl as ts

from ..model.labelling import cause_of
from ..model.session import Session
from .markup import tag

_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.2


def problem(cause: str) -> None:
    st.html(tag("div.problem", _as_sentence(cause), role="alert"))


def cautions(warnings: Sequence[str]) -> None:
    if warnings:
        st.html(tag("div.caution", *(tag("div", _as_sentence(text)) for text in warnings)))


def _as_sentence(text: str) -> str:
    """It may start with a file's name, whose case must stay."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text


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
