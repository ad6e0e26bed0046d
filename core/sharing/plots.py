"""A shared page's plots: the record's coarse pictures, and a place on them for each stop."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.core.decision.decision import Decision
from cutline.core.records.document.rendering import SANS
from cutline.core.records.privacy.pictures import people_drawn, picture_of
from cutline.core.report.figures.figure import Figure, Marks, Spot
from cutline.core.report.figures.logarithmic import drawable, drawable_marks
from cutline.core.report.figures.plots import CALIBRATION, DECISION, Plot
from cutline.core.report.render import svg
from cutline.core.report.text.people import words_of
from cutline.core.report.text.sentences import observed_caption

MOST_VIEWS = 5
_NOT_MARKED = "There is no marker, as this value counts other {people} than the lines do"
_USUAL = frozenset[str]()

Place = tuple[float, float]
"""In percent of a picture's width and height, from its top left corner."""


@dataclass(frozen=True)
class SharedPlot:
    key: str
    views: tuple[str, ...]
    """As SVG, from the narrowest x axis to the widest. The widest that any stop needs is shown."""
    reading: str
    needs: tuple[int, ...]
    """For each decision, its view."""
    places: tuple[tuple[Place | None, ...], ...]
    """For each decision, its marker on each view."""
    summaries: tuple[str, ...]


def _place(figure: Figure, area: svg.Area, spot: Spot | None) -> Place | None:
    drawn = drawable(figure)
    if (spot := drawable_marks(Marks(spot), drawn).point) is None:
        return None
    across, up = float(drawn.x.share(spot.x)), float(drawn.y.share(spot.y))
    if not (math.isfinite(across + up) and -0.01 <= min(across, up) <= max(across, up) <= 1.01):
        return None
    x, y = area.left + across * area.width, area.top + (1 - up) * area.height
    return round(100 * x, 1), round(100 * y, 1)


def _summary(plot: Plot, decision: Decision, marks: Marks) -> str:
    """Of the selected step alone, since another slider may have moved the others."""
    if plot is CALIBRATION and not decision.choice.is_one_cutoff:
        return observed_caption(decision) if decision.cutoff.is_one_number else ""
    return marks.summary if marks.point else ""


def _is_drawn(plot: Plot, decision: Decision, proposed: Decision) -> bool:
    """The decision curve is of the people whom the proposed rule counts, and can mark no others."""
    return plot is not DECISION or decision.origin.exclusions == proposed.origin.exclusions


def shared_plot(plot: Plot, decisions: Sequence[Decision], proposed: Decision) -> SharedPlot:
    are_drawn = [_is_drawn(plot, each, proposed) for each in decisions]
    own, figures, marks = plot.figure(proposed, _USUAL), [], []
    for decision, is_drawn in zip(decisions, are_drawn, strict=True):
        figures.append(plot.figure(decision, _USUAL) if is_drawn else own)
        marks.append(plot.marks(decision, _USUAL) if is_drawn else Marks())
    by_reach = {each.x.high: each for each in (*figures[::-1], own)}
    reaches = sorted(by_reach)[-MOST_VIEWS:]
    views, areas = [], []
    for figure in (by_reach[each] for each in reaches):
        # So that the coarse curve passes through the markers that lie on it.
        colour = figure.lines[-1].colour if figure.lines else ""
        spots = tuple(replace(each.point, colour=colour) for each in marks if each.point)
        coarse = picture_of(figure, Marks(others=spots), "", people_drawn(proposed)).figure()
        views.append(svg.as_svg(coarse, Marks(), SANS))
        areas.append((coarse, svg.plot_area(coarse)))
    reading = plot.caption(proposed, own, Marks(plot.marks(proposed, _USUAL).point))
    return SharedPlot(
        plot.key,
        tuple(views),
        reading,
        tuple(sum(reach < each.x.high for reach in reaches) for each in figures),
        tuple(tuple(_place(*view, each.point) for view in areas) for each in marks),
        tuple(
            _summary(plot, decision, mark) if is_drawn else words_of(proposed)(_NOT_MARKED)
            for is_drawn, decision, mark in zip(are_drawn, decisions, marks, strict=True)
        ),
    )
