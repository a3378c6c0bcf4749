"""Nothing is lost: people get their own rows and columns back, beside every kind of result."""

import datetime
import io

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import nx_treessl as ts
from nx_treessl.io.export import write_table

ROWS = (
    "zip;size;note;day;class\n"
    "007;1,5;=x;2024-01-02;a\n"
    "008;1,6;NA;2024-01-03;\n"
    ";;;;\n"
    "008;9,5;東京;2024-01-04;\n"
    "007;9,6;;2024-01-05;b\n"
).encode()
PEOPLE = b"full_name,id,age,seed\nCy Lee,2,41,x\nAnn Roy,0,30,y\nBo Ek,1,,z\n"


def written(write, content, kind="csv", **options):
    stream = io.BytesIO()
    write(content, stream, format=kind, **options)
    stream.seek(0)
    return stream


def lines(*arguments, **options):
    return written(*arguments, **options).read().decode().splitlines()


@pytest.fixture(scope="module")
def of_rows():
    table = ts.open_table(ROWS)
    graph = ts.similarity_graph(table.to_pandas()[["size"]], k=1)
    return ts.generalized_ssl(graph, table.labels())


@pytest.fixture(scope="module")
def of_people():
    graph = ts.read_graph(b"source,target\n0,1\n1,2\n", nodes=PEOPLE)
    return ts.generalized_ssl(graph, {"0": "a", "1": "a", "2": "b"})


def test_a_file_of_rows_comes_back_whole(of_rows):
    assert lines(ts.write_prediction, of_rows, table=ROWS) == [
        "zip,size,note,day,class,predicted_class,confidence,seed",
        '007,"1,5",\'=x,2024-01-02,a,a,1,true',
        '008,"1,6",NA,2024-01-03,,a,1,false',
        ",,,,,,,",
        '008,"9,5",東京,2024-01-04,,b,1,false',
        '007,"9,6",,2024-01-05,b,b,1,true',
    ]


def test_numbers_and_dates_come_back_as_such_and_codes_as_text(of_rows):
    book = openpyxl.load_workbook(written(ts.write_prediction, of_rows, "xlsx", table=ROWS))
    rows = list(book.active.values)
    assert rows[1] == ("007", 1.5, "=x", datetime.datetime(2024, 1, 2), "a", "a", 1, True)
    assert (set(rows[3]), rows[2][2], len(rows)) == ({None}, "NA", 6)
    stored = pd.read_parquet(written(ts.write_prediction, of_rows, "parquet", table=ROWS))
    np.testing.assert_array_equal(stored["size"], [1.5, 1.6, np.nan, 9.5, 9.6])
    assert stored["predicted_class"].fillna("").tolist() == ["a", "a", "", "b", "b"]


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("form", [pd.DataFrame, pl.from_pandas])
def test_a_frame_of_any_types_comes_back(kind, form):
    frame = pd.DataFrame(
        {
            "x": [1.0, 1.1, np.inf],
            "big": [2**62 + 1, 0, 1],
            "tags": [["é"], [], None],
            "when": pd.to_datetime(["2024-01-02 03:04"] * 3, utc=True),
            "wait": pd.to_timedelta([1, 2, None], "h"),
            "town": pd.Categorical(["=a", "b", None]),
        }
    )
    prediction = ts.generalized_ssl(nx.path_graph(3), {0: "a"})
    file = written(ts.write_prediction, prediction, kind, table=form(frame))
    if kind == "parquet":
        back = pd.read_parquet(file).astype({"wait": frame["wait"].dtype})  # Polars has no seconds
        same = ["x", "big", "when", "wait"]
        pd.testing.assert_frame_equal(back[same], frame[same], check_dtype=False)
    else:
        back = (pd.read_csv if kind == "csv" else pd.read_excel)(file, dtype=str)
        town = "'=a" if kind == "csv" else "=a"
        assert back.loc[0, ["big", "tags", "town"]].tolist() == [str(2**62 + 1), '["é"]', town]
    assert list(back) == [*frame, "class", "confidence", "seed"]


def test_a_node_table_comes_back_in_its_own_order(of_people):
    back = lines(ts.write_prediction, of_people, table=PEOPLE + b"Di Fay,77,5,w\n")
    assert (back[1], back[4]) == ("Cy Lee,2,41,x,b,1,true", "Di Fay,77,5,w,,,")


def test_the_name_is_carried_and_other_columns_when_asked(of_people):
    def first(**options):
        return lines(ts.write_prediction, of_people, **options)[:2]

    assert first()[1] == "0,a,1,true,Ann Roy"
    assert first(columns=False)[1] == "0,a,1,true"
    assert first(columns=["AGE"])[1].endswith(",30")
    assert first(columns=True)[0].endswith("age,original_seed")
    assert first(columns=pd.DataFrame({"id": [1, 0], "z": [5, 6]}))[1].endswith(",6")
    with pytest.raises(ts.InputError, match="columns='agee' is not one of"):
        first(columns="agee")


def test_lists_carry_names_too(of_people):
    graph = of_people.graph
    assert lines(write_table, ["2"], graph=graph)[1] == "2,Cy Lee"
    assert lines(write_table, {"1": 0.5}, graph=graph)[1] == "1,0.5,Bo Ek"
    ranking = pd.DataFrame({"p": [0.5]}, pd.Index(["=1"], name="node"))
    assert lines(write_table, ranking) == ["node,p", "'=1,0.5"]
    assert lines(write_table, ranking.reset_index(drop=True)) == ["p", "0.5"]


def test_an_export_takes_the_looks_of_a_drawing(of_people):
    looks = {"names": list("XYZ"), "colours": {"a": "#010203"}, "class_names": {"a": "A"}}
    looks["hollow"] = ["2"]
    assert lines(ts.write_prediction, of_people, **looks)[2:] == ["1,A,1,true,Y", "2,,,true,Z"]
    assert lines(ts.write_prediction, of_people, scores=True, **looks)[0].endswith("label,score_A")
    G = nx.read_graphml(written(ts.write_prediction, of_people, "graphml", **looks))
    assert {"class": "A", "label": "X", "color": "#010203"}.items() <= G.nodes["0"].items()
    assert not {"class", "confidence"} & G.nodes["2"].keys()


def test_numbers():
    G, values = nx.path_graph(20), {node: node / 2 for node in range(0, 20, 3)}
    result = ts.regress(G, values, seed=0)
    back = pd.read_csv(written(ts.write_prediction, result), index_col="node")
    pd.testing.assert_frame_equal(back, result.to_pandas(), check_index_type=False)
    assert nx.read_gexf(written(ts.write_prediction, result, "gexf")).nodes["3"]["value"] == 1.5
    assert ts.read_values(written(ts.write_labels, values), G) == values


def test_several_labels_wide_and_long():
    G, sets = nx.path_graph(12), {0: {"a", "b;c"}, 1: {"a"}, 5: set(), 10: {"d"}, 11: {"d"}}
    result = ts.classify_multilabel(G, sets, seed=0)
    wide = pd.read_csv(written(ts.write_prediction, result, scores=True))
    assert list(wide) == ["node", "labels", "seed", "score_a", "score_b;c", "score_d"]
    assert wide["labels"][0] == "a|b;c"
    long = pd.read_csv(written(ts.write_prediction, result, long=True))
    assert set(zip(long.node, long.label, strict=True)) == {(v, k) for v in G for k in result[v]}
    assert len(lines(ts.write_prediction, result, long=True, scores=True)) == 1 + 12 * 3
    assert ts.read_label_sets(written(ts.write_labels, sets), G) == sets


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("csv", {"long": True}, "several labels"),
        ("gexf", {"columns": True}, "is for tables"),
        ("csv", {"table": PEOPLE, "columns": True}, "cannot both apply"),
    ],
)
def test_an_option_that_cannot_apply(of_people, kind, options, cause):
    with pytest.raises(ts.InputError, match=cause):
        written(ts.write_prediction, of_people, kind, **options)
