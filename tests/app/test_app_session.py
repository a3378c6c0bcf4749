"""Whole jobs in the app's model, with no browser."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from app_model import attempt, downloaded, labels, opened, paint, read_again, run_script

import nx_treessl as ts
from nx_treessl.app.model import (
    checks,
    commands,
    exports,
    importing,
    listing,
    opening,
    seeding,
)
from nx_treessl.app.model.memo import Memo
from nx_treessl.app.model.session import Session
from nx_treessl.app.model.uploads import File

SEEDS = "p0,red\np1,red\np20,green\np21,green\np40,blue\np41,blue"
PEOPLE = "id,full_name,age,team\n" + "".join(
    f"p{v},Person-Nº{v},{20 + v},{'abc'[v // 20] if v % 10 == 0 else ''}\n" for v in range(60)
)

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture
def session(club):
    return opened(club.read_text(), "club.csv")


@pytest.fixture
def labelled(session):
    seeding.paste(session, SEEDS)
    return session


def test_a_graph_with_no_labels_opens_on_named_communities(session):
    before = paint(session)
    assert (before["counts"], before["seeds"]) == ([0, 20, 20, 20, 2], [])
    assert all(" & p" in name for name in before["classes"][1:4])
    session.ask_for_communities(session.analyse().communities.next_count(1))
    assert len(paint(session)["classes"]) == len(before["classes"]) + 1
    session.ask_for_communities(4)
    assert paint(session) == before
    assert run_script(session)["prediction"] == session.analyse().communities.found
    session.accept_communities()
    after = paint(session)
    assert [after["palette"][k] for k in after["classOf"]] == [
        before["palette"][k] for k in before["classOf"]
    ]


def test_small_components_are_set_apart_whatever_the_count_and_become_no_classes(here):
    G = nx.disjoint_union_all([nx.ring_of_cliques(4, 60), *[nx.path_graph(2)] * 30])
    session = opened(nx.to_pandas_edgelist(G).to_csv(index=False))
    for count in (4, 2):
        session.ask_for_communities(count)
        shown = paint(session)
        assert (shown["classes"][0], shown["counts"][0]) == ("in small components", 60)
        assert len(session.analyse().communities.sizes) == count
    session.accept_communities()
    assert session.analyse().class_count == 2
    assert max(map(int, labels(session))) < 240


def test_each_new_label_gives_what_a_fresh_call_does(labelled):
    assert labelled.analyse().prediction["x"] is None
    seeding.paste(labelled, "x,red")
    labelled.do(commands.rename_class, labelled.analyse().work.class_ids["red"], "ash")
    analysis = labelled.analyse()
    assert analysis.prediction == ts.classify(analysis.graph, analysis.labels, seed=0)
    assert run_script(labelled)["prediction"] == analysis.prediction


def test_a_walk_goes_on_after_each_answer_and_back_after_undo(labelled):
    def current():
        return list(labelled.selected(labelled.show()))

    graph, red = labelled.analyse().dataset.key, labelled.analyse().work.class_ids["red"]
    labelled.walk()
    first = current()
    labelled.skip(graph, first)
    second = current()
    labelled.skip(graph, first)  # the second half of a double click
    assert first != second == current()
    labelled.label(graph, second, red)
    assert current() not in (first, second)
    labelled.undo()
    assert current() == second
    labelled.undo()
    assert (current(), len(labels(labelled))) == (first, 6)


def test_a_walk_leaves_a_component_of_which_the_person_knows_nothing(here):
    G = nx.disjoint_union(nx.barbell_graph(20, 0), nx.cycle_graph(20))
    session = opened(nx.to_pandas_edgelist(G).to_csv(index=False))
    seeding.paste(session, "0,a\n39,b")
    session.walk()
    is_apart = []
    for _ in range(4):
        analysis = session.show()
        is_apart.append(int(analysis.names[session.focus(analysis)]) >= 40)
        session.skip(analysis.dataset.key, session.selected(analysis))
    assert is_apart == [True, True, True, False]


def test_a_walk_ends_when_no_node_is_left(here):
    session = opened("source,target\na,b\n")
    seeding.paste(session, "a,x\nb,y")
    session.walk()
    assert session.selected(session.show()) == []
    assert session.notice == "Every node is labelled or skipped."


def test_a_page_that_shows_an_earlier_reading_cannot_label_the_wrong_node(labelled):
    graph = labelled.analyse().dataset.key
    read_again(labelled, {"source": "target", "target": "source"})
    assert "choose the node again" in attempt(labelled, Session.label_as, graph, [3], "red")


def test_an_interrupted_action_is_run_again(session):
    class Rerun(BaseException):
        pass

    outcomes = iter([Rerun, None])

    def action():
        if interruption := next(outcomes):
            raise interruption
        session.tell("done")

    session.post(action)
    with pytest.raises(Rerun):
        session.run_posted()
    session.run_posted()
    assert session.notice == "done"


def test_pasted_lines_are_each_taken_or_listed_with_a_reason(labelled):
    lines = {
        "pp2,red": "no node is called “pp2”",
        "p3,Watch": None,
        "p4\twatch": "differs from the class “Watch” only in case",
        "p5,red": "given both “red” and “blue”",
        "p5;blue": "given both “red” and “blue”",
        "p6,red,sure": "it has 3 cells",
        "P7 green": None,
        "p8,": "it has no class",
        "p9,NA": "it has no class",
        "p0,blue": "already labelled “red”",
        "p1,red,,": None,
    }
    before = labels(labelled)
    seeding.paste(labelled, "\n".join(lines))
    assert labels(labelled) == before | {"p3": "Watch", "p7": "green"}
    refused = {line: reason for _, line, reason in labelled.refused_lines}
    assert list(refused) == [line for line, reason in lines.items() if reason]
    assert all(lines[line] in reason for line, reason in refused.items())

    seeding.paste(labelled, "p0,blue\np6,sure,red", replace=True, column=3)
    seeding.paste(labelled, "p0,blue", replace=True)
    seeding.paste(labelled, "Id,Label,Class\np10,Ten,green")
    assert labels(labelled).items() >= {"p0": "blue", "p6": "red", "p10": "green"}.items()


def test_a_pasted_name_may_hold_the_delimiter(here):
    session = opened('source,target\n"Snow, Jon",Sam Tarly\n1,-1\n')
    seeding.paste(session, 'Snow, Jon, Watch\nsam tarly Watch\n-1,"a, b"\n+1,c')
    assert labels(session) == {"Snow, Jon": "Watch", "Sam Tarly": "Watch", "-1": "a, b"}


def test_search_forgives_case_punctuation_and_accents(here):
    session = opened("source,target\nJon-Snow,Jon-Arryn\nJon-Snow,José\nJosé,Donjon\nJosé,+++\n")
    names = session.analyse().names
    for query, found in {
        "jon snow": ["Jon-Snow"],
        "snow, JON": ["Jon-Snow"],
        "jon": ["Jon-Snow", "Jon-Arryn", "Donjon"],
        "jose": ["José"],
        "++": ["+++"],
        "tyrion": [],
    }.items():
        assert [names[at] for at in names.search(query)] == found


def test_a_node_table_names_the_nodes_and_can_be_learnt_from_and_removed(labelled):
    Path("people.csv").write_text(PEOPLE)
    importing.add_table(labelled, File("people.csv", PEOPLE.encode()), "nodes")
    seeding.learn_from(labelled, ["age"])
    analysis = labelled.analyse()
    assert analysis.names.nodes(analysis.names.search("person no7")) == [("p7", "Person-Nº7")]
    assert list(analysis.prediction.method["features"]) == ["age"]
    assert run_script(labelled)["prediction"] == analysis.prediction
    importing.remove_table(labelled, labelled.analyse().work.reading["uploads"][1]["file"])
    assert (labelled.analyse().dataset.columns, len(labels(labelled))) == ({}, 6)
    labelled.undo()
    assert labelled.analyse().features == ["age"]


def test_a_table_with_no_edges_opens_as_rows_and_never_learns_from_its_classes(here, monkeypatch):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(60, 2)), columns=["width", "height"])
    rows["width"] += np.arange(60) // 30 * 10
    rows["species"] = [("small", "large")[v // 30] if v % 10 == 0 else None for v in range(60)]
    session = opened(rows.rename(index="r{}".format).rename_axis("id").to_csv())
    assert session.analyse().features == ["width", "height"]
    assert session.analyse().dataset.label_columns(session.analyse().asked) == {"species": 6}
    seeding.take_column(session, "species", {})
    monkeypatch.setattr(opening, "_datasets", Memo(4))  # as after a restart
    analysis = session.analyse()
    assert analysis.features == list(analysis.graph.attributes) == ["width", "height"]
    assert list(analysis.dataset.columns) == ["width", "height", "species"]
    assert list(analysis.prediction.values()) == ["small"] * 30 + ["large"] * 30
    assert run_script(session)["prediction"] == analysis.prediction
    assert "one must stay" in attempt(session, seeding.learn_from, [])


def test_labels_given_as_the_graph_are_sent_to_their_own_control(labelled):
    file = File(
        "known.csv", b"node,class\n" + b"".join(b"p%d,c%d\n" % (v, v % 2) for v in range(30))
    )
    assert "“Add a labels file”" in attempt(labelled, importing.open_file, file, {})


def test_a_column_of_names_is_not_taken_for_classes(here):
    rows = "".join(f"{v},{v + 1}\n" for v in range(300))
    session = opened(f"source,target\n{rows}")
    table = "id,mail\n" + "".join(f"{v},m{v}\n" for v in range(301))
    importing.add_table(session, File("nodes.csv", table.encode()), "nodes")
    assert attempt(session, seeding.take_column, "mail", {})
    assert not labels(session)


@pytest.mark.parametrize(
    ("text", "control", "options", "size"),
    [
        ("source;target;weight\na;b;1.234\nb;c;2\n", "“Decimal mark”", {"decimal": "."}, 3),
        ("userId,movieId\n1,1\n1,2\n2,2\n3,1\n", "“Kinds of node”", {"bipartite": True}, 5),
        ("a;b;c\nb;d\nc;d;e;f\n", "“Table layout”", {"format": "adjacency"}, 6),
    ],
)
def test_a_file_in_doubt_is_read_right_or_names_a_control(labelled, text, control, options, size):
    token, file = labelled.token, File("odd.csv", text.encode())
    if problem := attempt(labelled, importing.open_file, file, {}):
        assert control in problem
        assert "=" not in problem
        assert (labelled.token, labelled.draft.upload.file) == (token, file)
    else:
        assert len(labelled.analyse().graph) == size
    importing.open_file(labelled, file, options)
    assert len(labelled.analyse().graph) == size


def test_a_refused_labels_file_names_a_control_and_offers_its_columns(session):
    file = File("labels.csv", b"node,first,second\np0,a,c\np20,b,d\np1,a,c\np21,b,d\n")
    assert "the role “class”" in attempt(session, seeding.add_labels_file, file, {})
    assert list(session.draft.preview().titles) == ["node", "first", "second"]
    session.draft.set_role("second", "class")
    importing.read_draft(session, {})
    assert (labels(session)["p20"], session.draft) == ("d", None)


def test_seeds_outlive_a_reading_that_lacks_their_nodes(here):
    session = opened("source,target,other\na,b,c\nb,d,a\n")
    seeding.paste(session, "a,x\nd,y")
    read_again(session, {"source": "source", "target": "other"})
    assert session.analyse().labels == {"a": "x"}
    assert downloaded(session, exports.seeds)["class"].to_dict() == {"a": "x", "d": "y"}


def test_one_class_gives_a_ranking(session):
    seeding.paste(session, "p0,spam\np1,spam")
    assert paint(session)["shading"]["title"] == "Likeness to “spam”"
    ranked = downloaded(session, exports.review_list).index
    assert set(ranked[:18]) == {f"p{v}" for v in range(2, 20)}
    assert list(run_script(session)["likeness"]) == list(ranked)


def test_exports_hold_scores_and_a_review_list(labelled):
    table = downloaded(labelled, exports.result, "csv", True)
    assert table.filter(regex="red|green|blue").loc["p5"].sum() == pytest.approx(1, abs=1e-4)
    labelled.screen.choices["sought"] = labelled.analyse().work.class_ids["green"]
    review = downloaded(labelled, exports.review_list)
    assert list(review.columns) == ["probability", "expected_precision", "likeliest_to_be"]
    assert set(review["likeliest_to_be"]) == {"green"}
    assert set(review.index[:18]) == {f"p{v}" for v in range(22, 40)}


def test_a_method_compared_with_itself_differs_nowhere(labelled):
    name = "generalized_ssl"
    labelled.do(commands.choose_method, "method", name)
    labelled.do(commands.set_options, "method", name, {"alpha": 0.5, "balance": False})
    labelled.do(commands.choose_method, "rival", name)
    assert not np.nansum(labelled.analyse().disagreement())
    assert paint(labelled, view="Disagreement")["shading"]["title"].count("alpha = 0.5") == 2
    assert paint(labelled, view="Disagreement")["shading"]["counts"] == [2, 60, 0]  # x and y


@pytest.mark.parametrize("view", ["G⁺ shading", "G⁺ row"])
@pytest.mark.parametrize("by_tree", [False, True])
def test_the_kernel_sets_other_components_apart(labelled, view, by_tree):
    names = labelled.analyse().names
    shading = paint(labelled, 0, view=view, shades_by_tree=by_tree, tree="spt")["shading"]
    assert [names[at] for at, level in enumerate(shading["levels"]) if not level] == ["x", "y"]
    assert ("(SPT)" in shading["title"], shading["missing"]) == (by_tree, "in other components")


def test_the_trend_follows_the_seeds_and_starts_over_with_another_task(labelled):
    def counts():
        labelled.screen.trend.note(labelled.analyse())
        return [estimate.seeds for estimate in labelled.screen.trend.estimates]

    assert counts() == [6]
    seeding.paste(labelled, "p2,red")
    assert counts() == [6, 7]
    labelled.undo()
    assert counts() == [6]
    seeding.paste(labelled, "x,new")
    assert counts() == [7]


@pytest.fixture
def path(here):
    return opened("source,target\n" + "".join(f"n{v},n{v + 1}\n" for v in range(249))).analyse()


def test_a_table_is_sorted_whole_before_it_is_cut_into_pages(path):
    def cells():
        columns = [listing.numbers("value", [np.nan, *range(249)])]
        return [row["cells"] for row in listing.page(path, range(250), columns, place)["rows"]]

    place = listing.Place(sorted_by="node")
    assert [name for name, _ in cells()[9:12]] == ["n9", "n10", "n11"]
    place.sort("node")
    assert cells()[0][0] == "n249"
    place = listing.Place(sorted_by="value", is_falling=True, page=7)
    assert (len(cells()), cells()[-1], place.page) == (50, ["n0", None], 2)


def test_a_list_that_is_ranked_anew_at_every_step_shows_each_row_once(path):
    rng, place, seen, at = np.random.default_rng(0), listing.Place(), [], 0
    while len(seen) < 250:
        left = np.setdiff1d(range(250), seen[::2])  # every other one leaves the list
        page = listing.page(path, rng.permutation(left), [], place)
        rows = [row["position"] for row in page["rows"]]
        place.go_past(rows[: at + 1] if at < len(rows) else place.step_over(1))
        seen.append(place.cursor)
        at = at % listing.PAGE_ROWS + 1
    assert sorted(seen) == list(range(250))
    assert place.step_over(1) == []


def test_a_slow_check_waits_to_be_asked_for_and_then_outlives_corrections(labelled, monkeypatch):
    def disputed():
        analysis = labelled.analyse()
        return slow.latest(analysis, "disputed", lambda: analysis.prediction.second_opinions)

    monkeypatch.setattr(checks, "_QUICK_EDGES", 0)
    seeding.paste(labelled, "p2,red\np42,blue\np43,blue\np44,red")
    slow = checks.Checks()
    assert disputed() is None
    slow.ask_for(labelled.analyse(), "disputed")
    assert (first := disputed()).result["p44"] == "blue"
    seeding.paste(labelled, "p44,blue", replace=True)
    assert disputed() is first


def test_texts_are_searched_after_names(here):
    session = opened("source,target\nrefund,b\nb,c\n")
    table = "id,text\nrefund,nothing to see in this one\nb,Please send me a Refund today\nc,\n"
    importing.add_table(session, File("texts.csv", table.encode()), "nodes")
    analysis = session.analyse()
    assert (analysis.search("refund"), analysis.search("today, please")) == ([0, 1], [1])
    assert analysis.excerpt(1) == "Please send me a Refund today"
