"""One node: find it, label it, and see why it has its class."""

import heapq
import html
from collections.abc import Hashable
from itertools import islice

import pandas as pd
import streamlit as st

import nx_treessl as ts

from ..desk import SEED, Desk, select
from ..widgets import ROW_HEIGHT, action, dot, literal, node_table, share_bar

_BUTTONS, _LISTED = 12, 200


def suggest_next() -> None:
    st.session_state.update(walking=True, selected="", panel="Node")


def show(desk: Desk) -> None:
    state = st.session_state
    query = st.text_input(
        "Search",
        key="search",
        placeholder="Search for a node by name",
        label_visibility="collapsed",
        on_change=_search,
    )
    if query and len(matches := _matches(desk, query)) != 1:
        st.caption(f"{len(matches)}{'+' * (len(matches) == _LISTED)} nodes match.")
        if matches:
            node_table(desk, "matches", matches, {})
    if (node := desk.selected) is None:
        st.caption("Click a node on the canvas, search for one, or press **Label next**.")
        return
    if state.get("suggested") == str(node):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("This is the node most worth labelling. What is its class?", width="stretch")
            st.button("Skip", on_click=_skip, help="It will not be suggested again")
    _heading(desk, node)
    _class_picker(desk, node)
    if (prediction := desk.prediction) is not None and prediction[node] is not None:
        why = desk.once(
            ("why", desk.work.method, node),
            lambda: ts.explain(desk.graph, desk.labels, node, prediction),
        )
        _reasons(desk, why)
    links = desk.graph.neighbors(node)
    st.markdown(f"**Neighbours** ({len(links):,})")
    nodes = heapq.nlargest(_LISTED, links, key=links.__getitem__)
    weights = [links[other] for other in nodes]
    classes = [prediction and prediction[other] for other in nodes]
    node_table(desk, f"neighbours {node}", nodes, {"class": classes, "weight": weights})


def advance(desk: Desk) -> None:
    """Select the next suggestion, if one was asked for."""
    state = st.session_state
    if state.pop("walking", False):
        known = desk.loaded.by_text
        skipped = [known[text] for text in desk.work.skipped if text in known]
        found = desk.once(
            ("next", skipped),
            lambda: ts.suggest_nodes(desk.graph, desk.labels, exclude=skipped, seed=SEED),
        )
        if found:
            state.selected = state.suggested = str(found[0])
        else:
            state.notice = "Every node is labelled or skipped."


def _matches(desk: Desk, query: str) -> list[Hashable]:
    def search() -> list[Hashable]:
        nodes, wanted = desk.graph.nodes, query.strip().casefold()
        if query in desk.loaded.by_text:
            return [desk.loaded.by_text[query]]
        names = [
            (str(node).casefold(), (shown or "").casefold())
            for node, shown in zip(
                nodes, desk.graph.display_names or [""] * len(nodes), strict=True
            )
        ]
        exact = [node for node, both in zip(nodes, names, strict=True) if wanted in both]
        partial = (
            node
            for node, both in zip(nodes, names, strict=True)
            if wanted in both[0] or wanted in both[1]
        )
        return exact[:_LISTED] or list(islice(partial, _LISTED))

    return desk.loaded.once(("search", query), search)


@action
def _search(desk: Desk) -> None:
    if st.session_state.search and len(matches := _matches(desk, st.session_state.search)) == 1:
        select(matches[0])
        st.session_state.search = ""


def _heading(desk: Desk, node: Hashable) -> None:
    prediction, name = desk.prediction, html.escape(desk.name(node))
    if desk.name(node) != str(node):
        name += f" <small>({html.escape(str(node))})</small>"
    verdict = "No class yet" if prediction is None else "No class: no path leads to a seed"
    if prediction is not None and (label := prediction[node]) is not None:
        confidence = prediction.outcome.confidence[desk.graph.position(node)]
        if node in desk.labels:
            basis = "a seed"
        elif node in prediction.tied:
            basis = "tied with another class"
        elif prediction.method["name"] == "classify":
            basis = f"{min(confidence, 0.99):.0%} likely"
        else:
            basis = f"lead {confidence:.2f}"
        colour = ts.class_colours(len(desk.classes))[desk.classes.index(label)]
        verdict = f"{dot(colour)} <b>{html.escape(label)}</b>, {basis}"
    heading = f'<b style="font-size:1.25rem">{name}</b>'
    st.html(f'<div id="node" style="overflow-wrap:anywhere">{heading}<br>{verdict}</div>')


def _class_picker(desk: Desk, node: Hashable) -> None:
    text, key = str(node), f"new class {desk.labels_key} {node}"
    with st.container(horizontal=True, gap="xsmall"):
        for at, label in enumerate(desk.classes if len(desk.classes) <= _BUTTONS else []):
            st.button(
                literal(label, 24),
                key=f"class {at}",
                type="primary" if desk.labels.get(node) == label else "secondary",
                on_click=_label,
                args=(text, label),
            )
        if node in desk.labels:
            st.button("Remove label", type="tertiary", on_click=_label, args=(text, None))

    def typed() -> None:
        if label := (st.session_state[key] or "").strip():
            _label(text, label)

    st.selectbox(
        "Class",
        desk.classes,
        index=None,
        key=key,
        accept_new_options=True,
        placeholder="Choose a class, or type a new one",
        label_visibility="collapsed",
        on_change=typed,
    )


@action
def _label(desk: Desk, text: str, label: str | None) -> None:
    desk.relabel({text: label})
    if st.session_state.pop("suggested", None) == text:
        suggest_next()


@action
def _skip(desk: Desk) -> None:
    desk.work.skipped.append(st.session_state.pop("suggested"))
    desk.save()
    suggest_next()


def _reasons(desk: Desk, why: ts.Explanation) -> None:
    if not why.is_seed:
        best = dict(islice(why.scores.items(), 4))
        table = pd.DataFrame({"class": list(best), "score": best.values()})
        st.dataframe(
            table, hide_index=True, row_height=ROW_HEIGHT, column_config={"score": share_bar()}
        )
    st.markdown("**Why: the seeds that reach it most**, its own class first")
    own = [seed for seed in why.shares if why.seed_classes[seed] == why.label][:3]
    seeds = own + [seed for seed in islice(why.shares, 5) if seed not in own][: 5 - len(own)]
    columns = {
        "class": [why.seed_classes[seed] for seed in seeds],
        "share": [why.shares[seed] for seed in seeds],
    }
    node_table(desk, f"shares {why.node}", seeds, columns, ["share"])
    if why.evidence and not why.is_seed:
        lines = [f"{odds:+.1f}  {kind}" for kind, odds in islice(why.evidence.items(), 4)]
        st.text("\n".join([f"Log-odds of {why.label} over {why.rival}, from:", *lines]))
