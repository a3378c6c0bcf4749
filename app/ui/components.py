"""The parts of the page that are written in JavaScript, in ../web.

One component carries all their code, which the browser then caches. Each part is mounted by a
second, tiny one. All that they send back passes through `connect`, in order and exactly once.
"""

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import streamlit as st

from ..assets import labelling_assets, web_files

_SCRIPTS = (
    "menu.js",
    "dropdown.js",
    "search.js",
    "classes.js",
    "table.js",
    "confusion.js",
    "roles.js",
    "kinds.js",
    "page.js",
    "streamlit.js",
)
_STYLES = ("page.css", "widgets.css")


@cache
def _sources() -> tuple[str, str]:
    script, style = labelling_assets()
    return f"{script}\n{web_files(*_SCRIPTS)}", f"{style}\n{web_files(*_STYLES)}"


def icon() -> str:
    """Our own, since Streamlit's named icons come from another host."""
    return web_files("icon.svg")


def load_library() -> None:
    script, style = _sources()
    st.components.v2.component("library", js=script, isolate_styles=False)(key="library")
    st.html(f"<style>{style}</style>")


def mount(
    kind: str, key: str, data: Mapping[str, Any], attached: bytes = b"", **options: Any
) -> Any:
    """Show `data` in the widget of this `kind` and `key`, which outlives the runs of the page."""
    about = {"kind": kind, "key": key, **st.session_state.get("events", {}), **data}
    # As bytes, which Streamlit passes on as they are; JSON it would encode twice.
    message = json.dumps(about, separators=(",", ":")).encode() + b"\n" + attached
    component = st.components.v2.component("widget", js=web_files("mount.js"), isolate_styles=False)
    return component(key=f"widget {key}", data=message, **options)


def connect(on_event: Callable[[str, list[Any]], object], offered: str) -> None:
    """Pass on the widgets' events. They are sent until acknowledged, so repeats are dropped.

    A browser that has no secret of its own yet takes the one that is `offered`.
    """
    sent = mount("outbox", "outbox", {}, on_events_change=lambda: None)
    # Any use of the state may end this run, so nothing uses it between an event and its count.
    count = st.session_state.setdefault("events", {"received": 0})
    for number, name, arguments in sent.get("events") or ():
        if number > count["received"]:
            count["received"] = number
            on_event(name, arguments)
    mount("page", "page", {"offered": offered})
