"""The errors and warnings that nx-treessl raises on purpose."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import networkx as nx

_MOST_LISTED = 4  # choices in a message


@dataclass(frozen=True)
class Option:
    """A keyword that a message mentions. Each interface has its own name for it."""

    name: str
    value: str = ""

    def __str__(self) -> str:
        return f"{self.name}={self.value}"


class Function(Option):
    """A function that a message mentions, which another interface may offer as a command."""

    def __str__(self) -> str:
        return self.name


# A tuple is a clause that only an interface with all of its options shows.
Part = str | Option | tuple[str | Option, ...]


class Message(Exception):
    """An exception whose text is kept in parts, so that users' own words are never rewritten."""

    def __init__(self, *parts: Part) -> None:
        super().__init__("".join(map(str, _flattened(parts))))
        self.parts = parts

    @property
    def options(self) -> tuple[str, ...]:
        """The keywords that the message names, which settle or caused the matter."""
        named = (part.name for part in _flattened(self.parts) if type(part) is Option)
        return tuple(dict.fromkeys(named))

    def spelled(self, names: Mapping[str, str]) -> str:
        """The message for another interface.

        Parameters
        ----------
        names : mapping
            Keyword → that interface's name for it, such as "--class-column". Other keywords
            stay as Python spells them, and side advice about them is left out.
        """

        def is_renamed(part: str | Option) -> bool:
            return isinstance(part, str) or part.name in names

        def spell(part: str | Option) -> str:
            if isinstance(part, str) or part.name not in names:
                return str(part)
            return f"{names[part.name]} {part.value}".rstrip()

        shown = (p for p in self.parts if not isinstance(p, tuple) or all(map(is_renamed, p)))
        return "".join(map(spell, _flattened(tuple(shown))))


def _flattened(parts: tuple[Part, ...]) -> Iterator[str | Option]:
    for part in parts:
        yield from part if isinstance(part, tuple) else (part,)


class Choice(NamedTuple):
    """One way to read an input that can be read in several.

    Attributes
    ----------
    description : str
        The reading, in words.
    options : dict
        The keywords that take this reading, when they are added to the same call.
    """

    description: str
    options: dict[str, Any]


class InputError(Message, nx.NetworkXError, ValueError):
    """A graph, file, label or option that cannot be used. The message names the cause.

    Attributes
    ----------
    choices : tuple of Choice
        If the input can be read in several ways, those ways, the likeliest first.
    table : Table or None
        The table that was being read, to show beside the choices.
    """

    def __init__(self, *parts: Part, choices: Sequence[Choice] = (), table: Any = None) -> None:
        super().__init__(*parts)
        self.choices, self.table = tuple(choices), table

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.parts, {"choices": self.choices}  # a table may be huge

    def prefixed(self, *parts: Part) -> Self:
        """The same error, with `parts` before its message."""
        return type(self)(*parts, *self.parts, choices=self.choices, table=self.table)

    def followed_by(self, *parts: Part) -> Self:
        """The same error, with `parts` after its message."""
        return type(self)(*self.parts, *parts, choices=self.choices, table=self.table)


def ask(doubt: str, choices: Sequence[Choice], *advice: Part) -> InputError:
    """The error that states a `doubt`, lists the `choices`, and gives the `advice`."""
    if len(choices) <= 2:
        readings = " or ".join(choice.description for choice in choices)
        return InputError(f"{doubt} {readings}; ", *advice, choices=choices)
    lines: list[Part] = []
    for description, options in choices[:_MOST_LISTED]:
        said = [Option(name, repr(v)) for name, v in options.items() if not isinstance(v, dict)]
        lines += [f"\n  {description}", *(("  ", option) for option in said)]
    lines += ["\n  or others"] * (len(choices) > _MOST_LISTED)
    return InputError(f"{doubt}:", *lines, "\nTo settle it, ", *advice, choices=choices)


def either(option: str, meanings: Mapping[Any, str]) -> list[Choice]:
    """A choice for each value of one option."""
    return [Choice(meaning, {option: value}) for value, meaning in meanings.items()]


class NodeTableError(InputError):
    """A table that was given as a graph, but has a row for each node and no edges.

    `read_table` opens it as rows.
    """


class UnusedOptionError(InputError):
    """An option that could have no effect on this input. It is the first of `options`."""


class TooLargeError(InputError, MemoryError):
    """Work past a stated limit or the machine's memory, refused before it starts."""


class ConvergenceError(nx.ExceededMaxIterations, ArithmeticError):
    """The solver could not reach its tolerance."""


class InputWarning(Message, UserWarning):
    """Something in a file that was read as it stands, but may be a mistake."""


class AbsentNodesWarning(UserWarning):
    """Rows of a table of labels or values name nodes that are not in the graph."""
