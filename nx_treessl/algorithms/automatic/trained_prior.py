"""Another model that was trained on these very labels, so that hiding them cannot test it.

It is left out of the fit, and added afterwards: as far as it agrees with the other evidence at
unlabelled nodes, and without making the answer any surer.
"""

import numpy as np

from ...labels import Seeds
from .evidence import FAMILIES
from .evidence.tables import softmax
from .forecast.calibration import Calibration
from .given import OtherModel
from .holdout import Tables
from .problem import Problem

# With nothing to compare it with, the model's own word is taken, and its neighbours' is not.
_USUAL_TRUST, _TRUST_SPREAD = {"prior": 1, "nearby_prior": 0}, 0.5
_INDEPENDENT_NODES = 300  # what a sample of nodes is worth, since they err together
_CERTAIN, _MANY_LABELS = 0.97, 20
_BISECTIONS = 14


def was_trained_on(prior: OtherModel, seeds: Seeds) -> bool:
    """Whether it is surer at the seeds than elsewhere, or sure of all and right at every seed."""
    from ...features.leaks import was_fitted_to

    table = np.where(prior.has_row[:, None], prior.for_classes(seeds.classes), np.nan)
    seen = seeds.only(prior.has_row[seeds.nodes])
    is_flawless = len(seen.nodes) >= _MANY_LABELS and table[seen.nodes, seen.labels].min() > 0.5
    if is_flawless and table[seen.nodes, seen.labels].mean() > _CERTAIN:
        return True
    return was_fitted_to(table, seeds.nodes, seeds.labels)


def without_prior(problem: Problem) -> Problem:
    kept = [at for at, member in enumerate(problem.members) if member.name not in _USUAL_TRUST]
    members = [problem.members[at] for at in kept]
    return problem._replace(
        members=members, hidden=problem.hidden[kept], sample=problem.sample[kept]
    )


def add_prior(
    tables: Tables, sample: np.ndarray, weights: dict[str, float], calibration: Calibration
) -> tuple[dict[str, float], Calibration]:
    """The `weights` with the prior's, and a calibration as sure of the `sample` as before."""
    evidence = dict(zip((e.name for e in tables.evidence), tables.at(sample), strict=True))

    def logits(weights: dict[str, float]) -> np.ndarray:
        none = np.zeros((len(tables.trial.counts), len(sample)))
        return sum((weight * evidence[name] for name, weight in weights.items()), none)

    chances, weights = calibration.probabilities(logits(weights)), dict(weights)
    for name, usual in _USUAL_TRUST.items():
        if name in evidence and (default := FAMILIES[name].default):
            trust = _trust(chances, default[0] * evidence[name], usual)
            weights[name] = trust * default[0] / calibration.scale
    return weights, _tempered(calibration, logits(weights), chances.max(axis=0).mean())


def _trust(chances: np.ndarray, logits: np.ndarray, usual: float) -> float:
    """The factor on `logits`, from 0 to 1, that is likeliest if `chances` are independent."""
    # Faint chances may be all noise, and then disagreeing with them says nothing.
    skill = (chances.max(axis=0).mean() * len(chances) - 1) / (len(chances) - 1)
    worth = min(chances.shape[1], _INDEPENDENT_NODES) * skill**2

    def log_posterior(trust: float) -> float:
        others = softmax(trust * logits, axis=0)
        ratios = (chances * others / others.mean(axis=1, keepdims=True)).sum(axis=0)
        return float(worth * np.log(ratios).mean() - ((trust - usual) / _TRUST_SPREAD) ** 2 / 2)

    return max(np.linspace(0, 1, 21).tolist(), key=log_posterior)


def _tempered(calibration: Calibration, logits: np.ndarray, confidence: float) -> Calibration:
    """Flatter, with the classes in the same order, until its mean confidence is no higher."""
    low, high = 0.0, 1.0
    even_doubt = np.full_like(calibration.doubt, calibration.doubt.mean())
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        flatter = calibration._replace(
            scale=middle * calibration.scale, offsets=middle * calibration.offsets, doubt=even_doubt
        )
        is_too_sure = flatter.probabilities(logits).max(axis=0).mean() > confidence
        low, high = (low, middle) if is_too_sure else (middle, high)
    return flatter
