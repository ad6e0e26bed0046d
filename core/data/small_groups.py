"""Which groups are too small to be shown in a record."""

from collections.abc import Sequence

import numpy as np

from cutline.core.arrays import Floats

SMALLEST = 10
POOLED = "(pooled groups)"


def too_small(sizes: Floats, names: Sequence[str]) -> list[int]:
    """The places of the groups to pool.

    The pool can be had by subtraction, so it too must hold ten people, from two groups or more.
    The next smallest groups join it until it does.
    """
    ascending = sorted(np.flatnonzero(sizes).tolist(), key=lambda at: (sizes[at], names[at]))
    hidden = [at for at in ascending if sizes[at] < SMALLEST]
    for at in ascending[len(hidden) :] if hidden else ():
        if len(hidden) < 2 or sizes[hidden].sum() < SMALLEST:
            hidden.append(at)
    return hidden
