"""The tables that a graph is read from, and its kinds of node and link."""

from functools import partial

import streamlit as st

from ..model import importing, opening
from ..model.analysis import Analysis
from ..model.session import Session
from ..model.work import StoredUpload
from ..ui.binding import button, uploader
from ..ui.components import mount
from ..ui.markup import heading, note
from . import reading

_NODES = (
    "A row for each node: its id, and its name or whatever else is known of it. It takes the "
    "place of an earlier table for the same nodes."
)
_LINKS = (
    "Another kind of link, such as logins beside payments. Its columns of ids name their kinds."
)


def show(session: Session, analysis: Analysis) -> None:
    uploads, is_rows = analysis.work.reading["uploads"], opening.is_rows(analysis.work)
    if len(uploads) == 1:
        button("Read it another way", importing.edit, session, 0)
    else:
        for at, upload in enumerate(uploads):
            _table(session, at, upload)
    reading.form(
        session, "graph again", "links", "nodes", kinds=tuple(map(str, analysis.graph.kinds))
    )
    if not is_rows:
        has_one = any(upload["holds"] == "nodes" for upload in uploads) and not analysis.graph.kinds
        add = partial(importing.add_table, session, holds="nodes")
        uploader("Replace the node table" if has_one else "Add a node table", add, _NODES)
    if is_rows or analysis.graph.kinds or analysis.dataset.summary.get("columns"):
        uploader(
            "Add a table of links", partial(importing.add_table, session, holds="links"), _LINKS
        )


def _table(session: Session, at: int, upload: StoredUpload) -> None:
    name, holds, stored_as = upload["name"], upload["holds"], upload["file"]
    kind = upload["options"].get("kind")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        note(f"{name}: {holds}{f' of the kind “{kind}”' * bool(kind)}")
        button("Edit", importing.edit, session, at, key=stored_as)
        button("Remove", importing.remove_table, session, stored_as, key=stored_as)


def diagram(analysis: Analysis) -> None:
    """With how much each relation counts, once there is a prediction that weighs them."""
    graph = analysis.graph
    if not graph.relations:
        return
    shares = analysis.prediction.method.get("relations", {}) if analysis.is_classified else {}
    hint = "click the kind to label" if len(graph.kinds) > 1 else ""
    heading("Kinds and relations", hint)
    kinds = [{"name": str(k), "count": n} for k, n in (graph.kinds or {"node": len(graph)}).items()]
    relations = [
        {
            "name": name,
            "ends": ["node" if end is None else str(end) for end in (known.source, known.target)],
            "links": known.size,
            "share": shares.get(name),
        }
        for name, known in graph.relations.items()
    ]
    asked = str(analysis.asked.kind) if graph.kinds else "node"
    mount("kinds", "kinds", {"kinds": kinds, "relations": relations, "asked": asked})
