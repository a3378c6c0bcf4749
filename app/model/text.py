"""How names are compared, sorted and counted."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

_NUMBER = re.compile(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)")
_MARKS = re.compile("[\u0300-\u036f'’]")
_GAPS = re.compile(r"[\W_]+")


def natural_key(text: str) -> list[str | float]:
    """A key by which "room 9" sorts before "Room 10"."""
    parts = _NUMBER.split(text.casefold())
    return [float(part) if at % 2 else part for at, part in enumerate(parts)]


def natural_ranks(texts: Sequence[str]) -> np.ndarray:
    """A number for each text that sorts as `natural_key` does."""
    rank = {text: at for at, text in enumerate(sorted(set(texts), key=natural_key))}
    return np.array([rank[text] for text in texts], int)


def loose(text: str) -> str:
    """`text` without case, accents or punctuation: "Jon-Snow" is "jon snow"."""
    return _GAPS.sub(" ", _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())).strip()


def tidy(name: str) -> str:
    """A class's name as it is kept: without stray spaces, and with one spelling of accents."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def shortened(text: str, longest: int = 40) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 seed" or "1,200 seeds"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def first_few(names: Iterable[str], most: int = 5) -> str:
    listed = list(names)
    return ", ".join(shortened(name, 100) for name in listed[:most]) + (
        ", …" if len(listed) > most else ""
    )


def percent(share: float) -> str:
    """Never "100%" or "0%" for what is only close to it."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "<1%" if share < 0.5 else ">99%"
    return f"{share:.0%}"


def number_text(value: float, digits: int = 3) -> str:
    """With so many significant digits, but never fewer than its whole part has."""
    if not 1 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    return f"{value:,.{max(digits, len(f'{abs(value):.0f}'))}g}"


def seed_text(known: Any) -> str:
    """A class, a number or a set of labels."""
    if isinstance(known, frozenset):
        return ", ".join(sorted(known, key=natural_key)) or "no labels"
    return known if isinstance(known, str) else number_text(known, 12)
