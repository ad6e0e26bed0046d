"""A test and an interval from counts alone. They use no random numbers."""

import math
from collections.abc import Sequence

import numpy as np

from cutline.core.data.estimate import Estimate, z_score

SMALL_COUNT = 10


def fisher_p(found: int, missed: int, others_found: int, others_missed: int) -> float:
    """The one-sided p of Fisher's exact test that the first share found is the lower.

    `scipy.stats` has it, but takes a second to import and too long for each frame of a drag.
    """
    from scipy.special import betaln

    def log_ways(one: int, other: int) -> float:
        return float(-math.log1p(one + other) - betaln(one + 1, other + 1))

    observed = (
        log_ways(found, missed)
        + log_ways(others_found, others_missed)
        - log_ways(found + others_found, missed + others_missed)
    )
    # The hypergeometric tail is negligible beyond ten standard deviations.
    fewer = np.arange(min(found, others_missed, 100 + 10 * math.isqrt(found), 10**6), dtype=float)
    ratios = (found - fewer) / (missed + 1 + fewer) * (others_missed - fewer)
    ratios /= others_found + 1 + fewer
    tail = math.exp(observed) + np.exp(observed + np.cumsum(np.log(ratios))).sum()
    return min(float(tail), 1.0)


def poisson_limits(count: float, z: float) -> tuple[float, float]:
    """The score interval for the mean behind a count.

    Its lower limit is too high for a small count, so Jeffreys' stands in, by Wilson and Hilferty's
    approximation.
    """
    centre, half = count + z * z / 2, z * math.sqrt(count + z * z / 4)
    shape = count + 0.5
    jeffreys = shape * max(1 - 1 / (9 * shape) - z / (3 * math.sqrt(shape)), 0) ** 3
    return min(centre - half, jeffreys) if count < SMALL_COUNT else centre - half, centre + half


def mean_of_cells(
    values: Sequence[float], counts: Sequence[float], weights: Sequence[float], confidence: float
) -> Estimate:
    """The mean of a value that each cell's people share, each standing for `weights` people.

    The interval is by the method of variance estimates recovery (MOVER): each count's Poisson score
    limits are weighted by its influence on the mean, and added in squares. So an empty cell does
    not pass for certainty, and with large counts it is the delta method's interval.
    """
    cells, z = list(zip(values, counts, weights, strict=True)), z_score(confidence)
    total = sum(count * weight for _, count, weight in cells)
    mean = sum(value * count * weight for value, count, weight in cells) / total
    down = up = 0.0
    for value, count, weight in cells:
        influence = (value - mean) * weight / total
        low, high = sorted(influence * (each - count) for each in poisson_limits(count, z))
        down, up = math.hypot(down, low), math.hypot(up, high)
    return Estimate(mean, max(mean - down, min(values)), min(mean + up, max(values)))
