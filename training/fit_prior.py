"""Fit the prior of `classify`, and write it into the package.

Usage: python -m training.fit_prior GRAPHS ATTRIBUTED TASKS [--leave-out FOLDER | --ablate]

GRAPHS and ATTRIBUTED are the data folders that docs/figures.md describes. The folder TASKS keeps
the evidence between runs; empty it after a change to any evidence. With --leave-out, it writes to
FOLDER a prior for each graph, fitted without that graph's fold or any copy of it; the
benchmarks take these as --priors. With --ablate, it prints what each family and regime is worth
on graphs outside the fit.
"""

import argparse
import json
import re
from pathlib import Path

from nx_treessl.algorithms.automatic import prior as shipped

from .ablation import FOLDS, ablate, priors_by_graph
from .graphs import training_graphs
from .tasks import load_tasks
from .weights import fit_regimes


def write(prior, path):
    text = json.dumps(prior, indent=2, default=lambda array: (array.round(3) + 0).tolist())
    one_line_lists = re.sub(r"\[[^][]*\]", lambda found: json.dumps(json.loads(found[0])), text)
    path.write_text(one_line_lists + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs")
    parser.add_argument("attributed")
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--leave-out", type=Path, metavar="FOLDER")
    parser.add_argument("--ablate", action="store_true")
    parser.add_argument("--folds", type=int, default=FOLDS, help="of the public graphs")
    args = parser.parse_args()
    graphs = training_graphs(args.graphs, args.attributed)
    tasks = [task.without() for task in load_tasks(graphs, args.tasks)]
    if args.ablate:
        print(ablate(tasks, priors_by_graph(tasks, args.folds)).round(2).to_string())
    elif args.leave_out:
        args.leave_out.mkdir(exist_ok=True)
        for name, prior in priors_by_graph(tasks, args.folds).items():
            write(prior, args.leave_out / f"{name}.json")
    else:
        write(fit_regimes(tasks), Path(shipped.__file__).with_name("prior.json"))


if __name__ == "__main__":
    main()
