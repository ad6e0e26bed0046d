"""The calibration plot: the observed share with the outcome against the score."""

import math
from functools import partial

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.data.estimate import wilson
from cutline.core.data.units import exact, expit
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import handles, on_score
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.measures.calibration import group_starts
from cutline.core.evidence.tables.cells import positions_of
from cutline.core.report.figures.decision_curve import risk_reach
from cutline.core.report.figures.figure import Axis, Band, Dots, Figure, Line, Marks, Spot, straight
from cutline.core.report.figures.histogram import (
    along_axis,
    beyond,
    histogram,
    score_axis,
    usual_range,
)
from cutline.core.report.figures.legend import estimator_note, legend
from cutline.core.report.figures.steps import along_score
from cutline.core.report.render.palette import model_colour
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import words_of
from cutline.core.report.text.quantities import FEW_SCORES, observed_at, observed_by_level
from cutline.core.report.text.words import Words

OPTIONS = {
    "low": "Zoom to low risks",
    "all": "Show all risks",
    "grouped": "Grouped points",
    "recalibrated": "After recalibration",
}
STRIP = 0.24
"""The height of the histogram under the axis, as a share of the plot above it."""


def _ascending(x: Floats, *others: Floats) -> list[Floats]:
    return [each if x[0] <= x[-1] else each[::-1] for each in (x, *others)]


def grouped_points(analysis: Analysis, index: int = 0) -> Dots:
    model = analysis.reported.models[index]
    distribution, real = model.distribution, model.cells
    starts = group_starts(distribution.cells, distribution.deciles)

    def sums(values: Floats) -> Floats:
        return np.add.reduceat(values, starts)

    people = sums(distribution.cells.people)
    x = sums(along_axis(model.units, real.means) * distribution.cells.people) / people
    dots = Dots(x, sums(distribution.cells.cases) / people, model_colour(analysis, index))
    if not analysis.reported.estimator.is_binomial():
        return dots
    counts = zip(sums(real.cases), sums(real.people), strict=True)
    intervals = [wilson(cases, size, analysis.settings.confidence) for cases, size in counts]
    low, high = np.array([(each.low, each.high) for each in intervals]).T
    return Dots(dots.x, dots.y, dots.colour, low=low, high=high)


def _point_for_each_score(analysis: Analysis) -> Dots:
    found = observed_by_level(analysis.reported, 0)
    x = np.asarray(along_axis(analysis.primary.units, np.array([*found])))
    y, low, high = np.array([(each.value, each.low, each.high) for each in found.values()]).T
    return Dots(x, y, model_colour(analysis), low=low, high=high)


@cached
def _figure(
    analysis: Analysis, words: Words, span: tuple[float, float], options: frozenset[str]
) -> Figure:
    primary, fits = analysis.primary, analysis.reported.fits or ()
    has_curve = not (primary.units.published or primary.is_yes_no)
    is_risk, fits = primary.units.is_risk, fits if has_curve else ()
    x_axis = score_axis(primary, *span, words)
    lines, bands = [], []
    for index, (model, fit) in enumerate(zip(analysis.reported.models, fits, strict=False)):
        if (
            fit.smooth is None
            or model.is_yes_no
            or (index and not (is_risk and model.units.is_risk))
        ):
            continue
        x, band = along_axis(model.units, fit.smooth.levels), fit.smooth.band
        x, y = _ascending(x, fit.smooth.observed)
        lines.append(Line(x, y, model_colour(analysis, index)))
        if band is not None and not index:
            x, low, high = _ascending(along_axis(model.units, band.x), band.low, band.high)
            bands.append(Band(x, low, high, model_colour(analysis)))
    smooth = fits[0].smooth if fits else None
    dots = (grouped_points(analysis),) if "grouped" in options or smooth is None else ()
    if has_curve and "grouped" not in options and observed_by_level(analysis.reported, 0):
        dots = (_point_for_each_score(analysis),)
    seen = [line.y[line.x <= span[1]] for line in lines[:1]] + [each.y for each in dots]
    highest = max(float(each.max(initial=0)) for each in seen)
    top = min(numbers.round_up(max(highest * 1.05, span[1] * is_risk, 1e-6), (1, 2, 4, 6, 10)), 1)
    note = "" if is_risk else "Raw scores claim no risks"
    note = "Each dot is for a whole zone" if primary.units.published else note
    if "recalibrated" in options and smooth is not None and is_risk:
        intercept, slope = analysis.choosing.models[0].distribution.line
        if slope > 0:
            after = expit(intercept + slope * positions_of(primary.units, smooth.levels))
            lines.append(Line(after, smooth.observed, "good", "recalibrated", dashed=True))
            note = f"Intercept {numbers.short(intercept, 2)}, slope {numbers.short(slope, 2)}"
    if is_risk:
        lines.append(straight((0, 1), (0, 1), "perfect"))
    if fits and smooth is None:
        note = "Smooth curve not estimable"
    return Figure(
        "Calibration" if is_risk else "Outcome by score",
        estimator_note(description_of(analysis).curves_by)
        or note
        or beyond(primary, x_axis, words),
        x_axis,
        Axis("Observed share", -STRIP * top, 1.04 * top, percent=True, floor=0),
        tuple(reversed(lines)),
        tuple(bands),
        histogram(primary, x_axis, -STRIP * top * 0.52, STRIP * top * 0.42),
        dots,
        legend(analysis) if is_risk else (),
        "Do the risks mean what they say?",
    )


def figure(decision: Decision, options: frozenset[str]) -> Figure:
    model, own = decision.analysis.primary, decision.cutoffs[:1]
    span = usual_range(model)
    if model.units.is_risk:
        usual = min(span[1] / 2, 0.2) if "low" in options else 1 if "all" in options else span[1]
        cutoffs = [each.threshold for each in own]
        if own and not decision.choice.is_one_cutoff:
            cutoffs = [on_score(decision, each) for each in handles(decision)]
        span = 0, risk_reach(max(filter(math.isfinite, cutoffs), default=0), usual)
    if any(each.definition.recalibrates for each in own):
        options |= {"recalibrated"}
    return _figure(decision.analysis, words_of(decision), span, options)


def _height(decision: Decision, options: frozenset[str], threshold: float) -> float:
    """On the curve, or in the histogram if there is none."""
    analysis, height = decision.analysis, math.nan
    smooth = analysis.reported.fits[0].smooth if analysis.reported.fits else None
    if smooth and len(analysis.primary.cells.levels) > FEW_SCORES:
        level = analysis.primary.units.level_of_threshold(exact(threshold))
        height = observed_by_level(analysis.reported, 0).get(level, smooth.at(level)).value
    return figure(decision, options).bars[0].base if math.isnan(height) else height


def marks(decision: Decision, options: frozenset[str]) -> Marks:
    if not decision.choice.is_one_cutoff:
        return along_score(decision, partial(_height, decision, options))
    x = decision.cutoff.threshold
    if math.isinf(x):
        return Marks(summary=sentences.headline(decision))
    observed = observed_at(decision, 0).value
    scored = sentences.scored(decision)
    if math.isnan(observed):
        # The marker goes in the histogram, so that it is not read as an observed share of zero.
        spot = Spot(x, figure(decision, options).bars[0].base, label=scored)
        return Marks(spot, x, summary=f"Cut-off: {scored}")
    label = f"{scored}, observed {numbers.percent(observed)}"
    return Marks(Spot(x, observed, label=label), x, summary=sentences.observed_caption(decision))
