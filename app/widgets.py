"""Small pieces of page, in which users' text stays text."""

import html
import logging
import re
import time
import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any

import networkx as nx
import pandas as pd
import streamlit as st

import nx_treessl as ts

from .desk import Desk, select

ROW_HEIGHT = 28
_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.2
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def literal(text: str, longest: int = 400) -> str:
    """`text` for a place that reads Markdown. The word joiners stop links and emoji."""
    text = " ".join(text.split())
    return _PUNCTUATION.sub(
        "\\\\\\g<0>\u2060", text if len(text) <= longest else text[: longest - 1] + "…"
    )


def dot(colour: str) -> str:
    return f'<span style="color:{html.escape(colour)}">●</span>'


def cause_of(error: Exception) -> str:
    if isinstance(error, nx.NetworkXException):
        return str(error)
    logging.getLogger(__name__).error("%s: %s", type(error).__name__, error)
    if isinstance(error, OSError):
        return f"the work could not be read or saved: {error.strerror}"
    return f"something went wrong ({type(error).__name__}); your seeds are saved"


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        st.error(literal(cause_of(error)))


def action(change: Callable[..., str | None]) -> Callable[..., None]:
    """A callback that gets the desk. What it returns or raises is shown on the page."""

    @wraps(change)
    def run(*args: Any, **kwargs: Any) -> None:
        try:
            if message := change(Desk(), *args, **kwargs):
                st.session_state.notice = message
        except Exception as error:
            st.session_state.problem = cause_of(error)

    return run


def read_labels(
    desk: Desk, file: Any, strict: bool = False, **options: Any
) -> tuple[dict[str, str | None], str]:
    """The labels in a file, and a line about them."""
    with warnings.catch_warnings(action="ignore", category=ts.AbsentNodesWarning):
        labels = ts.read_labels(file, desk.graph, **options)
    if strict and labels.absent:
        raise ts.InputError(f"{labels.absent[0]!r} is not a node of the graph")
    note = f"Read {len(labels):,} labels."
    if labels.absent:
        note += f" Left out {len(labels.absent):,} for nodes that are not in the graph: "
        note += ", ".join(labels.absent[:5])
    return {str(node): label for node, label in labels.items()}, note


@contextmanager
def progress_shown(place: Any) -> Iterator[None]:
    due = time.monotonic() + _QUIET_SECONDS

    def show(stage: str, done: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            place.progress(min(float(done), 1.0), f"{stage}…")
            due = time.monotonic() + _REDRAW_SECONDS

    with ts.on_progress(show):
        yield
    place.empty()


def table_size(rows: int, most: int) -> dict[str, Any]:
    """Options for a compact table that scrolls past `most` rows."""
    return {"row_height": ROW_HEIGHT, "height": 38 + ROW_HEIGHT * min(max(rows, 1), most)}


def share_bar() -> Any:
    return st.column_config.ProgressColumn(format="%.2f", min_value=0, max_value=1)


def node_table(
    desk: Desk,
    key: str,
    nodes: Sequence[Hashable],
    columns: Mapping[str, Any],
    shares: Sequence[str] = (),
) -> None:
    """A table in which a click on a row goes to that node."""

    def go() -> None:
        for row, _ in st.session_state[key].selection.cells:
            select(nodes[row])

    st.dataframe(
        pd.DataFrame({"node": [desk.name(node) for node in nodes], **columns}),
        key=key,
        on_select=go,
        selection_mode="single-cell",
        hide_index=True,
        column_config=dict.fromkeys(shares, share_bar()),
        **table_size(len(nodes), 7),
    )
