"""Evidence from each path of relations on its own, and from the graph that merges them all.

The other families see the paths' ties mixed.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from ....kinds.paths import Path
from ...kinds.walked import merged_links, shares_of_walks
from ...kinds.words import ends_in_words, plural
from ..columns import telling_columns
from ..inputs import Inputs
from ..ridge import Basis
from .attributes import joint_guess
from .family import Evidence, Family, single
from .tables import centred, squashed
from .trial import Trial
from .walks import first_guess

_EXPECTED_SEEDS = 2  # of each class, added to what an end has and to what chance would give it
_GUESSED_NODES = 5  # of no particular class, added to each end's
_FEATURE_PENALTY = 2.0
_ROWS_FOR_SLOPES = 5000
_MERGED_STEPS, _MERGED_STEPS_IF_LARGE = 16, 4
_MOST_PATHS = 12  # in one family; the labels could not weigh many more
_WEAK_PATH = 0.1  # added to each strength, so that a path that is not walked may still tell


def _merged_harmonic(trial: Trial) -> np.ndarray:
    """The first guess, averaged over the nodes of all kinds while the seeds keep their classes.

    Through a hub, ties mix a large group in one step. These walks keep to the smaller ends.
    """
    inputs, guess = trial.inputs, first_guess(trial)
    links, rows = merged_links(inputs.walked), inputs.graph.rows
    values = np.zeros((len(links.degrees), guess.shape[1]), np.float32, order="F")
    values[rows] = guess - guess.mean(axis=0)
    moves = np.ones_like(links.degrees)
    moves[rows] = 0
    values = links.smooth(values, 2, moves)  # which gives the other kinds their guesses
    moves[rows] = 1
    moves[rows[trial.seeds.nodes]] = 0
    steps = _MERGED_STEPS_IF_LARGE if inputs.is_large else _MERGED_STEPS
    settled = np.asfortranarray(links.smooth(values, steps, moves)[rows])
    return 3 * (settled - settled.mean(axis=0))


def _seeds_at_ends(path: Path, trial: Trial) -> np.ndarray:
    """Naive Bayes: how many more seeds of each class reach the node's ends than would by chance."""
    seeds, sizes = trial.seeds, path.end_sizes
    found = path.bag[seeds.nodes].T @ np.eye(len(trial.counts), dtype=np.float32)[seeds.labels]
    expected = sizes[:, None] * (found.sum(axis=0) + 1) / sizes.sum()
    log_ratios = np.log((found + _EXPECTED_SEEDS) / (expected + _EXPECTED_SEEDS))
    log_ratios -= sizes @ log_ratios / sizes.sum()
    return np.arcsinh(path.bag @ centred(log_ratios), order="F")


def _guesses_at_ends(path: Path, trial: Trial) -> np.ndarray:
    """The likely classes of the other nodes at each end. Each end has one vote, however large."""
    guess = first_guess(trial) if trial.inputs.features is None else joint_guess(trial)
    shares = guess.mean(axis=0) + np.float32(1e-9)
    votes = path.shared(guess - shares, 1 / (path.end_sizes + np.float32(_GUESSED_NODES)))
    votes /= np.sqrt(path.sizes + 1)[:, None] * np.sqrt(shares)
    return squashed(np.asfortranarray(votes), len(votes))


def _seeds_one_way(path: Path, trial: Trial) -> np.ndarray:
    """The seeds that are themselves the node's ends."""
    marks = path.bag @ trial.marks()
    return np.asfortranarray(3 * marks / (marks.sum(axis=1, keepdims=True) + 1))


def _activity(path: Path, trial: Trial) -> np.ndarray:
    """Linear discriminants of a node's degree in the relation and of its ends' degrees."""
    profile, precision = trial.inputs.graph.cached(("profile", path), partial(_profile, path))
    seeds, counts = trial.seeds, trial.counts
    sums = [np.bincount(seeds.labels, column[seeds.nodes], len(counts)) for column in profile]
    means = (np.array(sums) / (counts + 2)).T
    slopes = (means @ precision).astype(np.float32)
    return (slopes @ profile).T - 0.5 * (means * slopes).sum(axis=1).astype(np.float32)


def _profile(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Standardized rows, and their shrunk inverse covariance."""
    of_ends = path.mean(np.log1p(path.end_sizes)[:, None])[:, 0]
    profile = np.array([np.log1p(path.sizes), of_ends], np.float64)
    profile -= profile.mean(axis=1, keepdims=True)
    profile /= profile.std(axis=1, keepdims=True) + 1e-2
    covariance = profile @ profile.T / profile.shape[1] + 0.2 * np.eye(len(profile))
    return profile.astype(np.float32), np.linalg.inv(covariance)


def _mean_features(path: Path, inputs: Inputs) -> Basis:
    rows = inputs.other_features[path.end].embedding
    return inputs.cached(("mean features", path), lambda: Basis(path.mean(rows).astype("f4")))


def _features_of_ends(path: Path, trial: Trial) -> np.ndarray:
    return 3 * _mean_features(path, trial.inputs).fit_seeds(trial.seeds, _FEATURE_PENALTY)


def _telling_end(path: Path, trial: Trial, node: int, label: int, rival: int) -> dict[str, float]:
    """The features of the end that speaks most for `label`, each with its part in the margin."""
    features, basis = trial.inputs.other_features[path.end], _mean_features(path, trial.inputs)
    own, table = path.bag[[node]], _features_of_ends(path, trial)
    if not own.nnz:
        return {}
    some = slice(None, None, len(table) // _ROWS_FOR_SLOPES + 1)
    margins = table[some, label] - table[some, rival]
    slopes = np.linalg.lstsq(basis.rows[some], margins - margins.mean(), rcond=1e-4)[0]
    at_ends = features.embedding @ slopes / basis.scale
    best = int(np.argmax(own.data * at_ends[own.indices]))
    end, part = int(own.indices[best]), float(own.data[best] / own.data.sum())
    name = f"{path.end} {trial.inputs.graph.whole.of_kind(path.end).nodes[end]}"
    phrases = telling_columns(features, at_ends, end)
    return {f"it has {name}, whose {phrase}": part * value for phrase, value in phrases.items()}


def _family(
    name: str,
    sentence: str,
    table: Callable[[Path, Trial], np.ndarray],
    applies: Callable[[Path, Inputs], bool],
    share: Callable[[Path, list[Path], Inputs], float] = lambda _, paths, __: 1 / len(paths),
    phrases: Callable[..., dict[str, float]] | None = None,
    **fields: Any,
) -> Family:
    """A member for each path to which it applies. The sentence may use {ends} and {nodes}."""

    def members(inputs: Inputs) -> list[Evidence]:
        paths = [path for path in inputs.graph.paths if applies(path, inputs)]
        paths = sorted(paths, key=lambda path: -_strength(path, inputs))[:_MOST_PATHS]
        return [
            Evidence(
                f"{name}: {path.name}",
                sentence.format(ends=ends_in_words(path), nodes=plural(inputs.graph.kind)),
                partial(table, path),
                share(path, paths, inputs),
                phrases and partial(phrases, path),
            )
            for path in paths
        ]

    return Family(name, "relations", members, **fields)


def _by_strength(path: Path, paths: list[Path], inputs: Inputs) -> float:
    return _strength(path, inputs) / sum(_strength(other, inputs) for other in paths)


def _strength(path: Path, inputs: Inputs) -> float:
    return (inputs.strengths or {}).get(path.name, 0) + _WEAK_PATH


def _summary(inputs: Inputs, effects: Mapping[str, float]) -> dict[str, Any]:
    """Each path's and each relation's share of all that the links say."""
    from . import evidence_for

    paths, counted = inputs.graph.paths, Counter[str]()
    walked = shares_of_walks(inputs.walked)
    for family, member in evidence_for(inputs, has_holdout=True):
        effect: Any = max(effects.get(member.name, 0), 0)
        if family.source == "relations" and member.name != family.name:
            counted[member.name.removeprefix(f"{family.name}: ")] += effect
        elif family.source in ("links", "both", "relations"):
            counted.update({name: effect * share for name, share in walked.items()})
    total = sum(counted.values()) or 1
    relations = dict.fromkeys(inputs.graph.whole.relations, 0.0)
    for path in paths:
        for step in path.steps:
            relations[step.relation.name] += counted[path.name] / total / len(path.steps)
    return {
        "relations": _largest_first(relations),
        "paths": _largest_first({path.name: counted[path.name] / total for path in paths}),
    }


def _largest_first(shares: Mapping[str, float]) -> dict[str, float]:
    return {name: round(shares[name], 3) for name in sorted(shares, key=lambda n: -shares[n])}


def _has_bag(path: Path, _: Inputs) -> bool:
    return not path.is_direct


FAMILIES = [
    single(
        "merged",
        "the labelled nodes that a walk over all the relations meets first",
        "relations",
        _merged_harmonic,
        applies=lambda inputs: bool(inputs.graph.paths),
        default=(1.5, 0.7),
    ),
    _family(
        "shared_with_seeds",
        "the labelled {nodes} that share {ends}",
        _seeds_at_ends,
        _has_bag,
        _by_strength,
        default=(0.3, 0.8),
        summary=_summary,
    ),
    _family(
        "shared_with_others",
        "the likely classes of the {nodes} that share {ends}",
        _guesses_at_ends,
        _has_bag,
        _by_strength,
        default=(0.3, 0.5),
    ),
    _family(
        "one_way",
        "the labelled {nodes} among {ends}",
        _seeds_one_way,
        lambda path, _: path.returns and not path.is_direct,
        default=(0.05, 0.5),
        needs_holdout=True,
    ),
    _family(
        "activity",
        "the number of {ends}, and how widely they are shared",
        _activity,
        lambda path, _: len(path.steps) == 1 and not path.is_direct,
        lambda _, paths, __: len(paths) ** -0.25,
        default=(0.3, 0.25),
        needs_holdout=True,
    ),
    _family(
        "features_of_ends",
        "the features of {ends}",
        _features_of_ends,
        lambda path, inputs: path.end in inputs.other_features,
        phrases=_telling_end,
        summary=lambda inputs, _: {
            "other_features": {kind: dict(f.report) for kind, f in inputs.other_features.items()}
        },
        default=(0.5, 0.5),
    ),
]
