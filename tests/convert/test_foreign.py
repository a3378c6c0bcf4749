"""Graphs of other libraries, each against the same graph in NetworkX."""

from importlib import import_module
from importlib.util import find_spec

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from conftest import needs
from graphs import dense_weights, planted, random_graph

import nx_treessl as ts

pytestmark = pytest.mark.slow  # these libraries take seconds to import
KARATE = nx.karate_club_graph()
CLUBS = {0: "hi", 33: "officer"}


def library(name):
    needs(find_spec(name), "needs the peers extra")
    return import_module(name)


def weights_of(G, **options):
    return ts.prepare(G, **options).to_scipy().toarray()


@pytest.mark.parametrize("seed", range(12))
def test_igraph(seed):
    G = random_graph(seed)
    graph = ts.prepare(library("igraph").Graph.from_networkx(G))
    assert list(graph.nodes) == list(G)
    assert graph.directed == G.is_directed()
    np.testing.assert_allclose(graph.to_scipy().toarray(), dense_weights(G))


def test_igraph_s_names_and_attributes():
    G = library("igraph").Graph.TupleList([("a", "b", 1), ("b", "c", 9)], edge_attrs="calls")
    G.vs["team"] = ["x", None, "y"]
    assert ts.generalized_ssl(G, "team", weight="calls")["b"] == "x"  # balanced by class
    assert ts.tree_ensemble_predict(G, "team", weight="calls")["b"] == "y"
    G.vs["name"] = ["a", "a", "c"]
    assert list(ts.prepare(G).nodes) == [0, 1, 2]
    with pytest.raises(ts.InputError, match=r"'cals'.*'calls'"):
        ts.prepare(G, weight="cals")


def test_tensors():
    torch, W = library("torch"), dense_weights(KARATE)
    dense = torch.tensor(W, requires_grad=True)
    for tensor in (dense, dense.to_sparse(), dense.detach().to(torch.bfloat16)):
        np.testing.assert_array_equal(weights_of(tensor), W)
    np.testing.assert_array_equal(weights_of(dense.nonzero().T), W > 0)
    with pytest.raises(ts.InputError, match="similarity_graph"):
        ts.prepare(torch.ones(34, 5))


def test_geometric_data_with_tensors_for_labels_and_features():
    torch, geometric = library("torch"), library("torch_geometric")
    G, truth = planted([60, 60], 0.05, 0.05)
    y, ends = torch.tensor(list(truth.values())), torch.tensor(list(G.to_directed().edges)).T
    x = torch.tensor(np.random.default_rng(0).normal(size=(120, 3))) + 3 * y[:, None]
    data = geometric.data.Data(x.requires_grad_(), ends, y=y, train_mask=torch.arange(120) % 6 == 0)
    labels = torch.where(data.train_mask, y, -1)
    expected = ts.classify(G, labels.numpy(), features=x.detach().numpy(), seed=0)
    assert ts.classify(data, labels, features=data.x, seed=0) == expected
    train = data.train_mask.nonzero()[:, 0]
    found = ts.classify(data, dict(zip(train, y[train], strict=True)), features=True, seed=0)
    assert list(found.method["features"]) == ["x"]
    assert np.mean(found.class_index == y.numpy()) > 0.95


def test_geometric_weights():
    torch, geometric = library("torch"), library("torch_geometric")
    W = torch.tensor(dense_weights(KARATE))
    data = geometric.data.Data(edge_index=W.nonzero().T, edge_weight=W[W > 0], num_nodes=35)
    np.testing.assert_array_equal(weights_of(data), np.pad(W, (0, 1)))
    assert weights_of(data, weight=None).max() == 1
    with pytest.raises(ts.InputError, match="from_tables"):
        ts.prepare(geometric.data.HeteroData())


def test_anndata_results_align_with_its_obs():
    obs = pd.DataFrame({"known": pd.Categorical(map(CLUBS.get, KARATE))}, [f"c{v}" for v in KARATE])
    cells = library("anndata").AnnData(obs=obs)
    with pytest.raises(ts.InputError, match=r"pp\.neighbors"):
        ts.prepare(cells)
    cells.obsp["connectivities"] = nx.to_scipy_sparse_array(KARATE, dtype=np.float32)
    cells = cells[::-1].copy()
    cells.obs["class"] = ts.generalized_ssl(cells, "known").to_pandas()["class"]
    assert cells.obs["class"].tolist()[::-1] == list(ts.generalized_ssl(KARATE, CLUBS).values())


@pytest.mark.parametrize(
    ("G", "advice"),
    [
        ({0: [1]}, "networkx.Graph"),
        (np.eye(3), "csr_array"),
        ("edges.csv", "read_graph"),
        (object(), "DataFrame of source and target"),
    ],
)
def test_anything_else_is_told_how_to_convert(G, advice):
    with pytest.raises(ts.InputError, match=advice):
        ts.prepare(G)
