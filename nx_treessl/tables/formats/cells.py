"""What the text of one cell looks like."""

import re
import unicodedata

SHORTENED = r"[1-9](\.\d{1,4})?e\+(0[5-9]|1[0-4])"  # with no digit lost

_NUMBER = re.compile(r"\s*[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?\s*", re.ASCII)
_WHOLE = re.compile(r"-?\d+(\.0+)?", re.ASCII)
_QUANTITY = re.compile(r"[-+]?[$€£¥]? ?(\d[\d,]*\.?\d*|[\d.]*,\d+|\.\d+)([eE][-+]?\d+)? ?[%€]?")
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)|\d\d?[- ][A-Z][a-z]{2}[- ]\d+)"
    r"([T ].*)?|\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AP]M)?|(19|20)\d\d-[01]\d"
)


def is_number(cell: str) -> bool:
    """Digits, with any marks between them."""
    return bool(_NUMBER.fullmatch(cell))


def is_whole(cell: str) -> bool:
    return bool(_WHOLE.fullmatch(cell))


def is_quantity(cell: str) -> bool:
    """A number, a sum of money or a percentage, and not an address such as 10.0.0.1."""
    return bool(_QUANTITY.fullmatch(cell))


def is_date(cell: str) -> bool:
    """A date or a time of day."""
    return bool(_DATE.fullmatch(cell))


def without_point(cell: str) -> str:
    """A whole number in plain digits. pandas may write 7 as "7.0", and R 100000 as "1e+05"."""
    if "e+" in cell and re.fullmatch(SHORTENED, cell):
        return f"{float(cell):.0f}"
    return cell.partition(".")[0] if ".0" in cell and is_whole(cell) else cell


def same_text(name: str) -> str:
    """One form for texts that look the same: the two ways to write an accent, or a space."""
    return unicodedata.normalize("NFC", name).replace("\xa0", " ")
