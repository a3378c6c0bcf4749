"""The commands that need no labels."""

from argparse import Namespace

import numpy as np

import nx_treessl as ts

from .command import command, option
from .output import (
    check_output,
    output_options,
    write_rows,
)
from .reading import (
    graph_options,
    load_graph,
)


@command(
    ["edges.csv --classes 4 --output seeds.csv"],
    graph_options,
    output_options,
    option(
        "-k",
        "--classes",
        "--n-classes",
        type=int,
        required=True,
        metavar="N",
        help="groups to find",
    ),
    option(
        "--overlap",
        type=float,
        default=0.25,
        metavar="SHARE",
        help="common neighbours to join a group (0.25)",
    ),
    option("--skip-top", type=int, default=0, metavar="N", help="top nodes to pass over"),
)
def seeds(args: Namespace) -> None:
    """propose labels when there are none"""
    check_output(args)
    graph = load_graph(args)
    groups = ts.select_seeds(graph, args.classes, overlap=args.overlap, skip_top=args.skip_top)
    write_rows(args, graph, list(groups), {"class": np.array(list(groups.values()))})


COMMANDS = (seeds,)
