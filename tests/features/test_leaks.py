"""Columns, and other models, that give the labels away."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from graphs import share_right
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import nx_treessl as ts
from nx_treessl.features import encode_table
from nx_treessl.features.leaks import was_fitted_to

N = 600
RNG = np.random.default_rng(0)
CLASSES = RNG.integers(3, size=N)
NAMES = np.array(["ant", "bee", "cow"], object)[CLASSES]
X = CLASSES + RNG.normal(0, 0.35, N)
FIRST = np.arange(N) < 60


def left_out(cells, nodes, known, numeric=False):
    features = encode_table(pd.DataFrame({"x": X, "copy": cells}))
    report = features.for_labels(nodes, known, numeric).report
    assert report["x"] == "number"
    return report["copy"] == "passed over: a copy of the labels"


COPIES = {
    "gaps": np.where(FIRST, NAMES, None),
    "a word": np.where(FIRST, NAMES, "offen"),
    "several fillers": np.where(FIRST, NAMES, RNG.choice(["tbd", "-", "unknown", ""], N)),
    "minus one": np.where(FIRST, CLASSES, -1),
    "zero": np.where(FIRST, CLASSES + 1, 0),
    "a class": np.where(FIRST, NAMES, "ant"),
    "one class's flag": FIRST & (CLASSES == 1),
    "a sentence": [
        f"checked and found to be {k}" if f else "" for k, f in zip(NAMES, FIRST, strict=True)
    ],
    "a list": [[k] if f else [] for k, f in zip(NAMES, FIRST, strict=True)],
}


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize(("count", "corrected"), [(60, 0), (61, 1), (60, 8), (300, 3), (52, 0)])
def test_a_copy_is_left_out_whatever_became_of_the_labels(copy, count, corrected):
    known = (CLASSES + (np.arange(N) < corrected))[:count] % 3
    assert left_out(COPIES[copy], np.arange(count), known)


@pytest.mark.parametrize("filler", [None, "unknown"])
def test_a_copy_that_holds_more_labels_than_were_given(filler):
    assert left_out(np.where(np.arange(N) < 250, NAMES, filler), np.arange(40), CLASSES[:40])


@pytest.mark.parametrize("count", [60, 61])
def test_a_copy_inside_a_bag_of_words(count):
    words = np.random.default_rng(0).random((N, 400)) < 0.02
    flags = np.eye(3)[CLASSES] * FIRST[:, None]
    features = encode_table(sp.csr_array(np.hstack([words, flags])))
    nodes, known = np.arange(count), CLASSES[:count]
    assert features.copies_of(nodes, known, False) == tuple(features.encoder.numeric[400:])
    rows = sp.csr_array(features.for_labels(nodes, known).matrix)
    assert rows.nnz == words.sum()


def test_a_copy_of_two_labels():
    assert left_out([1, 2, *[None] * (N - 2)], np.arange(3), [0, 1, 1])


@pytest.mark.parametrize("filler", [np.nan, 0, -999])
@pytest.mark.parametrize("count", [60, 200])
def test_a_copy_of_numbers_or_of_sets(filler, count):
    values = np.exp(X)
    assert left_out(
        np.where(FIRST, values.round(2), filler), np.arange(count), values[:count], True
    )
    assert left_out(np.where(FIRST, CLASSES + 1, filler), np.arange(count), None)


def test_a_copy_in_an_array():
    features = encode_table(np.column_stack([X, COPIES["minus one"]]))
    assert features.for_labels(np.arange(61), CLASSES[:61]).names == ["column 0"]


@pytest.mark.parametrize("seed", range(10))
def test_honest_columns_stay(seed):
    rng = np.random.default_rng(seed)
    classes = rng.choice(3, N, p=[0.85, 0.1, 0.05])
    table = pd.DataFrame(
        {
            "perfect": classes,
            "half known": np.where(rng.random(N) < 0.5, classes, np.nan),
            "sign": (classes == 2) & (rng.random(N) < 0.8),
            "sparse": rng.exponential(size=N) * (rng.random(N) < 0.1),
        }
    ).join(pd.get_dummies(rng.integers(60, size=N), prefix="d"))
    features = encode_table(table)
    even = np.concatenate([np.flatnonzero(classes == k)[:8] for k in range(3)])
    for nodes in (even, np.arange(5), np.arange(60), np.arange(500)):
        assert features.for_labels(nodes, classes[nodes]) is features


def test_a_perfect_column_is_used_and_pointed_out():
    labels = dict(enumerate(NAMES[:60]))
    with pytest.warns(UserWarning, match="'answer' repeats the labels"):
        found = ts.classify(nx.empty_graph(N), labels, features=pd.DataFrame({"answer": CLASSES}))
    assert "repeats the labels" in found.method["features"]["answer"]
    assert share_right(found, dict(enumerate(NAMES))) > 0.99


@pytest.mark.parametrize("change", [{60: NAMES[60]}, {0: "cow" if NAMES[0] != "cow" else "ant"}])
def test_with_labels_equals_a_fresh_call(change):
    graph, labels = nx.gnm_random_graph(N, 1200, seed=0), dict(enumerate(NAMES[:60]))
    table = pd.DataFrame({"x": X, "label": COPIES["gaps"]})
    changed = ts.classify(graph, labels, features=table, seed=0).with_labels(change)
    clean = ts.classify(graph, labels | change, features=table[["x"]], seed=0)
    fresh = ts.classify(graph, labels | change, features=table, seed=0)
    assert changed.method["features"]["label"].startswith("passed over")
    np.testing.assert_allclose(changed.scores, fresh.scores, atol=1e-5)
    np.testing.assert_allclose(changed.scores, clean.scores, atol=1e-5)


@pytest.mark.parametrize(
    "model", [RandomForestClassifier(30, random_state=0), LogisticRegression()]
)
def test_a_model_that_was_trained_on_the_labels_shows(model):
    rows = np.column_stack([X + RNG.normal(size=N), RNG.normal(size=(N, 40))])
    probabilities = model.fit(rows[:60], CLASSES[:60]).predict_proba(rows)
    assert was_fitted_to(probabilities, np.arange(60), CLASSES[:60])
    assert not was_fitted_to(probabilities, np.arange(60, 120), CLASSES[60:120])
