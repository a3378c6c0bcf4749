import tracemalloc
from collections import Counter
from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from graphs import (
    dense_harmonic,
    dense_weights,
    indicator,
    laplacian_pinv,
    planted,
    random_graph,
    random_labels,
    share_right,
)

import nx_treessl as ts
from nx_treessl.runtime.hashing import new_stream
from nx_treessl.solvers import sampler_of
from nx_treessl.trees import perceptron
from nx_treessl.trees.exchange import exchanged
from nx_treessl.trees.forest import rooted

KINDS = ["mst", "spt", "uniform"]
HOUSE = [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2), (2, 4), (3, 4)]


def house(weights):
    return nx.Graph((*edge, {"weight": w}) for edge, w in zip(HOUSE, weights, strict=True))


def edge_frequencies(draw, count):
    rng = np.random.default_rng(0)
    trees = (draw(rng) for _ in range(count))
    seen = Counter(frozenset(e) for t in trees for e in zip(t.source, t.target, strict=True))
    return {edge: times / count for edge, times in seen.items()}


@pytest.mark.parametrize("tree", KINDS)
@pytest.mark.parametrize("seed", range(24))
def test_kernel_is_the_pseudoinverse_of_a_spanning_forest(seed, tree):
    G = random_graph(seed)
    W = dense_weights(G)
    T = ts.spanning_tree(G, tree=tree, seed=seed).to_scipy().toarray()
    assert nx.is_forest(nx.Graph(T))
    assert nx.number_connected_components(nx.Graph(T)) == nx.number_connected_components(
        nx.Graph(W)
    )
    np.testing.assert_allclose(T[T > 0], W[T > 0])
    expected = laplacian_pinv(T)
    np.testing.assert_allclose(
        ts.resistance_tree_kernel(G, tree=tree, seed=seed), expected, atol=1e-9
    )
    some = np.random.default_rng(seed).integers(len(G), size=6)
    block = ts.resistance_tree_kernel(G, [list(G)[at] for at in some], tree=tree, seed=seed)
    np.testing.assert_allclose(block, expected[np.ix_(some, some)], atol=1e-9)


@pytest.mark.parametrize("seed", range(24))
def test_mst_has_the_largest_weight(seed):
    G = random_graph(seed, largest=200)
    best = nx.maximum_spanning_tree(nx.Graph(dense_weights(G))).size("weight")
    assert ts.spanning_tree(G, seed=seed).to_networkx().size("weight") == pytest.approx(best)


@pytest.mark.parametrize("seed", range(24))
def test_spt_keeps_the_distances_from_its_root(seed):
    G = random_graph(seed, largest=200)
    tree = ts.spanning_tree(G, tree="spt", root=next(iter(G)), seed=seed)
    whole, kept = (
        nx.single_source_dijkstra_path_length(
            nx.Graph(W), 0, weight=lambda u, v, e: 1 / e["weight"]
        )
        for W in (dense_weights(G), tree.to_scipy())
    )
    assert kept == pytest.approx(whole)


@pytest.mark.parametrize("weight", [1, 0.1])
def test_spt_breaks_ties_evenly(weight):
    G = nx.complete_bipartite_graph(2, 20)
    nx.set_edge_attributes(G, weight, "weight")
    sampler = sampler_of(ts.prepare(G), "spt")
    seen = edge_frequencies(lambda rng: sampler.draw(rng, 0), 2000)
    assert [seen[frozenset((1, v))] for v in range(2, 22)] == pytest.approx([0.05] * 20, abs=0.02)


@pytest.mark.parametrize("weights", [[1] * 7, [1, 1, 2, 1, 1, 2, 2]])
def test_mst_ties_fall_as_in_kruskal_on_a_shuffled_list(weights):
    G, expected = house(weights), Counter()
    orders = list(permutations(HOUSE))
    for order in orders:
        sets = nx.utils.UnionFind()
        for u, v in sorted(order, key=lambda edge: -G.edges[edge]["weight"]):
            expected[frozenset((u, v))] += (sets[u] != sets[v]) / len(orders)
            sets.union(u, v)
    seen = edge_frequencies(sampler_of(ts.prepare(G), "mst").draw, 4000)
    assert seen == pytest.approx(dict(+expected), abs=0.025)


def test_lazily_drawn_msts_match_msts_of_random_keys():
    G, rng = nx.barabasi_albert_graph(40, 9, seed=0), np.random.default_rng(1)
    sampler, expected, seen = sampler_of(ts.prepare(G), "mst"), np.zeros(40), np.zeros(40)
    for _ in range(600):
        nx.set_edge_attributes(G, dict(zip(G.edges, rng.random(G.size()), strict=True)), "key")
        expected += [degree for _, degree in nx.minimum_spanning_tree(G, "key").degree]
        seen += np.bincount(np.concatenate(sampler.draw(rng)[:2]), minlength=40)
    np.testing.assert_allclose(seen / 600, expected / 600, atol=0.25)


@pytest.mark.parametrize("method", ["wilson", "exchange"])
@pytest.mark.parametrize("weights", [[1] * 7, [1, 5, 0.2, 2, 1, 3, 0.5]])
def test_an_edge_is_in_a_uniform_tree_with_its_weight_times_resistance(weights, method):
    G = house(weights)
    G.add_edge(1, 1, weight=weights[1])
    graph, K = ts.prepare(G), laplacian_pinv(dense_weights(G))

    def exchange(rng):
        return exchanged(graph.adjacency, sampler_of(graph, "mst").draw(rng), new_stream(rng))

    seen = edge_frequencies(
        exchange if method == "exchange" else sampler_of(graph, "uniform").draw, 4000
    )
    expected = {
        frozenset((u, v)): w * (K[u, u] + K[v, v] - 2 * K[u, v])
        for (u, v), w in zip(HOUSE, weights, strict=True)
    }
    assert seen == pytest.approx(expected, abs=0.025)


def test_uniform_trees_escape_traps_and_long_cycles():
    grid, rng = nx.grid_2d_graph(20, 20), np.random.default_rng(0)
    for edge in grid.edges:
        grid.edges[edge]["weight"] = 10 ** rng.uniform(-12, 12)
    for G in (grid, nx.cycle_graph(50_000)):
        assert nx.is_tree(ts.spanning_tree(G, tree="uniform", seed=0).to_networkx())


@pytest.mark.parametrize("tree", KINDS)
@pytest.mark.parametrize("seed", range(12))
def test_harmonic_learner_equals_the_dense_solution(seed, tree):
    G = random_graph(seed)
    labels = random_labels(G, seed)
    T = ts.spanning_tree(G, tree=tree, seed=seed).to_scipy().toarray()
    prediction = ts.tree_ensemble_predict(G, labels, n_trees=1, tree=tree, seed=seed)
    np.testing.assert_allclose(
        prediction.scores, dense_harmonic(T, indicator(G, labels)), atol=1e-10
    )


@pytest.mark.parametrize("seed", range(12))
def test_perceptron_equals_one_on_the_dense_kernel(seed):
    rng = np.random.default_rng(seed)
    G = nx.random_labeled_tree(150, seed=seed)
    for edge in G.edges:
        G.edges[edge]["weight"] = rng.lognormal()
    seeds, labels = np.sort(rng.choice(150, 60, replace=False)), rng.permutation(np.arange(60) % 3)
    K = laplacian_pinv(dense_weights(G))
    K += perceptron.BIAS * np.exp(np.log(K.diagonal()).mean()) / 150
    c, expected, shuffle = np.zeros((60, 3)), np.zeros((60, 3)), np.random.default_rng(0)
    for _ in range(perceptron.EPOCHS):
        for j in shuffle.permutation(60):
            margins = K[seeds[j], seeds] @ c
            rival = max((k for k in range(3) if k != labels[j]), key=margins.__getitem__)
            if margins[rival] >= margins[labels[j]]:
                c[j, [labels[j], rival]] += 1, -1
            expected += c / (60 * perceptron.EPOCHS)
    forest = rooted(150, sampler_of(ts.prepare(G), "mst").draw(rng))
    found = perceptron.train(
        perceptron.with_bias(forest), forest.place[seeds], labels, 3, np.random.default_rng(0)
    )
    np.testing.assert_allclose(found, expected, atol=1e-9)
    votes = perceptron.perceptron(forest, seeds, labels, 3, np.random.default_rng(0))
    assert (votes.values[votes.row].argmax(axis=1) == (K[:, seeds] @ expected).argmax(axis=1)).all()


@pytest.mark.parametrize("seed", range(12))
def test_perceptron_gives_only_classes_of_the_same_component(seed):
    G = random_graph(seed)
    labels = random_labels(G, seed)
    prediction = ts.tree_ensemble_predict(G, labels, learner="perceptron", n_trees=3, seed=0)
    for members in nx.connected_components(nx.Graph(dense_weights(G))):
        nodes = [list(G)[at] for at in members]
        assert {prediction[v] for v in nodes} == (
            {labels[v] for v in nodes if v in labels} or {None}
        )


@pytest.mark.parametrize("learner", ["harmonic", "perceptron"])
@pytest.mark.parametrize("tree", KINDS)
def test_ensembles_find_planted_classes(tree, learner):
    G, truth = planted([60] * 3, 0.25, 0.01)
    labels = {v: truth[v] for v in range(0, 180, 5)}
    prediction = ts.tree_ensemble_predict(G, labels, n_trees=51, tree=tree, learner=learner, seed=0)
    assert share_right(prediction, truth) > 0.9


def test_nodes_limits_the_prediction():
    G, labels = nx.karate_club_graph(), {0: "a", 33: "b"}
    whole = ts.tree_ensemble_predict(G, labels, seed=1)
    part = ts.tree_ensemble_predict(G, labels, nodes=[33, 8, 2], seed=1)
    assert part.nodes == (2, 8, 33)
    assert part == {v: whole[v] for v in (2, 8, 33)}
    np.testing.assert_array_equal(part.scores, whole.scores[[2, 8, 33]])


def test_memory_does_not_grow_with_the_number_of_trees():
    graph, peaks = ts.prepare(nx.barabasi_albert_graph(5000, 3, seed=0)), []
    for n_trees in (1, 8, 120):
        tracemalloc.start()
        ts.tree_ensemble_predict(graph, {0: "a", 9: "b"}, n_trees=n_trees, seed=0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 3 * peaks[1]


@pytest.mark.parametrize(
    "options",
    [{"tree": "oak"}, {"learner": "svm"}, {"n_trees": 0}, {"n_trees": 1.5}, {"seed": "x"}],
)
def test_bad_options_are_named(options):
    with pytest.raises(ts.InputError, match=next(iter(options))):
        ts.tree_ensemble_predict(nx.path_graph(3), {0: "a"}, **options)
