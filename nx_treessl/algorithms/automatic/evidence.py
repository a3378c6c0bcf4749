"""The kinds of evidence that `classify` weighs: each a table of nodes × classes.

Every kind treats all classes alike and is scaled to about 1, so one set of prior weights
serves any graph. Tables are single-precision and column-major, which NumPy sums fastest.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ...graph import PreparedGraph
from ...labels import Seeds
from ...linalg.solve import solve
from ...links import Links, views_of
from ...solvers import system_of
from ...trees.forest import Forest
from ...trees.harmonic import harmonic
from ..generalized import Generalized

KINDS = {
    "pagerank": "long walks from the seeds",
    "pagerank_lift": "long walks, against each class's average",
    "nearby": "short walks from the seeds",
    "harmonic": "the seeds that a walk from the node meets first",
    "harmonic_lift": "the seeds met first, against each class's average",
    "neighbours": "the predicted classes of its neighbours",
    "community": "the community that it falls in",
    "adjacent_seeds": "the seeds among its neighbours",
    "adjacent_seeds_weighted": "the seeds among its neighbours that have few links",
    "two_hops": "the seeds two links away",
    "degree": "how many links it and its neighbours have",
    "out_links": "the seeds that it links to",
    "in_links": "the seeds that link to it",
    "same_targets": "the seeds that link to the same nodes",
    "same_sources": "the seeds that the same nodes link to",
    "even_walks": "the seeds with neighbours like its own",
    "roles": "which classes each class tends to link with",
    "affinity": "which classes the seeds link with",
    "trees": "the harmonic function on spanning trees",
    "size": "how large each class appears",
    "role_size": "how large each class appears, going by roles",
    "label_count": "how many labels each class has",
}
CLASS_KINDS = ("size", "role_size", "label_count")  # the same for every node

_TINY = np.float32(1e-30)


class Evidence:
    """What one set of seeds says. Unless `checked`, only what assumes like links with like."""

    def __init__(self, graph: PreparedGraph, seeds: Seeds, checked: bool, forests: list[Forest]):
        self.views, self.seeds, self.checked, self.forests = (
            views_of(graph),
            seeds,
            checked,
            forests,
        )
        self.counts = np.bincount(seeds.labels, minlength=len(seeds.classes))
        self.marks = np.zeros((len(graph), len(seeds.classes)), np.float32, order="F")
        self.marks[seeds.nodes, seeds.labels] = (self.counts.mean() / self.counts)[seeds.labels]
        in_component = np.zeros((graph.component.max() + 1, len(self.counts)), bool)
        in_component[graph.component[seeds.nodes], seeds.labels] = True
        self.possible = (
            None if in_component.all() else np.asfortranarray(in_component[graph.component])
        )
        self.reached = np.count_nonzero(seeds.reachable(graph.component))

    def of_classes(self) -> dict[str, np.ndarray]:
        """The `CLASS_KINDS`."""
        sizes = {"size": self._first_guess.sum(axis=0), "label_count": self.counts}
        if self.checked:
            sizes["role_size"] = self._roles[1]
        return {name: np.log(size / size.mean()).astype(np.float32) for name, size in sizes.items()}

    def of_nodes(self) -> Iterator[tuple[str, np.ndarray]]:
        """The other kinds that apply, one table at a time."""
        close, guess = self.views.close, self._first_guess
        yield "pagerank", self._pagerank
        yield (
            "pagerank_lift",
            self._squashed(self._shares - self._shares.sum(axis=0) / self.reached),
        )
        system = system_of(self.views.sharpened)
        nearby = _table(solve(system, 0.8, self.marks * np.float64(system.degrees.mean()), 1e-4))
        yield "nearby", _log_shares(np.maximum(nearby, 0) + 1e-3 * nearby.mean(), 0.05)
        walk = close.mean(guess)
        yield "neighbours", _log_shares(walk, 0.1)
        yield "community", _log_shares(self._community(walk), 0.1)
        for _ in range(7):
            walk = close.mean(self.clamped(walk))
        lift = walk - walk.sum(axis=0) / self.reached
        yield "harmonic_lift", self._squashed(lift)
        # Walks drift toward the class with most seeds; only held-out labels can vouch for that.
        yield "harmonic", 3 * (walk if self.checked else lift + guess.sum(axis=0) / self.reached)
        yield from self._seeds_within_two_hops()
        if self.checked:
            yield "degree", self._degree_likelihood()
            yield "even_walks", self._squashed(self._even_walks[0])
            yield "roles", np.arcsinh(_centred(self._roles[0]))
            labelled = self.clamped(np.zeros_like(guess))
            yield "affinity", np.arcsinh(_centred(self._link_likelihood(labelled)))
        if self.forests:
            votes = np.zeros(guess.shape)
            for forest in self.forests:
                harmonic(forest, self.seeds.nodes, self.seeds.labels, len(self.counts)).add_to(
                    votes, None
                )
            yield "trees", _table(votes * (3 / len(self.forests)))

    @cached_property
    def _pagerank(self) -> np.ndarray:
        return self._direction(self._shares)

    @cached_property
    def _shares(self) -> np.ndarray:
        """Each class's share of a node's balanced PageRank, less the mean."""
        values, _, accuracy, ranking = Generalized(
            self.views.sharpened, self.seeds, tol=1e-5
        ).spread()
        shares = np.asfortranarray(values)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
        # Make level scores equal, lest scaling turn the solver's error into evidence.
        level = shares[ranking.tied]
        best = level.max(axis=1, keepdims=True)
        shares[ranking.tied] = np.where(level >= best - accuracy[ranking.tied, None], best, level)
        if self.possible is not None:  # the contest is among the classes of the component
            least = shares.min(axis=1, where=self.possible, initial=1, keepdims=True)
            contested = self.possible.sum(axis=1, keepdims=True) > 1
            np.copyto(shares, least, where=contested & ~self.possible)
        return _table(_centred(shares))

    @cached_property
    def _first_guess(self) -> np.ndarray:
        return self._guess(self._pagerank)

    def _community(self, neighbours: np.ndarray) -> np.ndarray:
        """Move each node toward the class that is most common around it, against chance."""
        close, guess = self.views.close, self._first_guess
        for _ in range(3):
            chance = close.degrees[:, 0] @ guess + _TINY
            chance /= chance.sum()
            excess = (close.mean(neighbours) - chance) / chance**0.25
            guess = self._guess(self._direction(excess) + 0.15 * self._pagerank)
            neighbours = close.mean(guess)
        return neighbours

    def _seeds_within_two_hops(self) -> Iterator[tuple[str, np.ndarray]]:
        plain, ways = self.views.plain, self.views.ways
        adjacent = plain.total(self.marks)
        shares = _vote(adjacent)
        yield "adjacent_seeds", shares
        yield "adjacent_seeds_weighted", _log_ratio(plain.total(self.marks / plain.degrees))
        if not self.checked:
            return
        two_hops = _log_ratio(plain.total(adjacent / plain.degrees))
        yield "two_hops", two_hops
        if len(ways) == 2:
            outward, inward = (way.total(self.marks) for way in ways)
            yield "out_links", _vote(outward) - shares
            yield "in_links", _vote(inward) - shares
            yield "same_targets", _log_ratio(ways[0].total(inward / ways[1].degrees)) - two_hops
            yield "same_sources", _log_ratio(ways[1].total(outward / ways[0].degrees)) - two_hops

    def _degree_likelihood(self) -> np.ndarray:
        """Linear discriminants of the degree profile, shrunk where a class has few seeds."""
        profile = self.views.profile
        means = np.zeros((len(self.counts), profile.shape[1]))
        np.add.at(means, self.seeds.labels, profile[self.seeds.nodes])
        means /= self.counts[:, None] + 2
        spread = profile.T @ profile / len(profile) + 0.2 * np.eye(profile.shape[1])
        slopes = np.linalg.solve(spread, means.T).T
        return _table((slopes @ profile.T - 0.5 * (means * slopes).sum(axis=1, keepdims=True)).T)

    @cached_property
    def _even_walks(self) -> tuple[np.ndarray, np.ndarray]:
        """Walks that go out along a link and back along another: the longest, and their sum."""
        plain, ways = self.views.plain, self.views.ways
        walk, total = _centred(self.marks) / plain.degrees, np.zeros_like(self.marks)
        for _ in range(3):
            walk = sum(
                way.total(back.mean(walk)) for way, back in zip(ways, ways[::-1], strict=True)
            )
            walk /= plain.degrees
            walk /= np.abs(walk).mean() + _TINY
            total += walk
        return walk, total

    @cached_property
    def _roles(self) -> tuple[np.ndarray, np.ndarray]:
        """A few rounds of fitting a block model: its log-likelihoods and its class sizes."""
        guess = self._guess(self._direction(self._even_walks[1]))
        for _ in range(4):
            likelihood = self._link_likelihood(guess)
            guess = (guess + self._guess(self._direction(likelihood))) / 2
        return likelihood, guess.sum(axis=0)

    def _link_likelihood(self, guess: np.ndarray) -> np.ndarray:
        """How well each node's neighbours match the neighbours of each class."""

        def along(way: Links) -> np.ndarray:
            around = way.total(guess)
            links = (guess.T @ around).astype(np.float64) + 1e-9
            links += links.sum(axis=0) / links.sum() * len(links) / 2
            logs = np.log(links / links.sum(axis=1, keepdims=True))
            return ((logs - logs.mean(axis=0)).astype(np.float32) @ around.T).T

        return np.asarray(sum(map(along, self.views.ways)))

    def _guess(self, direction: np.ndarray) -> np.ndarray:
        """Soft classes from a `_direction`."""
        guess = np.exp(np.float32(4 * len(self.counts) ** 0.25) * direction)
        if self.possible is not None:
            guess *= self.possible
        guess /= guess.sum(axis=1, keepdims=True) + _TINY
        return self.clamped(guess)

    def clamped(self, classes: np.ndarray) -> np.ndarray:
        """Give the seeds their own classes, in place."""
        classes[self.seeds.nodes] = 0
        classes[self.seeds.nodes, self.seeds.labels] = 1
        return classes

    def _direction(self, scores: np.ndarray) -> np.ndarray:
        """Rows centred and of length 1, but for those far weaker than the usual."""
        centred, lengths = _with_lengths(scores)
        centred /= lengths + 0.02 * lengths.sum() / self.reached + 1e-7
        return centred

    def _squashed(self, scores: np.ndarray) -> np.ndarray:
        """Rows centred, over their usual length, with outliers pulled in."""
        centred, lengths = _with_lengths(scores)
        centred /= lengths.sum() / self.reached + 1e-4
        return np.arcsinh(centred, out=centred)


def _table(values: np.ndarray) -> np.ndarray:
    return np.asfortranarray(values, np.float32)


def _centred(scores: np.ndarray) -> np.ndarray:
    return scores - scores.mean(axis=1, keepdims=True)


def _with_lengths(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centred = _centred(scores)
    return centred, np.sqrt(np.einsum("ij,ij->i", centred, centred))[:, None]


def _log_shares(values: np.ndarray, floor: float) -> np.ndarray:
    shares = values / (values.sum(axis=1, keepdims=True) + _TINY)
    shares += floor / values.shape[1]
    return np.log(shares, out=shares)


def _log_ratio(values: np.ndarray) -> np.ndarray:
    return np.log1p(values / (0.5 * values.mean() + _TINY))


def _vote(counts: np.ndarray) -> np.ndarray:
    return 3 * counts / (counts.sum(axis=1, keepdims=True) + 0.5)
