"""`ts.label`: its model through the widget's messages, and all of it in JupyterLab."""

import json
import os
import subprocess
import sys
from urllib.parse import urlsplit

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from browser import free_port
from graphs import planted

import nx_treessl as ts

KARATE = nx.karate_club_graph()


class View:
    """Stands in for the page."""

    def __init__(self, widget, name="view"):
        self.widget, self.name, self.count = widget, name, 0
        widget.send = self.show
        self.send("lacksDrawing")

    def show(self, message):
        self.shown = {each["kind"]: each for each in json.loads(json.dumps(message["widgets"]))}

    def send(self, name, *values):
        self.count += 1
        self.widget.receive({"view": self.name, "events": [[self.count, name, values]]})

    def answer(self, name, *values):
        card = self.shown["card"]
        self.send(name, card["graph"], card["positions"], *values)
        return card["positions"][0]


def test_labels_keep_the_caller_s_nodes_and_classes():
    given = {0: 1, 33: 11}
    widget = ts.label(KARATE, given)
    view = View(widget)
    assert not view.shown["bar"]["canUndo"]
    first, second, third = (view.answer("labelAs", name) for name in ("1", "7", "007"))
    assert widget.labels == {0: 1, 33: 11, first: 1, second: 7, third: "007"}
    assert given == {0: 1, 33: 11}
    view.send("undo")
    assert widget.prediction == ts.classify(KARATE, widget.labels, seed=0)
    assert widget.prediction.classes == (1, 7, 11)


def test_an_event_that_is_sent_again_runs_once():
    widget = ts.label(KARATE)
    view = View(widget)
    assert (widget.labels, widget.prediction) == ({}, None)
    view.answer("labelAs", "a")
    view.answer("labelAs", "b")
    for _ in range(2):
        widget.receive({"view": "view", "events": [[view.count + 1, "undo", []]]})
    assert list(widget.labels.values()) == ["a"]


def test_a_refusal_is_shown():
    view = View(ts.label(KARATE, {0: "a"}))
    view.answer("labelByKey", "5")
    assert "no class has the key 5" in view.shown["bar"]["message"]


def test_it_learns_from_any_features_and_refuses_bad_ones_at_once():
    G, truth = planted([40, 40], 0.1, 0.1)
    x = np.random.default_rng(0).normal(6 * np.array(list(truth.values())))[:, None]
    labels = {v: "ab"[truth[v]] for v in range(0, 80, 5)}
    prediction = ts.label(G, labels, features=x).prediction
    assert prediction == ts.classify(G, labels, features=x, seed=0)
    with pytest.raises(ts.InputError, match="rows"):
        ts.label(G, labels, features=x[:7])


def test_one_kind_is_labelled_by_plain_id():
    G = ts.from_tables({"used": pd.DataFrame({"account": range(12), "device": [0, 1, 2] * 4})})
    widget = ts.label(G, {0: "bad", 1: "good"}, kind="account")
    view = View(widget)
    kind, account = G.nodes[view.answer("labelAs", "bad")]
    assert (kind, widget.labels) == ("account", {0: "bad", 1: "good", account: "bad"})
    assert sorted(widget.prediction) == list(range(12))


def test_nodes_that_would_look_alike_are_refused():
    with pytest.raises(ts.InputError, match="7 and '7'"):
        ts.label(nx.Graph([(7, "7")]))


CELLS = [
    "import networkx as nx, nx_treessl as ts\n"
    "G = nx.relabel_nodes(nx.karate_club_graph(), {1: '<b>$x$ and $y$</b>'})\n"
    "widget = ts.label(G, {0: 'Mr. Hi', 33: 'Officer'})\n"
    "widget",
    "print('labels:', list(widget.labels.values()))\nwidget.prediction",
]


@pytest.fixture
def notebook_url(tmp_path):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [cell | {"source": source, "id": str(at)} for at, source in enumerate(CELLS)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    (tmp_path / "work.ipynb").write_text(json.dumps(notebook))
    port, homes = free_port(), ("CONFIG", "DATA", "RUNTIME")
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        f"--port={port}",
        "--IdentityProvider.token=test",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    env = os.environ | {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in homes}
    with subprocess.Popen(command, cwd=tmp_path, env=env, stderr=subprocess.PIPE, text=True) as lab:
        assert any("is running at" in line for line in lab.stderr)
        yield f"http://127.0.0.1:{port}/doc/tree/work.ipynb?token=test"
        lab.terminate()
        lab.communicate()


@pytest.mark.browser
def test_in_jupyterlab(browser, notebook_url):
    context, hosts = browser.new_context(viewport={"width": 1280, "height": 1200}), set()
    context.set_default_timeout(180_000)
    context.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    page = context.new_page()
    page.goto(notebook_url)
    page.get_by_text("(ipykernel) | Idle").wait_for()

    def run_cell(number):
        page.locator(".jp-Cell .cm-content").nth(number).click()
        page.keyboard.press("Control+Enter")

    run_cell(0)
    frame = page.frame_locator("iframe[title='Label nodes']")

    def after(seeds, *keys):
        for key in keys:
            page.keyboard.press(key)
        frame.locator("header b").get_by_text(f"{seeds} seeds").wait_for()

    after(2)
    frame.locator("header b").click()
    after(3, "2")
    after(4, "c", "N", "e", "w", "Enter")
    after(5, "1")
    after(4, "Control+z")
    run_cell(1)
    page.get_by_text("labels: ['Mr. Hi', 'Officer', 'Officer', 'New']").wait_for()
    page.get_by_role("cell", name="<b>$x$ and $y$</b>", exact=True).wait_for()
    assert page.locator(".jp-CodeCell").count() == 2  # no key reached the notebook
    assert hosts <= {"127.0.0.1", None}
    context.close()
