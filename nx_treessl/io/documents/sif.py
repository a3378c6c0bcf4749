"""Cytoscape's simple interaction format: a node, a relation, and its targets."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

from ...convert.edge_list import EdgeList
from ...files.source import Source
from ...runtime.errors import InputError
from .collector import Collector


def read_sif(source: Source, weight: Hashable) -> EdgeList:
    graph, text = Collector(), source.text
    listed = Counter[tuple[str, str, str]]()
    separator = "\t" if "\t" in text else None  # with tabs, names may hold spaces
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        words = [word for word in map(str.strip, line.split(separator)) if word]
        if len(words) == 2:
            raise InputError(f"line {number} has a node and a relation but no target")
        if words:
            graph.number.setdefault(words[0], len(graph.number))
        for target in words[2:]:
            entry = words[0], words[1], target
            if entry not in listed:  # the format says that repeated entries are ignored
                graph.edge_values["interaction"][graph.edge(words[0], target)] = words[1]
            listed[entry] += 1
    edges = graph.finish(weight, None)
    repeats = listed.total() - len(listed)
    edges.report = replace(edges.report, edge_records=listed.total(), repeats_merged=repeats)
    return edges
