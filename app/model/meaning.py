"""Columns of sentences, and their meanings as vectors."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

import nx_treessl as ts

from .memo import Memo

_SAMPLED, _TEXT_WORDS = 200, 4  # a column is of texts if so many cells average so many words

_vectors = Memo(4)  # ticking another column must not embed the same texts again


def text_columns(columns: Mapping[str, Sequence[Any]]) -> list[str]:
    """The columns of sentences, the longest first."""
    words = {}
    for title, values in columns.items():
        cells = list(islice((cell for cell in values if pd.isna(cell) is not True), _SAMPLED))
        if cells and all(isinstance(cell, str) for cell in cells):
            words[title] = np.mean([_word_count(cell) for cell in cells])
    return sorted((k for k in words if words[k] >= _TEXT_WORDS), key=lambda k: -words[k])


def table_of(graph: ts.PreparedGraph, columns: Sequence[str]) -> pd.DataFrame:
    index = pd.Index(list(graph.nodes), object, tupleize_cols=False)
    return pd.DataFrame({column: list(graph.attributes[column]) for column in columns}, index)


def with_meanings(table: pd.DataFrame) -> pd.DataFrame:
    """A copy with a vector in the place of each text. The first use downloads the model."""
    table = table.copy()
    for title in text_columns({title: table[title] for title in table.columns}):
        table[title] = _embedded(tuple(k if isinstance(k, str) else "" for k in table[title]))
    return table


def _embedded(texts: tuple[str, ...]) -> list[np.ndarray]:
    return list(_vectors.get(texts, lambda: ts.embed_text(texts)))


def _word_count(text: str) -> float:
    """Some scripts have no spaces; there a word is about two letters."""
    return len(text.split()) + sum(letter >= "\u3000" for letter in text[:100]) / 2
