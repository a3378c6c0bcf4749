"""Streamlit's widgets as plain views of the model.

A widget starts at the model's value, and all it does is post an action. Its value is never set
afterwards, since a page that missed the news would report the old value as a change. If the
model moves on without it, it is replaced by a new widget.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

import nx_treessl as ts

from ..model.session import Session
from ..model.uploads import File

Widget = Callable[..., Any]


def current_session() -> Session:
    return st.session_state.session


def bound(widget: Widget, key: str, value: Any, action: Callable[[Any], object]) -> Widget:
    """`widget`, made to show `value` and to post ``action(new value)``."""
    state, generation = st.session_state, f"generation of {key}"
    if state.get(f"{key} {state.setdefault(generation, 0)}", value) != value:
        state[generation] += 1
    key = f"{key} {state[generation]}"

    session, last = current_session(), value

    def changed() -> None:
        # Streamlit also calls this once a widget has left the page, with the value that it had.
        nonlocal last
        new = state.to_dict().get(key)  # any other way to read it lets a newer click end the run
        if new not in (None, last):  # None: a choice was only cleared
            session.post(action, new)
        last = new

    def show(*args: Any, **options: Any) -> Any:
        signature = inspect.signature(widget)
        if "index" in signature.parameters:
            choices = list(signature.bind(*args, **options).arguments["options"])
            options["index"] = None if value is None else choices.index(value)
        else:
            options["default" if "default" in signature.parameters else "value"] = value
        widget(*args, key=key, on_change=changed, **options)
        return value

    return show


def remembered(widget: Widget, key: str, default: Any) -> Widget:
    """`bound` for a control that changes no work, but should be found as it was left."""
    choices = current_session().screen.choices
    return bound(widget, key, choices.get(key, default), lambda new: choices.update({key: new}))


def segments(label: str, options: Iterable[str], default: str, **looks: Any) -> None:
    """A row of buttons of which one is always on."""
    st.segmented_control(
        label, options, default=default, required=True, label_visibility="collapsed", **looks
    )


def sections(key: str, titles: list[str]) -> str:
    """A row of sub-tabs, and the one that is open."""
    choices = current_session().screen.choices
    if choices.get(key) not in titles:  # it may be one of another job's
        choices[key] = titles[0]
    return str(remembered(segments, key, titles[0])(key, titles, width="stretch"))


def button(
    label: str, action: Callable[..., object], *args: Any, key: str = "", **looks: Any
) -> None:
    """Its clicks come by page.js, since Streamlit drops one that another follows closely."""
    key = "press-" + hashlib.sha256(f"{label} {key}".encode()).hexdigest()[:16]
    st.session_state.setdefault("actions", {})[key] = partial(action, *args)
    st.button(label, key=key, **{"size": "medium", **looks})


def press(key: str) -> None:
    if key not in st.session_state.get("actions", ()):
        raise ts.InputError("the app has restarted; press that again")
    st.session_state.actions[key]()


def uploader(label: str, action: Callable[[File], object], help: str) -> None:
    """It hands over a file once and is then replaced, so that no file can be applied twice."""
    session, taken = current_session(), st.session_state.setdefault("uploads", {})
    if file := st.file_uploader(label, key=f"{label} {taken.get(label, 0)}", help=help):
        taken[label] = taken.get(label, 0) + 1
        session.post(action, File(file.name, file.getvalue()))
        st.rerun()
