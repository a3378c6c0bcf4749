"""What a person may say about how to read a table."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..runtime.errors import InputError, Option, UnusedOptionError
from .formats.gaps import Missing
from .names import position_of

Columns = Mapping[Any, str | tuple[str | None, str]]

ROLES = ("id", "name", "class", "value", "source", "target", "end", "weight", "feature", "ignore")
_SINGLE_ROLES = ("id", "name", "value", "source", "target", "weight")
# The options that are short for a role.
_SHORT = {
    "source": "source",
    "target": "target",
    "weight": "weight",
    "node_column": "id",
    "class_column": "class",
    "value_column": "value",
    "edge_kind": "feature",
}


class Stated(NamedTuple):
    """Roles and formats, by the position of their column."""

    roles: dict[int, str]
    formats: dict[int, str]


class Options(NamedTuple):
    """See `open_table`, `read_graph` and `read_labels`."""

    columns: Columns | None = None
    sheet: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    missing: Missing = None
    ignore_case: bool | None = None
    format: str | None = None
    source: Hashable = None
    target: Hashable = None
    weight: Hashable = "weight"
    bipartite: bool | None = None
    edge_kind: Hashable = None
    node_column: Hashable = None
    class_column: Hashable = None
    value_column: Hashable = None
    match_by: str | None = None

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> "Options":
        """Those of a function's arguments that are options."""
        return cls(**{name: arguments[name] for name in cls._fields if name in arguments})

    def given(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        pairs = self._asdict().items()
        return {name: value for name, value in pairs if value != self._field_defaults[name]}

    def over(self, earlier: "Options") -> "Options":
        """These options, and the `earlier` ones where these say nothing."""
        columns = {**(earlier.columns or {}), **(self.columns or {})} or None
        return earlier._replace(**self.given())._replace(columns=columns)

    def refuse(self, names: Iterable[str], reason: str) -> None:
        """Raise if one of these options was given, since it would have no effect."""
        if unusable := [name for name in names if name in self.given()]:
            raise UnusedOptionError(Option(unusable[0]), f" does not apply: {reason}")

    def mentions(self) -> list[tuple[str, Hashable, Any]]:
        """Each option that names a column, that name, and what it says of the column."""
        short = [(o, name, _SHORT[o]) for o, name in self.given().items() if o in _SHORT]
        long = [("columns", *item) for item in (self.columns or {}).items()]
        return long + [mention for mention in short if mention[1] is not None]

    def stated(self, names: Sequence[Hashable]) -> Stated:
        roles, formats = stated = Stated({}, {})
        for option, name, said in self.mentions():
            at, (role, form) = position_of(names, name, option), _role_and_format(name, said)
            if role and roles.setdefault(at, role) != role:
                raise InputError(f"the column {names[at]!r} cannot be both {roles[at]} and {role}")
            if form:
                formats[at] = form
        for role in _SINGLE_ROLES:
            if len(both := [repr(names[at]) for at in roles if roles[at] == role]) > 1:
                raise InputError(f"only one column can be the {role}, not {' and '.join(both)}")
        return stated


def _role_and_format(name: Hashable, said: Any) -> tuple[str | None, str | None]:
    from .formats.inference import FORMATS  # which imports Arrow

    is_pair = isinstance(said, tuple | list) and len(said) == 2
    role, form = said if is_pair else (said, None) if said in ROLES else (None, said)
    if role not in (None, *ROLES) or (form is not None and str(form).split(":")[0] not in FORMATS):
        raise InputError(
            Option("columns"),
            f" says that {name!r} is {said!r}, which is no role ({', '.join(ROLES)}) and no "
            f"format ({', '.join(FORMATS)})",
        )
    return role, form and str(form)
