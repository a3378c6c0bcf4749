"""How far to trust the prediction, and where to look first."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import nx_treessl as ts

from ..desk import SEED, Desk, options_of
from ..methods import DEFAULTS, family
from ..widgets import literal, node_table, table_size
from .method import ALPHAS

_FOLDS, _LISTED = 5, 100
_QUICK_LINKS = 100_000
_TREE_COUNTS = [1, 3, 7, 15, 31, 63]


def show(desk: Desk) -> None:
    if (prediction := desk.prediction) is None:
        return
    if len(desk.classes) == 1:
        st.markdown("**Most like your seeds**")
        ranking = desk.once("similar", lambda: ts.rank_similar(desk.graph, desk.labels, _LISTED))
        node_table(desk, "similar", list(ranking), {"likeness": list(ranking.values())})
        return
    checks = {
        "Least sure": _least_sure,
        "Accuracy": _accuracy,
        "Disputed seeds": _disputed,
        "Tuning": _tuning,
    }
    st.session_state.setdefault("check", "Least sure")
    name = st.pills("Check", list(checks), key="check", required=True, label_visibility="collapsed")
    if name in ("Accuracy", "Tuning") and len(desk.labels) == len(desk.classes):
        st.caption(
            "Each class has a single seed, so none can be hidden and tested. Add a few more."
        )
    else:
        checks[str(name)](desk, prediction)


def _wanted(desk: Desk, key: Any) -> bool:
    """Whether to start a check: at once where it is quick, otherwise when asked."""
    if desk.loaded.summary["pairs"] < _QUICK_LINKS or desk.knows(key):
        return True
    return st.button("Run this check", help="It classifies the graph several times")


def _evaluation(desk: Desk, method: dict[str, Any]) -> ts.Evaluation:
    options: dict[str, Any] = options_of(method) | {"seed": SEED}
    return ts.evaluate(desk.graph, desk.labels, method["name"], folds=_FOLDS, **options)


def _least_sure(desk: Desk, prediction: ts.Prediction) -> None:
    st.caption("Click a row to go to that node.")
    unsure = np.flatnonzero((prediction.class_index >= 0) & (prediction.outcome.confidence < 1))
    unsure = unsure[np.argsort(prediction.outcome.confidence[unsure], kind="stable")[:_LISTED]]
    nodes = desk.graph.names(unsure)
    columns = {
        "class": [prediction[node] for node in nodes],
        "confidence": prediction.outcome.confidence[unsure],
    }
    node_table(desk, "least sure", nodes, columns, ["confidence"])


def _accuracy(desk: Desk, _: ts.Prediction) -> None:
    if not _wanted(desk, key := ("evaluation", desk.work.method)):
        return
    result = desk.once(key, lambda: _evaluation(desk, desk.work.method))
    st.markdown(
        f"**{result.accuracy:.0%}** of {len(result.predicted):,} seeds were predicted right while "
        f"hidden (AUC {result.auc:.2f})."
    )
    if result.untested:
        st.caption(f"Too few seeds to test: {literal(', '.join(map(str, result.untested)))}")
    st.caption("Rows are the classes you gave; columns are the predicted ones.")
    confusion = result.confusion.rename(
        columns=lambda label: "(no path)" if label is None else label
    )
    st.dataframe(confusion.rename_axis(index=None, columns=None), **table_size(len(confusion), 8))
    if wrong := [node for node, label in result.predicted.items() if label != desk.labels[node]][
        :_LISTED
    ]:
        columns = {
            "given": [desk.labels[v] for v in wrong],
            "predicted": [result.predicted[v] or "(no path)" for v in wrong],
        }
        node_table(desk, "mistakes", wrong, columns)


def _disputed(desk: Desk, prediction: ts.Prediction) -> None:
    if not _wanted(desk, key := ("disputed", desk.work.method)):
        return
    opinions = desk.once(key, lambda: prediction.second_opinions)
    st.caption(
        f"{len(opinions):,} seeds would get another class from the other seeds. "
        "The surest come first."
    )
    if nodes := list(opinions)[:_LISTED]:
        columns = {
            "given": [desk.labels[v] for v in nodes],
            "the others say": [opinions[v] for v in nodes],
        }
        node_table(desk, "disputed", nodes, columns)


def _tuning(desk: Desk, _: ts.Prediction) -> None:
    current = family(desk.work.method)
    sweeps: dict[str, Any] = {
        "α": ("Generalized SSL", "alpha", ALPHAS),
        "number of trees": ("Trees", "n_trees", _TREE_COUNTS),
    }
    title = st.radio("Accuracy against", sweeps, index=int(current == "Trees"), horizontal=True)
    name, option, values = sweeps[title]
    method = desk.work.method if current == name else DEFAULTS[name]
    if not _wanted(desk, key := ("sweep", method | {option: None})):
        return
    accuracy = desk.once(
        key, lambda: [_evaluation(desk, method | {option: value}).accuracy for value in values]
    )
    encoding = {
        "x": {"field": "value", "type": "ordinal", "title": title, "axis": {"labelAngle": 0}},
        "y": {
            "field": "accuracy",
            "type": "quantitative",
            "axis": {"format": ".0%"},
            "scale": {"zero": False},
        },
    }
    chart = {
        "mark": {"type": "line", "point": True, "tooltip": True},
        "encoding": encoding,
        "height": 280,
    }
    st.vega_lite_chart(pd.DataFrame({"value": values, "accuracy": accuracy}), chart)
    st.caption(f"Cross-validated on your seeds, with the method “{name}”.")
