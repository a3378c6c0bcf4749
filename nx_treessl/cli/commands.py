"""What each command does. The docstrings are its help."""

import json
import math
import time
from argparse import Namespace
from collections import Counter
from typing import Any

import numpy as np

import nx_treessl as ts

from ..runtime.extras import require_extra
from .inputs import (
    check_output,
    choose_method,
    destination,
    find_nodes,
    load_graph,
    load_labels,
    report_escapes,
    write_rows,
)
from .messages import clear_progress, say

_DEMO_LABELS_PER_CLASS = 3


def app(args: Namespace) -> None:
    """open the app in a browser"""
    require_extra("app", "streamlit", "pyvis", "platformdirs")
    from ..app.launch import launch

    launch(args.file, args.port, not args.no_browser)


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
    _print(
        f"{G.graph['description']}\n"
        f"{len(G):,} nodes, {G.size():,} edges; {len(labels)} labels, chosen by suggest_nodes\n"
        f"accuracy {np.mean(right):.1%} on the other {len(right):,} nodes, in {seconds:.2f} s"
    )


def classify(args: Namespace) -> None:
    """give every node a class and a confidence"""
    from ..io.export import PREDICTION_FORMATS

    kind, (method, options) = check_output(args, (*PREDICTION_FORMATS, "html")), choose_method(args)
    if kind == "html":
        require_extra("app", "pyvis")
    if args.scheduler and kind in ("html", "graphml", "gexf"):
        raise ts.InputError(
            f"writing {kind} cannot run on a cluster, as it needs the edges; write a table"
        )
    graph = load_graph(args)
    prediction = method(graph, load_labels(args, graph), **options)
    clear_progress()
    if kind == "html":
        ts.draw(prediction).save(args.output)
    else:
        report_escapes(ts.write_prediction(prediction, destination(args), format=kind))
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


def evaluate(args: Namespace) -> None:
    """cross-validate a method on the known labels"""
    (method, options), graph = choose_method(args), load_graph(args)
    result = ts.evaluate(
        graph, load_labels(args, graph), method, folds=args.folds, **options | {"seed": args.seed}
    )
    counts = result.confusion.rename(index=str, columns=str)
    if not args.json:
        return _print(f"{result}\n\n{counts.to_string(max_rows=30, max_cols=30)}")

    def number(value: float) -> float | None:
        return None if math.isnan(value) else value

    by_class = {
        str(k): {"precision": number(result.precision[k]), "recall": result.recall[k]}
        for k in result.recall
    }
    facts = {"accuracy": result.accuracy, "auc": number(result.auc), "classes": by_class}
    return _print(
        json.dumps(facts | {"untested": result.untested, "confusion": counts.to_dict("index")})
    )


def explain(args: Namespace) -> None:
    """say why a node gets its class"""
    (method, options), graph = choose_method(args), load_graph(args)
    (node,), labels = find_nodes(graph, [args.node]), load_labels(args, graph)
    _print(ts.explain(graph, labels, node, method(graph, labels, **options)))


def seeds(args: Namespace) -> None:
    """propose labels when there are none"""
    check_output(args)
    graph = load_graph(args)
    groups = ts.select_seeds(graph, args.classes, overlap=args.overlap, skip_top=args.skip_top)
    write_rows(args, graph, list(groups), {"class": np.array(list(groups.values()))})


def suggest(args: Namespace) -> None:
    """list the nodes most worth labelling next"""
    check_output(args)
    graph = load_graph(args)
    excluded = find_nodes(graph, args.exclude)
    nodes = ts.suggest_nodes(
        graph, load_labels(args, graph), args.n, exclude=excluded, seed=args.seed
    )
    write_rows(args, graph, nodes, {})


def similar(args: Namespace) -> None:
    """rank the nodes by likeness to some examples"""
    check_output(args)
    graph = load_graph(args)
    ranking = ts.rank_similar(graph, find_nodes(graph, args.nodes), args.n)
    write_rows(args, graph, list(ranking), {"likeness": np.array(list(ranking.values()))})


def kernel(args: Namespace) -> None:
    """write the resistance kernel of a spanning tree, or the graph's diagonal"""
    check_output(args)
    graph = load_graph(args)
    nodes = find_nodes(graph, args.nodes) if args.nodes else list(graph.nodes)
    root = None if args.root is None else find_nodes(graph, [args.root])[0]
    tree = {"tree": args.tree or "mst", "root": root, "seed": args.seed}
    if not args.diagonal:
        nodes = list(dict.fromkeys(nodes))
        block = ts.resistance_tree_kernel(graph, nodes, **tree)
        return write_rows(args, graph, nodes, dict(zip(map(str, nodes), block, strict=True)))
    diagonal = ts.kernel_diagonal(
        ts.spanning_tree(graph, **tree) if args.tree else graph, seed=args.seed
    )
    say(f"estimated, with a mean error of {diagonal.error:.2%}" if diagonal.error else "exact")
    return write_rows(
        args, graph, nodes, {"diagonal": np.array([diagonal[node] for node in nodes])}
    )


def info(args: Namespace) -> None:
    """show how a file is read"""
    graph = load_graph(args)
    summary = graph.summary() | {"attributes": list(graph.attributes)}
    lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in summary.items())
    _print(json.dumps(summary) if args.json else "\n".join(lines))


def save(args: Namespace) -> None:
    """store a graph in a file that opens at once"""
    graph = load_graph(args)
    ts.save_graph(graph, args.output)
    say(f"saved {len(graph):,} nodes")


def _print(result: object) -> None:
    clear_progress()
    print("".join(char if char.isprintable() or char == "\n" else " " for char in str(result)))
