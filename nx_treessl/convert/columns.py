"""Which columns of an edge table hold the ends and the weight."""

import re
from collections.abc import Collection, Hashable, Sequence
from typing import Any, NamedTuple

from ..runtime.errors import InputError, Option

_END_WORDS = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("source", "destination"),
    ("origin", "destination"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("start", "end"),
]
_END_SUFFIXES = ["", "id", "node", "nodeid", "name", "vertex"]
_PAIR_STEMS = ["node", "id", "vertex", "name", "user", "person", "protein", "gene", "item"]
END_NAMES = [(a + suffix, b + suffix) for a, b in _END_WORDS for suffix in _END_SUFFIXES] + [
    (stem + a, stem + b) for stem in _PAIR_STEMS for a, b in ("12", "ab")
]
WEIGHT_NAMES = ("weight", "value", "weights", "edgeweight")


class EdgeColumns(NamedTuple):
    source: int
    target: int
    weight: int | None


def plain(name: Any) -> str:
    """A column name without letter case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", str(name).casefold())


def first_named(names: Sequence[Any], wanted: Collection[str]) -> int | None:
    """The column with the earliest of the `wanted` names."""
    keys = list(map(plain, names))
    return next((keys.index(key) for key in wanted if key in keys), None)


def named_ends(names: Sequence[Any]) -> tuple[int, int] | None:
    """The two columns whose names say that they are an edge's ends."""
    keys = list(map(plain, names))
    present = set(keys)
    return next(((keys.index(a), keys.index(b)) for a, b in END_NAMES if {a, b} <= present), None)


def chosen(names: Sequence[Any], choice: Hashable, option: str) -> int:
    """The column that an option names, exactly, in another letter case, or by number from 1."""
    if choice in names:
        return names.index(choice)
    if plain(choice) and (found := first_named(names, [plain(choice)])) is not None:
        return found
    if str(choice).isdecimal() and 1 <= int(str(choice)) <= len(names):
        return int(str(choice)) - 1
    known = ", ".join(map(repr, names[:20])) or "none"
    raise InputError(
        Option(option, repr(choice)), f" is not one of the columns or attributes: {known}"
    )


def weight_column(names: Sequence[Any], weight: Hashable) -> int | None:
    if weight == "weight":
        return first_named(names, WEIGHT_NAMES)
    return None if weight is None else chosen(names, weight, "weight")


def edge_columns(
    names: Sequence[Any],
    source: Hashable = None,
    target: Hashable = None,
    weight: Hashable = "weight",
) -> EdgeColumns:
    """The columns asked for, else those named so, else the first two."""
    weights = weight_column(names, weight)
    asked = {"source": source, "target": target}
    ends = {end: chosen(names, name, end) for end, name in asked.items() if name is not None}
    usual = named_ends(names)
    if usual is None and len(ends) < 2:
        for end, other in (("source", "target"), ("target", "source")):
            if other not in ends and first_named(names, [end]) is not None:
                raise InputError(
                    f"there is a {end} column but no {other}; name it with ", Option(other)
                )
        row_numbers = len(names) > 2 and plain(names[0]) in (
            "",
            "id",
            "index",
            "edgeid",
            "unnamed0",
        )
        usual = tuple(at for at in range(row_numbers, len(names)) if at != weights)  # type: ignore[assignment]
    free = (at for at in usual or () if at not in ends.values())
    first, second = (ends[end] if end in ends else next(free, None) for end in asked)
    if first is None or second is None or first == second:
        raise InputError("an edge table needs two different columns, for the source and the target")
    return EdgeColumns(first, second, None if weights in (first, second) else weights)
