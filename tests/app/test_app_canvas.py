"""The canvas on a saved page, driven in Chromium with no network."""

import struct
from xml.etree import ElementTree

import networkx as nx
import pytest
from browser import CANVAS, NEXT_FRAME, Person

import nx_treessl as ts

pytestmark = [pytest.mark.browser, pytest.mark.slow]

MARKUP = '<a href="x"><b>hi</b></a><img src=x onerror="window.ran=1"></script>\x01'


@pytest.fixture
def opened(browser, here):
    people = []

    def open_page(drawing):
        drawing.save("page.html")
        people.append(Person(browser, (here / "page.html").as_uri(), offline=True))
        return people[-1]

    yield open_page
    for person in people:
        assert (person.errors, person.page.evaluate("window.ran")) == ([], None)
        person.context.close()


def click(person, *names):
    for name in names:
        person.control(name).click()
        person.page.evaluate(NEXT_FRAME)


def figure(person):
    """The saved SVG, and the texts in it."""
    click(person, "Save picture")
    svg = ElementTree.parse(person.download("SVG")).getroot()
    return svg, [text.text for text in svg.iterfind(".//{*}text")]


def test_every_node_is_drawn_and_zooming_parts_them_and_brings_the_edges(opened):
    G = nx.barabasi_albert_graph(12_000, 3, seed=0)
    person = opened(ts.draw(G))
    svg, texts = figure(person)
    assert len(svg.findall(".//{*}circle")) >= len(G)
    assert {str(max(G, key=G.degree)), "Edges are left out at this zoom."} <= set(texts)
    click(person, *"++++++")
    person.page.wait_for_function(f"() => {CANVAS}.layers.nodes.shows({CANVAS}.camera.view)")
    spacing, radius = person.canvas("camera.view.scale"), "scene.radius(11999, canvas.camera.view)"
    assert person.canvas(radius) < spacing / 3
    svg, texts = figure(person)
    assert svg.findall(".//{*}line")
    assert any("of 12,000 nodes" in text for text in texts)


def test_a_figure_is_cropped_and_has_its_legend(opened):
    G = nx.barbell_graph(30, 0)
    prediction = ts.generalized_ssl(G, {0: "room 10", 40: "room 9"})
    person = opened(ts.draw(prediction, tree=ts.spanning_tree(G), tree_title="minimum tree"))
    click(person, *"−−")
    svg, texts = figure(person)
    assert texts[-4:] == ["room 9 (30)", "room 10 (30)", "seed (2)", "minimum tree"]
    assert float(svg.get("height")) < person.canvas("camera.view.height") / 2
    click(person, "Save picture")
    person.box("Width of the PNG").fill("3000")
    png = person.download("PNG").read_bytes()
    assert (png[:4], struct.unpack(">I", png[16:20])) == (b"\x89PNG", (3000,))


def test_a_scale_s_ends_are_in_the_legend_and_the_figure(opened):
    person = opened(ts.draw(nx.path_graph(4), shade={0: 1, 1: 2}, ends=("centre", "fringe")))
    expected = ["centre (1)", "fringe (2)", "no value"]
    assert all(text in person.page.locator(".legend").inner_text() for text in expected)
    assert figure(person)[1][-3:] == ["centre (1)", "fringe (2)", "no value (2)"]


def test_the_legend_isolates_a_class_and_escape_leaves_one_thing_at_a_time(opened):
    person = opened(ts.draw(ts.generalized_ssl(nx.path_graph(6), {0: "a", 5: "b"})))
    person.page.get_by_title("Show only b").click()
    for name in ("1", "4"):  # the first is faded, and so cannot be hit
        person.page.mouse.click(*person.place_of(name))
        assert person.canvas("scene.selected") == ([4] if name == "4" else [])
    person.page.keyboard.press("Escape")
    assert (person.canvas("scene.selected"), person.canvas("scene.isolated")) == ([], "b")
    person.page.keyboard.press("Escape")
    assert person.canvas("scene.isolated") is None


def test_text_that_looks_like_code_stays_text(opened):
    G = nx.path_graph([MARKUP, "b", "c"])
    person = opened(ts.draw(ts.generalized_ssl(G, {MARKUP: MARKUP, "c": "]]>&"})))
    person.page.mouse.move(*person.place_of(MARKUP))
    assert person.page.locator(".tip b").text_content() == MARKUP
    assert MARKUP in person.page.locator(".legend").text_content()
    assert person.page.locator("img, a").count() == 0
    svg, texts = figure(person)
    assert "]]>& (1)" in texts
    assert not svg.findall(".//{*}a")


def test_a_notebook_shows_it_in_a_sandbox(browser, here):
    (here / "notebook.html").write_text(ts.draw(nx.path_graph(3))._repr_html_(), "utf-8")
    person = Person(browser, (here / "notebook.html").as_uri(), offline=True)
    person.page.frames[1].wait_for_function("() => window.canvas?.layers.nodes.view")
    assert not person.errors
    person.context.close()
