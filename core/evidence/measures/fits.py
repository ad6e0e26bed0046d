"""A model's slower evidence: every measure with its interval, the fitted curves and their bands."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from cutline.core.arrays import Floats, Numbers
from cutline.core.caching import cached, lazy
from cutline.core.data.estimate import DEFINED_SHARE, Estimate, resampled
from cutline.core.evidence.measures import bootstrap
from cutline.core.evidence.measures.bootstrap import ConfidenceBand, ResampledTable
from cutline.core.evidence.measures.calibration import residual_variance
from cutline.core.evidence.measures.distribution import Distribution
from cutline.core.evidence.measures.logistic import covariance
from cutline.core.evidence.measures.model_measures import MODEL_MEASURES, ModelMeasure
from cutline.core.evidence.model import Model
from cutline.core.evidence.tables.cells import Cells, positions_of
from cutline.core.evidence.tables.sorted_scores import CutoffGrid
from cutline.core.progress import CheckIn

CURVE_POINTS = 240


@dataclass(frozen=True, eq=False)
class Smooth:
    """The share with the outcome at each level, along the range that the data cover."""

    levels: Floats
    observed: Floats
    error: Floats
    """The standard error of the share's logit, which needs no bootstrap."""
    band: ConfidenceBand | None = None

    def at(self, level: float) -> Estimate:
        if not self.levels[0] <= level <= self.levels[-1]:
            return Estimate()
        curves = [self.observed] + ([self.band.low, self.band.high] if self.band else [])
        return Estimate(*(float(np.interp(level, self.levels, curve)) for curve in curves))


@dataclass(frozen=True, eq=False)
class Refits:
    """The first batch of replicates, on which rules are chosen again."""

    base: CutoffGrid
    replicates: CutoffGrid
    lines: Floats
    """Each replicate's recalibration."""

    @classmethod
    def of(cls, base: Cells, batch: Cells, lines: Floats) -> Self:
        every = np.arange(len(base.levels))
        return cls(CutoffGrid.of(base.corners(every)), CutoffGrid.of(batch.corners(every)), lines)

    @lazy
    def searchable(self) -> CutoffGrid:
        """The replicates at the cut-offs that find another case; no search prefers the others."""
        return self.replicates.take(np.flatnonzero(np.diff(self.base.counts.tp, prepend=-1)))

    @lazy
    def single_precision(self) -> tuple[Floats, Floats]:
        """The `tp` and `fp` of `searchable`, which are quicker to search."""
        counts = self.searchable.counts
        return counts.tp.astype(np.float32), counts.fp.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Fits:
    measures: Mapping[str, Estimate]
    smooth: Smooth | None = None
    roc_band: ConfidenceBand | None = None
    precision_band: ConfidenceBand | None = None
    refits: Refits | None = None
    auroc_replicates: Floats | None = None


def fit_model(
    model: Model,
    resample: ResampledTable | None,
    confidence: float,
    check_in: CheckIn,
    *,
    brief: bool = False,
) -> Fits:
    """If `brief`, as for a subgroup, there are no curves, and few measures get intervals."""
    distribution = model.distribution
    measures = [m for m in MODEL_MEASURES if model.units.is_risk or not m.needs_risks]
    if not model.is_estimable:
        return Fits({measure.key: Estimate() for measure in measures})
    values = {}
    for measure in measures:
        check_in()
        values[measure.key] = Estimate(float(measure.of(distribution)))
    fits = Fits(values, None if brief else smooth_of(model))
    # Weights that add up to less than one case or one control leave nobody to draw.
    if resample is not None and min(model.observed) > 1 - 1e-9:
        wanted = [m for m in measures if m.first or not brief]
        fits = _with_replicates(fits, resample, wanted, confidence, check_in, brief)
    return replace(fits, measures={**fits.measures, **model.closed_form(confidence)})


def _with_replicates(
    fits: Fits,
    resample: ResampledTable,
    measures: list[ModelMeasure],
    confidence: float,
    check_in: CheckIn,
    brief: bool,
) -> Fits:
    coarse, exact, smooth = resample.coarse, resample.original, fits.smooth
    formulas: dict[str, Callable[[Distribution], Numbers]] = {m.key: m.of for m in measures}
    formulas |= {f"{m.key} noise": partial(m.noise, coarse) for m in measures if m.noise}
    formulas |= {f"{m.key} smoothed": m.smoothed for m in measures if m.smoothed}
    if not brief:
        formulas["roc"] = lambda t: bootstrap.roc_heights(t.corners)
        formulas["precision"] = lambda t: bootstrap.precision_heights(t.corners)
    if smooth is not None:
        positions = positions_of(exact.table.units, smooth.levels)
        formulas["smooth"] = lambda t: t.observed(positions)
    parts: dict[str, list[Floats]] = {key: [] for key in formulas}
    refits = None
    for cells in resample.batches:
        batch = resample.distribution(cells)
        for key, formula in formulas.items():
            check_in()
            parts[key].append(formula(batch))
        if refits is None and not brief:
            refits = Refits.of(resample.base, cells, batch.line + (exact.line - coarse.line))
    replicates = {key: np.concatenate(part) for key, part in parts.items()}

    def moved(key: str, onto: Numbers) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.asarray(replicates[key] + (onto - formulas[key](coarse)))

    estimates = dict(fits.measures)
    for measure in measures:
        key, value = measure.key, estimates[measure.key].value
        if not math.isfinite(value):
            continue
        drawn = moved(key, value).clip(*measure.bounds)
        interval = resampled(value, drawn, confidence)
        if measure.noise:
            interval = _within_noise(measure, value, drawn, replicates[f"{key} noise"], confidence)
        if measure.smoothed:
            drawn = moved(f"{key} smoothed", measure.smoothed(exact)).clip(*measure.bounds)
            low = resampled(value, drawn, confidence).low
            interval = replace(interval, low=min(interval.low, low))
        estimates[key] = interval.unless_flat()
    fits = replace(fits, measures=estimates, refits=refits, auroc_replicates=replicates["auroc"])

    def band(key: str, x: Floats) -> ConfidenceBand:
        shift = formulas[key](exact) - formulas[key](coarse)
        return bootstrap.band(x, replicates[key], shift, confidence)

    if smooth is not None:
        fits = replace(fits, smooth=replace(smooth, band=band("smooth", smooth.levels)))
    if brief:
        return fits
    roc, precision = band("roc", bootstrap.SHARES), band("precision", bootstrap.RECALLS)
    return replace(fits, roc_band=roc, precision_band=precision)


def _within_noise(
    measure: ModelMeasure, value: float, drawn: Floats, noise: Floats, confidence: float
) -> Estimate:
    """The estimate, plus or minus an upper percentile of how far its replicates stray.

    By the triangle inequality, a distance is off by no more than the curve that it is read from.
    A replicate's own change counts where that is larger, as it also redraws the risks.
    """
    power = 2 if measure.squared else 1
    distance = value ** (1 / power)
    strays = np.maximum(noise ** (1 / power), np.abs(drawn ** (1 / power) - distance))
    if np.isfinite(strays).mean() < DEFINED_SHARE:
        return Estimate(value)
    margin = float(np.quantile(strays[np.isfinite(strays)], confidence))
    low, high = max(distance - margin, 0.0) ** power, (distance + margin) ** power
    return Estimate(value, low, min(high, measure.bounds[1]))


@cached
def smooth_of(model: Model) -> Smooth | None:
    distribution, cells, units = model.distribution, model.cells, model.units
    if np.isnan(distribution.smooth).any():
        return None
    low, high = cells.means[0], cells.means[-1]
    even = np.linspace(low, high, CURVE_POINTS // 2)
    if units.scale == "logit":
        even = units.levels_of_risks(np.linspace(0, 1, CURVE_POINTS // 2)).clip(low, high)
    levels = np.unique([*even, *cells.means[cells.starts(CURVE_POINTS // 2)], high])
    positions = positions_of(units, levels)

    design, along = map(distribution.spline.design, (cells.positions, positions))
    fitted = distribution.observed(cells.positions)
    noise = residual_variance(distribution.cells.scored, fitted, model.stand_for)
    spread = covariance(design, distribution.cells.people * fitted * (1 - fitted), noise)
    variance = np.einsum("ij,jk,ik->i", along, spread, along)
    return Smooth(levels, distribution.observed(positions), np.sqrt(np.abs(variance)))
