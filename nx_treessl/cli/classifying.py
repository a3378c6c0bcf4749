"""The commands that learn from labels."""

import json
import math
import time
from argparse import Namespace
from collections import Counter
from typing import Any

import numpy as np

import nx_treessl as ts

from .command import command, option
from .messages import say
from .method import choose_method, method_options
from .output import (
    check_output,
    check_prediction_output,
    output_options,
    prediction_output_options,
    print_result,
    write_prediction,
    write_rows,
)
from .reading import (
    cluster_options,
    find_nodes,
    graph_options,
    labels_options,
    load_graph,
    load_labels,
)

_DEMO_LABELS_PER_CLASS = 3


@command(
    ["", "attachment"],
    option(
        "sample",
        nargs="?",
        default="digits",
        help="karate, digits, attachment, wine or communities",
    ),
)
def demo(args: Namespace) -> None:
    """classify a sample graph and print the accuracy"""
    G = ts.load_sample(args.sample)
    graph, truth = ts.prepare(G), dict(G.nodes(data="class"))
    labels: dict[Any, Any] = {}
    for _ in range(_DEMO_LABELS_PER_CLASS):
        asked = ts.suggest_nodes(graph, labels, len(set(truth.values())), seed=0)
        labels |= {node: truth[node] for node in asked}
    ts.classify(graph, labels, seed=0)  # so that the time leaves out loading the kernels
    started = time.perf_counter()
    prediction = ts.classify(graph, labels, seed=0)
    seconds = time.perf_counter() - started
    right = [prediction[node] == truth[node] for node in G if node not in labels]
    print_result(
        f"{G.graph['description']}\n"
        f"{len(G):,} nodes, {G.size():,} edges; {len(labels)} labels, chosen by suggest_nodes\n"
        f"accuracy {np.mean(right):.1%} on the other {len(right):,} nodes, in {seconds:.2f} s"
    )


@command(
    [
        "edges.csv --labels known.csv --output classes.csv",
        "network.gexf --labels-from party --output coloured.gexf",
        "edges.csv --labels known.csv --method trees --n-trees 81",
        "parts/ --labels known.csv --scheduler tcp://head:8786",
    ],
    graph_options,
    labels_options,
    method_options,
    prediction_output_options,
    cluster_options,
)
def classify(args: Namespace) -> None:
    """give every node a class and a confidence"""
    kind, (method, options) = check_prediction_output(args), choose_method(args)
    graph = load_graph(args)
    prediction = method.run(graph, load_labels(args, graph), **options)
    write_prediction(args, prediction, kind)
    _summarize(prediction)


def _summarize(prediction: ts.Prediction) -> None:
    method, classes = prediction.method, prediction.classes
    sizes = f"{len(prediction):,} nodes classified from {len(prediction.seeds):,} labels"
    say(f"{sizes} by {method['name']}")
    if "weights" in method:
        leading = [kind for kind, _ in Counter(method["weights"]).most_common(3)]
        basis = "tuned on held-out labels" if method["checked"] else "too few labels to tune on"
        say(f"  {basis}; most weight on: {', '.join(leading)}")
    counts = np.bincount(prediction.class_index + 1, minlength=len(classes) + 1)
    for k in np.argsort(-counts[1:], kind="stable")[:12]:
        say(f"  {counts[k + 1]:>9,}  {classes[k]}")
    if len(classes) > 12:
        say(f"  and {len(classes) - 12:,} more classes")
    if counts[0]:
        say(f"  {counts[0]:>9,}  have no path to a labelled node, and no class")
    if len(classes) == 1:
        say(
            "note: with one class, every reachable node gets it; `nx-treessl similar` ranks "
            "them by likeness instead"
        )


@command(
    ["edges.csv --labels known.csv --alpha 0.9"],
    graph_options,
    labels_options,
    method_options,
    option("--folds", type=int, default=10, metavar="N", help="default: 10"),
    option("--json", action="store_true", help="print JSON"),
)
def evaluate(args: Namespace) -> None:
    """cross-validate a method on the known labels"""
    (method, options), graph = choose_method(args), load_graph(args)
    result = ts.evaluate(
        graph, load_labels(args, graph), method.function, folds=args.folds, **options
    )
    counts = result.confusion.rename(index=str, columns=str)
    if not args.json:
        return print_result(f"{result}\n\n{counts.to_string(max_rows=30, max_cols=30)}")

    def number(value: float) -> float | None:
        return None if math.isnan(value) else value

    by_class = {
        str(k): {"precision": number(result.precision[k]), "recall": result.recall[k]}
        for k in result.recall
    }
    facts = {"accuracy": result.accuracy, "auc": number(result.auc), "classes": by_class}
    return print_result(
        json.dumps(facts | {"untested": result.untested, "confusion": counts.to_dict("index")})
    )


@command(
    ["edges.csv --labels known.csv --node Ada"],
    graph_options,
    labels_options,
    method_options,
    option("--node", required=True, help="its id or display name"),
)
def explain(args: Namespace) -> None:
    """say why a node gets its class"""
    (method, options), graph = choose_method(args), load_graph(args)
    (node,), labels = find_nodes(graph, [args.node], args.match_by), load_labels(args, graph)
    print_result(method.run(graph, labels, **options).explain(node))


@command(
    ["edges.csv -n 10", "edges.csv --labels known.csv --exclude Bo"],
    graph_options,
    labels_options,
    output_options,
    option("-n", type=int, default=10, help="how many (10)"),
    option("--exclude", nargs="+", default=[], metavar="NODE", help="nodes never to suggest"),
)
def suggest(args: Namespace) -> None:
    """list the nodes most worth labelling next"""
    check_output(args)
    graph = load_graph(args)
    excluded = find_nodes(graph, args.exclude, args.match_by)
    nodes = ts.suggest_nodes(
        graph, load_labels(args, graph), args.n, exclude=excluded, seed=args.seed
    )
    write_rows(args, graph, nodes, {})


@command(
    ["edges.csv --nodes Ada Bo -n 20"],
    graph_options,
    output_options,
    option("--nodes", "--node", nargs="+", required=True, metavar="NODE", help="the examples"),
    option("-n", type=int, help="how many (all)"),
)
def similar(args: Namespace) -> None:
    """rank the nodes by likeness to some examples"""
    check_output(args)
    graph = load_graph(args)
    ranking = ts.rank_similar(graph, find_nodes(graph, args.nodes, args.match_by), args.n)
    write_rows(args, graph, list(ranking), {"likeness": np.array(list(ranking.values()))})


COMMANDS = (classify, evaluate, explain, suggest, similar, demo)
