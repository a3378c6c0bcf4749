"""The selected nodes: find one, label it, and see why it has its class."""

from itertools import islice

import numpy as np
import streamlit as st

from ..model import listing
from ..model.analysis import Analysis
from ..model.session import Session
from ..model.text import percent
from ..ui.components import mount
from ..ui.markup import Html, bar, facts, heading, note, tag
from ..ui.widgets import card, node_table

_MATCHES, _SCORES = 30, 4
_KEYS = {
    "N": "go to the node most worth labelling",
    "0 to 9": "give it that class",
    "C": "type a class",
    "S": "skip it",
    "Shift": "hold it and drag, to lasso many nodes",
    "Esc": "deselect",
    "Ctrl Z": "undo",
}


def show(session: Session, analysis: Analysis) -> None:
    _search(analysis, session.screen.choices.get("search", ""))
    selected = session.selected(analysis)
    if not selected:
        note("Click a node, search for one, or press Label next.")
        facts({tag("kbd", key): does for key, does in _KEYS.items()})
        return
    card(selected)
    if not analysis.seeds:
        note("To correct a community, first press Use as classes. Typing a class starts afresh.")
    if len(selected) > 1:
        columns = listing.class_columns(analysis, np.array(selected))
        node_table(analysis, "lasso", selected, columns, about=hash(tuple(selected)))
        return
    (position,) = selected
    is_predicted = analysis.class_count > 1 and position not in analysis.seeds
    if is_predicted and analysis.prediction.class_index[position] >= 0:
        _reasons(analysis, position)
    _neighbours(analysis, position)


def _search(analysis: Analysis, query: str) -> None:
    names = analysis.names
    found = analysis.search(query) if query else []
    matches = [
        {"position": at, "name": name, "aside": analysis.excerpt(at) or own_id * (own_id != name)}
        for at, (own_id, name) in zip(found, names.nodes(found[:_MATCHES]), strict=False)
    ]
    data = {"graph": analysis.dataset.key, "query": query, "matches": matches, "total": len(found)}
    mount("search", "search", data)


def _reasons(analysis: Analysis, position: int) -> None:
    why, colours = analysis.explain(position), analysis.work.colours
    is_cut = len(why.scores) > _SCORES
    heading("Why", f"the best {_SCORES} of {len(why.scores)} classes" if is_cut else "")
    best = dict(islice(why.scores.items(), _SCORES))
    if analysis.work.choice().method.gives_probabilities:
        # The scores add up to 1, while the confidence allows for classes that have no seed.
        best = {
            name: score * why.confidence / why.scores[why.label] for name, score in best.items()
        }
    scores = (
        Html(tag("span", name) + bar(score, colours[str(name)]) + tag("output", percent(score)))
        for name, score in best.items()
    )
    st.html(tag("div.scores", *scores))
    st.html(tag("ul.reasons", *(tag("li", reason) for reason in why.reasons)))
    if why.shares:
        heading("Seeds that reach it most")
        columns = [
            listing.classes("class", list(why.seed_classes.values()), analysis.legend),
            listing.shares("share", list(why.shares.values())),
        ]
        positions = analysis.graph.positions(why.shares)
        node_table(analysis, "shares", positions, columns, about=position)


def _neighbours(analysis: Analysis, position: int) -> None:
    graph = analysis.graph
    links = graph.neighbors(graph.nodes[position])
    heading("Neighbours", f"{len(links):,}")
    if not links:
        return
    positions, weights = graph.positions(links), np.array(list(links.values()))
    closest_first = np.lexsort((-analysis.dataset.link_counts[positions], -weights))
    positions, weights = positions[closest_first], weights[closest_first]
    columns = listing.class_columns(analysis, positions)[:1]
    if analysis.dataset.summary["weighted"]:
        columns.append(listing.numbers("weight", weights))
    node_table(analysis, "neighbours", positions, columns, about=position)
