"""Random-effects meta-analysis, as R's metafor does it with REML and the Hartung-Knapp interval."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.arrays import Floats

GRID = np.linspace(0, 1, 33)
ZOOMS = 5


@dataclass(frozen=True)
class RandomEffects:
    studies: int
    mean: float = math.nan
    error: float = math.nan
    """The Hartung-Knapp standard error of the mean, untruncated."""
    tau: float = math.nan
    """The standard deviation of the true values between studies."""
    wald_error: float = math.nan
    """The standard error of the mean that the studies' own variances and τ imply."""

    def truncated(self) -> "RandomEffects":
        """The modified Hartung-Knapp method, whose standard error is never below Wald's."""
        return replace(self, error=max(self.error, self.wald_error))

    def is_too_narrow(self, confidence: float) -> bool:
        """Whether the range for a new study is narrower than Wald's interval for the mean alone.

        That happens when the studies agree more closely than chance would have them.
        """
        from scipy.special import ndtri

        low, high = self.prediction(confidence)
        return high - low < 2 * float(ndtri((1 + confidence) / 2)) * self.wald_error

    @property
    def spread(self) -> float:
        """The scale of the t distribution of a new study's true value."""
        return math.hypot(self.tau, self.error)

    def interval(self, confidence: float) -> tuple[float, float]:
        return self._around(self.error, self.studies - 1, confidence)

    def prediction(self, confidence: float) -> tuple[float, float]:
        """For the true value in a new study. It takes three studies."""
        return self._around(self.spread, self.studies - 2, confidence)

    def _around(self, scale: float, freedom: int, confidence: float) -> tuple[float, float]:
        from scipy.special import stdtrit

        half = scale * float(stdtrit(freedom, (1 + confidence) / 2)) if freedom > 0 else math.nan
        return self.mean - half, self.mean + half


def random_effects(values: Floats, variances: Floats) -> RandomEffects:
    """Of the studies that have both a value and a variance. It takes two."""
    usable = np.isfinite(values) & np.isfinite(variances) & (variances > 0)
    values, variances = values[usable], variances[usable]
    if len(values) < 2:
        return RandomEffects(len(values))
    tau = _reml(values, variances)
    weights = 1 / (variances + tau**2)
    mean = float(np.average(values, weights=weights))
    squares = float(np.average((values - mean) ** 2, weights=weights))
    error = math.sqrt(squares / (len(values) - 1))
    return RandomEffects(len(values), mean, error, tau, float(weights.sum()) ** -0.5)


def _reml(values: Floats, variances: Floats) -> float:
    """The τ of highest restricted likelihood, on ever finer grids: scoring may not converge."""
    low, high = 0.0, float(np.ptp(values))
    for _ in range(ZOOMS):
        taus = low + (high - low) * GRID
        weights = 1 / (variances + taus[:, None] ** 2)
        total = weights.sum(axis=1)
        gaps = values - ((weights * values).sum(axis=1) / total)[:, None]
        best = int((np.log(total) + (weights * gaps**2 - np.log(weights)).sum(axis=1)).argmin())
        low, high = taus[max(best - 1, 0)], taus[min(best + 1, len(taus) - 1)]
    return float(taus[best])
