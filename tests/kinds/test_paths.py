"""Paths of relations, against dense algebra."""

import numpy as np
import pandas as pd
import pytest

import nx_treessl as ts
from nx_treessl.algorithms.kinds.strengths import path_strengths
from nx_treessl.kinds.ties import Ties
from nx_treessl.labels import encode


@pytest.fixture(scope="module")
def users():
    rng = np.random.default_rng(0)

    def table(columns, sizes):
        rows = pd.DataFrame(rng.integers(sizes, size=(90, 2)), columns=columns.split())
        return rows.assign(weight=rng.uniform(1, 3, 90))

    links = {
        "saw": table("user film", (40, 70)),
        "tagged": table("film tag", (70, 6)),
        "made": table("film user", (70, 40)),
        "follows": table("from_user to_user", (40, 40)),
    }
    return ts.from_tables(links).of_kind("user")


def dense_ties(path):
    bag = path.bag.toarray().astype(float)
    ties = bag if path.is_direct else bag * path.end_weights @ bag.T
    return ties - np.diag(np.diag(ties))


def test_every_short_path_is_followed_once(users):
    assert [path.name for path in users.paths] == [
        *("follows", "follows (shared)", "follows (reversed) (shared)", "made", "saw"),
        *("made > saw", "made > tagged", "saw > tagged"),
    ]
    relations = users.whole.relations
    product = (relations["saw"].matrix @ relations["tagged"].matrix).toarray()
    assert np.allclose(users.paths[-1].bag.toarray(), product / product[product > 0].mean())


def test_ties_are_those_of_the_formed_matrix(users):
    values = np.random.default_rng(1).normal(size=(len(users), 11)).astype(np.float32)
    some = np.arange(0, len(users), 2)
    for path in users.paths:
        ties = dense_ties(path)
        assert np.allclose(path.ties(values), ties @ values, atol=1e-4)
        sums = values[some].T @ ties[np.ix_(some, some)] @ values[some]
        assert np.allclose(path.among(some, values[some])[0], sums, atol=1e-3)
    mix = [(path, at + 0.5) for at, path in enumerate(users.paths)]
    expected = sum(weight * dense_ties(path) for path, weight in mix) @ values
    assert np.allclose(Ties(mix, len(users)).times(values), expected, atol=1e-3)


def test_a_hub_halfway_does_not_fill_a_bag():
    n = 5000
    paid = pd.DataFrame({"account": [*range(n), 0], "merchant": [0] * n + [1]})
    runs = pd.DataFrame({"merchant": [0] * n + [1], "terminal": range(n + 1)})
    accounts = ts.from_tables({"paid": paid, "runs": runs}).of_kind("account")
    assert [path.bag.nnz for path in accounts.paths] == [n + 1, 1]


def test_labels_prove_a_large_relation_useless():
    rng, ids = np.random.default_rng(2), np.arange(600)
    links = {
        "lives": pd.DataFrame({"user": ids, "house": ids // 6}),
        "saw": pd.DataFrame({"user": ids.repeat(15), "film": rng.integers(100, size=9000)}),
    }
    users = ts.from_tables(links).of_kind("user")
    labels = {int(at): at // 6 % 2 for at in rng.choice(600, 80, replace=False)}
    assert path_strengths(users, encode(users, labels)) == {"lives": 1, "saw": 0}
