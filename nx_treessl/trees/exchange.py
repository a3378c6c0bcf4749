"""Random spanning forests by edge exchange, at a cost that no weights can raise.

A step adds a random spare edge and removes an edge of the cycle it closes, chosen in
proportion to resistance. With k spare edges, the chain mixes in O(k log k) steps (Anari,
Liu, Oveis Gharan, Vinzant and Vuong, STOC 2021). A link-cut tree finds each cycle; in it,
items 1…n are the nodes, the tree's edges follow, and item 0 stands for none.
"""

import math
from typing import NamedTuple

import numpy as np

from ..linalg.csr import Csr
from ..runtime.hashing import below, uniform
from ..runtime.jit import compiled, inlined
from ..runtime.threads import checkpoint
from .forest import Edges, rooted

_STEPS_PER_CALL = 200_000
_LEFT, _RIGHT, _ABOVE, _FLIPPED = range(4)


class _Paths(NamedTuple):
    links: np.ndarray
    resistance: np.ndarray
    total: np.ndarray  # of the resistances in an item's splay subtree
    stack: np.ndarray


def exchange_steps(spare_edges: int) -> int:
    """Enough steps that each spare edge has had its turn, but for one chance in a thousand."""
    return math.ceil(spare_edges * (math.log(spare_edges + 1) + 7))


def exchanged(matrix: Csr, start: Edges, stream: np.ndarray) -> Edges:
    """Run the chain from the spanning forest `start`."""
    n, forest = matrix.n, rooted(matrix.n, start)
    tree = forest.edges()
    parent = np.full(n, -1)
    parent[tree.source] = tree.target
    rows, columns = matrix.rows(), matrix.indices
    is_spare = (rows < columns) & (parent[rows] != columns) & (parent[columns] != rows)
    spare = Edges(rows[is_spare], columns[is_spare], matrix.values(is_spare))
    edge_items = np.arange(n + 1, n + 1 + len(tree.source))
    links = np.zeros((n + 1 + len(edge_items), 4), np.int32)
    links[tree.source + 1, _ABOVE], links[edge_items, _ABOVE] = edge_items, tree.target + 1
    resistance = np.concatenate([np.zeros(n + 1), 1 / tree.weights])
    paths = _Paths(links, resistance, resistance.copy(), np.empty(len(links), np.int32))
    for left in range(exchange_steps(len(spare.source)), 0, -_STEPS_PER_CALL):
        checkpoint()
        _exchange(paths, tree, spare, n + 1, stream, min(left, _STEPS_PER_CALL))
    return tree


@compiled
def _exchange(
    paths: _Paths, tree: Edges, spare: Edges, first_edge: int, stream: np.ndarray, steps: int
) -> None:
    links, resistance, total, _ = paths
    for _ in range(steps):
        new = below(stream, len(spare.source))
        u, v = np.int64(spare.source[new] + 1), np.int64(spare.target[new] + 1)
        _expose(paths, u)
        links[u, _FLIPPED] ^= 1  # u is now the root
        _expose(paths, v)  # and v's splay tree is the path from u to v
        mark = uniform(stream) * (total[v] + 1 / spare.weights[new])
        item = v if mark < total[v] else 0
        while item:
            _push(links, item)
            before = total[links[item, _LEFT]]
            if mark < before:
                item = links[item, _LEFT]
            elif mark < before + resistance[item]:
                break
            else:
                mark -= before + resistance[item]
                item = links[item, _RIGHT]
        if not item:
            continue
        _splay(paths, item)
        for side in (_LEFT, _RIGHT):
            links[links[item, side], _ABOVE], links[item, side] = 0, 0
        _splay(paths, u)  # still the root of its half, which now hangs from v
        links[u, _ABOVE], links[item, _ABOVE] = item, v
        old = item - first_edge
        tree.source[old], spare.source[new] = spare.source[new], tree.source[old]
        tree.target[old], spare.target[new] = spare.target[new], tree.target[old]
        tree.weights[old], spare.weights[new] = spare.weights[new], tree.weights[old]
        resistance[item] = total[item] = 1 / tree.weights[old]


@inlined
def _is_top(links: np.ndarray, item: int) -> bool:
    above = links[item, _ABOVE]
    return bool(links[above, _LEFT] != item and links[above, _RIGHT] != item)


@inlined
def _push(links: np.ndarray, item: int) -> None:
    if links[item, _FLIPPED]:
        left, right = links[item, _LEFT], links[item, _RIGHT]
        links[item, _LEFT], links[item, _RIGHT], links[item, _FLIPPED] = right, left, 0
        links[left, _FLIPPED] ^= 1
        links[right, _FLIPPED] ^= 1


@inlined
def _add_up(paths: _Paths, item: int) -> None:
    links, resistance, total, _ = paths
    total[item] = total[links[item, _LEFT]] + resistance[item] + total[links[item, _RIGHT]]


@inlined
def _rotate(paths: _Paths, item: int) -> None:
    links = paths.links
    above = np.int64(links[item, _ABOVE])
    top, side = links[above, _ABOVE], int(links[above, _RIGHT] == item)
    if not _is_top(links, above):
        links[top, int(links[top, _RIGHT] == above)] = item
    inner = links[item, 1 - side]
    links[above, side], links[inner, _ABOVE] = inner, above
    links[item, 1 - side], links[above, _ABOVE], links[item, _ABOVE] = above, item, top
    _add_up(paths, above)


@compiled
def _splay(paths: _Paths, item: int) -> None:
    links, stack = paths.links, paths.stack
    stack[0], height = item, 0
    while not _is_top(links, stack[height]):
        stack[height + 1] = links[stack[height], _ABOVE]
        height += 1
    for at in range(height, -1, -1):
        _push(links, stack[at])
    while not _is_top(links, item):
        above = np.int64(links[item, _ABOVE])
        if not _is_top(links, above):
            top = links[above, _ABOVE]
            straight = (links[top, _LEFT] == above) == (links[above, _LEFT] == item)
            _rotate(paths, above if straight else item)
        _rotate(paths, item)
    _add_up(paths, item)


@inlined
def _expose(paths: _Paths, item: int) -> None:
    """Make the path from the root to `item` one splay tree, with `item` on top."""
    below_item, at = 0, item
    while at:
        _splay(paths, at)
        paths.links[at, _RIGHT] = below_item
        _add_up(paths, at)
        below_item, at = at, paths.links[at, _ABOVE]
    _splay(paths, item)
