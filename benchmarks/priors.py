"""Run `classify` with a prior that was fitted without the graph at hand."""

import json
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

from nx_treessl.algorithms.automatic import fitting


def add_option(parser):
    parser.add_argument(
        "--priors",
        type=Path,
        help="a folder from `python -m training.fit_prior --leave-out`; without it the shipped "
        "prior is used, which has seen the public graphs",
    )


def without(name, folder):
    """A context in which the prior has not seen the graph `name`, if a `folder` is given."""
    if folder is None:
        return nullcontext()
    prior = json.loads((folder / f"{name}.json").read_text())
    return mock.patch.object(fitting, "load_prior", lambda: prior)
