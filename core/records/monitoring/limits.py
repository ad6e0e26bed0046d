"""Prediction limits for a period's value if nothing has changed since the record.

Sizes are rows divided by their design effect. `tail` is the chance beyond each limit.
"""

import math

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.data.estimate import Estimate, z_score

Limits = tuple[float, float]
NONE = (math.nan, math.nan)


def effective_size(share: Estimate) -> float:
    """The number of people for whom Wilson's 95% interval would reach as far as this one does."""
    ends = [x for x in (share.low, share.high) if 0 < x < 1 and abs(x - share.value) > 1e-12]
    return min(
        (z_score(0.95) ** 2 * x * (1 - x) / (x - share.value) ** 2 for x in ends), default=math.nan
    )


def of_share(share: float, recorded_size: float, size: float, tail: float) -> Limits:
    """By the beta-binomial distribution, from Jeffreys' prior."""
    from scipy.special import betaln

    if not (size > 0 and recorded_size > 0 and 0 <= share <= 1):
        return NONE
    # Rounded down, the size errs towards wider limits.
    trials = max(math.floor(size + 1e-9), 1)
    a, b = share * recorded_size + 0.5, (1 - share) * recorded_size + 0.5
    k = np.arange(trials + 1)
    chances = np.exp(betaln(k + a, trials - k + b) - betaln(a, b) - betaln(k + 1, trials - k + 1))
    below, above = (np.cumsum(each) / chances.sum() for each in (chances, chances[::-1]))
    low, high = int(below.searchsorted(tail)), trials - int(above.searchsorted(tail))
    # Half a count further out, so that no possible value lies on a limit.
    return max((low - 0.5) / trials, 0.0), min((high + 0.5) / trials, 1.0)


def of_mean(
    values: Floats, chances: Floats, recorded: Estimate, size: float, tail: float
) -> Limits:
    """For the mean of a value that each cell's people share, such as net benefit.

    Each limit is the wider of the normal one and that by the Cornish-Fisher expansion.
    """
    if not (size > 0 and recorded.has_interval and np.isfinite(chances).all()):
        return NONE
    gaps = values - chances @ values
    variance, third = (float(chances @ gaps**power) for power in (2, 3))
    own = (max(recorded.high - recorded.value, recorded.value - recorded.low) / z_score(0.95)) ** 2
    spread, z = variance / size + own, z_score(1 - 2 * tail)
    if not spread > 0:
        return NONE
    lean = third / size**2 / spread * (z * z - 1) / 6
    reach = (
        z * math.sqrt(spread) + float(np.abs(values).min(where=values != 0, initial=1)) / size / 2
    )
    low, high = recorded.value - reach + min(lean, 0), recorded.value + reach + max(lean, 0)
    return low, high
