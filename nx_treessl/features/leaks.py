"""Columns that give the answer away."""

import warnings
from collections.abc import Hashable

import numpy as np
import pandas as pd

from ..labels import Seeds

_LEAST_REPEATS = 8  # with fewer labels to spare, a column may match the classes by chance
_ALMOST_EMPTY = 0.05


def repeating_columns(table: pd.DataFrame, seeds: Seeds) -> list[Hashable]:
    """The columns with one value for each class at the seeds, and another for each other class."""
    classes = [str(label).strip().lower() for label in seeds.classes]
    enough = len(seeds.nodes) - len(classes) >= _LEAST_REPEATS
    _, firsts = np.unique(seeds.labels, return_index=True)
    at_seeds = table.iloc[seeds.nodes]
    found = []
    for name, cells in at_seeds.items():
        values = np.array([str(cell).strip().lower() for cell in cells.iloc[firsts].tolist()])
        are_the_names = values.tolist() == classes and not all(map(str.isdecimal, classes))
        if cells.hasnans or len(set(values)) < len(classes) or not (enough or are_the_names):
            continue
        if (cells.map(lambda cell: str(cell).strip().lower()) == values[seeds.labels]).all():
            found.append(name)
    return found


def check_for_leaks(table: pd.DataFrame, seeds: Seeds) -> list[Hashable]:
    """Warn of the `repeating_columns` that will be used, and return those that must not be."""
    copies = []
    for name in repeating_columns(table, seeds):
        elsewhere = np.delete(table[name].notna().to_numpy(), seeds.nodes)
        if len(elsewhere) and elsewhere.mean() < _ALMOST_EMPTY:
            copies.append(name)
        else:
            warnings.warn(
                f"the column {name!r} repeats the labels, so the other nodes will mostly get the "
                "class that it gives them; leave it out if it is the answer that you are testing",
                stacklevel=5,
            )
    return copies
