"""The form in which a person says how a file is to be read."""

from functools import partial

import streamlit as st

from ..model import importing
from ..model.controls import FORMS, ROLES, Form
from ..model.draft import KIND, Draft
from ..model.session import Session
from ..ui.binding import bound, button
from ..ui.components import mount
from ..ui.markup import heading, literal, note

_AUTOMATIC = "automatic"
_USUAL = 2  # a form's first controls, which are in view unless an error asks for others
_MOST_CHOICES = 6


def form(session: Session, *purposes: str, job: str = "", kinds: tuple[str, ...] = ()) -> None:
    """If a file waits to be read for one of these `purposes`, its first rows and its options."""
    draft = session.draft
    if draft is None or draft.purpose not in purposes:
        return
    for_values = {"labels": "values", "column": "value column"} if job == "numbers" else {}
    parts = FORMS[for_values.get(draft.purpose, draft.purpose)]
    with st.container(border=True, key="refused"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            heading(f"Say how to read {draft.upload.file.name}")
            button("Cancel", session.drop_draft, type="tertiary")
        for choice in draft.choices[:_MOST_CHOICES]:
            take = importing.read_draft, session, choice.options
            button(literal(choice.description), *take, key=repr(choice.options), width="stretch")
        _roles(draft, parts, kinds)
        _controls(draft, parts, kinds)
        button("Read again", importing.read_draft, session, {}, type="primary")


def _roles(draft: Draft, parts: Form, kinds: tuple[str, ...]) -> None:
    preview = draft.preview()
    if not (preview.titles and parts.roles):
        return
    known = [
        *kinds,
        *(draft.other_kinds if draft.error else ()),
        *draft.upload.options.get("kinds", {}).values(),
    ]

    def column(title: str) -> dict[str, object]:
        options = {"": _AUTOMATIC} | {role: ROLES[role] for role in parts.roles}
        if parts.takes_kinds:
            options |= {KIND + kind: f"id of the kind “{kind}”" for kind in (*known, title)}
        role = draft.role_of(title)
        return {"title": title, "role": role, "options": list(({role: role} | options).items())}

    note("Choose a role over any column that needs one.")
    mount("roles", "roles", {"columns": list(map(column, preview.titles)), "rows": preview.rows})


def _controls(draft: Draft, parts: Form, kinds: tuple[str, ...]) -> None:
    preview = draft.preview()
    found = {"sheet": preview.sheets, "kind": kinds, "edge_kind": preview.titles}
    unneeded = {name for name in ("sheet", "kind") if not found[name]}
    unneeded |= {"weight", "node_kind"} if preview.titles else set()  # a table has roles for these
    unneeded -= {"weight"} if draft.upload.options.get("weight", "") is None else set()
    names = [name for name in parts.controls if name not in unneeded]

    def show(names: list[str]) -> None:
        pair = st.columns(min(len(names), 2), gap="xsmall")
        for at, name in enumerate(names):
            control, value = parts.controls[name], draft.upload.options.get(name, _AUTOMATIC)
            choices = {text: text for text in found.get(name, ())} | dict(control.choices)
            shown = next((text for text, known in choices.items() if known == value), value)
            box = bound(
                pair[at % 2].selectbox, f"option {name}", shown, partial(pick, name, choices)
            )
            listed = list(dict.fromkeys([_AUTOMATIC, *choices, shown]))
            box(control.title, listed, accept_new_options=control.takes_text)

    def pick(name: str, choices: dict[str, object], text: str) -> None:
        if text == _AUTOMATIC:
            draft.unset(name)
        else:
            draft.set({name: choices.get(text, text)})

    asked = [name for name in names if draft.error and name in draft.error.options]
    first = [name for name in names if name in ("sheet", *asked)] if asked else names[:_USUAL]
    show(first)
    if others := [name for name in names if name not in first]:
        with st.expander("More options", type="compact"):
            show(others)
