"""The commands that test and explain a result."""

import json
from argparse import Namespace
from dataclasses import fields
from typing import Any

import nx_treessl as ts

from .command import command, option
from .listing import find_class
from .method import method_options
from .options import cluster_options, known_options, prior_option, shares_option
from .output import print_result
from .predicting import LEARNING, fit, load_with_method

_ANY_TARGET = (
    *LEARNING,
    known_options("classes", "sets", "values"),
    prior_option,
    shares_option,
    method_options,
)


@command(
    [
        "edges.csv --labels known.csv",
        "edges.csv --labels known.csv --alpha 0.9",
        "edges.csv --values incomes.csv",
        "edges.csv --labels functions.gmt --multilabel",
    ],
    *_ANY_TARGET,
    cluster_options,
    option("--folds", type=int, metavar="N", help="how many parts to hide (chosen for the method)"),
    option("--json", action="store_true", help="print JSON"),
)
def evaluate(args: Namespace) -> None:
    """say what accuracy to expect; with labels of one class, test `similar`"""
    job, function, options = load_with_method(args)
    options |= {"seed": args.seed} | ({} if args.folds is None else {"folds": args.folds})
    result = ts.evaluate(job.graph, job.known, function, **options)
    if args.json:
        print_result(json.dumps(_facts(result), default=str))
    elif isinstance(result, ts.Evaluation):
        print_result(f"{result}\n\n{_confusion(result).to_string(max_rows=30, max_cols=30)}")
    else:
        print_result(result)


def _confusion(result: "ts.Evaluation") -> Any:
    return result.confusion.rename(index=str, columns=str)


def _facts(result: Any) -> dict[str, Any]:
    if isinstance(result, ts.Evaluation):
        overall = "expected_accuracy", "interval", "accuracy", "auc", "untested", "untested_seeds"
        by_class = "precision", "recall", "average_precision"
        return {name: getattr(result, name) for name in overall} | {
            "classes": {
                str(k): {"share": result.class_shares[k]}
                | {name: getattr(result, name)[k] for name in by_class}
                for k in result.recall
            },
            "confusion": _confusion(result).to_dict("index"),
        }
    facts = {f.name: getattr(result, f.name) for f in fields(result) if not f.name.startswith("_")}
    if isinstance(result, ts.RankingEvaluation):
        facts["ranks"] = {str(node): rank for node, rank in result.ranks.items()}
    if isinstance(result, ts.MultilabelEvaluation):
        facts["labels"] = json.loads(result.to_pandas().rename(index=str).to_json(orient="index"))
    return facts


@command(
    ["edges.csv --labels known.csv --node Ada", "edges.csv --values incomes.csv --node Kent"],
    *_ANY_TARGET,
    option("--node", required=True, help="its id or display name"),
    option("-c", "--class", dest="wanted", metavar="LABEL", help="with --multilabel, which label"),
)
def explain(args: Namespace) -> None:
    """say why a node gets its class, value or label"""
    if args.wanted is not None and not args.multilabel:
        raise ts.InputError("--class does not apply: it chooses one of several labels")
    job, result = fit(args)
    label = [] if args.wanted is None else [find_class(result.labels, args.wanted)]
    print_result(result.explain(*job.nodes([args.node]), *label))


COMMANDS = (evaluate, explain)
