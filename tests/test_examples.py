"""Every example in a docstring, the README or the manual runs, and prints what it says."""

import doctest
import re
import sys
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path

import networkx as nx
import pytest
from conftest import needs

import nx_treessl as ts

ROOT = Path(__file__).parent.parent
FUNCTIONS = [name for name in ts.__all__ if name[0].islower()]
FUNCTIONS += ["GraphClassifier", "GraphRegressor"]
EXTRAS = {
    "draw": ("pyvis", "app"),
    "label": ("anywidget", "app"),
    "embed_text": ("onnxruntime", "text"),
    "dask": ("distributed", "dask"),
}
NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?")
ABOUT = 0.04  # of a figure, since other versions of our dependencies round differently
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if "```python" in page.read_text("utf-8")
]


def needs_the_extras_of(code):
    for name, (module, extra) in EXTRAS.items():
        if re.search(rf"(ts\.|import ){name}\b", code):
            needs(find_spec(module), f"needs the {extra} extra")


def figures(text):
    return [found.replace(",", "") for found in NUMBER.findall(text)]


def says(printed, comment):
    """Whether the comment's figures are among those printed, in order, and as it rounds them."""
    numbers = map(float, figures(printed))
    for figure in figures(comment):
        margin = 0.5 * 10.0 ** -len(figure.partition(".")[2])
        margin += ABOUT * abs(float(figure)) * ("about" in comment)
        if not any(abs(number - float(figure)) <= margin for number in numbers):
            return False
    return True


def test_a_wrong_figure_is_noticed():
    assert says("0.934 1,200", "0.93 of 1,200")
    assert says("0.9", "about 0.93")
    assert not says("0.9", "0.93")
    assert not says("0.8", "about 0.93")
    assert not says("1 2", "2 and 1")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_docstring(here, name):
    docstring = getattr(ts, name).__doc__
    assert "See Also" in docstring
    needs_the_extras_of(docstring)
    example = doctest.DocTestParser().get_doctest(docstring, {"nx": nx, "ts": ts}, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried > failed == 0


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(here, page):
    code = "\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    needs_the_extras_of(code)
    printed = defaultdict(str)

    def keep(*values):
        printed[sys._getframe(1).f_lineno] += " ".join(map(str, values)) + "\n"

    exec(compile(code, page.name, "exec"), {"print": keep})
    for number, line in enumerate(code.splitlines(), 1):
        if number in printed:
            assert says(printed[number], line.partition("  # ")[2]), (line, printed[number])


def test_the_api_reference_has_every_public_function():
    listed = re.findall(r"^::: \S*\.(\w+)$", (ROOT / "docs/api.md").read_text("utf-8"), re.M)
    assert set(listed) == {name for name in ts.__all__ if not name.isupper()}
