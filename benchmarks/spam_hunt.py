"""The job of docs/rare-class.md on `webspam`, with the published classes as the reviewer.

Only the hosts with a published class can be reviewed or scored. It draws the manual's plot.
Usage: python benchmarks/spam_hunt.py GRAPHS [--priors FOLDER]
"""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import priors
from inputs import read_folder
from sklearn.metrics import average_precision_score

import nx_treessl as ts

DRAWS, EXAMPLES, REVIEWED, TOP = 10, 20, 30, 300
PLOT = Path(__file__).parent.parent / "docs/images/reliability.png"


def hunt(graph, is_spam, rng):
    """The ranking after random reviews, and a row of figures for each step.

    Each list is scored on the hosts that are still unlabelled at the end, so that they compare.
    """

    def reviewed(labels, hosts):
        return labels | {v: "spam" if is_spam[v] else "normal" for v in hosts}

    def ranked(labels):
        return ts.classify(graph, labels, seed=0).ranking("spam").probability

    def top(scores):
        return scores.index[scores.index.isin(is_spam.index)][:REVIEWED]

    known = reviewed({}, rng.choice(is_spam.index[is_spam], EXAMPLES, replace=False).tolist())
    likeness = pd.Series(ts.rank_similar(graph, known))
    once, ordinary = reviewed(known, top(likeness)), is_spam.index.difference(list(known))
    while len(set(once.values())) < 2:  # no false alarm yet, so read on
        once = reviewed(once, top(likeness.drop(list(once), errors="ignore")))
    twice = reviewed(once, top(after_one := ranked(once)))
    at_random = reviewed(known, rng.choice(ordinary, REVIEWED, replace=False).tolist())
    lists = {
        "similar": likeness,
        "the top reviewed": after_one,
        "the top reviewed again": ranked(twice),
        "as many reviewed at random": ranked(at_random),
    }
    left, rows = is_spam.drop(list(twice | at_random)), []
    for step, scores in lists.items():
        lists[step] = ranking = scores.to_frame("probability").join(
            left.rename("spam"), how="inner"
        )
        expected = ranking.probability * (np.nan if step == "similar" else 1)
        rows.append(
            {
                "step": step,
                "spam at the top": ranking.spam[:TOP].mean(),
                "expected there": expected[:TOP].mean(),
                "average precision": average_precision_score(ranking.spam, ranking.probability),
                "share": ranking.spam.mean(),
                "estimated": expected.mean(),
            }
        )
    return lists["as many reviewed at random"], rows


def plot(rankings):
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    blue, orange = ts.class_colours(2)
    pooled = pd.concat(rankings)
    bins = pooled.groupby(np.minimum(pooled.probability * 10, 9).astype(int)).mean()
    left.plot([0, 1], [0, 1], ":", color="grey")
    left.plot(bins.probability, bins.spam.astype(float), "o-", color=blue)
    left.set(title="Reliability", xlabel="probability of spam", ylabel="share that is spam")
    depth = np.arange(1, 1001)
    for column, name, colour in (("probability", "expected", orange), ("spam", "found", blue)):
        means = [
            ranking[column].to_numpy(float)[: len(depth)].cumsum() / depth for ranking in rankings
        ]
        right.plot(depth, np.mean(means, axis=0), color=colour, label=name)
        right.fill_between(
            depth, *np.quantile(means, [0.1, 0.9], axis=0), color=colour, alpha=0.15, lw=0
        )
    right.set(title="Down the list", xlabel="hosts reviewed", ylabel="precision", ylim=(0, 1.02))
    right.legend(loc="lower left")
    figure.savefig(PLOT, dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    priors.add_option(parser)
    args = parser.parse_args()
    hosts = read_folder(args.folder, "webspam")
    graph, is_spam = ts.prepare(hosts.arcs), pd.Series(hosts.classes == 1)[hosts.classes >= 0]
    with priors.without("webspam", args.priors):
        draws = [hunt(graph, is_spam, np.random.default_rng(draw)) for draw in range(DRAWS)]
    table = pd.DataFrame(row for _, rows in draws for row in rows).groupby("step", sort=False)
    print(table.agg(["mean", "min", "max"]).T.round(2).to_string())
    plot([ranking for ranking, _ in draws])
