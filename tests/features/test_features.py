"""`features=` and `prior=`: tables as they come, and what is learned from them."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from graphs import first_of_each, planted, random_graph, random_labels, share_right

import nx_treessl as ts
from nx_treessl.algorithms.automatic.ridge import Basis, Refitter

N = 240
CLASSES = np.arange(N) % 2
TRUTH = dict(enumerate(CLASSES.tolist()))
LABELS = first_of_each(TRUTH, 12)
NO_LINKS = nx.empty_graph(N)


def measures(classes, seed=0, strength=1.5, width=6):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(len(classes), width)) + strength * np.eye(width)[classes]


def pick(options):
    rng = np.random.default_rng(0)
    return [options[k][rng.integers(len(options[k]))] for k in CLASSES]


AMOUNTS = np.random.default_rng(0).normal(30_000 + 20_000 * CLASSES, 3000)
COLUMNS = {
    "number": AMOUNTS,
    "number: money": [f"${amount:,.0f}" for amount in AMOUNTS],
    "number: decimal comma": [f"{amount / 7:.2f}".replace(".", ",") for amount in AMOUNTS],
    "number: with gaps": [f"{a:.1f}%" if at % 25 else "NA" for at, a in enumerate(AMOUNTS)],
    "date": pd.to_datetime(AMOUNTS * 3e4, unit="s"),
    "date: as text": pd.to_datetime(AMOUNTS * 3e4, unit="s").strftime("%Y-%m-%d"),
    "category": pick([["Oslo", " oslo", "Bergen"], ["Rome", "ROME", "Milan"]]),
    "category: codes": pick([["007", "009"], ["008", "010"]]),
    "flag": pick([[None], [True]]),
    "list": pick([[["a", "x"], ["b"], ["a", "b"]], [["c", "x"], ["d", "c"], ["d"]]]),
    "list: as text": pick([["a;x", "b", "a; b"], ["c|x", "d;c", "d"]]),
    "text": [f"The {word} of {at}" for at, word in enumerate(pick([["oven", "pan"], ["hoe"]]))],
    "vector": list(measures(CLASSES, strength=4)),
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_each_kind_of_column_is_recognized_and_learned_from(kind):
    table = pd.DataFrame({"x": COLUMNS[kind], "row_id": np.arange(N) * 7, "same": 1, "none": None})
    table = table.set_axis(list(range(N))).rename_axis("node")
    prediction = ts.classify(NO_LINKS, LABELS, features=table, seed=0)
    used = prediction.method["features"]
    assert used["x"] == kind.partition(":")[0]
    assert all(used[name].startswith("passed over") for name in ("row_id", "same", "none"))
    assert share_right(prediction, TRUTH) > 0.93


@pytest.mark.slow
def test_every_form_of_features_gives_the_same_answer():
    G, truth = planted([60, 60], 0.1, 0.04)
    X, labels = measures([truth[v] for v in G]), first_of_each(truth, 5)
    table = pd.DataFrame(X, list(G), list("abcdef"))
    nx.set_node_attributes(G, table.to_dict("index"))
    nx.set_node_attributes(G, labels, "group")
    expected = ts.classify(G, labels, features=X, seed=0).scores
    shuffled = table.sample(frac=1, random_state=0)
    for features in (
        sp.csr_array(X),
        X.tolist(),
        shuffled,
        shuffled.rename(index=str),
        shuffled.reset_index(names="id"),
        list("abcdef"),
    ):
        found = ts.classify(G, labels, features=features, seed=0).scores
        np.testing.assert_allclose(found, expected, atol=1e-3)
    by_name = ts.classify(G, "group", features=True, seed=0)
    np.testing.assert_allclose(by_name.scores, expected, atol=1e-3)
    assert list(by_name.method["features"]) == list("abcdef")


def from_links_features_and_both(form, seed):
    G, truth = planted([150] * 3, 0.025, 0.006, seed)
    classes, rng = np.array([truth[v] for v in G]), np.random.default_rng(seed)
    X = rng.random((len(G), 300)) < 0.02 + 0.035 * (np.arange(300) % 3 == classes[:, None])
    X = {"words": sp.csr_array(X), "dense words": X, "embedding": X @ rng.normal(size=(300, 200))}
    return [
        share_right(ts.classify(graph, first_of_each(truth, 5), features=features, seed=0), truth)
        for graph, features in ((G, None), (nx.empty_graph(G), X[form]), (G, X[form]))
    ]


@pytest.mark.parametrize("form", ["words", "dense words", "embedding"])
def test_links_and_features_together_beat_either(form):
    """As a mean, since fifteen labels can favour the weaker source by luck."""
    links, alone, both = np.mean([from_links_features_and_both(form, seed) for seed in range(6)], 0)
    assert both > max(links, alone) + 0.02


@pytest.mark.parametrize("useless", ["features", "links"])
def test_a_useless_source_does_no_harm(useless):
    losses = []
    for seed in range(3):
        G, truth = planted([150] * 3, 0.05 if useless == "features" else 0.008, 0.008, seed)
        X = measures([truth[v] for v in G], seed, strength=2.5 * (useless == "links"))
        labels = first_of_each(truth, 10)
        good = (G, None) if useless == "features" else (nx.empty_graph(G), X)
        alone = ts.classify(good[0], labels, features=good[1], seed=0)
        both = ts.classify(G, labels, features=X, seed=0)
        losses.append(share_right(alone, truth) - share_right(both, truth))
    assert np.mean(losses) < 0.015


def test_a_node_is_classified_from_whatever_is_known_of_it():
    G = nx.disjoint_union(nx.barbell_graph(8, 0), nx.Graph([(0, 1), (2, 2)]))
    table = pd.DataFrame({"size": [1.0] * 8 + [9.0] * 7 + [8.5]}, [*range(15), 16])
    prediction = ts.classify(G, {0: "a", 1: "a", 13: "b", 14: "b"}, features=table, seed=0)
    no_row, no_path, neighbour_has_a_row, neither = (prediction[v] for v in (15, 16, 17, 18))
    assert (no_row, no_path, neighbour_has_a_row, neither) == ("b", "b", "b", None)


@pytest.mark.parametrize("seed", range(24))
def test_any_graph_with_any_table_gets_probabilities(seed):
    G, rng = random_graph(seed), np.random.default_rng(seed)
    n, labels = len(G), random_labels(G, seed) | {0: 0, 1: 1}
    features = [
        np.where(rng.random((n, 3)) < 0.3, np.nan, 1e30 * rng.normal(size=(n, 3))),
        sp.random_array((n, 400), density=0.01, random_state=rng),
        np.zeros((n, 60)),
        pd.DataFrame({"c": rng.choice(["x", "y", None], n), "t": "word"}, list(G)),
    ][seed // 6]
    prediction = ts.classify(G, labels, features=features, seed=0)
    np.testing.assert_allclose(prediction.scores.sum(axis=1), prediction.class_index >= 0)
    assert prediction.confidence.between(0, 1).all()
    assert str(prediction.explain(2)).startswith("2 ")


@pytest.mark.parametrize(
    ("features", "cause"),
    [
        (np.ones((3, 2)), "3 rows and the graph has 240"),
        (np.ones(N), "shape"),
        (["wieght"], "no node has the attribute 'wieght'"),
        (True, "no attributes"),
        (7, "not int"),
        (pd.DataFrame({"x": [1.5, 2]}, ["Ann", "Bo"]), "it has 'Ann', 'Bo', and the graph has 0"),
        (pd.DataFrame({"x": [1.5, 2]}, [4, 4]), "two rows for node 4"),
    ],
)
def test_bad_features_are_named(features, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.classify(NO_LINKS, LABELS, features=features)


def test_the_explanation_names_the_words_that_decided():
    G = ts.load_sample("shop")
    truth = dict(G.nodes(data="class"))
    features = ["title", "brand", "price", "tags"]
    prediction = ts.classify(G, first_of_each(truth, 10), features=features, seed=0)
    node = next(v for v in reversed(list(G)) if "rake" in G.nodes[v]["title"])
    why = prediction.explain(node)
    assert why.label == "garden"
    assert any("rak" in phrase and part > 0 for phrase, part in why.columns.items())
    assert "title has" in str(why)
    odds = np.log(why.scores[why.label] / why.scores[why.rival])
    assert sum(why.evidence.values()) == pytest.approx(odds, abs=1e-3)


def test_refitting_leaves_each_node_out_exactly():
    rng = np.random.default_rng(0)
    basis, targets = Basis(rng.normal(size=(30, 4)).astype("f4")), rng.normal(size=(30, 2))
    for node, found in enumerate(Refitter(basis)(targets.astype("f4"))):
        X, Y = np.delete(basis.rows, node, 0), np.delete(targets, node, 0)
        slopes = np.linalg.solve(X.T @ X + 0.3 * 30 / 4 * np.eye(4), X.T @ Y)
        np.testing.assert_allclose(found, basis.rows[node] @ slopes, atol=1e-4)


def other_model(truth, strength, seed=0):
    logits = strength * measures(list(truth.values()), seed, strength, 3)
    chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    return pd.DataFrame(chances, list(truth))


@pytest.mark.parametrize("per_class", [1, 10])
def test_another_models_probabilities_are_improved_on(per_class):
    G, truth = planted([150] * 3, 0.03, 0.008)
    prior, labels = other_model(truth, 1.2), first_of_each(truth, per_class)
    alone = np.mean(prior.idxmax(axis=1) == pd.Series(truth))
    links = share_right(ts.classify(G, labels, seed=0), truth)
    assert (
        share_right(ts.classify(G, labels, prior=prior, seed=0), truth) > max(alone, links) + 0.05
    )


def test_a_useless_model_is_overruled():
    G, truth = planted([150] * 3, 0.05, 0.008)
    labels, prior = first_of_each(truth, 10), other_model(truth, 2).sample(frac=1, random_state=0)
    misled = ts.classify(G, labels, prior=prior.set_axis(list(truth)), seed=0)
    assert share_right(misled, truth) > share_right(ts.classify(G, labels, seed=0), truth) - 0.015


def test_a_prior_alone_classifies_nodes_with_no_links():
    prior = pd.DataFrame({"1": 0.1 + 0.8 * CLASSES})  # the other class gets what is left
    for labels in (LABELS, {0: 0, 1: 1}):
        assert share_right(ts.classify(NO_LINKS, labels, prior=prior, seed=0), TRUTH) == 1


@pytest.mark.parametrize(
    ("prior", "cause"),
    [
        (np.ones((N, 2)), "must be a DataFrame"),
        (pd.DataFrame({0: [3.0] * N}), "node 0 the probability 3"),
        (pd.DataFrame({"spam": [0.5] * N}), "'spam', but no node is labelled so"),
    ],
)
def test_a_bad_prior_is_named(prior, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.classify(NO_LINKS, LABELS, prior=prior)


def test_the_other_functions_take_features():
    X = measures(CLASSES, strength=4)
    assert ts.evaluate(NO_LINKS, LABELS, features=X, folds=3, seed=0).accuracy > 0.9
    assert ts.explain(NO_LINKS, LABELS, 101, features=X, seed=0).label == 1
    assert not set(ts.suggest_nodes(NO_LINKS, LABELS, 3, features=X, seed=0)) & set(LABELS)
    assert CLASSES[list(ts.rank_similar(NO_LINKS, range(1, 20, 2), 50, features=X))].mean() > 0.95
