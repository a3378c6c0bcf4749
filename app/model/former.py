"""Uploads from work in versions 1 and 2, which left more for the readers to find out."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import nx_treessl as ts

from .controls import with_warnings
from .uploads import SHORT_ROLES, Upload, graph_call


def as_it_was_read(upload: Upload, graph: ts.PreparedGraph) -> Upload:
    """With the options that give its stored `graph`, where today's readers might ask or differ."""
    if upload.holds == "nodes":
        return replace(upload, options=_id_column(upload, graph) | dict(upload.options))
    stated = replace(upload, options=_ends(graph) | dict(upload.options))
    return _without_unused(stated)


def _ends(graph: ts.PreparedGraph) -> dict[str, Any]:
    report = graph.summary()
    found = {role: name for role, name in report.get("columns", {}).items() if role in SHORT_ROLES}
    if "source" not in found:
        return {}
    found |= {"bipartite": "bipartite" in graph.attributes, "header": report.get("header")}
    found |= {"missing": ""} if "NA" in graph else {}
    return {"weight": None} | {name: value for name, value in found.items() if value is not None}


def _id_column(rows: Upload, graph: ts.PreparedGraph) -> dict[str, Any]:
    with suppress(ts.InputError):
        table, ids = rows.table().run(), list(graph.nodes)
        for title in table.names:
            if list(filter(None, table.cells(title))) == ids:
                return {"node_column": title}
    return {}


def _without_unused(links: Upload) -> Upload:
    """An option that cannot apply was once passed over."""
    try:
        with_warnings(graph_call([links]).run)
    except ts.InputError as error:
        if isinstance(error, ts.UnusedOptionError) and error.options[0] in links.options:
            return _without_unused(links.without(error.options[0]))
    return links
