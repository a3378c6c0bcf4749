import subprocess
import sys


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
