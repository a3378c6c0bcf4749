"""`GraphClassifier`."""

import pickle
from contextlib import nullcontext

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse as sp
from sklearn.datasets import load_wine, make_moons
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import nx_treessl as ts


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:the labels are −1")
@parametrize_with_checks([ts.GraphClassifier(0)])
def test_the_estimator_follows_scikit_learn(estimator, check):
    check(estimator)


@pytest.mark.parametrize("as_frame", [False, True])
def test_new_rows_are_scored_in_a_pipeline_and_after_pickling(as_frame):
    X, y = load_wine(return_X_y=True, as_frame=as_frame)
    given = np.where(np.arange(89) % 9 == 0, y[::2], -1)
    for model in (ts.GraphClassifier(0), make_pipeline(StandardScaler(), ts.GraphClassifier(0))):
        restored = pickle.loads(pickle.dumps(model.fit(X[::2], given)))
        assert restored.score(X[1::2], y[1::2]) > 0.9


def test_the_estimator_takes_a_table_as_it_is():
    table = pd.DataFrame.from_dict(dict(ts.load_sample("shop").nodes(data=True)), "index")
    truth = table.pop("class")
    given = truth.where(table.index % 6 == 0)[::2]
    model = pickle.loads(pickle.dumps(ts.GraphClassifier(0).fit(table[::2], given)))
    assert list(model.classes_) == sorted(set(truth))
    assert np.mean(model.transduction_ == truth[::2]) > 0.6
    assert model.score(table[1::2], truth[1::2]) > 0.55


@pytest.mark.parametrize(("y", "classes"), [([-1, -1, 1, 1], [-1, 1]), ([0, -1, -1, 1], [0, 1])])
def test_minus_one_is_a_class_only_beside_a_single_other(y, classes):
    with pytest.warns(UserWarning, match="taken as a class") if -1 in classes else nullcontext():
        assert ts.GraphClassifier().fit([[0], [1], [5], [6]], y).classes_.tolist() == classes


RNG, N = np.random.default_rng(0), 600
TRUTH = RNG.integers(3, size=N)
GIVEN = np.where(np.arange(N) < 60, TRUTH, -1)
CLEAN = pd.DataFrame({"age": 40 + 10 * TRUTH + 3.5 * RNG.normal(size=N)})
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(300, size=N), "D")
MIXED = CLEAN.assign(
    member=RNG.random(N) < 0.5,
    city=RNG.choice(["Oslo", "Rome", "Lima"], N),
    joined=DAYS.strftime("%d/%m/%Y"),
)
HARD = {
    "two scales": CLEAN.assign(income=RNG.uniform(2e4, 1.2e5, N)),
    "dummies": CLEAN.assign(size=RNG.normal(size=N)).join(
        pd.get_dummies(RNG.integers(55, size=N), prefix="shop")
    ),
    "flags beside numbers": MIXED[["age", "member"]],
    "noise": CLEAN.join(pd.DataFrame(RNG.normal(size=(N, 50))).add_prefix("noise")),
}


def fitted(X, y=GIVEN):
    return ts.GraphClassifier(0).fit(X, y)


@pytest.mark.parametrize("as_array", [False, True])
@pytest.mark.parametrize("name", HARD)
def test_useless_columns_cost_little_on_old_rows_and_new(name, as_array):
    X = HARD[name].to_numpy(float) if as_array else HARD[name]
    model, clean = fitted(X[:400], GIVEN[:400]), fitted(CLEAN[:400], GIVEN[:400])
    assert np.mean(model.transduction_ == TRUTH[:400]) > 0.85
    assert model.score(X[400:], TRUTH[400:]) > clean.score(CLEAN[400:], TRUTH[400:]) - 0.05


def test_a_new_row_has_the_same_answer_in_any_batch():
    model, new = fitted(MIXED), MIXED[:25].astype({"member": object})
    new.loc[3, "member"] = None
    alone = [model.predict_proba(new[at : at + 1].infer_objects()) for at in range(len(new))]
    np.testing.assert_allclose(np.vstack(alone), model.predict_proba(new), atol=1e-6)


def test_a_gap_in_a_new_row_needs_none_in_the_old():
    X = np.c_[CLEAN.age, CLEAN.age + 1]
    assert fitted(X).predict([[np.nan, 75], [25, np.nan]]).tolist() == [2, 0]


def test_predict_agrees_with_the_fit():
    model = fitted(MIXED)
    assert np.mean(model.predict(MIXED)[60:] == model.transduction_[60:]) > 0.98


def test_neither_the_order_of_the_rows_nor_the_names_of_the_classes_matter():
    X = MIXED[["age", "city"]].round(-1)  # many rows are equal, and their labels differ
    order, names = np.random.default_rng(1).permutation(N), np.array(["z", "a", "m", None])
    model, other = fitted(X), fitted(X.iloc[order], names[GIVEN][order])
    np.testing.assert_array_equal(other.transduction_, names[model.transduction_][order])
    np.testing.assert_allclose(other.predict_proba(X)[:, [2, 0, 1]], model.predict_proba(X))


def test_equal_rows_get_one_class():
    X = np.repeat([0, 0.1, 0.2, 5, 5.1], 12)[:, None]
    assert fitted(X, [0, *[-1] * 58, 1]).transduction_.tolist() == [0] * 36 + [1] * 24


@pytest.mark.parametrize("form", [pl.DataFrame, pa.table])
def test_other_libraries_tables_give_the_same_result(form):
    other = form(MIXED.to_dict("list"))
    np.testing.assert_allclose(
        fitted(other).predict_proba(other), fitted(MIXED).predict_proba(MIXED), atol=1e-6
    )


@pytest.mark.parametrize("form", [list, np.array, pd.Series, pl.Series])
@pytest.mark.parametrize("gap", [np.nan, "", None])
def test_a_list_of_texts_with_gaps_among_its_classes(form, gap):
    topics = ["card lost stolen wallet blocked", "euro rate exchange dollar fee"]
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(topics[at % 2].split(), 5)) for at in range(60)]
    model = fitted(form(texts), ["card", "rate"] * 2 + [gap] * 56)
    assert model.transduction_.tolist() == ["card", "rate"] * 30
    assert model.predict(form(["my wallet was stolen"])).tolist() == ["card"]


def test_minus_one_is_a_class_where_nan_marks_the_gaps():
    y = np.where(GIVEN < 0, np.nan, TRUTH - 1)
    model = fitted(CLEAN, y)
    assert model.classes_.tolist() == [-1, 0, 1]
    assert model.score(CLEAN, y) == np.mean(model.predict(CLEAN)[:60] == y[:60])


def test_cross_validation_does_not_score_unlabelled_rows():
    assert cross_val_score(ts.GraphClassifier(0), CLEAN, GIVEN, cv=2).min() > 0.75


def test_a_row_with_nothing_in_common_is_not_sure():
    rng = np.random.default_rng(0)
    words = np.zeros((120, 200))
    words[np.arange(118).repeat(8), rng.integers(40, size=944) + 40 * (np.arange(944) // 472)] = 1
    words[118, 150] = 1
    y = np.where(np.arange(120) % 10 == 0, np.arange(120) >= 59, -1)
    model = ts.GraphClassifier(0, metric="cosine").fit(sp.csr_array(words), y)
    assert model.label_distributions_[:118].max(axis=1).mean() > 0.85
    assert model.label_distributions_[118:].max() < 0.75
    assert model.predict_proba(sp.csr_array(words[118:])).max() < 0.75


@pytest.mark.slow
def test_a_category_of_many_values_is_learnt(monkeypatch):
    # With 100,000 values, most rows lie off the leading directions and so share one point.
    monkeypatch.setattr("nx_treessl.algorithms.rows.space._LOST", 2)
    rng = np.random.default_rng(0)
    shop = rng.integers(2500, size=10_000)
    X = pd.DataFrame({"shop": pd.Categorical([f"s{at}" for at in shop]), "x": rng.random(10_000)})
    truth = rng.integers(2, size=2500)[shop]
    model = fitted(X[:9000], np.where(np.arange(9000) < 5000, truth[:9000], -1))
    assert np.mean(model.transduction_[5000:] == truth[5000:9000]) > 0.9
    assert model.score(X[9000:], truth[9000:]) > 0.9


@pytest.mark.parametrize("shape", ["bands", "moons"])
def test_a_large_table_is_joined_whole_only_where_neighbours_help(shape, monkeypatch):
    monkeypatch.setattr("nx_treessl.algorithms.rows.estimator._SAMPLE", 400)
    X, truth = make_moons(2000, noise=0.05, random_state=0)
    if shape == "bands":
        X = np.random.default_rng(0).normal(size=(2000, 8))
        truth = (abs(X[:, 0]) < 0.5).astype(int)
    y = np.where(np.arange(2000) < (300 if shape == "bands" else 30), truth, -1)
    model = fitted(X, y)
    assert np.mean(model.transduction_ == truth) > 0.97
    assert (model._rest.residuals is None) == (shape == "bands")


@pytest.mark.filterwarnings("ignore:X .* feature names")
def test_an_array_and_a_table_stand_for_each_other():
    table = HARD["two scales"]
    for model in (fitted(table), fitted(table.to_numpy())):
        np.testing.assert_array_equal(model.predict(table), model.predict(table.to_numpy()))
