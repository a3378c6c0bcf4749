"""The command that shows what the tool does, on a sample."""

import time
from argparse import Namespace
from typing import Any

import numpy as np

import nx_treessl as ts

from .command import command, option
from .output import print_result

_DEMO_LABELS_PER_CLASS = 3


@command(
    ["", "attachment"],
    option(
        "sample",
        nargs="?",
        default="digits",
        help="karate, digits, attachment, wine, communities or shop",
    ),
)
def demo(args: Namespace) -> None:
    """classify a sample graph and print the accuracy"""
    G = ts.load_sample(args.sample)
    graph, truth = ts.prepare(G), dict(G.nodes(data="class"))
    features = [name for name in graph.attributes if name != "class"] or None
    labels: dict[Any, Any] = {}
    for _ in range(_DEMO_LABELS_PER_CLASS):
        asked = ts.suggest_nodes(graph, labels, len(set(truth.values())), features=features, seed=0)
        labels |= {node: truth[node] for node in asked}
    ts.classify(
        graph, labels, features=features, seed=0
    )  # so that the time leaves out loading the kernels
    started = time.perf_counter()
    prediction = ts.classify(graph, labels, features=features, seed=0)
    seconds = time.perf_counter() - started
    right = [prediction[node] == truth[node] for node in G if node not in labels]
    print_result(
        f"{G.graph['description']}\n"
        f"{len(G):,} nodes, {G.size():,} edges; {len(labels)} labels, chosen by suggest_nodes\n"
        f"accuracy {np.mean(right):.1%} on the other {len(right):,} nodes, in {seconds:.2f} s"
    )


COMMANDS = (demo,)
