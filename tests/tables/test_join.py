"""Rows joined to nodes by their ids, or a question."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_treessl as ts
from nx_treessl.tables.join import SEVERAL, Index, NodeFinder, join, join_by_position

NINE = NodeFinder(range(1, 10))
N = 60
SHUFFLED = np.random.default_rng(0).permutation(N).tolist()
FROM_0, FROM_1 = NodeFinder(range(N)), NodeFinder(range(1, N + 1))
NUMBERED = Index(None, range(N))


def columns(text):
    names, *rows = (row.split(",") for row in text.split(" / "))
    return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))


def test_an_id_is_found_as_it_stands_before_any_other_way():
    finder = NodeFinder(["007", 7, "Ada", "ADA", "Bo", (0, 1), "=1"], [*"abcde", "x", "x"])
    cells = ["007", 7, "7", 7.0, "7.0", "ADA", " bo ", (0, 1), "'=1", "c", "07", None, ""]
    assert finder.match(cells).tolist() == [0, 1, 1, 1, 1, 3, 4, 5, 6, 2, -1, -1, -1]
    assert finder.find("ada") == finder.find("x") == SEVERAL
    with pytest.raises(ts.InputError, match="'x' is the name of several"):
        finder.match(["x"])


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("id,node,class / 1,1,a / 2,6,b / 3,7,b", "node"),
        (",user,class / 1,1,a / 2,6,b / 3,7,b", "user"),
        (",class / 1,a / 6,b", ""),
        ("member,club / 3,1 / 9,2", "member"),
        ("1,2 / 1,2 / 7,3", "1"),
        ("desk,user_id,class / 2,4,a / 5,7,b", "user_id"),
        ("annotator,verdict,wer / Bo,a,1 / Cy,b,6", "wer"),
    ],
)
def test_the_ids_of_labels(text, column):
    assert join(NINE, columns(text), once_each=False).column == column


@pytest.mark.parametrize("name", ["user_id", "who"])
def test_two_columns_that_disagree_ask(name):
    table = columns(f"id,{name},class / 1,7,a / 2,9,b / 3,4,b")
    with pytest.raises(ts.InputError, match=f"'id' or '{name}'") as raised:
        join(NINE, table, once_each=False)
    found = join(NINE, table, once_each=False, **raised.value.choices[1].options)
    assert found.nodes.tolist() == [6, 8, 3]


@pytest.mark.parametrize("name", ["id", "Kunde"])
@pytest.mark.parametrize("kept", [SHUFFLED, SHUFFLED[1:], range(N), range(N - 1)])
def test_a_leftover_index_gives_way(name, kept):
    ids = [row + 1 for row in kept]
    found = join(FROM_1, {name: ids}, index=Index(None, kept))
    assert (found.column, found.nodes.tolist()) == (name, list(kept))


def test_an_index_that_only_counted_the_ids_gives_way():
    assert join(FROM_1, {"id": range(2, N + 1)}, index=Index(None, range(1, N))).column == "id"


@pytest.mark.parametrize(
    ("table", "index"),
    [
        ({"id": SHUFFLED}, Index(None, SHUFFLED[::-1])),
        ({"id": SHUFFLED}, Index("user", SHUFFLED[::-1])),
        ({"Kunde": SHUFFLED}, NUMBERED),
        ({"Kunde": [50, 7, 31]}, Index(None, range(3))),
        ({"id": range(1, N + 1)}, NUMBERED),
    ],
)
def test_an_index_and_a_column_that_disagree_ask(table, index):
    with pytest.raises(ts.InputError, match=r"disagree.*set_index"):
        join(FROM_0, table, index=index)


@pytest.mark.parametrize("index", [NUMBERED, Index(None, SHUFFLED), Index("user", SHUFFLED)])
def test_measures_are_not_taken_for_ids(index):
    table = {"age": [row % 41 for row in SHUFFLED], "rank": [row + 1 for row in SHUFFLED]}
    table["store_id"] = table["age"]
    assert join(FROM_0, table, index=index).nodes.tolist() == list(index.ids)


def test_it_says_how_many_rows_matched():
    found = join(NINE, columns("size,user / 1.5,3 / 2.5,1 / 3.5,77"))
    assert str(found) == "2 of 3 rows matched a node, by 'user'"
    assert (found.absent, found.rows[:4].tolist()) == (["77"], [1, -1, 0, -1])


@pytest.mark.parametrize(
    ("finder", "table", "index", "cause"),
    [
        (FROM_1, {}, NUMBERED, "it has 0, and the graph has 60"),
        (FROM_0, {"id": [0, *SHUFFLED[1:]]}, Index(None, range(N, 2 * N)), "two rows for node 0"),
        (NodeFinder(["01001", "7"]), {"fips": [1001, 7]}, None, "1001 where the graph has '01001'"),
        (NINE, {"id": ["Ann", "Bo"]}, None, "it has 'Ann', 'Bo', and the graph has 1"),
    ],
)
def test_a_table_that_misses(finder, table, index, cause):
    with pytest.raises(ts.InputError, match=cause):
        join(finder, table, index=index)


def test_an_array_beside_an_edge_table_goes_by_id():
    edges = pd.DataFrame({"source": [3, 0], "target": [0, 1]})
    assert join_by_position(ts.prepare(edges), 4, "X").rows.tolist() == [3, 0, 1]
    in_order = ts.prepare(nx.Graph([(2, 0), (0, 1)]))
    assert join_by_position(in_order, 3, "X").rows.tolist() == [0, 1, 2]
    with pytest.raises(ts.InputError, match="could be the nodes 1 to 3"):
        join_by_position(ts.prepare(edges.replace(0, 2)), 3, "X")
