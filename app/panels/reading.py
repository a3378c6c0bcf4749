"""Forms for the options of the readers."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from ..model import importing
from ..model.controls import FORMS
from ..model.session import Session
from ..ui.binding import button, current_session
from ..ui.markup import heading

_AUTOMATIC = "automatic"
_USUAL = 6  # a form's first controls, which are in view unless an error asks for others


def options_form(
    key: str,
    role: str,
    given: Mapping[str, Any],
    columns: Sequence[str],
    action: Callable[[dict[str, Any]], object],
    asked: Sequence[str] = (),
) -> None:
    """Controls that start at the `given` options, and a button that calls `action` with them.

    If an error `asked` for some options, the others are folded away.
    """
    controls, key = FORMS[role], f"{key} {current_session().screen.key} {given}"
    by_column = {f"column {title}": title for title in columns}
    choices = {
        name: {**(by_column if control.is_column else {}), **control.choices}
        for name, control in controls.items()
    }

    def submit() -> None:
        if any(f"{key} {name}" not in st.session_state for name in controls):
            return  # a second press, after the form has gone
        picked = {name: st.session_state[f"{key} {name}"] for name in controls}
        chosen = {name: text for name, text in picked.items() if text not in (_AUTOMATIC, None)}
        action({name: choices[name].get(text, text) for name, text in chosen.items()})

    def show(names: list[str]) -> None:
        pair = st.columns(min(len(names), 2), gap="xsmall")
        for at, name in enumerate(names):
            control, value = controls[name], given.get(name, _AUTOMATIC)
            shown = next((text for text, known in choices[name].items() if known == value), value)
            listed = list(dict.fromkeys([_AUTOMATIC, *choices[name], shown]))
            pair[at % 2].selectbox(
                control.title,
                listed,
                listed.index(shown),
                key=f"{key} {name}",
                accept_new_options=control.is_column or control.takes_text,
            )

    with st.container():
        first = [name for name in asked if name in controls] or list(controls)[:_USUAL]
        show(first)
        if others := [name for name in controls if name not in first]:
            with st.expander("More options", type="compact"):
                show(others)
        button("Read again", submit, key=key, type="primary")


def refused(session: Session, *roles: str) -> None:
    """If such a thing was refused, a form to read it again."""
    refusal = session.refusal
    if refusal is None or refusal.role not in roles:
        return
    role, file, options, asked, columns = refusal
    with st.container(border=True, key="refused"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            heading(f"Say how to read {file.name}")
            button("Cancel", session.drop_refusal, type="tertiary")
        retry = partial(importing.RETRIES[role], session, file)
        options_form(f"refused {file.name}", role, options, columns, retry, asked)
