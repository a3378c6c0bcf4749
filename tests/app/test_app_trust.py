"""Every action does what it shows: twice, in the wrong order, in two tabs or over a restart."""

import json
from pathlib import Path

import pandas as pd
import pytest
from browser import Person, Server

pytestmark = [pytest.mark.browser, pytest.mark.slow]

SEEDS = {"p0": "mid", "p1": "mid", "p20": "top", "p40": "zed"}


@pytest.fixture
def labelled(person, club):
    person.upload("Open your graph", club)
    person.paste("\n".join(map(",".join, SEEDS.items())))
    return person


def click_twice(person, name, within):
    """A double click whose second half comes once the page has moved on."""
    box = person.control(name, within).bounding_box()
    person.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for count in (1, 2):
        person.page.mouse.down(click_count=count)
        person.page.mouse.up(click_count=count)
        person.settle()


def colours(person):
    paint = person.canvas("scene.paint")
    return dict(zip(paint["classes"], paint["palette"], strict=True))


def test_a_renamed_class_is_the_one_that_is_removed_and_the_colours_stay(labelled):
    labelled.go("Seeds", "Classes")
    before = colours(labelled)
    labelled.type("Name of zed", "alpha")
    labelled.type("Name of alpha", "beta 1")
    before["beta 1"] = before.pop("zed")
    assert colours(labelled) == before
    labelled.press("Remove beta 1")
    assert labelled.stored_seeds() == {"p0": "mid", "p1": "mid", "p20": "top"}
    labelled.press("Undo")
    labelled.select("Merge mid into", "top")
    del before["mid"]
    assert colours(labelled) == before


def test_a_double_click_is_one_action(labelled):
    labelled.press("Label next")
    click_twice(labelled, "Skip", ".picker")
    click_twice(labelled, "top", ".picker")
    labelled.control("zed", ".picker").dblclick()
    labelled.settle()
    assert (len(labelled.stored_seeds()), len(labelled.stored()["skipped"])) == (6, 1)
    labelled.go("Seeds", "Classes")
    click_twice(labelled, "Remove mid", ".class-list")
    assert list(labelled.legend) == ["top", "zed"]


def test_a_key_pressed_before_the_next_node_is_shown_does_not_label_it(labelled):
    labelled.press("Label next")
    shown = labelled.selected
    labelled.page.evaluate(
        "[...'12'].forEach(key => document.body.dispatchEvent("
        "new KeyboardEvent('keydown', { key, bubbles: true })))"
    )
    labelled.settle()
    assert labelled.stored_seeds() == SEEDS | {shown: "mid"}


def test_an_undone_labels_file_is_not_applied_again(labelled):
    Path("more.csv").write_text("node,class\np0,top\np5,zed\n")
    labelled.go("Open")
    labelled.upload("Add a labels file", "more.csv")
    assert "This replaced 1 earlier label" in labelled.text
    labelled.press("Undo", "Read it another way", "Read again")
    labelled.click_node("p7")
    labelled.go("Open")
    assert labelled.stored_seeds() == SEEDS


def test_an_edit_is_kept_when_the_canvas_is_clicked_next(labelled):
    labelled.go("Seeds", "Table")
    labelled.page.get_by_label("Class of this seed").first.select_option(label="mid")
    labelled.click_node("p7")
    labelled.go("Seeds", "Classes")
    labelled.box("Name of top").fill("renamed")
    labelled.click_node("p8")
    assert labelled.stored_seeds() == SEEDS | {"p40": "mid", "p20": "renamed"}
    assert labelled.selected == "p8"


def test_options_stay_while_it_computes_and_across_methods(person):
    person.choose("Try a sample", "digits")
    person.go("Method")
    person.press("Trees")
    person.box("Count").fill("500")
    person.box("Count").press("Enter")
    person.choose("Kind of tree", "SPT")
    person.press("Automatic", "Trees")
    assert person.box("Count").input_value() == "500"
    assert person.stored()["settings"]["method tree_ensemble_predict"] == {
        "n_trees": 500,
        "tree": "spt",
    }
    person.control("Undo").click(click_count=4)
    person.settle()
    assert person.box("Count").input_value() == "21"
    assert len(person.stored()["redo"]) == 4


def test_looking_at_every_panel_changes_nothing(labelled):
    revision = labelled.stored()["revision"]
    for place in ["Open", "Node", "Method", "Check", "Export", "Seeds/Propose", "Seeds/Table"]:
        labelled.go(*place.split("/"))
    assert labelled.stored()["revision"] == revision


def test_groups_accepted_again_are_the_new_ones(person, club):
    person.upload("Open your graph", club)
    person.go("Seeds", "Propose")
    person.press("PageRank and common neighbours", "Choose the settings for this graph")
    person.press("Accept these groups")
    assert len(person.legend) == 2
    person.press("Propose")
    person.box("Groups").fill("3")
    person.press("Accept these groups")
    assert list(person.legend.values()) == [20, 20, 20]


def test_a_refusal_is_in_view_and_names_a_control(labelled):
    def problem():
        alert = labelled.page.get_by_role("alert").filter(visible=True)
        box = alert.bounding_box()
        assert 0 <= box["y"] <= labelled.page.viewport_size["height"] - box["height"]
        return alert.inner_text()

    labelled.go("Open")
    labelled.press("Read it another way")
    labelled.select("Role of year", "source")
    labelled.choose("Table layout", "a matrix")
    labelled.press("Read again")
    assert problem().startswith("club.csv: ")
    Path("two.csv").write_text("node,first,second\np2,a,mid\np22,b,top\np3,a,mid\np23,b,top\n")
    labelled.upload("Add a labels file", "two.csv")
    assert "the role “class”" in problem()
    labelled.select("Role of second", "class")
    labelled.press("Read again", within=".st-key-refused")
    assert len(labelled.stored_seeds()) == 8
    Path("bad.csv").write_text("source,target,weight\na,b,strong\n")
    labelled.upload("Open your graph", "bad.csv")
    assert problem().startswith("bad.csv: line 2: edge ('a', 'b') has weight 'strong'")
    labelled.select("Role of weight", "ignore")
    labelled.press("Read again", within=".st-key-refused")
    assert "2 nodes" in labelled.text


def test_a_table_sorts_and_is_found_as_it_was_left(person):
    person.go("Check")
    person.select("Show", "“North”")
    person.press("node", "node", within="thead")
    assert [row[0] for row in person.rows()[19:21]] == ["100", "99"]
    assert person.canvas("scene.selected") == []
    person.page.locator("tbody tr").nth(60).click()
    person.settle()
    person.keys("ArrowDown")
    scroller = person.page.locator(".scroller")
    place = person.rows(), scroller.evaluate("list => list.scrollTop")
    person.go("Node")
    assert person.selected == "58"
    person.go("Check")
    assert (person.rows(), scroller.evaluate("list => list.scrollTop")) == place
    person.press("Next page")
    assert "101–120 of 120" in person.text


def test_two_tabs_both_keep_their_labels(labelled, browser):
    other = Person(browser, labelled.page.url, labelled.context)
    for person, node in [(labelled, "p5"), (other, "p25")]:
        person.page.bring_to_front()
        person.click_node(node)
    for person in (labelled, other):
        person.page.keyboard.press("3")
    for person in (labelled, other):
        person.settle()
    assert labelled.stored_seeds() == SEEDS | {"p5": "zed", "p25": "zed"}


def test_deleted_work_and_a_cut_address_no_longer_exist(labelled, browser, server):
    address, folder = labelled.page.url, labelled.folder
    stale = Person(browser, address, labelled.context)
    stale.click_node("p5")
    labelled.go("Open")
    labelled.press("Delete this work", "Delete for good")
    before = set(folder.parent.iterdir())
    stale.keys("1")
    labelled.visit(address[:-5])
    for person in (stale, labelled):
        assert "no longer exists" in person.text
        assert not person.page.locator(".graph-canvas").count()
    assert folder not in set(folder.parent.iterdir()) == before
    labelled.choose("Try a sample", "karate")
    assert "Officer" in labelled.legend


def test_back_returns_to_the_previous_work(labelled):
    labelled.go("Open")
    labelled.choose("Try a sample", "karate")
    for move, label in [(labelled.page.go_back, "zed"), (labelled.page.go_forward, "Officer")]:
        move()
        labelled.page.locator(".legend").get_by_text(label).wait_for()


def test_damaged_work_can_be_deleted(labelled):
    folder = labelled.folder
    (folder / "work.json").write_text("{")
    labelled.visit(labelled.page.url)
    assert "is damaged" in labelled.text
    labelled.press("Delete this work", "Delete for good")
    assert not folder.exists()


def test_work_outlives_a_crash_and_a_change_of_port(browser, club, here):
    server = Server(here)
    try:
        person = Person(browser, server.url)
        person.upload("Open your graph", club)
        person.paste("p0,a\np20,b")
        person.go("Export")
        sent = person.page.evaluate("treessl.outbox.last")
        server.stop()
        server.start()
        person.page.wait_for_function(f"treessl.outbox.last > {sent}")  # it has reconnected
        person.settle()
        assert len(pd.read_csv(person.download("Download classes"))) == 62

        server.stop()
        server = Server(here)
        assert not person.context.cookies(f"{server.url}/_stcore/stream")[1:]  # Streamlit's own
        person.visit(server.announced)
        with person.page.expect_navigation():
            person.page.get_by_role("link", name="club.csv").click()
        person.settle()
        assert list(person.legend) == ["a", "b"]

        stranger = Person(browser, server.announced)  # its pass has been used
        assert "club.csv" not in stranger.page.content()
        # Release 0.1 kept the list in the browser itself.
        listed = json.dumps({person.folder.name: {}})
        stranger.page.evaluate(
            "list => localStorage.setItem('nx-treessl recent work', list)", listed
        )
        stranger.visit(server.url)
        assert "club.csv" in stranger.text
        for someone in (person, stranger):
            someone.context.close()
    finally:
        assert "Traceback" not in server.stop()
