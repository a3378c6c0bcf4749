"""The canvas and the controls above it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

import nx_treessl as ts

from .desk import SEED, Desk, select
from .methods import TREES, disagreement, rival_name

_VIEWS = {
    "Classes": "Each node's predicted class.",
    "Confidence": "How sure the method is of each node.",
    "G⁺ shading": "The resistance kernel's diagonal: light at the centre, dark at the fringe.",
    "G⁺ row": "The kernel between the selected node and every other: dark is close.",
    "Disagreement": "Where two methods differ. Choose the second under Method.",
}
_SHADING_TOL = 0.03  # finer than the eye tells greys apart


def component(name: str, script: str = "", style: str | None = None) -> Callable[..., Any]:
    source = Path(__file__).with_name(f"{name}.js").read_text("utf-8")
    return st.components.v2.component(name, js=script + source, css=style)


def controls() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.session_state.setdefault("view", "Classes")
        explained = "\n".join(f"- **{view}**: {meaning}" for view, meaning in _VIEWS.items())
        st.segmented_control(
            "View", list(_VIEWS), key="view", required=True, label_visibility="collapsed"
        )
        with st.popover("Tree"):
            st.toggle("Draw the spanning tree's edges", key="tree_edges")
            st.toggle("Shade by the tree's G⁺, not the graph's", key="tree_kernel")
            st.radio("Kind of tree", TREES, format_func=TREES.__getitem__, key="tree_kind")
        st.markdown("", help=explained, width="content")


def drawing(desk: Desk) -> tuple[ts.Drawing, str]:
    """What the controls ask for, and a hint if it cannot be shown yet."""
    state, prediction, focus = st.session_state, desk.prediction, desk.selected
    view, kind = state.get("view", "Classes"), state.get("tree_kind", "mst")

    def tree() -> ts.PreparedGraph:
        return desk.loaded.once(
            ("tree", kind), lambda: ts.spanning_tree(desk.graph, tree=kind, seed=SEED)
        )

    of_tree, shading, hint = kind if state.get("tree_kernel") else None, dict[str, Any](), ""
    whose = "the tree" if of_tree else "the graph"
    if view == "G⁺ shading":
        diagonal = desk.loaded.once(
            ("diagonal", of_tree),
            lambda: ts.kernel_diagonal(
                tree() if of_tree else desk.graph, tol=_SHADING_TOL, seed=SEED
            ),
        )
        shading = {
            "shade": diagonal,
            "title": f"G⁺ of {whose}" + f" (±{diagonal.error:.1%})" * bool(diagonal.error),
        }
    elif view == "G⁺ row" and focus is None:
        hint = "Click a node to see its row of the kernel."
    elif view == "G⁺ row":
        row = desk.loaded.once(
            ("row", of_tree, focus), lambda: ts.kernel_row(tree() if of_tree else desk.graph, focus)
        )
        shading = {"shade": row, "title": f"G⁺ of {whose} with {desk.name(focus)[:30]}"}
    elif prediction is None:
        hint = "No seeds yet. Click a node and give it a class, or open Seeds."
    elif view == "Confidence":
        title = (
            "Chance of being right"
            if prediction.method["name"] == "classify"
            else "Lead of the best class"
        )
        sureness = np.where(prediction.class_index < 0, np.nan, prediction.outcome.confidence)
        shading = {"shade": sureness, "title": title, "scale": "blue"}
    elif view == "Disagreement":
        differs = disagreement(desk)[1]
        shading = {
            "shade": differs,
            "title": f"{differs.sum():,} differ from {rival_name(desk)}",
            "scale": "flag",
        }
    elif len(desk.classes) == 1:
        hint = "With one class, Check ranks the nodes by likeness. Add a second class to classify."
    subject = desk.graph if prediction is None else prediction
    return ts.draw(
        subject, tree=tree() if state.get("tree_edges") else None, focus=focus, **shading
    ), hint


def show(desk: Desk, picture: ts.Drawing) -> None:
    """Send the colours, and the graph only if the browser lacks it."""
    state = st.session_state

    def picked() -> None:
        if state.canvas.picked is not None and state.canvas.picked < len(desk.graph):
            select(desk.graph.nodes[state.canvas.picked])

    data = {"key": picture.key, "work": desk.token, "paint": picture.paint}
    if state.get("canvas_has") != picture.key:
        data["geometry"], state.canvas_has = picture.geometry, picture.key
    component("canvas", *ts.Drawing.assets())(
        key="canvas",
        data=data,
        on_picked_change=picked,
        on_lacks_change=lambda: state.pop("canvas_has", None),
    )
