import os
from importlib.util import find_spec

import pytest
from browser import NO_BACKGROUND_TRAFFIC, chromium


def needs(available, reason):
    """Skip for want of an optional part, except where every test must run."""
    if not available:
        (pytest.fail if os.environ.get("REQUIRE_ALL_TESTS") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def browser():
    needs(find_spec("playwright") and find_spec("streamlit"), "needs the dev extra")
    needs(chromium(), "needs Chromium: install it, or set CHROMIUM to its path")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=NO_BACKGROUND_TRAFFIC)


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
