"""How far to trust the prediction: by hiding seeds and predicting them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import nx_treessl as ts

from ..model import listing
from ..model.analysis import Analysis
from ..model.checks import Checked
from ..model.session import Session
from ..model.text import counted, first_few, natural_ranks, number_text, percent
from ..model.trend import Estimate
from ..ui.binding import button, current_session, remembered
from ..ui.components import mount
from ..ui.markup import facts, heading, meters, note
from ..ui.widgets import node_table
from .method import ALPHAS

_MOST_POINTS = 3000
_MOST_CLASSES = 100  # in a confusion matrix
_SWEEPS: dict[str, tuple[str, list[Any]]] = {
    "alpha": ("α", ALPHAS),
    "n_trees": ("number of trees", [1, 3, 7, 15, 31, 63]),
}


def when_wanted(analysis: Analysis, what: Any, compute: Callable[[], Any]) -> Checked | None:
    """A check's result, and on a large graph a button that runs it."""
    checks = current_session().screen.checks
    checked = checks.latest(analysis, what, compute)
    if checked is None or checked.labels != analysis.labels:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if checked is None:
                note("This check classifies the graph several times.")
            else:
                note("This was checked before your latest changes.")
            button("Run this check", checks.ask_for, analysis, what)
    return checked


def _can_test(analysis: Analysis) -> bool:
    if len(analysis.seeds) == analysis.class_count:
        note("Each class has a single seed, so none can be hidden and tested. Add a few more.")
    return len(analysis.seeds) > analysis.class_count


def of_classes(session: Session, analysis: Analysis) -> None:
    choice = analysis.work.choice()
    if not _can_test(analysis):
        return
    checked = when_wanted(analysis, ("evaluation", choice), lambda: analysis.evaluate(choice))
    if checked is None:
        return
    (result, labels), rows = checked, {}
    if len(analysis.seeds) < len(analysis.asked):
        by_hiding = Estimate(len(labels), result.expected_accuracy, *result.interval)
        expected = session.screen.trend.note(analysis) or by_hiding  # as the header has it
        rows["Other nodes"] = f"{percent(expected.accuracy)} should be right, {expected.likely}"
        if analysis.is_classified and (more := analysis.prediction.method.get("new_classes")):
            rows["New classes"] = more
    rows["Hidden seeds"] = (
        f"{percent(result.accuracy)} of {len(result.predicted):,} were predicted right"
    )
    if result.untested:
        untested = counted(len(result.untested), "class", "classes")
        rows["Not tested"] = f"{untested} with one seed: {first_few(map(str, result.untested))}"
    facts(rows)
    _confusion(result)
    if wrong := {node: k for node, k in result.predicted.items() if k != labels[node]}:
        heading("Seeds predicted wrongly")
        columns = [
            listing.classes("given", [labels[node] for node in wrong], analysis.legend),
            listing.classes("predicted", list(wrong.values()), analysis.legend),
        ]
        node_table(analysis, "mistakes", analysis.positions(wrong), columns)


def _confusion(result: ts.Evaluation) -> None:
    names = list(result.confusion.index)
    heading("Confusion", "rows as given, columns as predicted")
    if len(names) > _MOST_CLASSES:
        note(f"With over {_MOST_CLASSES} classes it is too large to show.")
        return
    order = np.argsort(natural_ranks(names)).tolist()
    unclassified = range(len(names), len(result.confusion.columns))
    counts = result.confusion.to_numpy()[np.ix_(order, [*order, *unclassified])]
    mount(
        "confusion", "confusion", {"names": [names[at] for at in order], "counts": counts.tolist()}
    )


def of_values(session: Session, analysis: Analysis) -> None:
    """Predicted against known, which the fit has already found by hiding each value in turn."""
    found = analysis.prediction
    if found.typical_error is None:
        note("There are too few values to test. Add a few more.")
        return
    hidden = found.hidden
    is_inside = hidden["known"].between(hidden["low"], hidden["high"])
    facts(
        {
            "Typical error": number_text(found.typical_error),
            "R²": f"{found.expected_r2:.2f}",
            "90% intervals": f"held {percent(is_inside.mean())} of {len(hidden):,} hidden values",
        }
    )
    shown = hidden.sample(min(len(hidden), _MOST_POINTS), random_state=0)
    names = [analysis.names[at] for at in analysis.positions(shown.index)]
    heading("Predicted against known", "each with its own value hidden")

    def axis(field: str) -> dict[str, Any]:
        return {"field": field, "type": "quantitative", "scale": {"zero": False}, "title": field}

    tips = [{"field": "node"}, *({**axis(k), "format": ",.4~r"} for k in ("known", "predicted"))]
    same = {"x": axis("known"), "y": axis("known") | {"title": "predicted"}}
    points = {"x": axis("known"), "y": axis("predicted"), "tooltip": tips}
    layers = [
        {"mark": {"type": "line", "color": "grey", "strokeWidth": 1}, "encoding": same},
        {"mark": {"type": "circle", "opacity": 0.7}, "encoding": points},
    ]
    table = shown[["known", "predicted"]].assign(node=names).reset_index(drop=True)
    st.vega_lite_chart(table, {"layer": layers, "height": 320, "padding": {"right": 24}})


def of_labels(session: Session, analysis: Analysis) -> None:
    choice = analysis.choice
    if (checked := when_wanted(analysis, "evaluation", lambda: analysis.evaluate(choice))) is None:
        return
    result = checked.result
    facts(
        {
            "Hidden seeds": f"{percent(result.precision)} of the predicted labels were right, and "
            f"{percent(result.recall)} of the true ones were found",
            "Rankings": f"mean average precision {result.mean_average_precision:.2f}, where "
            f"chance gives {result.chance:.2f}",
        }
    )
    heading("Average precision", "for each label")
    by_label = result.to_pandas()["average_precision"].dropna().head(_MOST_CLASSES)
    meters(by_label.to_dict(), analysis.work.colours)


def tuning(session: Session, analysis: Analysis) -> None:
    """Accuracy against one option, of whichever method has it."""
    if not _can_test(analysis):
        return
    work = analysis.work
    owners = {
        option: name
        for name, method in ts.METHODS.items()
        for option in method.options
        if option in _SWEEPS
    }
    usual = next(
        (option for option, name in owners.items() if name == work.choice().name),
        next(iter(owners)),
    )
    option = remembered(st.radio, "sweep", usual)(
        "Accuracy against", owners, format_func=lambda key: _SWEEPS[key][0], horizontal=True
    )
    (title, values), choice = _SWEEPS[option], work.choice(name=owners[option])
    trials = [choice._replace(options=choice.options | {option: value}) for value in values]
    checked = when_wanted(
        analysis, ("sweep", trials), lambda: [analysis.evaluate(trial).accuracy for trial in trials]
    )
    if checked is None:
        return
    chart = {
        "mark": {"type": "line", "point": True, "tooltip": True},
        "encoding": {
            "x": {"field": "value", "type": "ordinal", "title": title, "axis": {"labelAngle": 0}},
            "y": {
                "field": "accuracy",
                "type": "quantitative",
                "axis": {"format": ".1~%"},
                "scale": {"zero": False},
            },
        },
        "height": 280,
    }
    st.vega_lite_chart(pd.DataFrame({"value": values, "accuracy": checked.result}), chart)
    note(f"Cross-validated on your seeds, with the method “{choice.method.title}”.")
