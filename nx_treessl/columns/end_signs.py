"""The signs that two columns could be the ends of the edges."""

from . import vocabulary as known
from .pair import GOOD_OVERLAP, Pair
from .rules import Rule
from .sample import Content
from .vocabulary import has_word

_SOME_OVERLAP = 0.1  # less may be a few names that two kinds of thing happen to share


def named_as_ends(pair: Pair) -> bool:
    if not pair.end_words or any(column.content is Content.EMPTY for column in pair.both):
        return False
    if pair.is_period:
        return not any(column.is_row_id for column in pair.others)
    if pair.end_words in known.SPAN_ENDS or any(pair.stems):
        return pair.could_be_ends
    return all(column.content is not Content.DATE for column in pair.both)


def named_as_twins(pair: Pair) -> bool:
    stem = pair.twin_stem
    if stem is None or has_word(stem, known.MEASURES | known.TIMES):
        return False
    if not all(column.content in (Content.WHOLE, Content.TEXT) for column in pair.both):
        return False
    if has_word(stem, known.NODES | known.IDS | known.PEOPLE | known.THINGS - {"email"}):
        return True
    return not any(c.is_row_id or c.says(known.CLASSES | {"label"}) for c in pair.others)


def share_values(pair: Pair) -> bool:
    if not pair.could_be_ends or not pair.are_linked:
        return False
    if pair.is_crowded or not pair.overlaps(_SOME_OVERLAP):
        return False
    if not pair.are_numbers:
        return pair.are_alike
    # Any column of counts shares values with row numbers.
    with_row_numbers = (
        any(column.is_row_number for column in pair.both) and len(pair.table.columns) > 2
    )
    return pair.are_numbered_like_ids and not with_row_numbers


def name_things(pair: Pair) -> bool:
    if not pair.name_things or not pair.could_be_ends:
        return False
    if pair.has_role and (pair.shared or not pair.table.is_complete or not pair.others):
        return True
    if any(column.is_plain_id or column.is_remark for column in pair.both):
        return False
    # A table of nodes may refer to other tables, as employees do to departments.
    rest = [column for column in pair.others if column.could_name_nodes]
    if any(column.is_row_id for column in pair.both):
        return not any(not column.is_remark and not column.is_moment for column in rest)
    if not any(c.is_row_id or (c.at == 0 and c.is_unique and not c.is_unnamed) for c in rest):
        return True
    has_names = any(c.says(known.NAMES) and c.is_nearly_unique for c in (*rest, *pair.both))
    return not has_names and not all(column.is_unique for column in pair.both)


def _nothing_else(pair: Pair) -> bool:
    if not pair.could_be_ends or not pair.are_leading:
        return False
    if any(c.is_row_number for c in pair.both) or any(column.is_row_id for column in pair.others):
        return False
    if len(pair.others) > 2 and all(column.has_few_values for column in pair.both):
        return False
    return all(
        not c.could_name_nodes or c.is_row_number or c.is_moment or c.is_remark for c in pair.others
    )


def first_two_unnamed(pair: Pair) -> bool:
    first_two = [column for column in pair.table.columns if not column.is_unnamed][:2]
    if pair.table.has_names or list(pair.both) != first_two or pair.is_crowded:
        return False
    return all(column.content in (Content.WHOLE, Content.TEXT) for column in pair.both)


def _share_decimal_codes(pair: Pair) -> bool:
    if len(pair.others) > 1 or not pair.are_leading or pair.twin_stem == []:
        return False
    are_codes = all(
        c.is_numeric and not c.says(known.MEASURES) and not c.is_time for c in pair.both
    )
    return are_codes and not pair.are_numbers and pair.are_linked and pair.overlaps(GOOD_OVERLAP)


# A pair is a possible reading if any of these holds.
SIGNS: list[Rule[Pair]] = [
    Rule("named as ends", named_as_ends, "note,Nach,Von / hi,Bo,Ann / ho,Di,Cy → Von, Nach"),
    Rule(
        "named as twins",
        named_as_twins,
        "book,hero1,hero2 / I,Ann,Bo / I,Cy,Di → hero1, hero2",
    ),
    Rule(
        "share values",
        share_values,
        "topic,asker,answerer / tax,Ann,Bo / law,Bo,Cy → asker, answerer",
    ),
    Rule(
        "both name things",
        name_things,
        "id,friend_id,since / 1,2,2019 / 2,3,2020 → id, friend_id",
    ),
    Rule(
        "nothing else could be an end",
        _nothing_else,
        "date,bee,flower / 2024-05-01,apis,rosa / 2024-05-02,apis,iris → bee, flower",
    ),
    Rule("the first two, where none is named", first_two_unnamed, "a,b,x / a,c,y → 1, 2"),
    Rule(
        "share codes with a point",
        _share_decimal_codes,
        "1501.001,1412.007 / 1412.007,1301.002 → 1, 2",
    ),
]
