"""The options that choose a method and its settings."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

import nx_treessl as ts

from ..algorithms.methods import find_method
from .messages import flag


def method_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("method").add_argument
    short_names = [method.short_name for method in ts.METHODS.values()]
    add(
        "-m",
        "--method",
        choices=[*short_names, *ts.METHODS],
        metavar="|".join(short_names),
        help="default: auto, or the one whose options are given",
    )
    for method in ts.METHODS.values():
        for name, option in method.options.items():
            default = "" if option.default is None else f" ({option.default})"
            how: dict[str, Any] = {"type": option.type, "choices": option.choices}
            if option.type is bool:
                how = {"action": BooleanOptionalAction}
            add(flag(name), help=f"{method.short_name}: {option.help}{default}", **how)


def choose_method(args: Namespace) -> tuple[ts.Method, dict[str, Any]]:
    """The method that the arguments ask for, and its options."""
    given = {name: value for name, value in vars(args).items() if value is not None}
    names = [name for method in ts.METHODS.values() for name in method.options]
    options = {name: given[name] for name in names if name in given}
    allowed = [find_method(args.method)] if "method" in given else list(ts.METHODS.values())
    if "scheduler" in given and options.get("tree", "mst") != "mst":
        raise ts.InputError("on a cluster, trees need --tree mst")
    extras = [name for name in ("features", "prior", "class_shares") if name in given]
    for method in allowed:
        if options.keys() <= method.options.keys() and (method.takes_features or not extras):
            return method, options | ({"seed": args.seed} if method.is_random else {})
    other = f"--method {args.method}" if "method" in given else "each other"
    raise ts.InputError(f"{', '.join(map(flag, [*options, *extras]))} cannot be used with {other}")
