"""How common each class is, from the graph and the labels together.

Let P(k | v) ∝ exp(s·zₖ(v) + bₖ), with z the weighed evidence, and let πₖ be its mean over the
nodes. If a class's labels were picked at random among its members, a hidden seed of class k is
node v with the chance P(k | v) / πₖ, however many labels each class was given. That fixes the
offsets b and the scale s: if a class's seeds all score higher than most of the nodes that lean to
it, the class is smaller than it seemed. If all the labels were picked at random, their counts tell
π as well. We fit both ways of picking, and for two classes also that either is rare, and believe
each as far as it explains the labels.

Faint evidence says next to nothing of π, while any misfit of the model still pulls at it. So the
hidden seeds count only as far as the evidence tells nodes apart, and the counts decide the rest.

People also label the neighbours of nodes that they have labelled, which would make a class look
tight and small. If most classes' seeds are clumped so, each is compared only with nodes that are
likewise beside a seed, or not.
"""

from math import lgamma
from typing import NamedTuple

import numpy as np

from ..evidence.tables import softmax

_STEPS, _HALVINGS, _CONVERGED = 25, 10, 0.01
_SCALING_ROUNDS = 200
# These were chosen by cross-validation over graphs.
_SPREAD, _SPREAD_OF_TWO = 0.4, 1.2  # of the offsets' prior
_HALF_SPREAD_LABELS = 8  # for each class; fewer that happen to be clear cases must not move it far
_CAUTION_POWER = 1.5
_EASY = 0.2  # seeds this much easier than most nodes were picked for that, and not at random
_LEAN = 0.6  # of the way from the sizes that the evidence gives to equal ones, with three or more
_SCALE_SPREAD = 0.4  # of log s
_WIDER_IF_RANDOM = 1.7  # counts that are a sample can be trusted with more uneven shares
# Few labels are mostly chosen, and many are mostly a sample. The odds are even at this many.
_EVEN_ODDS_LABELS, _ODDS_POWER = 28, 4.5
_MOST_LOG_ODDS = 3.5  # even hundreds may be the known cases of a rare class, and some others
# One class of two is often rare. These are its log-odds, their spread, and the odds that it is.
_RARE, _RARE_SPREAD, _RARE_ODDS = -3.0, 0.7, 0.7
# People who choose labels of two classes still tend to have more of the commoner. So the offsets
# lean by this power of the counts, and the odds that a class is the rare one fall by this.
_COUNTS_LEAN, _RARE_POWER = 0.8, 3
_CLUMPED = 0.15  # of the way from the usual share of nodes beside a seed to all
_FAINT = 0.04  # evidence that explains this share of the classes' variance counts half


class Shares(NamedTuple):
    offsets: np.ndarray
    scale: float
    shares: np.ndarray  # of the unlabelled nodes
    picked_at_random: float  # the belief that the labels are a random sample of the nodes


class _Pools(NamedTuple):
    """For each group of hidden seeds, the nodes that they could have been."""

    classes: np.ndarray
    sizes: np.ndarray
    mass: np.ndarray  # groups × nodes
    overall: np.ndarray  # by node, its share of the graph
    power: float  # to which the hidden seeds' likelihood is raised


def estimate_shares(
    hidden: np.ndarray,
    labels: np.ndarray,
    sample: np.ndarray,
    beside_seeds: np.ndarray,
    nodes_per_sample: float,
    counts: np.ndarray,
    easiness: float = 0.0,
) -> Shares:
    """From the logits, classes × nodes, of `hidden` seeds and of a `sample` of unlabelled nodes.

    `beside_seeds` has a flag for each of the seeds and then of the sample. Each node of the sample
    stands for `nodes_per_sample`, and `counts` has each class's number of labels. `easiness` says
    how much better linked the seeds are than other nodes, and closer to each other.
    """
    logits = np.hstack([hidden, sample]).astype(np.float64)
    pools = _pools(logits, labels, beside_seeds, nodes_per_sample)
    n_classes = len(counts)
    apparent = np.log(softmax(logits, axis=0) @ pools.overall + 1e-9)
    even = -_LEAN * (apparent - apparent.mean()) * (n_classes > 2) * bool(len(labels))
    logits += even[:, None]
    spread = _SPREAD + (_SPREAD_OF_TWO - _SPREAD) / (n_classes - 1) ** 2
    caution = 1 / (1 + (_HALF_SPREAD_LABELS * n_classes / (len(labels) + 1)) ** _CAUTION_POWER)
    caution *= np.exp(-((easiness / _EASY) ** 2))
    zeros = np.zeros(n_classes)
    is_pair = n_classes == 2 and len(labels) > 0
    lean = _COUNTS_LEAN * caution * is_pair * np.log(counts)
    fits, odds = [_fit(logits, pools, labels, zeros, lean, (caution + 0.01) * spread)], [1.0]
    if is_pair:
        fits += [_fit(logits, pools, labels, zeros, _RARE * one, _RARE_SPREAD) for one in np.eye(2)]
        odds += list(2 * _RARE_ODDS * caution * softmax(-_RARE_POWER * np.log(counts)) + 1e-30)
    log_odds = list(np.log(np.divide(odds, sum(odds))) + _if_chosen(counts))
    may_be_random = counts.min() < counts.max()  # equal counts are no accident
    if may_be_random:
        fits.append(_fit(logits, pools, labels, counts, zeros, _WIDER_IF_RANDOM * spread))
        log_odds.append(_if_random(counts))
    parameters, evidence = map(np.array, zip(*fits, strict=True))
    beliefs = softmax(evidence + log_odds)
    mean = beliefs @ parameters
    offsets, scale = mean[:-1] - mean[:-1].mean(), float(np.exp(mean[-1]))
    shares = softmax(scale * logits[:, len(labels) :] + offsets[:, None], axis=0).mean(axis=1)
    return Shares(offsets + scale * even, scale, shares, float(beliefs[-1] * may_be_random))


def _pools(
    logits: np.ndarray, labels: np.ndarray, beside_seeds: np.ndarray, nodes_per_sample: float
) -> _Pools:
    """The hidden seeds fall in groups, by class and, if they are clumped, by `beside_seeds`."""
    n_seeds = len(labels)
    mass = np.repeat([1.0, nodes_per_sample], [n_seeds, logits.shape[1] - n_seeds])
    usual, counts = beside_seeds[n_seeds:].mean(), np.bincount(labels)
    is_clumped = np.bincount(labels, beside_seeds[:n_seeds]) > counts * (
        usual + _CLUMPED * (1 - usual)
    )
    # A rare class's seeds are beside each other however they are picked; that shows it to be rare.
    flags = beside_seeds & (2 * np.count_nonzero(is_clumped) > np.count_nonzero(counts))
    groups, sizes = np.unique(2 * labels + flags[:n_seeds], return_counts=True)
    alike, overall = flags == groups[:, None] % 2, mass / mass.sum()
    explained = _explained_variance(logits, overall)
    return _Pools(groups // 2, sizes, mass * alike, overall, explained / (explained + _FAINT))


def offsets_for(probabilities: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """What to add to the logs of `probabilities`, classes × nodes, to make `shares` their mean."""
    factors = np.ones(len(shares))
    for _ in range(_SCALING_ROUNDS):
        found = factors * (probabilities @ (1 / (factors @ probabilities)))
        change = shares * probabilities.shape[1] / found
        factors *= change / change.max()
        if np.abs(change - 1).max() < 1e-4:
            break
    return np.log(factors)


def _explained_variance(logits: np.ndarray, mass: np.ndarray) -> float:
    """The share of the variance of the classes that `logits` claim to explain, were all equal."""
    chances = softmax(logits - logits @ mass[:, None], axis=0)
    shares = chances @ mass
    return float((np.square(chances - shares[:, None]) @ mass).sum() / (1 - shares @ shares))


def _if_chosen(counts: np.ndarray) -> float:
    """The log-probability that a person chooses these counts: any that add up are as likely."""
    total, n_classes = counts.sum(), len(counts)
    return float(lgamma(n_classes) + lgamma(total - n_classes + 1) - lgamma(total))


def _if_random(counts: np.ndarray) -> float:
    """The log-odds that so many labels are a sample, and the log of the orders they can come in."""
    log_odds = min(_ODDS_POWER * np.log(counts.sum() / _EVEN_ODDS_LABELS), _MOST_LOG_ODDS)
    return float(log_odds + lgamma(counts.sum() + 1) - sum(map(lgamma, counts + 1)))


def _fit(
    logits: np.ndarray,
    pools: _Pools,
    labels: np.ndarray,
    counts: np.ndarray,
    offsets: np.ndarray,
    spread: float,
) -> tuple[np.ndarray, float]:
    """The offsets and log scale by Fisher scoring, and Laplace's marginal likelihood.

    The first columns of `logits` are the hidden seeds. `counts` are those that are taken as random.
    The offsets' prior has the mean `offsets`, and this `spread`.
    """
    seeds, centre = np.arange(len(labels)), np.append(offsets, 0)
    precision = np.append(np.full(len(offsets), spread), _SCALE_SPREAD) ** -2.0

    def assess(parameters: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        scaled = np.exp(parameters[-1]) * logits
        chances = softmax(scaled + parameters[:-1, None], axis=0) + 1e-200
        fit = np.log(chances[labels, seeds]).sum()
        fit -= pools.sizes @ np.log((chances[pools.classes] * pools.mass).sum(axis=1))
        fit = pools.power * fit + counts @ np.log(chances @ pools.overall)
        return precision @ (parameters - centre) ** 2 / 2 - fit, chances, scaled

    parameters = centre + np.append(np.log1p(counts) - np.log1p(counts).mean(), 0)
    cost, chances, scaled = assess(parameters)
    for _ in range(_STEPS):
        # The slope of log P(k | v) is [k = j] − P(j | v) in offset j, and `lead` in log s.
        lead = scaled - (chances * scaled).sum(axis=0)
        members, expected = _mean_slopes(chances, lead, pools.classes, pools.mass)
        observed = np.append(-chances[:, seeds].sum(axis=1), lead[labels, seeds].sum())
        gradient = pools.power * (observed - pools.sizes @ expected) - precision * (
            parameters - centre
        )
        information = _moments(chances, lead[pools.classes], members * pools.sizes[:, None])
        information -= expected.T * pools.sizes @ expected
        information = pools.power * information + np.diag(precision)
        if counts.any():
            of_log_shares = _mean_slopes(chances, lead, np.arange(len(counts)), pools.overall)[1]
            of_log_shares[:, :-1] += np.eye(len(counts))
            gradient += counts @ of_log_shares
            expected_counts = counts.sum() * chances @ pools.overall
            information += of_log_shares.T * expected_counts @ of_log_shares
        step = np.linalg.solve(information, gradient)
        if step @ gradient < _CONVERGED:
            break
        step /= max(np.abs(step).max(), 1)
        for _ in range(_HALVINGS):
            if (trial := assess(parameters + step))[0] <= cost:
                break
            step /= 2
        parameters, (cost, chances, scaled) = parameters + step, trial
    return parameters, (np.log(precision).sum() - np.linalg.slogdet(information)[1]) / 2 - cost


def _mean_slopes(
    chances: np.ndarray, lead: np.ndarray, classes: np.ndarray, mass: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How each of `classes` is spread over its `mass`, and its mean of (−chances, lead)."""
    members = chances[classes] * mass
    members /= members.sum(axis=1, keepdims=True)
    return members, np.c_[-members @ chances.T, (members * lead[classes]).sum(axis=1)]


def _moments(chances: np.ndarray, lead: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The sum over groups and nodes, with `weights`, of the outer square of (−chances, lead)."""
    moments = np.empty((len(chances) + 1,) * 2)
    moments[:-1, :-1] = chances * weights.sum(axis=0) @ chances.T
    moments[-1, :-1] = moments[:-1, -1] = -chances @ (weights * lead).sum(axis=0)
    moments[-1, -1] = (weights * lead**2).sum()
    return moments
