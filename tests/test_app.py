"""The real app, driven in Chromium."""

import json
import runpy
import socket
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from browser import Person, Server
from graphs import planted

import nx_treessl as ts

MARKUP = '<a href="x"><b>hi</b></a><img src=x onerror="window.ran=1"></script>'
MARKDOWN = "![x](http://127.0.0.1:9/x) **b** :smile:"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("app"))
    yield server
    assert "Traceback" not in server.stop()


@pytest.fixture
def person(browser, server):
    person = Person(browser, server.url)
    yield person
    assert person.hosts <= {"127.0.0.1", None}  # None: data and blob addresses
    assert not person.errors
    assert "went wrong" not in person.text
    person.context.close()


@pytest.fixture
def club(here):
    """Three clear groups, p0–p19, p20–p39 and p40–p59, and a pair apart."""
    G = nx.relabel_nodes(planted([20] * 3, 0.6, 0.02)[0], lambda v: f"p{v}")
    G.add_edge("x", "y")
    nx.to_pandas_edgelist(G).assign(year=2020).to_csv("club.csv", sep=";", index=False)
    return here / "club.csv"


def seeds_of(person):
    person.press("Export")
    return dict(pd.read_csv(person.download("Seeds as a labels file"), dtype=str).to_numpy())


def paste(person, text):
    person.press("Seeds")
    person.press("Paste or upload")
    person.type("Paste a node and its class on each line", text)
    person.press("Add these seeds")


def test_it_opens_on_a_classified_sample_on_loopback_only(person, server):
    assert person.canvas("paint.counts") == [0, 80, 120, 50, 30]
    import psutil

    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.type == socket.SOCK_STREAM} == {"127.0.0.1"}


def test_from_a_file_to_an_export(person, club):
    person.upload("Open your graph", club)
    assert "Undirected (no edge is listed both ways), unweighted" in person.text
    person.press("Correct the columns or the direction")
    person.choose("Weight", "column year")
    person.press("Read again")
    assert "weight: year" in person.text

    person.press("Seeds")
    person.type("Classes", "3")
    person.press("Accept these groups")
    assert person.canvas("paint.counts") == [2, 20, 20, 20]
    person.type("New name", "group 2")
    person.press("Rename or merge")
    assert "in 2 classes" in person.text
    person.press("Remove class")
    assert "With one class" in person.text
    for _ in range(3):
        person.press("Undo")
    assert "0 seeds" in person.text

    person.press("+")
    view, points = person.canvas("network.getScale()"), person.canvas("geometry.points")
    person.page.evaluate(
        "() => { window.treessl.canvas.setGeometry = () => { throw 'sent again' } }"
    )
    person.press("Node")
    person.type("Search", "P0")
    person.choose("Class", "red")
    paste(
        person,
        "p20\tgreen\np40\tblue\np21\tgreen\np1\tred\np41\tblue\np42\tred\np43\tblue\nnobody\tred",
    )
    assert "Left out 1" in person.text
    assert (person.canvas("network.getScale()"), person.canvas("geometry.points")) == (view, points)
    person.press("Fit")
    person.click_node("p25")
    assert "p25\n● green" in person.text
    assert "Log-odds of green" in person.text

    person.press("Label next")
    first = person.page.locator("#node b").first.inner_text()
    person.press("Skip")
    assert {first, person.page.locator("#node b").first.inner_text()} == {"x", "y"}
    person.press("green")
    assert "9 seeds" in person.text
    assert "most worth labelling" in person.text

    person.press("Check")
    person.press("Disputed seeds")
    person.click_first_row()
    assert person.canvas("geometry.names[canvas.paint.focus]") == "p42"
    person.press("blue")
    person.press("Check")
    person.press("Accuracy")
    assert "89% of 9 seeds were predicted right" in person.text
    person.press("Tuning")
    person.page.get_by_test_id("stVegaLiteChart").wait_for()

    for view, title in [
        ("Confidence", "Chance"),
        ("G⁺ shading", "G⁺ of the graph"),
        ("G⁺ row", "with p42"),
    ]:
        person.press(view)
        assert title in person.canvas("paint.bar.title")
    person.press("Tree")
    person.press("Draw the spanning tree's edges")
    person.press("Shade by the tree's G⁺, not the graph's")
    person.page.keyboard.press("Escape")
    assert len(person.canvas("paint.tree")) == 2 * 60
    assert "G⁺ of the tree" in person.canvas("paint.bar.title")

    person.press("Method")
    person.press("Generalized SSL")
    person.press("Standard Laplacian")
    person.choose("Compare with", "Trees")
    assert "differ from Trees" in person.canvas("paint.bar.title")
    person.press("Trees")
    person.press("Classes")

    person.press("Export")
    table = pd.read_csv(person.download("Download classes"), index_col="node")
    assert (
        table["class"][[f"p{v}" for v in range(60)]].tolist()
        == ["red"] * 20 + ["green"] * 20 + ["blue"] * 20
    )
    Path("script.py").write_text(person.page.get_by_test_id("stCode").inner_text())
    runpy.run_path("script.py")
    pd.testing.assert_frame_equal(pd.read_csv("classes.csv", index_col="node"), table)
    person.choose("Every node's class", "GEXF")
    assert nx.read_gexf(person.download("Download classes")).nodes["p5"]["class"] == "red"
    assert person.download("Save picture").read_bytes().startswith(b"\x89PNG")
    assert b"GraphCanvas" in person.download("This view as a web page").read_bytes()


def test_seeds_survive_everything_but_deletion(person, server, browser, club):
    person.upload("Open your graph", club)
    paste(person, "p0,a\np20,b")
    address, expected = person.page.url, {"p0": "a", "p20": "b"}
    person.press("Open")
    Path("bad.csv").write_text("source,target,weight\na,b,strong\n")
    person.upload("Open your graph", "bad.csv")
    assert "bad.csv: line 2: edge ('a', 'b') has weight 'strong'" in person.text
    assert seeds_of(person) == expected
    assert "Traceback" not in server.stop()
    server.start()
    person.visit(address)
    assert seeds_of(person) == expected

    stranger = Person(browser, server.url)
    assert "club.csv" not in stranger.page.content() + stranger.text
    assert stranger.page.get_by_label("Earlier work").is_hidden()
    stranger.context.close()
    person.visit(server.url)
    with person.page.expect_navigation():
        person.page.get_by_label("Earlier work").select_option(index=1)
    assert person.page.url == address

    person.visit(address)
    folder = server.home / "work" / address.rpartition("=")[2]
    assert json.loads((folder / "work.json").read_text())["seeds"] == expected
    person.press("Delete this work")
    person.press("Delete for good")
    assert not folder.exists()


def test_a_refused_file_can_be_read_with_options(person, here):
    Path("odd.csv").write_text("source;target;weight\na;b;1.234\nb;c;2\n")
    person.upload("Open your graph", "odd.csv")
    assert "set decimal=" in person.text
    person.choose("Decimal mark", "point")
    person.press("Read again")
    assert "3 nodes" in person.text


def test_the_seed_table_can_be_edited(person, club):
    person.upload("Open your graph", club)
    paste(person, "p0,a\np20,b")
    person.press("Table")
    person.page.get_by_test_id("stDataFrame").dblclick(position={"x": 400, "y": 50})
    person.page.locator("#portal textarea, #portal input").fill("c")
    person.page.keyboard.press("Enter")
    person.settle()
    person.press("Apply the edits")
    assert seeds_of(person) == {"p0": "c", "p20": "b"}


def test_text_that_looks_like_code_stays_text(person, here):
    G = nx.path_graph([MARKUP, "=1+1", "c", "d"])
    nx.set_node_attributes(G, {MARKUP: MARKDOWN, "d": MARKUP}, "kind")
    nx.write_graphml(G, "odd.graphml")
    person.upload("Open your graph", "odd.graphml")
    person.choose("Or take labels from a column", "kind")
    person.click_node(MARKUP)
    assert person.page.locator("#node b").all_inner_texts() == [MARKUP, MARKDOWN]
    assert person.page.locator(".tip").inner_text().startswith(MARKUP)
    assert person.page.locator("img, #node a, button a").count() == 0
    person.press("Export")
    assert "'=1+1" in person.download("Download classes").read_text()
    Path("script.py").write_text(person.page.get_by_test_id("stCode").inner_text())
    assert runpy.run_path("script.py")["prediction"]["=1+1"] == MARKDOWN
    Path("page.html").write_bytes(person.download("This view as a web page").read_bytes())
    assert person.page.evaluate("window.ran") is None

    offline = person.context.new_page()
    person.context.set_offline(True)
    offline.goto((here / "page.html").as_uri())
    assert MARKUP in offline.locator(".legend").text_content()
    assert offline.evaluate("window.ran") is None


def test_a_large_graph_is_classified_whole_and_drawn_in_part(browser, here):
    G = nx.barabasi_albert_graph(8000, 2, seed=0)
    nx.write_edgelist(G, "large.txt", data=False)
    server = Server(here, "large.txt")
    try:
        person = Person(browser, server.url)
        paste(person, "0,a\n1,b")
        assert "of 8,000 nodes" in person.canvas("geometry.note")
        assert sum(person.canvas("paint.counts")) == 8000
        person.press("Node")
        person.type("Search", "7999")
        assert {"7999", *map(str, G[7999])} <= set(person.canvas("geometry.names"))
    finally:
        server.stop()


def test_work_stored_in_format_1_opens(person, server):
    token = "1" * 32
    folder = server.home / "work" / token
    folder.mkdir(parents=True)
    for file in (Path(__file__).parent / "stored" / "work-1").iterdir():
        (folder / file.name).write_bytes(file.read_bytes())
    person.visit(f"{server.url}/?work={token}")
    assert seeds_of(person) == {"Ada": "x", "Di": "y"}
    assert "Trees" in person.text
    person.press("Undo")
    assert seeds_of(person) == {"Ada": "x"}


def test_the_layout_shows_communities_and_ignores_labels():
    G, truth = planted([60, 40, 30], 0.2, 0.01)
    points = ts.layout(G)
    distances = ((points[:, None] - points) ** 2).sum(axis=2) ** 0.5
    classes = pd.Series(truth)[list(G)].to_numpy()
    assert (classes[distances.argsort(axis=1)[:, 1]] == classes).mean() > 0.95
    assert distances[distances > 0].min() > 0.8
    first, second = (ts.draw(ts.classify(G, {v: "a", 70: "b"})).geometry for v in (0, 120))
    assert first == second


def test_widely_spread_shades_use_a_log_scale():
    paint = ts.draw(nx.path_graph(4), shade=[0, 1, 10, 100], title="G⁺").paint
    assert paint["bar"] == {"title": "G⁺ (log scale)", "ends": ["≤ 1", "100"]}
    assert paint["colour"] == pytest.approx([1, 1, 32.5, 64], abs=0.5)
