"""Avrachenkov's generalized semi-supervised learning."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..convert import convert
from ..convert.kinds import asked_about
from ..graph import PreparedGraph
from ..labels import Labels, Seeds, encode
from ..linalg.diffusion import Diffusion, diffuse
from ..linalg.solution import Sources
from ..prediction import Scoring
from ..prediction.model import Model, Outcome, require_room_for_scores
from ..runtime.checks import check_number
from ..runtime.errors import InputError
from ..solvers import system_of
from .kinds import on_whole


def generalized_ssl(
    G: Any,
    labels: Labels,
    *,
    sigma: float = 0.0,
    alpha: float | None = None,
    mu: float | None = None,
    balance: bool = True,
    tol: float = 1e-6,
    kind: Hashable = None,
    weight: Hashable = "weight",
) -> Scoring:
    """Classify nodes by spreading the labels over the whole graph.

    The scores are

        F = (1 − α) (I − α D^(−σ) W D^(σ−1))⁻¹ Y,

    where W holds the weights, D the degrees, and Y has a column marking each class's seeds.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        Weights are similarities. A directed graph is used as W = A + Aᵀ.
    labels : mapping, pandas Series or str
        Node → class, or the name of a node attribute. None and NaN mean unlabelled.
    sigma : float
        0 is the PageRank method, ½ the Normalized and 1 the Standard Laplacian method.
    alpha : float, optional
        How far labels spread, between 0 and 1. The default is 0.99.
    mu : float, optional
        The weight of the labels against smoothness, instead of `alpha`: α = 2 / (2 + μ).
    balance : bool
        Divide each column of Y by the sum of d^σ over its seeds, within each component.
        Without this, the class with the largest sum takes every node as α nears 1.
    tol : float
        The bound on each column's relative residual, in the system scaled by D^-½.
    kind : str, optional
        The kind of node to classify, in a graph that has several. By default that of the labels.
        The method runs on the merged graph.
    weight : str or None
        The edge attribute that holds the weight. None gives every edge weight 1.

    Returns
    -------
    Scoring
        Its `scores` are F.

    Raises
    ------
    InputError
        If a weight, the labels or an option cannot be used.
    networkx.NodeNotFound
        If a labelled node is not in `G`.
    ConvergenceError
        If rounding keeps the solver from reaching `tol`.

    See Also
    --------
    classify : Weighs this and other evidence, and gives probabilities.
    tree_ensemble_predict : Learns on spanning trees instead.
    select_seeds : Proposes seeds where there are no labels.

    Examples
    --------
    >>> G = nx.karate_club_graph()
    >>> prediction = ts.generalized_ssl(G, {0: "Mr. Hi", 33: "Officer"})
    >>> prediction[5], prediction[29]
    ('Mr. Hi', 'Officer')

    References
    ----------
    K. Avrachenkov, P. Gonçalves, A. Mishenin and M. Sokol, "Generalized optimization
    framework for graph-based semi-supervised learning", SDM 2012.
    """
    if alpha is not None and mu is not None:
        raise InputError("give alpha or mu, not both: alpha = 2 / (2 + mu)")
    if mu is not None:
        alpha = 2 / (2 + check_number("mu", mu, 0))
    fit = partial(
        Generalized,
        sigma=check_number("sigma", sigma),
        alpha=check_number("alpha", 0.99 if alpha is None else alpha, 0, 1),
        balance=bool(balance),
        tol=check_number("tol", tol, 0, 1),
    )
    graph = asked_about(convert(G, weight), kind, labels)
    return Scoring(on_whole(graph, encode(graph, labels), fit))


@dataclass(frozen=True, eq=False)
class Generalized(Model):
    """One symmetric system serves every σ: (D − αW)X = D^σ Y, and F = (1 − α) D^(1−σ) X."""

    graph: PreparedGraph
    seeds: Seeds
    sigma: float = 0.0
    alpha: float = 0.99
    balance: bool = True
    tol: float = 1e-6

    def describe(self) -> dict[str, Any]:
        settings = {name: getattr(self, name) for name in ("sigma", "alpha", "balance", "tol")}
        return {"name": "generalized_ssl", **settings}

    def refit(self, seeds: Seeds) -> "Generalized":
        return replace(self, seeds=seeds)

    def spread(self) -> Diffusion:
        """X."""
        graph, seeds = self.graph, self.seeds
        require_room_for_scores(len(graph), seeds, 1.2)
        sources = Sources(seeds.nodes, seeds.labels, self._masses(), len(seeds.classes))
        reachable = seeds.reachable(graph.component)
        return diffuse(system_of(graph), self.alpha, sources, reachable, self.tol)

    def predict(self, rows: np.ndarray | None = None) -> Outcome:
        scores, exponents, _, ranking = self.spread()
        factor = (1 - self.alpha) * self._powers(system_of(self.graph).degrees, 1 - self.sigma)
        scores *= (np.ldexp(factor, exponents) if exponents.any() else factor)[:, None]
        return Outcome(scores, *ranking).at(rows)

    def influence(self, node: int) -> np.ndarray:
        # The system is symmetric, so one solve from the node reaches every seed.
        source = Seeds(np.array([node]), np.array([0]), (None,))
        from_node = Generalized(self.graph, source, alpha=self.alpha, balance=False, tol=1e-10)
        values, exponents, _, _ = from_node.spread()
        reach, exponents = values[self.seeds.nodes, 0], exponents[self.seeds.nodes]
        top = exponents[reach > 0].max() if reach.any() else 0
        return np.ldexp(reach, exponents - top) * self._masses()

    def _masses(self) -> np.ndarray:
        """The cells of D^σ Y."""
        masses = self._powers(system_of(self.graph).degrees[self.seeds.nodes], self.sigma)
        if not self.balance:
            return masses
        groups = self.seeds.groups(self.graph.component)
        return masses / np.bincount(groups, masses)[groups]

    def _powers(self, degrees: np.ndarray, exponent: float) -> np.ndarray:
        if abs(exponent) * np.abs(np.log10([degrees.min(), degrees.max()])).max() > 150:
            raise InputError(
                f"sigma={self.sigma:g} takes powers of the degrees out of floating-point range; "
                "choose a sigma nearer 0 to 1, or rescale the weights"
            )
        return degrees**exponent
