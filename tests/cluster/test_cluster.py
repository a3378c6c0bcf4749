"""A real cluster of two worker processes on loopback."""

import io
import json
import os
import pickle
import signal
from importlib.util import find_spec
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from conftest import needs
from graphs import first_of_each, planted, share_right

import nx_treessl as ts
from nx_treessl.cli import main
from nx_treessl.links import views_of

pytestmark = pytest.mark.slow
G, TRUTH = planted([50, 40, 30], 0.25, 0.02)
LABELS = first_of_each(TRUTH, 6)


@pytest.fixture(scope="module")
def client():
    needs(find_spec("distributed"), "needs the dask extra")
    from distributed import Client, LocalCluster

    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


def edge_table(kind="plain", name=int):
    table = nx.to_pandas_edgelist(G)
    extra = pd.DataFrame({"source": [900, 3], "target": [901, 3]})
    table = pd.concat([table, table[:30], extra], ignore_index=True)
    if kind != "plain":
        table["weight"] = np.random.default_rng(0).integers(0, 4, len(table)).astype(float)
    if kind in ("mirrored", "directed"):
        mirror = table.rename(columns={"source": "target", "target": "source"})
        table = pd.concat([table, mirror[: 50 if kind == "directed" else None]], ignore_index=True)
    return table.assign(source=table.source.map(name), target=table.target.map(name))


def assert_same_report(local, remote):
    local.pop("relations", None)  # a cluster holds the merged graph alone
    assert local.items() <= remote.items()


def in_parts(table):
    import dask.dataframe as dd

    return dd.from_map(
        lambda rows: table[slice(*rows)],
        [(0, 0), (0, 200), (200, 200), (200, None)],
        meta=table[:0],
    )


@pytest.mark.parametrize(
    ("kind", "name"), [("plain", int), ("weighted", str), ("mirrored", int), ("directed", str)]
)
def test_the_cluster_gives_one_machine_s_classes(client, kind, name):
    table, labels = edge_table(kind, name), {name(v): k for v, k in LABELS.items()}
    local, remote = ts.prepare(table), ts.prepare(in_parts(table))
    assert repr(remote.nodes) == repr(local.nodes)
    assert_same_report(local.summary(), remote.summary())
    expected, found = (ts.generalized_ssl(graph, labels, sigma=0.5) for graph in (local, remote))
    assert found == expected
    assert found[name(900)] is None
    np.testing.assert_allclose(found.scores, expected.scores, rtol=1e-4)


@pytest.mark.parametrize("kind", ["plain", "directed"])
def test_classify_on_the_cluster_is_one_machine_s(client, kind):
    table, features = edge_table(kind), None
    if kind == "plain":
        features = pd.DataFrame({"size": np.random.default_rng(0).normal(list(TRUTH.values()))})
    local, remote = (
        ts.classify(ts.prepare(edges), first_of_each(TRUTH, 2), features=features, seed=0)
        for edges in (table, in_parts(table))
    )
    np.testing.assert_allclose(remote.scores, local.scores, atol=0.01)
    assert remote.expected_accuracy == pytest.approx(local.expected_accuracy, abs=0.01)
    assert remote.suggest(3) == local.suggest(3)
    assert remote.explain(7).label == local[7]
    assert "left_out" not in remote.method
    if kind == "directed":
        evaluation = ts.evaluate(remote.graph, remote.seeds, seed=0)
        assert evaluation.expected_accuracy == remote.expected_accuracy

    kept = pickle.loads(pickle.dumps(remote))
    assert (kept, kept.method) == (remote, remote.method)
    assert kept.apply(table, features=features) == local
    with pytest.raises(ts.InputError, match="stayed on their cluster"):
        kept.suggest()


def test_a_graph_that_no_worker_could_hold_is_classified_by_products(client, monkeypatch):
    monkeypatch.setattr("nx_treessl.cluster.MOST_ENTRIES", 0)
    prediction = ts.classify(ts.prepare(in_parts(edge_table())), first_of_each(TRUTH, 1), seed=0)
    assert prediction.method["left_out"] == ["the graph's triangles"]
    assert np.mean([prediction[v] == TRUTH[v] for v in TRUTH]) > 0.8


def test_the_links_in_blocks_are_those_of_one_machine(client):
    table = edge_table("directed")
    table["weight"] **= 12  # so wide that they are narrowed
    local, remote = (views_of(ts.prepare(edges)) for edges in (table, in_parts(table)))
    values, nodes = np.random.default_rng(0).random((122, 3), np.float32), np.arange(5)
    for ours, theirs in ((local.plain, remote.plain), (local.sharp, remote.sharp)):
        np.testing.assert_allclose(theirs.total(values), ours.total(values), rtol=1e-3)
    arcs = table[["source", "target"]].drop_duplicates()
    local, remote = (views_of(ts.prepare(edges)) for edges in (arcs, in_parts(arcs)))
    for ours, theirs in zip(local.directions, remote.directions, strict=True):
        np.testing.assert_allclose(theirs.mean(values), ours.mean(values), rtol=1e-3)
        sent = (links.sent_from(nodes, values) for links in (ours, theirs))
        np.testing.assert_allclose(*sent, rtol=0.1)


def test_one_of_two_kinds_is_classified_there(client):
    table = pd.DataFrame({"user": np.arange(12).repeat(2), "film": [0, 1, 0, 1, 2, 3, 2, 3] * 3})
    import dask.dataframe as dd

    graph = ts.prepare(dd.from_pandas(table, npartitions=1), bipartite=True)
    prediction = ts.classify(graph, {0: "a", 2: "b"}, kind="user", seed=0)
    assert prediction.to_dict() == dict(enumerate("aabb" * 3))


def test_far_nodes(client):
    table = pd.DataFrame({"source": range(79), "target": range(1, 80)})
    prediction = ts.generalized_ssl(ts.prepare(in_parts(table)), {0: "a", 79: "b"}, alpha=0.3)
    assert list(prediction.values()) == ["a"] * 40 + ["b"] * 40


def test_the_trees_are_minimum_and_as_accurate(client):
    table = edge_table("weighted")
    local, remote = ts.prepare(table), ts.prepare(in_parts(table))
    weights = [
        ts.spanning_tree(graph, seed=0).to_networkx().size("weight") for graph in (local, remote)
    ]
    assert weights[0] == weights[1]
    kernels = [
        ts.resistance_tree_kernel(graph, [0, 60], seed=0)
        for graph in (remote, ts.spanning_tree(remote, seed=0))
    ]
    np.testing.assert_allclose(*kernels)
    truth = TRUTH | {900: None, 901: None}
    expected, found = (
        share_right(ts.tree_ensemble_predict(graph, LABELS, n_trees=41, seed=0), truth)
        for graph in (local, remote)
    )
    assert found == pytest.approx(expected, abs=0.06)


def test_what_cannot_run_there_says_so(client):
    graph = ts.prepare(in_parts(edge_table()))
    for call in (
        lambda: ts.tree_ensemble_predict(graph, LABELS, tree="spt"),
        lambda: ts.select_seeds(graph, 2),
        lambda: ts.find_communities(graph),
        lambda: ts.kernel_diagonal(graph),
        graph.to_networkx,
    ):
        with pytest.raises(ts.InputError, match="cannot run on a cluster"):
            call()


def test_a_bad_weight_names_its_edge(client):
    table = edge_table("weighted")
    table.loc[len(table) - 2, "weight"] = -1
    with pytest.raises(ts.InputError, match=r"edge \(900, 901\)"):
        ts.prepare(in_parts(table))


def test_the_command_line(client, here):
    in_parts(edge_table()).to_parquet(here / "parts")
    ts.write_labels(LABELS, "labels.csv")
    line = ["classify", "parts", "--labels", "labels.csv", "--seed", "0", "--output"]
    assert main([*line, "remote.csv", "--scheduler", client.scheduler.address]) == 0
    assert main([*line, "local.csv"]) == 0
    pd.testing.assert_frame_equal(
        *(pd.read_csv(Path(name)) for name in ("remote.csv", "local.csv")), atol=0.01
    )


PARTS = {
    "letter case": ({"source": ["Ann", "bo "], "target": ["BO", "Cy"]}, "--ignore-case true"),
    "an empty weight": ({"source": [1, 2], "target": [2.0, 3.0], "weight": [None, 2]}, ""),
    "decimal commas": ({"from": ["a", "b"], "to": ["b", "c"], "value": ["1,5", "2,25"]}, ""),
    "an id as an end": ({"id": [1, 1, 2], "friend_id": [2, 3, 3], "since": [2019] * 3}, ""),
    "a root": ({"id": [1, 2, 3], "parent_id": [None, 1, 1]}, ""),
    "two kinds": ({"userId": [1, 1, 2, 3], "movieId": [1, 2, 2, 1]}, "--bipartite"),
    "stated direction": (
        {"Source": ["a", "b"], "Target": ["b", "c"], "Type": ["Directed"] * 2},
        "",
    ),
}


@pytest.mark.parametrize("name", PARTS)
def test_the_cluster_reads_parts_as_one_machine_does(client, here, capsys, name):
    table, flags = pd.DataFrame(PARTS[name][0]), PARTS[name][1].split()
    table.assign(part=range(len(table))).to_parquet("parts", partition_cols=["part"])
    Path("parts/_temporary").mkdir()
    table.to_parquet("parts/_temporary/0.parquet")
    nodes = ts.read_graph("parts", ignore_case=True, bipartite="--bipartite" in flags).nodes
    ts.write_labels({nodes[0]: "x", nodes[-1]: "y"}, "labels.csv")
    results = []
    for where in ([], ["--scheduler", client.scheduler.address]):
        assert main(["info", "parts", "--json", *flags, *where]) == 0
        summary = json.loads(capsys.readouterr().out)
        line = ["classify", "parts", "-l", "labels.csv", "-m", "generalized", "--scores"]
        assert main([*line, *flags, *where]) == 0
        results.append((summary, pd.read_csv(io.StringIO(capsys.readouterr().out))))
    (local, expected), (remote, found) = results
    assert_same_report(local, remote)
    pd.testing.assert_frame_equal(found, expected, atol=1e-4)


def test_a_dask_table_s_columns_are_chosen_as_in_pandas(client):
    table = pd.DataFrame({"day": "2024-01-01", "user": [1, 1, 2, 3], "item": [1, 2, 2, 1]})
    with pytest.raises(ts.InputError, match="bipartite="):
        ts.prepare(in_parts(table))
    local, remote = (ts.prepare(form, bipartite=True) for form in (table, in_parts(table)))
    assert (remote.nodes, remote.attributes) == (local.nodes, local.attributes)
    assert_same_report(local.summary(), remote.summary())


def test_a_worker_that_dies_mid_solve_changes_nothing(client, monkeypatch):
    from nx_treessl.cluster.blocks import Blocks

    graph = ts.prepare(in_parts(edge_table("weighted")))
    expected, tasks, calls = ts.generalized_ssl(graph, LABELS), Blocks.tasks, []

    def tasks_then_kill(blocks, *arguments):
        calls.append(tasks(blocks, *arguments))
        if len(calls) == 4:
            holder = client.who_has(blocks.futures)[blocks.futures[0].key][0]
            os.kill(client.run(os.getpid)[holder], signal.SIGKILL)
        return calls[-1]

    monkeypatch.setattr(Blocks, "tasks", tasks_then_kill)
    np.testing.assert_array_equal(ts.generalized_ssl(graph, LABELS).scores, expected.scores)
    assert len(calls) > 4
