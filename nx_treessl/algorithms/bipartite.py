"""A graph of users who share items, or of items that share users."""

from collections.abc import Hashable, Sequence
from typing import Any

import networkx as nx
import numpy as np
import scipy.sparse as sp

from ..convert import is_instance
from ..convert.direction import from_listed
from ..graph import Nodes, PreparedGraph
from ..labels import is_missing
from ..linalg.csr import Csr
from ..report import Report
from ..runtime.checks import check_choice, check_integer
from ..runtime.errors import InputError
from ..runtime.memory import require_memory

_PARTNERS = 5  # on either side, in a shuffled ring


def project_bipartite(pairs: Any, onto: str = "users", *, max_shared: int = 2000) -> PreparedGraph:
    """Join two users by the number of items they share, or two items by their users.

    Parameters
    ----------
    pairs : iterable of (user, item), pandas DataFrame or SciPy sparse array
        A table's first two columns are used. A matrix has a row per user and a column per
        item. A repeated pair counts once.
    onto : {"users", "items"}
        Which side becomes the nodes.
    max_shared : int
        An item with more users than this says little about them, and would join every pair.
        It joins each of its users to ten others instead, so that they stay connected.
        ``summary()["thinned"]`` counts such items.

    Returns
    -------
    PreparedGraph

    Examples
    --------
    >>> pairs = [("ann", "x"), ("bo", "x"), ("ann", "y"), ("bo", "y"), ("cy", "y")]
    >>> ts.project_bipartite(pairs).neighbors("ann")
    {'bo': 2.0, 'cy': 1.0}
    """
    max_shared = check_integer("max_shared", max_shared, 2 * _PARTNERS)
    users, items, incidence = _incidence(pairs)
    if check_choice("onto", onto, ("users", "items")) == "items":
        users, incidence = items, incidence.T
    incidence = sp.csc_array(incidence, dtype=np.float64)
    sizes = np.diff(incidence.indptr).astype(np.int64)
    popular = sizes > max_shared
    entries = min((sizes[~popular] ** 2).sum(), len(users) ** 2)
    require_memory(
        30 * entries, f"a projection with up to {entries // 2:,} edges", "lower max_shared"
    )
    exact = incidence[:, ~popular].tocsr()
    shared = exact @ exact.T.tocsr()
    shared = shared - sp.diags_array(shared.diagonal())
    if popular.any():
        shared = shared + _rings(incidence[:, popular])
    shared = shared.T.tocsr()  # sorts the rows
    report = Report(direction="stated", details={"thinned": int(popular.sum())})
    return from_listed(Nodes(users), Csr.from_scipy(shared), False, "matrix", report)


def _incidence(pairs: Any) -> tuple[Sequence[Hashable], Sequence[Hashable], Any]:
    if sp.issparse(pairs):
        return range(pairs.shape[0]), range(pairs.shape[1]), pairs != 0
    if isinstance(pairs, nx.Graph):
        raise InputError(
            "pass a bipartite graph's pairs as G.edges(users), so each starts with a user"
        )
    try:
        if is_instance(pairs, "pandas", "DataFrame"):
            sides = [pairs.iloc[:, side].tolist() for side in (0, 1)]
        else:
            sides = list(zip(*((user, item) for user, item in pairs), strict=True))
        users, items = ({name: at for at, name in enumerate(dict.fromkeys(side))} for side in sides)
    except (TypeError, ValueError, IndexError):
        raise InputError("pairs must be one or more (user, item) pairs of hashable names") from None
    if not users or any(map(is_missing, [*users, *items])):
        raise InputError("there are no pairs, or a pair has a missing user or item")
    ends = tuple(
        np.fromiter(map(number.__getitem__, side), np.int32)
        for number, side in zip((users, items), sides, strict=True)
    )
    return tuple(users), tuple(items), sp.csr_array((np.ones(len(ends[0]), bool), ends))


def _rings(incidence: Any) -> Any:
    rng = np.random.default_rng(0)
    rings = [
        rng.permutation(users) for users in np.split(incidence.indices, incidence.indptr[1:-1])
    ]
    source = np.tile(np.concatenate(rings), _PARTNERS)
    target = np.concatenate(
        [np.roll(ring, step + 1) for step in range(_PARTNERS) for ring in rings]
    )
    half = sp.csr_array((np.ones(len(source)), (source, target)), (incidence.shape[0],) * 2)
    return half + half.T
