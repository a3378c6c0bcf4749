"""The app in Chromium, beside a plain pyvis page. Also takes the README's screenshot.

Needs the dev extra. Usage: python benchmarks/in_browser.py FOLDER
"""

import sys
import tempfile
import time
from pathlib import Path

import networkx as nx
import pandas as pd
import scipy.sparse as sp
from inputs import heavy_tailed
from playwright.sync_api import sync_playwright
from timing import duration, heading, row

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from browser import NO_BACKGROUND_TRAFFIC, Person, Server, chromium  # noqa: E402

_ON_SCREEN = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def until_painted(person, act, condition):
    started = time.perf_counter()
    act()
    person.page.wait_for_function(f"(canvas => canvas.paint && {condition})(window.treessl.canvas)")
    person.page.evaluate(_ON_SCREEN)
    took = time.perf_counter() - started
    person.settle()
    return took


def journey(person, edges, labels):
    """The times from an upload to a drawing, from labels to colours, and for one more seed."""
    before = person.canvas("geometry.names.length")
    upload, label = (
        person.uploader(title).set_input_files for title in ("Open your graph", "Add a labels")
    )
    times = [
        until_painted(person, lambda: upload(edges), f"canvas.geometry.names.length != {before}")
    ]
    times.append(until_painted(person, lambda: label(labels), "canvas.paint.counts"))
    seeds = person.canvas("paint.seeds.length")
    person.press("Label next")
    button = person.page.locator(".st-key-class-0 button").first
    # Selecting it by name ends the walk, so that only the new seed is timed.
    person.type(
        "Search", person.canvas("geometry.names.find((_, at) => !canvas.paint.seeds.includes(at))")
    )
    return [*times, until_painted(person, button.click, f"canvas.paint.seeds.length > {seeds}")]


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
        "a million edges": (scratch / "million.csv", scratch / "few.csv"),
    }


def screenshot(person):
    person.choose("Or try a sample", "digits")
    person.press("Check")
    person.click_first_row()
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
            heading("The app", "graph", "upload to drawing", "labels to colours", "a new seed")
            for name, (edges, labels) in files.items():
                for _ in range(2):  # the first round may compile
                    person = Person(browser, server.url)
                    times = journey(person, edges, labels)
                    person.context.close()
                row(name, *map(duration, times))
            row(
                "cora, a plain pyvis page",
                duration(plain_pyvis(browser, files["cora"][0], scratch)),
                "",
                "",
            )
    finally:
        server.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
