"""Every example in a docstring, the README or the manual runs."""

import doctest
import re
from importlib.util import find_spec
from pathlib import Path

import networkx as nx
import pytest
from conftest import needs

import nx_treessl as ts

ROOT = Path(__file__).parent.parent
FUNCTIONS = [name for name in ts.__all__ if name[0].islower()] + ["GraphClassifier"]
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if "```python" in page.read_text("utf-8")
]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_docstring(here, name):
    needs(name != "draw" or find_spec("pyvis"), "needs the app extra")
    example = doctest.DocTestParser().get_doctest(
        getattr(ts, name).__doc__, {"nx": nx, "ts": ts}, name, None, 0
    )
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried > failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(here, page):
    code = "\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    needs("ts.draw" not in code or find_spec("pyvis"), "needs the app extra")
    needs("dask" not in code or find_spec("distributed"), "needs the dask extra")
    exec(compile(code, page.name, "exec"), {})
