"""Take the result away."""

import io
from collections.abc import Callable
from pprint import pformat
from typing import IO, Any

import streamlit as st

import nx_treessl as ts

from .. import canvas
from ..desk import Desk, options_of
from ..widgets import errors_shown

_FORMATS = {
    "csv": "CSV",
    "xlsx": "Excel (xlsx)",
    "parquet": "Parquet",
    "graphml": "GraphML (Cytoscape, Gephi)",
    "gexf": "GEXF (Gephi)",
}
_INLINE_SEEDS = 300


def show(desk: Desk) -> None:
    if (prediction := desk.prediction) is None:
        return
    left, right = st.columns([3, 2], vertical_alignment="bottom")
    kind = left.selectbox(
        "Every node's class and confidence, as", _FORMATS, format_func=_FORMATS.__getitem__
    )
    with errors_shown():
        data, escaped = desk.once(
            ("export", kind, desk.work.method),
            lambda: _written(ts.write_prediction, prediction, kind),
        )
        right.download_button(
            "Download classes", data, f"classes.{kind}", type="primary", on_click="ignore"
        )
        if escaped:
            st.caption(
                f"{escaped:,} cells start with an added apostrophe, so that no "
                "spreadsheet runs them as formulas."
            )
    seeds, picture = (
        desk.once("seeds file", lambda: _written(ts.write_labels, desk.labels, "csv"))[0],
        canvas.drawing(desk)[0],
    )
    with st.container(horizontal=True):
        st.download_button("Seeds as a labels file", seeds, "seeds.csv", on_click="ignore")
        st.download_button(
            "This view as a web page", picture.to_html, "graph.html", "text/html", on_click="ignore"
        )
    st.caption("The page works offline. For a PNG, use **Save picture** on the canvas.")
    st.markdown("**The same result in Python**")
    st.code(script(desk), height=220)


def _written(write: Callable[..., int], content: Any, kind: str) -> tuple[bytes, int]:
    stream: IO[bytes] = io.BytesIO()
    escaped = write(content, stream, format=kind)
    stream.seek(0)
    return stream.read(), escaped


def script(desk: Desk) -> str:
    """Users' text enters only through `repr`."""
    work = desk.work

    def call(name: str, first: str, options: dict[str, Any]) -> str:
        arguments = [first, *(f"{key}={value!r}" for key, value in options.items())]
        return f"ts.{name}({', '.join(arguments)})"

    reading = work.read_options | ({"nodes": work.node_table} if work.node_table else {})
    opening = (
        call("load_sample", repr(work.name), {})
        if work.sample
        else call("read_graph", repr(work.name), reading)
    )
    labels = (
        pformat(desk.labels, width=60, sort_dicts=False)
        if len(desk.labels) <= _INLINE_SEEDS
        else ("ts.read_labels('seeds.csv', graph, ignore_case=False)  # downloaded above")
    )
    predicting = call(work.method["name"], "graph, labels", options_of(work.method))
    return (
        f"import nx_treessl as ts\n\ngraph = {opening}\nlabels = {labels}\n"
        f"prediction = {predicting}\nts.write_prediction(prediction, 'classes.csv')\n"
    )
