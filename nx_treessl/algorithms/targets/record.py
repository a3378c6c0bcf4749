"""What a fit keeps, as plain data, and the reading of its graph or of a later one."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

from ...convert import convert
from ...convert.kinds import asked_about
from ...features import encode_features
from ...graph import PreparedGraph
from ...runtime.checks import RandomSeed, resolve_seed
from ...runtime.errors import InputError
from ...runtime.progress import report
from ..automatic.record import attributes_named
from ..kinds import features_by_kind
from .views.sources import Sources


class Arguments(NamedTuple):
    """Those of the call that a refit or a later graph takes over."""

    random_seed: int
    weight: Hashable
    kind: Hashable
    attributes: Any  # `features`, if it named node attributes
    column: Hashable  # the attribute that held what is known, and so is no feature


class Record(NamedTuple):
    """It holds no graph."""

    arguments: Arguments
    known: dict[Hashable, Any]
    encoders: dict[Hashable, Any]  # by kind of node
    weights: dict[str, float]  # by view
    likelihood: Any  # what the target itself fitted


def read_call(
    G: Any,
    known: Any,
    read: Callable[[PreparedGraph, Any], dict[Hashable, Any]],
    features: Any,
    kind: Hashable,
    weight: Hashable,
    seed: RandomSeed,
) -> tuple[Sources, dict[Hashable, Any], Arguments]:
    """The arguments of either function, with what is `known` as `read` gives it."""
    random_seed, graph = resolve_seed(seed), asked_about(convert(G, weight), kind, known)
    cells = given(read(graph, known))
    if graph.kinds:  # a table, or pairs, show their kind only now
        graph = asked_about(graph, None, cells)
    column = known if isinstance(known, str) else None
    arguments = Arguments(
        random_seed, weight, graph.kind, attributes_named(graph, features), column
    )
    return _sources(graph, features, column, {}), cells, arguments


def read_later(record: Record, G: Any, features: Any) -> tuple[Sources, dict[Hashable, Any]]:
    """A later graph as the fitted one was read, and what is known of the nodes still in it."""
    arguments = record.arguments
    if features is None or features is False:
        features = arguments.attributes
    if record.encoders and features is None:
        raise InputError("the model was fitted with features, so apply needs features too")
    if features is not None and not record.encoders:
        raise InputError("the model was fitted without features; to use some, fit it anew")
    graph = asked_about(convert(G, arguments.weight), arguments.kind)
    known = {node: cell for node, cell in record.known.items() if node in graph}
    if len(known) < min(2, len(record.known)):
        raise InputError(
            f"this graph lacks the known nodes, such as {next(iter(record.known))!r}; "
            "what is known spreads from them, so keep them in it"
        )
    sources = _sources(graph, features, arguments.column, record.encoders)
    if lacking := [kind for kind in record.encoders if kind not in sources.encoders]:
        raise InputError(f"apply needs features for {lacking[0]!r}, as the model was given")
    return sources, known


def given(cells: Mapping[Hashable, Any]) -> dict[Hashable, Any]:
    """The `cells` that are not None."""
    return {node: cell for node, cell in cells.items() if cell is not None}


def _sources(
    graph: PreparedGraph, features: Any, without: Hashable, encoders: Mapping[Hashable, Any]
) -> Sources:
    graph.whole.store.in_memory()  # a graph on a cluster is refused before any work
    own, others = features_by_kind(graph, features)
    if features is not None:
        report("Reading the features")
    encoded = {
        kind: encode_features(graph.whole.of_kind(kind), given, encoder=encoders.get(kind))
        for kind, given in others.items()
    }
    return Sources(
        graph,
        encode_features(graph, own, without, encoder=encoders.get(graph.kind)),
        {kind: table for kind, table in encoded.items() if table is not None},
    )
