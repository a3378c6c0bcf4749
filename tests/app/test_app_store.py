"""Work on the disk: its formats, its lock, and whose it is."""

import hashlib
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from app_model import read_again
from conftest import needs

import nx_treessl as ts
from nx_treessl.app.model import commands, earlier, importing, opening, store
from nx_treessl.app.model.commands import Node
from nx_treessl.app.model.memo import Memo
from nx_treessl.app.model.session import Session
from nx_treessl.app.model.uploads import File, Upload

TOKEN = "1" * 32
EDGES = Upload(File("ties.csv", b"source,target\na,b\nb,c\n"), "", {})

pytestmark = pytest.mark.usefixtures("home")


def stored(version, /, **changes):
    """A session on a copy of the work that is kept from a released format."""
    shutil.copytree(Path(__file__).parents[1] / "stored" / f"work-{version}", store.folder(TOKEN))
    if changes:
        rewrite(**changes)
    return on(TOKEN)


def rewrite(**changes):
    record = store.folder(TOKEN) / "work.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | changes))


def on(token):
    session = Session()
    session.open(token)
    session.show()
    return session


def test_format_1_opens_whole():
    session = stored(1)
    analysis = session.analyse()
    work = analysis.work
    assert (work.labels, work.skipped) == ({"Ada": "x", "Di": "y"}, {"Cy": True})
    assert work.colours == dict(zip("xy", ts.class_colours(2), strict=True))
    assert work.choice().name == analysis.prediction.method["name"] == "tree_ensemble_predict"
    assert analysis.names.all == ("A", "B", "C", "D")
    assert json.loads((store.folder(TOKEN) / "work.json").read_text())["version"] == 1

    session.undo()
    assert (store.load(TOKEN).labels, list(store.load(TOKEN).class_ids)) == ({"Ada": "x"}, ["x"])
    session.redo()
    read_again(session, {"weight": None})
    again = session.analyse()
    assert (again.work.labels, again.names.all) == (work.labels, analysis.names.all)
    assert not again.dataset.summary["weighted"]


def test_format_1_s_undo_brings_back_a_renamed_class():
    session = stored(1, undo=[{"Ada": None, "Di": None}, {"Ada": "old"}])
    session.undo()
    assert store.load(TOKEN).labels == {"Ada": "old", "Di": "y"}
    assert len(set(store.load(TOKEN).colours.values())) == len(store.load(TOKEN).classes) == 2


def test_format_2_opens_whole():
    session = stored(2)
    analysis = session.analyse()
    work = analysis.work
    assert (work.labels, work.proposed) == ({"Ada": "x", "Di": "y"}, {"Di": True})
    assert (work.colours["x"], work.skipped) == ("#123456", {"Cy": True})
    assert (work.features, analysis.names.all) == (["age"], ("A", "B", "C", "D"))
    assert (work.choice().options["n_trees"], work.choice("rival").options["alpha"]) == (5, 0.5)
    assert analysis.prediction["Bo"] == "x"
    session.redo()
    assert store.load(TOKEN).labels["Bo"] == "y"
    for _ in store.load(TOKEN).undo:
        session.undo()
    assert (session.analyse().labels, session.analyse().dataset.columns) == ({}, {})


def test_format_3_opens_whole():
    session = stored(3)
    analysis = session.analyse()
    work = analysis.work
    assert (analysis.graph.kinds, analysis.asked.kind) == ({"person": 4, "club": 2}, "person")
    assert (work.job, work.features, work.class_keys) == ("labels", ["age"], {"2": "2", "3": "3"})
    assert analysis.labels == {"Ada": {"y", "z"}, "Cy": set(), "Di": {"y"}}
    assert (work.labels, work.values) == ({"person Di": "y"}, {"person Bo": 1.5})
    assert len(analysis.prediction) == 4
    for _ in work.undo:
        session.undo()
    assert (session.analyse().labels, list(session.analyse().graph)) == (
        {},
        ["Ada", "Bo", "Cy", "Di"],
    )


@pytest.mark.parametrize("ids", [["1043", "77", "5", "912"], [0, 1, 2, 3]])
def test_rows_in_format_2_keep_their_ids_and_their_seeds(ids):
    """Those releases took such numbers for ids, and gave an empty row no number."""
    rows = pd.DataFrame({"width": [0.1, 0.2, 5.1, 5.3]}, ids)
    lines = rows.assign(height=1.5).to_csv(index=ids[0] != 0, index_label="customer").splitlines()
    reading = {"options": {"format": "rows"}, "node_table": None, "graph_file": "rows.treessl"}
    settings = {"reading": reading, "features": ["width"]}
    stored(2)
    (store.folder(TOKEN) / "upload").write_text("\n".join([*lines[:2], ",", *lines[2:]]))
    ts.save_graph(ts.similarity_graph(rows, 1), store.folder(TOKEN) / "rows.treessl")
    rewrite(settings=settings, seeds={str(ids[0]): "1", str(ids[2]): "2"}, proposed={})
    session = on(TOKEN)
    assert (list(session.analyse().graph), list(session.analyse().dataset.columns)) == (
        ids,
        ["width", "height"],
    )
    read_again(session, {})
    assert sorted(session.analyse().seeds) == [0, 2]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 4}, "a later nx-treessl"),
        ({"seeds": {"Ada": "99"}}, "damaged"),
        ({"seeds": ["Ada"]}, "damaged"),
        ({"settings": {}}, "damaged"),
        ({"undo": [1]}, "damaged"),
    ],
)
def test_work_that_cannot_be_read_is_left_as_it_is(changes, cause):
    with pytest.raises(ts.InputError, match=cause):
        stored(2, **changes)
    before = (store.folder(TOKEN) / "work.json").read_bytes()
    with pytest.raises(ts.InputError, match=cause):
        store.update(TOKEN, lambda work: work.undone())
    assert (store.folder(TOKEN) / "work.json").read_bytes() == before


@pytest.mark.slow
def test_no_label_is_lost_to_another_tab_or_another_process():
    token = opening.new_work(EDGES)
    script = (
        "from nx_treessl.app.model import commands, store\n"
        "print(flush=True)\n"
        "for n in range(30):\n"
        "    node = commands.Node(f'process {n}', '')\n"
        f"    store.update({token!r}, lambda w: w.after(commands.label_as(w, [node], 'k')))"
    )

    def label(number):
        on(token).do(commands.label_as, [Node(f"tab {number}", "")], f"class {number % 3}")

    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        with ThreadPoolExecutor(4) as tabs:
            list(tabs.map(label, range(40)))
    assert (len(store.load(token).seeds), len(store.load(token).classes)) == (70, 4)


def test_a_stale_tab_cannot_undo_what_it_has_not_seen():
    token = opening.new_work(EDGES)
    first, second = on(token), on(token)
    first.do(commands.label_as, [Node("a", "a")], "x")
    second.do(commands.label_as, [Node("b", "b")], "y")
    with pytest.raises(ts.InputError, match="another tab"):
        first.undo()
    assert len(store.load(token).seeds) == 2


@pytest.mark.parametrize("cut", [32, 20, 0])
def test_deleted_work_and_a_cut_address_no_longer_exist(home, cut):
    token = opening.new_work(EDGES)
    store.delete(token)
    store.delete(token)
    session = Session()
    session.visit({"work": token[:cut]})
    for attempt in (session.show, lambda: session.do(commands.skip, Node("a", "a"))):
        with pytest.raises(ts.InputError, match="no longer exists"):
            attempt()
    assert not [path for path in home.iterdir() if path.is_dir()]


def test_no_file_of_an_open_work_is_mapped_since_windows_could_not_delete_it(monkeypatch):
    process = pytest.importorskip("psutil").Process()
    needs(hasattr(process, "memory_maps"), "needs a system that lists mapped files")
    monkeypatch.setattr(opening, "_datasets", Memo(4))
    assert stored(2).analyse().prediction
    assert not [region for region in process.memory_maps() if TOKEN in region.path]


def test_the_cookie_of_earlier_releases_lists_nothing_and_a_pass_works_once():
    stored(2)
    digest = hashlib.sha256(b"cookie").hexdigest()[:32]
    (store.folder(TOKEN) / f"browser-{digest}").touch()
    issued = earlier.new_pass()
    for browser, shown in [("cookie", "a guess"), ("first", issued), ("second", issued)]:
        earlier.claim_all(browser, shown)
        assert len(earlier.opened_by(browser)) == (browser == "first")


def test_a_sample_is_stored_only_once_it_changes(home):
    session = Session()
    seeds = session.show().work.labels
    session.undo()
    assert not home.exists()
    session.do(commands.skip, Node("5", "5"))
    assert store.load(session.address["work"]).labels == seeds
    assert (home.stat().st_mode | store.folder(session.token).stat().st_mode) & 0o077 == 0


def test_files_are_kept_for_as_long_as_undo_can_need_them():
    session = on(opening.new_work(EDGES))
    importing.add_table(session, File("people.csv", b"id,age\na,1\nb,2\nc,3\n"), "nodes")
    session.undo()
    assert len(list(store.folder(session.token).glob("[gu]*"))) == 4
    session.do(commands.skip, Node("a", "a"))
    assert len(list(store.folder(session.token).glob("[gu]*"))) == 2


def test_a_browser_lists_only_its_own_work():
    mine, gone, theirs = (opening.new_work(EDGES) for _ in range(3))
    for browser, token in [("me", mine), ("me", gone), ("them", theirs)]:
        earlier.remember(browser, token)
    store.delete(gone)
    earlier.remember("me", gone)
    assert [(entry.token, entry.name) for entry in earlier.opened_by("me")] == [(mine, "ties.csv")]
