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

DRAWS, EXAMPLES, REVIEWED, TOP = 10, 20, 40, 300
PLOT = Path(__file__).parent.parent / "docs/images/reliability.png"


def hunt(graph, is_spam, rng):
    """The ranking from examples alone, and the one after some hosts are reviewed."""
    examples = rng.choice(is_spam.index[is_spam], EXAMPLES, replace=False).tolist()
    likeness = pd.Series(ts.rank_similar(graph, examples))
    reviewed = rng.choice(is_spam.index.difference(examples), REVIEWED, replace=False).tolist()
    labels = {v: "spam" if is_spam[v] else "normal" for v in examples + reviewed}
    prediction = ts.classify(graph, labels, seed=0)
    ranking = prediction.ranking("spam").join(is_spam.rename("spam"), how="inner")
    likeness = likeness[likeness.index.isin(is_spam.index)]
    return ranking, {
        "similar: precision at the top": is_spam[likeness.index[:TOP]].mean(),
        "similar: average precision": average_precision_score(is_spam[likeness.index], likeness),
        "rank: precision at the top": ranking.spam[:TOP].mean(),
        "rank: expected there": ranking.probability[:TOP].mean(),
        "rank: average precision": average_precision_score(ranking.spam, ranking.probability),
        "estimated share": prediction.method["class_shares"]["spam"],
        "true share": is_spam.mean(),
    }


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
    print(pd.DataFrame(row for _, row in draws).agg(["mean", "min", "max"]).T.round(2))
    plot([ranking for ranking, _ in draws])
