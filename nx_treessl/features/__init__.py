"""What is known of the nodes themselves, as numbers to learn from.

Any input becomes a `source.Source`. An `encoder.Encoder` is fitted to that and kept, and makes
`Features` of it, or of later rows. Those two modules import Arrow, so they wait until needed.
"""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from ..graph import PreparedGraph
from .encoded import Features
from .matrices import WIDE, as_matrix

if TYPE_CHECKING:
    from .encoder import Encoder

__all__ = ["WIDE", "Features", "as_matrix", "encode_features", "encode_table"]


def encode_features(
    graph: PreparedGraph,
    features: Any,
    without: Hashable = None,
    *,
    encoder: "Encoder | None" = None,
) -> Features | None:
    """Any `features` argument as numbers, with a row for each node.

    The attribute or column `without` is left out. With an `encoder`, nothing is fitted.
    """
    if features is None or features is False or isinstance(features, Features):
        return features or None
    from .encoder import encode
    from .order import check_order
    from .rows import attribute_names, from_attributes, joined

    if (names := attribute_names(graph, features)) is None:
        encoded = encode(joined(graph, features, "features").without(without), encoder)
        check_order(graph, encoded)
        return encoded
    kept = tuple(name for name in names if name != without)
    if encoder is not None:
        return encode(from_attributes(graph, kept), encoder)
    return graph.cached(("features", kept), lambda: encode(from_attributes(graph, kept)))


def encode_table(table: Any, encoder: "Encoder | None" = None) -> Features:
    """The rows of a table, a matrix or a list of texts, in their own order."""
    from .encoder import encode
    from .source import Source

    return encode(Source.of(table), encoder)
