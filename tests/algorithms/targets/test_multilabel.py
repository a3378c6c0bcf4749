import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn.metrics import average_precision_score, f1_score

import nx_treessl as ts
from nx_treessl.algorithms.targets import process
from nx_treessl.algorithms.targets.evaluation import average_precision


@pytest.fixture(scope="module")
def cell():
    return ts.load_sample("proteins")


@pytest.fixture(scope="module")
def truth(cell):
    return pd.Series(dict(cell.nodes(data="functions"))).str.get_dummies(";").astype(bool)


@pytest.fixture(scope="module")
def known(cell):
    return {node: set(cell.nodes[node]["functions"].split(";")) for node in list(cell)[:100]}


@pytest.fixture(scope="module")
def result(cell, known):
    return ts.classify_multilabel(cell, known, seed=0)


def mean_precision(result, truth, first=100):
    return average_precision_score(
        truth[first:], result.probabilities.loc[truth.index[first:], truth.columns]
    )


def test_it_ranks_better_than_a_walk_with_restart(cell, truth, result):
    W = nx.to_numpy_array(cell)
    scale = np.maximum(W.sum(axis=1), 1) ** -0.5
    walks = np.linalg.solve(np.eye(700) - 0.85 * W * np.outer(scale, scale), np.eye(700, 100))
    restart = average_precision_score(truth[100:], (walks @ truth[:100].to_numpy())[100:])
    assert mean_precision(result, truth) > restart + 0.1


def test_probabilities_are_calibrated_and_give_the_sets(truth, result):
    said, true = np.ravel(result.probabilities[truth.columns][100:]), np.ravel(truth[100:])
    for low, high in ((0, 0.1), (0.1, 0.4), (0.4, 0.8), (0.8, 1)):
        inside = (low < said) & (said <= high)
        assert said[inside].mean() == pytest.approx(true[inside].mean(), abs=0.1)
    assert f1_score(true, said >= result.threshold) > f1_score(true, said >= 0.5) - 0.01
    for node, row in result.probabilities.iterrows():
        assert result[node] == set(row.index[row >= result.threshold])


def test_the_tables_hold_the_sets(known, result):
    assert result.seeds == known == {node: result[node] for node in known}
    wide, long = result.to_pandas(scores=True), result.to_pairs()
    assert list(wide.columns) == ["labels", "seed", *result.labels]
    assert wide.labels.map(frozenset).to_dict() == result.to_dict()
    assert long.groupby("node").label.agg(frozenset).to_dict() == {
        v: s for v, s in result.items() if s
    }
    assert len(result.to_pairs(0)) == result.scores.size
    ranking = result.ranking("apoptosis", 5)
    assert ranking.probability.tolist() == result.probabilities.apoptosis[100:].nlargest(5).tolist()
    with pytest.raises(ts.InputError, match="not one of the labels"):
        result.ranking("sleep")


def test_every_way_to_give_the_labels_gives_the_same(cell, truth, known, result, tmp_path):
    pairs = [(node, label) for node, own in known.items() for label in own]
    G, texts = cell.copy(), {node: ";".join(own) for node, own in known.items()}
    nx.set_node_attributes(G, texts, "seen")
    lines = (
        "\t".join([label, "a set", *(node for node in known if label in known[node])])
        for label in truth
    )
    (tmp_path / "sets.gmt").write_text("\n".join(lines))
    for labels in (
        pairs,
        pd.DataFrame(pairs, columns=["protein", "function"]),
        truth[:100].astype(int),
        pd.Series(known).map(list),
        texts,
        "seen",
        ts.read_label_sets(tmp_path / "sets.gmt", ts.prepare(G)),
    ):
        assert np.array_equal(ts.classify_multilabel(G, labels, seed=0).scores, result.scores)


def test_a_label_with_one_member_is_ranked():
    G = nx.planted_partition_graph(6, 30, 0.4, 0.01, seed=0)
    result = ts.classify_multilabel(G, {30 * group: [group] for group in range(6)}, seed=0)
    for group in range(6):
        assert np.mean(np.array(result.ranking(group, 29).index) // 30 == group) > 0.9


def test_nodes_that_are_known_to_have_no_label_lower_the_probabilities():
    G = nx.planted_partition_graph(3, 40, 0.3, 0.01, seed=0)
    known = {node: {"a"} for node in range(5)} | {node: {"b"} for node in range(40, 45)}
    result = ts.classify_multilabel(G, known | dict.fromkeys(range(80, 90), ()), seed=0)
    assert [result[node] for node in (20, 60, 100)] == [{"a"}, {"b"}, set()]


def test_names_and_order_move_nothing(cell, known, result):
    G = nx.Graph()
    G.add_nodes_from(reversed(list(cell)))
    G.add_edges_from(cell.edges)
    renamed = {node: {label[::-1] for label in own} for node, own in reversed(known.items())}
    again = ts.classify_multilabel(G, renamed, seed=0).probabilities
    again = again.rename(columns=lambda label: label[::-1]).loc[list(cell), list(result.labels)]
    assert np.allclose(again, result.probabilities, atol=2e-3)


def test_an_explanation_gives_the_whole_log_odds(cell, known, result):
    node = result.ranking("immunity").index[20]
    why = result.explain(node, "immunity")
    assert sum(why.evidence.values()) == pytest.approx(logit(why.probability), abs=0.01)
    assert why.shares and all("immunity" in known[seed] for seed in why.shares)
    assert result.explain(node).label == result.probabilities.loc[node].idxmax()
    assert "“immunity”" in repr(why)


def test_changes_pickles_and_later_graphs(cell, truth, known, result):
    changes = {"P000": None, "P500": ["new", "immunity"]}
    fresh = ts.classify_multilabel(cell, known | changes, seed=0)
    assert result.with_labels(changes).probabilities.equals(fresh.probabilities)
    earlier = ts.classify_multilabel(cell.subgraph(list(cell)[:630]), known, seed=0)
    later = pickle.loads(pickle.dumps(earlier)).apply(cell)
    assert later.threshold == earlier.threshold
    assert mean_precision(later, truth, 630) > mean_precision(result, truth, 630) - 0.03


def test_iteration_gives_nearly_what_the_exact_solver_does(monkeypatch, cell, truth):
    exact = ts.classify_multilabel(cell, truth[:400], seed=0)
    monkeypatch.setattr(process, "_ALWAYS_EXACT", 0)
    monkeypatch.setattr(process, "_PRODUCTS", 0)
    iterated = ts.classify_multilabel(cell, truth[:400], seed=0)
    assert mean_precision(iterated, truth, 400) == pytest.approx(
        mean_precision(exact, truth, 400), abs=0.02
    )


def test_a_useless_relation_is_weighed_down(cell, truth, known):
    noise = nx.relabel_nodes(nx.gnm_random_graph(700, 15_000, seed=0), dict(enumerate(cell)))
    ends = {"source": "protein", "target": "protein"}
    tables = {
        name: (nx.to_pandas_edgelist(G), ends) for name, G in (("binds", cell), ("noise", noise))
    }
    apart = ts.classify_multilabel(ts.from_tables(tables), known, seed=0)
    merged = ts.classify_multilabel(nx.compose(cell, noise), known, seed=0)
    assert mean_precision(apart, truth) > mean_precision(merged, truth) + 0.2


def test_features_serve_where_links_do_not(truth, known):
    rng = np.random.default_rng(0)
    words = (truth ^ (rng.random(truth.shape) < 0.03)).apply(
        lambda row: list(row.index[row]), axis=1
    )
    G = nx.relabel_nodes(nx.cycle_graph(700), dict(enumerate(truth.index)))
    result = ts.classify_multilabel(G, known, features=words.to_frame("terms"), seed=0)
    assert mean_precision(result, truth) > 0.7
    why = result.explain(result.ranking("transport").index[0], "transport")
    assert "transport" in next(iter(why.columns))


def test_evaluation_gives_each_label_its_average_precision(cell, truth, known, result):
    labels = known | {"P000": known["P000"] | {"rare"}}
    found = ts.evaluate(cell, labels, ts.classify_multilabel, folds=5, seed=0)
    assert found.untested == ("rare",)
    assert found.to_pandas().members.to_dict() == truth[:100].sum().to_dict()
    assert found.mean_average_precision == pytest.approx(mean_precision(result, truth), abs=0.12)
    assert "metabolism" in repr(found)
    assert "metabolism" in found._repr_html_()


def test_average_precision_is_scikit_learns_with_ties():
    rng = np.random.default_rng(1)
    scores, members = rng.integers(8, size=200), rng.random(200) < 0.2
    assert average_precision(scores, members) == pytest.approx(
        average_precision_score(members, scores)
    )


@pytest.mark.parametrize(
    ("labels", "error", "message"),
    [
        ({}, ts.InputError, "no labels"),
        ({0: []}, ts.InputError, "no labels"),
        ({0: [["a"]]}, ts.InputError, "hashable"),
        ({99: ["a"]}, nx.NodeNotFound, "99"),
    ],
)
def test_bad_labels_are_named(labels, error, message):
    with pytest.raises(error, match=message):
        ts.classify_multilabel(nx.karate_club_graph(), labels)


def test_classify_names_the_function_to_use(cell, known):
    with pytest.raises(ts.InputError, match="classify_multilabel"):
        ts.classify(cell, known)
    with pytest.raises(ts.InputError, match="regress"):
        ts.classify(cell, dict(zip(cell, np.random.default_rng(2).random(200), strict=False)))
