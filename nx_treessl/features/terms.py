"""Categories, tags and words as blocks, with a column for each that more than one row has."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow.compute as pc
import scipy.sparse as sp

from ..tables.arrow import from_texts, to_numpy
from ..tables.formats.arrays import as_floats
from ..tables.formats.lists import lengths
from .numeric import Counts

_MOST_TERMS = 30_000
_SHORT_TEXT = 60  # characters; in names, parts of words tell more than whole words do
# Emoji, and the letters of scripts that are written without spaces, are a term each.
_OWN_TERM = (
    r"([\p{Han}\p{Hiragana}\p{Katakana}\p{So}]|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\pM*)\x{fe0f}?"
)
_BETWEEN_WORDS = r"[^\pL\pM\pN\p{So}]+"  # a vowel in Indic scripts is a mark


@dataclass(frozen=True, eq=False)
class Categories:
    """A column of 0s and 1s for each value. A gap, or a value not seen before, is none of them."""

    used_as: ClassVar[str] = "category"

    vocabulary: tuple[str, ...]  # sorted
    counts: np.ndarray

    @classmethod
    def fit(cls, values: Any) -> Self:
        found = pc.value_counts(values.drop_null())
        pairs = zip(found.field(0).to_pylist(), found.field(1).to_pylist(), strict=True)
        shared = sorted(pair for pair in pairs if pair[1] > 1)
        return cls(tuple(value for value, _ in shared), np.array([count for _, count in shared]))

    def codes(self, values: Any) -> np.ndarray:
        """Each value's place in the vocabulary, or NaN."""
        return as_floats(pc.index_in(values, from_texts(self.vocabulary)))

    def transform(self, values: Any) -> sp.csr_array:
        codes = self.codes(values)
        is_known = ~np.isnan(codes)
        return _tally(is_known, codes[is_known], len(self.vocabulary))


@dataclass(frozen=True, eq=False)
class Terms:
    """The words of texts, or the items of lists, by TF-IDF."""

    used_as: str  # "text" or "list"
    has_parts: bool  # whether the first and last letters of words are terms too
    vocabulary: tuple[str, ...]  # sorted
    weighting: Counts

    @classmethod
    def fit_transform(cls, values: Any, used_as: str) -> tuple[Self, sp.csr_array]:
        has_parts = used_as == "text" and pc.mean(pc.utf8_length(values)).as_py() <= _SHORT_TEXT
        counts, terms = _count_terms(values, used_as, has_parts)
        rows_with = np.bincount(counts.indices, minlength=len(terms))
        shared = sorted(np.flatnonzero(rows_with > 1).tolist(), key=terms.__getitem__)
        commonest = np.sort(np.argsort(-rows_with[shared], kind="stable")[:_MOST_TERMS])
        kept = np.array(shared, int)[commonest]
        counts = counts[:, kept].sorted_indices()
        fitted = cls(used_as, has_parts, tuple(terms[at] for at in kept), Counts.fit(counts))
        return fitted, fitted.weighting.transform(counts)

    def transform(self, values: Any) -> sp.csr_array:
        counts, terms = _count_terms(values, self.used_as, self.has_parts)
        places = as_floats(pc.index_in(from_texts(terms), from_texts(self.vocabulary)))
        is_known = ~np.isnan(places)
        known = _tally(is_known, places[is_known], len(self.vocabulary))
        return self.weighting.transform(counts @ known)


def _count_terms(values: Any, used_as: str, has_parts: bool) -> tuple[sp.csr_array, list[str]]:
    """Rows × all the terms that they have, and those terms."""
    if used_as == "text":
        spaced = pc.replace_substring_regex(values, _OWN_TERM, r" \1 ")
        values = pc.utf8_split_whitespace(pc.replace_substring_regex(spaced, _BETWEEN_WORDS, " "))
    coded = pc.dictionary_encode(values.flatten())
    words = coded.dictionary.to_pylist()
    counts = _tally(lengths(values), to_numpy(coded.indices), len(words))
    places: dict[str, int] = {}
    terms = [_with_parts(word) if has_parts else [word] if word else [] for word in words]
    columns = [places.setdefault(term, len(places)) for own in terms for term in own]
    return counts @ _tally(list(map(len, terms)), columns, len(places)), list(places)


def _with_parts(word: str) -> list[str]:
    """A word, and its first and last letters, such as "embas-" and "-ville"."""
    starts = [f"{word[:size]}-" for size in (3, 5) if len(word) >= size]
    ends = [f"-{word[-size:]}" for size in (2, 4) if len(word) > size]
    return [word, *starts, *ends] if word else []


def _tally(sizes: Any, columns: Any, width: int) -> sp.csr_array:
    """A 1 at each of `columns`, of which each row has the next `sizes`."""
    index = sp.get_index_dtype(maxval=len(columns))
    starts = np.append(0, np.cumsum(sizes)).astype(index)
    cells = np.ones(len(columns), np.float32), np.array(columns, index), starts
    return sp.csr_array(cells, (len(sizes), width))
