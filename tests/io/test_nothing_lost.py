"""A person who opens a graph and exports it gets their own graph back, with our columns added."""

import io
import json
import pickle
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from tables import file, read, written

import nx_treessl as ts

TIES = [
    ("a", "b", {"weight": 2.5, "kind": "work", "since": 2019, "close": True}),
    ("a", "b", {"weight": 1.0, "kind": "<family>", "since": 2001, "close": False}),
    ("b", "c", {"weight": 0.0, "kind": "007"}),
    ("b", "d", {"weight": 3.0, "since": 1999, "close": True}),
]
PEOPLE = {"a": {"age": 41, "rate": 0.5}, "b": {"age": 7, "zip": "01001"}, "c": {}, "d": {}}
PLACES = {name: (float(at), -1.5 * at, 10.0 + at) for at, name in enumerate(PEOPLE)}
READERS = {"graphml": nx.read_graphml, "gexf": nx.read_gexf}


def club(drawn=False):
    G = nx.MultiGraph(TIES)
    nx.set_node_attributes(G, PEOPLE)
    for name, (x, y, size) in PLACES.items() if drawn else ():
        colour = {"r": 255, "g": 0, "b": 16}
        G.nodes[name]["viz"] = {"position": {"x": x, "y": y, "z": 0}, "size": size, "color": colour}
    return G


def saved(graph):
    return read(written(ts.save_graph, graph))


def exported(graph, kind, **options):
    first, *_, last = ts.prepare(graph)
    prediction = ts.generalized_ssl(graph, {first: "x", last: "y"}, **options)
    stream = io.BytesIO()
    ts.write_prediction(pickle.loads(pickle.dumps(prediction)), stream, format=kind)
    return READERS[kind](io.BytesIO(stream.getvalue()))


def listed(edges):
    return sorted(
        json.dumps([sorted([u, v]), {k: data[k] for k in data.keys() - {"id"}}], sort_keys=True)
        for u, v, data in edges
    )


def from_table(write):
    ties = nx.to_pandas_edgelist(club()).convert_dtypes()
    return read(write(ties), nodes=file("id,age,rate,zip / a,41,0.5, / b,7,,01001"))


SOURCES = {
    "networkx": club,
    "prepared": lambda: ts.prepare(club()),
    "graphml": lambda: read(written(nx.write_graphml, club())),
    "gexf": lambda: read(written(nx.write_gexf, club()).replace(b"networkx_key", b"id")),
    "json": lambda: read(json.dumps(nx.node_link_data(club())).replace('"key"', '"id"').encode()),
    "csv": lambda: from_table(lambda ties: ties.to_csv().encode()),
    "parquet": lambda: from_table(pd.DataFrame.to_parquet),
}


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize("through", [lambda graph: graph, saved], ids=["direct", "saved"])
@pytest.mark.parametrize("source", SOURCES)
def test_attributes_and_parallel_edges(source, through, kind):
    G = exported(through(SOURCES[source]()), kind)
    assert listed(G.edges(data=True)) == listed(TIES)
    for name, own in PEOPLE.items():
        assert repr(own) == repr({key: G.nodes[name][key] for key in own})
    assert G.nodes["a"]["class"] == "x"


@pytest.mark.parametrize("kind", READERS)
def test_a_data_frame_s_other_columns(kind):
    ties = nx.to_pandas_edgelist(club()).astype({"since": "Int64"})
    assert listed(exported(ties, kind).edges(data=True)) == listed(TIES)


def gephi_graphml():
    G = club()
    nx.set_node_attributes(G, {n: {"x": x, "y": y, "size": s} for n, (x, y, s) in PLACES.items()})
    return read(written(nx.write_graphml, G))


def gml():
    nodes = "".join(
        f'node [ id "{name}" graphics [ x {x} y {y} w {size} ] ]'
        for name, (x, y, size) in PLACES.items()
    )
    return read(f'graph [ {nodes} edge [ source "a" target "d" ] ]')


DRAWN = {
    "networkx": lambda: club(drawn=True),
    "gexf": lambda: read(written(nx.write_gexf, club(drawn=True))),
    "graphml": gephi_graphml,
    "gml": gml,
}


@pytest.mark.parametrize("through", [lambda graph: graph, saved], ids=["direct", "saved"])
@pytest.mark.parametrize("source", DRAWN)
def test_positions_and_sizes(source, through):
    graph = through(DRAWN[source]())
    graphml, gexf = exported(graph, "graphml").nodes, exported(graph, "gexf").nodes
    for name, place in PLACES.items():
        viz = gexf[name]["viz"]
        assert (viz["position"]["x"], viz["position"]["y"], viz["size"]) == place
        assert (graphml[name]["x"], graphml[name]["y"], graphml[name]["size"]) == place
    if source in ("networkx", "gexf"):
        assert graphml["a"]["original_color"] == gexf["a"]["original_color"] == "#ff0010"


@pytest.mark.parametrize(
    "make",
    [
        lambda: read('*Vertices 2 / 1 "a" 0.25 0.5 box / 2 "b" 0.1 0.2 / *Edges / 1 2'),
        lambda: read(
            '[{"data": {"id": "1"}, "position": {"x": 0.25, "y": 0.5}}, {"data": {"id": "2"}},'
            '{"data": {"source": "1", "target": "2"}}]'
        ),
        lambda: nx.from_dict_of_lists({"1": ["2"]}),
    ],
)
def test_positions_in_other_forms(make):
    graph = make()
    if isinstance(graph, nx.Graph):
        graph.nodes["1"]["pos"] = np.array([0.25, 0.5])
    assert exported(graph, "gexf").nodes["1"]["viz"]["position"] == {"x": 0.25, "y": 0.5, "z": 0}


@pytest.mark.parametrize("kind", READERS)
def test_the_graph_s_own_weights_stay_when_others_are_used(kind):
    G = nx.Graph([("a", "b", {"weight": 2.0, "length": 9.0})])
    for weight in ("length", None):
        for graph in (G, read(written(nx.write_graphml, G), weight=weight)):
            assert listed(exported(graph, kind, weight=weight).edges(data=True)) == listed(
                G.edges(data=True)
            )
    assert listed(exported(read("a,b"), kind).edges(data=True)) == listed([("a", "b", {})])


@pytest.mark.parametrize("kind", READERS)
def test_labels_ids_and_keys_of_edges(kind):
    G = exported(
        read("Source,Target,Type,Id,Label / a,b,Directed,e7,boss / b,a,Directed,e9,"), kind
    )
    label = "label" if kind == "gexf" else "Label"
    assert list(G.edges(data=True)) == [
        ("a", "b", {"id": "e7", label: "boss"}),
        ("b", "a", {"id": "e9"}),
    ]
    keyed = nx.MultiGraph([("a", "b", "work", {}), ("a", "b", "home", {})])
    assert list(exported(keyed, kind).edges(keys=True)) == list(keyed.edges(keys=True))


@pytest.mark.parametrize("kind", READERS)
def test_arcs_and_undirected_edges_stay_mixed(here, kind):
    graph = read("*Vertices 3 / *Arcs / 1 2 3 / *Edges / 2 3 5")
    ts.write_prediction(ts.generalized_ssl(saved(graph), {"1": "x"}), f"out.{kind}")
    again = ts.read_graph(f"out.{kind}")
    assert (again.summary()["direction"], again.summary()["edge_records"]) == ("mixed", 2)
    assert again.neighbors("2") == {"1": 3, "3": 5}


def test_a_prepared_graph_does_not_follow_later_edits():
    G = club()
    graph = ts.prepare(G)
    G.edges["a", "b", 0]["kind"] = "changed"
    assert listed(exported(graph, "graphml").edges(data=True)) == listed(TIES)


def test_a_date_on_an_edge_is_saved_as_text():
    graph = saved(nx.Graph([("a", "b", {"met": pd.Timestamp("2024-01-02").date()})]))
    assert exported(graph, "graphml").edges["a", "b"] == {"met": "2024-01-02"}


def test_a_graph_stored_in_format_2_opens_whole():
    G = exported(ts.read_graph(Path(__file__).parents[1] / "stored/graph-2.treessl"), "graphml")
    assert listed(G.edges(data=True)) == listed(TIES)
    assert {"age": 7, "zip": "01001", "x": 1, "size": 11}.items() <= G.nodes["b"].items()
