import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score

import nx_treessl as ts

GROUP = np.arange(300) % 3


def readers_and_books(loyalty, per_reader):
    rng = np.random.default_rng(0)
    reader = np.arange(300).repeat(per_reader)
    shelf = np.where(
        rng.random(len(reader)) < loyalty, GROUP[reader], rng.integers(3, size=len(reader))
    )
    table = pd.DataFrame({"reader": reader, "book": 3 * rng.integers(30, size=len(reader)) + shelf})
    return ts.from_tables({"read": table})


def agreement(found):
    return adjusted_mutual_info_score(GROUP, [found[reader] for reader in range(300)])


@pytest.mark.parametrize("n", [None, 3])
def test_one_kind_is_divided_by_its_links_to_another(n):
    found = ts.find_communities(readers_and_books(0.9, 6), n, kind="reader", seed=0)
    assert sorted(found) == list(range(300))
    assert agreement(found) > 0.9
    assert found.modularity > 0.5
    assert set(found.seeds.values()) == {0, 1, 2}
    assert found.explain(7).label == found[7]
    summary = ts.summarize_communities(found)
    assert summary["size"].sum() == 300
    assert (summary["closure"] > 0.8).all()


@pytest.mark.filterwarnings("ignore::nx_treessl.NoStructureWarning")
def test_a_kind_s_features_count_if_its_nodes_that_share_a_link_agree_in_them():
    G, rng = readers_and_books(0.6, 4), np.random.default_rng(1)
    telling, noise = 4 * np.eye(3)[GROUP] + rng.normal(size=(300, 3)), rng.normal(size=(300, 3))
    alone, with_noise, helped = (
        ts.find_communities(G, 3, kind="reader", features=features, seed=0)
        for features in (None, noise, {"reader": telling})
    )
    assert with_noise == alone
    assert agreement(helped) > agreement(alone) + 0.1


@pytest.mark.parametrize("method", [ts.generalized_ssl, ts.tree_ensemble_predict])
def test_the_talks_methods_run_on_the_merged_graph(method):
    G, options = (
        readers_and_books(0.9, 6),
        {"seed": 0} if method is ts.tree_ensemble_predict else {},
    )
    labels = {reader: GROUP[reader] for reader in range(30)}
    merged = method(G.to_networkx(), {("reader", v): k for v, k in labels.items()}, **options)
    found = method(G, labels, kind="reader", **options)
    assert found.to_dict() == {reader: merged["reader", reader] for reader in range(300)}
    assert found["reader", 7] == found["reader 7"] == found[7]
    assert 7 not in found.with_labels({("reader", 7): None}).seeds
