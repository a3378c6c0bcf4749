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


def test_classifying_a_networkx_graph_imports_no_table_library():
    done = python(
        """
import sys, networkx as nx, nx_treessl as ts
ts.classify(nx.path_graph(4), {0: "a", 3: "b"})
print({"pandas", "pyarrow", "sklearn", "streamlit", "dask"} & set(sys.modules))
"""
    )
    assert done.stdout.strip() == "set()", done.stderr
