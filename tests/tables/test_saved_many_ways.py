"""Random tables give the same result however they are saved."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from tables import workbook

import nx_treessl as ts

IDS = [
    int,
    lambda v: v + 1000,
    lambda v: f"u{v}",
    lambda v: f"Zoë {'abcdefghij'[v % 10]}{'klm'[v // 10]}",
]
ENDS = [("source", "target"), ("from_id", "to_id"), ("user_id", "friend_id"), ("node1", "node2")]


def as_csv(frame, rng):
    separator, decimal = [(",", "."), (";", ","), ("\t", "."), ("|", ".")][rng.integers(4)]
    ending = str(rng.choice(["\n", "\r\n"]))
    text = frame.to_csv(
        sep=separator, decimal=decimal, lineterminator=ending, index=rng.random() < 0.3
    )
    lines = text.split(ending)
    lines.insert(rng.integers(2, len(lines)), "")
    title = ["Monthly export", ""] * int(rng.integers(2))
    return ending.join(title + lines).encode(
        str(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    )


def as_xlsx(frame, rng):
    cells = frame.astype(object).where(frame.notna(), None)
    return workbook(Data=[list(frame), *cells.to_numpy().tolist()])


WAYS = [
    as_csv,
    as_csv,
    as_xlsx,
    lambda frame, rng: frame.to_parquet(),
    lambda frame, rng: frame,
    lambda frame, rng: frame.astype(object),
    lambda frame, rng: frame.convert_dtypes(),
    lambda frame, rng: frame.convert_dtypes(dtype_backend="pyarrow"),
    lambda frame, rng: frame.astype(
        dict.fromkeys(frame.select_dtypes(exclude="float"), "category")
    ),
    lambda frame, rng: pd.read_csv(io.StringIO(frame.to_csv(index=False)), dtype=str),
    lambda frame, rng: pl.from_pandas(frame),
    lambda frame, rng: pa.table(frame.reset_index(drop=True)),
]


def saved(frame, rng):
    for way in WAYS:
        yield way(frame.iloc[rng.permutation(len(frame))].reset_index(drop=True), rng)


def tables(seed):
    rng = np.random.default_rng(seed)
    name, (source, target) = IDS[seed % 4], ENDS[(seed + seed // 4) % 4]
    pairs = np.array(nx.connected_watts_strogatz_graph(24, 4, 0.3, seed=seed).edges)
    edges = pd.DataFrame(
        {
            "day": [f"2024-03-{day:02}" for day in rng.integers(1, 29, len(pairs))],
            source: list(map(name, pairs[:, 0].tolist())),
            target: list(map(name, pairs[:, 1].tolist())),
            "weight": rng.integers(1, 40, len(pairs)) / 4,
        }
    )
    nodes = pd.DataFrame(
        {
            "income": np.where(rng.random(24) < 0.2, np.nan, rng.integers(4000, 9000, 24) / 4),
            "node": list(map(name, range(24))),
            "class": ["red", "green", None] * 8,
        }
    )
    return rng, edges, nodes[rng.permutation(list(nodes))]


def as_text(by_node):
    return {str(node): value for node, value in by_node.items() if value == value}


@pytest.mark.parametrize("seed", range(6))
def test_edges(seed):
    rng, edges, _ = tables(seed)
    expected = {frozenset(map(str, row[2:4])): row[4] for row in edges.itertuples()}
    for form in saved(edges, rng):
        graph = ts.prepare(ts.open_table(form)) if isinstance(form, bytes) else ts.prepare(form)
        links = graph.to_networkx().edges(data="weight")
        assert {frozenset((str(u), str(v))): weight for u, v, weight in links} == expected


@pytest.mark.parametrize("seed", range(6))
def test_labels_values_and_rows(seed):
    rng, edges, nodes = tables(seed)
    graph, by_node = ts.prepare(edges), nodes.set_index("node")
    classes, incomes = (as_text(by_node[title].dropna()) for title in ("class", "income"))
    for form in saved(nodes, rng):
        assert as_text(ts.read_labels(form, graph)) == classes
        assert as_text(ts.open_table(form).labels()) == classes
        assert as_text(ts.read_values(form, graph)) == incomes
        for rows in (ts.read_table(form), ts.read_table(form, graph)):
            assert as_text(rows["income"].dropna().astype(float)) == incomes
