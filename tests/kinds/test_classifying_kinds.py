"""`classify`, and all else that takes labels, on graphs with kinds."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from sklearn.metrics import average_precision_score

import nx_treessl as ts
from nx_treessl.sample_graphs.accounts import account_tables, accounts

TABLES = account_tables(1000, payments=25, gift_cards=0)
CLASSES = TABLES["accounts"]["class"]
KNOWN = CLASSES[:300].to_dict()


def bank(tables=TABLES, **more):
    return ts.from_tables({"used": tables["logins"], "paid": tables["payments"], **more})


def precision(prediction, classes=CLASSES):
    table = prediction.to_pandas(scores=True).query("not seed")
    return average_precision_score(classes[table.index] == "bad", table["bad"])


def classify(graph, known=KNOWN, **options):
    return ts.classify(graph, known, kind="account", seed=0, **options)


@pytest.fixture(scope="module")
def risk():
    return classify(bank())


def test_the_answer_is_about_one_kind_by_plain_id(risk):
    assert list(risk) == list(range(1000)) and risk.method["kind"] == "account"
    assert set(risk.suggest(20)) <= set(range(300, 1000))
    assert 0.5 < risk.scores[300:, 0].sum() / (CLASSES[300:] == "bad").sum() < 2


def test_a_large_useless_relation_costs_little(risk):
    alone = classify(ts.from_tables({"used": TABLES["logins"]}))
    assert precision(risk) > max(precision(alone) - 0.04, 0.7)
    assert risk.method["relations"]["used"] > 0.7
    assert sum(risk.method["relations"].values()) == pytest.approx(1, abs=0.01)


def test_explain_names_the_shared_device(risk):
    account, logins = risk.ranking("bad").index[0], TABLES["logins"].drop_duplicates()
    known_bad = logins[logins["account"].map(KNOWN) == "bad"]["device"].value_counts()
    own = logins["device"][logins["account"] == account]
    true = {f"It shares device {d} with {known_bad.get(d, 0)} bad account" for d in own}
    assert risk.explain(account).reasons[0].rstrip("s.") in true


def test_the_order_of_rows_and_tables_changes_nothing(risk):
    links = {"paid": TABLES["payments"][::-1], "used": TABLES["logins"].sample(frac=1)}
    assert np.allclose(classify(ts.from_tables(links)).scores, risk.scores, atol=1e-4)


def test_a_pickled_model_applies_to_new_accounts(risk):
    logins = TABLES["logins"]
    device = logins[logins["account"].map(KNOWN) == "bad"]["device"].mode()[0]
    new = pd.DataFrame({"account": [5000], "device": [device]})
    later = pickle.loads(pickle.dumps(risk)).apply(
        bank(TABLES | {"logins": pd.concat([logins, new])})
    )
    assert later[5000] == "bad" and later.method["weights"] == risk.method["weights"]


def test_more_labels_give_what_a_fresh_call_does(risk):
    more = CLASSES[300:340].to_dict()
    assert np.allclose(
        risk.with_labels(more).scores, classify(bank(), KNOWN | more).scores, atol=1e-3
    )


def test_the_features_of_another_kind_count():
    """Each merchant has one customer, so only its category can tell."""
    rng = np.random.default_rng(0)
    classes = pd.Series(rng.choice(["bad", "good"], 300))
    paid = pd.DataFrame({"account": np.arange(600) // 2, "merchant": range(600)})
    is_odd = (classes[paid["account"]] == "bad").to_numpy() ^ (rng.random(600) < 0.05)
    merchants = pd.DataFrame({"merchant": range(600), "trade": np.where(is_odd, "bets", "food")})
    graph = ts.from_tables({"paid": paid}, {"merchant": merchants})
    for features in (True, {"merchant": merchants}, {"merchant": sp.csr_array(is_odd[:, None])}):
        found = classify(graph, classes[:40], features=features)
        assert precision(found, classes) > 0.95
    by_name = classify(graph, classes[:40], features=True)
    assert "trade is “bets”" in str(by_name.explain(by_name.ranking("bad").index[0]))


@pytest.mark.filterwarnings("ignore:the column")
def test_row_i_of_a_matrix_is_the_id_i():
    rng = np.random.default_rng(0)
    classes = pd.Series(rng.choice(["bad", "good"], 200))
    rows = pd.DataFrame({"account": rng.permutation(200), "shop": rng.integers(9, size=200)})
    graph = ts.prepare(rows, bipartite=True)
    column = rng.normal(4 * (classes == "bad"))[:, None]
    of_all = np.array([column[id] for _, id in graph])
    for features in ({"account": column}, column, of_all):
        assert precision(classify(graph, classes[:30], features=features), classes) > 0.95


def test_weights_count_within_a_relation():
    rng, ids = np.random.default_rng(0), np.arange(400).repeat(6)
    shops, classes = rng.integers(60, size=len(ids)), pd.Series(["bad", "good"] * 200)
    weights = np.where(shops % 2 == ids % 2, 10, 1)
    graph = ts.from_tables(
        {"paid": pd.DataFrame({"account": ids, "shop": shops, "weight": weights})}
    )
    assert precision(classify(graph, classes[:40]), classes) > 0.9
    assert precision(classify(graph, classes[:40], weight=None), classes) < 0.7


def test_direction_counts_within_a_relation():
    """Links join any two accounts, but run from the bad one to the good one."""
    classes = pd.Series(["bad", "good"] * 200)
    pairs = np.random.default_rng(0).integers(400, size=(2000, 2))
    pairs = np.where(pairs[:, :1] % 2 > pairs[:, 1:] % 2, pairs[:, ::-1], pairs)
    links = {"sent": pd.DataFrame(pairs, columns=["from_account", "to_account"])}
    assert precision(classify(ts.from_tables(links), classes[:60]), classes) > 0.9
    assert precision(classify(ts.from_tables(links, directed=False), classes[:60]), classes) < 0.7


def test_kinds_of_edge_alone_are_weighed():
    G = nx.MultiGraph()
    G.add_edges_from(nx.planted_partition_graph(2, 150, 0.03, 0.001, seed=0).edges, how="friend")
    G.add_edges_from(nx.gnm_random_graph(300, 9000, seed=1).edges, how="noise")
    known = {v: v // 150 for v in range(0, 300, 8)}
    found = ts.classify(ts.prepare(G, edge_kind="how"), known, seed=0)
    assert np.mean([found[v] == v // 150 for v in G]) > 0.9


@pytest.mark.parametrize(
    "links",
    [
        {"used": {"account": [1, 2, 3], "device": [1, 2, 3]}},  # nothing is shared
        {"used": {"account": [1, 2, 3], "device": [1, 1, 1]}},
        {"used": {"account": [1, 2, 3], "device": [1, 1, 2], "weight": [0, 0, 0]}},
        {"sent": {"from_account": [1, 2, 3], "to_account": [1, 2, 3]}},
    ],
)
def test_graphs_with_next_to_no_ties(links):
    graph = ts.from_tables({name: pd.DataFrame(rows) for name, rows in links.items()})
    found = classify(graph, {1: "bad", 2: "good"})
    assert (found[1], found[2]) == ("bad", "good") and np.isfinite(found.scores).all()
    assert found.explain(3).node == 3 and found.suggest() == [3] and found.method["name"]


@pytest.mark.parametrize("method", [ts.generalized_ssl, ts.tree_ensemble_predict])
def test_the_talks_methods_run_on_the_merged_graph(method):
    graph, seed = bank(), {"seed": 0} if method is ts.tree_ensemble_predict else {}
    merged = method(ts.prepare(graph.to_scipy()), KNOWN, **seed)
    found = method(graph, KNOWN, kind="account", **seed)
    assert len(found) == 1000
    assert method is ts.tree_ensemble_predict or np.allclose(found.scores, merged.scores[:1000])


def test_the_sample_needs_no_kind():
    G = accounts()
    known = {node: G.nodes[node]["class"] for node in list(G)[:150]}
    assert len(ts.classify(G, known, seed=0)) == 600
    assert ts.prepare(ts.prepare(G).to_networkx()).kinds == ts.prepare(G).kinds
