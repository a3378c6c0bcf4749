"""Saved graphs, GraphML and GEXF keep the kinds, and GEXF keeps its own types."""

import io
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import nx_treessl as ts

STORED = Path(__file__).parents[1] / "stored"


def read(content, **options):
    return ts.read_graph(io.BytesIO(content), **options)


def bank():
    used = pd.DataFrame({"user": [1, 2, 2, 3], "device": ["a b", "a b", "7", "7"]})
    sent = pd.DataFrame({"from": [1, 2, 3], "to": [2, 1, 1], "weight": [2.5, 1.0, 4.0]})
    knows = pd.DataFrame({"a": [1, 3], "b": [3, 1]})
    links = {
        "used": used,
        "sent": (sent, {"from": "user", "to": "user"}),
        "knows": (knows, {"a": "user", "b": "user"}),
    }
    return ts.from_tables(links, {"user": pd.DataFrame({"user": [1, 4], "age": [30, 40]})})


def by_attributes():
    G = nx.MultiGraph([("x", "u", {"how": "saw"}), ("x", "u", {"how": "rated", "weight": 3})])
    G.add_edge("u", "v", how="saw")
    nx.set_node_attributes(G, {"x": "film", "u": "user", "v": "user"}, "type")
    return ts.prepare(G, node_kind="type", edge_kind="how")


def two_kinds():
    return read(b"user,film\n1,1\n1,2\n2,2\n", bipartite=True)


def contents(graph):
    """Each relation's links by name, whichever way round an undirected one is kept."""
    found = {}
    for name, relation in graph.relations.items():
        source, target, weights = relation.links(graph.nodes)
        pairs = zip(graph.names(source), graph.names(target), strict=True)
        ends = pairs if relation.directed else map(frozenset, pairs)
        found[name] = dict(zip(ends, weights.tolist(), strict=True))
    return list(graph), found


def saved(graph):
    stream = io.BytesIO()
    ts.save_graph(graph, stream)
    return stream.getvalue()


def exported(graph, format, labels):
    stream = io.BytesIO()
    ts.write_prediction(ts.generalized_ssl(graph, labels), stream, format=format)
    return stream.getvalue()


@pytest.mark.parametrize("make", [bank, by_attributes, two_kinds])
@pytest.mark.parametrize("format", ["treessl", "graphml", "gexf"])
def test_kinds_survive_a_round_trip(make, format):
    graph = again = make()
    first, second = graph.of_kind("user").nodes[:2]
    labels = {("user", first): "x", ("user", second): "y"}
    for _ in range(2):
        again = read(saved(again) if format == "treessl" else exported(again, format, labels))
        assert contents(again) == contents(graph)
        assert np.array_equal(again.to_scipy().toarray(), graph.to_scipy().toarray())


def test_a_graph_stored_in_format_3_opens_whole():
    graph = ts.read_graph(STORED / "graph-3.treessl")
    assert contents(graph) == contents(bank())
    assert list(graph.of_kind("user").attributes["age"]) == [30, None, None, 40]


def test_two_kinds_stored_in_format_2_keep_their_names():
    graph = ts.read_graph(STORED / "graph-2-two-kinds.treessl")
    assert graph.neighbors("user 1") == {"film 1": 5, "film 2": 3}
    assert graph.attributes["bipartite"] == (0, 1, 0, 1)


@pytest.mark.parametrize("column", ["kind_index", "relation_0_indices"])
def test_damaged_kinds_are_refused(column):
    table = pa.ipc.open_file(saved(bank())).read_all()
    values = pa.array([[9] * len(table[column][0])], table[column].type)
    table = table.set_column(table.column_names.index(column), column, values)
    stream = io.BytesIO()
    with pa.ipc.new_file(stream, table.schema) as out:
        out.write_table(table)
    with pytest.raises(ts.InputError, match=r"too many ids|leads to no node"):
        read(stream.getvalue())


@pytest.mark.parametrize(
    ("xml_type", "value", "version"),
    [
        ("liststring", "a|b", "1.2"),
        ("liststring", "[a, b]", "1.3"),
        ("listinteger", "[1, 2]", "1.3"),
        ("biginteger", "123456789012345678901234567890", "1.3"),
        ("bigdecimal", "0.123456789012345678901234567890", "1.3"),
    ],
)
def test_gexf_keeps_its_lists_and_big_numbers(xml_type, value, version):
    declared = f'<attribute id="0" title="it" type="{xml_type}"/>'
    values = f'<attvalues><attvalue for="0" value="{value}"/></attvalues>'
    text = (
        f'<gexf><graph><attributes class="node">{declared}</attributes><attributes class="edge">'
        f'{declared}</attributes><nodes><node id="a">{values}</node><node id="b"/></nodes>'
        f'<edges><edge source="a" target="b">{values}</edge></edges></graph></gexf>'
    )
    graph = read(saved(read(text.encode())))
    written = exported(graph, "gexf", {"a": "x", "b": "y"}).decode()
    assert re.findall(r'title="it" type="(\w+)"', written) == [xml_type] * 2
    assert written.count(f'value="{value}"') == 2 and f'version="{version}">' in written
