import io
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from saved_tables import SAVED
from tables import edges, labels, read, workbook

import nx_treessl as ts

EDGES = {("Bo", "Zoë Ng"): 1.5, ("Bo", "Cy"): 2, ("Cy", "Zoë Ng"): 1200}
PATH = {("a", "b"): 1, ("b", "c"): 1}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_people_save_it_gives_the_clean_graph(way):
    graph = read(SAVED[way])
    assert (edges(graph), len(graph), graph.directed) == (EDGES, 3, False)


@pytest.mark.parametrize(
    ("text", "expected", "directed"),
    [
        ("007,7\nTrue,C#\n", {("007", "7"): 1, ("C#", "True"): 1}, False),
        ("a,b,1\nb,a,1\nb,c,2\nc,b,2", {("a", "b"): 1, ("b", "c"): 2}, False),
        ("source,target,year\na,b,1999\nb,c,2001", PATH, False),
        ("source,target,type\na,b,friend\nb,c,foe", PATH, False),
        ("a,b,friend\nb,c,foe", PATH, False),
        ("person,friend\na,b\nb,c", PATH, False),
        ("source,target,weight\na,b,\nb,c", PATH, False),
        ("#tag,#other\n#other,#third", {("#other", "#tag"): 1, ("#other", "#third"): 1}, False),
        ("node1,node2\nnode3,node4", {("node1", "node2"): 1, ("node3", "node4"): 1}, False),
        ("a b {}\nb c {'weight': 3, 'kind': 'x, y'}", {("a", "b"): 1, ("b", "c"): 3}, False),
        ("# Directed graph\n# FromNodeId\tToNodeId\n1\t2\n", {("1", "2"): 1}, True),
        ("% asym\n% 1 2 2\n1 2\t3 1700000000\n", {("1", "2"): 3}, True),
        ("% bip unweighted\n1 1\n", {(("left", "1"), ("right", "1")): 1}, False),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected", PATH, True),
        ("0,1,0\n1,0,1\n0,1,0", {("1", "2"): 1, ("2", "3"): 1}, False),
        ("1,2,5\n2,3,1\n3,1,2", {("1", "2"): 5, ("2", "3"): 1, ("1", "3"): 2}, False),
        (",a,b\na,0,1\nb,0,0", {("a", "b"): 1}, True),
    ],
)
def test_peculiar_tables(text, expected, directed):
    graph = read(text)
    assert (edges(graph), graph.directed) == (expected, directed)


def test_repeated_rows_add_up_and_are_reported():
    graph = read("a,b,1\na,b,2\nc,c,1")
    assert edges(graph)["a", "b"] == 3
    expected = {
        "edge_records": 3,
        "repeats_merged": 1,
        "self_loops": 1,
        "components": 2,
        "isolated": 1,
    }
    assert expected.items() <= graph.summary().items()


def test_names_that_differ_only_in_case_are_pointed_out():
    with pytest.warns(UserWarning, match="'Bo' and 'BO' differ only in letter case"):
        assert len(read("Ann,Bo\nBO,Cy")) == 4
    assert read("Ann,Bo\nBO,Cy", ignore_case=True).nodes == ("Ann", "Bo", "Cy")


def test_options_choose_the_columns_and_direction():
    graph = read("id,x,y,Year\n1,a,b,1999\n", source="y", target=2, weight="year", directed=True)
    assert list(graph.to_networkx().edges(data="weight")) == [("b", "a", 1999)]
    assert read("щи,чай".encode("koi8-r"), encoding="koi8-r").nodes == ("щи", "чай")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            "source,target,weight\n\na,c,1\na,b,strong\n",
            r"bad.csv: line 4: edge \('a', 'b'\) has weight 'strong'",
        ),
        ("a,b,strong\nb,c,2\n", "line 1.*'strong'"),
        ("a,b,1\nb,c,-1\n", "line 2.*'-1'"),
        ("source,target\na,b\nc\n", "line 3 has 'c' but no target"),
        ("source,weight\na,1\n", "no target"),
        ('source,target\na,"b\nc,d\n', "line 2: a quotation mark"),
        ('source,target,weight\na,b,"1,234"\n', "decimal="),
        ("foo,bar\na,b\nb,c\nc,d\nd,e\ne,a\n", "header="),
        (",a,b,c,d\nx,1,0,1,0\ny,0,0,1,1\n", "bipartite="),
        ("a,b,c,d,\n0,1,0,1,a\n1,0,0,0,b\n0,0,0,1,c\n1,0,1,0,e\n", "looks like a matrix"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1,5\n", "line 3 has ',5'"),
        ("source,target\n", "no edges"),
        ("", "empty"),
        ("a\nb\n", "one column"),
        (workbook(A=[["a", "b"]], B=[["c", "d"]]), "sheet="),
        (workbook(A=[["source", "target", "weight"], ["a", "b", "#DIV/0!"]]), "row 2.*#DIV/0!"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "xlsx",
)
def test_bad_or_ambiguous_tables_name_the_cause(here, content, cause):
    Path("bad.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(ts.InputError, match=cause):
        ts.read_graph("bad.csv")


def test_a_node_table_adds_attributes_names_and_lone_nodes():
    nodes = [["Id", "Label", "party"], [1, "Ann", "x"], [2, "Bo", None], [3, "Cy", "y"]]
    text = "Id,Label,party\n1,Ann,x\n2,Bo,\n3,Cy,y\n"
    for graph in (
        read("source,target\n1,2\n", nodes=io.BytesIO(text.encode())),
        read(workbook(Nodes=nodes, Edges=[["source", "target"], [1, 2.0]])),
    ):
        assert graph.display_names == ("Ann", "Bo", "Cy")
        assert ts.generalized_ssl(graph, "party") == {"1": "x", "2": "x", "3": "y"}


def test_many_names_are_told_apart(here):
    names = [f"{'x' * (v % 20)}{v}" for v in range(150_000)]
    Path("parts").mkdir()
    table = pd.DataFrame({"source": names[:-1], "target": names[1:]})
    table.to_csv("path.csv", index=False)
    table[:70_000].to_parquet("parts/0.parquet")
    table[70_000:].to_parquet("parts/1.parquet")
    for file in ("path.csv", "parts"):
        graph = ts.read_graph(file)
        assert graph.nodes == tuple(names)
        assert graph.summary()["pairs"] == len(table)


@pytest.mark.parametrize(
    "text",
    [
        "node,class\n007,a\nNA,b\n7,\n",
        "007,a\nNA,b",
        "\ufeffKnown people\r\n\r\nClass;Node\r\n a ; 007 \r\n;\r\nb;na\r\n",
        "who\tside\n007\ta\nNA\tb\n007\ta",
        "Id,Label,party\n007,Bond,a\nNA,Nemo,b",
        ",who,label\n0,007,a\n1,NA,b",
    ],
)
def test_labels_as_people_save_them(text):
    assert labels(text, read("007,7\nNA,C#\n", missing="", format="edges")) == {
        "007": "a",
        "NA": "b",
    }


def test_labels_match_any_graph_as_text():
    assert labels("node,class\n1,a\n2.0,b", nx.path_graph(3)) == {1: "a", 2: "b"}


def test_labels_for_absent_nodes_are_counted_and_named():
    with pytest.warns(ts.AbsentNodesWarning, match="left out 2 .*'x', 'y'"):
        found = labels("node,class\nx,1\na,1\ny,2", read("a,b"))
    assert (found, found.absent) == ({"a": "1"}, ["x", "y"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,a\nx,b", "line 2: node 'x' has two classes"),
        ("node,class\nq,a", "0 of the . rows .* name a node"),
        ("node,class\nx,", "no labels"),
        ("node,p,q\nx,1,2", "class_column="),
        ("node,class\nx,Spam\ny,spam", "ignore_case="),
        ("class\nx\ny", "one column"),
        ("x\ny\ny\nx", "one column"),
        ("node", "no rows"),
        ("p\nq\nr", "0 of the . rows .* name a node"),
        ("node class\nx a\nx b", "two classes.*classify_multilabel"),
    ],
)
def test_bad_labels_name_the_cause(text, cause):
    with pytest.raises(ts.InputError, match=cause):
        labels(text, read("x,y"))


@pytest.mark.parametrize("above", ["", "who\n", "full name\n", "Known cases so far\n\n"])
@pytest.mark.parametrize("names", [("7", "3"), ("Ann", "Bo Li"), ("Ann Lee", "Bo van Dam")])
def test_a_plain_list_is_examples_of_one_class(above, names):
    graph = nx.path_graph([*names, "Cy", "Bo"])
    assert labels(above + "\n\n".join(names), graph) == dict.fromkeys(names, "listed")


def test_a_few_classes_among_bare_nodes_are_no_list():
    assert labels("y a\nx\nz", nx.path_graph("xyz")) == {"y": "a"}


def test_the_case_of_classes_can_be_settled():
    text, graph = "x,Spam\ny,spam", read("x,y")
    assert labels(text, graph, ignore_case=True) == {"x": "Spam", "y": "Spam"}
    assert labels(text, graph, ignore_case=False) == {"x": "Spam", "y": "spam"}
