"""Open a sample or a file, and correct how it was read."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import streamlit as st

import nx_treessl as ts

from .. import store
from ..desk import FIRST_SAMPLE, Desk, named, switch_to
from ..widgets import action, cause_of, literal
from . import seeds

_AUTO = "automatic"
_CHOICES: dict[str, dict[str, Any]] = {
    "directed": {"directed": True, "undirected": False},
    "header": {"column names": True, "an edge": False},
    "format": {"a list of edges": "edges", "a matrix": "matrix"},
    "delimiter": {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"},
    "ignore_case": {"one node": True, "two nodes": False},
    "decimal": {"point": ".", "comma": ","},
}
_TITLES = {
    "source": "Source column",
    "target": "Target column",
    "weight": "Weight",
    "directed": "Direction",
    "header": "First row (header)",
    "format": "The table is (format)",
    "delimiter": "Delimiter",
    "decimal": "Decimal mark",
    "ignore_case": "Ada and ADA are",
    "sheet": "Sheet",
    "encoding": "Encoding",
}


class Upload(NamedTuple):
    name: str
    data: bytes
    options: Mapping[str, Any] = MappingProxyType({})
    node_table: tuple[str, bytes] | None = None
    token: str | None = None  # of the work to correct, if it is not a new one


def read_pending() -> None:
    """Read a waiting upload. Nothing is stored or replaced unless that succeeds."""
    state = st.session_state
    if (upload := state.pop("pending", None)) is None:
        return
    try:
        table = upload.node_table and named(*upload.node_table[::-1])
        graph = ts.read_graph(named(upload.data, upload.name), nodes=table, **upload.options)
        token = upload.token or store.new_token()
        work = store.load(token) or store.Work(upload.name)
        work.read_options, work.node_table = dict(upload.options), table.name if table else None
        if not upload.token:
            store.keep_upload(token, "upload", upload.data)
        if table:
            store.keep_upload(token, "node-table", upload.node_table[1])
        store.save(token, work, graph)
    except Exception as error:
        state.problem, state.refused = cause_of(error), None if upload.token else upload
        return
    switch_to(token)


def show(desk: Desk) -> None:
    state = st.session_state

    def uploaded(key: str) -> None:
        if state[key]:
            state.pending = Upload(state[key].name, state[key].getvalue())

    st.text(
        ts.SAMPLES[desk.work.name] + " Click a node to see why it has its class."
        if desk.work.sample
        else _report(desk)
    )
    if not desk.work.sample:
        with st.expander("Correct the columns or the direction"):
            stored = Upload(desk.work.name, b"", desk.work.read_options, token=desk.token)
            _options_form(stored, desk.loaded.summary.get("all_columns", []))
    key = f"graph {desk.token}"
    formats = (
        "Edge tables (CSV, TSV, text, xlsx, Parquet), matrices, GraphML, GEXF, GML, Pajek, "
        "JSON or SIF; gzipped too."
    )
    st.file_uploader("Open your graph", key=key, on_change=uploaded, args=(key,), help=formats)
    if refused := state.get("refused"):
        with st.expander(f"Say how to read {literal(refused.name, 40)}", expanded=True):
            _options_form(refused, [])
    seeds.sources(desk)
    st.selectbox(
        "Or try a sample",
        ts.SAMPLES,
        index=None,
        key=f"sample {desk.token}",
        on_change=_open_sample,
        placeholder="Choose a sample",
    )
    if desk.is_saved:
        with st.popover("Delete this work"):
            st.text(f"Its seeds and graph are in {store.folder(desk.token)}")
            st.button("Delete for good", on_click=_delete)


def _report(desk: Desk) -> str:
    facts = desk.loaded.summary
    columns = ", ".join(
        f"{role}: {name}" for role, name in facts.get("columns", {}).items() if name
    )
    lines = [
        f"Read as {facts.get('format', 'a saved graph')}"
        + f" ({facts.get('encoding')})" * ("encoding" in facts),
        f"Columns used: {columns}" * bool(columns),
        f"{'Directed' if facts['directed'] else 'Undirected'} ({facts['direction']}), "
        f"{'weighted' if facts['weighted'] else 'unweighted'}",
        f"{facts['edge_records']:,} edges listed, {facts['repeats_merged']:,} repeats merged, "
        f"{facts['self_loops']:,} self-loops",
        f"Components: {facts['components']:,}, of which single nodes: {facts['isolated']:,}",
        facts.get("note"),
        *(f"Skipped above the table: {line[:80]}" for line in facts.get("skipped", [])[:3]),
    ]
    return "\n".join(filter(None, lines))


def _options_form(upload: Upload, columns: list[str]) -> None:
    choices: dict[str, dict[str, Any]] = {
        name: {f"column {c}": c for c in columns} for name in ("source", "target", "weight")
    }
    choices["weight"]["none"] = None
    choices |= _CHOICES | {"sheet": {}, "encoding": {}}
    prefix = f"read {upload.token}"
    with st.form(prefix, border=False):
        pair = st.columns(2)
        for at, (name, known) in enumerate(choices.items()):
            given = upload.options.get(name, _AUTO)
            current = next((text for text, value in known.items() if value == given), given)
            listed = list(dict.fromkeys([_AUTO, *known, current]))
            pair[at % 2].selectbox(
                _TITLES[name],
                listed,
                listed.index(current),
                key=f"{prefix} {name}",
                accept_new_options=name not in _CHOICES,
            )
        st.file_uploader(
            "Node table (optional)",
            key=f"{prefix} nodes",
            help="A row per node, with names or other attributes",
        )
        st.form_submit_button("Read again", on_click=_read_again, args=(upload, prefix, choices))


@action
def _read_again(
    desk: Desk, upload: Upload, prefix: str, choices: dict[str, dict[str, Any]]
) -> None:
    state = st.session_state
    picked = {name: state[f"{prefix} {name}"] for name in choices}
    options = {
        name: choices[name].get(text, text)
        for name, text in picked.items()
        if text not in (_AUTO, None)
    }
    if upload.token:
        place, table = store.folder(upload.token), desk.work.node_table
        node_table = (table, (place / "node-table").read_bytes()) if table else None
        upload = upload._replace(data=(place / "upload").read_bytes(), node_table=node_table)
    if file := state[f"{prefix} nodes"]:
        upload = upload._replace(node_table=(file.name, file.getvalue()))
    state.pending = upload._replace(options=options)


@action
def _open_sample(desk: Desk) -> None:
    name = st.session_state[f"sample {desk.token}"]
    switch_to(store.new_token())
    st.session_state.sample = name or FIRST_SAMPLE


@action
def _delete(desk: Desk) -> str:
    store.delete(desk.token)
    switch_to(store.new_token())
    st.session_state.deleted = desk.token
    return "That work has been deleted."
