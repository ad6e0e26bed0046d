"""Plots as a record stores them: too coarse to give away anyone's score and outcome."""

import math
from bisect import bisect_left
from dataclasses import replace

import numpy as np
from pydantic import BaseModel, ConfigDict

from cutline.core.arrays import Floats
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.records.format.v1 import Series
from cutline.core.report.figures.figure import (
    Axis,
    Band,
    Bars,
    Dots,
    Figure,
    Key,
    Line,
    Marks,
    Spot,
    thinned,
)
from cutline.core.report.figures.logarithmic import drawable, drawable_marks

PEOPLE_PER_POINT = 8
FEWEST_POINTS, MOST_POINTS = 6, 72
STEPS = 1000
"""Values are rounded to about this many along an axis."""
BAR_HEIGHTS = 12
SUMMARY_COLOURS = ("muted", "ink")
"""Reference lines, which follow from the totals alone."""


class Picture(BaseModel):
    model_config = ConfigDict(frozen=True)

    title: str
    note: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    legend: tuple[Key, ...] = ()
    marks: Marks = Marks()
    reading: str = ""
    """How to read it."""

    def figure(self) -> Figure:
        lines, bands, bars, dots = [], [], [], []
        for each in self.series:
            x, y, low, high = (np.array(v, float) for v in (each.x, each.y, each.low, each.high))
            if each.kind == "line":
                lines.append(Line(x, y, each.colour, each.label, each.dashed, each.width))
            elif each.kind == "band":
                bands.append(Band(x, low, high, each.colour))
            elif each.kind == "bars":
                bars.append(Bars(x, y, each.base, each.colour))
            else:
                ends = (low, high) if each.low else (None, None)
                dots.append(Dots(x, y, each.colour, each.label, *ends))
        layers = tuple(lines), tuple(bands), tuple(bars), tuple(dots)
        return Figure(self.title, self.note, self.x, self.y, *layers, self.legend)


def people_drawn(decision: Decision) -> int:
    """The fewest people whom a plot of the scores is of."""
    return min(map(_people, (decision.analysis, decision.among_counted)))


def _people(analysis: Analysis) -> int:
    cohort = analysis.cohort
    return round(cohort.people if cohort.has_repeats else analysis.reported.totals.n)


def picture_of(figure: Figure, marks: Marks, reading: str, people: int | None) -> Picture:
    """`people` is None for a figure whose points are summaries, such as one for each model."""
    if figure.x.log:
        drawn = drawable(figure)
        coarse = picture_of(drawn, drawable_marks(marks, drawn), reading, people)
        powers = (x.model_copy(update={"x": tuple(map(_power, x.x))}) for x in coarse.series)
        return coarse.model_copy(
            update={"x": figure.x, "series": tuple(powers), "marks": _finite(marks)}
        )
    marks = _finite(marks)
    spots = list(marks.others)
    if marks.point and figure.lines:
        # The marker is the primary model's, whose line is drawn last.
        spots.append(replace(marks.point, colour=figure.lines[-1].colour))

    def series(kind: str, colour: str, x: Floats, **more: object) -> Series:
        values = {
            key: _rounded(each, figure.y) if isinstance(each, np.ndarray) else each
            for key, each in more.items()
            if each is not None
        }
        return Series.model_validate(
            {"kind": kind, "colour": colour, "x": _rounded(x, figure.x)} | values
        )

    layers = []
    for band in figure.bands:
        x = _grid(band.x, figure.x, people)
        low, high = (np.interp(x, band.x, each) for each in (band.low, band.high))
        layers += [series("band", band.colour, x, low=low, high=high)] if len(x) else []
    for bars in figure.bars:
        edges, tops = (bars.edges, bars.tops) if people is None else _merged(bars, people)
        layers.append(series("bars", bars.colour, edges, y=tops, base=bars.base))
    for line in figure.lines:
        x, y = thinned(line, figure.x, STEPS)
        if people is not None and len(x) > 2:
            own = [spot for spot in spots if spot.colour == line.colour]
            x, y = _sampled(x, y, figure, None if line.colour in SUMMARY_COLOURS else people, own)
        style = {"label": line.label, "dashed": line.dashed, "width": line.width}
        layers += [series("line", line.colour, x, y=y, **style)] if len(x) else []
    for dots in figure.dots:
        size = len(dots.x)
        if size and (people is None or dots.label or people >= PEOPLE_PER_POINT * size):
            values = {"y": dots.y, "low": dots.low, "high": dots.high, "label": dots.label}
            layers.append(series("dots", dots.colour, dots.x, **values))
    return Picture(
        title=figure.title,
        note=figure.note or figure.question,
        x=figure.x,
        y=figure.y,
        series=tuple(layers),
        legend=figure.legend,
        marks=marks,
        reading=reading,
    )


def _power(exponent: float | None) -> float | None:
    return None if exponent is None else float(f"{10**exponent:.4g}")


def _finite(marks: Marks) -> Marks:
    def is_placed(spot: Spot | None) -> bool:
        return spot is not None and math.isfinite(spot.x + spot.y)

    return replace(
        marks,
        point=marks.point if is_placed(marks.point) else None,
        vertical=marks.vertical if math.isfinite(marks.vertical or 0) else None,
        guide=tuple((float(x), float(y)) for x, y in marks.guide if math.isfinite(x + y)),
        others=tuple(filter(is_placed, marks.others)),
    )


def _rounded(values: Floats, axis: Axis) -> list[float | None]:
    decimals = -math.floor(math.log10((axis.high - axis.low) / STEPS))
    return [
        round(each, decimals) + 0.0 if math.isfinite(each) else None for each in values.tolist()
    ]


def _grid(x: Floats, axis: Axis, people: int | None) -> Floats:
    """Values of x that depend on the axis and on nobody's score, closer together near its start."""
    points = MOST_POINTS if people is None else people // PEOPLE_PER_POINT
    shares = np.linspace(0, 1, min(max(points, FEWEST_POINTS), MOST_POINTS)) ** 1.5
    return np.unique((axis.low + shares * (axis.high - axis.low)).clip(x[0], x[-1]))


def _sampled(
    x: Floats, y: Floats, figure: Figure, people: int | None, spots: list[Spot]
) -> tuple[Floats, Floats]:
    """The line at the grid's places, and through those of its markers that lie on it."""
    places = _grid(x, figure.x, people)
    points = list(zip(places.tolist(), np.interp(places, x, y).tolist(), strict=True))
    # A curve may be upright at either end, where interpolation sees only its last point.
    if x[0] == places[0]:
        points.insert(0, (float(x[0]), float(y[0])))
    if x[-1] == places[-1]:
        points.insert(-1, (float(x[-1]), float(y[x.searchsorted(x[-1])])))
    reach, slack = (2 * (axis.high - axis.low) / STEPS for axis in (figure.x, figure.y))
    for spot in spots:
        near = np.append(y[np.abs(x - spot.x) <= reach], np.interp(spot.x, x, y))
        if np.fmin.reduce(near) - slack <= spot.y <= np.fmax.reduce(near) + slack:
            place = bisect_left(points, spot.x, key=lambda point: point[0])
            is_upright = place + 1 < len(points) and points[place + 1][0] == spot.x
            points.insert(place + is_upright, (spot.x, spot.y))
    across, up = np.array(list(dict.fromkeys(points))).T
    return across, up


def _merged(bars: Bars, people: int) -> tuple[Floats, Floats]:
    """A histogram with merged bars and rounded heights, so that no bar shows a single person."""
    count = len(bars.tops)
    most = min(max(people // (3 * PEOPLE_PER_POINT), 5), 25)
    starts = np.arange(0, count, math.ceil(count / most))
    heights = bars.tops - bars.base
    sums = np.add.reduceat(np.abs(heights), starts)
    shares = np.round(sums / (sums.max() or 1) * BAR_HEIGHTS) / BAR_HEIGHTS
    tallest = heights[np.abs(heights).argmax()]
    return bars.edges[np.append(starts, count)], bars.base + tallest * shares
