"""A later graph, read as the one that a model was fitted on."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...convert import convert
from ...convert.kinds import asked_about
from ...labels import Seeds
from ...runtime.errors import InputError
from .evidence import evidence_for
from .inputs import Inputs, prepare_inputs
from .record import Fitted


def read_later(fitted: Fitted, G: Any, features: Any, prior: Any) -> Inputs:
    """Refuse arguments that lack what the model weighs, or bring what it has no weight for."""
    if features is None or features is False:
        features = fitted.arguments.attributes
    for name, given, was_given in (
        ("features", features, bool(fitted.encoders)),
        ("prior", prior, fitted.has_prior),
    ):
        if was_given and given is None:
            raise InputError(f"the model was fitted with {name}, so apply needs {name} too")
        if given is not None and not was_given:
            raise InputError(f"the model was fitted without {name}; to use {name}, classify anew")
    graph, without = convert(G, fitted.arguments.weight), fitted.arguments.label_column
    graph = graph if fitted.kind is None else asked_about(graph, fitted.kind)
    inputs = prepare_inputs(graph, features, prior, without=without, encoders=fitted.encoders)
    if inputs.encoders.keys() != fitted.encoders.keys():
        kinds = ", ".join(map(repr, fitted.encoders))
        raise InputError(
            f"the model was fitted with features of {kinds}, so apply needs just those"
        )
    return replace(inputs, strengths=fitted.strengths, is_later=True)


def require_evidence(fitted: Fitted, inputs: Inputs) -> None:
    names = {member.name for _, member in evidence_for(inputs, fitted.n_tested > 0)}
    if lacking := [name for name in fitted.weights if name not in names]:
        cause = "it lacks a direction, a relation or a column that the first one had"
        raise InputError(
            f"this graph cannot give the evidence {lacking[0]!r}, which the model weighs: "
            f"{cause if inputs.has_links else 'it has no edges'}; classify it anew"
        )


def seeds_in(fitted: Fitted, inputs: Inputs, classes: tuple[Any, ...]) -> Seeds:
    """The labels of those nodes that are still there."""
    graph, place = inputs.graph, {label: k for k, label in enumerate(classes)}
    found = {graph.find(node): place[label] for node, label in fitted.labels.items()}
    found.pop(None, None)
    if lost := sorted(set(place.values()) - set(found.values())):
        example = next(node for node, label in fitted.labels.items() if place[label] == lost[0])
        raise InputError(
            f"no node that was labelled {classes[lost[0]]!r}, such as {example!r}, is in this "
            "graph; classes spread from the labelled nodes, so keep them in it"
        )
    nodes, labels = np.array(sorted(found.items())).T
    return Seeds(nodes, labels, classes)
