"""Tidy tables of the curves, for every model. They need the data, and are not coarsened."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.data.estimate import Estimate, resampled
from cutline.core.decision.comparing.comparison import by_rates
from cutline.core.decision.decision import YES, Decision
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.evidence.measures.bootstrap import ConfidenceBand
from cutline.core.evidence.measures.point_measures import Stakes
from cutline.core.evidence.model import Model
from cutline.core.policy.policy import Policy
from cutline.core.report.figures.calibration_plot import grouped_points
from cutline.core.report.figures.decision_curve import cutoffs_along
from cutline.core.report.figures.histogram import along_axis

Columns = dict[str, Any]
"""Arrays of one length, and names that stand for all of their rows."""


def _risks(decision: Decision) -> Floats:
    """Each whole percentage, the stated risks, and finer steps for a rare outcome."""
    lowest = decision.analysis.reported.prevalence / 10
    decades = range(3, min(1 - math.floor(math.log10(lowest)), 8))
    finer = [digit / 10**decade for decade in decades for digit in range(1, 10)]
    stated = [float(each.stated.risk) for each in decision.choice.steps if each.stated]
    return np.unique([*np.arange(1, 100) / 100, *finer, *stated])


def decision_curve(decision: Decision) -> Iterator[Columns]:
    """Net benefit for each person, with the interval that a cut-off fixed there would have."""
    analysis, choice, risks = decision.among_counted, decision.choice, _risks(decision)
    sample, ratios = analysis.reported, ((1 - risks) / risks).tolist()

    def curve(name: str, kind: str, estimates: list[Estimate]) -> Columns:
        value, low, high = np.array([(x.value, x.low, x.high) for x in estimates]).T
        names = {"model": name, "kind": kind, "threshold": risks, "cost_ratio": ratios}
        return names | {"net_benefit": value, "low": low, "high": high}

    def benefit(column: int, level: float, stakes: Stakes) -> Estimate:
        point = OperatingPoint(sample, Policy.of_cutoffs(column, level), stakes)
        return point.estimate("net_benefit")

    for index, model in enumerate(sample.models):
        levels = cutoffs_along(analysis, index, choice.step.rule_by_costs, risks).tolist()
        stakes = (Stakes(ratio, choice.step_harm) for ratio in ratios)
        yield curve(model.name, "model", list(map(benefit, [index] * len(risks), levels, stakes)))
    for column, test in enumerate(sample.comparators, start=len(sample.models)):
        yield curve(test.name, "comparator", [benefit(column, YES, Stakes(x)) for x in ratios])
    everyone = OperatingPoint(sample, Policy.of_cutoffs(0, -math.inf), Stakes(math.nan))
    drawn = (decision.point if sample.incomplete else everyone).drawn
    replicates = {name: x for name, _, x in by_rates(choice.comparators, drawn)} if drawn else {}
    for name, kind, shares in by_rates(choice.comparators, sample.in_population(sample.totals)):
        estimates = [Estimate(float(shares.net_benefit(ratio))) for ratio in ratios]
        if replicates:
            estimates = [
                resampled(x.value, replicates[name].net_benefit(ratio), choice.settings.confidence)
                for x, ratio in zip(estimates, ratios, strict=True)
            ]
        yield curve(name, kind, estimates)


def _within(band: ConfidenceBand | None, x: Floats, y: Floats) -> Columns:
    """The pointwise band at each x, widened to hold y, which may lie on an upright step."""
    if band is None:
        return {"low": math.nan, "high": math.nan}
    low, high = (np.interp(x, band.x, each) for each in (band.low, band.high))
    return {"low": np.minimum(low, y), "high": np.maximum(high, y)}


def _cutoffs(model: Model) -> tuple[Floats, Columns]:
    """From the fewest flagged to the most."""
    units = model.units
    levels = model.cells.levels[units.decides(model.cells.levels)][::-1]
    thresholds = list(map(units.threshold_between_bins, levels.tolist()))
    return levels, {"model": model.name, "threshold": thresholds}


def roc(decision: Decision) -> Iterator[Columns]:
    """The interval is of sensitivity, at that specificity."""
    sample = decision.analysis.reported
    for model, fits in zip(sample.models, sample.fits or (), strict=True):
        levels, names = _cutoffs(model)
        counts = model.table.at(levels)
        rates = {"specificity": counts.specificity, "sensitivity": counts.sensitivity}
        yield names | rates | _within(fits.roc_band, 1 - counts.specificity, counts.sensitivity)


def pr(decision: Decision) -> Iterator[Columns]:
    """The interval is of PPV, at that sensitivity."""
    sample = decision.analysis.reported
    for model, fits in zip(sample.models, sample.fits or (), strict=True):
        levels, names = _cutoffs(model)
        shares = model.table.in_population(model.table.at(levels))
        rates = {"sensitivity": shares.sensitivity, "ppv": shares.ppv}
        yield names | rates | _within(fits.precision_band, shares.sensitivity, shares.ppv)


def calibration(decision: Decision) -> Iterator[Columns]:
    """The smooth curve, and the groups by tenths. The score is a risk wherever it can be."""
    analysis = decision.analysis
    sample = analysis.reported
    for index, (model, fits) in enumerate(zip(sample.models, sample.fits or (), strict=True)):
        if (smooth := fits.smooth) and not (model.units.published or model.is_yes_no):
            curve = {"score": along_axis(model.units, smooth.levels), "observed": smooth.observed}
            ends = _within(smooth.band, smooth.levels, smooth.observed)
            yield {"model": model.name, "kind": "smooth", **curve, **ends}
        dots = grouped_points(analysis, index)
        ends = {x: math.nan if dots.low is None else getattr(dots, x) for x in ("low", "high")}
        yield {"model": model.name, "kind": "group", "score": dots.x, "observed": dots.y, **ends}


CURVES: dict[str, Callable[[Decision], Iterator[Columns]]] = {
    each.__name__: each for each in (decision_curve, roc, pr, calibration)
}
