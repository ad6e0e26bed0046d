"""The histogram of the scores by outcome. It is also drawn under the calibration plot."""

import math

import numpy as np

from cutline.core.arrays import Floats, Numbers
from cutline.core.caching import cached
from cutline.core.data.measurement_units import split_unit
from cutline.core.data.units import Units
from cutline.core.decision.comparing.alternatives import available, every_rule
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.model import Model
from cutline.core.report.figures.decision_curve import risk_reach
from cutline.core.report.figures.figure import Axis, Bars, Figure, Marks, Spot
from cutline.core.report.figures.steps import along_score
from cutline.core.report.render.palette import BASIS_COLOURS
from cutline.core.report.text import sentences
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import Words

BARS = 50
ABOVE_BARS = 1.4
"""The height of the markers, where their labels cover no bar."""


def along_axis(units: Units, levels: Numbers) -> Numbers:
    return units.risks(levels) if units.is_risk else units.orient(levels)


def _quantiles(model: Model, *shares: float) -> list[float]:
    cells = model.distribution.cells
    return sorted(model.units.orient(cells.quantiles(cells.means, shares)).tolist())


def _positive_range(model: Model) -> tuple[float, float]:
    values = model.units.orient(model.cells.means)
    low, high = _quantiles(model, 0.002, 0.998)
    return max(low, float(values[values > 0].min())), high


@cached
def is_skewed(model: Model) -> bool:
    """Whether it is a raw score with a long upper tail, which gets a logarithmic axis."""
    is_plain = not (model.units.words or model.units.published)
    return is_plain and model.distribution.spline.unit is not None


@cached
def usual_range(model: Model) -> tuple[float, float]:
    """The range of the score axis: the 1st to the 99th percentile, with a margin."""
    cells = model.distribution.cells
    levels = cells.quantiles(cells.means, (0.01, 0.99))
    low, high = sorted(along_axis(model.units, levels).tolist())
    if model.units.is_risk:
        return 0.0, risk_reach(0, max(high, 1e-6))
    if is_skewed(model):
        low, high = _positive_range(model)
        return low / 1.15, high * 1.15
    least, most = sorted(model.units.orient(np.array(model.table.span)).tolist())
    room = (high - low) / 4 or most - least
    low, high = max(least, low - room), min(most, high + room)
    margin = (high - low) * 0.03 or max(abs(low), 1) / 2
    return low - margin, high + margin


def score_axis(model: Model, low: float, high: float, words: Words) -> Axis:
    units = model.units
    name = "Predicted risk" if units.is_risk else model.name
    if units.unit and not split_unit(name)[1]:
        name = f"{name}, {units.unit}"
    if units.words:
        first, last = units.words[0], units.words[-1]
        if units.numbered_words:
            name = f"{name}'s rank, from “{first}” to “{last}”"
        else:
            name = f"{name}, from 1 = {first} to {len(units.words)} = {last}"
    label = words("{name} ({cases} above, others below)", name=name)
    return Axis(label, low, high, percent=units.is_risk, log=is_skewed(model))


def _even_edges(scores: Floats, axis: Axis) -> Floats:
    """For rounded scores, each bar spans a whole number of steps, or some would look empty."""
    width = (axis.high - axis.low) / BARS
    shown = np.sort(scores[(scores >= axis.low) & (scores <= axis.high)])
    step = float(np.diff(shown).min(initial=np.inf))
    if not width / 8 < step < 4 * width:
        return np.linspace(axis.low, axis.high, BARS + 1)
    width, start = step * max(round(width / step), 1), shown[0] - step / 2
    edges = np.arange(start - width * math.ceil((start - axis.low) / width), axis.high, width)
    return np.append(edges, axis.high).clip(axis.low)


def histogram(model: Model, axis: Axis, base: float, height: float) -> tuple[Bars, Bars]:
    """Cases above the base and controls below it, each scaled to its own tallest bar."""
    cells = model.cells
    x = along_axis(model.units, cells.means)
    edges = np.geomspace(axis.low, axis.high, BARS + 1) if axis.log else _even_edges(x, axis)
    x = np.where(x <= 0, axis.low, x) if axis.log else x
    bars = []
    for people, sign, colour in ((cells.cases, 1, "ink"), (cells.controls, -1, "tn")):
        heights = np.histogram(x, edges, weights=people)[0]
        shares = heights / (heights.max() or 1)
        tops = base + sign * height * np.where(shares > 0, shares.clip(0.05), 0)
        bars.append(Bars(edges, tops, base, colour))
    return bars[0], bars[1]


def beyond(model: Model, axis: Axis, words: Words) -> str:
    """A note, if a tenth of the cases or more are in no bar."""
    x, cases = along_axis(model.units, model.cells.means), model.cells.cases
    is_outside = (x > axis.high) | ((x < axis.low) & ((x > 0) | (not axis.log)))
    is_many = cases[is_outside].sum() >= cases.sum() / 10 > 0
    return words("Many {cases} score beyond this axis") * bool(is_many)


@cached
def _figure(analysis: Analysis, words: Words, has_others: bool) -> Figure:
    model = analysis.primary
    axis = score_axis(model, *usual_range(model), words)
    bars = histogram(model, axis, 0, 1)
    subtitle = beyond(model, axis, words) or "Small dots are the other rules' cut-offs" * has_others
    return Figure("Scores by outcome", subtitle, axis, Axis("", -1.05, 1.85, floor=2), bars=bars)


def figure(decision: Decision, options: frozenset[str]) -> Figure:
    return _figure(decision.analysis, words_of(decision), decision.choice.is_one_cutoff)


def marks(decision: Decision, options: frozenset[str]) -> Marks:
    """The chosen cut-off, among those of the other rules. A drag does not wait to find those."""
    chosen = decision.cutoff
    if not decision.choice.is_one_cutoff:
        return along_score(decision, lambda _: ABOVE_BARS)
    others = tuple(
        Spot(each.cutoff.threshold, ABOVE_BARS, BASIS_COLOURS[each.rule.definition.basis])
        for each in available(() if decision.approximate else every_rule(decision))
        if math.isfinite(each.cutoff.threshold) and each.rule != chosen.rule
    )
    if math.isinf(chosen.threshold):
        return Marks(others=others, summary=sentences.headline(decision))
    x, label = chosen.threshold, f"your cut-off, {sentences.cutoff_text(decision, chosen)}"
    return Marks(Spot(x, ABOVE_BARS, label=label), x, others=others, summary=label)
