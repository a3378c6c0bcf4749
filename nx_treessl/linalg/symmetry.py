"""Whether a matrix equals its transpose, without building the transpose."""

from typing import NamedTuple

import numpy as np

from ..runtime.hashing import mix, pair_hash
from ..runtime.jit import compiled
from .csr import Csr


class Fingerprint(NamedTuple):
    """Sums of 64-bit hashes over the entries on each side of the diagonal."""

    pattern_above: int
    pattern_below: int
    values_above: int
    values_below: int
    loops: int
    loop_count: int

    @property
    def symmetric_pattern(self) -> bool:
        return self.pattern_above == self.pattern_below

    @property
    def symmetric(self) -> bool:
        return self.symmetric_pattern and self.values_above == self.values_below


def fingerprint(matrix: Csr) -> Fingerprint:
    """One pass over the entries; two different triangles collide with chance 2**-64."""
    bits = matrix.weights.view(np.uint64)
    parts = matrix.over_rows(lambda start, stop: _hash_rows(matrix, bits, start, stop))
    return Fingerprint(*(sum(sums) % 2**64 for sums in zip(*parts, strict=True)))


@compiled
def _hash_rows(matrix: Csr, bits: np.ndarray, start: int, stop: int) -> tuple[np.uint64, ...]:
    pattern_above = pattern_below = values_above = values_below = loops = count = np.uint64(0)
    for row in range(start, stop):
        for entry in range(matrix.indptr[row], matrix.indptr[row + 1]):
            column = matrix.indices[np.uint64(entry)]
            pattern = pair_hash(row, column, 1)
            value = mix(pattern ^ bits[np.uint64(entry)]) if len(bits) else pattern
            if column > row:
                pattern_above += pattern
                values_above += value
            elif column < row:
                pattern_below += pattern
                values_below += value
            else:
                loops += value
                count += np.uint64(1)
    return pattern_above, pattern_below, values_above, values_below, loops, count
