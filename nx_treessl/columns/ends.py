"""Which two columns hold the ends of the edges."""

from collections.abc import Hashable
from itertools import combinations

from ..runtime.errors import InputError, NodeTableError, Option
from . import vocabulary as known
from .pair import Pair
from .rules import Rule, narrow, only
from .sample import Column, Content, Sample
from .vocabulary import has_word

_MOST_PAIRED = 24  # leading columns; beyond them, only those named as an end are tried
_MOST_ALIKE = 4  # more columns of small numbers or categories than this are measurements
_GOOD_OVERLAP = 0.25  # more than chance gives two columns of counts or of words
_END_WORDS = frozenset(word for pair in known.ENDS for word in pair)
_NAME_THE_ENDS = ("name their ends with ", Option("source"), " and ", Option("target"))


def choose_ends(table: Sample, source: Hashable, target: Hashable, surely_edges: bool) -> Pair:
    """The ends that were asked for, else the one pair that the rules leave."""
    if len(table.columns) < 2:
        raise InputError("an edge table needs two columns, for the source and the target")
    if source is not None or target is not None:
        return _as_asked(table, source, target)
    plainest = [c for name in ("source", "target") for c in table.columns if c.words == (name,)]
    if len(plainest) == 2 and plainest[0].words != plainest[1].words:
        return Pair(table, plainest[0], plainest[1])  # what the rules would say, with no cell read
    pairs = _pairs(table)
    readings = [pair for pair in pairs if any(sign.score(pair) for sign in SIGNS)]
    if not readings and not surely_edges:
        raise _not_edges(table, pairs)
    ends = _best(readings or _usable(pairs))
    if not surely_edges and _looks_like_labels(ends):
        is_sure = table.has_header and (ends.source.is_plain_id or not ends.name_things)
        raise _looks_like("labels or a table of nodes, with a row for each node", is_sure)
    return ends


def shows_edges(table: Sample) -> bool:
    """Whether the table is surely more than notes that happen to have two columns."""
    pairs = (pair for pair in _pairs(table) if not pair.is_period)
    return any(
        _share_values(pair)
        or (pair.end_words != ("start", "end") and _named_as_ends(pair))
        or _named_as_twins(pair)
        or _name_things(pair)
        for pair in pairs
    )


def _pairs(table: Sample) -> list[Pair]:
    columns = [c for c in table.columns if c.at < _MOST_PAIRED or c.mentions(_END_WORDS)]
    return [Pair(table, *both) for both in combinations(columns[: 2 * _MOST_PAIRED], 2)]


def _as_asked(table: Sample, source: Hashable, target: Hashable) -> Pair:
    if source is not None and target is not None:
        first, second = table.chosen(source, "source"), table.chosen(target, "target")
    else:
        given = table.chosen(*((source, "source") if target is None else (target, "target")))
        pairs = [Pair(table, given, other) for other in table.columns if other is not given]
        signed = [pair for pair in pairs if any(sign.score(pair) for sign in SIGNS)]
        (other,) = set(_best(signed or _usable(pairs)).both) - {given}
        first, second = (given, other) if target is None else (other, given)
    if first is second:
        raise InputError("an edge table needs two different columns, for the source and the target")
    return Pair(table, first, second, in_this_order=True)


def _usable(pairs: list[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair.could_be_ends] or pairs


def _best(readings: list[Pair]) -> Pair:
    return only(narrow(readings, PREFERENCES), "its edges could join", *_NAME_THE_ENDS)


def _is_row_id(column: Column) -> bool:
    """Whether it names the rows themselves, which is how a table of nodes starts."""
    is_named = column.is_plain_id or (column.at == 0 and column.names_things)
    return is_named and column.is_unique and not column.mentions(known.ROLES | {"edge"})


def _is_row_number(column: Column) -> bool:
    leads = column.at == 0 and column.says(known.IDS) and column.counts_rows
    return leads or ((column.is_unnamed or column.is_plain_id) and column.is_unique)


def _is_remark(column: Column) -> bool:
    return column.names_classes or (column.says(known.REMARKS) and not column.names_things)


def _is_moment(column: Column) -> bool:
    by_cells = column.holds_timestamps or column.holds_years
    return column.is_time or (by_cells and not column.names_things)


def _has_no_names(table: Sample) -> bool:
    """No header, or one that only numbers the columns, such as R's V1, V2, V3."""
    stems = {column.words[:-1] for column in table.columns if not column.is_unnamed}
    numbered = all(c.is_unnamed or c.words[-1].isdecimal() for c in table.columns)
    return not table.has_header or (numbered and len(stems) == 1)


def _are_leading(pair: Pair) -> bool:
    """Whether only row numbers and times stand before them."""
    last = max(column.at for column in pair.both)
    before = [column for column in pair.others if column.at < last]
    return all(_is_row_number(c) or _is_moment(c) or c.content is Content.EMPTY for c in before)


def _is_crowded(pair: Pair) -> bool:
    """Whether they are just two of many columns of their sort."""
    alike = [c for c in pair.table.columns[:_MOST_PAIRED] if c.content is pair.source.content]
    if sum(c.could_name_nodes and not c.names_things for c in alike) <= _MOST_ALIKE:
        return False
    have_few_values = any(column.has_few_values for column in pair.both)
    return have_few_values or (pair.are_numbers and not _are_leading(pair))


def _named_as_ends(pair: Pair) -> bool:
    if not pair.end_words or any(column.content is Content.EMPTY for column in pair.both):
        return False
    if pair.is_period:
        return not any(map(_is_row_id, pair.others))
    if pair.end_words in known.SPAN_ENDS or any(pair.stems):
        return pair.could_be_ends
    return all(column.content is not Content.DATE for column in pair.both)


def _named_as_twins(pair: Pair) -> bool:
    stem = pair.twin_stem
    if stem is None or has_word(stem, known.MEASURES | known.TIMES):
        return False
    if not all(column.content in (Content.WHOLE, Content.TEXT) for column in pair.both):
        return False
    if has_word(stem, known.NODES | known.IDS | known.PEOPLE | known.THINGS - {"email"}):
        return True
    return not any(_is_row_id(c) or c.says(known.CLASSES | {"label"}) for c in pair.others)


def _share_values(pair: Pair) -> bool:
    if not pair.could_be_ends or not pair.are_linked:
        return False
    if _is_crowded(pair) or not _overlap_well(pair, 0.1):
        return False
    if not pair.are_numbers:
        return pair.are_alike
    # Any column of counts shares values with row numbers.
    with_row_numbers = any(map(_is_row_number, pair.both)) and len(pair.table.columns) > 2
    return pair.are_numbered_like_ids and not with_row_numbers


def _overlap_well(pair: Pair, least: float = _GOOD_OVERLAP) -> bool:
    """A sample of a long table can only show that there is some overlap."""
    return pair.overlap >= least if pair.table.is_complete else bool(pair.shared)


def _name_things(pair: Pair) -> bool:
    if not pair.name_things or not pair.could_be_ends:
        return False
    if pair.has_role and (pair.shared or not pair.table.is_complete or not pair.others):
        return True
    if any(column.is_plain_id or _is_remark(column) for column in pair.both):
        return False
    # A table of nodes may refer to other tables, as employees do to departments.
    rest = [column for column in pair.others if column.could_name_nodes]
    if any(map(_is_row_id, pair.both)):
        return not any(not _is_remark(column) and not _is_moment(column) for column in rest)
    if not any(_is_row_id(c) or (c.at == 0 and c.is_unique and not c.is_unnamed) for c in rest):
        return True
    has_names = any(c.says(known.NAMES) and c.is_nearly_unique for c in (*rest, *pair.both))
    return not has_names and not all(column.is_unique for column in pair.both)


def _nothing_else(pair: Pair) -> bool:
    if not pair.could_be_ends or not _are_leading(pair):
        return False
    if any(_is_row_number(c) for c in pair.both) or any(map(_is_row_id, pair.others)):
        return False
    if len(pair.others) > 2 and all(column.has_few_values for column in pair.both):
        return False
    return all(
        not c.could_name_nodes or _is_row_number(c) or _is_moment(c) or _is_remark(c)
        for c in pair.others
    )


def _first_two_unnamed(pair: Pair) -> bool:
    first_two = [column for column in pair.table.columns if not column.is_unnamed][:2]
    if not _has_no_names(pair.table) or list(pair.both) != first_two or _is_crowded(pair):
        return False
    return all(column.content in (Content.WHOLE, Content.TEXT) for column in pair.both)


def _share_decimal_codes(pair: Pair) -> bool:
    if len(pair.others) > 1 or not _are_leading(pair) or pair.twin_stem == []:
        return False
    are_codes = all(
        c.is_numeric and not c.says(known.MEASURES) and not c.is_time for c in pair.both
    )
    return are_codes and not pair.are_numbers and pair.are_linked and _overlap_well(pair)


# A pair is a possible reading if any of these holds.
SIGNS: list[Rule[Pair]] = [
    Rule("named as ends", _named_as_ends, "note,Nach,Von / hi,Bo,Ann / ho,Di,Cy → Von, Nach"),
    Rule(
        "named as twins",
        _named_as_twins,
        "book,hero1,hero2 / I,Ann,Bo / I,Cy,Di → hero1, hero2",
    ),
    Rule(
        "share values",
        _share_values,
        "topic,asker,answerer / tax,Ann,Bo / law,Bo,Cy → asker, answerer",
    ),
    Rule(
        "both name things",
        _name_things,
        "id,friend_id,since / 1,2,2019 / 2,3,2020 → id, friend_id",
    ),
    Rule(
        "nothing else could be an end",
        _nothing_else,
        "date,bee,flower / 2024-05-01,apis,rosa / 2024-05-02,apis,iris → bee, flower",
    ),
    Rule("the first two, where none is named", _first_two_unnamed, "a,b,x / a,c,y → 1, 2"),
    Rule(
        "share codes with a point",
        _share_decimal_codes,
        "1501.001,1412.007 / 1412.007,1301.002 → 1, 2",
    ),
]


def _no_times(pair: Pair) -> bool:
    return not pair.is_period and (pair.is_named or not any(map(_is_moment, pair.both)))


def _named_for_nodes(pair: Pair) -> bool:
    """Named as ends or twins, and not as attributes of the ends, such as their ports."""
    stems = pair.stems if pair.end_words else [pair.twin_stem] if pair.twin_stem else []
    nouns = known.IDS | known.NAMES | known.NODES | known.PEOPLE | known.THINGS
    return bool(stems) and stems[0] == stems[-1] and all(has_word([w], nouns) for w in stems[0])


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
    if not _first_two_unnamed(pair):
        return False
    rivals = [Pair(pair.table, pair.target, c) for c in pair.others[:1] if len(c.values) > 10]
    return not any(_share_values(r) and r.overlap > 2 * pair.overlap for r in rivals)


def _cells_must_decide(pair: Pair) -> bool:
    """Whether the names are unknown to us. With no names, or known ones, overlap may be chance."""
    return not _has_no_names(pair.table) and not pair.name_things and not pair.is_named


# Of several possible readings, these say in turn which are better.
PREFERENCES: list[Rule[Pair]] = [
    Rule(
        "times are not ends",
        _no_times,
        "p,q,start,end / a,b,1990,1995 / b,c,1992,2001 → p, q",
    ),
    Rule(
        "the ends, not their attributes",
        _named_for_nodes,
        "src_ip,src_app,dst_ip,dst_app / a,ssh,b,web / c,web,d,ssh → src_ip, dst_ip",
    ),
    Rule(
        "the plainest name of each end",
        _most_plainly_named,
        "from_name,to_name,from_id,to_id / Ann,Bo,1,2 / Bo,Cy,2,3 → from_id, to_id",
    ),
    Rule(
        "names before cells",
        lambda pair: (
            _named_for_nodes(pair) or (_named_as_ends(pair) and pair.stems[0] == pair.stems[1])
        ),
        "from_city,to_city,pilot,copilot / Rome,Oslo,Ann,Bo / Bern,Riga,Bo,Cy → from_city, to_city",
    ),
    Rule(
        "kinds and remarks are not ends",
        lambda pair: not any(map(_is_remark, pair.both)),
        "asker,answerer,old_type,new_type / Ann,Bo,x,y / Bo,Cy,y,z → asker, answerer",
    ),
    Rule(
        "the same names in both",
        lambda pair: not pair.are_numbers and _share_values(pair) and _overlap_well(pair),
        "Ann,likes,Bo / Bo,likes,Cy / Cy,knows,Ann → 1, 3",
    ),
    Rule(
        "a parent for each row but the roots",
        lambda pair: pair.has_role and pair.is_hierarchy and "" in pair.target.cells,
        "id,team_id,parent_id / 1,2, / 2,2,1 / 3,1,1 → id, parent_id",
    ),
    Rule(
        "row numbers are not ends",
        lambda pair: not any(map(_is_row_number, pair.both)),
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


def _looks_like_labels(ends: Pair) -> bool:
    if ends.is_named:
        return False
    node, label = ends.both
    if label.names_classes and (node.is_plain_id or node.is_unique) and len(node.cells) > 1:
        return True
    if not node.is_unique or "" in node.cells or len(label.values) < 2:
        return False
    if label.has_few_values:
        return not ends.has_role or label.says(known.KINDS)
    are_things = ends.name_things
    return ends.table.is_complete and not ends.shared and not ends.are_alike and not are_things


def _not_edges(table: Sample, pairs: list[Pair]) -> InputError:
    usable = [column for column in table.columns if column.could_name_nodes]
    if len(usable) == 1 and usable[0].words == ("source",):
        return InputError("there is a source column but no target; name it with ", Option("target"))
    first, n_measures = table.columns[0], sum(c.is_measure for c in table.columns[:_MOST_PAIRED])
    has_ids = any(map(_is_row_id, table.columns)) or (
        first in usable and first.is_unique and n_measures > 1 and not first.is_unnamed
    )
    is_sure = not any(_might_be_edges(pair, has_ids) for pair in pairs)
    if has_ids or (len(table.columns) == 2 and first.is_unique and usable):
        return _looks_like("labels or a table of nodes, with a row for each node", is_sure)
    if is_sure:
        return _looks_like("a matrix of measurements, with a row for each node", is_sure)
    return InputError("no two columns stand out as the ends of its edges; ", *_NAME_THE_ENDS)


def _might_be_edges(pair: Pair, has_ids: bool) -> bool:
    """Too little for a reading, but too much to be sure that the rows are nodes."""
    if _is_crowded(pair) or any(c.content is Content.FRACTION for c in pair.both):
        return False
    if pair.end_words or pair.twin_stem == []:
        return pair.are_alike and pair.source.content is not Content.DATE
    if not pair.could_be_ends or any(c.is_unnamed and c.is_unique for c in pair.both):
        return False
    have_few_values = [column.has_few_values for column in pair.both]
    if pair.are_alike and pair.are_linked and _overlap_well(pair) and not any(have_few_values):
        return True
    if has_ids:
        return all(c.says(known.IDS) and not c.is_unique for c in pair.both)
    return _are_leading(pair) and not all(have_few_values)


def _looks_like(what: str, is_sure: bool) -> InputError:
    kind = NodeTableError if is_sure else InputError
    return kind(f"it looks like {what}, not like edges; if its rows are edges, ", *_NAME_THE_ENDS)
