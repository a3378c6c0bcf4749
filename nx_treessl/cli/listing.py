"""The commands that list nodes to look at."""

from argparse import Namespace
from typing import Any

import numpy as np

import nx_treessl as ts

from ..labels import encode
from .command import command, option
from .inputs.job import load_job
from .messages import say
from .options import cluster_options, known_options, prior_option, shares_option
from .output import check_output, output_options, write_list
from .predicting import LEARNING, fit
from .summaries import LISTED, say_sources


@command(
    [
        "edges.csv -n 10",
        "edges.csv --labels known.csv --exclude Bo",
        "edges.csv --values known.csv",
    ],
    *LEARNING,
    known_options("classes", "sets", "values"),
    prior_option,
    output_options,
    cluster_options,
    option("-n", type=int, default=10, help="how many (10)"),
    option("--exclude", nargs="+", default=[], metavar="NODE", help="nodes never to suggest"),
)
def suggest(args: Namespace) -> None:
    """list the nodes most worth labelling or measuring next"""
    check_output(args)
    job = load_job(args, needs_known=False)
    excluded, options = job.nodes(args.exclude), job.extras | {"seed": args.seed}
    if job.target == "classes" or not job.known:
        nodes = ts.suggest_nodes(job.graph, job.known, args.n, exclude=excluded, **options)
    else:
        function = ts.regress if job.target == "values" else ts.classify_multilabel
        nodes = function(job.graph, job.known, **options).suggest(args.n, excluded)
    write_list(job, nodes, {})


@command(
    [
        "edges.csv --labels known.csv --class spam -n 100",
        "edges.csv --labels functions.gmt --multilabel --class apoptosis",
    ],
    *LEARNING,
    known_options("classes", "sets"),
    prior_option,
    shares_option,
    output_options,
    cluster_options,
    option("-c", "--class", dest="wanted", metavar="CLASS", required=True, help="to look for"),
    option("-n", type=int, help="how many (all)"),
)
def rank(args: Namespace) -> None:
    """list the unlabelled nodes most likely to be of one class, with the precision to expect"""
    check_output(args)
    job, result = fit(args)
    label = find_class(result.labels if args.multilabel else result.classes, args.wanted)
    table, method = result.ranking(label, args.n).round(6), result.method
    write_list(job, table.index.tolist(), {name: table[name].to_numpy() for name in table})
    say_sources(method)
    overall = "" if args.multilabel else f"; of all nodes, {method['class_shares'][label]:.1%}"
    say(f"expect {table['probability'].sum():,.0f} of these {len(table):,} to be {label}{overall}")


@command(
    ["edges.csv --nodes Ada Bo -n 20", "edges.csv --labels spam.csv --features nodes.csv"],
    *LEARNING,
    known_options("classes"),
    output_options,
    option("--nodes", "--node", nargs="+", default=[], metavar="NODE", help="the examples"),
    option("-c", "--class", dest="wanted", metavar="CLASS", help="of the examples in the labels"),
    option("-n", type=int, help="how many (all)"),
)
def similar(args: Namespace) -> None:
    """rank the nodes by likeness to some examples of one class"""
    check_output(args)
    job = load_job(args, needs_known=False)
    examples = seeds = encode(job.graph, job.known, allow_none=True)
    if len(seeds.classes) > 1 and args.wanted is None:
        raise ts.InputError(
            "the labels have several classes; choose the examples' with --class, or let "
            "`nx-treessl rank` learn from them all"
        )
    if args.wanted is not None:
        wanted = seeds.classes.index(find_class(seeds.classes, args.wanted))
        examples = seeds.only(seeds.labels == wanted)
    nodes = job.graph.names(examples.nodes) + job.nodes(args.nodes)
    if not nodes:
        raise ts.InputError("there are no examples: give --nodes or --labels")
    ranking = ts.rank_similar(job.graph, nodes, seed=args.seed, **job.extras)
    listed = [node for node in ranking if node not in job.known][: args.n]
    write_list(job, listed, {"likeness": np.array([ranking[node] for node in listed])})


def find_class(classes: tuple[Any, ...], typed: str) -> Any:
    for label in classes:
        if str(label) == typed:
            return label
    known = ", ".join(map(str, classes[:LISTED])) or "none"
    raise ts.InputError(f"no label has the class {typed!r} (classes: {known})")


COMMANDS = (suggest, rank, similar)
