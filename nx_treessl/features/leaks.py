"""Columns, and another model's probabilities, that give the answer away.

A copy of the labels looks perfect on hidden labels and says nothing of the other nodes. Its values
alone do not show it, since labels get added and corrected. What does is where it is filled: a gap
or a filler stands at the unlabelled nodes far more often than at the labelled ones.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc
import scipy.sparse as sp

from ..tables.arrow import from_text
from ..tables.formats.arrays import as_floats, is_list
from .encoded import Features
from .matrices import NARROW, WIDE, canonical, dense, sampled

_COMMONEST = 64  # values of each column, among which any filler is
_MOST_FILLERS = 3  # spellings in one column, beside the gap
_BY_CHANCE = 0.01
_CONFINED, _WHOLLY_CONFINED = 0.8, 0.95  # the share of the filled cells at labelled nodes
_SHARE_OF_FILLER, _SHARE_OF_GAPS = 0.5, 0.25  # of the unlabelled nodes, at least
_SHARE_OF_LABELS = 0.02  # a word at fewer of them is no class's flag, and misleads little
_SAMPLED_ROWS = 2000
_AGREEING = 0.75  # of the labels, which leaves room for corrections
_IN_STEP = 0.99  # the rank correlation of a copy that was rounded or rescaled
_LEAST_REPEATS = 8  # with fewer labels to spare, a column may match the classes by chance
_SURER = 0.7  # how often a fitted node is surer than an unseen one
_LOW_RANK = 0.3
_STANDARD_ERRORS = 3
_SIDES: tuple[Any, ...] = ("left", "right")


class _Suspect(NamedTuple):
    name: Hashable
    values: np.ndarray  # a number for each node's cell; NaN for a gap
    groups: np.ndarray  # for each node: 0 a gap, 1 a rare value, else one of the commonest
    sizes: np.ndarray  # of the groups


class _Bag(NamedTuple):
    """Sparse columns, too many to prepare each."""

    names: Sequence[Hashable]
    rows: sp.csr_array
    n_filled: np.ndarray  # in each column

    def confined_to(self, nodes: np.ndarray) -> list[_Suspect]:
        """The columns that are filled at many of these nodes, and hardly anywhere else."""
        own = np.bincount(self.rows[nodes].indices, minlength=len(self.names))
        at = np.flatnonzero(own >= max(_LEAST_REPEATS, _SHARE_OF_LABELS * len(nodes)))
        sizes = len(nodes), self.rows.shape[0] - len(nodes)
        at = at[_confinement((own[at], self.n_filled[at] - own[at]), sizes) >= _WHOLLY_CONFINED]
        return [_suspect(self.names[c], dense(self.rows[:, [c]]).ravel()) for c in at.tolist()]


def _bag(features: Features) -> _Bag | None:
    numbers = features.values[None]
    if not sp.issparse(numbers) or numbers.shape[1] < NARROW:
        return None
    rows = canonical(numbers)
    return _Bag(features.encoder.numeric, rows, np.bincount(rows.indices, minlength=rows.shape[1]))


class Suspects:
    """A table's columns, prepared once, so that a check costs only as much as the labels."""

    def __init__(self, features: Features) -> None:
        self._suspects = [_suspect(name, values) for name, values in _columns(features)]
        self._n = len(features.source)
        self._bag = _bag(features)
        # A node that the table leaves out has a gap in every column, which says nothing of any.
        if features.join is not None:
            self._is_listed = features.join.rows >= 0
        else:
            self._is_listed = features.has_row | (len(features.source.columns) == 1)
        self._n_listed = int(np.count_nonzero(self._is_listed))

    def leaks(self, nodes: np.ndarray, known: Any, numeric: bool) -> tuple[Hashable, ...]:
        """The columns that hold what is `known` at `nodes`, and a gap or a filler elsewhere."""
        if not 0 < len(nodes) < self._n:
            return ()
        known = None if known is None else np.asarray(known)
        suspects = self._suspects + (self._bag.confined_to(nodes) if self._bag else [])
        return tuple(s.name for s in suspects if self._is_leak(s, nodes, known, numeric))

    def perfect(self, nodes: np.ndarray, known: Any, numeric: bool) -> list[Hashable]:
        """The columns with a value of their own for each class, or in step with the numbers."""
        known, found = np.asarray(known), []
        n_classes = 2 if numeric else len(np.unique(known))
        for suspect in self._suspects if 1 < n_classes <= len(nodes) - _LEAST_REPEATS else ():
            if np.isnan(cells := suspect.values[nodes]).any():
                continue
            if numeric:
                is_perfect = _rank_correlation(cells, known) > 1 - 1e-6
            else:
                is_perfect = len(np.unique(cells)) == n_classes and not _errors(cells, known)[0]
            found += [suspect.name] * is_perfect
        return found

    def _is_leak(self, suspect: _Suspect, nodes: np.ndarray, known: Any, numeric: bool) -> bool:
        groups = suspect.groups[nodes]
        labelled = np.bincount(groups, minlength=len(suspect.sizes))
        others = suspect.sizes - labelled
        everywhere = len(nodes), self._n - len(nodes)
        n_listed = int(np.count_nonzero(self._is_listed[nodes]))
        listed = n_listed, self._n_listed - n_listed
        for is_filler in _fillers(others):
            filled = int(labelled[~is_filler].sum()), int(others[~is_filler].sum())
            if not self._is_uneven(filled, everywhere):
                continue
            is_filled, is_uneven = ~is_filler[groups], self._is_uneven(filled, listed)
            confined, cells = _confinement(filled, everywhere), suspect.values[nodes[is_filled]]
            # Filled for most labels and nothing else: whatever it holds, it can only mislead.
            if is_uneven and confined >= _WHOLLY_CONFINED and 2 * filled[0] >= len(nodes):
                return True
            if confined >= _CONFINED:
                if known is None or _agree(cells, known[is_filled], numeric):
                    return True
            elif is_uneven and known is not None:
                # It may hold more labels than were given. A filler then fills much of the rest.
                least = _SHARE_OF_FILLER if is_filler[1:].any() else _SHARE_OF_GAPS
                is_filler_rare = filled[1] > (1 - least) * listed[1]
                at_fillers = known[~is_filled & (groups > 0)]
                if is_filler_rare or (not numeric and _is_own_class(at_fillers, known[is_filled])):
                    continue
                if _agree(cells, known[is_filled], numeric, beyond_guessing=True):
                    return True
        return False

    def _is_uneven(self, filled: tuple[int, int], sizes: tuple[int, int]) -> bool:
        """Whether the labelled nodes are filled more often than the others, beyond chance."""
        if filled[0] * sizes[1] <= filled[1] * sizes[0]:
            return False
        chance = sum(map(_log_choose, sizes, filled)) - _log_choose(sum(sizes), sum(filled))
        n_tested = len(self._suspects) + (len(self._bag.names) if self._bag else 0)
        is_plain = not filled[1] and 2 * filled[0] >= sizes[0]
        return chance < math.log(_BY_CHANCE / (1 if is_plain else 10 * n_tested))


def _columns(features: Features) -> Iterator[tuple[Hashable, np.ndarray]]:
    """Each column in use that could hold labels, as a number for each cell."""
    encoder, numbers = features.encoder, features.values[None]
    for part in encoder.parts:
        cells = features.values[part.name]
        if part.columns is None:
            cells = pc.binary_join(cells, _separator(cells)) if is_list(cells) else cells
            yield part.name, as_floats(pc.dictionary_encode(cells).indices)
        elif part.name is None and part.block.used_as != "gap":
            for at in _with_fillers(numbers, part.columns).tolist():
                yield encoder.numeric[at], dense(numbers[:, [at]]).ravel().astype(float)


def _separator(lists: Any) -> Any:
    return from_text(";").cast(lists.type.value_type)


def _with_fillers(numbers: Any, columns: np.ndarray) -> np.ndarray:
    """Of many columns, the few that have a gap or repeat a value; failing that, those with gaps."""
    if len(columns) < WIDE:
        return columns
    if sp.issparse(numbers):
        return columns[: len(columns) * (len(columns) < NARROW)]
    sample = np.sort(sampled(numbers, _SAMPLED_ROWS)[:, columns], axis=0).astype(float)
    have_gaps = np.isnan(sample[-1])
    have_repeats = (sample[1:] == sample[:-1]).mean(axis=0) > _SHARE_OF_GAPS
    few = have_gaps | have_repeats if np.sum(have_gaps | have_repeats) < NARROW else have_gaps
    return columns[few & (few.sum() < NARROW)]


def _suspect(name: Hashable, values: np.ndarray) -> _Suspect:
    distinct, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:_COMMONEST]
    commonest = commonest[counts[commonest] > 1]
    group = np.ones(len(distinct), np.int8)
    group[commonest] = 2 + np.arange(len(commonest))
    group[np.isnan(distinct)] = 0
    return _Suspect(name, values, group[places], np.bincount(group[places], minlength=2))


def _fillers(others: np.ndarray) -> Iterator[np.ndarray]:
    """The gap, and then with it each of the values that are commonest at the unlabelled nodes."""
    is_filler = np.arange(len(others)) == 0
    yield is_filler
    for group in 2 + np.argsort(-others[2:], kind="stable")[:_MOST_FILLERS]:
        if others[group] < 0.1 * others.sum():
            return
        is_filler = is_filler | (np.arange(len(others)) == group)
        yield is_filler


def _confinement(filled: tuple[Any, Any], sizes: tuple[int, int]) -> Any:
    """The share of filled cells at labelled nodes. Where most are labelled, each counts as less."""
    own = filled[0] * min(sizes[1] / sizes[0], 1)
    return own / (own + filled[1])


def _is_own_class(at_fillers: np.ndarray, elsewhere: np.ndarray) -> bool:
    """Whether what seemed a filler is the value of a class that no other value stands for."""
    return bool(2 * np.isin(at_fillers, elsewhere).sum() < len(at_fillers))


def _agree(
    cells: np.ndarray, known: np.ndarray, numeric: bool, beyond_guessing: bool = False
) -> bool:
    if numeric:
        are_in_step = len(cells) > _LEAST_REPEATS and _rank_correlation(cells, known) > _IN_STEP
        return bool(are_in_step or np.isclose(cells, known, rtol=1e-4).mean() >= _AGREEING)
    errors, repeats = _errors(cells, known)
    if 2 * repeats < len(cells):
        return False
    if beyond_guessing:
        repeats = min(repeats, len(known) - np.unique(known, return_counts=True)[1].max())
    return bool(repeats > 2 * beyond_guessing and errors <= (1 - _AGREEING) * repeats)


def _errors(cells: np.ndarray, classes: np.ndarray) -> tuple[int, int]:
    """How many labels differ from the commonest one of their value, and how many could."""
    distinct, places = np.unique(cells, return_inverse=True)
    pairs, counts = np.unique(classes.astype(np.int64) * len(distinct) + places, return_counts=True)
    most = np.zeros(len(distinct), np.int64)
    np.maximum.at(most, pairs % len(distinct), counts)
    return len(cells) - int(most.sum()), len(cells) - len(distinct)


def _ranks(values: np.ndarray) -> np.ndarray:
    """From 0, and the mean of their ranks for ties."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts + 1) / 2)[places]


def _rank_correlation(first: np.ndarray, second: np.ndarray) -> float:
    x, y = (_ranks(values) - (len(values) - 1) / 2 for values in (first, second))
    return float(abs(x @ y) / (math.sqrt((x @ x) * (y @ y)) or 1))


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def was_fitted_to(probabilities: np.ndarray, nodes: np.ndarray, labels: np.ndarray) -> bool:
    """Whether another model was trained on these labels, going by its nodes × classes.

    Each labelled node is ranked, by the probability of its class, among the other nodes that are
    given that class. Unseen nodes rank evenly, at best. Fitted ones rank high, or if the model is
    sure of everything, at least never low. Rows of NaN are unknown.
    """
    has_row = ~np.isnan(probabilities).any(axis=1)
    given = np.where(has_row, np.nan_to_num(probabilities).argmax(axis=1), -1)
    given[nodes] = -1
    spans, effective = [], 0.0
    for label in np.unique(labels):
        own = probabilities[nodes[(labels == label) & has_row[nodes]], label]
        # Fitted to few labels, a model may give some class to no other node at all.
        others = np.sort(probabilities[given == label if label in given else given >= 0, label])
        if len(own) and len(others):
            spans.append([np.searchsorted(others, own, side) / len(others) for side in _SIDES])
            effective += len(own) * len(others) / (len(own) + len(others))
    if not spans:
        return False
    low, high = np.hstack(spans)
    rank = np.mean(low + high) / 2
    doubtful = np.mean(((_LOW_RANK - low) / np.maximum(high - low, 1e-9)).clip(0, 1))
    error = _STANDARD_ERRORS / math.sqrt(effective)
    rank_high = rank > max(_SURER, 0.5 + error / math.sqrt(12))
    never_low = doubtful < min(
        _LOW_RANK / 3, _LOW_RANK - error * math.sqrt(_LOW_RANK * (1 - _LOW_RANK))
    )
    return bool(rank_high or never_low)
