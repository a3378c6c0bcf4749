"""From inputs and labels to the record of a fit."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from ...graph import PreparedGraph
from ...keys import lowest, name_texts
from ...labels import Seeds
from ...prediction.model import require_room_for_scores
from ...runtime.blas import serial_blas
from ...runtime.errors import Function, InputError
from .forecast import forecast as make_forecast
from .forecast.background import presume_background, with_background, without_background
from .forecast.coverage import measure_coverage
from .given import shares_of_unlabelled
from .holdout import Tables, hold_out
from .inputs import Inputs
from .prior import load_prior
from .problem import Problem
from .record import Arguments, Fitted
from .trained_prior import add_prior, was_trained_on, without_prior
from .weights import Weighing, weigh

_NODES_FOR_SHARES = 20_000
_TABLES, _TABLES_WITH_FEATURES = 13, 20  # at the peak, counted in double precision


class Holdout(NamedTuple):
    """How the hidden seeds fared. Classes are in the order of `Fitted.classes`."""

    problem: Problem
    weighing: Weighing
    tested: np.ndarray  # for each hidden seed, its place among the seeds
    sample: np.ndarray  # the nodes of the problem's sample


@serial_blas()
def fit_record(
    inputs: Inputs, seeds: Seeds, arguments: Arguments
) -> tuple[Fitted, Holdout, Tables, np.ndarray]:
    """The record, and its by-products: the holdout, the evidence, and every node's logits."""
    if len(seeds.classes) < 2:
        raise InputError(
            f"every label is {seeds.classes[0]!r}, and one class gives no probabilities: label "
            "some nodes of another class, or list the nodes most like these with ",
            Function("rank_similar"),
        )
    graph, seeds = inputs.graph, in_order_of(_classes_by_seed(inputs.graph, seeds), seeds)
    given = shares_of_unlabelled(arguments.class_shares, seeds, len(graph))
    require_room(inputs, seeds)
    background = presume_background(inputs, seeds, arguments.random_seed)
    joined = with_background(graph, seeds, background)
    problem, tables, tested, sample = hold_out(inputs, joined, arguments.random_seed)
    sizes = problem.sample.std(axis=1).mean(axis=1).tolist()
    spreads = dict(zip((member.name for member in problem.members), sizes, strict=True))
    is_trained = problem.has_holdout and inputs.prior and was_trained_on(inputs.prior, seeds)
    problem = without_prior(problem) if is_trained else problem
    weighing = weigh(load_prior(), problem)
    problem, weighing, tested = without_background(problem, weighing, tested, joined, seeds)
    weights = dict(zip((m.name for m in problem.members), weighing.weights.tolist(), strict=True))
    logits, coverage = tables.weighed(weights), measure_coverage(inputs, seeds, sample)
    forecast = make_forecast(problem, weighing, logits[sample].T, coverage, given)
    if is_trained:
        weights, calibration = add_prior(tables, sample, weights, forecast.calibration)
        logits, forecast = tables.weighed(weights), forecast._replace(calibration=calibration)
    if given is not None and len(seeds.nodes) < len(graph):
        others = np.delete(np.arange(len(graph)), seeds.nodes)
        others = others[lowest(inputs.keys[others], _NODES_FOR_SHARES, arguments.random_seed)]
        calibration = forecast.calibration.with_shares(forecast.base_rates, logits[others].T)
        forecast = forecast._replace(calibration=calibration)
    fitted = Fitted(
        arguments=arguments,
        kind=graph.kind,
        labels=seeds.to_dict(graph),
        background=background,
        classes=seeds.classes,
        encoders=inputs.encoders,
        strengths=inputs.strengths,
        has_prior=inputs.prior is not None,
        prior_was_trained=bool(is_trained),
        settings=tables.trial.settings,
        learnt=tables.trial.memory,
        weights=weights,
        effects={name: weight * spreads[name] for name, weight in weights.items()},
        regime=weighing.regime,
        n_tested=len(tested),
        forecast=forecast,
    )
    return fitted, Holdout(problem, weighing, tested, sample), tables, logits


def require_room(inputs: Inputs, seeds: Seeds) -> None:
    tables = _TABLES if inputs.encoded is None else _TABLES_WITH_FEATURES
    require_room_for_scores(len(inputs.graph), seeds, tables)


def in_order_of(classes: tuple[Hashable, ...], seeds: Seeds) -> Seeds:
    """The same seeds, with their classes in another order."""
    place = {label: k for k, label in enumerate(classes)}
    return Seeds(seeds.nodes, np.array([place[c] for c in seeds.classes])[seeds.labels], classes)


def _classes_by_seed(graph: PreparedGraph, seeds: Seeds) -> tuple[Hashable, ...]:
    """In the order of their seeds' names, shortest first.

    Their own names do not bear on it, so that a rename changes neither rounding nor ties.
    """
    names = list(name_texts(graph.names(seeds.nodes)))
    ranked = sorted(zip(map(len, names), names, seeds.labels.tolist(), strict=True))
    return tuple(seeds.classes[k] for k in dict.fromkeys(label for _, _, label in ranked))
