"""Tables on which other tools go silently wrong. Links are useless, and one column tells."""

import io
import pickle
from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse as sp
from graphs import share_right

import nx_treessl as ts
from nx_treessl.features import encode_features, encode_table
from nx_treessl.features.matrices import dense, sampled
from nx_treessl.features.terms import Categories

N = 600
RNG = np.random.default_rng(0)
CLASSES = RNG.integers(3, size=N)
TRUTH = dict(enumerate(np.array(list("abc"))[CLASSES].tolist()))
LABELS = {node: TRUTH[node] for node in range(0, N, 10)}
GRAPH = ts.prepare(nx.gnm_random_graph(N, 1200, seed=0))
X = CLASSES + RNG.normal(0, 0.35, N)
CLEAN = pd.DataFrame({"x": X})


def right(features, graph=GRAPH, labels=LABELS, truth=TRUTH):
    return share_right(ts.classify(graph, labels, features=features, seed=0), truth)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@cache
def nearly_clean():
    """A few points below what the clean table gives."""
    assert right(CLEAN) > 0.75
    return right(CLEAN) - 0.04


def mixed_table(n=200):
    rng = np.random.default_rng(1)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(300, size=n), "D")
    words = [f"w{at}" for at in range(400)]
    return pd.DataFrame(
        {
            "amount": rng.lognormal(0, 2, n).round(2),
            "written": [f"{value:.2f}".replace(".", ",") for value in rng.normal(size=n)],
            "day": days.strftime("%d/%m/%Y"),
            "member": rng.random(n) < 0.3,
            "gappy": np.where(rng.random(n) < 0.2, np.nan, rng.random(n) < 0.5),
            "town": rng.choice(["Oslo", "oslo ", "Rome", "दिल्ली", None], n),
            "tags": [";".join(rng.choice(list("abcd"), 2)) for _ in range(n)],
            "text": [" ".join(rng.choice(words, 12)) for _ in range(n)],
            "vector": [str(row) for row in rng.normal(size=(n, 3)).round(3).tolist()],
        }
    )


@pytest.mark.parametrize("spoil", ["sort", "drop", "drop the first"])
def test_a_leftover_index(spoil):
    graph = nx.relabel_nodes(GRAPH.to_networkx(), lambda v: v + 1)
    table = CLEAN.assign(id=np.arange(1, N + 1))
    spoilt = {"sort": table.sort_values("x"), "drop": table.drop(7), "drop the first": table[1:]}
    labels, truth = ({v + 1: k for v, k in known.items()} for known in (LABELS, TRUTH))
    assert right(spoilt[spoil], graph, labels, truth) > nearly_clean()


def test_an_index_and_a_column_that_disagree_ask(rng):
    with pytest.raises(ts.InputError, match="by the index, which disagree"):
        right(CLEAN.assign(id=rng.permutation(N)).sort_values("x"))


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("ids", [int, str])
def test_an_array_beside_an_edge_table_goes_by_id(form, ids, rng):
    edges = pd.DataFrame(rng.integers(N, size=(4000, 2)), columns=["source", "target"]).map(ids)
    labels, truth = ({ids(v): k for v, k in known.items()} for known in (LABELS, TRUTH))
    assert right(form(X[:, None]), edges, labels, truth) > nearly_clean()


def test_an_array_in_the_other_order_is_found_out_by_the_links(rng):
    pairs = rng.integers(N, size=(9000, 2))
    edges = pd.DataFrame(pairs[np.equal(*CLASSES[pairs.T])], columns=["source", "target"])
    with pytest.raises(ts.InputError, match="links show that it is the node whose id is i"):
        right(X[:, None], nx.from_pandas_edgelist(edges))
    with pytest.raises(ts.InputError, match="links show that it is the i-th node"):
        right(X[list(ts.prepare(edges).nodes), None], edges)


def test_two_scales(rng):
    table = pd.DataFrame({"age": 30 + 15 * X, "income": rng.uniform(20_000, 120_000, N)})
    assert right(table) > nearly_clean()
    np.testing.assert_allclose(encode_table(table.to_numpy()).matrix.std(axis=0), 1, atol=0.01)


@pytest.mark.parametrize("form", [pd.DataFrame, lambda t: t.to_numpy(float), sp.csr_array])
def test_dummies_beside_measurements(form):
    rng = np.random.default_rng(0)
    categories = pd.DataFrame(rng.integers(11, size=(N, 5))).map("c{}".format)
    measures = CLEAN.assign(x=X + 5, y=rng.uniform(1, 9, N))
    dummies = pd.get_dummies(categories, dtype=int)
    table = form(pd.concat([measures, dummies], axis=1))
    assert [part.block.used_as for part in encode_table(table).encoder.parts] == ["number", "flag"]
    assert right(table) > right(measures.join(categories)) - 0.02


def test_words_beside_a_measurement_stay_words(rng):
    words = pd.DataFrame(rng.poisson(0.05, (N, 80))).assign(the=rng.poisson(4, N))
    report = encode_table(words.assign(age=40 + 10 * X)).report
    assert (report[0], report["the"], report["age"]) == ("word count", "word count", "number")
    assert encode_table(sp.csr_array(words)).encoder.is_one_block


def test_flags_beside_numbers(rng):
    assert right(CLEAN.assign(member=rng.random(N) < 0.5)) > nearly_clean()


@pytest.mark.parametrize(
    "cells",
    [
        ["12,5", *(f"{value + 12:.2f}" for value in X[1:])],
        ["2024-03-01", *pd.to_datetime(X[1:] * 1e6 + 1.7e9, unit="s").strftime("%Y-%m-%d %H:%M")],
        [str([value, 1 - value]) for value in X.tolist()],
    ],
    ids=["one odd number", "one date with no time", "vectors as text"],
)
def test_cells_from_a_file(cells):
    file = io.BytesIO(pd.DataFrame({"x": cells}).to_csv(index_label="node").encode())
    assert right(ts.read_table(file, GRAPH)) > nearly_clean()


@pytest.mark.parametrize("words", [["दिल", "दाल", "दौल"], ["🙂", "🔥", "❤️"], ["ดี", "ดู", "ดำ"]])
def test_other_scripts(words):
    assert right([f"{words[k]} x{at} y" for at, k in enumerate(CLASSES)]) > 0.97


def test_a_category_keeps_all_its_values():
    shops = pd.DataFrame({"shop": [f"s{at % 40_000}" for at in range(80_000)]})

    assert Categories.fit(pa.array(shops["shop"])).transform(pa.array(shops["shop"])).nnz == 80_000


def test_a_row_is_encoded_alike_in_any_batch():
    table = mixed_table()
    fitted = encode_table(table)
    encoder = pickle.loads(pickle.dumps(fitted.encoder))
    assert fitted.reduced.axes is not None
    for rows in ([0], [3], [5, 1], list(range(len(table)))):
        again = encode_table(table.iloc[rows, ::-1], encoder)
        np.testing.assert_allclose(dense(again.matrix), dense(fitted.matrix[rows]), atol=1e-6)
        np.testing.assert_allclose(again.embedding, fitted.embedding[rows], atol=1e-5)
        for column, first in zip(again.columns, fitted.columns, strict=True):
            np.testing.assert_array_equal(column.values, first.values[rows])
    with pytest.raises(ts.InputError, match="no column 'town'"):
        encode_table(table.drop(columns="town"), encoder)
    with pytest.raises(ts.InputError, match="were a table, but these are a matrix of 1 columns"):
        encode_table(X[:, None], encoder)


def test_the_order_of_the_rows_does_not_matter(rng):
    table, order = mixed_table(), rng.permutation(200)
    first, second = encode_table(table), encode_table(table.iloc[order])
    assert first.names == second.names
    products = [rows @ rows.T for rows in (first.embedding[order], second.embedding)]
    np.testing.assert_allclose(*products, atol=1e-3)
    for matrix in (first.matrix, dense(first.matrix)):
        np.testing.assert_array_equal(*(dense(sampled(m, 20)) for m in (matrix, matrix[order])))


@pytest.mark.parametrize(
    "form",
    [
        pl.from_pandas,
        pa.Table.from_pandas,
        pd.DataFrame.convert_dtypes,
        lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
        lambda table: table.astype(object),
        lambda table: table.astype({"town": "category", "text": "string[pyarrow]"}),
        lambda table: ts.read_table(io.BytesIO(table.to_csv(index=False, sep=";").encode())),
    ],
)
def test_other_tables_give_the_same_result(form, rng):
    table = mixed_table().assign(id=rng.permutation(200))
    graph, labels = nx.path_graph(200), {v: v // 100 for v in range(0, 200, 9)}
    expected, found = (ts.classify(graph, labels, features=t, seed=0) for t in (table, form(table)))
    assert found.method["features"] == expected.method["features"]
    np.testing.assert_allclose(found.scores, expected.scores, atol=1e-4)


@pytest.mark.parametrize("form", [list, np.array, pd.Series, pl.Series, pa.array])
def test_texts_alone_are_a_table_of_one_column(form):
    texts = mixed_table()["text"].tolist()
    expected = encode_table(pd.DataFrame({"text": texts})).matrix
    graph = ts.prepare(nx.path_graph(200))
    found = encode_features(graph, form(texts)).matrix
    np.testing.assert_array_equal(dense(found), dense(expected))


def tickets(seed=0):
    rng = np.random.default_rng(seed)
    words = np.where(
        rng.random((N, 12)) < 0.3,
        rng.integers(15, size=(N, 12)) + 15 * CLASSES[:, None],
        45 + rng.zipf(1.3, (N, 12)) % 500,
    )
    return pd.DataFrame(
        {
            "text": [" ".join(f"w{word}" for word in row) for row in words],
            "channel": rng.choice(["mail", "chat", "phone"], N),
            "priority": rng.choice(["low", "mid", "high"], N),
        }
    )


def test_a_text_is_not_drowned_by_categories():
    source, target, _ = ts.similarity_graph(tickets()).edge_arrays()
    assert np.mean(CLASSES[source] == CLASSES[target]) > 0.7


def test_plain_values_for_trees():
    columns = {column.name: column for column in encode_table(mixed_table()).columns}
    amount, day, town = columns["amount"], columns["day"], columns["town"]
    np.testing.assert_array_equal(amount.values, mixed_table()["amount"])
    first = pd.to_datetime(mixed_table()["day"][0], dayfirst=True)
    assert day.show(day.values[0]) == f"{first:%Y-%m-%d}"
    weekday = columns["the day of day"]
    assert weekday.show(weekday.values[0]) == repr(first.day_name().lower())
    assert town.categories[0] == "oslo"
    assert "text" not in columns
