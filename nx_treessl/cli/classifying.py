"""The commands that learn from labels."""

import json
from argparse import Namespace
from dataclasses import asdict
from typing import Any

import numpy as np

import nx_treessl as ts

from ..labels import encode
from .command import command, option
from .features import features_options, knowledge_options, report_features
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
from .reading import cluster_options, find_nodes, graph_options, labels_options
from .rows import Job, load_job, rows_options

_LEARNING = graph_options, rows_options, labels_options
_LISTED_CLASSES = 12


@command(
    [
        "edges.csv --labels known.csv --output classes.csv",
        "edges.csv --labels known.csv --features nodes.csv",
        "rows.csv --class-column species",
        "network.gexf --labels-from party --output coloured.gexf",
        "edges.csv --labels known.csv --method trees --n-trees 81",
        "parts/ --labels known.csv --scheduler tcp://head:8786",
    ],
    *_LEARNING,
    knowledge_options,
    method_options,
    prediction_output_options,
    cluster_options,
)
def classify(args: Namespace) -> None:
    """give every node a class and a confidence"""
    kind = check_prediction_output(args)
    prediction = _predict(args)
    write_prediction(args, prediction, kind)
    _summarize(prediction)


@command(
    ["edges.csv --labels known.csv", "edges.csv --labels known.csv --alpha 0.9"],
    *_LEARNING,
    knowledge_options,
    method_options,
    option("--folds", type=int, default=10, metavar="N", help="default: 10"),
    option("--json", action="store_true", help="print JSON"),
)
def evaluate(args: Namespace) -> None:
    """say what accuracy to expect; with labels of one class, test `similar`"""
    method, options = choose_method(args)
    graph, labels, known = _labelled(load_job(args, method.takes_features))
    result = ts.evaluate(graph, labels, method.function, folds=args.folds, **known, **options)
    if isinstance(result, ts.RankingEvaluation):
        ranks = {"ranks": {str(node): rank for node, rank in result.ranks.items()}}
        return print_result(json.dumps(asdict(result) | ranks) if args.json else result)
    counts = result.confusion.rename(index=str, columns=str)
    if not args.json:
        return print_result(f"{result}\n\n{counts.to_string(max_rows=30, max_cols=30)}")
    overall = ("expected_accuracy", "interval", "accuracy", "auc", "untested", "untested_seeds")
    by_class = {
        str(k): {"share": result.class_shares[k]}
        | {name: getattr(result, name)[k] for name in ("precision", "recall", "average_precision")}
        for k in result.recall
    }
    facts = {name: getattr(result, name) for name in overall}
    return print_result(
        json.dumps(facts | {"classes": by_class, "confusion": counts.to_dict("index")})
    )


@command(
    ["edges.csv --labels known.csv --node Ada"],
    *_LEARNING,
    knowledge_options,
    method_options,
    option("--node", required=True, help="its id or display name"),
)
def explain(args: Namespace) -> None:
    """say why a node gets its class"""
    prediction = _predict(args)
    print_result(prediction.explain(*find_nodes(prediction.graph, [args.node], args.match_by)))


@command(
    ["edges.csv -n 10", "edges.csv --labels known.csv --exclude Bo"],
    *_LEARNING,
    knowledge_options,
    output_options,
    option("-n", type=int, default=10, help="how many (10)"),
    option("--exclude", nargs="+", default=[], metavar="NODE", help="nodes never to suggest"),
)
def suggest(args: Namespace) -> None:
    """list the nodes most worth labelling next"""
    check_output(args)
    graph, labels, known = load_job(args)
    known.pop("class_shares", None)
    excluded = find_nodes(graph, args.exclude, args.match_by)
    nodes = ts.suggest_nodes(graph, labels, args.n, exclude=excluded, seed=args.seed, **known)
    write_rows(args, graph, nodes, {})


@command(
    ["edges.csv --labels known.csv --class spam -n 100"],
    *_LEARNING,
    knowledge_options,
    output_options,
    option("-c", "--class", dest="wanted", metavar="CLASS", required=True, help="to look for"),
    option("-n", type=int, help="how many (all)"),
)
def rank(args: Namespace) -> None:
    """list the unlabelled nodes most likely to be of one class, with the precision to expect"""
    check_output(args)
    graph, labels, known = _labelled(load_job(args))
    prediction = ts.classify(graph, labels, seed=args.seed, **known)
    label = _find_class(prediction.classes, args.wanted)
    table = prediction.ranking(label, args.n).round(6)
    write_rows(args, graph, table.index.tolist(), {name: table[name].to_numpy() for name in table})
    report_features(prediction.method["features"])
    share, found = prediction.method["class_shares"][label], table["probability"].sum()
    say(f"expect {found:,.0f} of these {len(table):,} to be {label}; of all nodes, {share:.1%}")


@command(
    ["edges.csv --nodes Ada Bo -n 20", "edges.csv --labels spam.csv --features nodes.csv"],
    *_LEARNING,
    features_options,
    output_options,
    option("--nodes", "--node", nargs="+", default=[], metavar="NODE", help="the examples"),
    option("-c", "--class", dest="wanted", metavar="CLASS", help="of the examples in the labels"),
    option("-n", type=int, help="how many (all)"),
)
def similar(args: Namespace) -> None:
    """rank the nodes by likeness to some examples of one class"""
    check_output(args)
    graph, labels, known = load_job(args)
    seeds = encode(graph, labels, allow_none=True)
    if len(seeds.classes) > 1 and args.wanted is None:
        raise ts.InputError(
            "the labels have several classes; choose the examples' with --class, or let "
            "`nx-treessl rank` learn from them all"
        )
    examples = seeds
    if args.wanted is not None:
        wanted = seeds.classes.index(_find_class(seeds.classes, args.wanted))
        examples = seeds.only(seeds.labels == wanted)
    nodes = graph.names(examples.nodes) + find_nodes(graph, args.nodes, args.match_by)
    if not nodes:
        raise ts.InputError("there are no examples: give --nodes or --labels")
    ranking, labelled = ts.rank_similar(graph, nodes, seed=args.seed, **known), seeds.to_dict(graph)
    listed = [node for node in ranking if node not in labelled][: args.n]
    write_rows(args, graph, listed, {"likeness": np.array([ranking[node] for node in listed])})


def _labelled(job: Job) -> Job:
    if not job.labels:
        raise ts.InputError(
            "there are no labels: give --labels, --labels-from or, for rows, --class-column; or "
            "find groups with `nx-treessl communities`"
        )
    return job


def _predict(args: Namespace) -> ts.Prediction:
    method, options = choose_method(args)
    if args.class_shares and not method.takes_features:
        raise ts.InputError(f"--class-shares cannot be used with --method {method.short_name}")
    graph, labels, known = _labelled(load_job(args, method.takes_features))
    return method.run(graph, labels, **known, **options)


def _find_class(classes: tuple[Any, ...], typed: str) -> Any:
    for label in classes:
        if str(label) == typed:
            return label
    known = ", ".join(map(str, classes[:_LISTED_CLASSES])) or "none"
    raise ts.InputError(f"no label has the class {typed!r} (classes: {known})")


def _summarize(prediction: ts.Prediction) -> None:
    method, classes = prediction.method, prediction.classes
    n_labels = np.count_nonzero(prediction.is_seed)
    say(f"{len(prediction):,} nodes classified from {n_labels:,} labels by {method['name']}")
    if prediction.interval is not None:
        low, high = prediction.interval
        expected = f"{prediction.expected_accuracy:.0%} ({low:.0%} to {high:.0%})"
        say(f"  expected accuracy {expected}; {method['finding']}")
    counts = np.bincount(prediction.class_index + 1, minlength=len(classes) + 1)
    for k in np.argsort(-counts[1:], kind="stable")[:_LISTED_CLASSES]:
        say(f"  {counts[k + 1]:>9,}  {classes[k]}")
    if len(classes) > _LISTED_CLASSES:
        say(f"  and {len(classes) - _LISTED_CLASSES:,} more classes")
    if counts[0]:
        say(f"  {counts[0]:>9,}  have no path to a labelled node, and no class")
    report_features(method.get("features", {}))
    if len(classes) == 1:
        say(
            "note: with one class, every reachable node gets it; `nx-treessl similar` ranks "
            "them by likeness instead"
        )


COMMANDS = (classify, evaluate, explain, suggest, rank, similar)
