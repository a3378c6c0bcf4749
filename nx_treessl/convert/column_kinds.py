"""Which columns of several tables hold ids, and of which kind of node."""

from collections.abc import Collection, Hashable, Mapping, Sequence

from ..runtime.errors import InputError
from ..tables.column import MANY_ROWS, Column
from ..tables.graphs.reading import end_columns
from ..tables.grid import Grid
from ..tables.names import ENDS, IDS, TWINS, WEIGHTS, position_of, side_words, words_of

Stem = tuple[str, ...]  # the words of a name that say its kind: "account" in "from_account_id"
Ends = list[tuple[Column, Hashable]]  # a table's columns of ids, each with its kind

# Whole numbers under any other name are taken for ids: a useless relation costs little.
_MEASURES = frozenset(WEIGHTS).union(
    ["amount", "price", "cost", "total", "sum", "count", "n", "quantity", "qty", "rating", "stars"],
    ["score", "time", "timestamp", "ts", "date", "year", "month", "day", "hour", "step", "age"],
    ["duration", "seconds", "minutes", "cents", "size"],
)


def stem_of(name: Hashable, without: str = "") -> Stem:
    words = tuple(word for word in words_of(name) if word != without)
    return words[:-1] if words and words[-1] in IDS - {"node"} else words


def ends_of_tables(
    grids: Sequence[Grid], stated: Sequence[Mapping[Hashable, Hashable] | None], kinds: Collection
) -> list[Ends]:
    """Each table's columns of ids. Their names are their kinds, unless the kinds are `stated`.

    Names that differ only as "account" and "AccountID" do are one kind. `kinds` has those of the
    tables of nodes, whose spelling comes first.
    """
    said = [kind for own in stated for kind in (own or {}).values()]
    named = {stem_of(kind): kind for kind in (*said, *kinds)}
    found = [
        [] if own else id_columns(grid, named) for grid, own in zip(grids, stated, strict=True)
    ]
    unpaired = [column for columns in found if not _sides(columns) for column in columns]
    for column in sorted(unpaired, key=lambda column: (len(str(column.title)), str(column.title))):
        named.setdefault(stem_of(column.title), column.title)
    stems = [_stems(columns, named) for columns in found]
    for stem in (stem for own in stems for stem in own if stem):
        named.setdefault(stem, " ".join(stem))
    return [
        _as_stated(grid, own) if own else _with_kinds(columns, own_stems, named)
        for grid, own, columns, own_stems in zip(grids, stated, found, stems, strict=True)
    ]


def id_columns(grid: Grid, known: Collection[Stem]) -> list[Column]:
    """The columns of a table of links that hold ids. `known` has the kinds of other tables."""
    if stated := grid.having("source") + grid.having("end") + grid.having("target"):
        return stated if len(stated) > 1 else [grid.profile[at] for at in end_columns(grid)]
    columns = [c for c in grid.free if not c.is_unnamed and c.words != ("weight",)]
    if grid.has_header and len(columns) > 2:
        columns = [c for c in columns if stem_of(c.title) in known or _holds_ids(c)]
        if len(columns) > 2:  # a row's own number links nothing
            columns = [c for c in columns if stem_of(c.title)]
        if _sides(columns[:2]):
            columns = columns[:2]
    if grid.has_header and len(columns) > 1:
        return columns
    return [grid.profile[at] for at in end_columns(grid)]


def _holds_ids(column: Column) -> bool:
    if column.names_ids:
        return True
    if not column.could_hold_ids or column.names_classes or column.says(_MEASURES):
        return False
    is_flag = len(column.values) <= 2 and column.n_filled >= 2 * MANY_ROWS
    return column.at < 2 or not (is_flag or column.is_moment)


def _sides(columns: Sequence[Column]) -> tuple[str, str] | None:
    """The words, such as from and to, by which two columns are the two ends of one kind."""
    if len(columns) != 2:
        return None
    sides = side_words(columns[0].words, columns[1].words, ENDS | TWINS)
    return sides or (side_words(columns[1].words, columns[0].words, ENDS) or ())[::-1] or None


def _stems(columns: Sequence[Column], named: Collection[Stem]) -> list[Stem]:
    stems = [stem_of(column.title) for column in columns]
    if (sides := _sides(columns)) and not any(stem in named for stem in stems):
        return [stem_of(column.title, side) for column, side in zip(columns, sides, strict=True)]
    return stems


def _with_kinds(columns: list[Column], stems: list[Stem], named: Mapping[Stem, Hashable]) -> Ends:
    """Columns such as source and target are of the graph's one kind."""
    kinds = [kind for stem, kind in named.items() if stem] or ["node"]
    if not all(stems) and len(kinds) > 1:
        example = {column.title: kinds[0] for column in columns}
        raise InputError(
            f"{' and '.join(map(str, columns))} do not say what kind of node they "
            f"hold; give their table as a pair such as (table, {example})"
        )
    return [(c, named[stem] if stem else kinds[0]) for c, stem in zip(columns, stems, strict=True)]


def _as_stated(grid: Grid, kinds: Mapping[Hashable, Hashable]) -> Ends:
    if len(kinds) < 2:
        raise InputError(
            f"a table of links needs two columns of ids, but only {dict(kinds)} is given"
        )
    return [(grid.profile[position_of(grid.titles, c, "column")], k) for c, k in kinds.items()]
