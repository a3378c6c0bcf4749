"""The names of columns, and the few conventions that they follow.

A conventional name can make a reading possible. It never rules out a column that we do not know.
"""

import re
from collections.abc import Collection, Hashable, Sequence
from itertools import product
from typing import Any

from ..runtime.errors import InputError, Option


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _pairs(pairs: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(pair.split("/")) for pair in pairs.split())


# The two ends of an edge, source first.
ENDS = _pairs(
    "source/target source/destination source/dest source/sink src/dst src/dest src/tgt src/trg "
    "src/target from/to start/end head/tail origin/destination origin/dest orig/dest u/v "
    "sender/receiver sender/recipient caller/callee citing/cited follower/followee payer/payee "
    "subject/object quelle/ziel von/nach source/cible origen/destino origem/destino bron/doel"
)
# What tells apart two columns that are otherwise named alike, as in user_a and user_b.
TWINS = _pairs("1/2 0/1 a/b i/j x/y left/right")
# A column that refers to another node of the same kind, as friend does to user.
REFERENCES = _set(
    "friend follows followed parent child manager boss supervisor reports neighbor neighbour "
    "cites reference referenced referrer link related contact counterparty"
)
NODES = _set("node nodes vertex")
IDS = _set("id key uuid guid") | NODES
NAMES = _set("name username")
CLASSES = _set("class classes label labels klasse classe clase")
WEIGHTS = ("weight", "value", "weights", "edgeweight")
DISPLAY_NAMES = ("label", "name")

_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")
_GLUED = re.compile(r"(.+?)(node)?(id|node)")
_NOT_GLUED = re.compile(r".{1,2}id|.*(paid|oid|uid|valid|lipid|rapid|solid|brid)")


def plain(name: Any) -> str:
    """A name without letter case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", str(name).casefold())


def words_of(name: Any) -> tuple[str, ...]:
    """The words of "FromNodeId", "from_node_id" or "fromnodeid"."""
    words: list[str] = []
    for word in map(str.casefold, _WORD.findall(str(name)[:200])):
        glued = None if _NOT_GLUED.fullmatch(word) else _GLUED.fullmatch(word)
        words += filter(None, glued.groups()) if glued else [word]
    return tuple(words)


def side_words(
    first: Sequence[str], second: Sequence[str], pairs: Collection[tuple[str, ...]]
) -> tuple[str, str] | None:
    """The words, such as from and to, that make these the names of a source and a target."""
    own = ([w for w in first if w not in second], [w for w in second if w not in first])
    return next((pair for pair in product(*own) if pair in pairs), None)


def first_named(names: Sequence[Any], wanted: Collection[str]) -> int | None:
    """The column with the earliest of the `wanted` names."""
    keys = list(map(plain, names))
    return next((keys.index(key) for key in wanted if key in keys), None)


def position_of(names: Sequence[Hashable], choice: Hashable, option: str) -> int:
    """The column that an option names, exactly, in another letter case, or by number from 1."""
    if choice in names:
        return names.index(choice)
    if plain(choice) and (found := first_named(names, [plain(choice)])) is not None:
        return found
    if str(choice).isdecimal() and 1 <= int(str(choice)) <= len(names):
        return int(str(choice)) - 1
    listed = ", ".join(map(repr, names[:20])) or "none"
    raise InputError(
        Option(option, repr(choice)), f" is not one of the columns or attributes: {listed}"
    )


def named_weight(names: Sequence[Hashable], weight: Hashable) -> int | None:
    """The column or attribute that the option names; by default, one with a usual name."""
    if weight == "weight":
        return first_named(names, WEIGHTS)
    return None if weight is None else position_of(names, weight, "weight")
