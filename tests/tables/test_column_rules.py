"""Each rule's example is read as it says, and only because of that rule."""

from contextlib import suppress

import networkx as nx
import pytest
from tables import file, labels, read

import nx_treessl as ts
from nx_treessl.columns import (
    classes,
    end_preferences,
    end_signs,
    header,
    kinds,
    neighbours,
    nodes,
    weight,
)


def ends_of(text):
    columns = read(text).report.columns
    return f"{columns['source']}, {columns['target']}"


def weight_of(text):
    return read(text).report.columns["weight"] or "no weight"


def kinds_of(text):
    return read(text).report.kinds or "one kind"


def header_of(text):
    text, _, use = text.partition(", as ")
    if use == "labels":
        found = not labels(text, nx.path_graph(["Ann", "Bo"])).columns["node"].isdecimal()
    elif use == "rows":
        found = len(ts.read_table(file(text))) == text.count(" / ")
    else:
        found = read(text, source="p" if use else None).report.header
    return "header" if found else "no header"


QUESTIONS = [
    (end_signs.SIGNS, ends_of),
    (end_preferences.PREFERENCES, ends_of),
    (weight.NO_WEIGHT, weight_of),
    (weight.PERHAPS_TIMES, weight_of),
    (kinds.ONE_KIND, kinds_of),
    (neighbours.SIGNS, ends_of),
    (nodes.PREFERENCES, lambda text: labels(text).columns["node"]),
    (nodes.ID_SIGNS, lambda text: ts.read_table(file(text)).index.name),
    (nodes.ID_PREFERENCES, lambda text: ts.read_table(file(text)).index.name),
    (classes.PREFERENCES, lambda text: labels(text).columns["class"]),
    (header.VERDICTS, header_of),
]
RULES = [(rules, rule, ask) for rules, ask in QUESTIONS for rule in rules]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("rules", "rule", "ask"), RULES, ids=[case[1].name for case in RULES])
def test_a_rule_decides_its_example(rules, rule, ask):
    def answer():
        with suppress(ts.InputError):
            return ask(text)
        return "asks"

    text, expected = rule.example.split(" → ")
    assert answer() == expected
    at = rules.index(rule)
    try:
        del rules[at]
        assert answer() != expected
    finally:
        rules.insert(at, rule)
