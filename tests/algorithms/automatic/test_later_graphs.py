import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from graphs import first_of_each, planted, share_right

import nx_treessl as ts
from nx_treessl import links
from nx_treessl.algorithms.automatic import fitting
from nx_treessl.algorithms.automatic.evidence import FAMILIES, Evidence, Family


@pytest.fixture(scope="module")
def world():
    """Tomorrow's graph, today's without every tenth node, labels, and a table of all nodes."""
    G, truth = planted([200] * 3, 0.03, 0.005)
    today = G.subgraph(v for v in G if v % 10 != 9).copy()
    rng, classes = np.random.default_rng(0), np.array([truth[v] for v in G])
    table = pd.DataFrame({"size": 50 + 10 * classes + rng.normal(0, 8, len(G))}, list(G))
    table["colour"] = rng.choice(["red", "green"], len(G))
    labels = {v: k for v, k in first_of_each(truth, 11).items() if v in today}
    return G, today, truth, labels, table.rename_axis("node")


@pytest.mark.parametrize("with_features", [False, True])
def test_new_nodes_do_as_well_as_in_a_refit_and_nothing_is_fitted(
    monkeypatch, world, with_features
):
    G, today, truth, labels, table = world
    features = table if with_features else None
    model = ts.classify(today, labels, features=features, seed=0)
    refit = ts.classify(G, labels, features=features, seed=0)
    monkeypatch.delattr(fitting, "hold_out")
    monkeypatch.setattr(links, "subspace_iteration", None)
    applied = model.apply(G, features=features)
    new = [v for v in G if v not in today]
    right = [np.mean([found[v] == truth[v] for v in new]) for found in (applied, refit)]
    assert right[0] >= right[1] - 0.04 > 0.75
    assert applied.seeds == labels
    assert applied.method["weights"] == model.method["weights"]
    assert applied.expected_accuracy == pytest.approx(model.expected_accuracy, abs=0.06)
    assert applied.explain(new[0]).label == applied[new[0]]


def test_an_applied_model_can_be_relabelled_and_applied_again(world):
    G, today, _, labels, table = world
    model = ts.classify(today, labels, features=table, seed=0)
    applied = model.apply(G, features=table)
    fresh = ts.classify(G, labels | {9: 0}, features=table, seed=0)
    np.testing.assert_allclose(applied.with_labels({9: 0}).scores, fresh.scores, atol=1e-3)
    np.testing.assert_allclose(applied.apply(today, features=table).scores, model.scores, atol=1e-4)
    assert applied.disputed <= labels.keys()


def test_the_same_nodes_with_other_edges_get_nothing_stale(world):
    _, today, _, labels, _ = world
    others = [v for v in today if v not in labels]
    moved = dict(zip(others, np.random.default_rng(0).permutation(others).tolist(), strict=True))
    model = ts.classify(today, labels, seed=0)
    applied = model.apply(nx.relabel_nodes(today, moved))
    assert np.mean([applied[moved[v]] == model[v] for v in others]) > 0.97


def test_named_attributes_and_the_weight_are_read_again(world):
    G, _, truth, labels, table = world
    G = G.copy()
    nx.set_node_attributes(G, table["size"].to_dict(), "size")
    nx.set_node_attributes(G, labels, "class")
    nx.set_edge_attributes(G, {(u, v): 1 + 4 * (truth[u] == truth[v]) for u, v in G.edges}, "w")
    model = ts.classify(G, "class", features=True, weight="w", seed=0)
    np.testing.assert_allclose(model.apply(G).scores, model.scores, atol=1e-4)


def test_labelled_nodes_may_leave_but_not_a_whole_class(world):
    G, today, truth, labels, _ = world
    model = ts.classify(today, labels, seed=0)
    assert share_right(model.apply(G.subgraph(range(3, 600))), truth) > 0.8
    with pytest.raises(ts.InputError, match="no node that was labelled 0, such as 0"):
        model.apply(G.subgraph(range(20, 600)))


def test_a_later_graph_must_bring_what_was_fitted(world):
    G, today, _, labels, table = world
    with pytest.raises(ts.InputError, match="fitted with features"):
        ts.classify(today, labels, features=table).apply(G)
    model = ts.classify(today, labels)
    with pytest.raises(ts.InputError, match="fitted without features"):
        model.apply(G, features=table)
    with pytest.raises(ts.InputError, match="it has no edges"):
        model.apply(nx.empty_graph(G))


def test_a_family_learns_once_scores_its_own_seeds_and_speaks(monkeypatch, world):
    G, today, truth, labels, _ = world
    lessons = []

    def votes(trial):
        assert len(trial.seeds.nodes) == len(labels)  # never with a fold hidden
        size = trial.learnt("hunch", lambda: lessons.append(1) or 3)
        marks = np.equal.outer([truth[v] for v in trial.inputs.graph], trial.seeds.classes)
        return size * marks.astype("f4")

    def members(_):
        return [
            Evidence(f"hunch {at}", "a hunch", votes, 0.5, lambda *_: {"odd": 3}) for at in "ab"
        ]

    family = Family("hunch", "links", members, cross_fitted=True, default=(0.5, 0.5))
    monkeypatch.setitem(FAMILIES, "hunch", family)
    applied = pickle.loads(pickle.dumps(ts.classify(today, labels, seed=0))).apply(G)
    assert share_right(applied, truth) > 0.99
    assert len(lessons) == 1
    why = applied.explain(99)
    assert why.columns["odd"] == pytest.approx(why.evidence["hunch a"] + why.evidence["hunch b"])
