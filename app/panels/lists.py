"""Lists to work through: every node, the likeliest of one class, and the disputed seeds."""

import numpy as np
import streamlit as st

from ..model import exports, listing
from ..model.analysis import Analysis
from ..model.session import Session
from ..model.text import counted, natural_key
from ..ui.binding import button, remembered
from ..ui.markup import note
from ..ui.widgets import card, dropdown, node_table, sought
from .accuracy import when_wanted


def nodes(session: Session, analysis: Analysis) -> None:
    """The least sure first."""
    positions, about = analysis.asked.rows, None
    if analysis.job == "classes":
        positions, about = _filtered(analysis)
    columns = listing.result_columns(analysis, positions)
    order = {"classes": "confidence", "numbers": "-uncertainty"}.get(analysis.job, "")
    node_table(analysis, "nodes", positions, columns, about=about, is_list=True, sorted_by=order)
    _selected(session, analysis)


def _filtered(analysis: Analysis) -> tuple[np.ndarray, object]:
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
    is_shown = (analysis.places >= 0) & (low <= confidence) & (confidence <= high)
    if filters[chosen] is not None:
        is_shown &= found.class_index == filters[chosen]
    return np.flatnonzero(is_shown), (chosen, low, high)


def likeliest(session: Session, analysis: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        name = sought(analysis, "Likeliest to be")
        button("Download list", exports.review_list, session)
    table = analysis.review_list(name)
    if "likeness" in table:
        note("With no probabilities to go by, the nodes are ranked by likeness to its seeds.")
        columns = [listing.numbers("likeness", table["likeness"])]
    else:
        note("Precision is the share expected to be right, from the top down to that row.")
        columns = [
            listing.shares("probability", table["probability"]),
            listing.numbers("precision", table["expected_precision"].round(2)),
        ]
    positions, about = analysis.positions(table.index), analysis.work.class_ids[name]
    node_table(analysis, "review", positions, columns, about=about, is_list=True)
    _selected(session, analysis)


def disputed(session: Session, analysis: Analysis) -> None:
    what = "disputed", analysis.choice
    checked = when_wanted(analysis, what, lambda: analysis.prediction.second_opinions)
    if checked is None:
        return
    found, labels = checked
    opinions = {seed: k for seed, k in found.items() if analysis.labels.get(seed) == labels[seed]}
    seeds = counted(len(opinions), "seed")
    cells = {"given": [labels[k] for k in opinions], "the others say": list(opinions.values())}
    if analysis.job == "numbers":
        note(f"The other seeds would give a far different value to {seeds}. The worst come first.")
        columns = [listing.numbers(*column) for column in cells.items()]
    else:
        note(f"The other seeds would give another class to {seeds}. The surest come first.")
        columns = [listing.classes(*column, analysis.legend) for column in cells.items()]
    node_table(analysis, "disputed", analysis.positions(opinions), columns, is_list=True)
    _selected(session, analysis)


def _selected(session: Session, analysis: Analysis) -> None:
    """Under a list, so that it can be worked through without leaving it."""
    if selected := session.selected(analysis):
        card(selected, is_brief=True)
    else:
        note("Click a row to label that node here. The arrow keys go on down the list.")
