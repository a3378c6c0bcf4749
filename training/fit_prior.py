"""Fit the prior of `classify`, and write it into the package.

Usage: python -m training.fit_prior GRAPHS ATTRIBUTED [--leave-out FOLDER | --ablate]

GRAPHS and ATTRIBUTED are the data folders that docs/figures.md describes. With --leave-out, it
writes to FOLDER a prior for each public graph, fitted without that graph or any copy of it; the
benchmarks take these as --priors. With --ablate, it prints what each kind of evidence is worth on
graphs outside the fit.
"""

import argparse
import json
import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd

from nx_treessl.algorithms.automatic import prior as shipped
from nx_treessl.algorithms.automatic.inference import infer

from .calibration import fit_calibration, neutral, probabilities
from .tasks import make_tasks
from .weights import NAMES, fit_regimes

ABLATION_FOLDS = 3


def fit(tasks):
    prior = fit_regimes(tasks)
    return prior | {"calibration": fit_calibration(prior, tasks)}


def write(prior, path):
    text = json.dumps(prior, indent=2, default=lambda array: (array.round(3) + 0).tolist())
    one_line_lists = re.sub(r"\[[^][]*\]", lambda found: json.dumps(json.loads(found[0])), text)
    path.write_text(one_line_lists + "\n")


def public_graphs(tasks):
    return sorted({task.graph for task in tasks if not task.variant.startswith("generated")})


def held_out_scores(tasks):
    """The accuracy and the log-loss, from links alone and with features, outside the fit."""
    names, rows = public_graphs(tasks), []
    for fold in (names[first::ABLATION_FOLDS] for first in range(ABLATION_FOLDS)):
        prior = fit_regimes([task for task in tasks if task.graph not in fold])
        for task in (task for task in tasks if task.graph in fold):
            inference = infer(prior | {"calibration": neutral()}, task.problem)
            chances = probabilities(task, inference)
            known = np.flatnonzero(task.truth >= 0)
            right = 100 * np.mean(chances.argmax(axis=0) == task.truth)
            loss = -np.log(chances[task.truth[known], known]).mean()
            rows.append((task.variant != "links", task.weight, right, loss))
    table = pd.DataFrame(rows, columns=["features", "weight", "accuracy", "loss"])
    return {
        f"{measure} {'with' if features else 'without'} features": np.average(
            part[measure], weights=part.weight
        )
        for features, part in table.groupby("features")
        for measure in ("accuracy", "loss")
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs")
    parser.add_argument("attributed")
    parser.add_argument("--tasks", type=Path, help="a file in which to keep the tasks between runs")
    parser.add_argument("--leave-out", type=Path, metavar="FOLDER")
    parser.add_argument("--ablate", action="store_true")
    args = parser.parse_args()
    if args.tasks and args.tasks.exists():
        stored = pickle.loads(args.tasks.read_bytes())
    else:
        stored = list(make_tasks(args.graphs, args.attributed))
        if args.tasks:
            args.tasks.write_bytes(pickle.dumps(stored))
    if args.ablate:
        scores = {
            name: held_out_scores([task.with_kinds(without=[name]) for task in stored])
            for name in ("none", *NAMES)
        }
        print(pd.DataFrame(scores).T.rename_axis("left out").round(3).to_string())
        return
    tasks = [task.with_kinds() for task in stored]
    if not args.leave_out:
        write(fit(tasks), Path(shipped.__file__).with_name("prior.json"))
        return
    args.leave_out.mkdir(exist_ok=True)
    for name in public_graphs(tasks):
        write(fit([task for task in tasks if task.graph != name]), args.leave_out / f"{name}.json")


if __name__ == "__main__":
    main()
