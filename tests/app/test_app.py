"""A person's jobs in the real app, driven in Chromium."""

import re
import runpy
import socket
from pathlib import Path

import networkx as nx
import pandas as pd
import psutil
import pytest
from browser import CANVAS, Person, Server

pytestmark = [pytest.mark.browser, pytest.mark.slow]

MARKUP = '<a href="x"><b>hi</b></a><img src=x onerror="window.ran=1"></script>'
MARKDOWN = "![x](x.png) **b** :smile:"
CUT_OFF = """() => [...document.querySelectorAll(
    '.st-key-header button, .st-key-views button, .st-key-side :is(button, p, th, td, label, dd)'
)].filter((part) => {
    const { right, width } = part.getBoundingClientRect();
    const isCut = right > innerWidth || part.scrollWidth > part.clientWidth + 1 && part.clientWidth;
    return width && isCut && !part.closest('.confusion, .st-key-history');
}).map((part) => part.innerText)"""


def test_it_opens_on_a_classified_sample_on_loopback_only(person, server):
    assert person.legend == {"East": 80, "North": 120, "South": 50, "West": 30}
    assert "expected accuracy" in person.text
    assert person.page.locator("link[rel~=icon]").get_attribute("href").startswith("data:")
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.type == socket.SOCK_STREAM} == {"127.0.0.1"}


def test_from_a_file_to_an_export(person, club):
    person.upload("Open your graph", club)
    assert "undirected (no edge is listed both ways)" in person.text
    assert list(person.legend.values()) == [20, 20, 20, 2]
    person.press("Read it another way")
    person.select("Role of year", "weight")
    person.press("Read again")
    assert "weight: year" in person.text
    person.press("More")
    assert "5 communities" in person.text
    person.press("Fewer", "Use as classes")
    assert "in 4 classes" in person.text
    person.press("Undo")

    person.press("+")
    view = person.canvas("camera.view")
    person.page.evaluate(f"void ({CANVAS}.setGeometry = () => {{ throw Error('sent again') }})")
    person.go("Node")
    person.type("Search for a node", "P0")
    person.type("Class", "red")
    assert "Likeness to “red”" in person.text
    person.go("Check")
    assert int(person.rows()[0][0][1:]) < 20
    person.paste(
        "p20\tgreen\np40\tblue\np21\tgreen\np1\tred\np41\tblue\np42\tred\np43\tblue\nno\tred"
    )
    assert "Line 8: no node is called “no”" in person.text
    assert person.canvas("camera.view.scale") == view["scale"]
    person.press("Fit")
    person.click_node("p25")
    assert person.card.startswith("p25\ngreen")
    why = person.page.locator(".reasons").inner_text()
    assert "“green”" in why
    assert not re.search("log-odds|'green'", why)

    person.press("Label next")
    first = person.selected
    person.keys("s")
    assert person.selected != first
    assert "Most worth labelling" in person.card
    person.click_node("x")
    person.press("green", within=".picker")
    assert "9 seeds" in person.text

    person.go("Check", "Disputed")
    person.page.locator("tbody tr").first.click()
    person.settle()
    assert person.canvas("scene.names[canvas.scene.focus]") == "p42"
    person.press("blue", within=".picker")
    person.press("Accuracy")
    assert "of 9 were predicted right" in person.text
    (in_header,) = re.findall(r"(\S+) expected accuracy", person.text)
    assert f"{in_header} should be right" in person.text
    person.press("Tuning")
    person.page.get_by_test_id("stVegaLiteChart").wait_for()
    person.press("One class")
    person.select("Likeliest to be", "red")
    assert pd.read_csv(person.download("Download list"))["node"][0] == person.rows()[0][0]

    for view, title in [("Confidence", "unsure"), ("G⁺ shading", "fringe"), ("G⁺ row", "with p42")]:
        person.press(view, within=".st-key-views")
        assert title in person.page.locator(".legend").inner_text()
    person.press(
        "Tree", "Draw the spanning tree's edges", "Shade by the tree's G⁺, not the graph's"
    )
    person.press("Tree")
    assert len(person.canvas("scene.paint.tree")) == 2 * 60
    assert "G⁺ of the spanning tree: minimum" in person.text

    person.go("Method")
    person.press("Generalized SSL", "Standard Laplacian", "Compare with another")
    assert "sigma = 1.0" in person.canvas("scene.paint.shading.title")
    person.press("Trees", within=".st-key-method")

    person.go("Export")
    table = pd.read_csv(person.download("Download classes"), index_col="node")
    expected = ["red"] * 20 + ["green"] * 20 + ["blue"] * 20
    assert table["class"][[f"p{v}" for v in range(60)]].tolist() == expected
    Path("script.py").write_text(person.page.get_by_test_id("stCode").inner_text())
    runpy.run_path("script.py")
    pd.testing.assert_frame_equal(pd.read_csv("classes.csv", index_col="node"), table)
    person.choose("Format", "GEXF")
    assert nx.read_gexf(person.download("Download classes")).nodes["p5"]["class"] == "red"
    assert b"GraphCanvas" in person.download("Download web page").read_bytes()
    person.press("Save picture")
    assert person.download("PNG").read_bytes().startswith(b"\x89PNG")


def test_attributes_are_shown_and_learnt_from(person, club):
    rows = "".join(f"p{v},Person-{v},{20 + v % 50}\n" for v in range(60))
    Path("people.csv").write_text(f"id,full_name,age\n{rows}")
    person.upload("Open your graph", club)
    person.upload("Add a node table", "people.csv")
    person.press("age")
    person.paste("person 0,a\nperson 30,b")
    person.go("Node")
    person.type("Search for a node", "person 7")
    assert person.selected.startswith("Person-7")
    assert "age\n27" in person.text
    person.go("Method")
    assert "How the columns were used" in person.text
    person.go("Open")
    person.page.get_by_role("button", name="Remove").last.click()
    person.settle()
    assert "p7" in person.canvas("scene.names")


def test_several_tables_and_then_a_number_and_several_labels(person, here):
    Path("logins.csv").write_text(
        "account,device\n" + "".join(f"{v},{v // 5}\n{v},{v // 6}\n" for v in range(40))
    )
    Path("paid.csv").write_text("account,shop\n" + "".join(f"{v},s{v // 8}\n" for v in range(40)))
    person.upload("Open your graph", "logins.csv")
    assert person.page.locator(".roles tr").nth(2).inner_text().split() == ["0", "0"]
    person.press("two kinds of node")
    person.upload("Add a table of links", "paid.csv")
    person.paste("0,a\n39,b")
    person.go("Open")
    assert person.page.locator(".kinds .meter").count() == 2
    assert sum(person.legend.values()) == 40
    person.press("device", within=".kinds")
    assert sum(person.legend.values()) == 8
    person.press("account", within=".kinds")

    person.press("a number")
    person.keys("n")
    for value in ("10", "-2.5", "31", "4", "7"):
        person.page.keyboard.type(value)
        person.keys("Enter")
    assert list(person.stored()["values"].values()) == [10, -2.5, 31, 4, 7]
    person.press("Uncertainty")
    assert "90% interval" in person.page.locator(".legend").inner_text()
    person.go("Check")
    person.page.get_by_test_id("stVegaLiteChart").wait_for()

    person.go("Method")
    person.press("several labels")
    person.select("Label shown", "b")
    assert "Probability of “b”" in person.text
    person.go("Check", "One label")
    person.keys("ArrowDown", "1", "2", "1")
    assert person.stored()["label_sets"][person.selected] == ["2"]


def test_rows_of_text_offer_their_classes_and_say_what_meaning_needs(person, here):
    lines = (
        f"please {('refund', 'deliver')[v % 2]} order number {v} today,{'rd'[v % 2] * (v < 6)}\n"
        for v in range(40)
    )
    Path("tickets.csv").write_text(f"text,class\n{''.join(lines)}")
    person.upload("Open your graph", "tickets.csv")
    person.press("Use as labels")
    assert person.legend == {"d": 20, "r": 20}
    assert "How the columns were used" in person.text
    assert re.search("by meaning\\s+This (downloads|uses|needs)", person.text)


def test_keys_and_the_lasso_label_at_speed(person, club):
    person.upload("Open your graph", club)
    person.paste("p0,Night's Watch\np20,Wildlings\nx,Watchers")
    person.click_node("p1")
    person.keys("1")
    person.keys("n")
    typed = []
    for text in ("wild", "NIGHT"):
        typed.append(person.selected)
        person.page.keyboard.type(f"c{text}")
        person.keys("ArrowDown", "Enter")
    seeds = person.stored_seeds()
    assert [seeds[node] for node in ("p1", *typed)] == [
        "Night's Watch",
        "Wildlings",
        "Night's Watch",
    ]
    assert len(person.legend) == 3

    person.keys("Escape")
    assert person.canvas("scene.selected") == []
    xs, ys = zip(*(person.place_of(f"p{v}") for v in range(40, 60)), strict=True)
    left, right, top, bottom = min(xs) - 4, max(xs) + 4, min(ys) - 4, max(ys) + 4
    person.press("Lasso")
    person.page.mouse.move(left, top)
    person.page.mouse.down()
    for corner in [(right, top), (right, bottom), (left, bottom)]:
        person.page.mouse.move(*corner, steps=3)
    person.page.mouse.up()
    person.settle()
    person.type("Class", "Lassoed")
    assert {person.stored_seeds()[f"p{v}"] for v in range(40, 60)} == {"Lassoed"}
    person.keys("Control+z")
    assert person.stored_seeds() == seeds


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_nothing_is_cut_off_at_1024_pixels_even_with_42_long_names(person, here, scheme):
    person.page.set_viewport_size({"width": 1024, "height": 700})
    person.page.emulate_media(color_scheme=scheme)
    nx.write_edgelist(
        nx.ring_of_cliques(42, 4), "a network with a rather long name.txt", data=False
    )
    person.upload("Open your graph", "a network with a rather long name.txt")
    assert person.page.evaluate(CUT_OFF) == []
    start = "Department of Applied Mathematics and Theoretical Physics unit"
    person.paste("\n".join(f"{v},{start} {v // 4}" for v in range(0, 168, 2)))
    entries = person.page.locator(".legend button .name").all_inner_texts()
    assert entries == [f"Department … {number}" for number in range(42)]
    person.press("Label next")
    for place in [
        "Open",
        "Node",
        "Seeds/Classes",
        "Seeds/Table",
        "Seeds/Propose",
        "Method",
        "Export",
        "Check/Nodes",
        "Check/Accuracy",
    ]:
        person.go(*place.split("/"))
        assert person.page.evaluate(CUT_OFF) == [], place
    for heads in ("tbody th", "thead th span"):
        assert person.page.locator(f".confusion {heads}").nth(10).inner_text() == "Department … 10"
    assert person.canvas("theme.isDark") == (scheme == "dark")
    person.page.get_by_test_id("stMainMenu").click()
    person.page.get_by_role("menuitemradio", name="Light" if scheme == "dark" else "Dark").click()
    person.settle()
    assert person.canvas("theme.isDark") != (scheme == "dark")


def test_text_that_looks_like_code_stays_text(person, here):
    G = nx.path_graph([MARKUP, "=1+1", "c", "d"])
    nx.set_node_attributes(G, {MARKUP: MARKDOWN, "d": MARKUP}, "kind")
    nx.set_node_attributes(G, MARKUP, MARKDOWN)
    nx.write_graphml(G, "odd.graphml")
    person.upload("Open your graph", "odd.graphml")
    assert MARKDOWN in person.text
    person.choose("Take labels from a column", "kind")
    person.click_node(MARKUP)
    assert person.card == f"{MARKUP}\n{MARKDOWN}, a seed"
    person.click_node("=1+1")
    for place in ["Node", "Seeds/Classes", "Seeds/Propose", "Check/Nodes", "Export"]:
        person.go(*place.split("/"))
        assert person.page.get_by_test_id("stMain").locator("img, a[href=x]").count() == 0
    assert "'=1+1" in person.download("Download classes").read_text()
    Path("script.py").write_text(person.page.get_by_test_id("stCode").inner_text())
    assert runpy.run_path("script.py")["prediction"]["=1+1"] == MARKDOWN
    assert person.page.evaluate("window.ran") is None


def test_a_file_on_the_command_line_is_drawn_whole_and_its_work_resumed(browser, here):
    nx.write_edgelist(nx.barabasi_albert_graph(8000, 2, seed=0), "large.txt", data=False)
    server = Server(here, "large.txt")
    try:
        person = Person(browser, server.url)
        assert person.canvas("scene.names.length") == sum(person.legend.values()) == 8000
        person.paste("0,a")
        other = Person(browser, server.url)
        assert other.stored_seeds() == {"0": "a"}
        for someone in (person, other):
            someone.context.close()
    finally:
        server.stop()
