"""`from_tables`: from people's tables to kinds and relations."""

import io

import numpy as np
import pandas as pd
import pytest

import nx_treessl as ts


def csv(text):
    return io.BytesIO(text.replace(" / ", "\n").encode())


def frame(text):
    return pd.read_csv(csv(text))


def ends(graph):
    return {name: (r.source, r.target, r.size) for name, r in graph.relations.items()}


@pytest.mark.parametrize("first", [csv, frame])
@pytest.mark.parametrize("second", [csv, frame])
def test_files_and_frames_meet_by_id(first, second):
    graph = ts.from_tables(
        {
            "used": first("account,device / 2,007 / 1,x / 1,x"),
            "paid": second("AccountID,merchant,weight / 1,1,2.5 / 3,1,4 / 3,2,0"),
        },
        nodes={"account": second("age,account_id / 30,3 / 40,9 / 10,1")},
    )
    assert graph.kinds == {"account": 4, "device": 2, "merchant": 2}
    assert graph.neighbors(("account", 1)) == {("device", "x"): 2, ("merchant", 1): 2.5}
    assert graph.neighbors(("device", "007")) == {("account", 2): 1}
    assert list(graph.of_kind("account").attributes["age"]) == [10, None, 30, 40]


@pytest.mark.parametrize("table", [csv, frame])
def test_the_first_column_of_ids_is_linked_to_each_other(table):
    rows = "id,account,device,card,amount,when / 1,1,5,8,20,2024-01-02 / 2,2,5,,35,2024-01-03"
    graph = ts.from_tables({"log": table(rows)})
    assert ends(graph) == {
        "log (device)": ("account", "device", 2),
        "log (card)": ("account", "card", 1),
    }
    assert graph.of_kind("card").nodes == (8,)


@pytest.mark.parametrize(
    ("header", "kind"),
    [("source,target", "node"), ("gene1,gene2", "gene"), ("from_user_id,to_user_id", "user")],
)
def test_two_ends_of_one_kind_keep_their_direction(header, kind):
    links = {"one way": csv(f"{header} / a,b / b,c"), "both": csv(f"{header} / a,c / c,a")}
    graph = ts.from_tables(links)
    assert ends(graph) == {"one way": (kind, kind, 2), "both": (kind, kind, 1)}
    assert [relation.directed for relation in graph.relations.values()] == [True, False]
    assert graph.neighbors("a") == {(kind, "b"): 1, (kind, "c"): 1}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("txn,to_account,from_account / 9,1,2", {"t": ("account", "account", 1)}),
        (
            "account,device1,device2 / 1,a,b",
            {f"t (device{n})": ("account", "device", 1) for n in "12"},
        ),
    ],
)
def test_two_of_several_columns_may_be_of_one_kind(rows, expected):
    assert ends(ts.from_tables({"t": frame(rows)})) == expected


def test_kinds_may_be_stated_and_files_name_their_relations(tmp_path):
    (tmp_path / "logins.csv").write_text("account,device\n1,1\n2,1\n")
    (tmp_path / "sent.csv").write_text("payer,payee\n1,2\n")
    sent = tmp_path / "sent.csv", {"payer": "account", "payee": "account"}
    graph = ts.from_tables([tmp_path / "logins.csv", sent], directed=False)
    assert ends(graph) == {"logins": ("account", "device", 2), "sent": ("account", "account", 1)}
    assert not graph.relations["sent"].directed


def test_a_table_of_nodes_may_have_its_ids_as_its_index():
    people = pd.DataFrame({"name": ["Bo", "Ada"], "age": [7, 41]}, ["b", "a"])
    graph = ts.from_tables({"has": frame("user,film / a,x / b,x")}, {"user": people})
    users = graph.of_kind("user")
    assert (users.nodes, users.display_names) == (("a", "b"), ("Ada", "Bo"))


def test_the_order_of_rows_changes_nothing():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(30, size=(200, 2)), columns=["user", "film"])
    first, second = (ts.from_tables({"saw": table}) for table in (rows, rows[::-1]))
    assert first.nodes == second.nodes and (first.to_scipy() != second.to_scipy()).nnz == 0


def test_files_meet_however_they_write_whole_numbers():
    used = csv("account,device,bank / 1.0,a,ours / ,b,ours / 2.0,b,ours")
    graph = ts.from_tables({"used": used, "paid": csv("account,shop / 1,x / 2,x")})
    assert graph.kinds == {"account": 2, "device": 2, "shop": 1}
    with pytest.raises(ts.InputError, match="never meet"):
        ts.from_tables([csv("account,shop / 1,x / 2,x"), csv("account,device / A1,a / A2,a")])


USED = "account,device / 1,a / 2,b"


@pytest.mark.parametrize(
    ("links", "nodes", "message"),
    [
        ({"paid": frame("account,shop / 1,x").astype(str)}, None, "numbers in 'account' of 'used'"),
        ({"paid": csv("account,shop / 1,x / A2,y")}, None, "such as 'A2', so they would never"),
        ({"paid": frame("account,shop,weight / 1,x,-2")}, None, r"edge \(1, 'x'\) has weight -2"),
        ({"sent": frame("from,to / 1,2")}, None, "do not say what kind"),
        ({"paid": frame("account,shop / 1, / 2,")}, None, "no row has both"),
        ({}, {"account": csv("account,age / 1,2 / n/a,3")}, "stands for no id"),
        ({"owns": frame("id,device / 1,a")}, None, "do not say what kind"),
        ({"sent": (frame("a,b / 1,2"), {"a": "account", "c": "x"})}, None, "'c' is not one of"),
        ({}, {"acount": frame("acount,age / 1,2")}, "'acount', which no table of links has"),
        ({}, {"account": frame("account,age / 7,2 / 8,3")}, "it has 7, and they have 1"),
        ({}, {"account": frame("account,age / 1,2 / 1,3")}, "a second time"),
    ],
)
def test_bad_tables_get_a_clear_error(links, nodes, message):
    with pytest.raises(ts.InputError, match=message):
        ts.from_tables({"used": frame(USED), **links}, nodes)
