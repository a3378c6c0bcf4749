import networkx as nx
import numpy as np
import pandas as pd
import pytest
from graphs import planted

import nx_treessl as ts


def test_a_summary_agrees_with_networkx():
    G = nx.karate_club_graph()
    prediction = ts.generalized_ssl(G, {0: "a", 33: "b"})
    summary = ts.summarize_communities(prediction)
    for label, members in prediction.communities().items():
        row, inside = summary.loc[label], G.subgraph(members).degree(weight="weight")
        assert row["size"] == len(members)
        assert row.closure == pytest.approx(
            1 - nx.cut_size(G, members, weight="weight") / nx.volume(G, members, "weight")
        )
        assert [inside[v] for v in row.leaders] == sorted(dict(inside).values())[::-1][:5]


def test_nodes_with_no_class_and_classes_with_no_links():
    G = nx.Graph([(0, 1), (2, 3)])
    G.add_node(4)
    summary = ts.summarize_communities(ts.generalized_ssl(G, {0: "pair", 4: "lone"}))
    assert summary["size"].to_dict() == {"lone": 1, "pair": 2}
    assert summary.leaders.to_dict() == {"lone": [4], "pair": [0, 1]}
    np.testing.assert_equal(summary.closure.to_numpy(), [np.nan, 1])
    assert summary.marks.tolist() == [[], []]


def test_marks_are_what_sets_a_community_apart():
    G, truth = planted([100, 80, 60], 0.3, 0.01)
    rng, classes = np.random.default_rng(0), np.array([truth[v] for v in G])
    table = pd.DataFrame(
        {
            "city": np.where(classes == 1, "oslo", rng.choice(["rome", "lima", "pune"], len(G))),
            "age": rng.normal(40 + 20 * (classes == 2), 5),
            "height": rng.normal(size=len(G)),
            "hand": rng.choice(["left", "right"], len(G)),
        },
        list(G),
    )
    found = ts.find_communities(G, seed=0)
    marks = ts.summarize_communities(found, features=table).marks
    assert (marks[1][0], marks[2][0]) == ("city is 'oslo'", "high age")
    assert "low age" in marks[0]
    assert not any("height" in mark or "hand" in mark for row in marks for mark in row)

    with_table = ts.find_communities(G, features=table, seed=0)
    assert with_table == found
    assert ts.summarize_communities(with_table).marks.equals(marks)
    assert not any(ts.summarize_communities(with_table, features=False).marks)


def test_marks_from_text_are_whole_words():
    G, truth = planted([30, 30], 0.5, 0.02)
    names = {v: f"{['embassy', 'football'][k]} {v % 7} of town{v}" for v, k in truth.items()}
    nx.set_node_attributes(G, names, "title")
    marks = ts.summarize_communities(ts.find_communities(G, seed=0)).marks
    assert sorted(marks) == [["title has 'embassy'"], ["title has 'football'"]]


def test_only_a_prediction_can_be_summarized():
    with pytest.raises(ts.InputError, match="must be a Prediction, not dict"):
        ts.summarize_communities({0: "a"})
