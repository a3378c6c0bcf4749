"""The real app in Firefox."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from browser import PLACE_OF, firefox
from conftest import needs
from firefox import Firefox

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_a_node_is_labelled_and_a_picture_saved(server, here):
    needs(firefox(), "needs Firefox: install it, or set FIREFOX to its path")
    with closing(Firefox(here)) as tab:
        tab.visit(f"{server.url}/?sample=karate")
        tab.click(*tab.evaluate(f"({PLACE_OF})('16')"))
        tab.key("2")
        assert "Labelled 16 as “Officer”." in tab.evaluate("document.body.innerText")
        (record,) = server.home.glob("work/*/work.json")
        assert "16" in json.loads(record.read_text())["seeds"]
        tab.press("Save picture")
        assert Path(tab.download("PNG")).read_bytes().startswith(b"\x89PNG")
        tab.press("Save picture")
        assert "Officer" in Path(tab.download("SVG")).read_text("utf-8")
        assert not tab.errors
