"""What the cells of a column of classes mean: gaps, spellings, and values that are no classes."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from numbers import Real
from typing import Any

from ..runtime.errors import Function, InputError, Option, either
from .formats.cells import is_quantity, is_whole, same_text, without_point
from .formats.gaps import MISSING, PLACEHOLDER, Missing, missing_markers, real_markers

FOR_SEVERAL = "; for several labels on a node, use ", Function("classify_multilabel")

_UNKNOWN = {"unknown", "unlabelled", "unlabeled"}
_MANY_UNLABELLED = 5
# One label for each class is normal, so it takes many labels to tell values from classes.
_NEARLY_ALL, _MANY_FRACTIONS, _MANY_VALUES = 0.8, 20, 100


class FileLabels(dict[Hashable, Any]):
    """A dict by node from `read_labels`, `read_values` or `read_label_sets`.

    Attributes
    ----------
    absent : list
        The names in the table that are not in the graph, and were left out.
    unlabelled : int
        The number of rows that name a node and say nothing of it.
    columns : dict
        The names of the ``"node"`` column, and of any ``"class"`` or ``"value"`` column.
    matched : str
        How many rows matched a node, as a sentence.
    refused : list of tuple
        With ``skip_bad_rows``, the number, the text and the fault of each line that was skipped.
    lines : dict
        With ``skip_bad_rows``, the number of each node's line.
    """

    def __init__(self, *pairs: Any) -> None:
        super().__init__(*pairs)
        self.absent: list[Any] = []
        self.unlabelled, self.matched = 0, ""
        self.columns: dict[str, str] = {}
        self.refused: list[tuple[int, str, str]] = []
        self.lines: dict[Hashable, int] = {}


def tidy_classes(
    values: Sequence[Any], n_nodes: int, ignore_case: bool | None = None, missing: Missing = None
) -> list[Any]:
    """Each class in one spelling, and None for a gap. Raises where only the user can say."""
    texts = {text: text.strip() for text in dict.fromkeys(v for v in values if isinstance(v, str))}
    if missing is None and (doubtful := real_markers(set(texts.values()))):
        raise _gap_or_class(min(doubtful))
    gaps = missing_markers(missing)
    if missing is None and (placeholder := _placeholder_among(set(texts.values()) - gaps)):
        raise _gap_or_class(placeholder)
    kept = [text for text in texts.values() if without_point(text) not in gaps]
    spelling = _one_spelling(kept, ignore_case)
    classes = [spelling.get(texts[value]) if isinstance(value, str) else value for value in values]
    if missing is None:
        counts = Counter(
            label for label in classes if isinstance(label, str | Real) and label == label
        )
        if (marker := stand_in(counts, n_nodes)) is not None:
            raise _gap_or_class(marker)
        return classes
    return [None if isinstance(c, Real) and without_point(str(c)) in gaps else c for c in classes]


def _placeholder_among(classes: Collection[str]) -> str | None:
    """Such as "-" beside words, but not beside "+"."""
    marks = {text for text in classes if re.match(PLACEHOLDER, text)}
    others = [text for text in classes if text not in marks]
    stand_out = others and all(text[:1].isalnum() for text in others)
    return min(marks) if marks and stand_out else None


def _gap_or_class(marker: Any) -> InputError:
    return InputError(
        f"{marker!r} could be a class, or could mark the nodes that have none",
        ("; set ", Option("missing"), f" to {str(marker)!r} for a mark, or to '' for a class"),
        choices=either("missing", {str(marker): "it marks no class", "": "it is a class"}),
    )


def _one_spelling(classes: list[str], ignore_case: bool | None) -> dict[str, str]:
    spelling: dict[str, str] = {}
    first: dict[str, str] = {}
    for label in classes:
        key = without_point(same_text(label))
        spelling[label] = first.setdefault(key if ignore_case is False else key.casefold(), label)
        if ignore_case is None and without_point(same_text(spelling[label])) != key:
            raise InputError(
                f"the classes {spelling[label]!r} and {label!r} differ only in letter case",
                ("; set ", Option("ignore_case"), " to True if they are one, or False if two"),
                choices=either("ignore_case", {True: "one class", False: "two classes"}),
            )
    return spelling


def may_read_as_gap(classes: Collection[str]) -> bool:
    """Whether `tidy_classes` might drop one of these, or ask about it."""
    is_marker = (text in MISSING or text.lower() in _UNKNOWN for text in map(str.strip, classes))
    is_doubtful = _placeholder_among(classes) or _minus_one_among_codes(classes) is not None
    return any(is_marker) or bool(is_doubtful)


def _minus_one_among_codes(classes: Collection[Any]) -> Any:
    """The class −1, if it is the only negative one. But the pair −1 and 1 is two classes."""
    codes = {without_point(str(label)): label for label in classes}
    others = codes.keys() - {"-1", "1", "+1"}
    return codes.get("-1") if others and not any(c.startswith("-") for c in others) else None


def stand_in(counts: Counter[Any], n_nodes: int) -> Any:
    """The class that may stand for "unlabelled", as −1 does in scikit-learn."""
    most = max(counts.total() / 2, _MANY_UNLABELLED - 1)
    minus_one = _minus_one_among_codes(counts)
    if minus_one is not None and (counts.total() >= n_nodes or counts[minus_one] > most):
        return minus_one
    return next((c for c in counts if str(c).lower() in _UNKNOWN and counts[c] > most), None)


def check_one_class_each(classes: Sequence[Hashable], n_labels: int, n_nodes: int) -> None:
    """Raise if the distinct `classes` are really measurements, names or lists."""
    if (example := _list_among(classes)) is not None:
        raise InputError(
            f"each node takes one class, but {example!r} is a list of several", *FOR_SEVERAL
        )
    if len(classes) >= _MANY_FRACTIONS and _are_values(classes, n_labels, n_nodes):
        raise InputError(
            f"each node takes one class from a few, but the {n_labels:,} labels have "
            f"{len(classes):,} different values, such as {classes[0]!r}; group them into classes",
            *(", or to predict a number for each node use ", Function("regress"))
            * is_quantity(str(classes[0])),
        )


def _are_values(classes: Sequence[Hashable], n_labels: int, n_nodes: int) -> bool:
    texts = [without_point(str(label)) for label in classes]
    nearly_all_differ = len(classes) >= _NEARLY_ALL * n_labels
    are_numbers = all(is_quantity(text) and not re.match(r"0\d", text) for text in texts)
    if are_numbers and not all(map(is_whole, texts)):
        return nearly_all_differ or len(classes) >= _MANY_VALUES or _are_rounded(texts)
    are_codes = not are_numbers or max(abs(int(text)) for text in texts) <= 2 * len(texts)
    is_long = nearly_all_differ and len(classes) >= _MANY_VALUES
    return is_long and (n_labels > n_nodes / 2 or not are_codes)


def _are_rounded(texts: Sequence[str]) -> bool:
    """Whether many have just one decimal, .0 and .9 among them, which codes such as 2.1 lack."""
    decimals = {(re.findall(r"[.,](\d+)", text) or ["0"])[-1] for text in texts}
    return len(decimals) == 10 or any("%" in text for text in texts)


def _list_among(classes: Sequence[Hashable]) -> str | None:
    """A class such as "a;b" whose parts are classes too, alone or in another order."""
    texts = [label for label in classes if isinstance(label, str)]
    lists = {text: re.split(r"\s*[;|]\s*", text) for text in texts if ";" in text or "|" in text}
    with_commas = [text for text in texts if "," in text]
    alone, places = set(texts), dict[str, int]()
    for text, parts in lists.items():
        if any(p in alone or places.setdefault(p, at) != at for at, p in enumerate(parts) if p):
            return text
    for text in with_commas:  # which names hold too, as in "Portland, OR"
        if re.fullmatch(r"\[.*\]", text) or alone.issuperset(re.split(r"\s*,\s*", text)):
            return text
    return None
