"""What the nodes' columns are used for."""

from functools import partial

import streamlit as st

import nx_treessl as ts

from ..model import commands, seeding
from ..model.analysis import Analysis
from ..model.session import Session
from ..ui.binding import bound
from ..ui.markup import facts, heading, literal, note

_FEATURES = "Columns to learn from"
_MOST_TICKS = 24  # more columns are chosen from a list


def show(session: Session, analysis: Analysis) -> None:
    dataset = analysis.dataset
    if not (usable := [k for k in dataset.columns if k not in analysis.work.class_columns]):
        return
    heading("Attributes")
    _features(session, analysis, usable)
    if analysis.work.by_meaning or set(dataset.text_columns) & set(analysis.features):
        _meaning(session, analysis)
    uses(analysis)
    rename = partial(session.do, commands.name_nodes_by)
    bound(st.selectbox, "name column", analysis.name_column, rename)(
        "Name the nodes by",
        ["", *dataset.columns],
        format_func=lambda column: f"column {column}" if column else "their ids",
    )


def _features(session: Session, analysis: Analysis, usable: list[str]) -> None:
    def tick(column: str, is_on: bool) -> None:
        now = set(session.analyse().features)  # another tick may have come since this page
        wanted = now | {column} if is_on else now - {column}
        seeding.learn_from(session, [other for other in usable if other in wanted])

    if len(usable) > _MOST_TICKS:
        learn = partial(seeding.learn_from, session)
        bound(st.multiselect, "features", analysis.features, learn)(_FEATURES, usable)
    else:
        note(_FEATURES)
        with st.container(horizontal=True, key="ticks"):
            for column in usable:
                is_on, toggle = column in analysis.features, partial(tick, column)
                box = bound(st.checkbox, f"tick {column}", is_on, toggle)
                box(literal(column) or "(no title)", wrap=True)
    method = analysis.choice.method
    if analysis.features and not method.takes_features:
        note(f"The method “{method.title}” learns from the edges alone.")


def _meaning(session: Session, analysis: Analysis) -> None:
    model, is_on = ts.text_model(), analysis.work.by_meaning
    switch = bound(st.toggle, "meaning", is_on, partial(seeding.read_by_meaning, session))
    switch("Compare texts by meaning", disabled=not (model.can_run or is_on))
    if not model.can_run:
        note("This needs an extra: pip install 'nx-treessl[text]'.")
    elif model.is_downloaded:
        note(f"This uses the English model {model.name}, which is on this machine.")
    else:
        note(
            f"This downloads the English model {model.name} ({model.megabytes} MB) from the "
            "Hugging Face Hub, once. Your texts stay on this machine."
        )


def uses(analysis: Analysis) -> None:
    if used := analysis.column_uses():
        heading("How the columns were used")
        facts(used)
