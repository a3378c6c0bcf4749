"""The parser of all the commands."""

import argparse
from typing import Any, NoReturn

from .. import __version__
from . import app, checking, demo, graphs, listing, predicting, unlabelled

_EXAMPLES = """
nx-treessl app
nx-treessl demo
nx-treessl classify edges.csv --labels known.csv --output classes.csv
nx-treessl suggest network.gexf --labels known.csv -n 10
"""


class _Parser(argparse.ArgumentParser):
    def __init__(self, examples: str, **options: Any) -> None:
        epilog = "examples:" + examples.rstrip().replace("\n", "\n  ")
        super().__init__(
            epilog=epilog, formatter_class=argparse.RawDescriptionHelpFormatter, **options
        )

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see --help)\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        _EXAMPLES, prog="nx-treessl", description="Classify the nodes of a graph from a few labels."
    )
    parser.add_argument("--version", action="version", version=f"nx-treessl {__version__}")
    subparsers: Any = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (app, demo, predicting, checking, listing, unlabelled, graphs):
        for run, examples, options in module.COMMANDS:
            name, summary = run.__name__, run.__doc__
            lines = "".join(f"\nnx-treessl {name} {example}" for example in examples)
            command = subparsers.add_parser(name, help=summary, description=summary, examples=lines)
            command.set_defaults(run=run)
            for add_options in options:
                add_options(command)
    return parser
