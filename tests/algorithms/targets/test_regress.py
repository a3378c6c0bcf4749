import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_friedman1
from sklearn.linear_model import RidgeCV
from sklearn.metrics import r2_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import nx_treessl as ts
from nx_treessl.algorithms.targets import process

COLUMNS = ["style", "area", "built"]


@pytest.fixture(scope="module")
def town():
    return ts.load_sample("houses")


@pytest.fixture(scope="module")
def prices(town):
    return pd.Series(dict(town.nodes(data="price")), dtype=float)


@pytest.fixture(scope="module")
def result(town, prices):
    return ts.regress(town, prices[:100], features=COLUMNS, seed=0)


@pytest.fixture(scope="module")
def groups():
    """Ten groups, and a normal value for each node that goes mostly by its group."""
    rng = np.random.default_rng(0)
    G = ts.prepare(nx.planted_partition_graph(10, 60, 0.2, 0.002, seed=0))
    return G, rng.standard_normal(10).repeat(60) + 0.4 * rng.standard_normal(600)


def every_fifth(values):
    return np.where(np.arange(len(values)) % 5 == 0, values, np.nan)


def judged(result, truth, scale=np.asarray):
    """R², and the share that the intervals hold, on the unknown nodes."""
    table, truth = result.to_pandas()[~result.is_seed], np.asarray(truth)[~result.is_seed]
    held = np.mean((table.low <= truth) & (truth <= table.high))
    return r2_score(scale(truth), scale(table.value)), held


def test_links_and_features_together_beat_either(town, prices, result):
    r2, held = judged(result, prices)
    table = pd.get_dummies(pd.DataFrame(dict(town.nodes(data=True))).T.infer_objects()[COLUMNS])
    ridge = RidgeCV().fit(table[:100], prices[:100]).score(table[100:], prices[100:])
    assert r2 > 0.2 + max(ridge, judged(ts.regress(town, prices[:100], seed=0), prices)[0])
    assert 0.84 < held < 0.96
    assert result.expected_r2 == pytest.approx(r2, abs=0.15)


def test_the_result_is_a_mapping_and_a_table(result, prices):
    table = result.to_pandas()
    assert list(table.columns) == ["value", "low", "high", "seed"]
    assert dict(result) == result.to_dict() == table.value.to_dict() == result.value.to_dict()
    assert result.seeds == prices[:100].to_dict() == table.low[table.seed].to_dict()
    assert ((table.low < table.value) & (table.value < table.high))[~table.seed].all()
    assert sum(result.method["weights"].values()) == pytest.approx(1, abs=0.02)
    assert result.hidden.known.to_dict() == result.seeds
    assert "Regression" in result._repr_html_()


def test_every_way_to_give_the_values_gives_the_same(town, prices, result):
    known = prices[:100]
    G = town.copy()
    nx.set_node_attributes(G, known.to_dict(), "sold")
    money = known.map("${:,.2f}".format)
    table = pd.DataFrame({"node": known.index, "price": known.to_numpy()})
    for values in ("sold", known.to_dict(), known.reindex(prices.index).to_numpy(), money, table):
        assert ts.regress(G, values, features=COLUMNS, seed=0).to_dict() == result.to_dict()


def test_beside_a_table_of_edges_cell_i_of_an_array_is_node_i():
    edges = nx.to_pandas_edgelist(nx.karate_club_graph()).sample(frac=1, random_state=0)
    assert ts.regress(edges, [1, *[None] * 32, 9]).seeds == {0: 1, 33: 9}


def test_a_table_of_values_shows_its_kind():
    G = ts.from_tables({"visits": pd.DataFrame({"person": [*"abcd"], "shop": [*"xxyy"]})})
    result = ts.regress(G, pd.DataFrame({"person": ["a", "c"], "spent": [1.5, 9.5]}))
    assert list(result) == [*"abcd"]
    assert result["b"] < result["d"]


def test_a_long_tail_is_learnt_as_well_as_its_logarithm(groups):
    G, z = groups
    result = ts.regress(G, every_fifth(np.exp(8 + 2 * z)), seed=0)
    r2, held = judged(result, np.exp(8 + 2 * z), np.log1p)
    assert r2 > judged(ts.regress(G, every_fifth(z), seed=0), z)[0] - 0.08
    assert 0.84 < held < 0.96


def test_values_that_are_never_negative_stay_so(groups):
    G, z = groups
    result = ts.regress(G, every_fifth(amounts := np.maximum(z - z.mean(), 0)), seed=0)
    r2, held = judged(result, amounts)
    assert result.low.min() == 0
    assert r2 > 0.3
    assert held > 0.85


@pytest.mark.parametrize("wild", [1e12, -999])
def test_a_wild_value_is_disputed_and_moves_nothing(groups, wild):
    G, z = groups
    without = ts.regress(G, every_fifth(z), seed=0).with_labels({5: None})
    result = without.with_labels({5: wild})
    assert result[5] == wild
    assert next(iter(result.second_opinions.items())) == (5, pytest.approx(without[5]))
    assert result.to_pandas().drop(5).equals(without.to_pandas().drop(5))
    assert result.expected_r2 == without.expected_r2


def test_a_value_that_is_odd_only_where_it_is_is_disputed(groups):
    G, z = groups
    known = every_fifth(z)
    known[lowest := np.nanargmin(known)] = z.max()
    assert lowest in ts.regress(G, known, seed=0).disputed


def test_intervals_hold_values_that_have_no_noise():
    rows = np.random.default_rng(1).uniform(size=(400, 3))
    values = rows[:, 0] + rows[:, 1]
    r2, held = judged(ts.regress(nx.empty_graph(400), every_fifth(values), features=rows), values)
    assert r2 > 0.999
    assert held > 0.85


def test_values_reach_across_a_wide_graph_and_to_the_other_side_of_a_market():
    values = np.sin(np.arange(2000) / 150)
    known = {node: values[node] for node in range(0, 2000, 111)}
    assert judged(ts.regress(nx.path_graph(2000), known, seed=0), values)[0] > 0.9
    values = np.repeat([0, 3], 300) + np.random.default_rng(2).normal(0, 0.3, 600)
    market = nx.bipartite.random_graph(300, 300, 0.03, seed=0)
    known = {node: values[node] for node in range(0, 600, 15)}
    assert judged(ts.regress(market, known, seed=0), values)[0] > 0.8


def test_a_node_that_nothing_reaches_gets_a_typical_value_and_a_wide_interval(town, prices):
    G = town.copy()
    G.add_node("apart")
    result = ts.regress(G, prices[:200], seed=0)
    assert prices.quantile(0.1) < result["apart"] < prices.quantile(0.9)
    assert (
        result.low["apart"] < prices.quantile(0.25) < prices.quantile(0.75) < result.high["apart"]
    )


def test_iteration_gives_what_the_exact_solver_does(monkeypatch, town, prices):
    exact = ts.regress(town, prices[:400], features=COLUMNS, seed=0)
    monkeypatch.setattr(process, "_ALWAYS_EXACT", 0)
    monkeypatch.setattr(process, "_PRODUCTS", 0)
    iterated = ts.regress(town, prices[:400], features=COLUMNS, seed=0)
    assert len(iterated.hidden) == 80
    assert np.asarray(iterated.value) == pytest.approx(np.asarray(exact.value), rel=0.02)
    assert judged(iterated, prices)[1] == pytest.approx(0.9, abs=0.07)


def test_the_parts_of_an_explanation_give_the_value(town, result):
    why = result.explain(500)
    assert why.baseline + sum(why.evidence.values()) == pytest.approx(result[500], rel=1e-3)
    assert sum(why.shares.values()) == pytest.approx(1)
    large = max(town, key=lambda house: town.nodes[house]["area"])
    assert result.explain(large).columns[f"area is {town.nodes[large]['area']}"] > 0
    assert "probably from" in repr(why)
    assert "as given" in result.explain(0)._repr_html_()


def test_suggestions_go_to_the_groups_of_which_nothing_is_known(groups):
    G, z = groups
    result = ts.regress(G, {node: z[node] for node in range(0, 360, 4)}, seed=0)
    chosen = result.suggest(4, exclude=[400])
    assert {node // 60 for node in chosen} == {6, 7, 8, 9}
    assert result.suggest(2, exclude=[400]) == chosen[:2]
    assert sorted(result.suggest(10_000)) == np.flatnonzero(~result.is_seed).tolist()


def test_a_pair_apart_draws_no_suggestion(town, prices):
    G = town.copy()
    G.add_edge("here", "there")
    assert not {"here", "there"} & set(ts.regress(G, prices[:60], seed=0).suggest(10))


def test_changed_values_give_what_a_fresh_call_does(town, prices, result):
    changed = result.with_labels({0: None, 300: prices[300]})
    fresh = ts.regress(town, prices[[*range(1, 100), 300]], features=COLUMNS, seed=0)
    assert changed.to_pandas().equals(fresh.to_pandas())
    with pytest.raises(nx.NodeNotFound):
        result.with_labels({"nowhere": None})


def test_the_order_of_the_nodes_moves_nothing(town, prices, result):
    G = nx.Graph()
    G.add_nodes_from(reversed(list(town.nodes(data=True))))
    G.add_edges_from(reversed(list(town.edges)))
    again = ts.regress(G, prices[:100][::-1], features=COLUMNS, seed=0)
    columns = ["value", "low", "high"]
    assert np.allclose(again.to_pandas()[columns][::-1], result.to_pandas()[columns], rtol=2e-3)
    assert len({*again.suggest(5)} & {*result.suggest(5)}) >= 4  # but for near ties


def test_a_kept_model_serves_new_nodes(town, prices, result):
    earlier = ts.regress(town.subgraph(range(720)), prices[:100], features=COLUMNS, seed=0)
    restored = pickle.loads(pickle.dumps(earlier))
    assert restored.to_pandas().equals(earlier.to_pandas())
    assert repr(restored.explain(500)) == repr(earlier.explain(500))
    later = restored.apply(town)
    assert later.method["weights"] == earlier.method["weights"]
    r2, refitted = (r2_score(prices[720:], one.value.iloc[720:]) for one in (later, result))
    assert r2 > refitted - 0.05
    with pytest.raises(ts.InputError, match="lacks the known nodes"):
        earlier.apply(town.subgraph(range(200, 800)))


def test_a_column_that_holds_the_known_values_is_not_used(town, prices, result):
    table = pd.DataFrame(dict(town.nodes(data=True))).T.infer_objects()[COLUMNS]
    leaky = ts.regress(town, prices[:100], features=table.assign(sold=prices[:100]), seed=0)
    assert "sold" not in " ".join(leaky.method["weights"])
    assert np.asarray(leaky.value) == pytest.approx(np.asarray(result.value), rel=1e-3)
    assert np.asarray(leaky.apply(town, features=table).value) == pytest.approx(
        np.asarray(leaky.value)
    )


def test_one_kind_learns_from_the_relation_and_the_features_that_tell():
    rng = np.random.default_rng(3)
    luxury, shops = rng.standard_normal(150), rng.integers(150, size=(500, 2))
    spending = luxury[shops].sum(axis=1) + rng.normal(0, 0.2, 500)
    people = np.arange(500).repeat(2)
    G = ts.from_tables(
        {
            "visits": pd.DataFrame({"person": people, "shop": shops.ravel()}),
            "uses": pd.DataFrame({"person": people, "phone": rng.integers(200, size=1000)}),
        }
    )
    known = dict(enumerate(spending[:100]))
    plain = ts.regress(G, known, kind="person", seed=0)
    told = ts.regress(G, known, kind="person", features={"shop": luxury[:, None]}, seed=0)
    assert sorted(plain) == list(range(500))
    truth = spending[list(plain)]
    assert judged(plain, truth)[0] > 0.25
    assert judged(told, truth)[0] > 0.85
    assert "visits" in told.method["finding"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, "two known values"),
        ({0: 1.0, 1: None}, "two known values"),
        ({0: 1.0, 1: np.inf}, "node 1 has an infinite"),
        ({0: 1.0, 1: "tall", 2: 3.0}, "tall"),
        (np.ones(3), "3 rows and the graph has 34"),
        ("height", "no node has the attribute"),
    ],
)
def test_bad_values_are_named(values, message):
    with pytest.raises(ts.InputError, match=message):
        ts.regress(nx.karate_club_graph(), values)


def test_equal_values_give_that_value():
    assert set(ts.regress(nx.karate_club_graph(), {0: 5, 9: 5, 33: 5}).values()) == {5}


def test_evaluation_refits_without_each_part(town, prices):
    found = ts.evaluate(town, prices[:60], ts.regress, features=COLUMNS, folds=3, seed=0)
    table = found.to_pandas()
    assert found.r2 == pytest.approx(r2_score(table.known, table.predicted))
    assert found.typical_error == (table.known - table.predicted).abs().median()
    assert 0.5 < found.r2 < 0.95
    noise = np.random.default_rng(4).standard_normal(60)
    found = ts.evaluate(town, dict(enumerate(noise)) | {0: 1e9}, "regress", folds=3, seed=0)
    assert found.r2 < 0.1
    assert found.wild == (0,)
    assert "far beyond" in repr(found)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:the column")
@parametrize_with_checks([ts.GraphRegressor(0)])
def test_the_regressor_follows_scikit_learn(estimator, check):
    check(estimator)


def test_the_regressor_learns_curves_and_scores_each_new_row_alone():
    X, y = make_friedman1(700, 6, noise=0.5, random_state=0)
    model = ts.GraphRegressor(0).fit(X[:500], every_fifth(y[:500]))
    ridge = RidgeCV().fit(X[:500:5], y[:500:5])
    assert r2_score(y[:500], model.transduction_) > ridge.score(X[:500], y[:500]) + 0.1
    assert model.score(X[500:], y[500:]) > ridge.score(X[500:], y[500:]) + 0.08
    assert pickle.loads(pickle.dumps(model)).predict(X[600:601]) == pytest.approx(
        model.predict(X)[600]
    )
