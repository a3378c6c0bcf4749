"""Where to look first, and how far to trust the result."""

from ..model.analysis import Analysis
from ..model.session import Session
from ..ui.binding import sections
from . import accuracy, lists

_PARTS = {  # by job
    "classes": {
        "Nodes": lists.nodes,
        "One class": lists.likeliest,
        "Accuracy": accuracy.of_classes,
        "Disputed": lists.disputed,
        "Tuning": accuracy.tuning,
    },
    "numbers": {"Accuracy": accuracy.of_values, "Nodes": lists.nodes, "Disputed": lists.disputed},
    "labels": {"One label": lists.likeliest, "Nodes": lists.nodes, "Accuracy": accuracy.of_labels},
}


def show(session: Session, analysis: Analysis) -> None:
    parts = _PARTS[analysis.job]
    if analysis.can_predict:
        parts[sections("check", list(parts))](session, analysis)
    else:  # the answer that first gives a prediction finds the person still in this list
        part = session.screen.choices["check"] = "One class" if analysis.has_one_class else "Nodes"
        parts[part](session, analysis)
