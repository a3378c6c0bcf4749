"""The node table, and what its columns are used for."""

from functools import partial

import streamlit as st

from ..model import commands, importing, opening
from ..model.analysis import Analysis
from ..model.session import Session
from ..ui.binding import bound, button, uploader
from ..ui.markup import heading, literal, note
from . import reading

_FEATURES = "Columns to learn from"
_MOST_TICKS = 24  # more columns are chosen from a list


def show(session: Session, analysis: Analysis) -> None:
    work, dataset = analysis.work, analysis.dataset
    takes_table = not work.sample and not opening.is_rows(work)
    usable = [column for column in dataset.columns if column not in work.class_columns]
    if not (takes_table or usable):
        return
    heading("Attributes")
    if takes_table:
        _node_table(session, work.reading["node_table"])
    if usable:
        _features(session, analysis, usable)
        rename = partial(session.do, commands.name_nodes_by)
        bound(st.selectbox, "name column", analysis.name_column, rename)(
            "Name the nodes by",
            ["", *dataset.columns],
            format_func=lambda column: f"column {column}" if column else "their ids",
        )


def _node_table(session: Session, name: str | None) -> None:
    if name is None:
        about = "A row for each node: its id, and its name or whatever else is known of it."
        uploader("Add a node table", partial(importing.add_node_table, session, options={}), about)
        reading.refused(session, "nodes")
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        note(f"Node table: {name}")
        button("Remove table", importing.remove_node_table, session)


def _features(session: Session, analysis: Analysis, usable: list[str]) -> None:
    def tick(column: str, is_on: bool) -> None:
        now = set(session.analyse().features)  # another tick may have come since this page
        wanted = now | {column} if is_on else now - {column}
        importing.learn_from(session, [other for other in usable if other in wanted])

    if len(usable) > _MOST_TICKS:
        learn = partial(importing.learn_from, session)
        bound(st.multiselect, "features", analysis.features, learn)(_FEATURES, usable)
    else:
        note(_FEATURES)
        with st.container(horizontal=True, key="ticks"):
            for column in usable:
                is_on, toggle = column in analysis.features, partial(tick, column)
                box = bound(st.checkbox, f"tick {column}", is_on, toggle)
                box(literal(column) or "(no title)", wrap=True)
    method = analysis.work.choice().method
    if analysis.features and not method.takes_features:
        note(f"The method “{method.title}” learns from the edges alone.")
