"""Number the ids of each kind across all the tables that mention it."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from ..runtime.errors import InputError

# Not 007, whose zeros would be lost; but 7.0, as pandas writes a column that has a gap.
_INTEGER = re.compile(r"(0|-?[1-9][0-9]{0,40})(\.0)?")


@dataclass(frozen=True, eq=False)
class IdColumn:
    """One table's column of ids of one kind."""

    kind: Hashable
    ids: Sequence[Any]  # distinct
    codes: np.ndarray  # each row's place in `ids`
    where: str  # such as "'account' of 'logins'"
    is_typed: bool  # if not, it comes from a text file, where 7 and "7" are the same

    def holds(self, of_type: type) -> bool:
        return self.is_typed and any(issubclass(t, of_type) for t in set(map(type, self.ids)))


def numbered(columns: Sequence[IdColumn]) -> tuple[Sequence[Hashable], list[np.ndarray]]:
    """All the ids in `columns`, sorted so that no order of rows matters, and each row's place."""
    spelled = _in_one_type(columns)
    ids = _sorted(set(chain.from_iterable(spelled)))
    place = dict(zip(ids, range(len(ids)), strict=True))
    places = [
        np.fromiter(map(place.__getitem__, own), np.int32, len(own))[column.codes]
        for own, column in zip(spelled, columns, strict=True)
    ]
    is_count = set(map(type, ids)) == {int} and (ids[0], ids[-1]) == (0, len(ids) - 1)
    return range(len(ids)) if is_count else tuple(ids), places


def _in_one_type(columns: Sequence[IdColumn]) -> list[Sequence[Hashable]]:
    """Each column's ids, such that those of different tables can meet."""
    as_text, as_number = (next((c for c in columns if c.holds(t)), None) for t in (str, Real))
    if as_text and as_number and as_text is not as_number:
        raise _never_meet(as_number, as_text)
    in_files = [column for column in columns if not column.is_typed and column.ids]
    whole = [column for column in in_files if all(map(_INTEGER.fullmatch, column.ids))]
    worded = [column for column in in_files if column not in whole]
    if as_number and worded:
        raise _never_meet(as_number, worded[0])
    if not (as_text or worded):
        return [
            [int(id.partition(".")[0]) for id in c.ids] if c in whole else c.ids for c in columns
        ]
    texts = (id for column in columns if column not in whole for id in column.ids)
    if whole and {id for column in whole for id in column.ids}.isdisjoint(texts):
        raise _never_meet(whole[0], as_text or worded[0])
    return [column.ids for column in columns]


def _never_meet(numbers: IdColumn, texts: IdColumn) -> InputError:
    number = next((id for id in numbers.ids if isinstance(id, Real)), numbers.ids[0])
    words = [id for id in texts.ids if isinstance(id, str)]
    text = next((word for word in words if not _INTEGER.fullmatch(word)), words[0])
    return InputError(
        f"the ids of {numbers.kind!r} are numbers in {numbers.where}, such as {number}, and text "
        f"in {texts.where}, such as {text!r}, so they would never meet; give both the same type"
    )


def _sorted(ids: Iterable[Any]) -> list[Any]:
    try:
        return sorted(ids)
    except TypeError:
        return sorted(ids, key=lambda id: (type(id).__name__, repr(id)))
