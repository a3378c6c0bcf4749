"""What every result has: its type, a pickle, and small tables for a notebook."""

import pickle
from html.parser import HTMLParser

import networkx as nx
import pytest

import nx_treessl as ts

MARKUP = '<img src="x" onerror="alert(1)">'
G = nx.relabel_nodes(nx.karate_club_graph(), {0: MARKUP})
CLASSES = {MARKUP: MARKUP, 1: MARKUP, 2: MARKUP, 31: "b", 32: "b", 33: "b"}
VALUES = {node: float(degree) for node, degree in list(G.degree)[::2]}
SETS = {node: {label, "any"} for node, label in CLASSES.items()}
RESULTS = {
    "Classification": lambda: ts.classify(G, CLASSES, seed=0),
    "Scoring": lambda: ts.generalized_ssl(G, CLASSES),
    "Partition": lambda: ts.find_communities(G, seed=0),
    "Regression": lambda: ts.regress(G, VALUES, seed=0),
    "MultilabelPrediction": lambda: ts.classify_multilabel(G, SETS, seed=0),
}


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_pickles_and_answers_as_before(name):
    result = RESULTS[name]()
    again = pickle.loads(pickle.dumps(result))
    assert type(again) is getattr(ts, name)
    assert again.to_pandas().equals(result.to_pandas())
    assert (again.method, again.suggest(3)) == (result.method, result.suggest(3))
    assert str(again.explain(5)) == str(result.explain(5))


@pytest.mark.parametrize("name", RESULTS)
def test_a_notebook_shows_users_text_as_text(name):
    result = RESULTS[name]()
    for page in (Page(result), Page(result.explain(MARKUP))):
        assert "img" not in page.tags
        assert MARKUP in page.text
    assert "table" in Page(result).tags


def test_evaluations_and_graphs_show_themselves():
    evaluation, graph = Page(ts.evaluate(G, CLASSES, seed=0)), Page(ts.prepare(G))
    assert MARKUP in evaluation.text
    assert "34" in graph.text
    assert {"table"} == (evaluation.tags | graph.tags) & {"table", "img"}


def test_only_a_fitted_model_is_applied():
    with pytest.raises(ts.InputError, match="generalized_ssl fits nothing"):
        RESULTS["Scoring"]().apply(G)
    assert isinstance(RESULTS["Partition"]().with_labels({}), ts.Classification)
