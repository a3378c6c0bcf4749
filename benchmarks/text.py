"""Short texts by their words and by their meaning, from 1, 3 and 5 labels per class.

python -m benchmarks.text TEXTS.csv.gz [--model NAME_OR_FOLDER]

The file has the columns `text` and `class`. The model is downloaded if it is not yet there.
"""

import argparse

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import nx_treessl as ts
from nx_treessl.text import DEFAULT_MODEL

from .inputs import draw_labels


def percent_right(texts, vectors, classes, labels):
    y = np.array([labels.get(row, -1) for row in range(len(classes))])
    given = y >= 0
    found = {
        "words": ts.GraphClassifier(0).fit(texts, y).transduction_,
        "vectors, logistic": LogisticRegression(C=10)
        .fit(vectors[given], y[given])
        .predict(vectors),
        "vectors": ts.GraphClassifier(0).fit(vectors, y).transduction_,
    }
    return {name: 100 * np.mean((guess == classes)[~given]) for name, guess in found.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--draws", type=int, default=3)
    args = parser.parse_args()
    table = pd.read_csv(args.texts)
    classes, vectors = pd.factorize(table["class"])[0], ts.embed_text(table.text, args.model)
    results = {
        (size, draw): percent_right(
            table.text, vectors, classes, draw_labels(classes, size, np.random.default_rng(draw))
        )
        for size in (1, 3, 5)
        for draw in range(args.draws)
    }
    means = pd.DataFrame(results).T.groupby(level=0).mean()
    means.loc["mean"] = means.mean()
    print(means.round(1).to_string())
