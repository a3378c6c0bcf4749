"""Herbster's prediction on an ensemble of spanning trees."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ..convert import convert
from ..convert.kinds import asked_about
from ..graph import PreparedGraph
from ..labels import Labels, Seeds, encode
from ..linalg.ranking import rank
from ..prediction import Scoring
from ..prediction.model import Model, Outcome, require_room_for_scores
from ..runtime.checks import RandomSeed, check_choice, check_integer, resolve_seed
from ..runtime.progress import tracked
from ..runtime.threads import in_order, thread_count
from ..solvers import sampler_of
from ..trees.forest import Forest, rooted
from ..trees.harmonic import first_meetings, harmonic
from ..trees.perceptron import perceptron, train, with_bias
from ..trees.sampling import TREE_KINDS
from .kinds import on_whole

R = TypeVar("R")

LEARNERS = {"harmonic": harmonic, "perceptron": perceptron}
_ACCURACY = 1e-10  # of sums along paths of up to millions of edges
_THREADED_NODES = 1000


def tree_ensemble_predict(
    G: Any,
    labels: Labels,
    *,
    n_trees: int = 21,
    tree: str = "mst",
    learner: str = "harmonic",
    nodes: Iterable[Hashable] | None = None,
    kind: Hashable = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> Scoring:
    """Classify nodes on many spanning trees of the graph, and average the answers.

    On each tree, the harmonic learner keeps the seeds' classes and makes every other node
    the weighted mean of its neighbours. The perceptron learns coefficients c on the seeds,
    and votes for the class k with the largest

        fₖ(v) = Σⱼ cⱼₖ (G⁺ⱼᵥ + b),

    where G⁺ is the tree's kernel, as in `resistance_tree_kernel`, and the bias b is 3/n of the
    geometric mean of its diagonal.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        Weights are similarities. A directed graph is used as W = A + Aᵀ.
    labels : mapping, pandas Series or str
        Node → class, or the name of a node attribute. None and NaN mean unlabelled.
    n_trees : int
        How many trees to draw. Memory does not grow with it.
    tree : {"mst", "spt", "uniform"}
        Least total resistance; shortest paths from a random root; or random, in proportion
        to the product of its weights. Ties fall at random.
    learner : {"harmonic", "perceptron"}
        The perceptron makes up to ten shuffled passes. A seed whose class does not strictly
        lead gains 1 for that class and −1 for the best other; c is averaged over all steps.
    nodes : iterable, optional
        Predict only these nodes.
    kind : str, optional
        The kind of node to classify, in a graph that has several. By default that of the labels.
        The method runs on the merged graph.
    weight : str or None
        The edge attribute that holds the weight. None gives every edge weight 1.
    seed : int, random state or None
        Fixes the result, for any number of threads.

    Returns
    -------
    Scoring
        Its `scores` are the mean harmonic values, or the shares of the votes.

    See Also
    --------
    resistance_tree_kernel : The kernel of one tree.
    generalized_ssl : Uses the whole graph, and needs fewer labels.
    classify : Weighs many kinds of evidence, and gives probabilities.

    Examples
    --------
    >>> G = nx.karate_club_graph()
    >>> prediction = ts.tree_ensemble_predict(G, {0: "Mr. Hi", 33: "Officer"}, seed=0)
    >>> prediction[5], prediction[29]
    ('Mr. Hi', 'Officer')

    References
    ----------
    M. Herbster, M. Pontil and S. Rojas-Galeano, "Fast prediction on a tree", NIPS 2008.
    """
    fit = partial(
        TreeEnsemble,
        n_trees=check_integer("n_trees", n_trees, 1),
        tree=check_choice("tree", tree, TREE_KINDS),
        learner=check_choice("learner", learner, LEARNERS),
        seed=resolve_seed(seed),
    )
    graph = asked_about(convert(G, weight), kind, labels)
    seeds = encode(graph, labels)
    rows = None if nodes is None else np.unique(graph.positions(nodes))
    return Scoring(on_whole(graph, seeds, fit), rows)


@dataclass(frozen=True, eq=False)
class TreeEnsemble(Model):
    graph: PreparedGraph
    seeds: Seeds
    n_trees: int
    tree: str
    learner: str
    seed: int

    def describe(self) -> dict[str, Any]:
        settings = {name: getattr(self, name) for name in ("n_trees", "tree", "learner", "seed")}
        return {"name": "tree_ensemble_predict", **settings}

    def refit(self, seeds: Seeds) -> "TreeEnsemble":
        return replace(self, seeds=seeds)

    def predict(self, rows: np.ndarray | None = None) -> Outcome:
        graph, seeds = self.graph, self.seeds
        learn, n_classes = LEARNERS[self.learner], len(seeds.classes)
        per_thread = 3 if learn is perceptron else min(1, 10 * len(seeds.nodes) / len(graph))
        asked = len(graph) if rows is None else len(rows)
        require_room_for_scores(len(graph), seeds, asked / len(graph) + per_thread * thread_count())
        scores, count = np.zeros((asked, n_classes)), 0
        for votes in self.on_trees(
            lambda forest, rng: learn(forest, seeds.nodes, seeds.labels, n_classes, rng)
        ):
            votes.add_to(scores, rows)
            count += 1
        scores /= count
        return Outcome(scores, *rank(scores, _ACCURACY))

    def influence(self, node: int) -> np.ndarray:
        seeds = self.seeds

        def meetings(forest: Forest, _: np.random.Generator) -> np.ndarray:
            return first_meetings(forest, seeds.nodes, node)

        def support(forest: Forest, rng: np.random.Generator) -> np.ndarray:
            kernel, places = with_bias(forest), forest.place[seeds.nodes]
            coefficients = train(kernel, places, seeds.labels, len(seeds.classes), rng)
            own = coefficients[np.arange(len(places)), seeds.labels]
            return own * kernel.row(forest.place[node])[places]

        if self.learner == "harmonic":
            return np.asarray(sum(self.on_trees(meetings, root=node)))
        return np.maximum(sum(self.on_trees(support)), 0.0)

    def on_trees(
        self, work: Callable[[Forest, np.random.Generator], R], root: int = -1
    ) -> Iterator[R]:
        """`work` on each tree, side by side, with the results in a fixed order."""
        graph, sampler = self.graph, sampler_of(self.graph, self.tree)
        count = 1 if sampler.is_fixed and self.learner == "harmonic" else self.n_trees

        def on_tree(number: int) -> R:
            rng = np.random.default_rng([self.seed, number])
            return work(rooted(len(graph), sampler.draw(rng), root), rng)

        results = in_order(on_tree, range(count), parallel=len(graph) > _THREADED_NODES)
        return tracked("Learning on trees", results, count)
