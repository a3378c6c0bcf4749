"""What `draw` gives a canvas."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_treessl as ts
from nx_treessl.drawing import geometry


@pytest.fixture(scope="module")
def prediction():
    G = nx.disjoint_union(nx.path_graph(6), nx.path_graph(2))
    return ts.generalized_ssl(ts.prepare(G), {0: "a", 5: "b"})


def test_labels_change_the_paint_and_never_the_geometry(prediction):
    first, second = ts.draw(prediction), ts.draw(prediction.with_labels({6: "c"}))
    assert (first.key, first.geometry) == (second.key, second.geometry)
    assert first.paint["classOf"] == [1, 1, 1, 2, 2, 2, 0, 0]
    assert (second.paint["counts"], second.paint["seeds"]) == ([0, 3, 3, 2], [0, 5, 6])


def test_names_and_colours_can_be_given(prediction):
    drawing = ts.draw(
        prediction, names=list("ABCDEFGH"), colours={"b": "#123456"}, class_names={"a": "first"}
    )
    assert drawing.geometry["names"] == list("ABCDEFGH")
    assert drawing.key != ts.draw(prediction).key
    assert drawing.paint["classes"][1:] == ["first", "b"]
    assert drawing.paint["palette"][1:] == [ts.class_colours(1)[0], "#123456"]


def test_nodes_can_be_drawn_as_if_they_had_no_class(prediction):
    paint = ts.draw(prediction, hollow=[1, 2], missing="left out").paint
    assert (paint["classes"][0], paint["counts"]) == ("left out", [4, 1, 3])


def test_widely_spread_shades_use_a_log_scale():
    shading = ts.draw(nx.path_graph(4), shade=[0, 1, 10, 100], title="G⁺").paint["shading"]
    assert (shading["title"], shading["ends"]) == ("G⁺ (log scale)", ["≤ 1", "100"])
    assert shading["levels"] == pytest.approx([1, 1, 32.5, 64], abs=0.5)


def test_a_scale_says_what_its_ends_mean_and_what_has_no_value():
    drawing = ts.draw(nx.path_graph(3), shade={0: 2, 2: 4}, ends=("centre", "fringe"))
    assert drawing.paint["shading"]["ends"] == ["centre (2)", "fringe (4)"]
    assert drawing.paint["shading"]["levels"] == [1, 0, 64]


def test_a_series_shades_by_node_and_not_by_position():
    shade = pd.Series({2: 3.0, 1: 2.0, 0: 1.0})
    assert ts.draw(nx.path_graph(3), shade=shade).paint["shading"]["values"] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shade": [1, 2]}, "a number for each node"),
        ({"shade": list("abcdefgh")}, "must hold numbers"),
        ({"shade": range(8), "ends": "up"}, "two texts"),
        ({"names": ["A"]}, "1 entries, for 8 nodes"),
        ({"colours": {"a": "red; background: url(x)"}}, "written like"),
        ({"scale": "green"}, "grey"),
    ],
)
def test_bad_options_name_their_cause(prediction, options, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.draw(prediction, **options)


def test_a_page_is_not_saved_under_a_picture_s_name(prediction, here):
    with pytest.raises(ts.InputError, match="Save picture"):
        ts.draw(prediction).save("figure.png")
    assert not list(here.iterdir())


def test_every_node_of_a_large_graph_is_drawn():
    G = nx.barabasi_albert_graph(30_000, 2, seed=0)
    drawn = ts.draw(G).geometry
    assert (len(drawn["names"]), len(drawn["edges"]), drawn["note"]) == (len(G), 2 * G.size(), "")


def test_past_the_limit_a_stated_part_holds_the_seeds_and_the_focus(monkeypatch):
    monkeypatch.setattr(geometry, "MOST_NODES", 100)
    G = nx.barabasi_albert_graph(2000, 2, seed=0)
    drawing = ts.draw(ts.generalized_ssl(G, {1997: "a", 1998: "b"}), focus=1999)
    names = np.array(drawing.geometry["names"])
    assert f"{len(names)} of 2,000 nodes" in drawing.geometry["note"]
    assert (list(names[drawing.paint["seeds"]]), names[drawing.paint["focus"]]) == (
        ["1997", "1998"],
        "1999",
    )
    assert set(map(str, G[1999])) <= set(names)
    assert sum(drawing.paint["counts"]) == 2000


def test_the_legend_of_a_part_counts_every_node(monkeypatch):
    monkeypatch.setattr(geometry, "MOST_NODES", 100)
    shade = [0] * 300 + [1] * 150 + [np.nan] * 50
    paint = ts.draw(nx.path_graph(500), shade=shade, scale="flag").paint
    assert (paint["shading"]["counts"], len(paint["shading"]["levels"])) == ([50, 300, 150], 100)


def test_values_are_shaded_by_value_or_by_uncertainty():
    found = ts.regress(nx.path_graph(9), {0: 0.0, 1: 1000.0, 7: 7000.0, 8: 8000.0}, seed=0)
    by_value = ts.draw(found).paint
    assert (by_value["shading"]["ends"], by_value["seeds"]) == (["0", "8,000"], [0, 1, 7, 8])
    levels = ts.draw(found, shade="uncertainty").paint["shading"]["levels"]
    assert levels[0] == 1 < levels[2] <= levels[4]


def test_one_label_is_shaded_by_its_probability():
    G = nx.barbell_graph(5, 0)
    found = ts.classify_multilabel(G, {0: ["a", "c"], 1: ["a"], 8: ["b", "c"], 9: ["b"]}, seed=0)
    for result in (found, ts.classify(G, {0: "a", 9: "b"}, seed=0)):
        levels = ts.draw(result, label="b").paint["shading"]["levels"]
        assert levels[0] <= levels[2] < levels[7] <= levels[9]
        with pytest.raises(ts.InputError, match="not one of the labels"):
            ts.draw(result, label="z")


def test_other_kinds_are_set_apart_and_not_counted_as_unclassified():
    used = pd.DataFrame({"account": [1, 2, 3, 4], "device": [1, 1, 2, 2]})
    G = ts.from_tables({"used": used})
    assert ts.draw(G).paint["classes"][1:] == ["account", "device"]
    paint = ts.draw(ts.classify(G, {1: "a", 4: "b"}, kind="account"), focus=2).paint
    assert (paint["counts"], paint["kindOf"]) == ([0, 2, 2], [0, 0, 0, 0, 1, 1])
    assert (paint["otherKinds"][0]["name"], paint["focus"], paint["seeds"]) == ("device", 1, [0, 3])
