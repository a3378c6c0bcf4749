"""Turn NetworkX graphs, sparse arrays and edge tables into prepared graphs."""

from collections.abc import Hashable
from typing import Any

import networkx as nx
import scipy.sparse as sp

from ..graph import PreparedGraph
from ..runtime.errors import InputError
from ..tables import is_instance as is_instance
from ..tables import is_table
from .adjacency import from_networkx
from .foreign import from_other_library
from .reweigh import reweighed
from .sparse import from_scipy


def convert(
    G: Any, weight: Hashable = "weight", directed: bool | None = None, *, keep: bool = False
) -> PreparedGraph:
    """Any supported input as a prepared graph; `keep` says that it outlives the call."""
    check_flag("directed", directed)
    if isinstance(G, PreparedGraph):
        return reweighed(G, weight, directed)
    if isinstance(G, nx.Graph):
        return from_networkx(G, weight, directed, keep)
    if sp.issparse(G):
        return from_scipy(G, weight is not None, directed, keep)
    if is_table(G):
        from ..tables.opening import opened
        from ..tables.options import Options
        from .frames import graph_of

        try:
            return graph_of(opened(G, Options(weight=weight)), directed)
        except InputError as error:
            raise error.followed_by(
                ", in a call to prepare" * bool(set(error.options) - {"weight"})
            ) from None
    return from_other_library(G, weight, directed)


def check_flag(name: str, value: Any) -> None:
    if value not in (None, True, False):
        raise InputError(f"{name} must be True, False or None, not {value!r}")
