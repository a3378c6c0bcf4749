import os
from importlib.util import find_spec

import networkx as nx
import pytest
from browser import NO_BACKGROUND_TRAFFIC, Person, Server, chromium
from graphs import planted

if not find_spec("streamlit") and not os.environ.get("REQUIRE_ALL_TESTS"):
    collect_ignore_glob = ["app"]  # they need the app extra even to be imported


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")


def needs(available, reason):
    """Skip for want of an optional part, except where every test must run."""
    if not available:
        (pytest.fail if os.environ.get("REQUIRE_ALL_TESTS") else pytest.skip)(reason)


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def club(here):
    """A file of three clear groups, p0–p19, p20–p39 and p40–p59, and a pair apart."""
    G = nx.relabel_nodes(planted([20] * 3, 0.6, 0.02)[0], lambda v: f"p{v}")
    G.add_edge("x", "y")
    nx.to_pandas_edgelist(G).assign(year=2020).to_csv("club.csv", sep=";", index=False)
    return here / "club.csv"


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Where the app's model keeps work, in this process."""
    monkeypatch.setenv("NX_TREESSL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="module")
def browser():
    needs(find_spec("playwright") and find_spec("streamlit"), "needs the dev extra")
    needs(chromium(), "needs Chromium: install it, or set CHROMIUM to its path")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=NO_BACKGROUND_TRAFFIC)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("app"))
    yield server
    printed = server.stop()
    assert "Traceback" not in printed
    assert "Error" not in printed


@pytest.fixture
def person(browser, server):
    person = Person(browser, server.url)
    yield person
    assert person.hosts <= {"127.0.0.1", None}  # None: data and blob addresses
    assert not person.errors
    assert "went wrong" not in person.text
    person.context.close()
