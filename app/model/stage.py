"""What web/stage.js shows: the canvas."""

from collections.abc import Mapping
from typing import Any

import nx_treessl as ts

from . import views
from .analysis import Analysis
from .labelling import Labelling, cause_of

Sent = Mapping[str, str]  # what a page's canvas already has; empty at first


def stage_data(labelling: Labelling, analysis: Analysis, sent: Sent) -> tuple[dict[str, Any], Sent]:
    """Only what the page lacks: often nothing, then the colours, and seldom the graph.

    Returns that, and what the page has once it has arrived.
    """
    work, look = analysis.work, labelling.screen.shown(analysis)
    focus = labelling.focus(analysis) if views.needs_focus(analysis, look) else None
    looks = repr((work.classes, work.settings, look, focus))
    paint_key = f"{analysis.dataset.key} {hash((analysis.key, looks))}"
    data: dict[str, Any] = {"graph": analysis.dataset.key, "work": labelling.screen.key}
    if sent.get("paintKey") != paint_key:
        drawing, hint = _drawing(analysis, look, focus)
        data["paint"] = drawing.paint
        if sent.get("geometryKey") != drawing.key:
            data["geometry"] = drawing.geometry
        sent = {"geometryKey": drawing.key, "paintKey": paint_key, "hint": hint}
    return {**data, **sent}, sent


def _drawing(analysis: Analysis, look: views.Look, focus: int | None) -> tuple[ts.Drawing, str]:
    """If the method fails, the graph is still there to work on."""
    try:
        return views.draw(analysis, look, focus)
    except Exception as error:
        return views.draw_plainly(analysis, focus), f"This view failed: {cause_of(error)}"
