"""The classes and their seeds, and all the ways to get more."""

from collections import Counter

import numpy as np
import streamlit as st

from ..model import commands, listing
from ..model.analysis import Analysis
from ..model.session import Session
from ..model.text import counted
from ..ui.binding import button, sections
from ..ui.components import mount
from ..ui.markup import note
from ..ui.widgets import node_table
from . import labels, propose


def show(session: Session, analysis: Analysis) -> None:
    parts = {
        "Classes": _classes,
        "Table": _table,
        "Paste or upload": labels.show,
        "Propose": propose.show,
    }
    session.screen.choices.setdefault("seeds", "Classes" if analysis.work.classes else "Propose")
    part = parts[sections("seeds", list(parts))]
    if missing := len(analysis.work.seeds) - len(analysis.seeds):
        note(f"This reading lacks the nodes of {counted(missing, 'seed')}. They are kept.")
    part(session, analysis)


def _classes(session: Session, analysis: Analysis) -> None:
    work = analysis.work
    if not work.classes:
        note(
            "There are no classes yet. Click a node and type one, or take the groups under Propose."
        )
        return
    seeds, nodes = Counter(work.labels.values()), {}
    if analysis.is_classified:
        found = analysis.prediction
        sizes = np.bincount(found.class_index + 1, minlength=len(found.classes) + 1)[1:]
        nodes = dict(zip(found.classes, sizes.tolist(), strict=True))

    def counts(name: str) -> str:
        return counted(seeds[name], "seed") + (
            f" · {counted(nodes[name], 'node')}" if name in nodes else ""
        )

    rows = [
        work.classes[key] | {"id": key, "counts": counts(name)}
        for name, key in work.class_ids.items()
    ]
    note("Click a name or a colour to change it.")
    mount("classes", "classes", {"work": session.screen.key, "classes": rows})


def _table(session: Session, analysis: Analysis) -> None:
    if skipped := len(analysis.work.skipped):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            note(f"{counted(skipped, 'node')} skipped.")
            button("Suggest them again", session.do, commands.forget_skips)
    latest_first = dict(reversed(analysis.seeds.items()))
    classes = listing.texts("class", list(latest_first.values()), "choice")
    node_table(analysis, "seeds", list(latest_first), [classes], is_list=True)
