"""The columns that could be the ends of edges, and the questions about them."""

from itertools import combinations

from ...runtime.errors import Choice, Function, InputError, NodeTableError, Option, Part, ask
from ..column import Column
from ..grid import Grid
from ..header import MOST_COMPARED
from ..names import ENDS
from .pair import Pair

_END_WORDS = frozenset(word for pair in ENDS for word in pair)
NARROW = 4  # columns that could be ids; among more, two may look like ends by chance
MOST_CHOICES = 10
_MOST_RATINGS = 10  # different values
_NAME_THE_ENDS = ("name the ends with ", Option("source"), " and ", Option("target"))


def relation_columns(grid: Grid) -> list[Column]:
    """The columns of ids in a table such as "account,device,card", which is several relations."""
    columns = [c for c in usable_columns(grid) if c.could_hold_ids and not c.is_moment]
    repeated = [column for column in columns if not column.is_key]
    columns = repeated if len(repeated) > 2 else columns
    varied = [c for c in columns if looks_like_ids(c) or len(c.values) > _MOST_RATINGS]
    # Whole numbers after three columns of ids are amounts.
    likely = list(filter(looks_like_ids, varied))
    return [c for c in varied if len(likely) < 3 or c.at <= likely[-1].at or c.content == "text"]


def looks_like_ids(column: Column) -> bool:
    return column.names_ids or (column.content == "text" and not column.has_few_values)


def usable_columns(grid: Grid) -> list[Column]:
    """The columns that could name nodes."""

    def is_usable(column: Column) -> bool:
        if form := grid.stated.formats.get(column.at):
            return form.startswith(("id", "category", "list"))
        is_flag = column.values <= {"0", "1"} and column.has_few_values
        is_other = (is_flag or column.is_unnamed) and len(grid.names) > 2
        is_name = column.could_hold_ids or column.content == "prose"
        return is_name and not is_other and column.words != ("weight",)

    compared = [c for c in grid.free if c.at < MOST_COMPARED or _END_WORDS.intersection(c.words)]
    return list(filter(is_usable, compared[: 2 * MOST_COMPARED]))


def check_both_filled(grid: Grid) -> None:
    named = [c for c in grid.free if len(c.words) == 1 and c.words[0] in _END_WORDS]
    for pair in (Pair(grid, *ends) for ends in combinations(named, 2)):
        empty = [column for column in pair.both if not column.values]
        if pair.is_named and not pair.may_be_span and len(empty) == 1:
            raise InputError(f"its column {empty[0]} is empty, so no edge has two ends")


def which_ends(grid: Grid, pairs: list[Pair]) -> InputError:
    def unlikeliness(pair: Pair) -> tuple[int, int]:
        flaws = (
            c.is_moment + c.has_few_values + c.is_key + (c.content == "prose") for c in pair.both
        )
        return sum(flaws) - pair.is_firm - pair.is_named, -sum(c.names_ids for c in pair.both)

    pairs = sorted(pairs, key=unlikeliness)[:MOST_CHOICES]
    choices = [Choice(str(p), {"source": p.source.title, "target": p.target.title}) for p in pairs]
    advice: tuple[Part, ...] = _NAME_THE_ENDS
    if len(relations := relation_columns(grid)) > 2 and not (
        pairs[0].is_named or grid.stated.roles
    ):
        first, *others = map(str, relations)
        roles = {"columns": {column.title: "end" for column in relations}}
        several = Choice(f"{first} to each of {' and '.join(others)}", roles)
        choices.insert(pairs[0].is_firm or not all(map(looks_like_ids, relations)), several)
        advice += ((", or for several relations give each the role 'end' in ", Option("columns")),)
    return ask("its edges could join", choices, *advice)


def ends_or_measures(pair: Pair) -> InputError:
    return InputError(
        f"{pair.source} and {pair.target} could be the ends of edges, or measurements in a table "
        "with a row for each node; if its rows are edges, ",
        *_NAME_THE_ENDS,
        (", and if they are nodes, use ", Function("read_table")),
        choices=which_ends(pair.grid, [pair]).choices,
    )


def not_edges(grid: Grid, usable: list[Column], pairs: list[Pair]) -> InputError:
    """The error for a table in which no pair fits. It says so if the rows are plainly nodes."""
    if len(usable) == 1 and usable[0].words == ("source",):
        return InputError("there is a source column but no target; name it with ", Option("target"))
    repeated = [c for c in usable if c.could_hold_ids and not (c.is_key or c.is_moment)]
    is_labels = len(usable) == 2 and (usable[0].is_unique or usable[1].names_classes)
    if is_labels or any(column.is_key for column in usable):
        what, leading = "labels or a table of nodes", set(repeated[:2])
        is_sure = grid.has_header and sum(column.names_ids for column in repeated) < 2
        is_sure &= not any(
            p.is_firm and set(p.both) == leading and not p.target.has_few_values for p in pairs
        )
    else:
        what, n_ids = "a table of measurements", sum(map(looks_like_ids, repeated))
        is_narrow = len(grid.names) <= NARROW and not all(c.has_few_values for c in repeated)
        is_sure = len(repeated) < 2 or (n_ids < 2 and not is_narrow)
    is_sure |= any(column.names_classes and "" in column.cells for column in usable)
    question = which_ends(grid, pairs) if pairs else InputError()
    if pairs and not (is_sure or is_labels):
        return question
    return (NodeTableError if is_sure else InputError)(
        f"it looks like {what}, with a row for each node; if its rows are edges, ",
        *_NAME_THE_ENDS,
        choices=question.choices,
    )
