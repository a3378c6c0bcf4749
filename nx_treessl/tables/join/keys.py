"""Which column, or the index, holds a table's ids.

Text that names nodes does not do so by chance. Small whole numbers do: an age, a class, a row's own
number. So those give way to better candidates, and where two remain that disagree, the person says.
"""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...runtime.errors import Choice, InputError, Option, ask
from ..formats.cells import is_whole
from .finder import NodeFinder

_NODE_NAME = re.compile(r"(node|vertex)( ?(id|name))?")
_ID_NAME = re.compile(r"(.* )?(id|uid|key|node|vertex)|(user|node|item)id")
_NO_NAME = re.compile(r"|unnamed \d+|index|level 0|index level 0")  # as pandas and R save an index
_SAMPLED = 200  # cells, since one that names no node is slow to rule out
_NEARLY_ALL = 0.9
_TELLING_REPEATS = 3  # where chance would give so many repeats, having none is a sign of ids


class Index(NamedTuple):
    """A DataFrame's index. For a table that has none, its rows' numbers."""

    name: Hashable
    ids: Sequence[Any]


class Key:
    """A candidate for the ids."""

    def __init__(
        self, finder: NodeFinder, name: Hashable, ids: Sequence[Any], is_index: bool = False
    ) -> None:
        self.finder, self.name, self.ids, self.is_index = finder, name, ids, is_index
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", "" if name is None else str(name))
        self.words = spaced.strip().lower()

    def __str__(self) -> str:
        if not self.is_index:
            return repr(self.name) if self.words else "the unnamed column"
        if self.name is not None:
            return f"the index {self.name!r}"
        return "row number" if self.counts_rows and self.ids[0] == 0 else "the index"

    @cached_property
    def nodes(self) -> np.ndarray:
        return self.finder.find_all(self.ids)

    @cached_property
    def n_named(self) -> int:
        """How many different nodes it names."""
        return int(np.count_nonzero(np.bincount(self.nodes[self.nodes >= 0])))

    @property
    def names_any(self) -> bool:
        return bool((self.finder.find_all(self.ids[:: len(self.ids) // _SAMPLED + 1]) != -1).any())

    @property
    def repeats(self) -> bool:
        return self.n_named < _NEARLY_ALL * int(np.count_nonzero(self.nodes >= 0))

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """The filled cells, if they are whole numbers."""
        cells = self.ids
        if not isinstance(cells, range) and set(map(type, cells)) != {int}:
            cells = [text for cell in cells if cell is not None and (text := str(cell).strip())]
            if not all(map(is_whole, cells)):
                return None
        return np.array(cells, float) if len(cells) else None

    @property
    def are_codes(self) -> bool:
        """Whether they run from 0 or 1 with no hole, as classes and row numbers do."""
        if (numbers := self.numbers) is None:
            return False
        return bool(0 <= numbers.min() <= numbers.max() <= len(np.unique(numbers)))

    @property
    def counts_rows(self) -> bool:
        return self.are_codes and bool((np.diff(np.asarray(self.numbers)) == 1).all())

    @property
    def is_unnamed(self) -> bool:
        """Whether it may be what is left of some earlier numbering of the rows."""
        return bool(_NO_NAME.fullmatch(self.words)) and self.numbers is not None

    @property
    def is_marked(self) -> bool:
        """Whether its name, or its place in the index, says that it holds ids."""
        return not self.is_unnamed and (self.is_index or bool(_ID_NAME.fullmatch(self.words)))

    @property
    def differs_beyond_chance(self) -> bool:
        if (numbers := self.numbers) is None:
            return True
        return not self.repeats and len(numbers) ** 2 / 2 > _TELLING_REPEATS * (np.ptp(numbers) + 1)

    def agrees_with(self, other: "Key") -> bool:
        both = (self.nodes >= 0) & (other.nodes >= 0)
        return bool(both.any() and (self.nodes == other.nodes)[both].all())


def choose_key(
    finder: NodeFinder,
    columns: Mapping[Any, Sequence[Any]],
    index: Index | None,
    once_each: bool,
    has_class: bool,
    what: str,
) -> Key:
    """The one candidate that names the nodes. If none does, the one that was meant to."""
    keys = [Key(finder, *index, is_index=True)] if index else []
    keys += [Key(finder, name, ids) for name, ids in columns.items()]
    if not keys:
        raise InputError(f"{what} has no column that could hold the nodes' ids")
    if not once_each:  # in labels, a match beside a column so named would be chance
        keys = _those(keys, lambda key: bool(_NODE_NAME.fullmatch(key.words)))
    meant = _those(keys, lambda key: key.is_marked)[0]
    fitting = [key for key in keys if key is meant or key.names_any] if len(keys) > 1 else keys
    if not (most := max(key.n_named for key in fitting)):
        return meant
    fitting = [key for key in fitting if 2 * key.n_named >= most]
    if once_each:
        fitting = _those(fitting, lambda key: not key.repeats or key.words in ("id", "node"))
    elif not has_class and len(keys) == len(fitting) == 2 and _is_class_after(*keys):
        return keys[0]
    elif meant.is_marked and not meant.n_named:
        return meant if all(key.numbers is not None for key in fitting) else fitting[0]
    best = _those(fitting, lambda a: not any(_gives_way(a, b, once_each) for b in fitting))
    best.sort(key=lambda key: (-key.n_named, not key.is_marked))
    if rivals := [key for key in best[1:] if not key.agrees_with(best[0])]:
        raise _question([best[0], *rivals], what)
    return best[0]


def _those(keys: list[Key], test: Callable[[Key], bool]) -> list[Key]:
    """Those that pass, or all if none does."""
    return [key for key in keys if test(key)] or keys


def _is_class_after(first: Key, second: Key) -> bool:
    """In labels of two columns, classes that are numbers name nodes too."""
    has_no_header = first.words.isdecimal() and second.words.isdecimal()
    return has_no_header or (second.are_codes and not first.are_codes) or second.repeats


def _gives_way(key: Key, other: Key, once_each: bool) -> bool:
    if key is other or (key.is_unnamed and other.is_unnamed and not key.counts_rows):
        return False
    if key.is_unnamed:
        if not (other.is_marked or other.differs_beyond_chance or not key.is_index):
            return other.n_named > key.n_named
        if other.n_named != key.n_named:
            has_strays = key.n_named < len(key.ids)
            return other.n_named > key.n_named or (has_strays and key.counts_rows)
        is_plain = other.is_marked or other.numbers is None or not key.is_index
        return is_plain and (key.counts_rows or _is_offset(key, other))
    if key.is_marked:
        return other.is_marked and key.counts_rows and bool(_NODE_NAME.fullmatch(other.words))
    if other.is_marked and (other.is_index or not other.counts_rows):
        return True
    if key.are_codes and key.n_named < other.n_named:
        return True
    if other.counts_rows and other.n_named < _NEARLY_ALL * len(other.finder):
        # The first few nodes are an unlikely choice, so even ids that chance could give are rivals.
        is_poor = key.n_named < _NEARLY_ALL * other.n_named
        return once_each and is_poor and (other.is_marked or other.is_unnamed)
    is_chance = key.n_named < other.n_named or not key.differs_beyond_chance
    return once_each and is_chance and (other.is_marked or other.is_unnamed)


def _is_offset(index: Key, other: Key) -> bool:
    """Whether the index counted these ids from 0, before rows were dropped or sorted."""
    first, second = index.numbers, other.numbers
    if first is None or second is None or len(first) != len(second):
        return False
    return bool((second - first == 1).all())


def _question(keys: list[Key], what: str) -> InputError:
    if any(key.is_index for key in keys):
        column = next(key for key in keys if not key.is_index)
        return InputError(
            f"the rows of {what} could belong to the nodes by {' or by '.join(map(str, keys))}, "
            f"which disagree; make the right one its index, as with set_index({column.name!r}), "
            "or drop the other"
        )
    choices = [Choice(str(key), {"node_column": key.name or 1}) for key in keys]
    return ask("the nodes could be in", choices, "choose one with ", Option("node_column"))
