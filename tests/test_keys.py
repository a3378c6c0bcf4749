import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from scipy.stats import kstest

import nx_treessl as ts
from nx_treessl.keys import lowest, node_keys, signs, uniforms
from nx_treessl.prediction.folds import deal_folds


def keys_of(nodes):
    return node_keys(ts.prepare(nx.empty_graph(nodes)))


def test_a_key_goes_with_the_name_as_text():
    names = [7, "ada", ("a", 1), frozenset("xyz"), "\udc80", 2.5]
    keys = keys_of(names)
    assert len(set(keys.tolist())) == len(names)
    assert keys_of(["new", *names[::-1]])[1:].tolist() == keys[::-1].tolist()
    assert keys_of(["7"])[0] == keys_of(range(9))[7] == keys[0]


def test_bare_objects_do_not_bring_their_addresses():
    first, second = [object(), object()], [object(), object()]
    assert keys_of(first).tolist() == keys_of(second).tolist()


@pytest.mark.slow
def test_keys_are_the_same_in_another_process():
    code = (
        "import networkx as nx, nx_treessl as ts, nx_treessl.keys as k;"
        "print(k.node_keys(ts.prepare(nx.empty_graph([frozenset('abcdef'), 'a']))).tolist())"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == str(keys_of([frozenset("abcdef"), "a"]).tolist())


def test_draws_are_uniform_and_independent():
    keys = keys_of(range(5000))
    draws = [uniforms(keys, *salt) for salt in ((0, 0), (0, 1), (1, 0), (2**64 - 1, 0))]
    assert all(kstest(draw, "uniform").pvalue > 1e-3 for draw in draws)
    correlations = np.corrcoef(np.column_stack([*draws, signs(keys, 70)]).T)
    assert np.abs(correlations - np.eye(74)).max() < 0.07


@pytest.mark.parametrize("count", [0, 10, 100, 200])
def test_a_sample_ignores_the_order(count):
    keys = keys_of(range(100))
    drawn = keys[lowest(keys, count, 3)]
    assert len(set(drawn.tolist())) == min(count, 100)
    assert keys[::-1][lowest(keys[::-1], count, 3)].tolist() == drawn.tolist()


def test_folds_are_even_and_ignore_order_and_the_numbers_of_groups():
    rng, keys = np.random.default_rng(0), keys_of(range(103))
    groups, order = rng.integers(4, size=103), rng.permutation(103)
    folds = deal_folds(groups, 5, keys, 0)
    assert (deal_folds(3 - groups[order], 5, keys[order], 0) == folds[order]).all()
    assert all(np.ptp(np.bincount(folds[groups == group])) <= 1 for group in range(4))
