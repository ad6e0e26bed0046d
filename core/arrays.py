"""Names for the NumPy types that the core passes around, and a count of different codes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Booleans = NDArray[np.bool_]
Numbers = Any
"""A float, or an array with one for each replicate or cut-off. Formulas serve both alike."""


def count_different(codes: Integers) -> int:
    """Of codes that count from 0."""
    seen = np.zeros(int(codes.max(initial=0)) + 1, bool)
    seen[codes] = True
    return int(np.count_nonzero(seen))
