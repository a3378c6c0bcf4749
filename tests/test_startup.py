import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

import nx_treessl as ts
from nx_treessl.runtime.jit import compiled


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_it_runs_where_no_cache_can_be_written():
    done = python(
        """
import tempfile

def refuse(*args, **kwargs):
    raise PermissionError("read-only")

tempfile.TemporaryFile = refuse  # how Numba tries each place for its cache
import networkx as nx, nx_treessl as ts
from nx_treessl.linalg.ranking import _rank
print(ts.generalized_ssl(nx.path_graph(4), {0: "a", 3: "b"})[1], _rank.stats.cache_path)
"""
    )
    assert done.stdout.split() == ["a", "None"], done.stderr


def test_a_change_to_an_inlined_function_reaches_the_loops_that_use_it(tmp_path):
    copy = tmp_path / "nx_treessl"
    shutil.copytree(Path(ts.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "outer.py").write_text(
        "from .runtime.jit import compiled\nfrom .inner import value\n"
        "@compiled\ndef outer():\n    return value()\n"
    )
    code = f"import sys; sys.path.insert(0, {str(tmp_path)!r})\n"
    code += "from nx_treessl.outer import outer; print(outer(), len(outer.stats.cache_hits))"
    for value, cache_hits in ((1, 0), (1, 1), (22, 0)):
        (copy / "inner.py").write_text(
            f"from .runtime.jit import inlined\n@inlined\ndef value():\n    return {value}\n"
        )
        assert python(code).stdout.split() == [str(value), str(cache_hits)]


def test_this_numba_can_do_without_reference_counting():
    @compiled
    def allocate():
        return np.zeros(3).sum()

    with pytest.raises(Exception, match=r"NRT|returning of array"):
        allocate()


def test_a_wheel_would_have_every_package():
    root = Path(__file__).parent.parent
    settings = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    found = {
        ".".join([package, *path.parent.relative_to(root / folder).parts])
        for package, folder in settings["package-dir"].items()
        for path in (root / folder).rglob("__init__.py")
    }
    assert set(settings["packages"]) == found
