"""The texts that stand for an empty cell."""

import re
from collections.abc import Callable, Collection, Iterable

# How R, pandas, SQL databases and spreadsheets write a missing value.
MISSING = frozenset(
    {"NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "None", "\\N", "?"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)

Missing = str | Iterable[str] | None

DASHES = frozenset({"-", "--", "---", "–", "—"})
# Such as "-", "(blank)" or a spreadsheet's error in any language, which may also be real values.
PLACEHOLDER = r"^([-–—._*/]{1,3}|\([^()]*\)|#[^a-z\s]+[!?]|#N[/.]?[A-Z])$"

_STYLES: dict[str, Callable[[str], object]] = {
    "NA": re.compile(r"[A-Z]{2,5}").fullmatch,
    "None": lambda cell: cell.istitle() and cell not in ("True", "False"),
}


def missing_markers(missing: Missing) -> frozenset[str]:
    """The texts that stand for an empty cell: those given, else the usual ones."""
    if missing is None:
        return MISSING | {""}
    given = missing if isinstance(missing, Iterable) and not isinstance(missing, str) else [missing]
    return frozenset({"", *map(str, given)})


def real_markers(cells: Collection[str]) -> set[str]:
    """The markers of a gap that look like the other cells, as NA does beside EU and AS."""
    others = [cell for cell in cells if cell and cell not in MISSING]
    return {m for m, like in _STYLES.items() if m in cells and others and all(map(like, others))}
