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

from .evidence import FAMILIES, Family, Source
from .problem import Context, Problem

# As in prior.json. A regime's "log_odds" has a slope for each of the "odds_measures". Each of its
# "weights" has one for each of the "weight_measures", and then the spread.
Prior = dict[str, Any]

_OFF = 1e-4  # the spread of a weight that a regime holds at 0
_OPEN = 0.05, 1.0  # the mean and spread of one that it leaves open
# Learners on a table are calibrated already, and fall silent by themselves. Their plain mean is
# hard to beat, so the regime "table" gives each this mean and spread, and no common stretch. It
# takes the place of "silent" and of "features", whose log-odds it raises by this much.
_LEARNERS, _AVERAGED, _TABLE_ODDS = {"thresholds", "forest", "logistic"}, (0.35, 0.08), 3
KNEE = 10  # how sharply `positive` bends
# The graphs that the prior is fitted on have none of these. So each regime is offered both with
# and without them, and this is the log-odds of without.
OPTIONAL: dict[Source, float] = {"relations": -1, "prior": -1}


class Regime(NamedTuple):
    name: str
    has_holdout: bool  # for when labels can be hidden, or for when none can
    needs: frozenset[Source]
    uses: frozenset[Source]

    def weighs(self, family: Family) -> bool:
        return family.source in self.uses and (self.has_holdout or not family.needs_holdout)


def _regime(name: str, has_holdout: bool, needs: str, also: str = "") -> Regime:
    sources: Any = frozenset(needs.split()), frozenset(f"{needs} {also}".split())
    return Regime(name, has_holdout, *sources)


REGIMES = (
    _regime("alike", True, needs="links"),  # linked nodes tend to be alike
    _regime("roles", True, needs="links", also="features"),  # the classes differ in how they link
    _regime("features", True, needs="features"),
    _regime("both", True, needs="both", also="links features"),
    _regime("columns", True, needs="features", also="links both"),  # as in a business table
    _regime("silent", True, needs=""),  # nothing tells the classes apart
    _regime("table", True, needs=""),  # for rows with no links of their own
    _regime("open", True, needs=""),  # any weights at all, so that many labels overrule the rest
    _regime("assume alike", False, needs="links"),
    _regime("assume features", False, needs="features"),
    _regime("assume both", False, needs="both", also="links features"),
    _regime("assume nothing", False, needs=""),  # only where there is nothing else to assume
)


class Mixture(NamedTuple):
    """The prior for one problem."""

    regimes: list[Regime]
    log_odds: np.ndarray  # by regime
    means: np.ndarray  # regimes × members
    covariances: np.ndarray  # regimes × members × members


@cache
def load_prior() -> Prior:
    return checked_prior(json.loads(files(__package__).joinpath("prior.json").read_text()))


def checked_prior(prior: Prior) -> Prior:
    """Refuse a prior that was fitted for other measures, regimes or families than the code's."""
    if strays := {*prior["odds_measures"], *prior["weight_measures"]} - {*Context._fields}:
        raise ValueError(f"the context has no measures {sorted(strays)}")
    if list(prior["regimes"]) != [regime.name for regime in REGIMES]:
        raise ValueError(f"the prior is for other regimes: {list(prior['regimes'])}")
    for regime in REGIMES:
        fitted = prior["regimes"][regime.name]["weights"].keys()
        weighed = {name for name, family in FAMILIES.items() if regime.weighs(family)}
        if strays := fitted - weighed:
            raise ValueError(f"the regime {regime.name!r} has no use for {sorted(strays)}")
        if lacking := [name for name in weighed - fitted if FAMILIES[name].default is None]:
            raise ValueError(f"the regime {regime.name!r} has no weight for {sorted(lacking)}")
    return prior


def mixture_for(prior: Prior, problem: Problem) -> Mixture:
    """The regimes that are possible with this problem's evidence, in its context."""
    families = [FAMILIES[member.family] for member in problem.members]
    sources = [family.source for family in families]
    measures = problem.context.select(prior["weight_measures"])
    regimes = [r for r in REGIMES if r.has_holdout == problem.has_holdout]
    is_table = {family.name for family in families} >= _LEARNERS
    replaced = ("features", "silent") if is_table else ("table",)
    regimes = [r for r in regimes if r.needs <= set(sources) and r.name not in replaced]
    regimes = [r for r in regimes if r.needs or r.has_holdout] or regimes
    means, spreads = np.zeros((2, len(regimes), len(families)))
    for row, regime in enumerate(regimes):
        fitted = prior["regimes"][regime.name]["weights"]
        for column, family in enumerate(families):
            if family.name in fitted:
                *slopes, spreads[row, column] = fitted[family.name]
                means[row, column] = positive(measures @ slopes)
            elif regime.name == "open" and family.source != "prior":
                means[row, column], spreads[row, column] = _OPEN
            elif regime.name == "table" and family.name in _LEARNERS:
                means[row, column], spreads[row, column] = _AVERAGED
            elif regime.weighs(family) or family.source in OPTIONAL:
                assert family.default is not None
                means[row, column], spreads[row, column] = family.default
    shares = np.array([member.share for member in problem.members])
    means, spreads = means * shares, spreads * np.sqrt(shares)
    log_odds = np.array([prior["regimes"][r.name]["log_odds"] for r in regimes])
    log_odds = log_odds @ problem.context.select(prior["odds_measures"])
    log_odds += [_TABLE_ODDS * (regime.name == "table") for regime in regimes]
    for source, without in OPTIONAL.items():
        if problem.has_holdout and source in sources:
            regimes, log_odds = regimes * 2, np.concatenate([log_odds, log_odds + without])
            others = np.array(sources) != source
            means, spreads = (np.vstack([table, table * others]) for table in (means, spreads))
    stretched = means * is_stretched(regimes)[:, None]
    covariances = coupling(prior["stretch"], sources) * stretched[:, :, None] * stretched[:, None]
    covariances += (spreads**2 + _OFF**2)[:, None] * np.eye(len(families))
    return Mixture(regimes, log_odds, means, covariances)


def is_stretched(regimes: Sequence[Regime]) -> np.ndarray:
    return np.array([regime.name != "table" for regime in regimes])


def coupling(stretch: Sequence[float], sources: Sequence[Source]) -> np.ndarray:
    """Besides their own spreads, all weights may grow together, and so may those of a source."""
    together, by_source = stretch
    return together**2 + by_source**2 * (np.array(sources)[:, None] == np.array(sources))


def positive(weights: Any) -> Any:
    """Bend weights smoothly to stay above 0: only labels may turn evidence against a class."""
    return np.logaddexp(0, KNEE * weights) / KNEE
