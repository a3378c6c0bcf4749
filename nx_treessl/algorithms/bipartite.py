"""A graph of users who share items, or of items that share users."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np
import scipy.sparse as sp

from ..convert.direction import from_listed
from ..convert.weights import as_numbers, check_weights
from ..graph import Nodes, PreparedGraph
from ..labels import is_missing
from ..linalg.csr import Csr
from ..report import Report
from ..runtime.checks import check_choice, check_integer
from ..runtime.errors import InputError
from ..runtime.memory import require_memory
from ..tables import is_table

_PARTNERS = 5  # on either side, in a shuffled ring


def project_bipartite(
    pairs: Any, onto: str = "users", *, weight: Hashable = "weight", max_shared: int = 2000
) -> PreparedGraph:
    """Join two users by the number of items they share, or two items by their users.

    With weights, a shared item counts as the product of the two users' weights for it.

    Parameters
    ----------
    pairs : iterable of (user, item) or (user, item, weight), DataFrame or SciPy sparse array
        A table's first two columns are the user and the item. A matrix has a row per user, a
        column per item, and the weights as its entries. A repeated pair counts once if there
        are no weights; its weights add up.
    onto : {"users", "items"}
        Which side becomes the nodes.
    weight : str or None
        A table's column of weights; by default ``weight`` or ``value``, if it has one. None
        ignores all weights.
    max_shared : int
        An item with more users than this says little about them, and would join every pair.
        It joins each of its users to ten others instead, so that they stay connected.
        ``summary()["thinned"]`` counts such items.

    Returns
    -------
    PreparedGraph

    See Also
    --------
    from_tables : Keeps both kinds of node.

    Examples
    --------
    >>> pairs = [("ann", "x"), ("bo", "x"), ("ann", "y"), ("bo", "y"), ("cy", "y")]
    >>> ts.project_bipartite(pairs).neighbors("ann")
    {'bo': 2.0, 'cy': 1.0}
    """
    max_shared = check_integer("max_shared", max_shared, 2 * _PARTNERS)
    users, items, incidence = _incidence(pairs, weight)
    if check_choice("onto", onto, ("users", "items")) == "items":
        users, incidence = items, incidence.T
    incidence = sp.csc_array(incidence, dtype=np.float64)
    incidence.eliminate_zeros()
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


def _incidence(pairs: Any, weight: Hashable) -> tuple[Sequence[Hashable], Sequence[Hashable], Any]:
    if sp.issparse(pairs):
        entries = sp.coo_array(pairs != 0 if weight is None else pairs)
        check_weights(entries.data, lambda at: (int(entries.row[at]), int(entries.col[at])))
        return range(pairs.shape[0]), range(pairs.shape[1]), entries
    if isinstance(pairs, nx.Graph):
        raise InputError(
            "pass a bipartite graph's pairs as G.edges(users), so each starts with a user"
        )
    try:
        sides, weights = _columns(pairs, weight)
        users, items = ({name: at for at, name in enumerate(dict.fromkeys(side))} for side in sides)
    except InputError:
        raise
    except (TypeError, ValueError, IndexError):
        raise InputError("pairs must be one or more (user, item) pairs of hashable names") from None
    if not users or any(map(is_missing, [*users, *items])):
        raise InputError("there are no pairs, or a pair has a missing user or item")
    ends = tuple(
        np.fromiter(map(number.__getitem__, side), np.int32)
        for number, side in zip((users, items), sides, strict=True)
    )

    def pair(row: int) -> tuple[Hashable, Hashable]:
        return sides[0][row], sides[1][row]

    values = np.ones(len(ends[0]), bool) if weights is None else as_numbers(list(weights), pair)
    check_weights(values, pair)
    return tuple(users), tuple(items), sp.csr_array((values, ends))


def _columns(pairs: Any, weight: Hashable) -> tuple[list[Sequence[Any]], Sequence[Any] | None]:
    """The users and the items, and any weights."""
    if is_table(pairs):
        from ..tables.graphs.edges import read_weights
        from ..tables.graphs.pair import Pair
        from ..tables.graphs.reading import edge_grid
        from ..tables.graphs.weight import choose_weight
        from ..tables.opening import opened
        from ..tables.options import Options

        with edge_grid(opened(pairs, Options(weight=weight))) as grid:
            ends = [*grid.having("source"), *grid.having("target"), *grid.having("end"), *grid.free]
            column = choose_weight(Pair(grid, ends[0], ends[1], in_this_order=True))
            weights = read_weights(grid, column.at).tolist() if column else None
            return [grid.values(end.at) for end in ends[:2]], weights
    users, items, *rest = zip(*pairs, strict=True)
    if len(rest) > 1:
        raise ValueError
    return [users, items], rest[0] if rest and weight is not None else None


def _rings(incidence: Any) -> Any:
    rng = np.random.default_rng(0)
    rings = [rng.permutation(np.arange(*bounds)) for bounds in pairwise(incidence.indptr)]
    first = np.tile(np.concatenate(rings), _PARTNERS)
    second = np.concatenate(
        [np.roll(ring, step + 1) for step in range(_PARTNERS) for ring in rings]
    )
    ends = incidence.indices[first], incidence.indices[second]
    products = incidence.data[first] * incidence.data[second]
    half = sp.csr_array((products, ends), (incidence.shape[0],) * 2)
    return half + half.T
