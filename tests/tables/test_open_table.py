"""The door: what a `Table` keeps, what a person can state, and questions as data."""

import io
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from tables import edges, file, labels, read, workbook

import nx_treessl as ts

ROWS = "Stock / id,price,kind / 007,1.50,a /  / 8,2,b / ,, / 9,NA, / Total,3.5,"


def test_a_table_keeps_every_row_and_cell():
    table = ts.open_table(file(ROWS))
    assert (len(table), table.names, table.has_header) == (6, ["id", "price", "kind"], True)
    assert table.head(2) == [["007", "1.50", "a"], ["", "", ""]]
    assert table.original()["price"].tolist() == ["1.50", "", "2", "", "NA", "3.5"]
    assert table.row_ids == ["007", None, "8", None, "9", None]
    assert (table.id_column(), table.labels()) == ("id", {})
    assert table.to_pandas()["price"].dropna().to_dict() == {"007": 1.5, "8": 2}


@pytest.mark.parametrize("blank", ["", ",", " "])
def test_a_blank_row_shifts_no_row_number(blank):
    table = ts.open_table(file(f"size,class / 1.5,a / {blank} / 2.5, / 3.5,b"))
    assert (table.row_ids, table.labels()) == ([0, None, 2, 3], {0: "a", 3: "b"})
    assert table.to_pandas().index.tolist() == [0, 2, 3]


def test_a_later_row_that_reads_like_a_header_loses_no_rows():
    words = "word,gloss / a,x / b,y / c,z / d,w /  / key,name / e,v"
    assert len(ts.read_table(file(words))) == 6


FRAME = pd.DataFrame({"id": [2**60 + 1, 5, 6], "size": [1.5, 2, 3], "class": [1, None, 2]})


@pytest.mark.parametrize(
    "form", [pd.DataFrame, pl.from_pandas, pa.table, pd.DataFrame.convert_dtypes]
)
def test_frames_keep_their_types(form):
    table = ts.open_table(form(FRAME))
    assert repr(table.labels()) == repr({2**60 + 1: 1, 6: 2})
    assert table.to_pandas()["size"].to_dict() == {2**60 + 1: 1.5, 5: 2, 6: 3}
    assert table.to_arrow().column_names == table.names == list(FRAME)


def test_a_frame_comes_back_with_its_index():
    frame = FRAME.drop(columns="id").sort_values("size", ascending=False)
    table = ts.open_table(frame)
    pd.testing.assert_frame_equal(table.original(), frame)
    assert (table.row_ids, table.to_arrow()[0].to_pylist()) == ([2, 1, 0], [2, 1, 0])
    assert ts.open_table(frame.set_axis(pd.Index([70, 4, 19], name="customer"))).row_ids == [
        70,
        4,
        19,
    ]


TITLES = ["The rise of cheap solar power", "Why bees dance", "A short history of bread, with maps"]


@pytest.mark.parametrize(
    "source",
    [
        TITLES,
        pd.Series(TITLES),
        pl.Series(TITLES),
        "\n".join(["title", *TITLES]).encode(),
        "\n".join(TITLES).encode(),
        pd.DataFrame({"title": TITLES}).to_csv(index=False).encode(),
        workbook(Sheet=[["title"], *([title] for title in TITLES)]),
    ],
    ids=range(7),
)
def test_texts_are_one_column(source):
    assert ts.read_table(source).iloc[:, 0].to_dict() == dict(enumerate(TITLES))


def sentences(n, lengths):
    rng, words = (
        np.random.default_rng(0),
        ["my", "the", "card", "was", "is", "not", "from", "to", "login", "2", "id", "name"],
    )
    return [" ".join(rng.choice(words, rng.choice(lengths))) for _ in range(n)]


@pytest.mark.parametrize("lengths", [[12], range(9, 15), [3], range(2, 6)])
@pytest.mark.parametrize("names", [["ticket_id", "text"], ["text", "class"], ["ticket text"]])
def test_a_space_is_not_the_separator_and_a_sentence_is_no_id(names, lengths):
    if len(names) == 1 and max(lengths) < 5:
        names = ["title"]
    texts = sentences(40, lengths)
    cells = {"ticket_id": range(100, 140), "class": ["a", "b", None, None] * 10}
    content = pd.DataFrame({n: cells.get(n, texts) for n in names}).to_csv(index=False).encode()
    with pytest.raises(ts.NodeTableError):
        read(content)
    rows = ts.read_table(content)
    assert texts in rows.T.to_numpy().tolist()
    assert rows.index.name == ("ticket_id" if "ticket_id" in names else None)


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        ("1.1 1.10 _ 1.2", {"1.1", "1.10", "1.2"}),
        ("1 2 _ 1", {"1", "2"}),
        ("1.0 _ 2.0", {"1", "2"}),
    ],
)
def test_classes_that_look_like_numbers(cells, classes):
    rows = [f"{at}.5,{cell.strip('_')}" for at, cell in enumerate(cells.split())]
    assert set(ts.open_table(file(" / ".join(["size,class", *rows]))).labels().values()) == classes


def test_two_columns_that_could_hold_the_classes_of_rows():
    text = "x,fraud,churn / 1.5,y, / 2.5,,n / 3.5,, / 4.5,,"
    with pytest.raises(ts.InputError, match="'fraud' or 'churn'"):
        ts.open_table(file(text)).class_column()
    assert ts.open_table(file(text), columns={"churn": "class"}).labels() == {1: "n"}


def test_roles_and_formats_can_be_stated():
    text = "code,who,zip,note,pay / 1,Ann,501,x,1.200 / 2,Bo,702,y,900"
    said = {"who": "id", 3: "category", "NOTE": "ignore", "pay": ("feature", "number:,")}
    rows = ts.read_table(file(text), columns=said)
    assert rows.loc["Ann"].to_dict() == {"code": 1, "zip": "501", "pay": 1200}
    assert rows.attrs["formats"] == {"zip": "category", "pay": "number:,"}
    table = ts.open_table(file(text), columns={"code": "id", "who": "name", "zip": "category"})
    graph = read("1,2", nodes=table)
    assert (graph.display_names, graph.report.formats) == (("Ann", "Bo"), {"zip": "category"})
    said = {"who": "target", "note": "source", "code": "weight", "zip": "ignore"}
    for graph in (read(text, columns=said), ts.prepare(ts.open_table(file(text), columns=said))):
        assert (graph.nodes[:2], graph.neighbors("y")) == (("x", "Ann"), {"Bo": 2})
        assert list(graph.edge_records().attributes) == ["code", "pay"]


GML = "\n".join(nx.generate_gml(nx.path_graph(2))).encode()
EDGES = "source,target,n / a,b,1"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: read(EDGES, sheet="A"), "sheet= does not apply"),
        (lambda: read(workbook(A=[["a", "b"]]), delimiter=";"), "delimiter= does not apply"),
        (lambda: read(FRAME.to_parquet(), encoding="cp1252"), "encoding= does not apply"),
        (lambda: read(FRAME.to_parquet(), header=False), "header= does not apply"),
        (lambda: read(EDGES, node_column="id"), "no table of nodes"),
        (lambda: read(GML, source="a"), "source= does not apply"),
        (lambda: read(GML, missing="NA"), "missing= does not apply"),
        (lambda: ts.read_graph(FRAME, ignore_case=True), "ignore_case= does not apply"),
        (lambda: read(GML, header=False), "header= does not apply"),
        (lambda: read("a b c", format="adjacency", weight=3), "weight= does not apply"),
        (lambda: read(EDGES, columns={"n": "class"}), "no use in a table of edges"),
        (lambda: read(EDGES, columns={"m": "weight"}), "not one of the columns"),
        (lambda: read(EDGES, columns={"n": "heavy"}), "no role .* no format"),
        (lambda: read(EDGES, columns={"n": "source"}, source=1), "only one column"),
        (lambda: read(EDGES, columns={"n": "ignore"}, weight="n"), "both ignore and weight"),
        (lambda: ts.prepare(nx.path_graph(2), columns={"n": "weight"}), "not a table"),
        (lambda: ts.read_table(file(EDGES), match_by="id"), "no graph"),
        (lambda: ts.open_table(file(EDGES), columns=["n"]), "must be a dict"),
        (lambda: ts.open_table(GML), "it is gml"),
        (lambda: ts.open_table(3), "not int"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_option_that_cannot_apply_is_an_error(call, cause):
    with pytest.raises(ts.InputError, match=cause):
        call()


TWO_SHEETS = workbook(Old=[["source", "target"], ["a", "b"]], New=[["from", "to"], ["c", "d"]])


@pytest.mark.parametrize(
    ("reader", "content"),
    [
        (read, "person1,person2,origin,destination / Ann,Bo,Rome,Oslo / Bo,Cy,Oslo,Bern"),
        (read, "userId,movieId / 1,1 / 1,2 / 2,2"),
        (read, "a,b,2019 / b,c,1998"),
        (read, "foo,bar / a,b / b,c / c,a"),
        (read, "source,target / a,b / b,NA"),
        (read, 'source,target,weight / a,b,"1,234"'),
        (read, "id,referenced_works / W1,W2|W3"),
        (read, TWO_SHEETS),
        (labels, "id,user_id,class / 1,7,a / 2,9,b / 3,4,b"),
        (labels, "node,party,gender / 1,a,f / 2,b,f"),
        (labels, "node,class / 1,EU / 2,NA"),
        (labels, "node,class / 1,Spam / 2,spam"),
    ],
    ids=range(12),
)
def test_a_question_carries_its_table_and_choices_that_settle_it(reader, content):
    with pytest.raises(ts.InputError) as raised:
        reader(content)
    error = raised.value
    assert len(error.choices) > 1
    assert len(error.table.head()[0]) == len(error.table.names)
    assert pickle.loads(pickle.dumps(error)).choices == error.choices
    assert all(reader(content, **choice.options) for choice in error.choices)


def test_sheets_are_listed_and_a_node_table_has_its_own():
    assert ts.open_table(TWO_SHEETS).sheets == ["Sheet", "Old", "New"]
    book = workbook(A=[["id", "size"], ["a", 1]], B=[["id", "size"], ["a", 2]])
    assert read(EDGES, nodes=ts.open_table(book, sheet="b")).attributes["size"] == (2, None)


@pytest.mark.parametrize(
    ("text", "n_edges"),
    [
        ("id,referenced_works / W1,W2|W3", 2),
        ("id,referenced_works / W1,W2|W3 / W4, / W2,W3", 3),
        ("From,To,Subject / a@x.org,b@x.org; c@y.org,hi / b@x.org,a@x.org,re", 3),
        ('source,target / Ann,"Bo, Cy" / Bo,Cy', 3),
        ("paper,authors / p1,Ann Lee; Bo Ng / p2,Cy Wu", 3),
        ('source,target / 1,"[2, 3]" / 2,[]', 2),
    ],
)
def test_a_list_is_never_one_node(text, n_edges):
    frame = pd.read_csv(file(text))
    for call in (lambda **said: read(text, **said), lambda **said: ts.prepare(frame, **said)):
        with pytest.raises(ts.InputError, match="a list of nodes") as raised:
            call()
        graph = call(**raised.value.choices[0].options)
        assert graph.report.edge_records == n_edges
        assert not any(mark in str(node) for node in graph for mark in ",;|[")
        assert len(set(map(str, graph))) == len(graph)


def test_typed_lists_need_no_option_and_names_may_hold_commas():
    frame = pd.DataFrame({"id": [1, 2, 4], "cites": [[2, 3], [3], []]})
    for graph in (ts.prepare(frame), ts.prepare(pl.from_pandas(frame)), read(frame.to_parquet())):
        assert (list(map(str, graph)), graph.report.edge_records) == (list("1234"), 3)
    assert len(read('source,target / "Snow, Jon","Stark, Arya" / Hodor,"Snow, Jon"')) == 3


BIOGRID = (
    "#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\t"
    "Official Symbol Interactor A\tOfficial Symbol Interactor B\tAliases\n"
    "103\t6416\t2318\tMAP2K4\tFLNC\tJNKK|MEK4\n117\t84665\t88\tMYPN\tACTN2\t-\n"
)


@pytest.mark.parametrize("mark", ["#", "# "])
def test_a_header_that_starts_with_a_hash(mark):
    content = BIOGRID.replace("#", mark).encode()
    graph = read(content, source="Official Symbol Interactor A")
    assert edges(graph) == {("FLNC", "MAP2K4"): 1, ("ACTN2", "MYPN"): 1}


def test_parquet_partitioned_by_an_id(here):
    ids = ["007", "008", "009"]
    pd.DataFrame({"source": ids, "target": np.roll(ids, 1)}).to_parquet(
        "parts", partition_cols=["source"]
    )
    assert sorted(ts.read_graph("parts")) == ids


def test_several_columns_of_ids_are_offered_as_relations():
    text = "account,device,card,amount / a1,d1,c1,5.5 / a2,d1,c2,7.5 / a3,,c2,1.5"
    for call in (
        lambda **said: read(text, **said),
        lambda **said: ts.prepare(pd.read_csv(file(text)), **said),
    ):
        with pytest.raises(
            ts.InputError, match="'account' to each of 'device' and 'card'"
        ) as raised:
            call()
        graph = call(**raised.value.choices[0].options)
        assert graph.kinds == {"account": 3, "device": 1, "card": 2}
        assert [relation.size for relation in graph.relations.values()] == [2, 3]


def test_a_table_of_nodes_adds_to_one_kind_of_several_relations():
    text, nodes = "account,device,card / a1,d1,c1 / a2,d2,c1", "device,age / d1,3 / d2,4 / d9,5"
    graph = read(text, columns=dict.fromkeys([1, 2, 3], "end"), nodes=file(nodes))
    assert graph.of_kind("device").attributes["age"] == (3, 4, 5)
    assert [relation.matrix.shape for relation in graph.relations.values()] == [(2, 3), (2, 1)]


def test_kinds_in_columns():
    text, nodes = "who,how,whom / a,paid,m / b,knows,a", "id,type / a,person / b,person / m,shop"
    graph = read(text, nodes=file(nodes), node_kind="type", edge_kind="how")
    assert (graph.kinds, len(graph.relations)) == ({"person": 2, "shop": 1}, 2)
    assert len(ts.prepare(pd.read_csv(file(text)), edge_kind="how").relations) == 2
    assert ts.read_table(file("id,age / a,3 / b,4"), graph, kind="person")["age"]["b"] == 4


def test_an_array_of_labels_beside_an_edge_table_is_by_id():
    table = pd.DataFrame({"source": [3, 2, 1], "target": [2, 1, 0]})
    assert ts.generalized_ssl(table, np.array([5, -1, -1, 7])).seeds == {0: 5, 3: 7}


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"party": ["a", "b"]}, [3, 1]),
        pd.DataFrame({"party": ["a", "b"]}, pd.Index([3, 1], name="who")),
        pd.DataFrame({"who": [3, 1], "party": ["a", "b"]}),
        pl.DataFrame({"party": ["a", "b"], "who": [3, 1]}),
    ],
    ids=range(4),
)
def test_a_frame_serves_as_labels(frame):
    assert ts.generalized_ssl(nx.path_graph(5), frame).seeds == {3: "a", 1: "b"}


def test_odd_cells_as_ends():
    pair = frozenset([1, 2]), frozenset([3])
    assert ts.prepare(pd.DataFrame([pair], columns=["source", "target"])).nodes == pair
    for frame, cause in [
        (pd.DataFrame({"source": [{"a": 1}], "target": [1]}), "cannot be the name"),
        (nx.to_pandas_adjacency(nx.path_graph(5)), "from_pandas_adjacency"),
    ]:
        with pytest.raises(ts.InputError, match=cause):
            ts.prepare(frame)


def test_an_open_text_file_is_read():
    assert len(ts.read_graph(io.StringIO("source,target\nZoë,Bo\n"))) == 2
