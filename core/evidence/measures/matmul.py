"""Matrix products without BLAS.

Ours are too small to gain from its threads, which spin for a long while after each call and take
the core that the window or the next batch of replicates needs.
"""

import numpy as np

from cutline.core.arrays import Floats, Numbers


def dot(left: Floats, right: Floats) -> Numbers:
    """Along the last axis, for one table or each of many."""
    return np.einsum("...k,...k->...", left, right)


def times(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix`. It is quickest where the matrix's long side is contiguous."""
    product: Floats = np.einsum("...k,kj->...j", rows, matrix)
    return product
