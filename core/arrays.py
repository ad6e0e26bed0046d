"""Names for the NumPy types that the core passes around, and two plain functions of them."""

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


def as_decimals(values: Floats) -> Floats:
    """As float64. A float32 goes by way of text, so that its 0.7 is 0.7 and not 0.699999988."""
    if values.dtype != np.float32:
        return values
    distinct, places = np.unique(values, return_inverse=True)
    return distinct.astype(str).astype(np.float64)[places]
