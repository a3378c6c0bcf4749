"""Several tables, numbers, several labels and texts by meaning, in the app's model."""

import numpy as np
import pandas as pd
import pytest
from app_model import attempt, downloaded, labels, opened, paint, run_script, saved

import nx_treessl as ts
from nx_treessl.app.model import commands, exports, importing, meaning, seeding
from nx_treessl.app.model.card import card_data
from nx_treessl.app.model.memo import Memo
from nx_treessl.app.model.session import Session

pytestmark = [pytest.mark.usefixtures("home", "here"), pytest.mark.slow]

PATH = "source,target\n" + "".join(f"n{v},n{v + 1}\n" for v in range(29))
LOGINS = "account,device\n" + "".join(f"{v},d{v // 10}\n{v},e{v // 5}\n" for v in range(30))
PAYMENTS = "account,shop\n" + "".join(f"{v},{v % 4}\n" for v in range(30))


def on(session, name):
    """Select a node, and give what an event about it starts with."""
    analysis = session.show()
    target = analysis.dataset.key, [analysis.names.position_of[name]]
    session.select(*target)
    return target


def card(session):
    return card_data(session, session.show())


def test_tables_are_added_one_by_one_and_the_seeds_stay_with_their_nodes():
    session = opened(LOGINS, "logins.csv", bipartite=False)
    seeding.paste(session, "0,a\n1,a\n11,b\n12,b")
    importing.add_table(session, saved("payments.csv", PAYMENTS), "links")
    ages = "account,age\n" + "".join(f"{v},{20 + v % 7}\n" for v in range(30))
    importing.add_table(session, saved("people.csv", ages), "nodes")
    seeding.learn_from(session, ["age"])
    analysis = session.analyse()
    assert analysis.graph.kinds == {"account": 30, "device": 9, "shop": 4}
    assert analysis.work.reading["matched"][0].startswith("people.csv: 30 of 30 rows")
    assert analysis.labels == {0: "a", 1: "a", 11: "b", 12: "b"}
    assert set(analysis.prediction.method["relations"]) == {"logins", "payments"}
    shown = paint(session)
    assert sum(shown["counts"]) == 30
    assert {k["name"]: k["count"] for k in shown["otherKinds"]} == {"device": 9, "shop": 4}
    assert run_script(session)["prediction"] == analysis.prediction
    assert len(downloaded(session, exports.result, "csv", False)) == 30
    assert "kind “account”" in attempt(session, Session.label_as, *on(session, "shop 1"), "a")

    session.choose_kind("shop")
    session.label_as(*on(session, "shop 1"), "big")
    assert session.analyse().labels == {1: "big"}
    for _ in range(5):
        session.undo()
    assert labels(session) == {"0": "a", "1": "a", "11": "b", "12": "b"}


def test_each_kind_in_one_table_can_have_a_node_table_though_their_ids_are_alike():
    seen = "".join(f"{user},{user // 5 * 2 + k}\n" for user in range(20) for k in range(3))
    session = opened(f"user,film\n{seen}", bipartite=True)
    for name, title in [("films.csv", "year"), ("users.csv", "age")]:
        rows = "".join(f"{v},{30 + v * v % 7}\n" for v in range(9))
        importing.add_table(session, saved(name, f"id,{title}\n{rows}"), "nodes")
    seeding.learn_from(session, ["year", "age"])
    graph = session.analyse().graph
    assert [list(graph.of_kind(kind).attributes) for kind in ("film", "user")] == [
        ["year"],
        ["age"],
    ]
    assert sum(paint(session)["counts"]) == 20
    seeding.paste(session, "0,fan")
    assert paint(session)["shading"]["counts"][0] == 0
    assert list(run_script(session)["likeness"]) == list(session.analyse().likeness("fan"))


def test_tables_with_one_row_for_each_account_can_be_links():
    session = opened(
        "account,device\n" + "".join(f"a{v},d{v // 5}\n" for v in range(40)), format="rows"
    )
    seeding.paste(session, "a0,x")
    shops = "account,shop\n" + "".join(f"a{v},s{v // 8}\n" for v in range(40))
    importing.add_table(session, saved("paid.csv", shops), "links")
    assert session.analyse().graph.kinds == {"account": 40, "shop": 5}
    importing.edit(session, 0)
    for title in ("account", "device"):
        session.draft.set_role(title, f"kind:{title}")
    importing.read_draft(session, {})
    analysis = session.analyse()
    assert (analysis.graph.kinds["device"], analysis.labels) == (8, {"a0": "x"})


def test_tables_can_be_removed_until_only_the_node_table_is_left():
    session = opened(LOGINS, "logins.csv", bipartite=False)
    importing.add_table(session, saved("payments.csv", PAYMENTS), "links")
    ages = "account,age\n" + "".join(f"{v},{20 + v % 7}.5\n" for v in range(30))
    importing.add_table(session, saved("people.csv", ages), "nodes")
    for at, size in [(1, 39), (0, 30)]:
        importing.remove_table(session, session.analyse().work.reading["uploads"][at]["file"])
        assert (len(session.analyse().graph), session.analyse().graph.kinds) == (size, {})
        assert "age" in session.analyse().dataset.columns


def test_rows_become_the_node_table_of_links_that_are_added():
    rows = "id,size,team\n" + "".join(
        f"n{v},{v}.5,{'ab'[v // 15] * (v % 5 == 0)}\n" for v in range(30)
    )
    session = opened(rows)
    seeding.take_column(session, "team", {})
    importing.add_table(session, saved("ties.csv", PATH), "links")
    analysis = session.analyse()
    assert (analysis.dataset.summary["pairs"], analysis.features) == (29, ["size"])
    assert (analysis.prediction["n2"], analysis.prediction["n28"]) == ("a", "b")


def test_values_are_pasted_typed_and_taken_from_a_column():
    session = opened(PATH)
    seeding.paste(session, "n0,low")
    session.do(commands.choose_job, "numbers")
    assert "shading" not in paint(session)
    session.label_as(*on(session, "n0"), "0")
    assert "plain number" in attempt(session, Session.label_as, *on(session, "n9"), "1,200")
    seeding.paste(session, "n9,9.5\nn20,20")
    seeding.paste(session, "n9,1\nn10,much")
    assert [line.number for line in session.refused_lines] == [1, 2]
    table = "id,depth\n" + "".join(f"n{v},{v + 0.5 if v % 7 == 1 else ''}\n" for v in range(30))
    importing.add_table(session, saved("depths.csv", table), "nodes")
    seeding.take_column(session, "depth", {})
    analysis = session.analyse()
    assert (analysis.labels["n0"], analysis.labels["n8"], len(analysis.labels)) == (0, 8.5, 8)
    assert analysis.prediction["n12"] == pytest.approx(12, abs=3)
    on(session, "n12")
    assert "likely" in card(session)["verdict"]["text"]
    for view, title in [("Values", "Value"), ("Uncertainty", "Width of the 90% interval")]:
        assert paint(session, view=view)["shading"]["title"] == title
    exported = downloaded(session, exports.result, "csv", False)
    run_script(session)
    pd.testing.assert_frame_equal(
        pd.read_csv("predicted values.csv", index_col=0), exported, atol=0.01
    )
    session.do(commands.choose_job, "classes")
    assert session.analyse().labels == {"n0": "low"}


def test_a_label_is_added_to_a_node_and_removed_from_it():
    session = opened(PATH)
    seeding.paste(session, "n0,red\nn29,blue")
    session.do(commands.choose_job, "labels")
    seeding.paste(session, "node,label\nn2,red\nn2,round\nn27,blue\nn27,round")
    work = session.analyse().work
    session.walk()
    node = card(session)["title"]
    target = session.analyse().dataset.key, session.screen.selection
    for key in (work.class_keys[work.class_ids[name]] for name in ("red", "round", "red")):
        session.label_by_key(*target, key)
    session.label_as(*target, "new")
    assert (card(session)["title"], session.analyse().labels[node]) == (node, {"round", "new"})
    assert len(card(session)["given"]) == 2
    session.do(
        commands.merge_classes, session.analyse().work.class_ids["new"], work.class_ids["round"]
    )
    session.give_no_labels(*on(session, "n10"))
    analysis = session.analyse()
    assert (analysis.labels[node], analysis.labels["n10"]) == ({"round"}, set())
    session.screen.choices["sought"] = work.class_ids["red"]
    assert paint(session)["shading"]["title"] == "Probability of “red”"
    assert list(downloaded(session, exports.review_list).index) == list(
        analysis.review_list("red").index
    )
    assert run_script(session)["prediction"] == analysis.prediction


@pytest.mark.parametrize("as_rows", [False, True])
def test_texts_are_embedded_only_once_the_switch_is_on(monkeypatch, as_rows):
    asked = []

    def embed(texts):
        asked.append(texts := list(texts))
        side = np.array([[int(text.split()[-1]) % 2] for text in texts])
        return side + np.random.default_rng(0).normal(0, 0.05, (len(texts), 8))

    monkeypatch.setattr(ts, "embed_text", embed, raising=False)
    monkeypatch.setattr(meaning, "_vectors", Memo(4))
    table = "id,text\n" + "".join(f"n{v},this is the text with number {v}\n" for v in range(30))
    session = opened(table if as_rows else PATH)
    if not as_rows:
        importing.add_table(session, saved("texts.csv", table), "nodes")
        seeding.learn_from(session, ["text"])
    seeding.paste(session, "\n".join(f"n{v},{'eo'[v % 2]}" for v in range(0, 30, 3)))
    assert session.analyse().is_classified
    assert not asked
    seeding.read_by_meaning(session, True)
    prediction = session.analyse().prediction
    assert (list(prediction.values()), len(asked)) == (["e", "o"] * 15, 1)
    assert run_script(session)["prediction"] == prediction


def test_the_switch_stays_off_if_the_model_cannot_be_fetched(monkeypatch):
    def refuse(texts):
        raise ts.InputError("the model cannot be fetched")

    monkeypatch.setattr(ts, "embed_text", refuse, raising=False)
    session = opened("id,text\n" + "".join(f"n{v},one more text of kind {v}\n" for v in range(30)))
    assert attempt(session, seeding.read_by_meaning, True) == "the model cannot be fetched"
    assert not session.analyse().work.by_meaning


@pytest.mark.parametrize("name", ["houses", "proteins"])
def test_a_sample_of_another_job_opens_on_its_result(name):
    session = Session()
    session.open(None, name)
    assert 0 not in paint(session)["shading"]["levels"]
    again = run_script(session)["prediction"].to_pandas()
    pd.testing.assert_frame_equal(again, session.analyse().prediction.to_pandas())
