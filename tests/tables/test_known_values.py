"""Numbers, several labels, and pasted lines, for the nodes of a graph."""

import io

import networkx as nx
import pandas as pd
import polars as pl
import pytest
from tables import NINE, file, workbook

import nx_treessl as ts
from nx_treessl.tables.targets import label_sets_by_node, values_by_node

VALUES = {2: 1200.5, 7: 3.0}
GENES = nx.path_graph(["TP53", "BAX", "MYC", "AKT1"])
SETS = {"TP53": {"death", "growth"}, "BAX": {"death"}, "MYC": {"growth"}}


@pytest.mark.parametrize(
    "source",
    [
        "node,income / 2,1200.5 / 4, / 5,NA / 7,3",
        'name,id,income / Ann,2,"$1,200.50" / Bo,7,$3',
        "Knoten;Wert / 2;1.200,5 / 7;3",
        "2 1200.5 / 7 3",
        "value,user_id,age / 1200.5,2,4 / 3,7,5",
        workbook(Notes=[["About"]], Data=[["node", "income"], *VALUES.items()]),
        pd.DataFrame({"income": VALUES}),
        pl.DataFrame({"node": [2, 7], "income": [1200.5, 3]}),
        pd.Series({2: "1,200.50", 3: None, 7: "3"}),
        {"2": 1200.5, "7": 3},
    ],
    ids=range(10),
)
def test_values(source):
    assert ts.read_values(file(source) if isinstance(source, str) else source, NINE) == VALUES


@pytest.mark.parametrize(
    ("text", "cause", "settled"),
    [
        ("node,views,days / 2,1200.5,9.5 / 7,3,4", "'views' or 'days'", {"value_column": "views"}),
        ("node,views / 2,1200.5 / 3,many / 7,3", "line 3 has 'many'", {"missing": "many"}),
        (
            "node,x,y / 2,1200.5,1.5 / 3,tbd,2 / 7,3,2",
            "'x' or 'y'",
            {"value_column": 2, "missing": "tbd"},
        ),
    ],
)
def test_doubtful_values_are_asked_about(text, cause, settled):
    with pytest.raises(ts.InputError, match=cause):
        ts.read_values(file(text), NINE)
    assert ts.read_values(file(text), NINE, **settled) == VALUES


def test_money_has_no_three_decimals():
    for text in ('node,price / 1,"$778,000" / 2,$900', "node;price / 1;778.000 € / 2;900 €"):
        assert ts.read_values(file(text), NINE) == {1: 778_000, 2: 900}


def test_a_node_has_one_value():
    with pytest.raises(ts.InputError, match="line 3: node '2' has two values"):
        ts.read_values(file("node,x / 2,1.5 / 2,2.5"), NINE)


@pytest.mark.parametrize(
    "source",
    [
        "gene,function / TP53,death / BAX,death / TP53,growth / MYC,growth / AKT1,",
        "function\tgene / death\tTP53 / death\tBAX / growth\tTP53 / growth\tMYC",
        "gene,functions / TP53,death; growth / BAX,death / MYC,growth / AKT1,NA",
        'gene,functions / TP53,"death, growth" / BAX,death / MYC,growth',
        "gene,functions / TP53,\"['death', 'growth']\" / BAX,['death'] / MYC,['growth']",
        "gene,death,growth / TP53,1,1 / BAX,1,0 / MYC,0,1 / AKT1,,",
        "note,gene,death,growth / a,TP53,TRUE,TRUE / b,BAX,TRUE,FALSE / c,MYC,FALSE,TRUE",
        "gene,label1,label2 / TP53,death,growth / BAX,death, / MYC,growth,",
        "death\thttp://x.org\tTP53\tBAX / growth\t\tTP53\tMYC",
        pd.DataFrame({"death": [1, 1, 0], "growth": [1, 0, 1]}, list(SETS)),
        pl.DataFrame({"gene": list(SETS), "functions": list(map(sorted, SETS.values()))}),
        pd.DataFrame({"gene": list(SETS), "tags": list(map(sorted, SETS.values()))}).to_parquet(),
        SETS,
    ],
    ids=range(13),
)
def test_label_sets(source):
    assert ts.read_label_sets(file(source) if isinstance(source, str) else source, GENES) == SETS


def test_no_labels_is_not_unknown_and_a_comma_in_pairs_is_part_of_the_label():
    assert ts.read_label_sets(file("node,a,b / 1,0,0 / 2,1,0"), NINE) == {1: set(), 2: {"a"}}
    found = ts.read_label_sets(file('node,term / 1,"repair, late" / 1,growth'), NINE)
    assert found == {1: {"repair, late", "growth"}}


def test_an_export_reads_back_exactly():
    sets, stream = {1: {"a", "b;c", "NA", "[A]"}, 2: set()}, io.BytesIO()
    ts.write_labels(sets, stream, format="csv")
    assert ts.read_label_sets(stream.getvalue(), NINE) == sets
    assert ts.read_label_sets(file("node,labels,seed,label / 1,a;b,1,Ann"), NINE) == {1: {"a", "b"}}
    with pytest.raises(ts.InputError, match="could be parted by"):
        ts.read_label_sets(file("node,labels,seed / 1,a;b|c,1"), NINE)


def test_gene_sets_name_many_absent_genes(here):
    (here / "sets.gmt").write_text("A, late\tna\t1\t77\t78\n")
    with pytest.warns(ts.AbsentNodesWarning, match="left out 2"):
        assert ts.read_label_sets("sets.gmt", NINE) == {1: {"A, late"}}
    with pytest.raises(ts.InputError, match="use classify_multilabel"):
        ts.read_labels("sets.gmt", NINE)


def test_what_is_in_memory_is_parsed_and_not_matched():
    G = nx.path_graph(3)
    nx.set_node_attributes(G, {0: "$1,200.50", 1: "n/a"}, "price")
    nx.set_node_attributes(G, {0: "a;b", 2: "b"}, "tags")
    graph = ts.prepare(G)
    assert values_by_node(graph, "price") == {0: 1200.5}
    assert label_sets_by_node(graph, "tags") == {0: {"a", "b"}, 2: {"b"}}
    assert label_sets_by_node(graph, [(9, 1), (9, 2)]) == {9: {1, 2}}


@pytest.mark.parametrize(
    ("labels", "function"),
    [
        ({v: v / 7 for v in range(200)}, "regress"),
        ({v: round(3 + v * 37 % 50 / 10, 1) for v in range(300)}, "regress"),
        ({0: "export;stress", 1: "export"}, "classify_multilabel"),
        ({0: ["a", "b"], 1: ["a"]}, "classify_multilabel"),
        (pd.Series(["a", "b"], [0, 0]), "classify_multilabel"),
        (pd.DataFrame({"node": [0, 0], "label": ["a", "b"]}), "classify_multilabel"),
    ],
    ids=range(6),
)
def test_what_is_no_class_points_to_its_function(labels, function):
    with pytest.raises(ts.InputError, match=f"use {function}"):
        ts.generalized_ssl(nx.path_graph(400), labels)


def pasted(text, graph, **options):
    return ts.read_labels(io.StringIO(text), graph, skip_bad_rows=True, **options)


def test_pasted_lines_are_each_taken_or_refused():
    lines = {
        "Snow, Jon, Watch": None,
        "sam tarly Night's Watch": None,
        'Sam,"a, b"': None,
        "1\twatch": "only in case",
        "2,red": "both",
        "2;blue": "both",
        "3,red,sure": "3 cells",
        "4,NA": "no class",
        "55 red": "no node is called “55”",
    }
    found = pasted("\n".join(lines), nx.path_graph(["Snow, Jon", "Sam Tarly", "Sam", 1, 2, 3, 4]))
    assert found == {"Snow, Jon": "Watch", "Sam Tarly": "Night's Watch", "Sam": "a, b"}
    assert [(n, lines[line] in why) for n, line, why in found.refused] == [
        (n, True) for n in range(4, 10)
    ]
    assert found.lines["Sam"] == 3


def test_pasted_titles_say_where_the_class_is():
    assert pasted("Id,Label,Class\n1,Ann,red", NINE) == {1: "red"}
    assert pasted("1,sure,red", NINE, class_column=3) == {1: "red"}
    assert pasted("b red", NINE, names=list("abcdefghi")) == {2: "red"}
    assert pasted("jose ng,red\n1 5,red", nx.path_graph(["José-Ng", "1.5"])) == {"José-Ng": "red"}
    assert pasted("", NINE) == {}
