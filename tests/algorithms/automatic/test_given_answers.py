"""Features and priors that have seen the labels, and the prior that ships."""

import copy

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from graphs import first_of_each, planted, share_right
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import nx_treessl as ts
from nx_treessl.algorithms.automatic.evidence import FAMILIES, single
from nx_treessl.algorithms.automatic.prior import checked_prior, load_prior


def setting(inside, signal):
    G, truth = planted([200] * 3, inside, 0.01)
    y = np.array([truth[v] for v in range(600)])
    X = np.random.default_rng(0).normal(size=(600, 40)) + signal * np.eye(3, 40)[y]
    return G, truth, first_of_each(truth, 20), X, y


def prior_from(learner, X, y, rows):
    return pd.DataFrame(learner.fit(X[rows], y[rows]).predict_proba(X)).rename_axis("node")


@pytest.mark.parametrize(
    "learner",
    [
        RandomForestClassifier(30, random_state=0),
        DecisionTreeClassifier(random_state=0),
        LogisticRegression(C=100),
    ],
)
def test_a_prior_trained_on_the_labels_raises_no_hopes_and_does_no_harm(learner):
    G, truth, labels, X, y = setting(inside=0.04, signal=0)
    alone = ts.classify(G, labels, seed=0)
    found = ts.classify(G, labels, prior=prior_from(learner, X, y, list(labels)), seed=0)
    assert "trained on these labels" in found.method["prior"]
    assert found.expected_accuracy < alone.expected_accuracy + 0.01
    assert share_right(found, truth) > share_right(alone, truth) - 0.02


@pytest.mark.parametrize("is_trained", [False, True])
def test_a_good_prior_is_used_and_only_an_honest_one_is_believed(is_trained):
    G, truth, labels, X, y = setting(inside=0.01, signal=3)
    rows = list(labels) if is_trained else [v + 100 for v in labels]
    prior = prior_from(RandomForestClassifier(50, random_state=0), X, y, rows)
    found = ts.classify(G, labels, prior=prior, seed=0)
    assert share_right(found, truth) > 0.85
    assert ("prior" in found.method) == is_trained == (found.expected_accuracy < 0.6)


@pytest.mark.parametrize("library", ["arrow", "polars"])
def test_a_prior_may_be_any_table_and_its_rows_are_counted(library):
    G, _, labels, X, y = setting(inside=0.02, signal=2)
    prior = prior_from(LogisticRegression(), X, y, np.arange(50, 600, 7)).iloc[10:]
    columns = {str(name): cells.tolist() for name, cells in prior.reset_index().items()}
    table = (
        pa.table(columns) if library == "arrow" else pytest.importorskip(library).DataFrame(columns)
    )
    found = ts.classify(G, labels, prior=table, seed=0)
    assert found == ts.classify(G, labels, prior=prior, seed=0)
    assert "590" in found.method["matched"]["prior"]


def test_a_copy_of_the_labels_is_checked_at_every_fit():
    G, truth, labels, X, _ = setting(inside=0.01, signal=3)
    table = pd.DataFrame(X[:, :3], columns=list("abc")).assign(known=pd.Series(labels).map(str))
    few = first_of_each(truth, 1)
    grown = ts.classify(G, few, features=table, seed=0).with_labels(labels | {100: 0})
    fresh = ts.classify(G, labels | {100: 0}, features=table, seed=0)
    assert (grown, grown.method) == (fresh, fresh.method)
    assert share_right(grown, truth) > 0.85


def test_a_prior_that_does_not_fit_the_code_is_refused(monkeypatch):
    stale = copy.deepcopy(load_prior())
    stale["regimes"]["alike"]["weights"]["gone"] = [0]
    with pytest.raises(ValueError, match=r"no use for \['gone'\]"):
        checked_prior(stale)
    with pytest.raises(ValueError, match=r"no measures \['gone'\]"):
        checked_prior(load_prior() | {"odds_measures": ["gone"]})
    monkeypatch.setitem(FAMILIES, "new", single("new", "", "links", np.zeros))
    with pytest.raises(ValueError, match=r"no weight for \['new'\]"):
        checked_prior(load_prior())
