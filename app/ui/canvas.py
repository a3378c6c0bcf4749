"""The canvas and the controls above it."""

from typing import Any

import streamlit as st

from ..model import views
from ..model.analysis import Analysis
from ..model.card import card_data
from ..model.session import Session
from ..model.stage import stage_data
from .binding import Widget, bound, segments
from .components import mount
from .widgets import sought


def controls(session: Session, analysis: Analysis) -> None:
    screen, offered = session.screen, views.VIEWS[analysis.job]
    look = screen.look._replace(view=views.view_name(analysis, screen.look))

    def setting(widget: Widget, name: str) -> Widget:
        def change(value: Any) -> None:
            screen.look = screen.look._replace(**{name: value})

        return bound(widget, f"look {name}", getattr(look, name), change)

    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="views"):
        setting(segments, "view")("View", offered)
        if analysis.job == "labels" and analysis.class_names:
            with st.container(width=200, key="sought"):
                sought(analysis, "Label shown")
        with st.popover("Tree", size="medium"):
            setting(st.toggle, "draws_tree")("Draw the spanning tree's edges")
            setting(st.toggle, "shades_by_tree")("Shade by the tree's G⁺, not the graph's")
            setting(st.radio, "tree")("Kind of tree", views.TREES, format_func=views.TREES.get)
        meanings = "\n".join(f"- **{name}**: {view.meaning}" for name, view in offered.items())
        st.markdown("", help=meanings, width="content")


def show(session: Session, analysis: Analysis) -> None:
    data, sent = stage_data(session, analysis, st.session_state.get("canvas has", {}))
    mount("stage", "stage", data)
    st.session_state["canvas has"] = sent


def show_selection(session: Session, analysis: Analysis) -> None:
    """After the colours, since finding the next node to label takes a moment of its own."""
    mount("card", "card", card_data(session, analysis) | {"panel": session.panel})


def forget_sent() -> None:
    st.session_state.pop("canvas has", None)
