"""Labels and tables of nodes as people's systems export them: read right, or asked about."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from tables import NINE, file, labels, named, read, workbook, written

import nx_treessl as ts

SPAM = {1: "spam", 6: "ham", 7: "ham"}
KARATE = nx.karate_club_graph()


@pytest.mark.parametrize(
    "text",
    [
        "node,label,annotator / 1,spam,Bo / 6,ham,Cy / 7,ham,Bo",
        "id,label,checked_by / 1,spam,Bo / 6,ham,Cy / 7,ham,Bo",
        "Id,Label,Team / 1,spam,A / 6,ham,A / 7,ham,B",
        "node_id,Label,confidence,date / 1,spam,0.9,2024-01-02 / 6,ham,1,2024-01-03 / 7,ham,1,",
        "Id,Label,verdict / 1,Ann,spam / 6,Bo,ham / 7,Cy,ham",
        "Id,Label,timeset,degree,modularity_class / 1,Ann,,2,spam / 6,Bo,,3,ham / 7,Cy,,4,ham",
        "id,facebook_id,page_name,page_type / 1,900,A,spam / 6,901,B,ham / 7,902,C,ham",
        "id,node,class / 1,1,spam / 2,6,ham / 3,7,ham",
        '"","user","class" / "1",1,"spam" / "2",6,"ham" / "3",7,"ham"',
        ",class / 1,spam / 6,ham / 7,ham",
        "0,1 / 1,spam / 6,ham / 7,ham",
        "spam,1 / ham,6 / ham,7",
        "Knoten;Klasse;Datum / 1;spam;01.02.2024 / 6;ham;02.02.2024 / 7;ham;02.02.2024",
        '"node","class" / 1,"spam" / 2,NA / 6,"ham" / 7,"ham"',
        "node,class / 1,spam / 2,NULL / 3,\\N / 4,n/a / 5,nan / 6,ham / 7,ham / 8,None / 9,?",
        workbook(
            S=[["node", "class"], [1, "spam"], [2, "#N/A"], [3, "#REF!"], [6, "ham"], [7, "ham"]]
        ),
        workbook(Edges=[["source", "target"], [1, 2]], Known=[["node", "class"], *SPAM.items()]),
        pd.Series(SPAM, name="verdict").rename_axis("user").to_frame().to_parquet(),
        pd.Series(SPAM, name="class").to_frame().to_parquet(),
        pd.DataFrame({"class": SPAM}, pd.RangeIndex(1, 9, name="node")).to_parquet(),
    ],
    ids=lambda text: text[:40] if isinstance(text, str) else "binary",
)
def test_ordinary_labels_need_no_option(text):
    assert labels(text) == SPAM


@pytest.mark.parametrize("header", ["", "member,club / ", "who,side / ", "id,is_member / "])
def test_classes_that_are_numbers_are_not_taken_for_nodes(header):
    assert labels(header + "3,1 / 9,2") == {3: "1", 9: "2"}


def test_the_columns_and_the_rows_with_no_class_are_reported():
    found = labels("user,label,by / 1,spam,Bo / 2,NA,Bo / 3,,Bo / ,, / 6,ham,Cy")
    assert (found.columns, found.unlabelled) == ({"node": "user", "class": "label"}, 2)


@pytest.mark.parametrize(
    ("text", "cause", "option", "expected"),
    [
        (
            "id,user_id,class / 1,7,a / 2,9,b / 3,4,b",
            "'id' or 'user_id'",
            {"node_column": 2},
            [7, 9, 4],
        ),
        (
            "id,who,class / 1,7,a / 2,9,b / 3,4,b",
            "'id' or 'who'",
            {"node_column": "who"},
            [7, 9, 4],
        ),
        ("row_id,user,class / 1,7,a / 2,7,a / 3,4,b", "'row_id' or", {"node_column": 2}, [7, 4]),
        (
            "account,account_type,is_fraud / 1,a,0 / 2,b,1",
            "'is_fraud'",
            {"class_column": 3},
            [1, 2],
        ),
        ("by,verdict,user_id / Bo,a,1 / Cy,b,6", "'by' or 'verdict'", {"class_column": 2}, [1, 6]),
        ("node,party,gender / 1,a,f / 2,b,f", "'party' or 'gender'", {"class_column": 2}, [1, 2]),
        ("node,true_label,label / 1,a,b / 2,b,b", "'true_label' or", {"class_column": 2}, [1, 2]),
        ("id,label,team / 1,spam,A / 6,ham,A", "'label' or 'team'", {"class_column": 2}, [1, 6]),
        ("node,age,score / 1,30,0.5 / 2,40,0.7", "age", {"class_column": "age"}, [1, 2]),
        ("node,class / 1,EU / 2,NA / 3,APAC", "'NA' could be a class", {"missing": ""}, [1, 2, 3]),
        ("node,class / 1,EU / 2,NA / 3,APAC", "'NA' could be a class", {"missing": "NA"}, [1, 3]),
        ("node,class / 1,Mild / 2,None / 3,Bad", "'None' could be", {"missing": []}, [1, 2, 3]),
        ("1,0 / 2,-1 / 3,-1 / 4,-1 / 5,-1 / 6,-1 / 9,1", "'-1' could be", {"missing": -1}, [1, 9]),
        (
            "1,a / 2,unknown / 3,unknown / 4,unknown / 5,unknown / 6,unknown / 9,b",
            "'unknown' could be",
            {"missing": ["unknown"]},
            [1, 9],
        ),
    ],
)
def test_a_question_names_the_option_that_settles_it(text, cause, option, expected):
    with pytest.raises(ts.InputError, match=cause) as raised:
        labels(text)
    assert raised.value.options == tuple(option)
    assert list(labels(text, **option)) == expected


@pytest.mark.parametrize("first", ["node,class", "5,b"])
def test_more_cells_than_the_header(first):
    with pytest.raises(ts.InputError, match="line 3 has more cells"):
        labels(f"{first} / 1,a / 2,Arts, Design")


def test_names_that_look_like_ids():
    graph = read(written(nx.write_gml, nx.path_graph([1, 2, 3, 4])))
    assert labels("1,a / 4,b", graph) == {"0": "a", "3": "b"}
    assert labels("0,a / 3,b", graph) == {"0": "a", "3": "b"}
    assert labels("name,class / 1,a / 3,b", graph) == {"0": "a", "2": "b"}
    assert labels("node,class,label / 1,a,2 / 3,b,4", graph) == {"1": "a", "3": "b"}
    for text in ("1,a / 3,b", "id,class / 0,a / 4,b"):
        with pytest.raises(ts.InputError, match=r"by id, but .* by name; set match_by="):
            labels(text, graph)
    assert labels("1,a / 3,b", graph, match_by="id") == {"1": "a", "3": "b"}
    assert labels("1,a / 3,b", graph, match_by="name") == {"0": "a", "2": "b"}


def test_labels_for_one_of_two_kinds():
    graph = read("userId,movieId / 1,1 / 1,2 / 2,2 / 3,1", bipartite=True)
    assert named(labels("movie_id,genre / 1,a / 2,b", graph)) == {
        "movieId 1": "a",
        "movieId 2": "b",
    }
    assert named(labels("userId 1,a / movieId 1,b", graph)) == {"userId 1": "a", "movieId 1": "b"}
    with pytest.raises(ts.InputError, match="match_by= to 'userId' or 'movieId'"):
        labels("1,a / 2,b", graph)
    assert labels("1,a / 2,b", graph, kind="userId") == {"1": "a", "2": "b"}
    joined = read(
        "u,m / 1,1 / 1,2", bipartite=True, nodes=file("m,year / 2,1999 / 1,2001 / 9,2003")
    )
    assert joined.of_kind("m").attributes["year"] == (2001, 1999, 2003)


COUNTIES = "source,target / 01001,01003 / 01003,12001 / 12001,12003 / 12003,12005 / 12005,12007"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("fips,side / 1001,a / 1003,b", "'1001' where the graph has '01001'"),
        ("fips,side / 1001,a / 12001,b / 12003,a / 12005,b", "'1001' where the graph has '01001'"),
        ("id,side / Ann,a / Bo,b", "it has 'Ann', 'Bo', and the graph has '01001'"),
    ],
)
def test_ids_that_miss_are_shown(table, cause):
    with pytest.raises(ts.InputError, match=cause):
        read(COUNTIES, nodes=file(table))
    with pytest.raises(ts.InputError, match=cause):
        labels(table, read(COUNTIES))


def test_a_node_table_for_another_graph_asks():
    table = "id,side / 12001,a / 7,b / 8,a / 9,b"
    with pytest.raises(ts.InputError, match=r"1 of the 4 .*'7'.*'01001'.*node_column="):
        read(COUNTIES, nodes=file(table))
    assert len(read(COUNTIES, nodes=file(table), node_column="id")) == 9


@pytest.mark.parametrize(
    "table",
    [
        "id,name,side / 1,Ann,x / 2,Bo,y",
        "id,name,side / 7,Ann,x / 8,Bo,y",
        ",side,person / 0,x,Ann / 1,y,Bo",
        "Ann,x / Bo,y",
        "who;side / ann ;x / BO;y / ;",
    ],
)
def test_a_node_table_is_joined_by_the_column_that_matches(table):
    graph = read("Ann,Bo / Bo,Cy", nodes=file(table))
    assert (graph.nodes, graph.attributes.get("side", graph.attributes.get("2"))) == (
        ("Ann", "Bo", "Cy"),
        ("x", "y", None),
    )


def test_a_node_table_joins_a_saved_graph():
    saved = written(ts.save_graph, nx.path_graph(3, nx.DiGraph))
    graph = read(saved, nodes=file("node,size / 0,1.5 / 2,2 / 9,3"))
    assert (graph.nodes, graph.attributes["size"]) == ((0, 1, 2, "9"), (1.5, None, 2, 3))
    assert list(graph.to_networkx().edges) == [(0, 1), (1, 2)]


ROWS = (
    "id,age,rate,zip,phone,jobs,pay,member,region,note,note / "
    '007,41,5.1,01001,+4712,"1,234,567",$5,TRUE,NA,NA,a / '
    '8,NA,,12001,+4713," 25,966 ",$6,FALSE,EU,fine,b'
)


def test_a_node_table_s_numbers_are_numbers_and_its_codes_stay_text():
    assert dict(read("007,8", nodes=file(ROWS)).attributes) == {
        "age": (41, None),
        "rate": (5.1, None),
        "zip": ("01001", "12001"),
        "phone": ("+4712", "+4713"),
        "jobs": (1234567, 25966),
        "pay": ("$5", "$6"),
        "member": (True, False),
        "region": ("NA", "EU"),
        "note": (None, "fine"),
        "note 11": ("a", "b"),
    }


def test_rows_with_no_graph():
    table = ts.read_table(file(ROWS))
    assert (table.index.tolist(), table.index.name) == (["007", "8"], "id")
    assert table.select_dtypes("number").columns.tolist() == ["age", "rate", "jobs"]
    assert table.isna().sum().to_dict().items() >= {"age": 1, "note": 1, "region": 0}.items()
    plain = ts.read_table(file("Länge;Breite / 1,5;2 / ; / 2,5;3"))
    assert (plain.index.tolist(), plain.to_numpy().tolist()) == ([0, 2], [[1.5, 2], [2.5, 3]])
    assert ts.read_table(file("a,b / 5,x / 3,y"), node_column="b").index.tolist() == ["x", "y"]
    with pytest.raises(ts.InputError, match="line 3 lists node '5' a second time"):
        ts.read_table(file("a,b / 5,x / 5,y"), node_column="a")


def test_rows_below_two_headers_and_above_a_total():
    rows = "id,age,pay / Bo,4,1.5 / Cy,7,2 / Total,"
    assert ts.read_table(file(f"Who,,Money / {rows}11,3.5"))["age"].to_dict() == {"Bo": 4, "Cy": 7}
    assert len(ts.read_table(file(f"{rows}99,1"))) == 3
    with pytest.raises(ts.InputError, match="line 2 has no id in 'id'"):
        ts.read_table(file("id,age / ,years / Bo,4"))


def test_rows_matched_to_a_graph():
    table = ts.read_table(file("size,user / 1.5,3 / 2.5,1 / 3.5,77"), NINE)
    assert table["size"].to_dict() == {3: 1.5, 1: 2.5}


def test_rows_from_parquet_keep_their_types():
    frame = pd.DataFrame({"code": ["1", "2"], "x": [0.5, np.nan]}, pd.Index(["a", "b"], name="id"))
    pd.testing.assert_frame_equal(ts.read_table(io.BytesIO(frame.to_parquet())), frame)


def with_attribute(values):
    G = nx.path_graph(len(values))
    nx.set_node_attributes(G, dict(enumerate(values)), "tag")
    return G


def test_an_attribute_is_tidied_as_a_file_is():
    G = with_attribute(["NN", "NN ", "", " ", "N/A", None, "verb"])
    assert ts.generalized_ssl(G, "tag").seeds == {0: "NN", 1: "NN", 6: "verb"}
    for values, cause in [(["Spam", "spam"], "letter case"), (["EU", "NA"], "could be a class")]:
        with pytest.raises(ts.InputError, match=f"attribute 'tag'.*{cause}") as raised:
            ts.generalized_ssl(with_attribute(values), "tag")
        assert not raised.value.options


@pytest.mark.parametrize("form", [pd.Series, lambda y: dict(enumerate(y)), lambda y: "tag"])
@pytest.mark.parametrize("ends", [(0, 1), (0.0, 1.0), ("a", "b")])
def test_minus_one_for_unlabelled_is_not_taken_for_a_class(form, ends):
    y = [ends[0], *[-1] * 32, ends[1]]
    with pytest.raises(ts.InputError, match="-1 could be a class, or could mark"):
        ts.classify(with_attribute(y), form(y))


def test_minus_one_as_a_class_and_in_an_array():
    assert ts.classify(KARATE, {0: -1, 33: 1}).classes == (-1, 1)
    assert ts.classify(KARATE, pd.Series({0: -1, 5: 0, 33: 1})).classes == (-1, 0, 1)
    y = [0, *[-1] * 32, 1]
    for form in (y, np.array(y, np.int8)):
        assert ts.classify(nx.relabel_nodes(KARATE, str), form).seeds == {"0": 0, "33": 1}
    for bad, cause in [(y[1:], "34 integers"), (np.array(y, float), "float64"), ([-2] * 34, "-2")]:
        with pytest.raises(ts.InputError, match=cause):
            ts.classify(KARATE, bad)


RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    "values",
    [
        RNG.random(200).round(3).tolist(),
        RNG.random(30).tolist(),
        RNG.uniform(2, 15, 900).round(1).tolist(),
        RNG.integers(20_000, 90_000, 200).tolist(),
        [f"user {at}" for at in range(900)],
        ["export;stress", "export", "growth"],
        ["a|b", "b|c"],
        ["a, b", "a", "b"],
        ["['a', 'b']", "['c']"],
    ],
    ids=range(9),
)
def test_values_and_lists_are_not_classes(values):
    G, given = nx.path_graph(1000), dict(enumerate(values))
    with pytest.raises(ts.InputError, match="each node takes one class"):
        ts.generalized_ssl(G, given)
    with pytest.raises(ts.InputError, match="each node takes one class"):
        labels(pd.Series(given, name="class").to_csv().encode(), G)


@pytest.mark.parametrize(
    "values",
    [
        range(200),
        [f"group {at}" for at in range(200)],
        [0.5, 1.5, 2.5],
        ["Portland, OR", "Salem, OR", "Portland"],
        ["Bacteria;Bacillota", "Bacteria;Chlamydiota"],
    ],
    ids=range(5),
)
def test_one_label_for_each_class_is_normal(values):
    prediction = ts.generalized_ssl(nx.path_graph(1000), dict(enumerate(values)))
    assert len(prediction.classes) == len(values)
