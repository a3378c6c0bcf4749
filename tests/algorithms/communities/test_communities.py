import warnings

import networkx as nx
import numba
import numpy as np
import pandas as pd
import pytest
from graphs import planted, random_graph
from sklearn.metrics import adjusted_mutual_info_score

import nx_treessl as ts
from nx_treessl.cli import main


def quietly(*args, **options):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return ts.find_communities(*args, **options)


def groups(classes):
    return {frozenset(v for v in classes if classes[v] == k) for k in set(classes.values())}


@pytest.mark.parametrize("n", [None, 4])
@pytest.mark.parametrize("seed", range(3))
def test_uneven_planted_communities_are_found(seed, n):
    G, truth = planted([120, 60, 30, 15], 0.5, 0.01, seed)
    found = ts.find_communities(G, n, seed=seed)
    assert found.to_dict() == {v: truth[v] for v in G}
    assert found.method["has_structure"]


@pytest.mark.parametrize("seed", range(60))
def test_any_graph_is_divided_as_promised(seed):
    G = random_graph(seed)
    n = [None, int(np.random.default_rng(seed).integers(1, len(G) + 1)), 2][seed // 12 % 3]
    found = quietly(G, n, seed=seed)
    communities = found.communities()
    sizes = [len(members) for members in communities.values()]
    assert found.classes == tuple(range(n or len(sizes)))
    assert sum(sizes) == len(G)
    assert sizes == sorted(sizes, reverse=True)
    assert set(found.seeds.values()) == set(found.classes)
    assert found.confidence.between(0, 1).all()
    assert found.method["modularity"] == pytest.approx(
        nx.community.modularity(G, communities.values())
    )
    chosen = found.scores[np.arange(len(G)), found.class_index]
    assert (chosen == found.scores.max(axis=1)).all()
    assert found == quietly(G, n, seed=seed)
    if n is None:
        component = found.graph.component
        assert all(len({*component[found.class_index == k]}) == 1 for k in found.classes)


def test_a_thousand_small_communities_are_kept_apart_in_little_memory():
    G = nx.ring_of_cliques(1000, 5)
    found = ts.find_communities(G, seed=0)
    assert groups(found) == groups({v: v // 5 for v in G})
    assert found.outcome.scores.nnz <= len(G) + 2 * G.size()


def test_groups_within_groups_give_both_counts():
    family = np.arange(12) // 4
    chances = np.where(np.eye(12), 0.9, np.where(family[:, None] == family, 0.06, 0.002))
    G = nx.stochastic_block_model([20] * 12, chances, seed=0)
    found = ts.find_communities(G, seed=0)
    assert {len(found.classes), *found.method["other_counts"]} == {3, 12}
    for n, size in ((3, 80), (12, 20)):
        assert groups(ts.find_communities(G, n, seed=0)) == groups({v: v // size for v in G})


@pytest.mark.parametrize("seed", range(3))
def test_two_faint_communities_are_found(seed):
    G, truth = planted([500, 500], 0.016, 0.005, seed)
    found = ts.find_communities(G, seed=seed)
    right = np.array([found[v] == truth[v] for v in G])
    right = right if right.mean() > 0.5 else ~right
    assert len(found.classes) == 2
    assert right.mean() > 0.88
    assert found.confidence.mean() == pytest.approx(right.mean(), abs=0.05)
    assert found.confidence[right].mean() > found.confidence[~right].mean() + 0.1


def test_each_component_is_divided_as_it_would_be_alone():
    G, truth = planted([30, 30, 30], 0.5, 0.05)
    both = nx.union(G, nx.relabel_nodes(G, lambda v: v + 90))
    both.add_nodes_from(["lone", "alone"])
    truth |= {v + 90: k + 3 for v, k in truth.items()} | {"lone": 6, "alone": 7}
    assert groups(ts.find_communities(both, seed=0)) == groups(truth)


def test_small_components_do_not_use_up_a_given_count():
    G, truth = planted([60, 40], 0.4, 0.02)
    G.add_edges_from([("a", "b"), ("c", "d")])
    G.add_node("e")
    with pytest.warns(UserWarning, match="5 of the 105 nodes"):
        found = ts.find_communities(G, 2, seed=0)
    assert found.to_dict() == truth | dict.fromkeys("abcde", 1)
    assert not found.confidence[list("abcde")].any()
    assert found.explain("e").confidence == 0


@pytest.mark.parametrize("scale", [1e-300, 1, 1e300])
def test_weights_decide_at_any_scale(scale):
    G = nx.complete_graph(24)
    for u, v, data in G.edges(data=True):
        data["weight"] = scale * (3 if u % 3 == v % 3 else 1)
    G.add_edge(0, 0, weight=50 * scale)
    found = ts.find_communities(G, seed=0)
    assert groups(found) == groups({v: v % 3 for v in G})
    assert 0 < found.method["modularity"] < 1


def randomly_weighted(G):
    weights = np.random.default_rng(0).lognormal(0, 1.5, G.size())
    nx.set_edge_attributes(G, dict(zip(G.edges, weights, strict=True)), "weight")
    return G


@pytest.mark.parametrize("n", [None, 3])
@pytest.mark.parametrize(
    "G",
    [
        nx.gnm_random_graph(300, 1200, seed=0),
        nx.barabasi_albert_graph(500, 3, seed=0),
        randomly_weighted(nx.gnm_random_graph(100, 400, seed=0)),
        nx.complete_graph(12),
        nx.star_graph(12),
    ],
)
def test_a_graph_with_no_structure_is_reported(G, n):
    with pytest.warns(ts.NoStructureWarning, match="no community structure"):
        method = ts.find_communities(G, n, seed=0).method
    assert (method["has_structure"], method["other_counts"]) == (False, [])


@pytest.mark.parametrize("G", [nx.karate_club_graph(), nx.les_miserables_graph()])
def test_small_real_graphs_have_structure(G):
    assert all(ts.find_communities(G, seed=seed).method["has_structure"] for seed in range(5))


def test_the_number_of_threads_changes_nothing(monkeypatch):
    graph, results = ts.prepare(ts.load_sample("attachment")), []
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append(ts.find_communities(graph, 9, seed=1).scores)
    assert (results[0] == results[1]).all()


@pytest.mark.parametrize(
    ("G", "n", "cause"),
    [
        (nx.Graph(), None, "no edges"),
        (nx.empty_graph(3), 2, "no edges"),
        (nx.Graph([(0, 0), (1, 1)]), None, "no edges"),
        (nx.path_graph(3), 4, "4 communities in a graph of 3 nodes"),
        (nx.path_graph(3), 0, "n must be a whole number"),
        (nx.path_graph(3), 1.5, "n must be a whole number"),
    ],
)
def test_bad_input_is_named(G, n, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.find_communities(G, n)


def test_features_help_where_links_are_few():
    G, truth = planted([200] * 3, 0.02, 0.005)
    classes, rng = np.array([truth[v] for v in G]), np.random.default_rng(0)
    features = rng.normal(size=(3, 20))[classes] + rng.normal(size=(len(G), 20))
    alone, helped = (quietly(G, 3, features=given, seed=0) for given in (None, features))
    scores = [adjusted_mutual_info_score(classes, each.class_index) for each in (alone, helped)]
    assert scores[1] > scores[0] + 0.2


@pytest.mark.parametrize("seed", range(5))
def test_useless_features_change_nothing(seed):
    G, _ = planted([60] * 4, 0.15, 0.02, seed)
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(len(G), 1 + 10 * seed)), list(G))
    table["colour"], table["same"] = rng.choice(["red", "green", "blue"], len(G)), 1
    assert ts.find_communities(G, features=table, seed=0) == ts.find_communities(G, seed=0)


def test_features_place_a_node_with_no_links():
    G, truth = planted([40, 30], 0.4, 0.02)
    G.add_node("new")
    nx.set_node_attributes(G, {v: "ab"[k] for v, k in (truth | {"new": 1}).items()}, "team")
    assert ts.find_communities(G, features=True, seed=0).to_dict() == truth | {"new": 1}


def test_the_result_can_be_explained_and_corrected():
    G, truth = planted([40, 30, 20], 0.5, 0.02)
    found = ts.find_communities(G, seed=0)
    node = found.suggest()[0]
    why = found.explain(node)
    assert why.label == why.seed_classes[next(iter(why.shares))] == truth[node]
    assert not found.disputed
    named = found.with_labels({v: "abc"[k] for v, k in found.seeds.items()})
    assert named.method["name"] == "classify"
    assert groups(named) == groups(truth)


def test_the_commands_agree_with_the_functions(here, capsys):
    nx.write_gexf(ts.load_sample("communities"), "graph.gexf")
    graph = ts.read_graph("graph.gexf")
    for line, expected in [
        ("communities", ts.find_communities(graph, seed=0)),
        ("communities -n 3 --seed 5", ts.find_communities(graph, 3, seed=5)),
        ("seeds", ts.select_seeds(graph)),
        ("seeds -k 4 --overlap 0.2", ts.select_seeds(graph, 4, overlap=0.2)),
        ("communities -f class", ts.find_communities(graph, features=["class"], seed=0)),
    ]:
        command, *options = line.split()
        assert main([command, "graph.gexf", *options, "-o", "out.csv"]) == 0
        assert pd.read_csv("out.csv", dtype={"node": str}).set_index("node")[
            "class"
        ].to_dict() == dict(expected)
    assert "class is 'north'" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["out.gexf", "out.graphml"])
def test_the_communities_can_be_exported_with_the_graph(here, name):
    found = ts.find_communities(nx.les_miserables_graph(), seed=0)
    ts.write_prediction(found, name)
    graph = ts.read_graph(name)
    assert dict(zip(graph.nodes, map(int, graph.attributes["class"]), strict=True)) == found


@pytest.mark.parametrize("n", [8, None])
@pytest.mark.parametrize("edge", [(0, 1), (0, 100)])
def test_one_heavy_edge_does_not_hide_the_groups(edge, n):
    G, truth = planted([40] * 8, 0.3, 0.01)
    G.add_edge(*edge, weight=1e6)
    found = ts.find_communities(G, n, seed=0)
    assert adjusted_mutual_info_score(list(truth.values()), found.class_index) > 0.97
    assert found.has_structure
    assert found.modularity == pytest.approx(
        nx.community.modularity(G, found.communities().values())
    )
