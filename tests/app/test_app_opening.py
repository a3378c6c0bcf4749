"""Saying how a table is read, replacing one, and taking away what the screen shows."""

import io
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from app_model import attempt, downloaded, labels, opened, paint, run_script, saved

from nx_treessl.app.model import commands, exports, importing, seeding
from nx_treessl.app.model.commands import Node
from nx_treessl.app.model.session import Session
from nx_treessl.app.model.uploads import File

pytestmark = pytest.mark.usefixtures("home", "here")

PATH = "source,target\na,b\nb,c\nc,d\nd,e\n"


def workbook(**sheets):
    pytest.importorskip("openpyxl")
    with pd.ExcelWriter(stream := io.BytesIO()) as writer:
        for name, columns in sheets.items():
            pd.DataFrame(columns).to_excel(writer, sheet_name=name, index=False)
    return File("book.xlsx", stream.getvalue())


def edit(session):
    importing.edit(session, 0)
    return session.draft


def test_ends_that_are_chosen_turn_rows_into_edges():
    text = "id,boss,age\n" + "".join(f"e{v},e{v // 3},{20 + v}\n" for v in range(1, 30))
    session = opened(text, format="rows")
    draft = edit(session)
    assert (draft.preview().titles, draft.preview().rows[0]) == (
        ["id", "boss", "age"],
        ["e1", "e0", "21"],
    )
    for title, role in [("age", "source"), ("id", "source"), ("boss", "target")]:
        draft.set_role(title, role)
    importing.read_draft(session, {})
    assert set(session.analyse().graph.neighbors("e1")) == {"e0", "e3", "e4", "e5"}
    assert (session.draft, session.analyse().dataset.rows) == (None, None)


def test_a_question_s_choices_each_settle_it():
    session, file = Session(), File("ratings.csv", b"userId,movieId\n1,1\n1,2\n2,2\n3,1\n")
    sizes = set()
    for at in range(2):
        assert attempt(session, importing.open_file, file, {})
        importing.read_draft(session, session.draft.choices[at].options)
        sizes.add(len(session.analyse().graph))
    assert sizes == {3, 5}


def test_columns_can_be_given_their_kinds_of_node():
    session = opened("payer,payee,place\na,b,x\nb,c,y\nc,a,x\n", source="payer", target="payee")
    draft = edit(session)
    for title, kind in [("payer", "person"), ("payee", "person"), ("place", "place")]:
        draft.set_role(title, f"kind:{kind}")
    importing.read_draft(session, {})
    assert session.analyse().graph.kinds == {"person": 3, "place": 2}


def test_a_node_table_s_sheets_are_listed_and_one_is_chosen():
    session, ids = opened(PATH), list("abcde")
    book = workbook(Old={"id": ids, "age": range(5)}, New={"id": ids, "size": range(5)})
    if not attempt(session, importing.add_table, book, "nodes"):
        importing.edit(session, 1)
    assert list(session.draft.preview().sheets) == ["Old", "New"]
    importing.read_draft(session, {"sheet": "New"})
    assert list(session.analyse().dataset.columns) == ["size"]
    assert session.analyse().dataset.summary["matched"].startswith("5 of 5")


def test_rows_learn_from_y_and_come_back_with_all_their_columns():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(40, 2)).round(2), columns=["x", "y"])
    rows["y"] += np.arange(40) // 20 * 10
    rows["sort"] = [("low", "high")[v // 20] if v % 5 == 0 else None for v in range(40)]
    session = opened(rows.to_csv(index=False))
    assert session.analyse().features == ["x", "y"]
    seeding.take_column(session, "sort", {})
    exported = downloaded(session, exports.result, "csv", False)
    assert exported["y"].tolist() == pytest.approx(rows["y"].tolist())
    assert exported["class"].tolist() == ["low"] * 20 + ["high"] * 20
    assert {"x", "y"} <= set(downloaded(session, exports.review_list).columns)
    run_script(session)
    assert pd.read_csv("classes.csv", index_col=0)["class"].equals(exported["class"])


def test_a_replaced_node_table_keeps_the_ticks_and_its_labels_follow():
    def table(*teams):
        rows = (
            f"{node},{at},{team}\n"
            for at, (node, team) in enumerate(zip("abcde", teams, strict=True))
        )
        return File("people.csv", f"id,age,team\n{''.join(rows)}".encode())

    session = opened(PATH)
    importing.add_table(session, table("x", "x", "x", "y", ""), "nodes")
    seeding.learn_from(session, ["age"])
    seeding.take_column(session, "team", {})
    session.do(commands.label_as, [Node("b", "b")], "mine")
    session.do(commands.rename_class, session.analyse().work.class_ids["y"], "why")
    before = labels(session)
    importing.add_table(session, table("y", "y", "", "y", "x"), "nodes")
    assert labels(session) == {"a": "why", "b": "mine", "d": "why", "e": "x"}
    assert (session.analyse().features, len(session.analyse().work.reading["uploads"])) == (
        ["age"],
        2,
    )
    session.undo()
    assert labels(session) == before


def test_a_reader_s_warning_is_kept_for_the_page(recwarn):
    session = opened(PATH)
    table = File("people.csv", b"id,age\na,1\nb,2\nc,3\nd,4\ne,5\nstranger,6\n")
    importing.add_table(session, table, "nodes")
    analysis = session.analyse()
    told = [*analysis.work.reading["warnings"], analysis.dataset.summary["matched"]]
    assert any("5 of 6" in text for text in told)
    assert not [warning for warning in recwarn if issubclass(warning.category, UserWarning)]


def test_a_file_s_work_is_resumed_and_follows_the_file(here):
    def visit():
        importing.open_path(session := Session(), here / "ties.csv")
        return session

    saved("ties.csv", PATH)
    seeding.paste(first := visit(), "a,x")
    assert (visit().token, len(visit().analyse().work.undo)) == (first.token, 1)
    saved("ties.csv", f"{PATH}e,f\n")
    assert (labels(visit()), len(first.analyse().graph)) == ({"a": "x"}, 6)


def test_seeds_stay_with_their_rows_when_a_file_without_ids_changes(here):
    def visit(*widths):
        saved("rows.csv", "width,height\n" + "".join(f"{k},{k % 3}.5\n" for k in widths))
        importing.open_path(session := Session(), here / "rows.csv")
        return session

    seeding.paste(visit(17, 4, 52, 33, 8, 61), "0,a\n2,b\n3,c")
    analysis = visit(9, 52, 4, 17, 61, 8).analyse()
    widths = analysis.dataset.columns["width"]
    assert {widths[at]: name for at, name in analysis.seeds.items()} == {17: "a", 52: "b"}


def test_rows_are_never_joined_by_a_column_that_labels_came_from():
    session = opened(PATH)
    table = "id,size,team\na,1.5,x\nb,2.5,x\nc,3.5,x\nd,8.5,y\ne,9.5,y\n"
    importing.add_table(session, File("people.csv", table.encode()), "nodes")
    seeding.take_column(session, "team", {})
    importing.remove_table(session, session.analyse().work.reading["uploads"][0]["file"])
    assert (list(session.analyse().graph.attributes), len(labels(session))) == (["size"], 5)


def test_communities_are_exported_as_they_are_drawn():
    G = nx.disjoint_union_all([nx.ring_of_cliques(4, 60), *[nx.path_graph(2)] * 30])
    session = opened(nx.to_pandas_edgelist(G).to_csv(index=False))
    shown = paint(session)
    drawn = [shown["classes"][k] if k else "" for k in shown["classOf"]]
    assert downloaded(session, exports.result, "csv", False)["class"].fillna("").tolist() == drawn
    run_script(session)
    assert pd.read_csv("communities.csv")["class"].fillna("").tolist() == drawn


def test_a_graph_file_has_the_canvas_s_names_and_colours():
    session = opened(PATH)
    names = "id,full_name\n" + "".join(f"{node},Dr {node.upper()}\n" for node in "abcde")
    importing.add_table(session, saved("people.csv", names), "nodes")
    for line in ("Dr A,zed", "e,alpha"):  # not in the order in which they sort
        seeding.paste(session, line)
    exports.result(session, "gexf", False)
    node = nx.read_gexf(io.BytesIO(session.downloads.popitem()[1].data)).nodes["a"]
    colour = "#{r:02x}{g:02x}{b:02x}".format(**node["viz"]["color"])
    assert (node["label"], colour) == ("Dr A", session.analyse().work.colours["zed"])
    exported = downloaded(session, exports.result, "csv", False)
    run_script(session)
    assert pd.read_csv(Path("classes.csv"), index_col=0)["label"].equals(exported["label"])
