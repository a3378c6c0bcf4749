import csv
import gc
import io
import random
from pathlib import Path

import networkx as nx
import numpy as np
import openpyxl
import pytest
import scipy.sparse as sp
from graphs import random_graph
from tables import read, written

import nx_treessl as ts
from nx_treessl.io import export, stored

AWKWARD = [
    'say "hi"',
    "a,b",
    "a;b",
    "two\nlines",
    "cr\r\nlf",
    "tab\there",
    "007",
    "7",
    "NA",
    "=1+1",
    "'=1",
    "-1",
]
AWKWARD += [
    "+x",
    "@x",
    "東京",
    "# remark",
    "<b>&amp;</b>",
    "<r><t>x</t></r>",
    "_x0041_",
    "node",
    "1e5",
    "'",
]


def awkward_prediction(seed):
    rng = random.Random(seed)
    names = rng.sample(AWKWARD, len(AWKWARD))
    G = nx.path_graph(names[2:], nx.DiGraph if seed % 2 else nx.Graph)
    G.add_edge(*names[:2], weight=0.1)
    return ts.generalized_ssl(
        G, dict(zip(rng.sample(names[2:], 6), rng.sample(AWKWARD, 6), strict=True))
    )


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "parquet"])
@pytest.mark.parametrize("seed", range(8))
def test_tables_read_back_with_awkward_names(here, kind, seed):
    prediction = awkward_prediction(seed)
    ts.write_prediction(prediction, f"out.{kind}")
    expected = {node: label for node, label in prediction.items() if label is not None}
    assert ts.read_labels(f"out.{kind}", prediction.graph) == expected
    ts.write_labels(prediction.seeds, f"seeds.{kind}")
    assert ts.read_labels(f"seeds.{kind}", prediction.graph) == prediction.seeds


@pytest.mark.parametrize(("kind", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
@pytest.mark.parametrize("seed", range(4))
def test_graphs_read_back_here_and_in_networkx(here, kind, read, seed):
    prediction = awkward_prediction(seed)
    ts.write_prediction(prediction, f"out.{kind}")
    for graph in (ts.read_graph(f"out.{kind}"), ts.prepare(read(f"out.{kind}"))):
        assert (graph.nodes, graph.directed) == (prediction.nodes, prediction.graph.directed)
        assert (graph.to_scipy() != prediction.graph.to_scipy()).nnz == 0
        assert graph.attributes["class"] == tuple(prediction.values())
        np.testing.assert_allclose(graph.attributes["confidence"], prediction.confidence)


def test_graph_exports_keep_attributes_and_add_colours(here):
    prediction = ts.generalized_ssl(ts.load_sample("karate"), {0: "a", 33: "b"})
    for kind in ("graphml", "gexf"):
        ts.write_prediction(prediction, f"out.{kind}")
    node = nx.read_graphml("out.graphml").nodes["1"]
    assert (node["class"], node["original_class"], node["color"], node["b"]) == (
        "a",
        "Mr. Hi",
        "#0072b2",
        178,
    )
    assert nx.read_gexf("out.gexf").nodes["1"]["viz"]["color"]["b"] == 178


def test_no_cell_is_a_formula(here):
    labels = {"=1+1": "@x", "-1": "-1+1", "+2.5e3": "\t=x"}
    assert ts.write_labels(labels, "out.csv") == 4
    with Path("out.csv").open(newline="") as file:
        assert list(csv.reader(file))[1:] == [
            ["'=1+1", "'@x"],
            ["-1", "'-1+1"],
            ["+2.5e3", "'\t=x"],
        ]
    ts.write_labels(labels, "out.xlsx")
    cells = [cell for row in openpyxl.load_workbook("out.xlsx").active for cell in row]
    assert ({cell.data_type for cell in cells}, cells[2].value) == ({"s"}, "=1+1")


def test_a_failed_write_leaves_the_earlier_file(here, monkeypatch):
    def fail(table, stream, kind):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    Path("out.csv").write_text("earlier")
    monkeypatch.setattr(export, "write_arrow", fail)
    with pytest.raises(OSError, match=r"No space.*out\.csv"):
        ts.write_labels({"a": "b"}, "out.csv")
    assert {path.name: path.read_text() for path in here.iterdir()} == {"out.csv": "earlier"}


def test_an_output_never_overwrites_an_input(here):
    Path("edges.csv").write_text("a,b\n")
    Path("labels.csv").write_text("a,x\n")
    Path("link.csv").symlink_to("edges.csv")
    graph = ts.read_graph("edges.csv")
    prediction = ts.generalized_ssl(graph, dict(ts.read_labels("labels.csv", graph)))
    for name in ("edges.csv", "labels.csv", "link.csv"):
        with pytest.raises(ts.InputError, match="is an input"):
            ts.write_prediction(prediction, name)


@pytest.mark.parametrize(
    ("nodes", "kind", "cause"),
    [([7, "7"], "csv", "both be written"), (["a", "\x01"], "gexf", "control")],
)
def test_names_that_a_format_cannot_hold_are_refused(nodes, kind, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.write_prediction(
            ts.generalized_ssl(nx.path_graph(nodes), {nodes[0]: "x"}), io.BytesIO(), format=kind
        )


@pytest.mark.parametrize("seed", range(8))
def test_a_saved_graph_opens_whole(here, seed):
    G = nx.relabel_nodes(random_graph(seed), {0: (1, "a"), 1: "1"})
    G.nodes["1"].update(size=1.5, tags=["x", (1,)], extra={1: None})
    for graph in (
        ts.prepare(G),
        ts.prepare(nx.to_scipy_sparse_array(G)),
        ts.prepare(sp.csr_array((2, 2))),
    ):
        ts.save_graph(graph, "graph.treessl", overwrite=True)
        opened = ts.read_graph("graph.treessl")
        assert (opened.nodes, opened.summary()) == (graph.nodes, graph.summary())
        assert nx.utils.graphs_equal(opened.to_networkx(), graph.to_networkx())


def test_a_saved_graph_is_mapped_not_copied(here):
    import pyarrow as pa

    ts.save_graph(sp.random_array((2000, 2000), density=0.05, random_state=0), "graph.treessl")
    before = pa.total_allocated_bytes()
    graph = ts.read_graph("graph.treessl")
    assert pa.total_allocated_bytes() - before < 10_000
    assert not graph.adjacency.weights.flags.owndata


def test_a_graph_stored_in_format_1_opens():
    graph = ts.read_graph(Path(__file__).parents[1] / "stored/work-1/graph-1.treessl")
    assert graph.display_names == ("A", "B", "C", "D")
    expected = [("Ada", "Bo", 2), ("Bo", "Ada", 1), ("Bo", "Cy", 0.5), ("Cy", "Di", 1)]
    assert list(graph.to_networkx().edges(data="weight")) == expected


def test_a_later_format_is_refused(here, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(stored, "VERSION", stored.VERSION + 1)
        ts.save_graph(nx.path_graph(2), "graph.treessl")
    with pytest.raises(ts.InputError, match="upgrade"):
        ts.read_graph("graph.treessl")


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("classes", [("node", "seed"), ("NA", "EU"), (-1, 0), ("unknown", "None")])
def test_scores_never_clash_and_an_export_reads_back_as_labels(here, kind, classes):
    # The display names 1 to 9 are also ids.
    graph = read(written(nx.write_gml, nx.path_graph([3, 1, 2, 0, 4, 5, 6, 7, 8])))
    prediction = ts.generalized_ssl(graph, {"7": classes[0], "8": classes[1]})
    ts.write_prediction(prediction, f"out.{kind}", scores=True)
    assert ts.read_labels(f"out.{kind}", graph) == {v: str(k) for v, k in prediction.items()}
    table = ts.read_table(f"out.{kind}", graph)
    scores = [f"score_{label}" for label in prediction.classes]
    assert list(table) == ["class", "confidence", "seed", "label", *scores]
    np.testing.assert_allclose(table[scores], prediction.scores)
    assert table.index[table["seed"]].tolist() == ["7", "8"]


def test_a_file_that_was_read_is_replaced_only_when_asked(here):
    ts.write_labels({0: "a"}, "labels.csv")
    ts.write_labels({0: "a", 1: "b"}, "labels.csv")  # not read yet
    nx.to_pandas_edgelist(nx.path_graph(2)).to_parquet("parts", partition_cols=["target"])
    graph = ts.read_graph("parts")
    prediction = ts.generalized_ssl(graph, dict(ts.read_labels("labels.csv", graph)))
    writers = [(ts.write_prediction, prediction), (ts.write_labels, {}), (ts.save_graph, graph)]
    for name in ("labels.csv", *Path("parts").rglob("*.parquet")):
        before = Path(name).read_bytes()
        for write, content in writers:
            with pytest.raises(ts.InputError, match="overwrite=True"):
                write(content, name)
        assert Path(name).read_bytes() == before
        for write, content in writers:
            write(content, name, overwrite=True)
        assert Path(name).read_bytes() != before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("kind", export.PREDICTION_FORMATS)
def test_a_full_disk_is_a_plain_os_error(kind):
    prediction = ts.generalized_ssl(nx.path_graph(3000), {0: "a"})
    with pytest.raises(OSError, match="No space"):
        ts.write_prediction(prediction, "/dev/full", format=kind)
    gc.collect()


@pytest.mark.parametrize("damage", [(b'"edge_records"', b'"edge_rec0rds"'), (b"false", b"12345")])
def test_a_saved_graph_with_a_damaged_report(damage):
    with pytest.raises(ts.InputError, match=r"damaged.*its report"):
        read(written(ts.save_graph, nx.path_graph(3)).replace(*damage))
