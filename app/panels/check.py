"""Where to look first: every node, the likeliest of one class, and the disputed seeds."""

import numpy as np
import streamlit as st

from ..model import exports, listing
from ..model.analysis import Analysis
from ..model.session import Session
from ..model.text import counted, natural_key
from ..ui.binding import button, remembered, sections
from ..ui.markup import note
from ..ui.widgets import card, dropdown, node_table
from . import accuracy


def show(session: Session, analysis: Analysis) -> None:
    parts = {
        "Nodes": _nodes,
        "One class": _review_list,
        "Accuracy": accuracy.show,
        "Disputed": _disputed,
        "Tuning": accuracy.tuning,
    }
    if analysis.class_count > 1:
        parts[sections("check", list(parts))](session, analysis)
    else:  # a second class finds the person still in this list
        part = session.screen.choices["check"] = "One class" if analysis.seeds else "Nodes"
        parts[part](session, analysis)


def _nodes(session: Session, analysis: Analysis) -> None:
    found = analysis.colouring
    assert found is not None
    labels = {
        found.legend[k][0]: at for at, k in enumerate(found.prediction.classes) if k in found.legend
    }
    filters: dict[str, int | None] = {"all classes": None}  # as shown → a class index
    filters |= {f"“{name}”": labels[name] for name in sorted(labels, key=natural_key)}
    if not found.has_class.all():
        filters[found.why_none] = -1
    left, right = st.columns(2, gap="small")
    with left:
        chosen = dropdown("Show", {text: text for text in filters})
    slider = remembered(right.slider, "confidence", (0.0, 1.0))
    low, high = slider("Confidence", 0.0, 1.0, step=0.05)
    confidence = np.nan_to_num(found.confidence)
    is_shown = (low <= confidence) & (confidence <= high)
    if filters[chosen] is not None:
        is_shown &= found.class_index == filters[chosen]
    positions = np.flatnonzero(is_shown)
    columns, about = listing.class_columns(analysis, positions), (chosen, low, high)
    node_table(
        analysis, "nodes", positions, columns, about=about, is_list=True, sorted_by="confidence"
    )
    _selected(session, analysis)


def _review_list(session: Session, analysis: Analysis) -> None:
    work = analysis.work
    names = {work.class_ids[k]: k for k in sorted(set(analysis.seeds.values()), key=natural_key)}
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        chosen = dropdown("Likeliest to be", names)
        button("Download list", exports.review_list, session, names[chosen], key=chosen)
    table = analysis.review_list(names[chosen])
    if "likeness" in table:
        note("With no probabilities to go by, the nodes are ranked by likeness to its seeds.")
        columns = [listing.numbers("likeness", table["likeness"])]
    else:
        note("Precision is the share expected to be right, from the top down to that row.")
        columns = [
            listing.shares("probability", table["probability"]),
            listing.numbers("precision", table["expected_precision"].round(2)),
        ]
    positions = analysis.graph.positions(table.index)
    node_table(analysis, "review", positions, columns, about=chosen, is_list=True)
    _selected(session, analysis)


def _disputed(session: Session, analysis: Analysis) -> None:
    what = "disputed", analysis.work.choice()
    checked = accuracy.when_wanted(analysis, what, lambda: analysis.prediction.second_opinions)
    if checked is None:
        return
    found, labels = checked
    opinions = {seed: k for seed, k in found.items() if analysis.labels.get(seed) == labels[seed]}
    disputed = counted(len(opinions), "seed")
    note(f"The other seeds would give another class to {disputed}. The surest come first.")
    columns = [
        listing.classes("given", [labels[seed] for seed in opinions], analysis.legend),
        listing.classes("the others say", list(opinions.values()), analysis.legend),
    ]
    node_table(analysis, "disputed", analysis.graph.positions(opinions), columns, is_list=True)
    _selected(session, analysis)


def _selected(session: Session, analysis: Analysis) -> None:
    """Under a list, so that it can be worked through without leaving it."""
    if selected := session.selected(analysis):
        card(selected, is_brief=True)
    else:
        note("Click a row to label that node here. The arrow keys go on down the list.")
