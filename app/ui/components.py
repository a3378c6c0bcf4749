"""The parts of the page that are written in JavaScript, in ../web.

One component carries all their code, which the browser then caches. Each part is mounted by a
second, tiny one. All that they send back passes through `connect`, in order and exactly once.
"""

import json
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

import nx_treessl as ts

_WEB = files("nx_treessl.app") / "web"
_SCRIPTS = (
    "outbox.js",
    "combobox.js",
    "dropdown.js",
    "search.js",
    "picker.js",
    "classes.js",
    "table.js",
    "confusion.js",
    "stage.js",
    "page.js",
    "widgets.js",
)
_STYLES = ("page.css", "widgets.css")


@cache
def _sources() -> tuple[str, str, str]:
    def joined(*names: str) -> str:
        return "\n".join((_WEB / name).read_text("utf-8") for name in names)

    script, style = ts.Drawing.assets()
    return f"{script}\n{joined(*_SCRIPTS)}", f"{style}\n{joined(*_STYLES)}", joined("mount.js")


@cache
def icon() -> str:
    """Our own, since Streamlit's named icons come from another host."""
    return (_WEB / "icon.svg").read_text("utf-8")


def load_library() -> None:
    script, style, _ = _sources()
    st.components.v2.component("library", js=script, isolate_styles=False)(key="library")
    st.html(f"<style>{style}</style>")


def mount(
    kind: str, key: str, data: Mapping[str, Any], attached: bytes = b"", **options: Any
) -> Any:
    """Show `data` in the widget of this `kind` and `key`, which outlives the runs of the page."""
    about = {"kind": kind, "key": key, **st.session_state.get("events", {}), **data}
    # As bytes, which Streamlit passes on as they are; JSON it would encode twice.
    message = json.dumps(about, separators=(",", ":")).encode() + b"\n" + attached
    component = st.components.v2.component("widget", js=_sources()[2], isolate_styles=False)
    return component(key=f"widget {key}", data=message, **options)


def connect(on_event: Callable[[str, list[Any]], object], cookie: str) -> None:
    """Pass on the widgets' events. They are sent until acknowledged, so repeats are dropped."""
    sent = mount("outbox", "outbox", {}, on_events_change=lambda: None)
    # Any use of the state may end this run, so nothing uses it between an event and its count.
    count = st.session_state.setdefault("events", {"received": 0})
    for number, name, arguments in sent.get("events") or ():
        if number > count["received"]:
            count["received"] = number
            on_event(name, arguments)
    mount("page", "page", {"cookie": cookie})
