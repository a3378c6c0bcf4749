"""The selected nodes: find one, label it, and see why it has its class."""

from itertools import islice
from typing import Any

import numpy as np
import streamlit as st

from ..model import listing
from ..model.analysis import Analysis
from ..model.session import Session
from ..model.text import seed_text
from ..ui.components import mount
from ..ui.markup import facts, heading, meters, note, tag
from ..ui.widgets import card, node_table

_MATCHES, _SCORES = 30, 4
_ANSWER_KEYS = {  # by job
    "classes": {"0 to 9": "give it that class", "C": "type a class"},
    "numbers": {"0 to 9": "type its value, and then Enter"},
    "labels": {"0 to 9": "add that label, or remove it", "C": "type a label"},
}
_OTHER_KEYS = {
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
        keys = {"N": "go to the node most worth labelling"} | _ANSWER_KEYS[analysis.job]
        facts({tag("kbd", key): does for key, does in (keys | _OTHER_KEYS).items()})
        return
    card(selected)
    if analysis.job == "classes" and not analysis.seeds:
        note("To correct a community, first press Use as classes. Typing a class starts afresh.")
    if len(selected) > 1:
        columns = listing.result_columns(analysis, np.array(selected))
        node_table(analysis, "lasso", selected, columns, about=hash(tuple(selected)))
        return
    (position,) = selected
    if analysis.can_predict and position not in analysis.seeds and analysis.places[position] >= 0:
        _WHY[analysis.job](session, analysis, position)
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


def _why_class(session: Session, analysis: Analysis, position: int) -> None:
    if (why := analysis.explain(position)).label is None:
        return
    is_cut = len(why.scores) > _SCORES
    heading("Why", f"the best {_SCORES} of {len(why.scores)} classes" if is_cut else "")
    best = dict(islice(why.scores.items(), _SCORES))
    if analysis.choice.method.gives_probabilities:
        # The scores add up to 1, while the confidence allows for classes that have no seed.
        best = {
            name: score * why.confidence / why.scores[why.label] for name, score in best.items()
        }
    meters(best, analysis.work.colours)
    given = listing.classes("class", list(why.seed_classes.values()), analysis.legend)
    _reasons(analysis, position, why, given)


def _why_value(session: Session, analysis: Analysis, position: int) -> None:
    why = analysis.explain(position)
    heading("Why")
    _reasons(
        analysis, position, why, listing.numbers("value", [why.seed_values[k] for k in why.shares])
    )


def _why_label(session: Session, analysis: Analysis, position: int) -> None:
    label = session.screen.shown(analysis).label
    why = analysis.explain(position, label)
    best = dict(islice(why.scores.items(), _SCORES)) | {label: why.probability}
    meters(best, analysis.work.colours)
    heading(f"Why, for “{label}”")
    given = listing.texts("labels", [seed_text(analysis.labels[k]) for k in why.shares])
    _reasons(analysis, position, why, given)


_WHY = {"classes": _why_class, "numbers": _why_value, "labels": _why_label}


def _reasons(analysis: Analysis, position: int, why: Any, given: listing.Column) -> None:
    """An explanation's sentences, and its seeds with what each was `given`."""
    st.html(tag("ul.reasons", *(tag("li", reason) for reason in why.reasons)))
    if why.shares:
        heading("Seeds that reach it most")
        columns = [given, listing.shares("share", list(why.shares.values()))]
        node_table(analysis, "shares", analysis.positions(why.shares), columns, about=position)


def _neighbours(analysis: Analysis, position: int) -> None:
    graph = analysis.graph
    links = graph.neighbors(graph.nodes[position])
    heading("Neighbours", f"{len(links):,}")
    if not links:
        return
    positions, weights = graph.positions(links), np.array(list(links.values()))
    closest_first = np.lexsort((-analysis.dataset.link_counts[positions], -weights))
    positions, weights = positions[closest_first], weights[closest_first]
    columns = listing.result_columns(analysis, positions)[:1]
    if analysis.dataset.summary["weighted"]:
        columns.append(listing.numbers("weight", weights))
    node_table(analysis, "neighbours", positions, columns, about=position)
