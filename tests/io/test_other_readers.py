"""Exports, opened by programs that are not ours: Gephi Lite's parsers and LibreOffice."""

import csv
import json
import shutil
import subprocess
from pathlib import Path

import networkx as nx
import pytest
from conftest import needs
from tables import read, written
from test_nothing_lost import PEOPLE, PLACES, TIES, club, listed
from test_writing import awkward_prediction

import nx_treessl as ts

PARSERS = Path(__file__).parents[1] / "gephi_lite"


def in_gephi_lite(prediction, kind):
    needs(
        shutil.which("node") and (PARSERS / "node_modules").exists(),
        "needs Node.js and: npm install --prefix tests/gephi_lite --no-package-lock",
    )
    ts.write_prediction(prediction, f"out.{kind}")
    done = subprocess.run(["node", PARSERS / "open.js", f"out.{kind}"], capture_output=True)
    assert done.returncode == 0, done.stderr
    graph = json.loads(done.stdout)
    return {node["key"]: node["attributes"] for node in graph["nodes"]}, graph["edges"]


@pytest.mark.parametrize("kind", ["gexf", "graphml"])
def test_gephi_lite_gets_the_graph_and_our_columns(here, kind):
    graph = read(written(nx.write_gexf, club(drawn=True)).replace(b"networkx_key", b"id"))
    prediction = ts.generalized_ssl(graph, {"a": "x", "d": "y"})
    nodes, edges = in_gephi_lite(prediction, kind)
    for edge in edges:
        edge["attributes"]["weight"] *= 1.0  # JavaScript writes 3.0 as 3
    assert listed((e["source"], e["target"], e["attributes"]) for e in edges) == listed(TIES)
    for name, node in nodes.items():
        assert PEOPLE[name].items() <= node.items()
        assert (node["x"], node["y"], node["size"]) == PLACES[name]
        assert (node.get("class"), node["seed"]) == (prediction[name], name in "ad")
    assert nodes["a"]["color"] in ("#0072b2", "rgb(0,114,178)")


@pytest.mark.parametrize("kind", ["gexf", "graphml"])
def test_gephi_lite_reads_awkward_names_and_mixed_edges(here, kind):
    prediction = awkward_prediction(1)
    nodes, _ = in_gephi_lite(prediction, kind)
    assert {name: node.get("class") for name, node in nodes.items()} == prediction
    mixed = read("*Vertices 3 / *Arcs / 1 2 / *Edges / 2 3")
    _, edges = in_gephi_lite(ts.generalized_ssl(mixed, {"1": "x"}), kind)
    assert [edge.get("undirected", False) for edge in edges] == [False, True]


def test_libreoffice_shows_a_workbook_s_text_as_text(here):
    needs(shutil.which("soffice"), "needs LibreOffice")
    prediction = awkward_prediction(0)
    ts.write_prediction(prediction, "out.xlsx", scores=True)
    # As UTF-8, with quotation marks around the cells that are text and no others.
    as_csv = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true,true,false"
    profile = f"-env:UserInstallation={(here / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", as_csv, "out.xlsx"], check=True
    )
    text = Path("out.csv").read_text("utf-8").replace(",TRUE,", ",1,").replace(",FALSE,", ",0,")
    header, *rows = csv.reader(text.splitlines(keepends=True), quoting=csv.QUOTE_NONNUMERIC)
    assert header == [
        "node",
        "class",
        "confidence",
        "seed",
        *(f"score_{k}" for k in prediction.classes),
    ]
    for row, (node, label), sure in zip(
        rows, prediction.items(), prediction.confidence, strict=True
    ):
        expected = [name.replace("\r\n", "\n") for name in (node, label or "")]
        assert row[:4] == [*expected, pytest.approx(sure, abs=1e-6), node in prediction.seeds]
