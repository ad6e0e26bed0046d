"""A view of part of a figure."""

import math
from dataclasses import dataclass, replace

from cutline.core.report.figures.figure import Figure

CLOSEST = 1000
"""Curves are held at single precision, which is finer than a pixel up to this magnification."""

Span = tuple[float, float]
Point = tuple[float, float]


def _inside(low: float, size: float, whole: Span) -> Span:
    low = min(max(low, whole[0]), whole[1] - size)
    return low, low + size


@dataclass(frozen=True)
class Zoom:
    x: Span
    y: Span

    @classmethod
    def of(cls, figure: Figure) -> "Zoom":
        return cls((figure.x.low, figure.x.high), (figure.y.low, figure.y.high))

    def applied_to(self, figure: Figure) -> Figure:
        x = replace(figure.x, low=self.x[0], high=self.x[1])
        return replace(figure, x=x, y=replace(figure.y, low=self.y[0], high=self.y[1]))

    def scaled(self, factor: float, about: Point, whole: "Zoom") -> "Zoom | None":
        """Magnified around a point that stays where it is; None once all is in view."""
        closeness = (whole.x[1] - whole.x[0]) / (self.x[1] - self.x[0])
        factor = min(factor, CLOSEST / closeness)
        if closeness * factor <= 1.001:
            return None

        def span(now: Span, at: float, limit: Span) -> Span:
            at = at if math.isfinite(at) else now[0]
            return _inside(at - (at - now[0]) / factor, (now[1] - now[0]) / factor, limit)

        return Zoom(span(self.x, about[0], whole.x), span(self.y, about[1], whole.y))

    def moved(self, start: Point, end: Point, whole: "Zoom") -> "Zoom":
        """Panned, so that what lay at `start` comes to lie at `end`."""
        return Zoom(
            _inside(self.x[0] + start[0] - end[0], self.x[1] - self.x[0], whole.x),
            _inside(self.y[0] + start[1] - end[1], self.y[1] - self.y[0], whole.y),
        )
