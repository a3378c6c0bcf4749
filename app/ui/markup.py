"""HTML and Markdown in which users' text stays text."""

import html
import re
from collections.abc import Mapping
from typing import Any

import streamlit as st

from ..model.text import percent, shortened

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


class Html(str):
    """Markup of our own. Any other text is escaped on its way into a `tag`."""


def tag(name: str, *content: object, **attributes: object) -> Html:
    """An element. "div.note.wide" names its CSS classes too; empty content is left out."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    opening = "".join(f' {key}="{html.escape(str(value))}"' for key, value in attributes.items())
    parts = (part for part in content if part is not None and part != "")
    inside = "".join(part if isinstance(part, Html) else html.escape(str(part)) for part in parts)
    return Html(f"<{name}{opening}>{inside}</{name}>")


def swatch(colour: str | None) -> Html:
    return tag("i.swatch.dot", style=f"--colour: {colour}") if colour else tag("i.swatch.hollow")


def meters(shares: Mapping[str, float], colours: Mapping[str, str]) -> None:
    """A bar for each class, in its colour."""

    def row(name: str, share: float) -> Html:
        bar = tag("i.meter", style=f"--share: {share:.1%}; --colour: {colours.get(name, 'grey')}")
        return Html(tag("span", name) + bar + tag("output", percent(share)))

    st.html(tag("div.scores", *(row(*pair) for pair in shares.items())))


def heading(text: str, aside: str = "") -> None:
    st.html(tag("h3.section", text, aside and tag("small", aside)))


def note(*content: object) -> None:
    st.html(tag("p.aside", *content))


def facts(rows: Mapping[Any, object]) -> None:
    """A list of names and their values."""
    st.html(tag("dl.facts", *(Html(tag("dt", k) + tag("dd", v)) for k, v in rows.items())))


def literal(text: str, longest: int = 400) -> str:
    """`text` for a place that reads Markdown. The word joiners stop links and emoji."""
    return _PUNCTUATION.sub("\\\\\\g<0>\u2060", shortened(" ".join(text.split()), longest))
