"""The options that choose a method and its settings."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

import nx_treessl as ts

from ..algorithms.methods import find_method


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
            add(_flag(name), help=f"{method.short_name}: {option.help}{default}", **how)


def choose_method(args: Namespace) -> tuple[ts.Method, dict[str, Any]]:
    """The method that the arguments ask for, and its options."""
    names = [name for method in ts.METHODS.values() for name in method.options]
    options = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    allowed = [find_method(args.method)] if args.method else list(ts.METHODS.values())
    if getattr(args, "scheduler", None) and options.get("tree", "mst") != "mst":
        raise ts.InputError("on a cluster, trees need --tree mst")
    extras = [name for name in ("features", "prior") if getattr(args, name) is not None]
    for method in allowed:
        if extras and not method.takes_features:
            continue
        if options.keys() <= method.options.keys():
            return method, options | {"seed": args.seed}
    other = f"--method {args.method}" if args.method else "each other"
    raise ts.InputError(f"{', '.join(map(_flag, [*options, *extras]))} cannot be used with {other}")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
