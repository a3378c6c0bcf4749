"""The commands that need no labels."""

from argparse import Namespace

import numpy as np

import nx_treessl as ts

from .command import command, option
from .features import features_options, load_features
from .messages import say
from .output import (
    check_output,
    check_prediction_output,
    output_options,
    prediction_output_options,
    write_prediction,
    write_rows,
)
from .reading import graph_options, load_graph

_LISTED_COMMUNITIES, _LISTED_NAMES = 12, 3


@command(
    [
        "edges.csv --output groups.csv",
        "network.gexf -n 5 --output coloured.html",
        "edges.csv --node-table people.csv --features",
    ],
    graph_options,
    option("-n", type=int, metavar="N", help="how many to find (chosen for the graph)"),
    features_options,
    prediction_output_options,
)
def communities(args: Namespace) -> None:
    """divide the graph into communities, with no labels"""
    kind, graph = check_prediction_output(args), load_graph(args)
    found = ts.find_communities(graph, args.n, features=load_features(args, graph), seed=args.seed)
    write_prediction(args, found, kind)
    _describe(found)


def _describe(found: ts.Prediction) -> None:
    graph, method, count = found.graph, found.method, len(found.classes)
    groups = "1 community" if count == 1 else f"{count:,} communities"
    say(f"{len(found):,} nodes in {groups}, with modularity {method['modularity']:.2f}")
    if others := method["other_counts"]:
        say(f"  these would also fit: {', '.join(f'-n {other}' for other in others)}")
    say("  class     nodes  closure  leading members, and marks")
    summary = ts.summarize_communities(found).head(_LISTED_COMMUNITIES)
    for label, size, closure, leaders, marks in summary.itertuples():
        shown = graph.display_names or graph.nodes
        names = [shown[at] or graph.nodes[at] for at in graph.positions(leaders[:_LISTED_NAMES])]
        about = "; ".join([", ".join(map(str, names)), *marks[:_LISTED_NAMES]])
        share = "" if np.isnan(closure) else f"{closure:.0%}"
        say(f"  {label:>5} {size:>9,}  {share:>7}  {about}")
    if count > _LISTED_COMMUNITIES:
        say(f"  and {count - _LISTED_COMMUNITIES:,} more")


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
    graph = load_graph(args)
    groups = ts.select_seeds(graph, args.classes, overlap=args.overlap, skip_top=args.skip_top)
    write_rows(args, graph, list(groups), {"class": np.array(list(groups.values()))})


COMMANDS = (communities, seeds)
