"""The canvas and the controls above it."""

from typing import Any

import streamlit as st

import nx_treessl as ts

from ..model import views
from ..model.analysis import Analysis
from ..model.session import Session, cause_of
from .binding import Widget, bound, segments
from .components import mount


def controls(session: Session) -> None:
    screen = session.screen

    def setting(widget: Widget, name: str) -> Widget:
        def change(value: Any) -> None:
            screen.look = screen.look._replace(**{name: value})

        return bound(widget, f"look {name}", getattr(screen.look, name), change)

    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="views"):
        setting(segments, "view")("View", views.VIEWS)
        with st.popover("Tree", size="medium"):
            setting(st.toggle, "draws_tree")("Draw the spanning tree's edges")
            setting(st.toggle, "shades_by_tree")("Shade by the tree's G⁺, not the graph's")
            setting(st.radio, "tree")("Kind of tree", views.TREES, format_func=views.TREES.get)
        meanings = "\n".join(f"- **{name}**: {view.meaning}" for name, view in views.VIEWS.items())
        st.markdown("", help=meanings, width="content")


def show(session: Session, analysis: Analysis) -> None:
    """Send only what the browser lacks: often nothing, then the colours, and seldom the graph."""
    work, look = analysis.work, session.screen.look
    focus = session.focus(analysis) if views.needs_focus(analysis, look) else None
    looks = repr((work.classes, work.settings, look, focus))
    paint_key = f"{analysis.dataset.key} {hash((analysis.key, looks))}"
    sent = st.session_state.get("canvas has", {})
    data = {**sent, "graph": analysis.dataset.key, "work": session.screen.key}
    if sent.get("paintKey") != paint_key:
        drawing, hint = _drawing(analysis, look, focus)
        has = {"geometryKey": drawing.key, "paintKey": paint_key, "hint": hint}
        data |= has | {"paint": drawing.paint}
        if sent.get("geometryKey") != drawing.key:
            data["geometry"] = drawing.geometry
        sent = has
    mount("stage", "stage", data)
    st.session_state["canvas has"] = sent


def _drawing(analysis: Analysis, look: views.Look, focus: int | None) -> tuple[ts.Drawing, str]:
    """If the method fails, the graph is still there to work on."""
    try:
        return views.draw(analysis, look, focus)
    except Exception as error:
        return views.draw_plainly(analysis, focus), f"This view failed: {cause_of(error)}"


def show_selection(session: Session, analysis: Analysis) -> None:
    """After the colours, since finding the next node to label takes a moment of its own."""
    data = {"graph": analysis.dataset.key, "positions": session.selected(analysis)}
    mount("selection", "selection", data | {"panel": session.panel})


def forget_sent() -> None:
    st.session_state.pop("canvas has", None)
