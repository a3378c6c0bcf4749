import os
import subprocess
import sys
import warnings

import networkx as nx
import numpy as np
import pytest
from graphs import random_graph, random_labels, weighted_path
from networkx.algorithms.node_classification import harmonic_function, local_and_global_consistency

from nx_treessl import backend

NETWORKX_TESTS = [
    "networkx.algorithms.tests.test_node_classification",
    "networkx.algorithms.link_analysis.tests.test_pagerank",
    "networkx.algorithms.tests.test_distance_measures::TestResistanceDistance",
    "networkx.algorithms.tests.test_distance_measures::TestEffectiveGraphResistance",
]


def both(function, *args, **kwargs):
    """The result or the error, from NetworkX and from us."""

    def outcome(name):
        try:
            return function(*args, **kwargs, backend=name)
        except (nx.NetworkXException, ZeroDivisionError, KeyError) as error:
            return repr(error)

    return outcome("networkx"), outcome("treessl")


@pytest.mark.parametrize("function", [harmonic_function, local_and_global_consistency])
@pytest.mark.parametrize("seed", range(24))
def test_classification_is_the_same_even_in_ties(function, seed):
    G = random_graph(seed, largest=200) if seed < 20 else nx.grid_2d_graph(seed, seed)
    labels = (
        random_labels(G, seed)
        if seed < 20
        else {(0, 0): "a", (seed - 1, seed - 1): "b", (0, seed - 1): 3}
    )
    nx.set_node_attributes(G, labels, "kind")
    for options in ({}, {"label_name": "kind"}, {"label_name": "kind", "max_iter": 2}):
        theirs, ours = both(function, G, **options)
        assert repr(ours) == repr(theirs)


@pytest.mark.parametrize("seed", range(12))
def test_pagerank_is_the_same(seed):
    G = random_graph(seed)
    some = {0: 1, 1: 3}
    for options in (
        {},
        {"personalization": some, "weight": None},
        {"dangling": some, "nstart": some, "tol": 0.01},
        {"max_iter": 1},
    ):
        for graph in (G, G.subgraph(range(len(G) - 1))):
            theirs, ours = both(nx.pagerank, graph, **options)
            assert ours == (theirs if isinstance(theirs, str) else pytest.approx(theirs, abs=1e-12))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("options", [{}, {"weight": "w"}, {"weight": "w", "invert_weight": False}])
def test_resistances_are_the_same(seed, options):
    rng = np.random.default_rng(seed)
    G = nx.MultiGraph(nx.barabasi_albert_graph(20 + 25 * seed, 1 + seed % 4, seed=seed))
    G.add_edges_from([(0, 1), (2, 2)])
    for _, _, data in G.edges(data=True):
        data["w"] = rng.lognormal()
    for ends in ((3, 9), (4, 4), (None, 5)):
        theirs, ours = both(nx.resistance_distance, G, *ends, **options)
        assert (ours, type(ours)) == (pytest.approx(theirs, abs=1e-9), type(theirs))
    theirs, ours = both(nx.resistance_distance, G, **options)
    assert all(ours[v] == pytest.approx(theirs[v], abs=1e-9) for v in G)
    theirs, ours = both(nx.effective_graph_resistance, G, **options)
    assert ours == pytest.approx(theirs)


@pytest.mark.parametrize(
    "G", [nx.Graph(), nx.empty_graph(1), nx.empty_graph(2), nx.path_graph(2), nx.DiGraph([(0, 1)])]
)
def test_corner_cases_are_the_same(G):
    for function, options in [
        (nx.resistance_distance, {}),
        (nx.resistance_distance, {"nodeB": 9}),
        (nx.effective_graph_resistance, {"weight": "missing"}),
        (harmonic_function, {}),
    ]:
        theirs, ours = both(function, G, **options)
        assert str(ours)[:16] == str(theirs)[:16]


def test_it_declines_what_it_cannot_match_or_speed_up():
    assert "positive" in backend.can_run(
        "resistance_distance", (weighted_path(1, -4),), {"weight": "weight"}
    )
    assert "small" in backend.should_run("pagerank", (nx.path_graph(5),), {})
    assert backend.should_run("pagerank", (), {"G": nx.path_graph(5000)}) is True


def test_a_direct_edit_is_seen_with_no_cache_warning():
    G = weighted_path(*[1] * 500)
    with warnings.catch_warnings(action="error"), nx.config(backend_priority=["treessl"]):
        before = nx.pagerank(G)
        G[0][1]["weight"] = 50
        assert nx.pagerank(G)[0] > before[0]


def test_networkx_s_own_tests_pass_on_the_backend(tmp_path):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "--pyargs",
        *NETWORKX_TESTS,
    ]
    env = os.environ | {"NETWORKX_TEST_BACKEND": "treessl", "NETWORKX_FALLBACK_TO_NX": "True"}
    options = ["--log-file=log", "--log-file-level=DEBUG", "--log-file-mode=a"]
    result = subprocess.run(
        command + options, cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout
    for name in nx.utils.backends.backend_info["treessl"]["functions"]:
        assert f"Using backend 'treessl' for call to '{name}'" in (tmp_path / "log").read_text()


def test_imports_stay_light():
    code = """if True:
        import sys, networkx as nx
        assert not {"nx_treessl", "numba", "numpy"} & set(sys.modules)
        import nx_treessl as ts
        ts.classify(nx.karate_club_graph(), {0: "a", 33: "b"})
        assert not {"pandas", "pyarrow", "sklearn", "streamlit", "dask"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("weight", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("function", [harmonic_function, local_and_global_consistency, nx.pagerank])
def test_weights_that_are_not_finite_get_networkx_s_own_answer(function, weight, monkeypatch):
    G = nx.path_graph(120)
    nx.set_node_attributes(G, {0: "a", 119: "b"}, "label")
    G.edges[118, 119]["weight"] = weight

    def outcome(**options):
        try:
            return function(G, **options)
        except nx.PowerIterationFailedConvergence:
            return "no convergence"

    monkeypatch.setattr(nx.config.backend_priority, "algos", ["treessl"])
    assert outcome() == outcome(backend="networkx")
