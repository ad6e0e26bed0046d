"""The calibration plot, and the distribution of the scores by outcome."""

import math

import numpy as np

from cutline.core.arrays import Floats, Numbers
from cutline.core.caching import cached
from cutline.core.data.estimate import weighted_quantile, wilson
from cutline.core.data.units import Units, expit
from cutline.core.decision.comparing.alternatives import available, every_rule
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.measures.calibration import group_starts
from cutline.core.evidence.model import Model
from cutline.core.evidence.tables.cells import positions_of
from cutline.core.report.figures.decision_curve import risk_reach
from cutline.core.report.figures.figure import (
    Axis,
    Band,
    Bars,
    Dots,
    Figure,
    Line,
    Marks,
    Spot,
    round_up,
    straight,
)
from cutline.core.report.figures.legend import estimator_note, legend
from cutline.core.report.render.palette import BASIS_COLOURS, model_colour
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import Words

OPTIONS = {
    "low": "Zoom to low risks",
    "all": "Show all risks",
    "grouped": "Grouped points",
    "recalibrated": "After recalibration",
}
BARS = 50
STRIP = 0.24
"""The height of the distribution under the axis, as a share of the plot above it."""


def along_axis(units: Units, levels: Numbers) -> Numbers:
    return units.risks(levels) if units.is_risk else units.orient(levels)


@cached
def usual_range(model: Model) -> tuple[float, float]:
    """The scores that matter: a few outliers must not squash everyone else."""
    cells = model.distribution.cells
    levels = np.array([weighted_quantile(cells.means, cells.people, q) for q in (0.01, 0.99)])
    low, high = sorted(along_axis(model.units, levels).tolist())
    if model.units.is_risk:
        return 0.0, risk_reach(0, max(high, 1e-6))
    least, most = sorted(model.units.orient(np.array(model.table.span)).tolist())
    room = (high - low) / 4 or most - least
    low, high = max(least, low - room), min(most, high + room)
    margin = (high - low) * 0.03 or max(abs(low), 1) / 2
    return low - margin, high + margin


def score_axis(model: Model, low: float, high: float, detail: str = "") -> Axis:
    name = "Predicted risk" if model.units.is_risk else model.name
    return Axis(name + detail, low, high, percent=model.units.is_risk)


def distribution(model: Model, axis: Axis, base: float, height: float) -> tuple[Bars, Bars]:
    """Cases above the base and controls below it, each scaled to its own tallest bar."""
    cells, edges = model.cells, np.linspace(axis.low, axis.high, BARS + 1)
    x = along_axis(model.units, cells.means)
    bars = []
    for people, sign, colour in ((cells.cases, 1, "ink"), (cells.controls, -1, "tn")):
        heights = np.histogram(x, edges, weights=people)[0]
        shares = heights / (heights.max() or 1)
        tops = base + sign * height * np.where(shares > 0, shares.clip(0.05), 0)
        bars.append(Bars(edges, tops, base, colour))
    return bars[0], bars[1]


def _ascending(x: Floats, *others: Floats) -> list[Floats]:
    return [each if x[0] <= x[-1] else each[::-1] for each in (x, *others)]


def _grouped(analysis: Analysis) -> Dots:
    model = analysis.primary
    distribution, real = model.distribution, model.cells
    starts = group_starts(distribution.cells, distribution.deciles)

    def sums(values: Floats) -> Floats:
        return np.add.reduceat(values, starts)

    people = sums(distribution.cells.people)
    x = sums(along_axis(model.units, real.means) * distribution.cells.people) / people
    dots = Dots(x, sums(distribution.cells.cases) / people, model_colour(0))
    if not analysis.reported.estimator.is_binomial():
        return dots
    counts = zip(sums(real.cases), sums(real.people), strict=True)
    intervals = [wilson(cases, size, analysis.settings.confidence) for cases, size in counts]
    low, high = np.array([(each.low, each.high) for each in intervals]).T
    return Dots(dots.x, dots.y, dots.colour, low=low, high=high)


@cached
def _figure(
    analysis: Analysis, words: Words, span: tuple[float, float], options: frozenset[str]
) -> Figure:
    primary, fits = analysis.primary, analysis.reported.fits or ()
    is_risk = primary.units.is_risk
    x_axis = score_axis(primary, *span, words(" ({cases} above, others below)"))
    lines, bands = [], []
    for index, (model, fit) in enumerate(zip(analysis.reported.models, fits, strict=False)):
        if fit.smooth is None or (index and not (is_risk and model.units.is_risk)):
            continue
        x, band = along_axis(model.units, fit.smooth.levels), fit.smooth.band
        x, y = _ascending(x, fit.smooth.observed)
        lines.append(Line(x, y, model_colour(index)))
        if band is not None and not index:
            x, low, high = _ascending(along_axis(model.units, band.x), band.low, band.high)
            bands.append(Band(x, low, high, model_colour(0)))
    smooth = fits[0].smooth if fits else None
    dots = (_grouped(analysis),) if "grouped" in options or smooth is None else ()
    seen = [line.y[line.x <= span[1]] for line in lines[:1]] + [each.y for each in dots]
    highest = max(float(each.max(initial=0)) for each in seen)
    top = min(round_up(max(highest * 1.05, span[1] * is_risk, 1e-6), (1, 2, 4, 6, 10)), 1)
    intercept, slope = (
        analysis.choosing.models[0].distribution.line if fits else (math.nan, math.nan)
    )
    if "recalibrated" in options and smooth is not None and is_risk and slope > 0:
        after = expit(intercept + slope * positions_of(primary.units, smooth.levels))
        lines.append(Line(after, smooth.observed, "good", "recalibrated", dashed=True))
    if is_risk:
        lines.append(straight((0, 1), (0, 1), "perfect"))
    note = "Do the risks mean what they say?" if is_risk else "Raw scores claim no risks"
    if any(line.label == "recalibrated" for line in lines):
        note = f"Intercept {numbers.short(intercept, 2)}, slope {numbers.short(slope, 2)}"
    if fits and smooth is None:
        note = "Smooth curve not estimable"
    return Figure(
        "Calibration" if is_risk else "Outcome by score",
        estimator_note(description_of(analysis).curves_by) or note,
        x_axis,
        Axis("Observed share", -STRIP * top, 1.04 * top, percent=True, floor=0),
        tuple(reversed(lines)),
        tuple(bands),
        distribution(primary, x_axis, -STRIP * top * 0.52, STRIP * top * 0.42),
        dots,
        legend(analysis) if is_risk else (),
    )


def figure(decision: Decision, options: frozenset[str]) -> Figure:
    model, cut = decision.analysis.primary, decision.cutoff
    span = usual_range(model)
    if model.units.is_risk:
        usual = min(span[1] / 2, 0.2) if "low" in options else 1 if "all" in options else span[1]
        span = 0, risk_reach(cut.threshold if math.isfinite(cut.threshold) else 0, usual)
    if cut.definition.recalibrates:
        options |= {"recalibrated"}
    return _figure(decision.analysis, words_of(decision), span, options)


def marks(decision: Decision, options: frozenset[str]) -> Marks:
    units, cut = decision.analysis.primary.units, decision.cutoff
    if math.isinf(cut.threshold):
        return Marks(summary=sentences.headline(decision))
    observed = sentences.observed_at(decision, 0).value
    scored = f"scored {sentences.cutoff_text(units, cut)}"
    if math.isnan(observed):
        # Among the bars, where it cannot be taken for an observed share of zero.
        base = figure(decision, options).bars[0].base
        return Marks(
            Spot(cut.threshold, base, label=scored), cut.threshold, summary=f"Cut-off: {scored}"
        )
    label = f"{scored}, observed {numbers.percent(observed)}"
    summary = sentences.calibration_at_cutoff(decision).rstrip(".")
    return Marks(Spot(cut.threshold, observed, label=label), cut.threshold, summary=summary)


@cached
def _distribution_figure(analysis: Analysis, words: Words) -> Figure:
    model = analysis.primary
    axis = score_axis(model, *usual_range(model), words(" ({cases} above, others below)"))
    bars = distribution(model, axis, 0, 1)
    return Figure("Scores by outcome", "", axis, Axis("", -1.05, 1.05, floor=2), bars=bars)


def distribution_figure(decision: Decision, options: frozenset[str]) -> Figure:
    return _distribution_figure(decision.analysis, words_of(decision))


def distribution_marks(decision: Decision, options: frozenset[str]) -> Marks:
    """The chosen cut-off, among those of the other rules."""
    units, cut = decision.analysis.primary.units, decision.cutoff
    cuts = [each.cutoff for each in available(every_rule(decision))]
    others = tuple(
        Spot(each.threshold, 0, BASIS_COLOURS[each.definition.basis])
        for each in cuts
        if math.isfinite(each.threshold) and each.rule != cut.rule
    )
    if math.isinf(cut.threshold):
        return Marks(others=others, summary=sentences.headline(decision))
    label = f"your cut-off, {sentences.cutoff_text(units, cut)}"
    return Marks(Spot(cut.threshold, 0, label=label), cut.threshold, others=others, summary=label)
