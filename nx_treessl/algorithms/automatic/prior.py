"""What `classify` believes before it sees a label. `training/` fits the numbers in prior.json.

Graphs differ in what predicts their classes, so the prior on the weights is a mixture. Each of
its Gaussians describes one *regime*, and the hidden labels say how far to believe each.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from .evidence import Kind, Source

_OFF = 1e-4  # the spread of a weight that a regime holds at 0
_OPEN = 1.0  # and of one that it leaves open
KNEE = 10  # how sharply `positive` bends


class Regime(NamedTuple):
    name: str
    checked: bool  # for when labels can be hidden, or for when none can
    needs: frozenset[Source]
    uses: frozenset[Source]


def _regime(name: str, checked: bool, needs: str, also: str = "") -> Regime:
    sources: Any = frozenset(needs.split()), frozenset(f"{needs} {also}".split())
    return Regime(name, checked, *sources)


REGIMES = (
    _regime("alike", True, needs="links"),  # linked nodes tend to be alike
    _regime("roles", True, needs="links", also="features"),  # the classes differ in how they link
    _regime("features", True, needs="features"),
    _regime("both", True, needs="both", also="links features"),
    _regime("weak", True, needs="", also="links features"),
    _regime("weak features", True, needs="features"),
    _regime("silent", True, needs=""),  # nothing tells the classes apart
    _regime("open", True, needs=""),  # any weights at all, so that many labels overrule the rest
    _regime("assume alike", False, needs="links"),
    _regime("assume features", False, needs="features"),
    _regime("assume both", False, needs="both", also="links features"),
    _regime("assume nothing", False, needs=""),  # only where there is nothing else to assume
)


class Context(NamedTuple):
    """What the prior depends on. Each measure is about 0 in the usual case, and within ±1."""

    constant: float
    few_labels: float
    few_classes: float
    many_neighbours: float
    narrow_features: float
    # The rest bear only on how likely each regime is, and on how sure to be.
    has_features: float
    features_follow_links: float
    features_agree: float
    clustering: float
    cohesion: float  # how well the first guess keeps linked nodes together
    stability: float  # how well other single labels would repeat the guess, where labels are few
    nodes_per_label: float
    seeds_are_hubs: float
    seeds_are_remote: float = 0.0  # from each other, as suggested nodes are


WEIGHT_CONTEXT = 5  # the weights' means depend on this many of the first measures


class Mixture(NamedTuple):
    """The prior for one problem."""

    regimes: list[Regime]
    log_odds: np.ndarray  # by regime
    means: np.ndarray  # regimes × kinds
    covariances: np.ndarray  # regimes × kinds × kinds


@cache
def load_prior() -> dict[str, Any]:
    return dict(json.loads(files(__package__).joinpath("prior.json").read_text()))


def mixture_for(
    prior: dict[str, Any], kinds: Sequence[Kind], context: Context, checked: bool
) -> Mixture:
    """The regimes that are possible with these kinds of evidence, in this context."""
    sources, measures = {kind.source for kind in kinds}, np.array(context)
    regimes = [r for r in REGIMES if r.checked == checked and r.needs <= sources]
    regimes = [r for r in regimes if r.needs or checked] if len(regimes) > 1 else regimes
    means, spreads = np.zeros((2, len(regimes), len(kinds)))
    for row, regime in enumerate(regimes):
        fitted = prior["regimes"][regime.name]["weights"]
        for column, kind in enumerate(kinds):
            if kind.name in fitted:
                *slopes, spreads[row, column] = fitted[kind.name]
                means[row, column] = positive(measures[:WEIGHT_CONTEXT] @ slopes)
            elif regime.name == "open" and kind.source != "prior":
                means[row, column], spreads[row, column] = kind.mean, _OPEN
            elif kind.source in regime.uses or kind.source == "prior":
                means[row, column], spreads[row, column] = kind.mean, kind.spread
    log_odds = np.array([prior["regimes"][r.name]["log_odds"] for r in regimes]) @ measures
    if checked and "prior" in sources:  # the other model may be of no use in any regime
        ours = np.array([kind.source != "prior" for kind in kinds])
        regimes, log_odds = regimes * 2, np.concatenate([log_odds, log_odds - 1])
        means, spreads = (np.vstack([table, table * ours]) for table in (means, spreads))
    covariances = coupling(prior, kinds) * means[:, :, None] * means[:, None]
    covariances += (spreads**2 + _OFF**2)[:, None] * np.eye(len(kinds))
    return Mixture(regimes, log_odds, means, covariances)


def coupling(prior: dict[str, Any], kinds: Sequence[Kind]) -> np.ndarray:
    """Besides their own spreads, all weights may grow together, and so may those of a source."""
    sources = np.array([kind.source for kind in kinds])
    together, by_source = prior["stretch"]
    return together**2 + by_source**2 * (sources[:, None] == sources)


def positive(weights: Any) -> Any:
    """Bend weights smoothly to stay above 0: only labels may turn evidence against a class."""
    return np.logaddexp(0, KNEE * weights) / KNEE
