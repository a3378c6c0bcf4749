"""Groups to start from: the communities, or those that PageRank and common neighbours give."""

from typing import Any

import streamlit as st

from ..model import listing
from ..model.analysis import Analysis
from ..model.communities import candidate_groups, candidates
from ..model.session import Session
from ..model.text import counted, percent
from ..ui.binding import bound, button, remembered
from ..ui.markup import Html, note, swatch, tag
from ..ui.widgets import node_table

_LISTED = _MOST_GROUPS = 200
_SETTINGS = {"n_classes": 2, "overlap": 0.25, "skip_top": 0}
_ACCEPT = "Accept these groups"


def show(session: Session, analysis: Analysis) -> None:
    ways = {"Communities": _communities, "PageRank and common neighbours": _candidates}
    radio = remembered(st.radio, "proposer", "Communities")
    ways[radio("Propose by", ways, horizontal=True, label_visibility="collapsed")](
        session, analysis
    )


def _communities(session: Session, analysis: Analysis) -> None:
    communities, dataset = analysis.communities, analysis.dataset
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = bound(st.number_input, "count", len(communities.sizes), session.ask_for_communities)
        count("Communities", 1, len(analysis.asked), width=150)
        button(_ACCEPT, session.accept_communities, type="primary", size="large")
    if (best := communities.best()).has_structure:
        counts = sorted({len(best.sizes), *best.found.other_counts})
        fit = f"Counts that fit this graph well: {', '.join(map(str, counts))}."
    else:
        fit = "This graph divides no more clearly than a random one would."
    note(fit, " Accepting makes seeds of a few typical members of each. Your own seeds stay.")
    passed_over = {analysis.name_column, *analysis.work.class_columns}
    summary = communities.summary([title for title in dataset.columns if title not in passed_over])
    listed = list(communities.sizes)[:_LISTED]
    legend, sizes = communities.colouring.legend, communities.sizes
    st.html(tag("div", *(_community(*legend[k], sizes[k], summary.loc[k]) for k in listed)))
    if others := len(sizes) - len(listed):
        note(f"{counted(others, 'smaller group')} not listed.")


def _community(name: str, colour: str, size: int, about: Any) -> Html:
    facts = counted(size, "node")
    if about["closure"] >= 0:  # NaN where it has no edges
        facts += f" · {percent(about['closure'])} of its edges stay inside"
    details = tag("small", facts), tag("small", "; ".join(about["marks"]))
    return tag("div.community", swatch(colour), tag("b", name), *details)


def _candidates(session: Session, analysis: Analysis) -> None:
    if not remembered(st.toggle, "automatic", True)("Choose the settings for this graph"):
        first, second, third = (
            remembered(column.number_input, name, default)
            for column, (name, default) in zip(st.columns(3), _SETTINGS.items(), strict=True)
        )
        first("Groups", 1, _MOST_GROUPS)
        second("Overlap", 0.0, 1.0, step=0.05, help="The share of common neighbours needed to join")
        third("Skip top", 0, help="Pass over so many hubs")
    settings = _settings(session)
    table = candidates(analysis.dataset, analysis.asked, settings)
    if (count := table["group"].nunique()) < settings.get("n_classes", 0):
        note(f"Only {counted(count, 'group')} found. A higher overlap finds more.")
    button(_ACCEPT, _accept_candidates, session, key="candidates", type="primary")
    columns = [
        listing.numbers("PageRank", table["pagerank"]),
        listing.numbers("overlap", table["overlap"].round(2)),
        listing.numbers("group", (table["group"] + 1).astype(float)),
    ]
    positions = analysis.positions(table.index)
    node_table(analysis, "candidates", positions, columns, about=settings, is_list=True)


def _settings(session: Session) -> dict[str, Any]:
    choices = session.screen.choices
    if choices.get("automatic", True):
        return {}
    return {name: choices.get(name, default) for name, default in _SETTINGS.items()}


def _accept_candidates(session: Session) -> None:
    """By the settings as they are now, since the click itself may have entered one."""
    analysis = session.analyse()
    table = candidates(analysis.dataset, analysis.asked, _settings(session))
    session.accept_groups(candidate_groups(analysis.names, analysis.asked, table))
