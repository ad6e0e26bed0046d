"""A column of estimates as a forest plot, and the other cells of a row for a group or a site."""

import math
import statistics
from collections.abc import Sequence

from cutline.core.data.estimate import Estimate
from cutline.core.decision.comparing.groups import GroupResult
from cutline.core.decision.decision import Decision
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.report.render.palette import model_colour
from cutline.core.report.tables.measure_tables import PENDING, estimate_cell
from cutline.core.report.tables.table import Cell, Column, Row
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.words import Words

_TITLES = {"ppv": "PPV", "oe_ratio": "Observed ÷ expected"}
_WIDTHS = {"share": 1.15, "number": 1.35, "per base": 1.3}
REACH = 2
"""Whiskers are cut off at this many times the estimates' range, or the median interval's length
if that is more. Otherwise one wide interval would set the scale."""


def forest_column(key: str, reference: float | None = None) -> Column:
    return Column(_TITLES.get(key, MEASURES[key].name), _WIDTHS[MEASURES[key].form], reference)


def span(estimates: Sequence[Estimate], reference: float) -> tuple[float, float]:
    values = [x for x in (reference, *(each.value for each in estimates)) if math.isfinite(x)]
    ends = [x for each in estimates for x in (each.low, each.high) if math.isfinite(x)]
    low, high = min(values, default=0), max(values, default=0)
    lengths = [x for each in estimates if math.isfinite(x := each.high - each.low)]
    room = REACH * max(high - low, statistics.median_low(lengths or [0])) or math.inf
    return max(min([low, *ends]), low - room), min(max([high, *ends]), high + room)


def forest(
    decision: Decision, key: str, estimates: Sequence[Estimate], reference: float
) -> tuple[Column, list[Cell]]:
    """With a vertical line at `reference`. Shares keep one scale, so that a drag moves them."""
    form = MEASURES[key].form
    low, high = (0, 1) if key in ("sensitivity", "specificity") else span(estimates, reference)

    def place(value: float) -> float:
        return min(max((value - low) / (high - low), 0), 1) if high > low else 0.5

    cells, base = [], words_of(decision).base
    bounds = bounds_on(decision, key)
    for each in estimates:
        cell, middle = estimate_cell(each, form, base, bounds), place(each.value)
        left, right = (place(each.low), place(each.high)) if each.has_interval else (middle, middle)
        whisker = (left, middle, right) if math.isfinite(each.value) else None
        is_told_apart = whisker is not None and len(decision.cutoffs) > 1
        colour = model_colour(decision.analysis) if is_told_apart else cell.colour
        cells.append(Cell(cell.text, cell.note, colour, whisker))
    return forest_column(key, place(reference) if math.isfinite(reference) else None), cells


def name_cell(name: str, size: float, words: Words) -> Cell:
    return Cell(name, words.counted(size, "person"))


def found_cell(group: GroupResult) -> Cell:
    counts = group.point.counts
    if math.isnan(counts.tp):
        return Cell(numbers.NOT_ESTIMABLE)
    found = "About all" if math.isnan(counts.fn) else numbers.count(counts.tp)
    found = f"{found} of {numbers.count(counts.cases)}"
    return Cell(found, f"{numbers.count(counts.fp)} needless")


def verdict_cell(group: GroupResult, words: Words) -> Cell:
    if not group.point.is_estimable:
        return Cell("Follow-up too short", colour="caution")
    if not min(observed := group.point.sample.observed):
        lacking = "only {cases}" if observed[0] else "no {cases}"
        return Cell("Cannot be judged", words(lacking), "caution")
    without = words.policy(group.without_model.name, group.without_model.kind)
    return {
        "helped": Cell("The model helps", colour="good"),
        "harmed": Cell("Better without it", without, "bad"),
        "no difference": Cell("No difference", f"same as {without}", "muted"),
        "unclear": Cell("Too close to call", colour="muted"),
        "too small": Cell("Too small to tell", colour="caution"),
    }[group.verdict]


def pending_row(name: Cell, columns: Sequence[Column]) -> Row:
    """While a drag waits for it."""
    return Row((name, *[PENDING] * (len(columns) - 1)))
