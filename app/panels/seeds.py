"""The classes and their seeds, and all the ways to get more."""

from collections import Counter
from itertools import chain

import numpy as np
import streamlit as st

from ..model import commands, listing
from ..model.analysis import Analysis
from ..model.session import Session
from ..model.text import counted, seed_text
from ..ui.binding import button, sections
from ..ui.components import mount
from ..ui.markup import note
from ..ui.widgets import card, node_table
from . import labels, propose


def show(session: Session, analysis: Analysis) -> None:
    work, job = analysis.work, analysis.job
    parts = {"Labels" if job == "labels" else "Classes": _classes} if job != "numbers" else {}
    parts |= {"Table": _table, "Paste or upload": labels.show}
    parts |= {"Propose": propose.show} if job == "classes" else {}
    session.screen.choices.setdefault("seeds", "Classes" if work.classes else "Propose")
    part = parts[sections("seeds", list(parts))]
    if missing := len(work.known) - len(analysis.seeds):
        note(f"{counted(missing, 'more seed')} kept, for nodes of another reading or kind.")
    part(session, analysis)


def _classes(session: Session, analysis: Analysis) -> None:
    work, has_sets = analysis.work, analysis.job == "labels"
    if not work.classes:
        groups = "" if has_sets else ", or take the groups under Propose"
        note(f"There are none yet. Click a node and type one{groups}.")
        return
    given, nodes = analysis.seeds.values(), {}
    seeds = Counter(chain.from_iterable(given) if has_sets else given)
    if analysis.is_classified and has_sets:
        found = analysis.prediction
        nodes = dict(zip(found.labels, found.members.sum(axis=0).tolist(), strict=True))
    elif analysis.is_classified:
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
    given = list(latest_first.values())
    if analysis.job == "classes":
        column = listing.texts("class", given, "choice")
    elif analysis.job == "numbers":
        column = listing.numbers("value", given)
    else:
        column = listing.texts("labels", list(map(seed_text, given)))
    node_table(analysis, "seeds", list(latest_first), [column], is_list=True)
    if analysis.job != "classes" and (selected := session.selected(analysis)):
        card(selected, is_brief=True)
