"""Checks on the options that several functions share."""

import math
import random
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import networkx as nx
import numpy as np

from .errors import InputError

RandomSeed = int | random.Random | np.random.RandomState | np.random.Generator | None


def resolve_seed(seed: RandomSeed) -> int:
    """One number that fixes all of a call's randomness, by NetworkX's convention."""
    if isinstance(seed, Integral):
        return int(seed) % 2**64
    try:
        source = seed if isinstance(seed, random.Random) else nx.utils.create_random_state(seed)
    except ValueError:
        raise InputError(f"seed must be None, an integer or a random state, not {seed!r}") from None
    return int(source.random() * 2**53)


def check_choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def check_integer(name: str, value: Any, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}")
    return int(value)


def check_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a float strictly between the limits."""
    if not isinstance(value, Real) or not low < float(value) < high:
        limits = [
            f" {word} {x:g}" for word, x in (("above", low), ("below", high)) if abs(x) < math.inf
        ]
        raise InputError(f"{name} must be a finite number{' and'.join(limits)}, not {value!r}")
    return float(value)
