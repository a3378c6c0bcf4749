"""How a command declares itself."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any, NamedTuple

AddOptions = Callable[[ArgumentParser], object]
Run = Callable[[Namespace], None]


class Command(NamedTuple):
    run: Run  # its name is the command's, and its docstring the help
    examples: list[str]
    options: tuple[AddOptions, ...]


def command(examples: list[str], *options: AddOptions) -> Callable[[Run], Command]:
    return lambda run: Command(run, examples, options)


def option(*flags: str, **settings: Any) -> AddOptions:
    """One option, with the arguments of `ArgumentParser.add_argument`."""
    return lambda parser: parser.add_argument(*flags, **settings)
