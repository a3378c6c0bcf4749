"""Randomness that hangs on the nodes' names.

A number drawn for a node depends on its name and the seed alone. So it stays the same when the
nodes come in another order, or when others are added.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import repeat
from numbers import Number
from zlib import crc32

import numpy as np

from .graph import PreparedGraph

_GOLDEN = 0x9E3779B97F4A7C15


def node_keys(graph: PreparedGraph) -> np.ndarray:
    """64 bits for each node, from its name as text: a file's "7" has the key of 7."""

    def compute() -> np.ndarray:
        texts = map(str.encode, _texts(graph.nodes), repeat("utf-8"), repeat("surrogatepass"))
        return _mixed(np.fromiter(map(crc32, texts), np.uint64, len(graph)))

    return graph.cached("keys", compute)


def uniforms(keys: np.ndarray, seed: int, stream: int = 0) -> np.ndarray:
    """A number in (0, 1) for each key. Each `seed` and `stream` gives independent ones."""
    salt = np.random.SeedSequence([seed, stream]).generate_state(1, np.uint64)
    return ((_mixed(keys.astype(np.uint64) ^ salt) >> np.uint64(12)) + 0.5) * 2.0**-52


def lowest(keys: np.ndarray, count: int, seed: int, stream: int = 0) -> np.ndarray:
    """The positions of a random sample of at most `count` of the `keys`, in random order."""
    turns = uniforms(keys, seed, stream)
    drawn = np.argpartition(turns, count)[:count] if count < len(keys) else np.arange(len(keys))
    return drawn[np.argsort(turns[drawn], kind="stable")]


def signs(keys: np.ndarray, count: int) -> np.ndarray:
    """A row of `count` random ±1 for each key, in single precision."""
    words = _mixed(keys[:, None] + np.arange(-(-count // 64), dtype=np.uint64))
    bits = np.unpackbits(words.astype("<u8").view(np.uint8), axis=1, count=count)
    return 2 * bits.astype(np.float32) - 1


def _mixed(values: np.ndarray) -> np.ndarray:
    """One step of SplitMix64 from each value."""
    bits = values + np.uint64(_GOLDEN)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def _texts(names: Sequence[Hashable]) -> Iterable[str]:
    types = {int} if isinstance(names, range) else set(map(type, names))
    if all(issubclass(kind, str | Number) for kind in types):
        return map(str, names)
    return map(_text, names, range(len(names)))


def _text(name: Hashable, position: int) -> str:
    """Text that is the same in every process, which a set's or a bare object's own is not."""
    if isinstance(name, str | int):
        return str(name)
    if isinstance(name, tuple | frozenset):
        parts = list(map(_text, name, repeat(position)))
        return "\x1f".join(parts if isinstance(name, tuple) else sorted(parts))
    text = str(name)
    return f"\x1e{position}" if " at 0x" in text else text
