import gzip
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_treessl as ts
from nx_treessl.cli import main
from nx_treessl.runtime import extras

CLASSIFY = "classify edges.csv.gz --labels labels.csv"


@pytest.fixture
def run(here, capsys):
    G = nx.karate_club_graph()
    Path("edges.csv.gz").write_bytes(
        gzip.compress(nx.to_pandas_edgelist(G).to_csv(index=False).encode())
    )
    Path("labels.csv").write_text("node,class\n0,hi\n1,hi\n33,officer\n32,officer\n99,hi\n")
    nx.write_gexf(G, "club.gexf")

    def run(line, status=0):
        try:
            code = main(line.split())
        except SystemExit as stop:
            code = stop.code
        out, err = capsys.readouterr()
        assert code == status, err
        return out, [line for line in err.splitlines() if not line.startswith("Compiling")]

    return run


def table(text):
    return pd.read_csv(io.StringIO(text), dtype={"node": str})


@pytest.mark.parametrize(
    ("flags", "method", "options"),
    [
        ("", ts.classify, {"seed": 0}),
        ("--method generalized", ts.generalized_ssl, {}),
        (
            "--sigma 1 --mu 2 --no-balance",
            ts.generalized_ssl,
            {"sigma": 1, "mu": 2, "balance": False},
        ),
        (
            "--tree spt --n-trees 3 --seed 4",
            ts.tree_ensemble_predict,
            {"tree": "spt", "n_trees": 3, "seed": 4},
        ),
    ],
)
def test_classify_gives_the_library_s_answer(run, flags, method, options):
    out, err = run(f"{CLASSIFY} {flags}")
    labels = {"0": "hi", "1": "hi", "33": "officer", "32": "officer"}
    expected = method(ts.read_graph("edges.csv.gz"), labels, **options)
    assert out.startswith("node,class,confidence,seed\n")
    assert table(out)["class"].tolist() == list(expected.values())
    np.testing.assert_allclose(table(out).confidence, expected.confidence, atol=1e-6)
    assert "left out 1" in err[0]
    assert err[1] == f"34 nodes classified from 4 labels by {method.__name__}"
    assert run(f"{CLASSIFY} {flags} --output out.csv")[0] == ""
    assert Path("out.csv").read_text() == out


def test_the_other_commands(run):
    assert json.loads(run("info club.gexf --json")[0])["edge_records"] == 78
    assert "saved 34" in run("save club.gexf club.treessl")[1][1]
    assert (
        json.loads(run("evaluate club.treessl --labels-from Club --alpha 0.9 --json")[0])[
            "accuracy"
        ]
        > 0.9
    )
    assert "precision" in run("evaluate club.gexf --labels-from club --folds 2")[0]
    assert run("explain edges.csv.gz --labels labels.csv --node 5")[0].startswith("'5' is 'hi'")
    assert len(table(run("suggest edges.csv.gz -n 3 --exclude 0")[0])) == 3
    assert table(run("similar edges.csv.gz --nodes 5 6 -n 1")[0]).node.tolist() == ["16"]
    run("seeds club.gexf --classes 2 --output seeds.csv")
    assert set(table(run("classify club.gexf --labels seeds.csv")[0])["class"]) == {0, 1}
    assert "accuracy" in run("demo karate")[0]


def test_kernel(run):
    Path("path.csv").write_text("a,b\nb,c\n")
    np.testing.assert_allclose(
        table(run("kernel path.csv --nodes a c")[0])[["a", "c"]] * 9, [[5, -4], [-4, 5]]
    )
    np.testing.assert_allclose(table(run("kernel path.csv --diagonal")[0]).diagonal * 9, [5, 2, 5])


def test_one_class_points_to_the_ranking(run):
    Path("one.csv").write_text("0,hi\n")
    assert "nx-treessl similar" in run("classify edges.csv.gz --labels one.csv", status=1)[1][-1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("classify missing.csv --labels labels.csv", "missing.csv: No such file"),
        ("classify edges.csv.gz", "no labels"),
        ("classify club.gexf --labels-from club --alpha 2", "alpha must be"),
        (f"{CLASSIFY} --alpha 0.5 --tree mst", "cannot be used with each other"),
        (f"{CLASSIFY} --output labels.csv", "is an input"),
        (f"{CLASSIFY} --output out.png", "formats written"),
        (f"{CLASSIFY} --output no/out.csv", "folder does not exist"),
        (f"{CLASSIFY} --weight strength", "--weight 'strength' is not one of"),
        ("similar edges.csv.gz --nodes 333", "did you mean '33'"),
        ("info .", "folder"),
    ],
)
def test_bad_input_gets_one_line(run, line, cause):
    out, (message,) = run(line, status=1)
    assert (out, cause in message) == ("", True)


def test_help_version_and_usage_errors(run):
    assert "examples:" in run("--help")[0]
    assert "nx-treessl seeds edges.csv" in run("seeds --help")[0]
    assert run("--version")[0] == f"nx-treessl {ts.__version__}\n"
    assert len(run("classify --nonsense", status=2)[1]) == 1


def test_a_missing_extra_says_what_to_install(run, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert "nx-treessl[app]" in run("app", status=1)[1][0]
    assert "nx-treessl[dask]" in run("info parts --scheduler nowhere", status=1)[1][0]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.slow
def test_a_terminal_shows_progress_and_ctrl_c_stops_the_work(run):
    import pty

    nx.write_edgelist(nx.barabasi_albert_graph(3000, 3, seed=0), "large.txt")
    leader, follower = pty.openpty()
    line = "-m nx_treessl classify large.txt --labels labels.csv --n-trees 100000000"
    with subprocess.Popen(
        [sys.executable, *line.split()],
        stderr=follower,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(follower)
        while b"Learning on trees" not in os.read(leader, 4096):
            pass
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(timeout=60) == 130
        finally:
            process.kill()
    os.close(leader)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("reaction", ["pass", "raise SystemError from None"])
@pytest.mark.slow
def test_ctrl_c_stops_the_work_though_a_library_hides_it(run, reaction):
    code = f"""
import signal, nx_treessl.cli as cli, nx_treessl.algorithms.automatic as automatic
signal.signal(signal.SIGINT, signal.default_int_handler)
prepare = automatic.prepare_inputs
def interrupted(*arguments, **options):
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        {reaction}
    return prepare(*arguments, **options)
automatic.prepare_inputs = interrupted
cli.run()
"""
    line = [sys.executable, "-c", code, "classify", "edges.csv.gz", "--labels", "labels.csv"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (130, "interrupted")


def test_every_command_says_in_one_line_what_it_read(run):
    edges = "edges.csv.gz (source 'source', target 'target', weight 'weight', 78 edges, "
    edges += "0 rows left out)"
    known = "labels.csv (node 'node', class 'class', 4 labels, "
    known += "left out 1 for nodes not in the graph: '99')"
    for line in ("info", "seeds -k 2", "similar --node 1", "kernel", "suggest"):
        name, _, flags = line.partition(" ")
        assert run(f"{name} edges.csv.gz {flags}")[1][0] == f"read {edges}"
    for line in ("classify", "evaluate --folds 2", "explain --node 5", "suggest"):
        assert run(f"{line} edges.csv.gz --labels labels.csv")[1][0] == f"read {edges}; {known}"
    Path("ties.txt").write_text("a b\n# remark\nb c\n")
    Path("people.csv").write_text("side,who\nx,a\nNA,b\ny,c\n")
    assert run("classify ties.txt --node-table people.csv --labels-from side")[1][0] == (
        "read ties.txt (source column 1, target column 2, no weights, 2 edges, 1 row left out); "
        "people.csv (3 of 3 rows matched a node, by 'who'); "
        "attribute 'side' (2 labels, 1 node with no class)"
    )


@pytest.mark.parametrize(
    ("text", "line", "flag", "value"),
    [
        ("userId,movieId\n1,1\n2,1\n2,2", "info t.csv", "--bipartite", ""),
        ("userId,movieId\n1,1\n2,1\n2,2", "info t.csv", "--bipartite", "False"),
        ("a;b;c\nb;d\nc;d;e;f", "info t.csv", "--format", "adjacency"),
        ("source,target,rating\na,b,-1", "info t.csv", "--weight", "None"),
        ("id,user,size\n1,7,3\n2,9,4", "info club.gexf --node-table t.csv", "--id-column", "user"),
        ("id,user,class\n1,7,a\n2,9,b", "classify club.gexf -l t.csv", "--node-column", "user"),
        ("node,p,q\n1,a,x\n2,b,y", "classify club.gexf -l t.csv", "--class-column", "p"),
        ("node,class\n1,EU\n2,NA\n3,AS", "classify club.gexf -l t.csv", "--missing", "NA"),
        (
            "node,side\n1,a\n2,A\n3,b",
            "classify club.gexf --node-table t.csv --labels-from side",
            "--ignore-case",
            "True",
        ),
    ],
)
def test_a_question_names_the_flag_that_settles_it(run, text, line, flag, value):
    Path("t.csv").write_text(text)
    (message,) = run(line, status=1)[1]
    assert (flag in message, "=" in message) == (True, False)
    run(f"{line} {flag} {value}")


def test_scores_and_the_care_for_inputs(run):
    assert run(f"{CLASSIFY} --scores")[0].startswith("node,class,confidence,seed,score_hi,score_o")
    Path("parts").mkdir()
    pd.read_csv("edges.csv.gz").to_parquet("parts/0.parquet")
    for line in ("save club.gexf club.gexf", "suggest parts --output parts/0.parquet"):
        assert run(line, status=1)[1][0].endswith("will not be overwritten; choose another name")


@pytest.mark.skipif(not Path("/dev/stdin").exists(), reason="needs a name for standard input")
@pytest.mark.slow
def test_a_file_on_standard_input_is_not_overwritten(run):
    line = "-m nx_treessl classify edges.csv.gz --labels - --output labels.csv"
    with Path("labels.csv").open() as labels:
        done = subprocess.run([sys.executable, *line.split()], stdin=labels, capture_output=True)
    assert (done.returncode, b"is an input" in done.stderr) == (1, True)


@pytest.mark.slow
def test_a_small_job_imports_nothing_heavy(run):
    code = (
        "import sys; from nx_treessl.cli import main; status = main(sys.argv[1:])\n"
        "sys.exit(status or ' '.join({'pandas', 'sklearn', 'dask'} & set(sys.modules)) or None)"
    )
    Path("ragged.csv").write_text("Ties\n\nwho;whom;weight\n0;1;1,5\n# remark\n1;33\n33;Zoë;2\n")
    for graph in ("edges.csv.gz", "ragged.csv"):
        line = [sys.executable, "-c", code, "classify", graph, "--labels", "labels.csv"]
        done = subprocess.run(line, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


@pytest.fixture
def shop(here):
    G = ts.load_sample("shop")
    nodes = pd.DataFrame.from_dict(dict(G.nodes(data=True)), "index").rename_axis("id")
    nx.to_pandas_edgelist(G).to_csv("links.csv", index=False)
    nodes.drop(columns="class").to_csv("goods.csv")
    nodes["class"][::15].to_csv("known.csv")
    nodes.assign(**{"class": nodes["class"][::8]}).to_csv("rows.csv")
    return nodes["class"]


def test_features_come_from_a_file_or_from_the_graph(run, shop):
    def share_right(options):
        out, messages = run(f"classify links.csv --labels known.csv {options}")
        found = table(out).astype({"node": int}).set_index("node")["class"]
        return np.mean(found == shop[found.index]), messages[-1]

    from_file, report = share_right("--features goods.csv")
    assert from_file > share_right("")[0] + 0.03
    assert "price (number)" in report
    assert share_right("--node-table goods.csv --features")[0] == pytest.approx(from_file, abs=0.02)
    assert share_right("--node-table goods.csv --features Title")[1] == "features: title (text)"


def test_an_export_with_scores_serves_as_a_prior(run, shop):
    run("classify links.csv --labels known.csv --features goods.csv --scores -o first.csv")
    out, _ = run("classify links.csv --labels known.csv --prior first.csv --class-shares toys=15%")
    assert np.mean(table(out)["class"] == pd.read_csv("first.csv")["class"]) > 0.9


def test_rows_with_a_partly_filled_class_column(run, shop):
    out, messages = run("classify rows.csv")
    assert "class 'class'" in messages[0]
    assert np.mean(table(out)["predicted_class"].to_numpy() == shop.to_numpy()) > 0.65
    assert run("classify rows.csv --class-column class")[0] == out
    assert len(table(run("suggest goods.csv -n 4")[0])) == 4
    assert "no labels" in run("classify goods.csv", status=1)[1][0]


def test_a_list_to_review_from_examples_and_then_from_labels(run, shop):
    known = shop[::15]
    known[known == "toys"].to_csv("toys.csv")
    for line in ("similar links.csv -l toys.csv", "rank links.csv -l known.csv --class toys"):
        listed = table(run(f"{line} --features goods.csv -n 25")[0]).node.astype(int)
        assert not set(listed) & set(known.index[known == "toys"])
        assert np.mean(shop[listed] == "toys") > 0.7
    assert "median rank" in run("evaluate links.csv -l toys.csv")[0]
    assert "--class" in run("similar links.csv -l known.csv", status=1)[1][0]
    assert "garden" in run("rank links.csv -l known.csv --class tosy", status=1)[1][0]
