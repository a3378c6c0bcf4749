"""What a canvas shows that no label changes: the nodes' names and places, and the edges."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..graph import PreparedGraph
from .layout import layout

MOST_NODES = 200_000
_MOST_EDGES = 2_000_000  # about 25 MB for the browser
_MOST_SEEDS = _MOST_NEIGHBOURS = 2000  # added to the part of a larger graph


def drawn_part(graph: PreparedGraph, seeds: np.ndarray, focus: int | None) -> np.ndarray:
    """The positions of the nodes to draw: all of them, or the ones that matter most."""
    if len(graph) <= MOST_NODES:
        return np.arange(len(graph))

    def best_linked() -> np.ndarray:
        # A draw in proportion to degree, so that regions with no hub still appear.
        luck = np.random.default_rng(0).exponential(size=len(graph))
        return np.argpartition(luck / (1 + np.diff(graph.adjacency.indptr)), MOST_NODES)[
            :MOST_NODES
        ]

    drawn = np.zeros(len(graph), bool)
    drawn[graph.cached("best linked", best_linked)] = True
    drawn[seeds[:: len(seeds) // _MOST_SEEDS + 1]] = True
    if focus is not None:
        drawn[focus] = True
        drawn[graph.adjacency.indices[graph.adjacency.row(focus)][:_MOST_NEIGHBOURS]] = True
    return np.flatnonzero(drawn)


def geometry_key(graph: PreparedGraph, part: np.ndarray, names: Sequence[str] | None) -> str:
    token = graph.cached("token", lambda: np.random.default_rng().bytes(8))
    naming = str(hash(None if names is None else tuple(names))).encode()
    return hashlib.sha256(token + naming + part.tobytes()).hexdigest()[:16]


def geometry(graph: PreparedGraph, part: np.ndarray, names: Sequence[str] | None) -> dict[str, Any]:
    edges, notes = edges_within(graph, part), []
    if len(part) < len(graph):
        notes.append(
            f"Showing {len(part):,} of {len(graph):,} nodes: the better linked, the seeds, and "
            "the neighbours of the selected node."
        )
    if len(edges) > _MOST_EDGES:
        notes.append(f"Keeping {_MOST_EDGES:,} of {len(edges):,} edges, at random.")
        kept = np.random.default_rng(0).choice(len(edges), _MOST_EDGES, replace=False)
        edges = edges[np.sort(kept)]
    shown, positions = graph.display_names if names is None else names, part.tolist()
    return {
        "names": [str((shown is not None and shown[at]) or graph.nodes[at]) for at in positions],
        "positions": positions,
        "points": (layout(graph)[part] * np.sqrt(len(part) / len(graph))).round(2).ravel().tolist(),
        "edges": edges.ravel().tolist(),
        "note": " ".join(notes),
    }


def edges_within(graph: PreparedGraph, part: np.ndarray) -> np.ndarray:
    """Each edge between two nodes of `part`, as a row of two places in it."""
    matrix = graph.adjacency.induced(part)
    pairs = np.c_[matrix.rows(), matrix.indices]
    return pairs[pairs[:, 0] < pairs[:, 1]]
