"""The measures of a graph and its labels on which the prior depends."""

import numpy as np

from ...keys import uniforms
from ...runtime.threads import each
from .evidence.attributes import feature_guess, joint_guess
from .evidence.trial import Settings, Trial
from .evidence.walks import first_guess, neighbours_guess
from .problem import Context

_USUAL_CLUSTERING = 0.2
_FIRST_STREAM = 10  # of random numbers; the holdout takes the lower ones


def measure_context(trial: Trial, sample: np.ndarray, stability: float) -> Context:
    """Of the `trial` with all labels. `sample` is some of its unlabelled nodes."""
    inputs, counts = trial.inputs, trial.counts
    graph, features, clustering = inputs.graph, inputs.features, inputs.views.clustering
    joint = features and features.joint
    neighbours = np.clip(inputs.views.n_entries / len(graph), 2, 100)
    # A node of one kind is a hub by its own links, and not by how much it shares with others.
    degrees = trial.plain.degrees[:, 0] if graph.kind is None else graph.store.row_sums()
    return Context(
        constant=1.0,
        few_labels=np.mean(counts**-0.5) - 0.4,
        few_classes=len(counts) ** -0.5 - 0.5,
        many_neighbours=np.log(neighbours / 10) / 3,
        narrow_features=float(features is not None and not features.is_wide),
        has_features=float(features is not None),
        features_follow_links=np.clip(joint.dependence - 1, -1, 1) if joint else 0.0,
        features_agree=np.clip(np.log(max(joint.agreement, 0.01) / 0.13), -1, 1) if joint else 0.0,
        clustering=np.sqrt(_USUAL_CLUSTERING if clustering is None else clustering) - 0.45,
        cohesion=_cohesion(trial) - 0.6 if inputs.has_links else 0.0,
        stability=stability,
        nodes_per_label=np.clip(np.log(len(graph) / counts.sum() / 50) / 4, -1, 1),
        seeds_are_hubs=rank_excess(degrees[trial.seeds.nodes], degrees[sample]),
        is_similarity_graph=float("gamma" in graph.report.details),
    )


def measure_stability(trial: Trial, repeats: int) -> float:
    """Take the guess for the truth, label one node of each class at random, and guess again.

    How much of the first guess comes back is the best sign that we have of how right it is when
    no label can be hidden. This is the log-odds of that share, counted from chance, over 3.
    """
    classes, nodes = _best_guess(trial), np.flatnonzero(trial.reachable | trial.inputs.described)

    def agreement(repeat: int) -> float:
        turns = uniforms(trial.inputs.keys[nodes], trial.random_seed, _FIRST_STREAM + repeat)
        shuffled = nodes[np.argsort(turns)]
        picked = np.sort(shuffled[np.unique(classes[shuffled], return_index=True)[1]])
        seeds = trial.seeds._replace(nodes=picked, labels=classes[picked])
        again = _best_guess(Trial(trial.inputs, seeds, Settings(trial.random_seed)))
        return float(np.mean(again[nodes] == classes[nodes]))

    repeated = np.mean(each(agreement, range(repeats), parallel=trial.inputs.parallel))
    n_classes = len(trial.counts)
    chance = (1 / n_classes + np.square(np.bincount(classes[nodes]) / len(nodes)).sum()) / 2
    share = np.clip((repeated - chance) / (1 - chance), 0.04, 0.97)
    return float(np.log(share / (1 - share)) / 3)


def _best_guess(trial: Trial) -> np.ndarray:
    if trial.inputs.features is None:
        return np.asarray(first_guess(trial).argmax(axis=1))
    guess = joint_guess(trial) if trial.inputs.has_links else feature_guess(trial)
    return np.asarray(guess.argmax(axis=1))


def rank_excess(values: np.ndarray, others: np.ndarray) -> float:
    """From −1 to 1, how far `values` rank above `others`; nearer 0 where the values are few."""
    if not len(values) or not len(others):
        return 0.0
    others = np.sort(others)
    ranks = np.searchsorted(others, values, "left") + np.searchsorted(others, values, "right")
    return float((ranks / len(others) - 1).sum() / (len(values) + 5))


def _cohesion(trial: Trial) -> float:
    """The first guess's modularity, as a share of the most that classes of its sizes can have."""
    guess = first_guess(trial)
    degrees = trial.sharp.degrees[:, 0] * trial.reachable
    degrees /= degrees.sum()
    chance = float(np.square(degrees @ guess).sum())
    inside = float(np.einsum("ij,ij->i", guess, neighbours_guess(trial)) @ degrees)
    return float(np.clip((inside - chance) / (1 - chance + 1e-3), 0, 1))
