"""The app in Chromium, beside a plain pyvis page. Also takes the README's screenshot.

Needs the dev extra. Usage: python benchmarks/in_browser.py FOLDER
"""

import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import networkx as nx
import pandas as pd
import scipy.sparse as sp
from inputs import heavy_tailed
from playwright.sync_api import sync_playwright
from timing import duration, heading, row

import nx_treessl as ts

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests/support"))

from browser import CANVAS, NEXT_FRAME, NO_BACKGROUND_TRAFFIC, Person, Server, chromium  # noqa: E402

_SEEDS, _FRAMES = 5, 120  # timed for each graph
# Drags the view in a circle, a step in each frame, and gives the milliseconds between frames.
_PAN = f"""async () => {{
    const {{ stage }} = {CANVAS};
    const target = stage.querySelector("canvas");
    const {{ left, top, width, height }} = target.getBoundingClientRect();
    const send = (type, angle) => target.dispatchEvent(new PointerEvent(type, {{
        clientX: left + width / 2 + 80 * Math.cos(angle),
        clientY: top + height / 2 + 80 * Math.sin(angle),
        bubbles: true, pointerType: "mouse", pointerId: 1, isPrimary: true, buttons: 1,
    }}));
    const [before, times] = [{CANVAS}.camera.view.left, []];
    send("pointerdown", 0);
    for (let frame = 0; frame <= {_FRAMES}; frame++) {{
        send("pointermove", frame / 12);
        await new Promise(requestAnimationFrame);
        times.push(performance.now());
    }}
    send("pointerup", {_FRAMES} / 12);
    if ({CANVAS}.camera.view.left === before) throw new Error("the view did not move");
    return times.slice(1).map((time, at) => time - times[at]);
}}"""


def until_painted(person, act, condition):
    """The seconds from `act` until the scene meets `condition` and is on the screen."""
    started = time.perf_counter()
    act()
    person.page.wait_for_function(f"() => ({{ ...{CANVAS}.scene }}).{condition}")
    person.page.evaluate(NEXT_FRAME)
    took = time.perf_counter() - started
    person.settle()
    return took


def journey(person, edges, labels):
    """The times from an upload to its communities, from labels to colours, and for a new seed."""
    shown = person.canvas("scene.names.length")
    upload = person.uploader("Open your graph").set_input_files
    times = [until_painted(person, lambda: upload(edges), f"names.length != {shown}")]
    label = person.uploader("Add a labels file").set_input_files
    times.append(until_painted(person, lambda: label(labels), "paint.seeds.length"))
    person.press("Label next")
    answers = []
    for _ in range(_SEEDS):
        key = person.page.locator(".chip kbd").first.inner_text()
        more = f"paint.seeds.length > {person.canvas('scene.paint.seeds.length')}"
        answers.append(until_painted(person, partial(person.page.keyboard.press, key), more))
    return [*times, statistics.median(answers)]


def panning(person):
    """Frames a second, over the whole graph and then zoomed in among its edges."""
    rates = []
    for zooms in (0, 5):
        person.press("Fit", *"+" * zooms)
        person.page.wait_for_function(f"() => {CANVAS}.layers.nodes.shows({CANVAS}.camera.view)")
        rates.append(f"{1000 / statistics.mean(person.page.evaluate(_PAN)):.0f}")
    return " / ".join(rates)


def plain_pyvis(browser, edges, scratch):
    from pyvis.network import Network

    started, network = time.perf_counter(), Network(cdn_resources="in_line")
    network.from_nx(nx.from_pandas_edgelist(pd.read_csv(edges, dtype=str)))
    (scratch / "plain.html").write_text(network.generate_html(), "utf-8")
    page = browser.new_context(offline=True).new_page()
    page.goto((scratch / "plain.html").as_uri())
    page.wait_for_function("document.getElementById('text').textContent == '100%'", timeout=900_000)
    took = time.perf_counter() - started
    page.close()
    return took


def inputs(folder, scratch):
    cora, graph = folder / "cora", heavy_tailed(100_000, 1_000_000, 4)
    pd.read_csv(cora / "labels.csv.gz").groupby("class").head(20).to_csv(
        scratch / "cora.csv", index=False
    )
    upper = sp.triu(graph.arcs)
    pd.DataFrame({"source": upper.row, "target": upper.col}).to_csv(
        scratch / "million.csv", index=False
    )
    pd.Series(graph.classes[:80], name="class").rename_axis("node").to_csv(scratch / "few.csv")
    return {
        "cora": (cora / "edges.csv.gz", scratch / "cora.csv"),
        "100,000 nodes, a million edges": (scratch / "million.csv", scratch / "few.csv"),
    }


def screenshot(person):
    person.choose("Try a sample", "digits")
    truth = ts.load_sample("digits").nodes(data="class")
    person.press("Label next")
    for _ in range(12):
        person.keys(truth[int(person.selected)][-1])
    person.page.mouse.move(0, 0)
    person.page.screenshot(path=ROOT / "docs" / "images" / "app.png")


def main(folder, scratch):
    files, server = inputs(folder, scratch), Server(scratch)
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=chromium(), args=NO_BACKGROUND_TRAFFIC
            )
            screenshot(Person(browser, server.url))
            steps = "upload to communities", "labels to colours", "a new seed"
            heading("The app", "graph", *steps, "frames a second, whole / zoomed in")
            for name, (edges, labels) in files.items():
                for _ in range(2):  # the first round may compile
                    person = Person(browser, server.url)
                    times, rates = journey(person, edges, labels), panning(person)
                    person.context.close()
                row(name, *map(duration, times), rates)
            plain = plain_pyvis(browser, files["cora"][0], scratch)
            row("cora, a plain pyvis page", duration(plain), "", "", "")
    finally:
        server.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
