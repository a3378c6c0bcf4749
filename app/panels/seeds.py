"""All the ways to give, edit and organize seeds."""

from collections import Counter
from typing import Any

import pandas as pd
import streamlit as st

import nx_treessl as ts

from ..desk import Desk, named
from ..store import Change
from ..widgets import ROW_HEIGHT, action, node_table, read_labels, table_size

_EDITABLE = 5000


def show(desk: Desk) -> None:
    if missing := len(desk.work.seeds) - len(desk.labels):
        st.caption(
            f"{missing:,} seeds name nodes that this reading of the file lacks. They are kept."
        )
    ways = {"Classes": _classes, "Table": _table, "Paste or upload": _paste, "Propose": _propose}
    st.session_state.setdefault("seed_way", "Classes" if desk.labels else "Propose")
    way = st.pills("How", list(ways), key="seed_way", required=True, label_visibility="collapsed")
    ways[str(way)](desk)


def sources(desk: Desk) -> None:
    """A labels file, or an attribute of the graph."""
    key = f"labels {desk.token}"
    st.file_uploader(
        "Add a labels file (optional)",
        key=key,
        on_change=_add_file,
        args=(key,),
        help="A table with a node and its class in each row",
    )
    if st.session_state.get("labels_refused") and st.session_state.get(key):
        with st.form("labels options"):
            for name in ("node_column", "class_column", "sheet"):
                st.text_input(name.replace("_", " ").capitalize(), key=f"labels {name}")
            st.checkbox("Ignore letter case in classes", key="labels ignore_case")
            st.form_submit_button("Read the labels again", on_click=_add_file, args=(key, True))
    if titles := [title for title in desk.graph.attributes if isinstance(title, str)]:
        key = f"column {desk.labels_key}"
        st.selectbox(
            "Or take labels from a column of the graph",
            titles,
            index=None,
            key=key,
            on_change=_add_column,
            args=(key,),
        )


@action
def _add_file(desk: Desk, key: str, with_options: bool = False) -> str | None:
    state = st.session_state
    if not (file := state[key]):
        return None
    names = ("node_column", "class_column", "sheet") if with_options else ()
    options: dict[str, Any] = {name: state[f"labels {name}"] or None for name in names}
    state.labels_refused = True
    ignore_case = state["labels ignore_case"] if with_options else None
    change, note = read_labels(
        desk, named(file.getvalue(), file.name), ignore_case=ignore_case, **options
    )
    state.labels_refused = False
    return note + _add(desk, change)


@action
def _add_column(desk: Desk, key: str) -> str:
    values = zip(desk.graph.nodes, desk.graph.attributes[st.session_state[key]], strict=True)
    change: Change = {
        str(node): str(value) for node, value in values if value is not None and value == value
    }
    count = len(set(change.values()))
    if count > max(len(change) / 2, 50):
        raise ts.InputError(
            f"that column has {count:,} different values, so it holds names or numbers, not classes"
        )
    return f"Took {len(change):,} labels in {count:,} classes." + _add(desk, change)


def _add(desk: Desk, change: Change) -> str:
    replaced = sum(desk.work.seeds.get(node, label) != label for node, label in change.items())
    desk.relabel(change)
    return f" {replaced:,} earlier labels changed; Undo restores them." if replaced else ""


def _classes(desk: Desk) -> None:
    if (prediction := desk.prediction) is None:
        st.caption("There are no seeds yet. Click a node, or use one of the other ways above.")
        return
    given, found = Counter(desk.labels.values()), Counter(prediction.class_index.tolist())
    rows = [(label, given[label], found[k]) for k, label in enumerate(desk.classes)]
    st.dataframe(
        pd.DataFrame(rows, columns=["class", "seeds", "nodes"]),
        hide_index=True,
        **table_size(len(rows), 8),
    )
    with st.form("classes", border=False, clear_on_submit=True):
        left, right = st.columns(2)
        left.selectbox("Class", desk.classes, key="old class")
        right.text_input(
            "New name", key="new name", help="The name of another class merges the two"
        )
        with st.container(horizontal=True):
            st.form_submit_button("Rename or merge", on_click=_rename, args=(False,))
            st.form_submit_button("Remove class", on_click=_rename, args=(True,))


@action
def _rename(desk: Desk, remove: bool) -> None:
    old, new = st.session_state["old class"], st.session_state["new name"].strip()
    if not remove and not new:
        raise ts.InputError("type the new name first")
    desk.relabel(
        {node: None if remove else new for node, label in desk.work.seeds.items() if label == old}
    )


def _table(desk: Desk) -> None:
    shown = dict(list(desk.work.seeds.items())[-_EDITABLE:])
    if len(shown) < len(desk.work.seeds):
        st.caption(f"The latest {_EDITABLE:,} seeds are listed.")
    table = pd.DataFrame({"node": list(shown), "class": list(shown.values())}, dtype="string")
    key = f"editor {desk.labels_key}"
    edited = st.data_editor(
        table, key=key, num_rows="dynamic", hide_index=True, row_height=ROW_HEIGHT, height=330
    )
    st.button(
        "Apply the edits",
        on_click=_apply_edits,
        args=(shown, edited),
        disabled=edited.equals(table),
    )


@action
def _apply_edits(desk: Desk, before: dict[str, str], edited: pd.DataFrame) -> None:
    rows = edited.fillna("").astype(str)
    same = rows["class"] == rows["node"].map(before)
    change: Change = dict.fromkeys(before.keys() - set(rows["node"][same]))
    typed = rows[~same & (rows["class"].str.strip() != "")]
    if len(typed):
        labels, _ = read_labels(
            desk, named(typed.to_csv(index=False).encode(), "the table"), strict=True
        )
        change |= labels
    desk.relabel(change)


def _paste(desk: Desk) -> None:
    with st.form("paste", border=False):
        st.text_area(
            "Paste a node and its class on each line",
            key="pasted",
            placeholder="Ada, engineer\nBo, designer",
        )
        st.form_submit_button("Add these seeds", on_click=_add_pasted)
    sources(desk)


@action
def _add_pasted(desk: Desk) -> str:
    change, note = read_labels(desk, named(st.session_state.pasted.encode(), "the pasted text"))
    st.session_state.pasted = ""
    return note + _add(desk, change)


def _propose(desk: Desk) -> None:
    st.caption(
        "Well-linked nodes, grouped by their common neighbours. If one group takes most of the "
        "graph, undo, and raise Overlap or Skip top. Rename the groups afterwards."
    )
    first, second, third = st.columns(3)
    count = first.number_input("Classes", 1, 200, max(len(desk.classes), 2))
    overlap = second.number_input(
        "Overlap",
        0.0,
        1.0,
        0.25,
        0.05,
        help="The share of common neighbours needed to join a group",
    )
    skip = third.number_input("Skip top", 0, None, 0, help="Pass over this many hubs")
    table = desk.loaded.once(
        ("candidates", count, overlap, skip),
        lambda: ts.seed_candidates(desk.graph, count, overlap=overlap, skip_top=skip),
    )
    groups = table["group"].dropna()
    if groups.nunique() < count:
        st.caption(f"Only {groups.nunique()} groups were found. A higher overlap finds more.")
    listed = table[table["group"].notna() | (table["rank"] <= skip + 100)]
    columns = {
        "PageRank": listed["pagerank"].round(5).array,
        "overlap": listed["overlap"].round(2).array,
        "group": (listed["group"] + 1).array,
    }
    node_table(desk, "candidates", list(listed.index), columns)
    digits = len(str(count))  # so that the names sort in order
    proposal = {str(node): f"group {group + 1:0{digits}}" for node, group in groups.items()}
    kept = "Your own seeds stay as they are." if desk.labels else None
    st.button("Accept these groups", type="primary", on_click=_accept, args=(proposal,), help=kept)


@action
def _accept(desk: Desk, proposal: Change) -> None:
    desk.relabel({node: label for node, label in proposal.items() if node not in desk.work.seeds})
    st.session_state.seed_way = "Classes"
