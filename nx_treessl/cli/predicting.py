"""The commands that give every node a class, a number or several labels."""

from argparse import Namespace
from typing import Any

import nx_treessl as ts

from .command import command, option
from .inputs.job import Job, load_job
from .method import choose_method, method_options
from .options import (
    cluster_options,
    features_options,
    graph_options,
    kind_option,
    known_options,
    prior_option,
    rows_options,
    shares_option,
)
from .output import check_result_output, result_output_options, scores_option, write_result
from .summaries import summarize_classes, summarize_label_sets, summarize_values

LEARNING = graph_options, kind_option, rows_options, features_options


@command(
    [
        "edges.csv --labels known.csv --output classes.csv",
        "edges.csv --labels known.csv --features nodes.csv",
        "rows.csv --class-column species",
        "logins.csv payments.csv --node-table account=accounts.csv --labels known.csv --features",
        "network.gexf --labels-from party --output coloured.gexf",
        "edges.csv --labels known.csv --method trees --n-trees 81",
        "parts/ --labels known.csv --scheduler tcp://head:8786",
    ],
    *LEARNING,
    known_options("classes"),
    prior_option,
    shares_option,
    method_options,
    result_output_options,
    scores_option,
    cluster_options,
)
def classify(args: Namespace) -> None:
    """give every node a class and a confidence"""
    kind = check_result_output(args)
    job, prediction = fit(args)
    write_result(job, prediction, kind)
    summarize_classes(prediction)


@command(
    ["edges.csv --values incomes.csv --features nodes.csv", "houses.csv --value-column price"],
    *LEARNING,
    known_options("values"),
    result_output_options,
)
def regress(args: Namespace) -> None:
    """give every node a number, with an interval"""
    kind = check_result_output(args)
    job, result = fit(args)
    write_result(job, result, kind)
    summarize_values(result)


@command(
    ["edges.csv --labels functions.gmt --long", "edges.csv --labels tags.csv --scores"],
    *LEARNING,
    known_options("sets"),
    result_output_options,
    scores_option,
    option("--long", action="store_true", help="write a row for each node and label"),
)
def multilabel(args: Namespace) -> None:
    """give every node a set of labels"""
    kind = check_result_output(args)
    job, result = fit(args)
    write_result(job, result, kind)
    summarize_label_sets(result)


def load_with_method(args: Namespace) -> tuple[Job, Any, dict[str, Any]]:
    """The job, the function that suits what is known, and its other arguments."""
    method, options = choose_method(args)
    job = load_job(args, takes_features=method.takes_features)
    if job.target == "classes":
        return job, method.function, job.extras | options
    if not method.takes_features:
        raise ts.InputError(f"--method {method.short_name} and its options are for classes")
    function = ts.regress if job.target == "values" else ts.classify_multilabel
    return job, function, job.extras | options


def fit(args: Namespace) -> tuple[Job, Any]:
    job, function, options = load_with_method(args)
    return job, function(job.graph, job.known, **options)


COMMANDS = (classify, regress, multilabel)
