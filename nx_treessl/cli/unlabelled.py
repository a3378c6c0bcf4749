"""The commands that need no labels."""

from argparse import Namespace

import numpy as np

import nx_treessl as ts

from .command import command, option
from .inputs.job import load_bare_graph, load_job
from .options import graph_options
from .output import (
    check_output,
    check_result_output,
    output_options,
    result_output_options,
    scores_option,
    write_list,
    write_result,
)
from .predicting import LEARNING
from .summaries import summarize_communities


@command(
    [
        "edges.csv --output groups.csv",
        "network.gexf -n 5 --output coloured.html",
        "edges.csv --node-table people.csv --features",
    ],
    *LEARNING,
    option("-n", type=int, metavar="N", help="how many to find (chosen for the graph)"),
    result_output_options,
    scores_option,
)
def communities(args: Namespace) -> None:
    """divide the graph into communities, with no labels"""
    kind, job = check_result_output(args), load_job(args, needs_known=False)
    found = ts.find_communities(job.graph, args.n, seed=args.seed, **job.extras)
    write_result(job, found, kind)
    summarize_communities(found)


@command(
    ["edges.csv --output seeds.csv", "edges.csv --classes 4 --overlap 0.25"],
    graph_options,
    output_options,
    option(
        "-k",
        "--classes",
        "--n-classes",
        type=int,
        metavar="N",
        help="groups to find (chosen for the graph)",
    ),
    option(
        "--overlap",
        type=float,
        metavar="SHARE",
        help="common neighbours to join a group, such as 0.25 (chosen for the graph)",
    ),
    option("--skip-top", type=int, default=0, metavar="N", help="top nodes to pass over"),
)
def seeds(args: Namespace) -> None:
    """propose labels when there are none"""
    check_output(args)
    job = load_bare_graph(args)
    groups = ts.select_seeds(job.graph, args.classes, overlap=args.overlap, skip_top=args.skip_top)
    write_list(job, list(groups), {"class": np.array(list(groups.values()))})


COMMANDS = (communities, seeds)
