"""What the holdout hands to the inference: plain arrays, with no graph."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np


class Member(NamedTuple):
    """What the prior needs to know of one piece of evidence."""

    name: str
    family: str
    share: float


class Context(NamedTuple):
    """What the prior depends on. Each measure is about 0 in the usual case, and within ±1."""

    constant: float
    few_labels: float
    few_classes: float
    many_neighbours: float
    narrow_features: float
    has_features: float
    features_follow_links: float
    features_agree: float
    clustering: float
    cohesion: float  # how well the first guess keeps linked nodes together
    stability: float  # how well other single labels would repeat the guess, where labels are few
    nodes_per_label: float
    seeds_are_hubs: float
    seeds_are_remote: float = 0.0  # from each other, as suggested nodes are
    is_similarity_graph: float = 0.0  # whose links were made from the features

    def select(self, names: Iterable[str]) -> np.ndarray:
        return np.array([getattr(self, name) for name in names])


class Problem(NamedTuple):
    """Evidence is members × classes × nodes, centred over the classes."""

    members: list[Member]
    context: Context
    counts: np.ndarray  # of each class's labels
    hidden: np.ndarray  # the evidence at seeds while their labels were hidden
    labels: np.ndarray  # of those seeds
    sample: np.ndarray  # the evidence at some unlabelled nodes, in the same trials
    nodes_per_sample: float  # how many unlabelled nodes each of those stands for
    beside_seeds: np.ndarray  # whether each hidden seed, and then each sampled node, links to one

    @property
    def has_holdout(self) -> bool:
        return len(self.labels) > 0
