"""What a canvas shows, as plain data: the geometry, and the paint on it."""

import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..colours import UNREACHABLE, class_colours
from ..graph import PreparedGraph
from ..prediction import Prediction
from ..runtime.errors import InputError
from ..solvers import system_of
from .layout import layout

SCALES = {
    "grey": ["#ededed", "#000000"],
    "blue": ["#fde725", "#5ec962", "#21918c", "#3b528b", "#440154"],  # viridis, reversed
    "flag": ["#d5d8dc", "#d55e00"],
}
MOST_DRAWN, _MOST_EDGES = 5000, 25_000
_LOG_RATIO = 20  # past it, an even scale would leave nearly every node white
_BACKBONE, _MOST_SEEDS, _LEAST_SURE, _MOST_NEIGHBOURS = 1800, 600, 200, 300


def shown_part(
    graph: PreparedGraph, prediction: Prediction | None, focus: int | None
) -> np.ndarray:
    """The positions of the nodes to draw: all of them, or the ones that matter most."""
    if len(graph) <= MOST_DRAWN:
        return np.arange(len(graph))

    def backbone() -> np.ndarray:
        appeal = np.log(system_of(graph).degrees) + 0.3 * np.random.default_rng(0).gumbel(
            size=len(graph)
        )
        return np.argpartition(-appeal, _BACKBONE)[:_BACKBONE]

    parts = [graph.cached("backbone", backbone)]
    if prediction is not None:
        seeds, reached = prediction.model.seeds.nodes, np.flatnonzero(prediction.class_index >= 0)
        parts.append(seeds[:: len(seeds) // _MOST_SEEDS + 1])
        parts.append(
            reached[np.argsort(prediction.outcome.confidence[reached], kind="stable")[:_LEAST_SURE]]
        )
    if focus is not None:
        parts += [
            np.array([focus]),
            graph.adjacency.indices[graph.adjacency.row(focus)][:_MOST_NEIGHBOURS],
        ]
    return np.unique(np.concatenate(parts))


def part_key(graph: PreparedGraph, part: np.ndarray) -> str:
    token = graph.cached("token", lambda: np.random.default_rng().bytes(8))
    return hashlib.sha256(token + part.tobytes()).hexdigest()[:16]


def geometry(graph: PreparedGraph, part: np.ndarray) -> dict[str, Any]:
    edges = edges_within(graph, part)
    notes = []
    if len(part) < len(graph):
        notes.append(
            f"Showing {len(part):,} of {len(graph):,} nodes: the best linked, the seeds, the "
            "least sure, and the neighbours of the selected node."
        )
    if len(edges) > _MOST_EDGES:
        notes.append(f"Showing {_MOST_EDGES:,} of the {len(edges):,} edges here.")
        edges = edges[
            np.sort(np.random.default_rng(0).choice(len(edges), _MOST_EDGES, replace=False))
        ]
    shown = graph.display_names
    points = layout(graph)[part] * np.sqrt(len(part) / len(graph))
    return {
        "names": [(shown and shown[at]) or str(graph.nodes[at]) for at in part.tolist()],
        "positions": part.tolist(),
        "points": points.round(2).ravel().tolist(),
        "edges": edges.ravel().tolist(),
        "note": " ".join(notes),
    }


def edges_within(graph: PreparedGraph, part: np.ndarray) -> np.ndarray:
    matrix = graph.adjacency.induced(part)
    pairs = np.c_[matrix.rows(), matrix.indices]
    return pairs[pairs[:, 0] < pairs[:, 1]]


def paint(graph: PreparedGraph, prediction: Prediction | None, part: np.ndarray) -> dict[str, Any]:
    """Colours by class."""
    if prediction is None:
        return {"palette": [UNREACHABLE], "colour": [0] * len(part), "seeds": [], "unreachable": []}
    classes, index = prediction.classes, prediction.class_index
    counts = np.bincount(index + 1, minlength=len(classes) + 1).tolist()
    return {
        "palette": [UNREACHABLE, *class_colours(len(classes))],
        "colour": (index[part] + 1).tolist(),
        "classes": ["no path to a seed", *map(str, classes)],
        "classOf": (index[part] + 1).tolist(),
        "counts": counts,
        "confidence": prediction.outcome.confidence[part].round(2).tolist(),
        "seeds": np.flatnonzero(np.isin(part, prediction.model.seeds.nodes)).tolist(),
        "unreachable": np.flatnonzero(index[part] < 0).tolist(),
    }


def shading(
    graph: PreparedGraph, part: np.ndarray, shade: Any, scale: str, title: str
) -> dict[str, Any]:
    """Colours by a number, with a scale bar. A few extreme values do not stretch the scale."""
    if isinstance(shade, Mapping):
        values = np.array([shade.get(node, np.nan) for node in graph.names(part)], float)
    elif np.shape(shade) == (len(graph),):
        values = np.asarray(shade, float)[part]
    else:
        raise InputError("shade must be a mapping of node → number, or a number for each node")
    known = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    # A lone node's G⁺ is 0, which says nothing of the range of the others.
    typical = known[known != 0] if scale == "grey" and known.any() else known
    low, high = np.quantile(typical, [0.02, 0.98] if len(known) > 200 else [0, 1])
    if scale == "flag" or low == high:
        low, high = (0, 1) if scale == "flag" else (known.min(), known.max())
    steps = np.linspace(0, 1, 64)
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in SCALES[scale]])
    ramp = np.array(
        [np.interp(steps, np.linspace(0, 1, len(stops)), channel) for channel in stops.T]
    )
    is_log = scale == "grey" and 0 < _LOG_RATIO * low < high
    stretch = np.log if is_log else np.asarray
    level = stretch(np.clip(values, low, high)) - stretch(low)
    level *= (len(steps) - 1) / ((stretch(high) - stretch(low)) or 1)
    ends = [
        f"{'≤ ' * bool(low > known.min())}{low:.3g}",
        f"{'≥ ' * bool(high < known.max())}{high:.3g}",
    ]
    return {
        "palette": [
            UNREACHABLE,
            *("#" + bytes(rgb).hex() for rgb in ramp.T.round().astype(int).tolist()),
        ],
        "colour": np.where(np.isfinite(values), level.round() + 1, 0).astype(int).tolist(),
        "values": [f"{value:.3g}" if np.isfinite(value) else "" for value in values.tolist()],
        "bar": {
            "title": title + " (log scale)" * bool(is_log),
            "ends": ["no", "yes"] if scale == "flag" else ends,
        },
    }
