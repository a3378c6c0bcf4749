"""The command that shows what the tool does, on a sample."""

import time
from argparse import Namespace
from functools import partial
from typing import Any

import numpy as np

import nx_treessl as ts

from .command import command, option
from .output import print_result

_LABELS_PER_CLASS = 3
_KNOWN_EVERY = 5  # of the nodes, for numbers and several labels


@command(
    ["", "attachment", "houses"],
    option("sample", nargs="?", default="digits", help="such as karate, shop, houses or proteins"),
)
def demo(args: Namespace) -> None:
    """learn from a few nodes of a sample graph, and print how well it did"""
    G = ts.load_sample(args.sample)
    graph, target = ts.prepare(G), G.graph["target"]
    truth = {node: answer for node, answer in G.nodes(data=target) if answer is not None}
    features = [name for name in graph.attributes if name != target] or None
    function = getattr(ts, G.graph["task"])
    outcome = _classify if function is ts.classify else partial(_evaluate, function)
    size = f"{len(G):,} nodes, {G.size():,} edges"
    print_result(f"{G.graph['description']}\n{size}; {outcome(graph, truth, features)}")


def _classify(graph: ts.PreparedGraph, truth: dict[Any, Any], features: Any) -> str:
    labels: dict[Any, Any] = {}
    for _ in range(_LABELS_PER_CLASS):
        asked = ts.suggest_nodes(graph, labels, len(set(truth.values())), features=features, seed=0)
        labels |= {node: truth[node] for node in asked if node in truth}
    classify = partial(ts.classify, graph, labels, features=features, seed=0)
    classify()  # so that the time leaves out loading the kernels
    started = time.perf_counter()
    prediction = classify()
    seconds = time.perf_counter() - started
    right = [prediction[node] == truth[node] for node in truth if node not in labels]
    return (
        f"{len(labels)} labels, chosen by suggest_nodes\n"
        f"accuracy {np.mean(right):.1%} on the other {len(right):,} nodes, in {seconds:.2f} s"
    )


def _evaluate(function: Any, graph: ts.PreparedGraph, truth: dict[Any, Any], features: Any) -> str:
    known = dict(list(truth.items())[::_KNOWN_EVERY])
    return f"{len(known)} known\n{ts.evaluate(graph, known, function, features=features, seed=0)}"


COMMANDS = (demo,)
