"""The families of views that go by the features of a node, or of its neighbours."""

import numpy as np
import scipy.sparse as sp

from .kernels import radial
from .sources import Members, Sources

_LEADING = 16  # directions of the features that count as their main ones
_LINKS_IN_JOINT = 0.7  # the scale of the neighbours' features and the degrees, beside its own
_ALIKE, _JOINT, _CURVE = 0.25, 0.6, 1.0  # the sharpness of radial kernels
_KNOTS = np.linspace(-2.5, 2.5, 8, dtype=np.float32)[:, None]  # in standard deviations


def features(sources: Sources) -> Members:
    yield "its features", sources.linear(sources.own.matrix)


def terms(sources: Sources) -> Members:
    """Unlike TF-IDF, this lets common terms count as much as rare ones, and their number too."""
    if sp.issparse(matrix := sources.own.matrix):
        is_term = np.ones(matrix.shape[1], np.float32)
        is_term[list(sources.measured.values())] = 0
        yield "which terms it has", sources.linear(sp.csr_array((matrix > 0) * is_term))


def leading(sources: Sources) -> Members:
    if sources.own.reduced.axes is not None:
        table = sources.own.embedding[:, :_LEADING]
        yield "the main patterns in its features", sources.linear(table)


def alike(sources: Sources) -> Members:
    yield "the nodes with features like its own", sources.radial(sources.own.embedding, _ALIKE)


def measure_phrase(name: str) -> str:
    return f"its “{name}”"


def measures(sources: Sources) -> Members:
    for name, column in sources.measures.items():
        yield measure_phrase(name), sources.linear(column)


def measure_curves(sources: Sources) -> Members:
    for name, column in sources.measures.items():
        kernel = radial(column, sources.sample, _KNOTS, _CURVE)
        yield f"the range that {measure_phrase(name)} is in", kernel


def around(sources: Sources) -> Members:
    if sources.has_links:
        yield "its neighbours' features", sources.linear(sources.around)


def joint(sources: Sources) -> Members:
    if not sources.has_links:
        return
    own, around = sources.own.embedding[:, :_LEADING], sources.around[:, :_LEADING]
    of_links = [_LINKS_IN_JOINT * sources.standardized(part) for part in (around, sources.degrees)]
    table = np.hstack([sources.standardized(own), *of_links])
    yield "the nodes like it in features and in links", sources.radial(table, _JOINT)


FAMILIES = (features, terms, leading, alike, measures, measure_curves, around, joint)
