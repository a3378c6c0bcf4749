"""Choose a method and its options, and see where a second one differs."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

import nx_treessl as ts

from ..model import commands, listing
from ..model.analysis import Analysis
from ..model.colouring import Colouring
from ..model.session import Session
from ..model.views import TREES
from ..model.work import MethodChoice, Side
from ..ui.binding import Widget, bound, segments
from ..ui.markup import heading, note
from ..ui.widgets import node_table
from . import attributes, labels, tables

ALPHAS = [0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999]
_COMPARING = "Disagreement"
_BALANCE_HELP = "Otherwise the class with the most seeds tends to take over"


# The options that get a control. The others keep their defaults.
_CONTROLS: dict[str, Widget] = {
    "sigma": partial(st.slider, "σ: how much degree counts", -1.0, 2.0, step=0.25),
    "alpha": partial(st.select_slider, "α: how far labels spread", ALPHAS),
    "balance": partial(st.toggle, "Balance the classes", help=_BALANCE_HELP),
    "tree": partial(st.selectbox, "Kind of tree", format_func=lambda kind: TREES.get(kind, kind)),
    "n_trees": partial(st.number_input, "Count", 1, 1001),
    "learner": partial(st.selectbox, "Learner"),
}
_PRESETS = {
    "PageRank": {"sigma": 0.0, "balance": False},
    "Normalized Laplacian": {"sigma": 0.5, "balance": False},
    "Standard Laplacian": {"sigma": 1.0, "balance": False},
}


def show(session: Session, analysis: Analysis) -> None:
    screen, work = session.screen, analysis.work
    labels.job(session, analysis)
    if analysis.job == "classes":
        _side(session, "method", work.choice())
    if not analysis.can_predict:
        note("The method applies once there are two seeds that differ.")
        return
    if finding := analysis.prediction.method.get("finding"):
        note(f"With these seeds, {finding}.")
    tables.diagram(analysis)
    attributes.uses(analysis)
    if analysis.job != "classes":
        return

    def compare(is_on: bool) -> None:
        screen.look = screen.look._replace(view=_COMPARING if is_on else "Classes")

    heading("Comparison")
    if bound(st.toggle, "compare", screen.look.view == _COMPARING, compare)("Compare with another"):
        _side(session, "rival", work.choice("rival"))
        _differences(analysis)


def _side(session: Session, side: Side, choice: MethodChoice) -> None:
    choose = partial(session.do, commands.choose_method, side)
    with st.container(key=side):
        bound(segments, f"{side} name", choice.name, choose)(
            "Method", ts.METHODS, format_func=lambda name: ts.METHODS[name].title, width="stretch"
        )
        note((choice.method.function.__doc__ or "").partition("\n")[0].replace("`", ""))
        _options(session, side, choice)


def _options(session: Session, side: Side, choice: MethodChoice) -> None:
    set_options = partial(session.do, commands.set_options, side, choice.name)

    def set_option(name: str, value: Any) -> None:
        set_options({name: value})

    key, values = f"{side} {choice.name}", choice.options
    if presets := {
        name: set_to for name, set_to in _PRESETS.items() if set_to.keys() <= values.keys()
    }:
        active = next((name for name in presets if presets[name].items() <= values.items()), None)
        pills = bound(st.pills, f"{key} preset", active, lambda name: set_options(presets[name]))
        pills("Presets", presets, label_visibility="collapsed", wrap=True)
    with st.container(key=f"options {side}"):
        for name, option in choice.method.options.items():
            if name in _CONTROLS:
                show = bound(
                    _CONTROLS[name], f"{key} {name}", values[name], partial(set_option, name)
                )
                show(**({"options": option.choices} if option.choices else {}))


def _differences(analysis: Analysis) -> None:
    sides = {"this method": analysis.work.choice(), "the other": analysis.work.choice("rival")}
    positions = np.flatnonzero(analysis.disagreement() == 1)
    note(f"They differ on {len(positions):,} of {len(analysis.asked):,} nodes.")
    if len(positions):
        columns = [
            listing.shown_classes(
                title, Colouring.of(analysis.predict(choice), analysis.legend), positions
            )
            for title, choice in sides.items()
        ]
        node_table(analysis, "differences", positions, columns, about=sides)
