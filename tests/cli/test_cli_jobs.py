"""Stated columns, tables that come back, several kinds, numbers and several labels."""

import io
import json
import shlex
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_treessl as ts
from nx_treessl.cli import main

N = 60
SIDE = np.arange(N) // 30


@pytest.fixture
def run(here, capsys):
    rng = np.random.default_rng(0)
    G = nx.planted_partition_graph(2, 30, 0.3, 0.02, seed=0)
    nx.to_pandas_edgelist(G).to_csv("edges.csv", index=False)
    nx.write_graphml(nx.Graph(G.edges), "edges.graphml")
    people = pd.DataFrame({"id": range(N), "full_name": [f"Zoë 東{at}" for at in range(N)]})
    people["area"], people["size"] = rng.integers(3, size=N), (SIDE + rng.random(N)).round(2)
    people[::-1].to_csv("people.csv", index=False)
    known = pd.DataFrame({"node": range(N), "class": np.array(["a", "b"])[SIDE]})[::4]
    known.to_csv("known.csv", index=False)
    known.assign(**{"class": np.where(SIDE[::4], "b", "a;x")}).to_csv("tags.csv", index=False)
    people[["id", "size"]][::3].to_csv("values.csv", index=False)
    rows = people.assign(kind=known["class"], price=(10 * people["size"])[::3])
    Path("rows.csv").write_text(rows.to_csv(index=False).replace("\n5,", "\n,,,,,\n5,"), "utf-8")
    accounts = np.arange(N).repeat(3)
    devices = 10 * SIDE[accounts] + rng.integers(10, size=3 * N)
    pd.DataFrame({"account": accounts, "device": devices}).to_csv("logins.csv", index=False)
    paid = pd.DataFrame({"payer": accounts, "shop": rng.integers(9, size=3 * N)})
    paid.to_csv("paid.csv", index=False)

    def run(line, status=0):
        code = main(shlex.split(line))
        out, err = capsys.readouterr()
        assert code == status, err
        return out, err

    return run


def table(text):
    return pd.read_csv(io.StringIO(text))


CLASSIFY = "classify edges.csv -l known.csv"
KINDS = "used=logins.csv paid.csv --end payer=account --end shop=merchant"


@pytest.mark.parametrize("source", ["--features people.csv", "--node-table people.csv --features"])
def test_columns_are_stated_matched_and_carried(run, source):
    out, err = run(f"{CLASSIFY} {source} --column area=category --column people.csv:4=ignore")
    assert "60 of 60 rows matched a node, by 'id'" in err
    assert ("area (category)" in err, "size (number)" in err) == (True, False)
    assert table(out).set_index("node").iloc[:, -1][7] == "Zoë 東7"
    listed = table(run(f"rank edges.csv -l known.csv -c b -n 3 {source} --carry size")[0])
    assert (listed["size"] >= 1).all()
    assert "area" in table(run(f"suggest edges.csv -l known.csv {source} --carry")[0])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{CLASSIFY} --id-column id", "--id-column does not apply"),
        (f"{CLASSIFY} --sheet Old", "--sheet does not apply"),
        (f"{CLASSIFY} --text-model", "--text-model does not apply"),
        (f"{CLASSIFY} --column zip=category", "no table here has such a column"),
        (f"{CLASSIFY} -f people.csv --column area=banana", "no role"),
        (f"{CLASSIFY} -f people.csv --column full_name=date", "none of its cells"),
        (f"{CLASSIFY} --carry size", "--carry 'size' is not one of"),
        (f"{CLASSIFY} --kind account", "kind"),
        ("suggest edges.csv --node-column id", "--node-column does not apply"),
        ("info edges.graphml --decimal ,", "--decimal does not apply"),
        ("classify rows.csv --class-column kind --directed", "--directed does not apply"),
        ("evaluate edges.csv --values values.csv --alpha 0.5", "are for classes"),
        ("info logins.csv paid.csv --node-table people.csv", "KIND=people.csv"),
        ("regress edges.csv", "there are no values"),
    ],
)
def test_an_option_that_cannot_apply_is_an_error(run, line, cause):
    assert cause in run(line, status=1)[1]


def test_an_option_goes_to_the_files_that_can_use_it(run):
    run("classify edges.graphml -l known.csv --missing NA --ignore-case true --encoding utf-8")


def test_rows_come_back_whole(run):
    given = table(Path("rows.csv").read_text("utf-8"))
    found = table(run("classify rows.csv --class-column kind --features size")[0])
    pd.testing.assert_frame_equal(found[list(given)], given)
    assert found["class"].isna().tolist() == given["id"].isna().tolist()
    assert np.mean(found["class"].dropna() == np.array(["a", "b"])[SIDE]) > 0.85
    run("regress rows.csv --value-column price --column kind=ignore -o out.xlsx")
    priced = pd.read_excel("out.xlsx")
    assert (list(priced)[-4:], len(priced)) == (["value", "low", "high", "seed"], N + 1)
    assert priced["value"].corr(priced["size"]) > 0.9
    assert "size" in table(run("suggest rows.csv --class-column kind -n 2")[0])


def test_a_table_that_came_back_can_be_given_again(run):
    run("classify rows.csv --class-column kind -o first.csv")
    out, err = run("classify first.csv --class-column kind")
    assert "confidence (passed over: an earlier result)" in err
    assert table(out)["predicted_class"].equals(table(out)["class"])


def test_a_copy_of_the_labels_does_not_shape_the_links_between_rows(run):
    rows = table(Path("rows.csv").read_text("utf-8"))
    rows.to_csv("rows.csv", index=False)
    rows.assign(checked=rows["kind"]).to_csv("copied.csv", index=False)
    clean, copied = (run(f"classify {name}.csv --class-column kind") for name in ("rows", "copied"))
    assert "checked (passed over: a copy of the labels)" in copied[1]
    assert table(copied[0])["confidence"].equals(table(clean[0])["confidence"])


def test_texts_go_through_the_model_that_is_named(run, monkeypatch):
    def embed_text(texts, model):
        assert model == "mine"
        return np.eye(20, dtype="f4")[[int(text[5:]) // 30 for text in texts]]

    monkeypatch.setattr(ts, "embed_text", embed_text, raising=False)
    for line in (
        "classify rows.csv --class-column kind -f full_name",
        f"{CLASSIFY} -f people.csv",
        f"{CLASSIFY} --node-table people.csv -f",
    ):
        assert "full_name (vector)" in run(f"{line} --column full_name=text --text-model mine")[1]


def test_several_tables(run):
    out = run(f"info {KINDS}")[0].splitlines()
    assert {"kind account: 60 nodes", "kind merchant: 9 nodes"} <= set(out)
    assert any(line.startswith("relation used: ") and "account and device" in line for line in out)
    for source in ("--node-table account=people.csv -f", "-f account=people.csv", "-f people.csv"):
        out, err = run(f"classify {KINDS} -l known.csv --kind account {source}")
        found = table(out).set_index("node").sort_index()
        assert np.mean(found["class"] == np.array(["a", "b"])[SIDE]) > 0.95
        assert ("relations: used" in err, "size (number)" in err) == (True, True)
    assert len(table(run(f"classify {KINDS} -l known.csv")[0])) == N
    assert table(run(f"suggest {KINDS} --kind merchant -n 3")[0])["node"].max() < 9


def test_numbers(run):
    out, err = run("regress edges.csv --values values.csv")
    graph = ts.read_graph("edges.csv")
    expected = ts.regress(graph, ts.read_values("values.csv", graph), seed=0)
    np.testing.assert_allclose(table(out)["value"], expected.value, rtol=1e-6)
    assert "expected R²" in err
    assert json.loads(run("evaluate edges.csv --values values.csv --json")[0])["tested"] == 20
    assert "'1'" in run("explain edges.csv --values values.csv --node 1")[0]
    assert len(table(run("suggest edges.csv --values values.csv -n 2")[0])) == 2
    err = run("regress edges.csv --node-table rows.csv --values-from price --features")[1]
    assert ("price (" in err, "size (number" in err) == (False, True)


def test_several_labels(run):
    Path("pairs.csv").write_text("node,class\n1,a\n1,b\n2,b\n")
    assert "nx-treessl multilabel" in run("classify edges.csv -l pairs.csv", status=1)[1]
    wide = table(run("multilabel edges.csv -l tags.csv")[0]).set_index("node")
    assert set(wide["labels"][1].split(";")) == {"a", "x"}
    Path("sets.gmt").write_text("a\t\t0\t4\t8\nb\t\t32\t36\t8\n")
    long = table(run("multilabel edges.csv -l sets.gmt --long")[0])
    assert set(long["label"][long["node"] == 8]) == {"a", "b"}
    several = "edges.csv -l tags.csv --multilabel"
    assert set(json.loads(run(f"evaluate {several} --json")[0])["labels"]) == {"a", "b", "x"}
    assert table(run(f"rank {several} -c x -n 5")[0])["node"].max() < 30
    assert "'x'" in run(f"explain {several} --node 1 -c x")[0]


@pytest.mark.parametrize("sample", ["houses", "proteins"])
@pytest.mark.slow
def test_the_demo_serves_each_job(run, sample):
    assert " known\n" in run(f"demo {sample}")[0]


@pytest.mark.parametrize("line", ["info names.csv", "similar names.csv --nodes a"])
def test_output_to_a_stream_of_text_alone(here, monkeypatch, line):
    Path("names.csv").write_text("source,target\na,b\nb,c\n", "utf-8")
    monkeypatch.setattr(sys, "stdout", stream := io.StringIO())
    assert main(line.split()) == 0
    assert "node" in stream.getvalue()


def test_measurements_or_ends_names_both_ways_on(here, capsys):
    Path("exams.csv").write_text("test1,test2,admitted\n34,78,0\n30,43,\n60,86,1\n", "utf-8")
    assert main(["classify", "exams.csv"]) == 1
    assert "--target, and if they are nodes, use --rows" in capsys.readouterr().err


@pytest.mark.parametrize("line", ["info names.csv --node-table names.csv", "classify --help"])
def test_output_where_the_encoding_is_cp1252(here, monkeypatch, line):
    Path("names.csv").write_text("source,target,東京\na,b,1\nb,c,2\nc,a,2\n", "utf-8")
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", stream)
    try:
        status = main([*line.split(), *["--id-column", "source"] * line.startswith("info")])
    except SystemExit as stop:
        status = stop.code
    stream.flush()
    assert status == 0
    assert ("東京" if line.startswith("info") else "examples") in stream.buffer.getvalue().decode()
