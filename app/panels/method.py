"""Choose a method, and see where another differs from it."""

from typing import Any

import numpy as np
import streamlit as st

from ..desk import Desk
from ..methods import DEFAULTS, PRESETS, RIVALS, TREES, disagreement, family, rival_name
from ..widgets import action, node_table

ALPHAS = [0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999]
_CAPTIONS = [
    "Learns from your seeds how to weigh the evidence. Usually the most accurate.",
    "Spreads the labels along the edges.",
    "Averages the answers on many spanning trees.",
]


@action
def _use(desk: Desk, method: dict[str, Any]) -> None:
    desk.work.method = method
    desk.save()


def show(desk: Desk) -> None:
    state, method = st.session_state, desk.work.method

    def bound(name: str) -> dict[str, Any]:
        """Make a widget show, and set, one option of the method."""
        key = f"option {name}"
        state[key] = method[name]
        return {"key": key, "on_change": lambda: _use(method | {name: state[key]})}

    state.family = family(method)
    st.radio(
        "Method",
        DEFAULTS,
        key="family",
        captions=_CAPTIONS,
        on_change=lambda: _use(DEFAULTS[state.family]),
        label_visibility="collapsed",
    )
    if state.family == "Generalized SSL":
        with st.container(horizontal=True, gap="xsmall"):
            for name, preset in PRESETS.items():
                chosen = preset | {"alpha": method["alpha"]}
                st.button(
                    name,
                    on_click=_use,
                    args=(chosen,),
                    type="primary" if chosen == method else "secondary",
                )
        left, right = st.columns(2)
        left.slider("σ: how much a seed's degree counts", -1.0, 2.0, step=0.25, **bound("sigma"))
        right.select_slider("α: how far labels spread", ALPHAS, **bound("alpha"))
        st.toggle(
            "Balance the classes",
            help="Otherwise the class with the most seeds tends to take over",
            **bound("balance"),
        )
    elif state.family == "Trees":
        kind, count, learner = st.columns([3, 2, 2.4])
        kind.selectbox("Kind", TREES, format_func=TREES.__getitem__, **bound("tree"))
        count.number_input("Count", 1, 1001, **bound("n_trees"))
        learner.selectbox("Learner", ["harmonic", "perceptron"], **bound("learner"))
    if (prediction := desk.prediction) is not None:
        if weights := prediction.method.get("weights"):
            leading = ", ".join(
                kind.replace("_", " ") for kind in sorted(weights, key=weights.get)[:-4:-1]
            )
            basis = (
                "Tuned on your seeds"
                if prediction.method["checked"]
                else "Too few seeds to tune on yet"
            )
            st.caption(f"{basis}. Most weight on: {leading}.")
        _compare(desk)


def _compare(desk: Desk) -> None:
    state, ours = st.session_state, desk.prediction

    def compare() -> None:
        if state.compared:
            state.update(rival=state.compared, view="Disagreement")

    state.compared = rival_name(desk) if state.view == "Disagreement" else None
    st.selectbox(
        "Compare with",
        RIVALS,
        key="compared",
        on_change=compare,
        placeholder="Choose a second method",
    )
    if state.compared and ours is not None:
        theirs, differs = disagreement(desk)
        st.caption(f"They disagree on {differs.sum():,} of {len(differs):,} nodes.")
        nodes = desk.graph.names(np.flatnonzero(differs)[:500])
        node_table(
            desk,
            "differences",
            nodes,
            {"this method": [ours[v] for v in nodes], "the other": [theirs[v] for v in nodes]},
        )
