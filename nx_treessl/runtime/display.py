"""Small HTML tables, by which results show themselves in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from numbers import Integral, Real
from typing import Any

SHOWN_ROWS = 10
_SHOWN_COLUMNS, _SHOWN_CHARACTERS = 12, 200
# MathJax would typeset users' text between two dollar signs. Its versions 2 and 3 skip these.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


class Share(float):
    """A number that is shown as a percentage."""


class Name(str):
    """A node or a class, which is shown as it was given, though it be a number."""


def html_table(header: Sequence[Any], rows: Iterable[Sequence[Any]], n_rows: int = 0) -> str:
    """The first rows and columns of a table. `n_rows` counts all rows, to say what is left out."""
    shown = list(islice(rows, SHOWN_ROWS))
    body = "".join(_row("td", row) for row in shown)
    if n_rows > len(shown):
        body += _row("td", [f"… and {n_rows - len(shown):,} more"])
    return f"<table><thead>{_row('th', header)}</thead><tbody>{body}</tbody></table>"


def html_summary(title: str, sentences: Iterable[str], *tables: str) -> str:
    """A title and a line for each sentence, above `html_table`s that stand side by side."""
    lines = "".join(f"<div>{escape(sentence)}</div>" for sentence in sentences)
    beside = "display:flex;flex-wrap:wrap;gap:0 2em;align-items:flex-start;margin-top:0.5em"
    cells = "".join(f"<div>{table}</div>" for table in tables)
    return (
        f'<div class="{_NO_MATH}"><div><strong>{escape(title)}</strong></div>{lines}'
        f'<div style="{beside}">{cells}</div></div>'
    )


def _row(tag: str, values: Sequence[Any]) -> str:
    shown = [*values[:_SHOWN_COLUMNS], *["…"] * (len(values) > _SHOWN_COLUMNS)]
    return f"<tr>{''.join(f'<{tag}>{escape(_text(value))}</{tag}>' for value in shown)}</tr>"


def _text(value: Any) -> str:
    if value is None or (isinstance(value, Real) and value != value):
        return ""
    if isinstance(value, Share):
        return f"{value:.0%}"
    if isinstance(value, Real) and not isinstance(value, bool):
        is_whole = isinstance(value, Integral) or abs(float(value)) >= 1000
        return f"{float(value):,.0f}" if is_whole else f"{float(value):.3g}"
    text = str(value)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"
