"""Hashes and random numbers for kernels, from the SplitMix64 generator."""

from typing import Any

import numpy as np

from .jit import inlined


@inlined
def mix(value: Any) -> Any:
    """Scramble 64 bits, one to one."""
    bits = np.uint64(value)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def pair_hash(u: int, v: int, salt: Any) -> Any:
    """A hash of two nodes that ignores their order."""
    low, high = (u, v) if u < v else (v, u)
    return mix((np.uint64(low) << np.uint64(32) | np.uint64(high)) ^ mix(salt))


def new_stream(rng: np.random.Generator) -> np.ndarray:
    """The state that `uniform` and `below` advance."""
    return rng.integers(2**64, size=1, dtype=np.uint64)


@inlined
def uniform(stream: np.ndarray) -> float:
    """A float in [0, 1)."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    return np.int64(mix(stream[0]) >> np.uint64(11)) * 2.0**-53


@inlined
def below(stream: np.ndarray, count: int) -> int:
    """An integer in [0, count)."""
    return int(uniform(stream) * count)
