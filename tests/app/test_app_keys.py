"""Labelling by keys, typing and clicks, over many steps: what is stored is what was meant."""

import random
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]

NAMES = ["11", "1", "Applied Physics", "0", "Physics", "physics", "10", "Physics 2"]


def press_at_once(person, *keys):
    """So fast that the app answers none of them in between."""
    person.page.evaluate(
        """keys => keys.forEach(key => document.activeElement.dispatchEvent(
            new KeyboardEvent('keydown', { key, bubbles: true })))""",
        keys,
    )
    person.settle()


def type_class(person, name, *keys):
    person.page.keyboard.press("c")
    person.page.keyboard.type(name)
    person.keys(*keys, "Enter")


def keys_of(person):
    chips = person.page.locator(".chip").all()
    return {chip.get_attribute("title"): chip.locator("kbd").inner_text() for chip in chips}


def lit(person):
    chips = person.page.locator(".chip[aria-pressed=true]").all()
    return [chip.get_attribute("title") for chip in chips]


def test_a_walk_stores_what_was_meant_however_each_answer_is_given(person, club):
    person.upload("Open your graph", club)
    person.keys("n")
    meant, keys, rng = {}, {}, random.Random(0)
    for name in NAMES:
        meant[person.selected] = name
        type_class(person, name)
        assert keys_of(person).items() >= keys.items()
        keys = keys_of(person)
    assert (keys["0"], keys["1"], len(set(keys.values()))) == ("0", "1", len(NAMES))
    for way in rng.sample(["key", "type", "click", "skip", "undo", "choose"] * 2, 12):
        node, name = person.selected, rng.choice(NAMES)
        if way == "skip":
            person.keys("s")
            continue
        if way == "undo":
            type_class(person, "Phys")
            person.keys("Control+z")
            assert person.selected == node
        if way == "click":
            person.page.get_by_title(name, exact=True).and_(person.page.locator(".chip")).click()
            person.settle()
        elif way == "type":
            type_class(person, name)
        elif way == "choose":
            type_class(person, "appl", "ArrowDown")
            name = "Applied Physics"
        else:
            person.keys(keys[name])
        meant[node] = name
        assert person.stored_seeds() == meant
    for node, name in list(meant.items())[:3]:
        person.type("Search for a node", node)
        assert lit(person) == [name]


def test_what_is_pressed_straight_after_a_click_is_for_that_node(person, club):
    person.upload("Open your graph", club)
    person.paste("p0,2\np20,1")
    person.go("Open")
    person.page.mouse.click(*person.place_of("p5"))
    type_class(person, "new sons")  # N and S are keys too
    person.page.mouse.click(*person.place_of("p25"))
    person.keys("2")
    assert person.stored_seeds() == {"p0": "2", "p20": "1", "p5": "new sons", "p25": "2"}
    panel = person.page.locator("[class*=st-key-body-]")
    person.page.set_viewport_size({"width": 1366, "height": 520})
    assert panel.evaluate("panel => { panel.scrollTop = 60; return panel.scrollTop }")
    person.keys("n")
    assert panel.evaluate("panel => panel.scrollTop") == 0


def test_a_digit_pressed_the_moment_that_a_card_appears_is_taken(person):
    person.page.evaluate(
        """() => {
            const seen = (window.seen = []);
            new MutationObserver(() => {
                const name = document.querySelector('.node-card h2')?.textContent;
                if (!name || seen.includes(name) || seen.length === 3) return;
                seen.push(name);
                const press = new KeyboardEvent('keydown', { key: '2', bubbles: true });
                document.body.dispatchEvent(press);
            }).observe(document.body, { childList: true, subtree: true });
        }"""
    )
    person.keys("n")
    person.page.wait_for_function("seen.length === 3")
    person.settle()
    assert [person.stored_seeds()[node] for node in person.page.evaluate("seen")] == ["North"] * 3


def test_an_arrow_key_on_a_list_of_classes_waits_for_enter(person, club):
    person.upload("Open your graph", club)
    seeds = {"p0": "a", "p20": "b", "p40": "c", "p41": "d"}
    person.paste("\n".join(map(",".join, seeds.items())))
    person.go("Seeds", "Table")
    person.page.get_by_label("Class of this seed").first.focus()
    person.keys("ArrowUp", "Escape")
    person.page.get_by_label("Class of this seed").first.focus()
    person.keys("ArrowUp", "ArrowUp")
    assert person.stored_seeds() == seeds
    person.keys("Enter")
    assert person.stored_seeds() == seeds | {"p41": "b"}
    person.go("Seeds", "Classes")
    person.page.get_by_label("Merge a into").focus()
    person.keys("ArrowDown", "ArrowDown")
    assert person.stored_seeds()["p0"] == "a"
    person.keys("Enter")
    assert person.stored_seeds()["p0"] == "c"


def test_a_hunt_for_one_class_sees_every_row_once_and_stays_in_its_list(person, here):
    G = nx.connected_watts_strogatz_graph(130, 6, 0.1, seed=0)
    story = "a long story that goes on " * 30
    nx.set_node_attributes(G, {v: f"{story} and ends with w{v}x" for v in G}, "text")
    nx.write_graphml(G, "mail.graphml")
    person.upload("Open your graph", "mail.graphml")
    person.paste("0,spam")
    person.go("Check")
    seen = []
    for answer in ["spam", "not spam", "spam", "not spam"]:
        person.keys("ArrowDown")
        seen.append(person.selected)
        assert f"{story} and ends with w{seen[-1]}x".split() == person.attributes["text"].split()
        type_class(person, answer)
    press_at_once(person, "ArrowDown", "1", "ArrowDown", "2")
    rows = [row[0].split()[0] for row in person.rows()]
    assert rows[:4] == seen
    assert [person.stored_seeds()[node] for node in rows[4:6]] == ["spam", "not spam"]
    with person.page.expect_download() as started:
        person.control("Download list").click()
    assert started.value.suggested_filename == "likeliest to be spam.csv"
    assert pd.read_csv(Path(started.value.path()), dtype=str)["node"][0] == rows[6]

    person.page.locator("tbody tr").last.click()
    person.settle()
    press_at_once(person, "ArrowDown", "ArrowDown")
    assert "101–129 of 129" in person.text
    assert person.selected == person.rows()[0][0].split()[0] not in rows
    person.keys("ArrowUp")
    assert person.selected == rows[-1]
    person.box("Search this list").fill("w64x")
    person.page.get_by_text("1 row", exact=True).wait_for()
    assert person.rows()[0][0].startswith("64\n")
