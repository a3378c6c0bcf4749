"""The words that people put in column names, and what each suggests."""

import re
from collections.abc import Collection, Sequence
from typing import Any


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _pairs(pairs: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(pair.split("/")) for pair in pairs.split())


# The two ends of an edge, source first.
ENDS = _pairs(
    "source/target source/destination source/dest source/sink src/dst src/dest src/tgt src/trg "
    "src/target from/to start/end head/tail origin/destination origin/dest orig/dest "
    "sender/receiver sender/recipient sender/to from/recipient caller/callee citing/cited "
    "follower/followee follower/followed follower/following payer/payee ego/alter bait/prey "
    "home/away winner/loser subject/object mentor/mentee lender/borrower exporter/importer "
    "predator/prey quelle/ziel von/nach source/cible origen/destino origem/destino bron/doel"
)
SPAN_ENDS = _pairs("start/end from/to von/nach")  # which may bound a period instead
# What tells apart two columns that are otherwise named alike, as in user_a and user_b.
TWINS = _pairs("1/2 0/1 a/b u/v i/j x/y left/right first/second one/two")
THIRDS = _set("3 2 c z third three")

# Roles in which a node of the same kind is named again, as in user and friend.
_PERSONAL_ROLES = _set(
    "friend follower followee manager boss supervisor mentor mentee advisor spouse partner "
    "colleague contact coauthor referrer inviter invitee sender receiver recipient caller callee"
)
ROLES = _PERSONAL_ROLES | _set(
    "parent child neighbor neighbour follow followed following cite cited citing reference link "
    "linked related similar other next previous reply report know peer opponent dependency "
    "depend source target from to src dst destination"
)
PEOPLE = _PERSONAL_ROLES | _set(
    "user person people member customer client employee author actor character student teacher "
    "patient doctor player reviewer buyer seller voter donor artist director"
)
THINGS = _set(
    "item product movie film book song track album playlist paper article document doc page post "
    "order basket course event project repo company business venue store tag hashtag word term "
    "gene protein interactor drug disease account airport station host ip url domain email team "
    "game club"
)
NODES = _set("node vertex vertice")
IDS = _set("id key uuid guid code no nr number idx index")
NAMES = _set("name title username login handle")

# Columns that may hold classes, from the surest names to the least sure.
CLASSES = _set("class classname classlabel klasse classe clase")
GROUPS = _set("label category group community cluster")
KINDS = _set("type kind target y")
# Who recorded a row, and why.
REMARKS = _set(
    "annotator labeller labeler rater coder reviewer by note comment remark description reason "
    "text evidence source split fold seed verified checked"
)

WEIGHTS = ("weight", "value", "weights", "edgeweight")
SIGNS = _set("sign rating score trust vote sentiment polarity correlation corr affinity")
MEASURES = SIGNS | _set(
    "weight value count amount total sum price cost income salary age size length width height "
    "distance duration frequency freq strength similarity probability confidence rate rank degree "
    "quantity qty volume goal point star lat lon lng latitude longitude x y z"
)
COUNTING = _set("n num total avg mean max min")  # as a first word
TIMES = _set(
    "time timestamp ts unixts unixtime epoch date datetime year month week day hour season since "
    "until at created updated t"
)

_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")
_GLUED = re.compile(r"(.+?)(node)?(id|name|node|vertex|ip)")
_NOT_IDS = _set(
    "aid bid did kid mid acid grid paid said void uuid guid fluid lipid rapid solid valid hybrid "
    "liquid unpaid android invalid prepaid thyroid"
)
_STEMS = ROLES | PEOPLE | THINGS | NODES | {"edge", "row"} | {word for end in ENDS for word in end}


def plain(name: Any) -> str:
    """A column name without letter case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", str(name).casefold())


def words_of(name: Any) -> tuple[str, ...]:
    """The words of "FromNodeId", "from_node_id" or "fromnodeid"."""
    words: list[str] = []
    for word in map(str.casefold, _WORD.findall(re.sub(r"\(.*\)", "", str(name)[:200]))):
        glued = _GLUED.fullmatch(word)
        is_id = glued and glued[3] == "id" and word not in _NOT_IDS
        words += filter(None, glued.groups()) if glued and (is_id or glued[1] in _STEMS) else [word]
    return tuple(words)


def has_word(words: Sequence[str], known: Collection[str]) -> bool:
    """Whether any of `words` is `known`, in the singular or the plural."""
    return any(word in known or word.removesuffix("s") in known for word in words)


def first_named(names: Sequence[Any], wanted: Collection[str]) -> int | None:
    """The column with the earliest of the `wanted` names."""
    keys = list(map(plain, names))
    return next((keys.index(key) for key in wanted if key in keys), None)
