"""A figure with a logarithmic x axis, restated on a linear axis of logarithms for drawing."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.core.arrays import Numbers
from cutline.core.caching import cached
from cutline.core.report.figures.figure import Axis, Figure, Marks
from cutline.core.report.text import numbers


@dataclass(frozen=True)
class PowersAxis(Axis):
    """Its values are logarithms to base 10, and its ticks name what they are of."""

    def ticks(self, most: int) -> list[tuple[float, str]]:
        decades = range(math.floor(self.low), math.ceil(self.high) + 1)
        for digits in (range(1, 10), (1, 2, 5), (1, 3), (1,)):
            values = [float(f"{digit}e{decade}") for decade in decades for digit in digits]
            shown = [each for each in values if self.low <= math.log10(each) <= self.high]
            if len(shown) <= max(most, 2):
                break
        if len(shown) < 2:
            return [
                (math.log10(at), text)
                for at, text in Axis("", 10**self.low, 10**self.high).ticks(most)
            ]
        return [
            (math.log10(x), numbers.short(x))
            for x in shown[:: math.ceil(len(shown) / max(most, 2))]
        ]


def _log(x: Numbers) -> Numbers:
    """Zero and less go far to the left."""
    return np.log10(np.maximum(x, 1e-300))


def moved(marks: Marks, along: Callable[[Any], Any]) -> Marks:
    point, *others = (x and replace(x, x=float(along(x.x))) for x in (marks.point, *marks.others))
    vertical = None if marks.vertical is None else float(along(marks.vertical))
    return replace(marks, point=point, vertical=vertical, others=tuple(filter(None, others)))


def drawable(figure: Figure) -> Figure:
    return _on_logarithms(figure) if figure.x.log else figure


@cached
def _on_logarithms(figure: Figure) -> Figure:
    return replace(
        figure,
        x=PowersAxis(figure.x.label, math.log10(figure.x.low), math.log10(figure.x.high)),
        lines=tuple(replace(each, x=_log(each.x)) for each in figure.lines),
        bands=tuple(replace(each, x=_log(each.x)) for each in figure.bands),
        bars=tuple(replace(each, edges=_log(each.edges)) for each in figure.bars),
        dots=tuple(replace(each, x=_log(each.x)) for each in figure.dots),
    )


def drawable_marks(marks: Marks, drawn: Figure) -> Marks:
    return moved(marks, _log) if isinstance(drawn.x, PowersAxis) else marks
