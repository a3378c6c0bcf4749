"""Which columns of several tables hold ids, and of which kind of node."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from ..runtime.errors import InputError, Option
from ..tables.column import MANY_ROWS, Column
from ..tables.graphs.reading import end_columns
from ..tables.grid import Grid
from ..tables.names import ENDS, IDS, TWINS, WEIGHTS, position_of, side_words, words_of
from ..tables.table import Table

Stem = tuple[str, ...]  # the words of a name that say its kind: "account" in "from_account_id"
Ends = list[tuple[Column, Hashable]]  # a table's columns of ids, each with its kind

# Whole numbers under any other name are taken for ids: a useless relation costs little.
_MEASURES = frozenset(WEIGHTS).union(
    ["amount", "price", "cost", "total", "sum", "count", "n", "quantity", "qty", "rating", "stars"],
    ["score", "time", "timestamp", "ts", "date", "year", "month", "day", "hour", "step", "age"],
    ["duration", "seconds", "minutes", "cents", "size"],
)


class LinkTable(NamedTuple):
    name: str | None  # None for a graph's only table, whose relations go by their columns
    table: Table
    kinds: Mapping[Hashable, Hashable] | None = None  # by column, if they are stated


def stem_of(name: Hashable, without: str = "") -> Stem:
    words = tuple(word for word in words_of(name) if word != without)
    return words[:-1] if words and words[-1] in IDS - {"node"} else words


def ends_of_tables(
    tables: Sequence[LinkTable], grids: Sequence[Grid], kinds: Collection[Hashable]
) -> list[Ends]:
    """Each table's columns of ids. Their names are their kinds, unless the kinds are stated.

    Names that differ only as "account" and "AccountID" do are one kind. `kinds` has those of the
    tables of nodes, whose spelling comes first.
    """
    stated = [kind for table in tables for kind in (table.kinds or {}).values()]
    named, found = {stem_of(kind): kind for kind in (*stated, *kinds)}, []
    for link, grid in zip(tables, grids, strict=True):
        with link.table.errors():
            found.append([] if link.kinds else _id_columns(grid, named))
    plain = [c.title for columns in found for c in columns if c not in _sides(columns)]
    for title in sorted(plain, key=lambda title: (len(str(title)), str(title))):
        named.setdefault(stem_of(title), title)
    stems = [_stems(columns, named) for columns in found]
    for stem in (stem for own in stems for stem in own.values()):
        named.setdefault(stem, " ".join(stem))
    named.pop((), None)
    ends = []
    for link, grid, own in zip(tables, grids, stems, strict=True):
        with link.table.errors():
            ends.append(_as_stated(grid, link.kinds) if link.kinds else _as_named(own, named))
    return ends


def _id_columns(grid: Grid, known: Collection[Stem]) -> list[Column]:
    """`known` has kinds that were stated, whose columns hold ids whatever they look like."""
    stated = grid.having("source") + grid.having("end") + grid.having("target")
    columns = stated or [c for c in grid.free if not c.is_unnamed and c.words != ("weight",)]
    if not stated and len(columns) > 2:
        columns = [c for c in columns if stem_of(c.title) in known or _holds_ids(c)]
    if not stated and len(columns) > 2:
        columns = [c for c in columns if stem_of(c.title)]  # a row's own id links nothing
        if pair := list(_sides(columns, ENDS)):  # then the others mostly describe the link
            columns = pair + [c for c in columns if c not in pair and stem_of(c.title) in known]
    if len(columns) > 1 and (stated or grid.has_header):
        return columns
    return [grid.profile[at] for at in end_columns(grid)]


def _holds_ids(column: Column) -> bool:
    if column.names_ids:
        return True
    if not column.could_hold_ids or column.names_classes or column.says(_MEASURES):
        return False
    is_constant = len(column.values) == 1 and column.n_filled > 2
    is_flag = is_constant or (len(column.values) == 2 and column.n_filled >= 2 * MANY_ROWS)
    return column.at < 2 or not (is_flag or column.is_moment)


def _sides(
    columns: Sequence[Column], pairs: Collection[tuple[str, ...]] = ENDS | TWINS
) -> dict[Column, str]:
    """Two columns that are named alike but for a word such as from and to, with those words."""
    for first, second in permutations(columns, 2):
        words = side_words(first.words, second.words, pairs)
        if words and stem_of(first.title, words[0]) == stem_of(second.title, words[1]):
            return dict(zip((first, second), words, strict=True))
    return {}


def _stems(columns: Sequence[Column], named: Collection[Stem]) -> dict[Column, Stem]:
    """Payer and payee are one kind, unless either is a kind of its own elsewhere."""
    sides = _sides(columns)
    if any(stem_of(column.title) in named for column in sides):
        sides = {}
    if len(columns) == len(sides):
        columns = list(sides)  # the source first
    return {column: stem_of(column.title, sides.get(column, "")) for column in columns}


def _as_named(stems: Mapping[Column, Stem], named: Mapping[Stem, Hashable]) -> Ends:
    """Columns such as source and target are of the graph's one kind."""
    if all(stems.values()):
        return [(column, named[stem]) for column, stem in stems.items()]
    kinds = list(named.values()) or ["node"]
    if len(kinds) == 1 and not any(stems.values()):
        return [(column, kinds[0]) for column in stems]
    example = {column.title: named.get(stem, kinds[0]) for column, stem in stems.items()}
    raise InputError(
        f"the names {' and '.join(map(str, stems))} do not say what kind of node each column "
        "holds; state the kinds",
        (" in ", Option("links"), f", with a pair such as (table, {example})"),
    )


def _as_stated(grid: Grid, kinds: Mapping[Hashable, Hashable]) -> Ends:
    if len(kinds) < 2:
        raise InputError(
            f"a table of links needs two columns of ids, but only {dict(kinds)} is given"
        )
    return [(grid.profile[position_of(grid.titles, c, "column")], k) for c, k in kinds.items()]
