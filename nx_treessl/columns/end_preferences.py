"""Which of several pairs of columns are the likelier ends of the edges."""

from . import vocabulary as known
from .end_signs import first_two_unnamed, named_as_ends, share_values
from .pair import GOOD_OVERLAP, Pair
from .rules import Rule
from .sample import Column
from .vocabulary import has_word

_MANY_VALUES = 10  # more than a rating has


def _no_times(pair: Pair) -> bool:
    return not pair.is_period and (
        pair.is_named or not any(column.is_moment for column in pair.both)
    )


def _named_for_nodes(pair: Pair) -> bool:
    """Named as ends or twins, and not as attributes of the ends, such as their ports."""
    stems = pair.stems if pair.end_words else [pair.twin_stem] if pair.twin_stem else []
    nouns = known.IDS | known.NAMES | known.NODES | known.PEOPLE | known.THINGS
    if not stems or pair.is_start_and_end:
        return False
    return stems[0] == stems[-1] and all(has_word([w], nouns) for w in stems[0])


def _firmly_named(pair: Pair) -> bool:
    is_even = pair.stems[0] == pair.stems[1] and not pair.is_start_and_end
    return _named_for_nodes(pair) or (is_even and named_as_ends(pair))


def _are_names_beside_ids(pair: Pair) -> bool:
    """Two people may have one name, so their ids are the safer ends."""
    things = [c for c in pair.table.columns if c.names_things and not c.says(known.NAMES)]
    ids = [column.nouns for column in things if column.could_name_nodes]
    return any(column.says(known.NAMES) and column.nouns in ids for column in pair.both)


def _most_plainly_named(pair: Pair) -> bool:
    """No other column gives the same end under a plainer name; an id is plainer than a name."""

    def detail(column: Column) -> tuple[int, int]:
        return sum(word not in known.IDS for word in column.words), len(column.words)

    if not pair.is_named:
        return True
    side = set(pair.source.words) - set(pair.target.words)
    rivals = [c for c in pair.others if side <= set(c.words) and c.could_name_nodes]
    return all(detail(pair.source) <= detail(rival) for rival in rivals)


def _by_convention(pair: Pair) -> bool:
    """The first two of unnamed columns, unless the second is tied more to the third."""
    if not first_two_unnamed(pair):
        return False
    third = [column for column in pair.others[:1] if len(column.values) > _MANY_VALUES]
    rivals = [rival for c in third if share_values(rival := Pair(pair.table, pair.target, c))]
    return not any(pair.source.counts_rows or r.overlap > 2 * pair.overlap for r in rivals)


def _cells_must_decide(pair: Pair) -> bool:
    """Whether the names are unknown to us. With no names, or known ones, overlap may be chance."""
    return pair.table.has_names and not pair.name_things and not pair.is_named


# Of several possible readings, these say in turn which are better.
PREFERENCES: list[Rule[Pair]] = [
    Rule(
        "times are not ends",
        _no_times,
        "p,q,from,to / a,b,1990,1995 / b,c,1992,2001 → p, q",
    ),
    Rule(
        "the ends, not their attributes",
        _named_for_nodes,
        "src_ip,src_app,dst_ip,dst_app / a,ssh,b,web / c,web,d,ssh → src_ip, dst_ip",
    ),
    Rule(
        "the plainest name of each end",
        _most_plainly_named,
        "from_team,to_team,from_id,to_id / x,y,1,2 / y,x,2,3 → from_id, to_id",
    ),
    Rule(
        "names before cells",
        _firmly_named,
        "from_city,to_city,pilot,copilot / Rome,Oslo,Ann,Bo / Bern,Riga,Bo,Cy → from_city, to_city",
    ),
    Rule(
        "kinds and remarks are not ends",
        lambda pair: not any(column.is_remark for column in pair.both),
        "asker,answerer,old_type,new_type / Ann,Bo,x,y / Bo,Cy,y,z → asker, answerer",
    ),
    Rule(
        "ids before names",
        lambda pair: not _are_names_beside_ids(pair),
        "id,name,friend_id,friend_name / 1,Al,2,Bo / 2,Bo,3,Al / 2,Bo,4,Cy → id, friend_id",
    ),
    Rule(
        "the same names in both",
        lambda pair: not pair.are_numbers and share_values(pair) and pair.overlaps(GOOD_OVERLAP),
        "Ann,likes,Bo / Bo,likes,Cy / Cy,knows,Ann → 1, 3",
    ),
    Rule(
        "a parent for each row but the roots",
        lambda pair: pair.has_role and pair.is_hierarchy and "" in pair.target.cells,
        "id,team_id,parent_id / 1,2, / 2,2,1 / 3,1,1 → id, parent_id",
    ),
    Rule(
        "row numbers are not ends",
        lambda pair: not any(column.is_row_number for column in pair.both),
        "id,page_id,link_id / 1,2,3 / 2,2,1 / 3,1,3 → page_id, link_id",
    ),
    Rule(
        "people with people",
        lambda pair: pair.has_role and all(c.mentions(known.PEOPLE) for c in pair.both),
        "dept_id,employee_id,manager_id / 1,1,2 / 1,1,3 / 2,3,2 → employee_id, manager_id",
    ),
    Rule(
        "things and twins before other numbers",
        lambda pair: pair.name_things or pair.is_named,
        "page,link,clicks / 1,2,3 / 2,3,1 / 2,1,2 → page, link",
    ),
    Rule("with no names, the first two", _by_convention, "1,2,3 / 2,3,1 / 3,1,2 / 1,3,2 → 1, 2"),
    Rule(
        "clearly the most values in common",
        lambda pair: pair.overlap if _cells_must_decide(pair) else 1,
        "gifts,giver,taker / 1,1,2 / 6,2,3 / 6,3,4 / 7,4,1 → giver, taker",
    ),
]
