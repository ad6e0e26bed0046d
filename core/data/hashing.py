"""A fast hash of each row's values. Stored fingerprints depend on it, so it must never change."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]


def mix(state: Hashes) -> Hashes:
    """The finaliser of SplitMix64 (Steele, Lea and Flood 2014), in place."""
    state += np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state ^= state >> np.uint64(shift)
        state *= np.uint64(factor)
    state ^= state >> np.uint64(31)
    return state


def hash_rows(columns: Iterable[NDArray[Any]]) -> Hashes:
    """Numbers count at single precision, which every file format keeps."""
    state: Hashes | None = None
    for column in columns:
        if column.dtype != np.uint64:
            with np.errstate(over="ignore"):
                # Adding zero makes -0.0 and 0.0 one value.
                column = (column.astype(np.float32) + np.float32(0)).view(np.uint32)
        state = mix(column.astype(np.uint64) if state is None else state ^ column)
    assert state is not None
    return state
