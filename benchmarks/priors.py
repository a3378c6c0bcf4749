"""Run `classify` with a prior that was fitted without the graph at hand."""

import json
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

from nx_treessl.algorithms.automatic import fitting, forecast


def add_option(parser):
    parser.add_argument(
        "--priors",
        type=Path,
        help="a folder from `python -m training.fit_prior --leave-out`; without it the shipped "
        "prior is used, which has seen the public graphs",
    )


def without(name, folder):
    """A context in which the prior has not seen the graph `name`, if a `folder` is given."""
    stack = ExitStack()
    if folder is None:
        return stack
    prior = json.loads((folder / f"{name}.json").read_text())
    stack.enter_context(mock.patch.object(fitting, "load_prior", lambda: prior))
    if (path := folder / f"{name}.calibration.json").exists():
        coefficients = json.loads(path.read_text())
        stack.enter_context(mock.patch.object(forecast, "load_coefficients", lambda: coefficients))
    return stack
