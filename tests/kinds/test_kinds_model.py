"""A graph with kinds: its nodes, relations and views."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_treessl as ts
from nx_treessl.convert.kinds import asked_about


@pytest.fixture
def graph():
    used = pd.DataFrame({"account": [3, 1, 2, 9], "device": [1, 1, 7, 8]})
    paid = pd.DataFrame({"account": [1, 2], "merchant": ["inn", "inn"], "weight": [2.0, 5.0]})
    accounts = pd.DataFrame({"account": [2, 1, 4], "age": [20, 10, 40]})
    return ts.from_tables({"used": used, "paid": paid}, {"account": accounts})


def test_nodes_are_pairs_that_read_as_text(graph):
    assert graph.kinds == {"account": 5, "device": 3, "merchant": 1}
    assert list(graph)[4:6] == [graph.nodes[4], graph.nodes[5]] == [("account", 9), ("device", 1)]
    assert str(graph.nodes[-1]) == "merchant inn"
    assert graph.neighbors(("account", 1)) == {("device", 1): 1, ("merchant", "inn"): 2}
    assert graph.position("device 7") == graph.position(7) == graph.position(("device", 7))
    with pytest.raises(nx.NodeNotFound, match=r"\('account', 1\) or \('device', 1\)"):
        graph.position(1)


def test_a_view_has_plain_ids_and_its_own_attributes(graph):
    accounts = graph.of_kind("account")
    assert accounts.nodes == (1, 2, 3, 4, 9) and accounts.whole is graph
    assert list(accounts.attributes["age"]) == [10, 20, None, 40, None]
    assert not graph.of_kind("device").attributes
    assert graph.attributes["age"] == (10, 20, None, 40, *[None] * 5)
    assert len(set(accounts.component[:3])) == 1 and len(set(accounts.component)) == 3


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        ({1: "a", 2: "b"}, "account"),
        ({1: "a", 7: "b"}, "device"),
        ({("device", 1): "a"}, "device"),
        ({2: "a", "typo": "b"}, "account"),
        ("age", "account"),
        ({2: "a", "inn": "b"}, None),
        (None, None),
    ],
)
def test_the_kind_is_that_of_the_labels(graph, labels, kind):
    assert asked_about(graph, None, labels).kind == kind


@pytest.mark.parametrize(
    ("kind", "labels", "message"),
    [
        ("acount", {1: "a"}, "its kinds are 'account', 'device', 'merchant'"),
        ("account", {1: "a", 7: "b", 8: "b"}, "3 of 3 labelled ids are of the kind 'device'"),
        (None, {1: "a"}, "'account' or 'device'; say which with kind="),
    ],
)
def test_a_doubtful_kind_is_an_error(graph, kind, labels, message):
    with pytest.raises(ts.InputError, match=message):
        asked_about(graph, kind, labels)


def test_one_missing_node_does_not_change_the_kind():
    graph = ts.from_tables(
        {"used": pd.DataFrame({"account": [*range(19), 0], "device": range(20)})}
    )
    with pytest.raises(ts.InputError, match="say which"):
        asked_about(graph, None, dict.fromkeys(range(20), "bad"))


def test_kinds_from_attributes_keep_the_order_of_the_nodes():
    G = nx.MultiDiGraph()
    G.add_nodes_from([("a", {"is": "user"}), ("x", {"is": "film"}), ("b", {"is": "user"})])
    G.add_edge("a", "x", how="rated", weight=4)
    G.add_edge("a", "x", how="saw")
    G.add_edge("b", "a", how="follows")
    graph = ts.prepare(G, node_kind="is", edge_kind="how")
    assert graph.nodes == (("user", "a"), ("film", "x"), ("user", "b"))
    matrices = {name: r.matrix.toarray().tolist() for name, r in graph.relations.items()}
    assert matrices == {"follows": [[0, 0], [1, 0]], "rated": [[4], [0]], "saw": [[1], [0]]}
    assert list(ts.prepare(G, node_kind="is").relations) == ["user-film", "user-user"]


def test_graphs_and_views_pickle_without_their_caches(graph, tmp_path):
    ts.save_graph(nx.karate_club_graph(), tmp_path / "club.treessl")
    for original in (graph, graph.of_kind("account"), ts.read_graph(tmp_path / "club.treessl")):
        original.cached("closure", lambda: lambda: None)
        copy = pickle.loads(pickle.dumps(original))
        assert list(copy) == list(original) and copy.summary() == original.summary()
        assert np.array_equal(copy.whole.adjacency.indices, original.whole.adjacency.indices)
        assert not copy.whole.adjacency.indices.flags.writeable
