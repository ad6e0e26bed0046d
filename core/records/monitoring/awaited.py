"""The change point after which outcomes are still on their way."""

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.data.estimate import Estimate, wilson

ENOUGH_KNOWN = 0.9
"""Outcomes are judged once this share of them is known, relative to the share in the record."""


def last_settled(known: Floats, sizes: Floats, usual: float) -> int | None:
    """The period after which clearly fewer outcomes are known, up to the end. None if there is
    none, or if no outcome is known after it. `usual` is the share known in the record."""
    known, sizes = np.cumsum(known), np.cumsum(sizes)
    settled = np.nanmax([wilson(*each, 0.95).low for each in zip(known, sizes, strict=True)])
    surplus, end = known - ENOUGH_KNOWN * min(settled, usual) * sizes, len(known) - 1

    def share(after: int, until: int) -> Estimate:
        return wilson(known[until] - known[after], sizes[until] - sizes[after], 0.95)

    last = int(np.argmax(surplus))
    for gap_end in range(last + 1, end):
        # A gap in the past, as from a lost extract, is followed by enough outcomes again.
        peak = gap_end + int(np.argmax(surplus[gap_end:]))
        if last < gap_end and share(gap_end, peak).low > share(last, gap_end).high:
            last = peak
    return last if known[end] > known[last] and share(last, end).high < settled else None
