"""Who is selected and what class they have, with the means to label them."""

from collections import Counter
from contextlib import suppress

import numpy as np
import streamlit as st

from ..model import listing
from ..model.analysis import Analysis
from ..model.colouring import NO_PATH
from ..model.text import counted, shortened
from .binding import current_session
from .markup import Html, percent, swatch, tag
from .widgets import class_picker

_LONGEST_NAME, _LONGEST_VALUE = 300, 5000  # letters


def card(analysis: Analysis, selected: list[int]) -> None:
    title = tag("h2", counted(len(selected), "node"))
    if len(selected) == 1:
        ((own_id, name),) = analysis.names.nodes(selected)
        aside = None if own_id == name else tag("small", shortened(own_id))
        title = tag("h2", shortened(name, _LONGEST_NAME), aside)
    verdict = None
    with suppress(Exception):  # the canvas says why the method failed, and a label may mend it
        verdict = (
            _verdict(analysis, *selected) if len(selected) == 1 else _mixture(analysis, selected)
        )
    is_suggested = current_session().screen.is_walking
    prompt = tag("div.prompt", "Most worth labelling") if is_suggested else None
    st.html(tag("div.node-card", prompt, title, verdict))
    class_picker(analysis, selected)


def _verdict(analysis: Analysis, position: int) -> Html:
    node = analysis.graph.nodes[position]
    if (name := analysis.seeds.get(position)) is not None:
        return tag("div", swatch(analysis.work.colours[name]), tag("b", name), ", a seed")
    if (found := analysis.colouring) is None and node in analysis.likeness:
        return tag("div", f"Likeness to the seeds: {analysis.likeness[node]:.3g}")
    if found is None or not found.has_class[position]:
        return tag("div", swatch(None), f"No class: {found.why_none if found else NO_PATH}")
    (name, colour), confidence = (
        found.legend[found.labels([position])[0]],
        found.confidence[position],
    )
    if not analysis.seeds:
        return tag("div", swatch(colour), "Community ", tag("b", name))
    if node in found.prediction.tied:
        basis = "tied with another class"
    elif analysis.work.choice().method.gives_probabilities:
        basis = f"{percent(min(confidence, 0.99))} likely"
    else:
        basis = f"with a lead of {confidence:.2f}"
    return tag("div", swatch(colour), tag("b", name), f", {basis}")


def _mixture(analysis: Analysis, selected: list[int]) -> Html:
    text = f"{counted(sum(at in analysis.seeds for at in selected), 'seed')} among them."
    if (found := analysis.colouring) is not None:
        ((label, count),) = Counter(found.labels(selected)).most_common(1)
        text = f"{count:,} in “{found.legend.get(label, listing.NO_CLASS)[0]}” now, and {text}"
    return tag("div", text)


def class_columns(analysis: Analysis, positions: np.ndarray) -> list[listing.Column]:
    """The class and confidence of these nodes, if there are classes."""
    if (found := analysis.colouring) is None:
        return []
    return [
        listing.shown_classes("class", found, positions),
        listing.shares("confidence", found.confidence[positions]),
    ]


def attributes_of(analysis: Analysis, position: int) -> dict[str, str]:
    """What is known of a node but its name, as text."""
    cells = {title: values[position] for title, values in analysis.dataset.columns.items()}
    return {
        title: f"{cell:.12g}" if isinstance(cell, float) else shortened(str(cell), _LONGEST_VALUE)
        for title, cell in cells.items()
        if cell not in (None, "") and title != analysis.name_column
    }
