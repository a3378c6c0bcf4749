"""Edge tables as people's systems export them: read right, or asked about."""

import io
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from tables import edges, named, read, workbook

import nx_treessl as ts


class Columns:
    """Makes a column for each letter of a recipe, with a row for each edge of a graph."""

    def __init__(self, G):
        self.pairs, self.rng = list(G.edges), random.Random(0)

    def frame(self, header, recipe):
        columns = [self.column(letter) for letter in recipe]
        return pd.DataFrame(zip(*columns, strict=True), columns=header and header.split(","))

    def column(self, letter):
        rng = self.rng
        cell = {
            "u": lambda row, u, v: u,
            "v": lambda row, u, v: v,
            "U": lambda row, u, v: word(u),
            "V": lambda row, u, v: word(v),
            "m": lambda row, u, v: 10**6 + v,  # the ids of another kind of node
            "M": lambda row, u, v: word(v).upper() + " Ltd",
            "a": lambda row, u, v: ["red", "green", "blue"][u % 3],  # attributes of the ends
            "b": lambda row, u, v: ["red", "green", "blue"][v % 3],
            "#": lambda row, u, v: row + 1,
            "e": lambda row, u, v: f"e{row}",
            "n": lambda *_: rng.randint(1, 3),
            "f": lambda *_: round(rng.uniform(0.1, 9), 2),
            "k": lambda *_: rng.choice(["work", "family", "school"]),
            "y": lambda *_: rng.randint(1990, 1999),
            "Y": lambda *_: rng.randint(2000, 2020),
            "d": lambda *_: f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            "s": lambda *_: rng.randint(1_500_000_000, 1_600_000_000),
            "_": lambda *_: None,
        }[letter]
        return [cell(row, u, v) for row, (u, v) in enumerate(self.pairs)]


def word(number):
    return "".join("bdfgklmnpr"[int(digit)] + "a" for digit in str(number)).title()


GRAPHS = {
    "tiny": nx.Graph([(1, 2), (1, 3), (2, 3), (3, 4), (2, 4)]),
    "karate": nx.karate_club_graph(),
    "long": nx.gnm_random_graph(4000, 12_000, seed=0),
}

# A header, a recipe for the cells, and the positions of the source and the target.
ORDINARY = [
    ("id,friend_id,since", "uvy", 0, 1),
    ("id,user_id,friend_id,created_at", "#uvd", 1, 2),
    ("user,follows", "UV", 0, 1),
    ("follower_id,followee_id,timestamp", "uvs", 0, 1),
    ("node1,node2,start,end", "UVyY", 0, 1),
    ("start,end,node_a,node_b", "yYuv", 2, 3),
    ("asker,answerer,from,to", "UVdd", 0, 1),
    ("from,to,asker,answerer", "yYUV", 2, 3),
    ("date,caller,callee", "dUV", 1, 2),
    ("when,asker,answerer,minutes", "dUVn", 1, 2),
    ("giver,taker,gifts", "UVn", 0, 1),
    ("topic,giver,taker", "kUV", 1, 2),
    ("Id,Source,Target,Label,timeset", "#uv__", 1, 2),
    ("Unnamed: 0,giver,taker,hours", "#UVf", 1, 2),
    ("edge_id,u,v,key,length", "euvnf", 1, 2),
    ("x,y", "uv", 0, 1),
    ("V1,V2,V3", "uvf", 0, 1),
    ("Column1,Column2", "UV", 0, 1),
    (":START_ID,role,:END_ID,:TYPE", "ukvk", 0, 2),
    ("~id,~from,~to,~label", "euvk", 1, 2),
    ("Person.id,Person.id.1,creationDate", "uvd", 0, 1),
    ("Vertex 1,Vertex 2,Color,Width,Relationship", "UV_nk", 0, 1),
    ("protein1,protein2,neighborhood,fusion,combined_score", "UVnnf", 0, 1),
    ("#BioGRID Interaction ID,Interactor A,Interactor B,Experimental System", "#UVk", 1, 2),
    ("subject,predicate,object", "UkV", 0, 2),
    ("head,relation,tail", "ukv", 0, 2),
    ("Timestamp,From Bank,Sender Account,Receiver Account,Amount", "dnuvf", 2, 3),
    ("step,type,amount,nameOrig,oldbalanceOrg,nameDest,isFraud", "nkfUfVn", 3, 5),
    ("txId1,txId2", "uv", 0, 1),
    ("ride_id,started_at,ended_at,start_station_name,start_station_id,end_station_name,"
     "end_station_id,start_lat,start_lng,end_lat,end_lng", "eddUuVvffff", 4, 6),
    ("Year,Month,Carrier,Origin,OriginState,Dest,DestState,Distance", "ynkUaVbf", 3, 5),
    ("date,home_team,away_team,home_score,away_score,city", "dUVnnk", 1, 2),
    ("source_type,source_id,target_type,target_id", "aubv", 1, 3),
    ("target_id,source_id", "vu", 1, 0),
    ("To,From,Subject,Date", "VUkd", 1, 0),
    ("SOURCE_SUBREDDIT,TARGET_SUBREDDIT,POST_ID,TIMESTAMP", "UVed", 0, 1),
    ("citing_paper_id,cited_paper_id", "uv", 0, 1),
    ("paper,cites", "uv", 0, 1),
    ("person,friend,person_group,friend_group", "UVab", 0, 1),
    ("Absender,Empfänger,Datum", "UVd", 0, 1),
    ("Quelle,Ziel,Anzahl", "uvn", 0, 1),
    ("userId,movieId,rating,timestamp", "umfs", 0, 1),
    ("date,shopper,sku,qty", "dUMn", 1, 2),
    ("author,paper,year", "UMy", 0, 1),
    ("user,user_name,friend,friend_name", "uUvV", 0, 2),
    ("Timestamp,Your name,Who do you go to for advice?", "dUV", 1, 2),
    ("发送者,接收者,次数", "UVn", 0, 1),
    ("gene,category", "UM", 0, 1),
    ("u,v,start,end", "uvnn", 0, 1),
    ("visitorid,event,itemid", "ukm", 0, 2),
    ("From Bank,Account,To Bank,Account.1,Amount Paid", "aUbVf", 1, 3),
    ("source_country,target_country,customer_id,counterparty_id", "abuv", 2, 3),
    (None, "uv", 0, 1),
    (None, "uvn", 0, 1),
    (None, "uvns", 0, 1),
    (None, "UVk", 0, 1),
    (None, "UkV", 0, 2),
    (None, "dUV", 1, 2),
    (None, "suv", 1, 2),
    (None, "umf", 0, 1),
    (None, "UM", 0, 1),
    (None, "uvffff", 0, 1),
]  # fmt: skip


def with_sizes(cases):
    """Long tables are only sampled, and slow to make, so every fourth case has one."""
    sizes = [("tiny", "karate", "long")[: 3 if at % 4 == 0 else 2] for at in range(len(cases))]
    return [(size, *case) for own, case in zip(sizes, cases, strict=True) for size in own]


@pytest.mark.parametrize(("size", "header", "recipe", "source", "target"), with_sizes(ORDINARY))
def test_ordinary_tables_need_no_option(size, header, recipe, source, target):
    table = Columns(GRAPHS[size]).frame(header, recipe)
    names = table.columns if header else range(1, len(recipe) + 1)
    in_file = read(table.to_csv(index=False, header=bool(header)).encode()).report
    assert (in_file.columns["source"], in_file.columns["target"]) == (
        str(names[source]),
        str(names[target]),
    )
    assert in_file.edge_records == len(table)
    in_frame = ts.prepare(table).report.columns
    assert (in_frame["source"], in_frame["target"]) == tuple(
        map(str, table.columns[[source, target]])
    )


# Tables that may be asked about, with the right reading among the choices.
IN_DOUBT = [
    ("year,giver,taker", "yuv", 1, 2),
    ("giver,taker,amount", "uvn", 0, 1),
    (",giver,taker", "#uv", 1, 2),
    ("ts,src_ip,src_port,dst_ip,dst_port,proto", "sUnVnk", 1, 3),
    ("season,team1,team2,score1,score2", "yUVnn", 1, 2),
    ("match_id,winner,loser,round", "#UVn", 1, 2),
    ("employee_id,manager_id,dept_id", "uvn", 0, 1),
    ("transaction_id,customer_id,product_id,price", "#umf", 1, 2),
    ("drug,target,action", "UMk", 0, 1),
    ("p,q,start,end", "UVnn", 0, 1),
]


@pytest.mark.parametrize("size", ["tiny", "karate"])
@pytest.mark.parametrize(("header", "recipe", "source", "target"), IN_DOUBT)
def test_a_table_is_read_right_or_the_right_reading_is_offered(
    size, header, recipe, source, target
):
    table = Columns(GRAPHS[size]).frame(header, recipe)
    right = {"source": table.columns[source], "target": table.columns[target]}
    try:
        graph = ts.prepare(table)
    except ts.InputError as error:
        offered = [choice.options for choice in error.choices[:3]]
        options = {"bipartite": False} if error.options == ("bipartite",) else right
        assert type(error) is ts.InputError and options in offered
        graph = ts.prepare(table, **options | {"bipartite": False})
    assert graph.report.columns.items() >= right.items()


DOUBTFUL = [
    ("pilot,copilot,mechanic", "UVV", "source"),
    ("person1,person2,origin,destination", "UVUV", "source"),
    ("customer,product,store", "UMk", "source"),
    ("shopper,sku,aisle", "UMk", "source"),
    ("userId,movieId,rating", "uvf", "bipartite"),
    ("user,item", "uv", "bipartite"),
    ("order_id,product_id,quantity", "uvn", "bipartite"),
    ("student,course", "uv", "bipartite"),
    ("doctor_id,patient_id,date", "uvd", "bipartite"),
    ("member,group", "uv", "bipartite"),
    (None, "UVy", "weight"),
]


@pytest.mark.parametrize(("size", "header", "recipe", "option"), with_sizes(DOUBTFUL))
def test_doubtful_tables_ask_and_are_not_taken_for_nodes(size, header, recipe, option):
    table = Columns(GRAPHS[size]).frame(header, recipe)
    for call in (
        lambda: read(table.to_csv(index=False, header=bool(header)).encode()),
        lambda: ts.prepare(table),
    ):
        with pytest.raises(ts.InputError) as raised:
            call()
        assert (raised.type, raised.value.options[0]) == (ts.InputError, option)


@pytest.mark.parametrize(
    ("header", "recipe"),
    [
        ("from_country,to_country,payer_account,beneficiary_account", "abuv"),
        ("origin,destination,customer,partner", "abUM"),
        ("source,target,customer_id,counterparty_id", "abuv"),
    ],
)
def test_attributes_of_the_ends_are_not_the_ends(header, recipe):
    table = Columns(GRAPHS["karate"]).frame(header, recipe)
    assert ts.prepare(table, bipartite=False).report.columns["source"] == table.columns[2]


def test_an_error_names_both_readings_and_the_option_settles_it():
    text = "person1,person2,origin,destination / Ann,Bo,Rome,Oslo / Bo,Cy,Oslo,Bern"
    with pytest.raises(ts.InputError, match="'person1' to 'person2' or 'origin' to 'destination'"):
        read(text)
    assert read(text, source="origin").nodes == ("Rome", "Oslo", "Bern")
    assert read(text, source=2, target=1).nodes == ("Bo", "Ann", "Cy")
    frame = pd.read_csv(io.StringIO(text.replace(" / ", "\n")))
    assert ts.prepare(frame, target="person2").nodes == ("Ann", "Bo", "Cy")


def pairs(text):
    return {tuple(sorted(pair.split("-"))): 1 for pair in text.split()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,friend_id,since / 1,2,2019 / 1,3,2020 / 2,3,2019 / 3,4,2021", "1-2 1-3 2-3 3-4"),
        ("node1,node2,start,end / a,b,1990,1995 / b,c,1992,2001 / c,a,1991,1999", "a-b b-c c-a"),
        ("start,end / 1,2 / 2,3", "1-2 2-3"),
        ("from,to,type / 2001,2002,x / 2002,2003,y", "2001-2002 2002-2003"),
        (
            "date,caller,callee / 2024-01-01,Ann,Bo / 2024-01-02,Bo,Cy / 2024-01-03,Cy,Ann",
            "Ann-Bo Bo-Cy Cy-Ann",
        ),
        ("source,target / 1,2.0 / 2,3.0 / 3,1.0", "1-2 2-3 3-1"),
        ("source,target / 007,7.0 / 7,8.0", "007-7 7-8"),
        ("source,target / 1,1.0 / 1.0,1.1", "1-1.0 1.0-1.1"),
        ("# SRC DST UNIXTS / 1 2 0 / 2 3 2800 / 3 4 9000000", "1-2 2-3 3-4"),
        ("1 2 1082040961000 / 2 3 1082040962000", "1-2 2-3"),
        ("a,b,20240131 / b,c,20231201", "a-b b-c"),
        ("a,b,2024-01-31 / b,c,2023-12-01", "a-b b-c"),
        ("source,target,note / a,b," + "x" * 200_000 + " / b,c,", "a-b b-c"),
        ('"source" "target" / "1" "a" "b" / "2" "b" "c"', "a-b b-c"),
        ("id,name,manager_id / 1,Ann, / 2,Bo,1 / 3,Cy,1 / 4,Di,2", "2-1 3-1 4-2"),
        ("EmployeeID,LastName,ReportsTo / 1,Ng,2 / 2,Li,NULL / 3,Wu,2", "1-2 3-2"),
        ("employee,boss / Ann,NULL / Bo,Ann / Cy,Ann", "Bo-Ann Cy-Ann"),
        ("source,target / 1,2 / NA,NA / 2,3", "1-2 2-3"),
    ],
    ids=lambda text: text[:40],
)
def test_small_tables(text, expected):
    assert edges(read(text)) == pairs(expected)


@pytest.mark.parametrize("G", [nx.star_graph(30), nx.path_graph(30), nx.balanced_tree(3, 3)])
@pytest.mark.parametrize("header", [None, "a,b", "child,parent", "node,neighbor"])
@pytest.mark.parametrize("recipe", ["uv", "vu", "UV", "VU"])
def test_trees_are_not_taken_for_labels(G, header, recipe):
    table = Columns(G).frame(header, recipe)
    text = table.to_csv(index=False, header=bool(header)).encode()
    assert len(read(text, header=bool(header))) == len(ts.prepare(table)) == len(G)


def people(n):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": range(1, n + 1),
            "name": map(word, range(n)),
            "age": rng.integers(1, 80, n),
            "kids": rng.integers(0, 4, n),
            "pets": rng.integers(0, 4, n),
            "city": rng.choice(["Oslo", "Rome", "Bern"], n),
            "born_in": rng.choice(["Oslo", "Rome", "Bern"], n),
            "dept_id": rng.integers(1, 5, n),
            "income": rng.uniform(1, 9, n).round(2),
            "class": rng.integers(0, 3, n),
        }
    )


ROWS = {
    **{
        f"{columns}, {n} rows": people(n)[columns.split(",")]
        for n in (40, 12_000)
        for columns in (
            "id,class",
            "name,city",
            "id,name",
            "id,age,income",
            "id,name,dept_id",
            "name,city,born_in",
            "id,kids,pets,class",
            "age,kids,pets,city,born_in,income,class",
            ",".join(people(1)),
        )
    },
    "gephi": people(9).set_axis(
        ["Id", "Label", "a", "b", "c", "d", "e", "f", "g", "modularity_class"], axis=1
    ),
    "sklearn labels": people(40)[["id", "class"]].set_axis(["node", "target"], axis=1),
    "reviews": people(40)[["name", "class"]].set_axis(["text", "label"], axis=1),
    "leads": people(40)[["id", "city", "age", "class"]].set_axis(
        ["lead_id", "source", "age", "target"], axis=1
    ),
    "partly labelled": pd.DataFrame(
        {"x": range(40), "y": [1, 9, 20, 39] * 10, "label": ["a", None] * 20}
    ),
    "points": pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=["x", "y"]),
    **{
        name: getattr(datasets, f"load_{name}")(as_frame=True).frame
        for name in ("iris", "wine", "digits", "breast_cancer", "diabetes")
    },
}


@pytest.mark.parametrize("name", ROWS)
def test_a_table_of_nodes_is_known_for_one_and_opens_as_rows(name):
    table = ROWS[name]
    for index in (False, True):
        with pytest.raises(ts.NodeTableError, match=r"looks like .* a row for each node"):
            read(table.to_csv(index=index).encode())
    with pytest.raises(ts.NodeTableError):
        ts.prepare(table)
    assert len(ts.read_table(io.BytesIO(table.to_csv(index=False).encode()))) == len(table)


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_measurements_with_no_header(name):
    with pytest.raises(ts.NodeTableError, match="measurements"):
        read(ROWS[name].to_csv(index=False, header=False).encode())


@pytest.mark.parametrize("columns", ["id,class", "id,city", "name,city"])
def test_labels_with_no_header_ask(columns):
    text = people(40)[columns.split(",")].to_csv(index=False, header=False).encode()
    with pytest.raises(ts.InputError, match="looks like labels"):
        read(text)
    assert read(text, source=1, target=2).report.edge_records == 40


@pytest.mark.parametrize(
    ("text", "cause", "option", "settled"),
    [
        ("source,target,rating / a,b,4 / b,c,-10 / c,a,2", "'rating'.*-10", {"weight": None}, 3),
        ("from,to,Sign / 1,2,1 / 2,3,-1", "'Sign'", {"weight": None}, 2),
        ("from,to,ally / 1,2,1 / 2,3,-1", "'ally'", {"weight": None}, 2),
        ("source,target,weight,sign / a,b,4,+ / b,c,1,-", "to 'weight'", {"weight": 3}, 2),
        ("uid,iid / 1,2 / 2,1 / 3,1", "two kinds", {"bipartite": True}, 3),
        ("Kunde,Artikel / 1,1 / 1,2 / 2,1", "two kinds", {"bipartite": True}, 3),
        ("a,b,c,d / 1,5,7,1 / 2,5,8,2 / 3,6,7,1 / 4,7,9,3", "square", {"format": "matrix"}, 6),
        ("1 2 0 / 2 3 2800 / 3 4 9000000", "weights or times", {"weight": None}, 3),
        ("source,target / 1,2 / 2,NA / 1,3 / 2,3", "line 3.*no target", {"missing": "NA"}, 3),
        ("source,target / a,b / a, / b,c", "line 3.*no target", {"missing": ""}, 2),
        ("a;b;c / b;d / c;d;e;f", "neighbours", {"format": "adjacency"}, 6),
        ("1 2 3 / 2 4 / 3 4 5 6 / 7", "neighbours", {"format": "adjacency"}, 6),
        ("1: 2 3 / 2: 4 / 3: 4 5 6", "neighbours", {"format": "adjacency"}, 6),
        ("Ann: Bo, Cy / Bo: Di / Cy: Di, Ed, Flo", "neighbours", {"format": "adjacency"}, 6),
        ("node,friends / a,b,c / b,d / c,d,e,f", "neighbours", {"format": "adjacency"}, 6),
        ('node,friends / a,"b, c" / b,c / c,', "a list", {"columns": {2: "list"}}, 3),
        ("id\tlinks / 1\t[2, 3] / 2\t[3] / 3\t[]", "a list", {"columns": {2: "list"}}, 3),
        ("source,target / a,b / b,NA / c,a", "line 3.*NA is a node", {"missing": ""}, 3),
        (
            "name,pal1,pal2,pal3 / a,b,c, / b,d,, / c,d,e,f",
            "neighbours",
            {"format": "adjacency"},
            6,
        ),
    ],
)
def test_a_question_names_the_option_that_settles_it(text, cause, option, settled):
    with pytest.raises(ts.InputError, match=cause) as raised:
        read(text)
    assert raised.value.options == tuple(option)
    assert read(text, **option).summary()["pairs"] == settled


def test_networkx_s_adjacency_list(here):
    G = nx.karate_club_graph()
    G.add_node(99)
    for name, options in (("club.adjlist", {}), ("club.txt", {"format": "adjacency"})):
        nx.write_adjlist(G, name)
        graph = ts.read_graph(name, **options)
        assert (len(graph), graph.summary()["pairs"], graph.directed) == (35, 78, False)
    with pytest.raises(ts.InputError, match="adjacency"):
        ts.read_graph("club.txt")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("source,target,weight / b,c,1 / a,b,0,5", "line 3 has more cells"),
        ("source,target / b,c / Ng, Zoë,b", "line 3 has more cells"),
        ("b,c,1 / b,d,2 / a,b,0,5", "line 3 has more cells"),
        ("source,target / 1.23457E+11,5 / 5,6", "rounded"),
        ("day,caller,callee,n / 2024-01-02,Ann,,1", "'callee' is empty"),
    ],
)
def test_damage_is_named(text, cause):
    with pytest.raises(ts.InputError, match=cause):
        read(text)


def test_two_kinds_of_node_stay_apart_and_keep_their_weights():
    text = "userId,movieId,weight / 1,1,5 / 1,2,3 / 2,2,4 / 3,1,1"
    frame = pd.read_csv(io.StringIO(text.replace(" / ", "\n")))
    for graph in (read(text, bipartite=True), ts.prepare(frame, bipartite=True)):
        assert len(graph) == 5
        assert named(graph.neighbors("userId 1")) == {"movieId 1": 5, "movieId 2": 3}
        assert graph.kinds == {"userId": 3, "movieId": 2}
    assert len(read(text, bipartite=False)) == 3
    assert read("user,film / Ann,Up / Bo,Up", bipartite=True).kinds == {"user": 2, "film": 1}
    neo4j = read(":START_ID(Person),:END_ID(Movie),:TYPE / 1,1,ACTED / 2,1,ACTED / 1,2,WROTE")
    assert neo4j.kinds == {"Person": 2, "Movie": 2}


def test_a_matrix_of_two_kinds():
    import scipy.sparse as sp

    graph = read(",e1,e2,e3,e4 / Ann,1,0,0,2 / Bo,0,1,1,1", bipartite=True)
    assert (len(graph), named(graph.neighbors("Ann"))) == (6, {"column e1": 1, "column e4": 2})
    matrix, stream = sp.csr_array([[1, 0, 2], [0, 0, 3]]), io.BytesIO()
    sp.save_npz(stream, matrix)
    for graph in (ts.prepare(matrix, bipartite=True), read(stream.getvalue(), bipartite=True)):
        assert (len(graph), named(graph.neighbors("column 2"))) == (5, {"row 0": 2, "row 1": 3})


TIES = [["giver", "taker"], ["Ann", "Bo"], ["Bo", "Cy"], ["Cy", "Ann"]]


@pytest.mark.parametrize(
    "notes",
    [
        [["Start", "End"], ["2024-01-01", "2024-03-01"]],
        [["Start", "End"], [9, 17], [10, 12]],
        [["From", "To"], [2019, 2021]],
        [["Field", "Meaning"], ["giver", "who gave"], ["taker", "who took"]],
    ],
)
def test_a_workbook_with_notes(notes):
    assert read(workbook(Notes=notes, Data=TIES)).nodes == ("Ann", "Bo", "Cy")


def test_a_workbook_with_two_graphs():
    other = [["source", "target"], ["a", "b"]]
    assert len(read(workbook(Old=other, Edges=TIES))) == 3
    with pytest.raises(ts.InputError, match=r"'Old' or 'New'.*sheet="):
        read(workbook(Old=other, New=TIES))


def test_parquet_with_an_integer_and_a_float_column():
    table = pd.DataFrame({"source": [1, 2, 10**15], "target": [2.0, 1e15, 1.0]})
    assert read(table.to_parquet()).nodes == ("1", "2", "1000000000000000")
    assert repr(ts.prepare(table).nodes) == "(1, 2, 1000000000000000)"


@pytest.mark.parametrize("names", [["u", "v"], ["user_id", "friend_id"]])
def test_a_pandas_index_holds_the_ends(names):
    rows = pd.DataFrame([(1, 2), (1, 2), (2, 3), (3, 1), (3, 4)], columns=names)
    counted = rows.groupby(names).size().to_frame("n")
    assert edges(read(counted.to_parquet(), weight="n")) == pairs("2-3 1-3 3-4") | {("1", "2"): 2}
    assert len(read(counted.to_parquet())) == len(ts.prepare(counted)) == 4
    assert len(read(rows[::-1].sort_values(names[1]).to_parquet())) == 4


def test_parquet_folders(here):
    table = pd.DataFrame({"source": list("abc"), "target": list("bcd"), "weight": [1.5, 2, 2]})
    table.to_parquet("parts", partition_cols=["weight"])
    (here / "parts/_temporary").mkdir()
    table.assign(source="x").to_parquet("parts/_temporary/part.parquet")
    (here / "parts/_SUCCESS").touch()
    assert edges(ts.read_graph("parts")) == {("a", "b"): 1.5, ("b", "c"): 2, ("c", "d"): 2}
