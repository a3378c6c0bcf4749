"""The averaged multi-class kernel perceptron with a forest's G⁺ as its kernel.

Training never forms the block of G⁺ between the seeds. The forest is cut down to the seeds
and their branching points, and split into heavy paths; a Fenwick tree along each path then
gives Σⱼ cⱼ G⁺ᵢⱼ, or changes one cⱼ, in O(log² m).
"""

from typing import NamedTuple

import numpy as np

from ..runtime.jit import compiled, inlined
from ..runtime.threads import checkpoint
from .forest import Forest, depth_first, depths, roots, sum_upwards
from .harmonic import TreeVotes
from .resistance import TreeKernel

EPOCHS = 10
BIAS = 3  # the constant vector's eigenvalue, in typical G⁺ᵥᵥ; more favours the commonest class
_LEVEL = 1e-12


class _Paths(NamedTuple):
    """By place in the reduced forest, except `present`, `total` and `shift`, by tree."""

    parent: np.ndarray
    top: np.ndarray  # the first place of its heavy path
    end: np.ndarray  # one past the last
    climb: np.ndarray  # resistance up to the parent of `top`
    offset: np.ndarray
    tree: np.ndarray
    present: np.ndarray  # the classes that have a seed in the tree
    total: np.ndarray  # Σ c
    shift: np.ndarray  # Σ c·offset
    before: np.ndarray  # Fenwick prefix sums of c·climb
    after: np.ndarray  # Fenwick suffix sums of c


def with_bias(forest: Forest) -> TreeKernel:
    """G⁺ plus a constant in each tree. Without it every score would average zero over the
    tree, and a rare class would be forced on too many nodes."""
    tree_kernel = TreeKernel(forest)
    root, logs = tree_kernel.root, np.log(np.maximum(tree_kernel.diagonal(), 1e-300))
    sizes = np.bincount(root)[root]
    tree_kernel.offset += BIAS * np.exp(np.bincount(root, logs)[root] / sizes) / sizes / 2
    return tree_kernel


def perceptron(
    forest: Forest, seeds: np.ndarray, labels: np.ndarray, n_classes: int, rng: np.random.Generator
) -> TreeVotes:
    """One vote per node, for its best class; level classes share it."""
    tree_kernel, places = with_bias(forest), forest.place[seeds]
    margins = np.zeros((len(forest.parent), n_classes))
    margins[places] = train(tree_kernel, places, labels, n_classes, rng)
    margins = tree_kernel.times(margins)
    present = np.zeros(margins.shape, bool)
    present[tree_kernel.root[places], labels] = True
    _vote(margins, present, tree_kernel.root)
    return TreeVotes(forest.place, margins)


def train(
    tree_kernel: TreeKernel,
    places: np.ndarray,
    labels: np.ndarray,
    n_classes: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """The coefficients, seeds × classes, averaged over every step of `EPOCHS` shuffled passes.

    A seed whose class does not strictly lead gains 1 for that class and −1 for the best other.
    """
    paths, at = _heavy_paths(tree_kernel, places, labels, n_classes)
    averaged, margins = np.zeros((len(places), n_classes)), np.empty(n_classes)
    for epochs_left in range(EPOCHS, 0, -1):
        checkpoint()
        if not _epoch(paths, at, labels, rng.permutation(len(at)), epochs_left, margins, averaged):
            break
    return averaged / EPOCHS


def _heavy_paths(
    tree_kernel: TreeKernel, places: np.ndarray, labels: np.ndarray, n_classes: int
) -> tuple[_Paths, np.ndarray]:
    """The reduced forest, and each seed's place in it."""
    parent = tree_kernel.forest.parent
    below = np.zeros(len(parent))
    below[places] = 1
    keep = below > 0
    sum_upwards(parent, below[:, None])
    keep |= np.bincount(parent[(below > 0) & (parent >= 0)], minlength=len(parent)) > 1
    kept, number = np.flatnonzero(keep), np.where(keep, keep.cumsum() - 1, -1).astype(np.int32)
    _inherit(parent, number)
    above = np.where(parent[kept] < 0, -1, number[parent[kept]]).astype(np.int32)
    depth = tree_kernel.depth[kept]
    resistance = depth - np.where(above < 0, 0, depth[above])
    small = depth_first(Forest(np.arange(len(kept), dtype=np.int32), above, resistance))
    place = np.arange(len(kept))
    starts = (small.parent != place - 1) | (small.parent < 0)
    path, tops = starts.cumsum() - 1, np.flatnonzero(starts)
    climb = depths(small._replace(parent=np.where(starts, -1, small.parent)))
    offset = np.empty(len(kept))
    offset[small.place] = tree_kernel.offset[kept]
    tree, at = np.unique(roots(small), return_inverse=True)[1], small.place[number[places]]
    present = np.zeros((tree.max() + 1, n_classes), bool)
    present[tree[at], labels] = True
    sums = [np.zeros((rows, n_classes)) for rows in (len(present),) * 2 + (len(kept),) * 2]
    ends = np.append(tops[1:], len(kept))
    return _Paths(small.parent, tops[path], ends[path], climb, offset, tree, present, *sums), at


@compiled
def _inherit(parent: np.ndarray, number: np.ndarray) -> None:
    for place in range(len(parent)):
        if number[place] < 0 and parent[place] >= 0:
            number[place] = number[parent[place]]


@compiled
def _epoch(
    paths: _Paths,
    places: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    epochs_left: int,
    margins: np.ndarray,
    averaged: np.ndarray,
) -> int:
    mistakes = 0
    for step in range(len(order)):
        seed = order[step]
        place, label, rival = places[seed], labels[seed], -1
        _margins(paths, place, margins)
        for k in range(len(margins)):
            if k != label and paths.present[paths.tree[place], k]:
                rival = k if rival < 0 or margins[k] > margins[rival] else rival
        if rival >= 0 and margins[rival] >= margins[label]:
            mistakes += 1
            for k, change in ((label, 1.0), (rival, -1.0)):
                _update(paths, place, k, change)
                averaged[seed, k] += change * (epochs_left - step / len(order))
    return mistakes


@inlined
def _margins(p: _Paths, place: int, margins: np.ndarray) -> None:
    for k in range(len(margins)):
        margins[k] = p.offset[place] * p.total[p.tree[place], k] + p.shift[p.tree[place], k]
    while place >= 0:
        base = p.top[place] - 1
        at = place - base
        while at:
            for k in range(len(margins)):
                margins[k] += p.before[base + at, k]
            at &= at - 1
        at = place - base + 1
        while base + at < p.end[place]:
            for k in range(len(margins)):
                margins[k] += p.climb[place] * p.after[base + at, k]
            at += at & -at
        place = p.parent[base + 1]


@inlined
def _update(p: _Paths, place: int, k: int, change: float) -> None:
    p.total[p.tree[place], k] += change
    p.shift[p.tree[place], k] += change * p.offset[place]
    while place >= 0:
        base = p.top[place] - 1
        at = place - base
        while base + at < p.end[place]:
            p.before[base + at, k] += change * p.climb[place]
            at += at & -at
        at = place - base
        while at:
            p.after[base + at, k] += change
            at &= at - 1
        place = p.parent[base + 1]


@compiled
def _vote(margins: np.ndarray, present: np.ndarray, root: np.ndarray) -> None:
    for place in range(len(margins)):
        row, allowed, best = margins[place], present[root[place]], -np.inf
        for k in range(len(row)):
            best = row[k] if allowed[k] and row[k] > best else best
        winners = 0.0
        for k in range(len(row)):
            row[k] = allowed[k] and row[k] >= best - _LEVEL * abs(best)
            winners += row[k]
        for k in range(len(row)):
            row[k] = row[k] / winners if winners else 0.0
