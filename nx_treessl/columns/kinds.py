"""Whether the two ends of the edges are two kinds of node, whose ids may coincide."""

from collections import Counter

from ..runtime.errors import InputError, Option
from . import vocabulary as known
from .pair import Pair
from .rules import Rule

_MANY_BY_CHANCE = 4  # equal ids in a row; where so many are expected, none has odds of 1 in 50
_MANY_ROWS = 10


def choose_kinds(ends: Pair, bipartite: bool | None) -> tuple[str, str] | None:
    """A name for each kind, if there are two. Raises if the same id might mean two nodes."""
    first, second = (str(column.name) for column in ends.both)
    if bipartite:
        are_names = ends.table.has_header and first and second and first != second
        return (first, second) if are_names else ("left", "right")
    if bipartite is not None or any(rule.score(ends) for rule in ONE_KIND):
        return None
    both = f"both have {min(ends.shared)!r}" if ends.shared else "their numbers overlap"
    raise InputError(
        f"{ends.source} and {ends.target} may be two kinds of node, but {both}; set ",
        Option("bipartite"),
        " to True if one id means two nodes, or False if it means one",
    )


def _named_as_one_kind(ends: Pair) -> bool:
    first, second = (column.nouns for column in ends.both)
    if ends.is_named or not ends.table.has_names:
        return True
    return not (first and second) or bool(first & second) or ends.has_role


def _nothing_suggests_two(ends: Pair) -> bool:
    """The names are unknown to us, and no row has the same number twice."""
    if ends.name_things or any(c.mentions(known.THINGS, known.GROUPS) for c in ends.both):
        return False
    return not ends.n_equal


def _no_id_in_both(ends: Pair) -> bool:
    if ends.shared or ends.table.is_complete or not ends.are_numbers:
        return not ends.shared
    numbers = [column.numbers for column in ends.both]
    return max(map(min, numbers)) > min(map(max, numbers))


def _same_names(ends: Pair) -> bool:
    """Unlike numbers, names do not coincide by chance, unless a film is called after a person."""
    person_and_thing = any(c.mentions(known.PEOPLE) for c in ends.both) and any(
        c.mentions(known.THINGS) for c in ends.both
    )
    return not ends.are_numbers and not person_and_thing


def _never_equal(ends: Pair) -> bool:
    """Two separate numberings meet in some row by chance; nodes seldom link to themselves."""
    if (
        all(column.mentions(known.PEOPLE, known.THINGS, known.GROUPS) for column in ends.both)
        or ends.n_equal
    ):
        return False
    sources, targets = (column.numbers for column in ends.both)
    as_target = Counter(targets)
    expected = sum(as_target[node] for node in sources) / max(len(sources), 1)
    in_order = all(u < v for u, v in zip(sources, targets, strict=False))
    return expected >= _MANY_BY_CHANCE or (in_order and len(sources) >= _MANY_ROWS)


# If none of these holds, as for "userId,movieId / 1,1 / 2,1", only the user can say.
ONE_KIND: list[Rule[Pair]] = [
    Rule("named as one kind", _named_as_one_kind, "user_id,friend_id / 1,2 / 2,3 → one kind"),
    Rule("nothing suggests two", _nothing_suggests_two, "giver,taker / 1,2 / 2,3 → one kind"),
    Rule("no id is in both", _no_id_in_both, "userId,movieId / 1,7 / 1,8 / 2,7 → one kind"),
    Rule("the same names", _same_names, "actor,director / Ann,Bo / Bo,Cy / Bo,Di → one kind"),
    Rule(
        "never equal in a row",
        _never_equal,
        "giver_id,taker_id / 1,2 / 1,3 / 1,4 / 1,5 / 2,3 / 2,4 / 2,5 / 3,4 / 3,5 / 4,5 → one kind",
    ),
]
