"""Where a plot's labels go so that they cover no curve. Both renderers use it, in pixels."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from cutline.core.arrays import Floats, Numbers
from cutline.core.report.figures.figure import Axis, Figure, Line, thinned

GRAIN = 3
"""The side, in pixels, of a cell in the grid of what is drawn."""
GAP = 4
ALONG = (0.86, 0.74, 0.62, 0.5, 0.38, 0.26, 0.14, 0.05)
"""Where to try a line's label, as shares of its visible length, in order of preference."""
CROWDING = 0.2
"""The cost of each point of another line near a label, which might seem to name that line."""
AWAY = 7
"""The cost of a label in a corner, far from what it names."""
COVERING = 12
"""The cost of hiding a marker."""
MARGIN = 3
"""How far a line may run past the plot's sides, in widths of the plot."""

Pixel = tuple[float, float]


def in_view(line: Line, view: Axis, columns: int) -> tuple[Floats, Floats]:
    """The points of a line to draw, with distant ends moved along it towards the plot.

    Clipping the y of a distant end would otherwise change the slope of the part in view.
    """
    x, y = thinned(line, view, columns)
    margin = MARGIN * (view.high - view.low)
    near = x.clip(view.low - margin, view.high + margin)
    if (moved := near != x).any():
        y[moved] = np.interp(near[moved], x, y)
    return near, y


class Label(NamedTuple):
    text: str
    colour: str
    left: float
    top: float
    width: float
    height: float
    in_corner: bool = False


class LabelPlacer:
    """Tries each label in several places, and takes the one that covers least.

    Pixels count from the plot area's top left. `labels` holds those of the lines and dots.
    """

    def __init__(
        self,
        figure: Figure,
        width: float,
        height: float,
        size_of: Callable[[str], tuple[float, float]],
        vertical: float | None = None,
    ) -> None:
        """`vertical` is the x of an upright line to keep clear of, where that line cannot move."""
        self._figure, self._width, self._height, self._measure = figure, width, height, size_of
        self._ink = np.zeros((int(height) // GRAIN + 1, int(width) // GRAIN + 1))
        self._sums: Floats | None = None
        if figure.y.floor is not None:
            self._ink[max(int(self.pixels(0, figure.y.floor)[1]) // GRAIN, 0) :] = 0.5
        traces = [self._trace(*in_view(line, figure.x, int(width) // 4)) for line in figure.lines]
        if vertical is not None:
            self._trace(np.full(2, vertical), np.array([figure.y.low, figure.y.high]))
        for band in figure.bands:
            self._trace(band.x, band.low, 0.25)
            self._trace(band.x, band.high, 0.25)
        for dots in figure.dots:
            for x, y in map(self.pixels, dots.x, dots.y):
                self._cover(Label("", "", x - GAP, y - GAP, 2 * GAP, 2 * GAP))
        self.labels: list[Label] = []
        for dots in figure.dots:
            if dots.label and self._holds(*self.pixels(dots.x[0], dots.y[0])):
                self._keep(self.beside(dots.x[0], dots.y[0], dots.label, dots.colour, GAP + 3))
        for line, trace in zip(figure.lines, traces, strict=True):
            if line.label and len(trace[0]):
                others = [each for each in traces if each is not trace]
                others += [_outline(each) for each in self.labels]
                near = np.hstack([np.zeros((2, 0)), *others])
                places = self._along(trace, line.label, line.colour, near if line.dashed else None)
                if line.dashed:
                    places = chain(places, self._corners(f"- - - {line.label}", line.colour))
                self._keep(self._best(places, partial(_crowding, near)))

    def beside(
        self,
        x: float,
        y: float,
        text: str,
        colour: str,
        gap: float,
        markers: Sequence[Pixel] = (),
        others: Sequence[Label] = (),
    ) -> Label:
        """The best place for a point's label. The point and the `markers` are in data units.

        `others` are the labels of markers that were placed before it.
        """
        (across, down), (width, height) = self.pixels(x, y), self._size_of(text)
        taken = [self.pixels(*marker) for marker in markers]
        lefts = (across + gap, across - gap - width)
        tops = [down + gap / 2, down - gap / 2 - height, down - height / 2]
        tops += [down + gap + height, down - gap - 2 * height, down + gap + 2 * height]

        def covering(label: Label) -> float:
            far = min(max(abs(label.top + height / 2 - down) - height, 0) / GRAIN, 2)
            hidden = sum(_is_near(label, *each, GAP) for each in taken)
            return float(far + COVERING * (hidden + sum(_overlap(label, x) for x in others)))

        places = (Label(text, colour, left, top, width, height) for top in tops for left in lefts)
        further = Label(text, colour, across + gap + 2 * height, down - height / 2, width, height)
        # A word or two, such as an action's name, means nothing away from its point.
        corners = self._corners(text, colour) if width > self._width / 4 else ()
        return self._best(chain(places, [further], corners), covering)

    def moved(self, label: Label, start: Pixel, end: Pixel, text: str) -> Label | None:
        """A label carried along with its point, in pixels. None if it would leave the plot."""
        width, _ = self._size_of(text)
        left, top, middle = label.left, label.top, label.left + label.width / 2
        keeps_right_edge = middle > self._width / 2 if label.in_corner else middle < start[0]
        if keeps_right_edge:
            left += label.width - width
        if not label.in_corner:
            left, top = left + end[0] - start[0], top + end[1] - start[1]
        fits = self._holds(left, top) and self._holds(left + width, top + label.height)
        return label._replace(text=text, left=left, top=top, width=width) if fits else None

    def _size_of(self, text: str) -> tuple[float, float]:
        """No wider than the plot: a longer label is cut when it is drawn."""
        width, height = self._measure(text)
        return min(width, self._width - 3 * GAP), height

    def _corners(self, text: str, colour: str) -> Iterator[Label]:
        """Places in the plot's corners, for a label that does not fit beside what it names."""
        width, height = self._size_of(text)
        floor = self._figure.y.floor
        bottom = self._height if floor is None else min(self.pixels(0, floor)[1], self._height)
        for top in (bottom - height - GAP, GAP, bottom - 2 * height - 2 * GAP):
            for left in (self._width - width - GAP, 2 * GAP):
                yield Label(text, colour, left, top, width, height, in_corner=True)

    def pixels(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        across, down = self._figure.x, self._figure.y
        return (
            (x - across.low) / (across.high - across.low) * self._width,
            (down.high - y) / (down.high - down.low) * self._height,
        )

    def _holds(self, across: Numbers, down: Numbers) -> Numbers:
        return (across >= 0) & (across <= self._width) & (down >= 0) & (down <= self._height)

    def _trace(self, x: Floats, y: Floats, weight: float = 1.0) -> Floats:
        """Mark a line's cells as taken. Returns its visible pixels, evenly spaced, as (2, n)."""
        across, down = self.pixels(x, y)
        known = np.isfinite(down)
        across, down = across[known], down[known].clip(-3 * self._height, 4 * self._height)
        if not len(across):
            return np.zeros((2, 0))
        length = np.append(0, np.cumsum(np.hypot(np.diff(across), np.diff(down))))
        even = np.linspace(0, length[-1], min(int(length[-1] / 2) + 2, 20_000))
        points = np.array([np.interp(even, length, across), np.interp(even, length, down)])
        points = points[:, self._holds(*points)]
        cells = points[1].astype(int) // GRAIN, points[0].astype(int) // GRAIN
        self._ink[cells] = np.maximum(self._ink[cells], weight)
        return points

    def _along(
        self, trace: Floats, text: str, colour: str, avoid: Floats | None
    ) -> Iterator[Label]:
        """Places beside a line, except where it runs so close to `avoid` as to be ambiguous."""
        width, height = self._size_of(text)
        for share in ALONG:
            x, y = trace[:, int(share * (trace.shape[1] - 1))].tolist()
            if avoid is not None and (np.hypot(avoid[0] - x, avoid[1] - y) < 2 * GAP).any():
                continue
            for top in (y - GAP - height, y + GAP, y - 3 * GAP - height, y + 3 * GAP):
                for left in (x - width / 2, x + GAP, x - GAP - width):
                    yield Label(text, colour, left, top, width, height)

    def _cells(self, label: Label) -> tuple[int, int, int, int]:
        rows, columns = self._ink.shape
        top, left = max(label.top, 0), max(label.left, 0)
        return (
            min(int(top) // GRAIN, rows),
            min(int(top + label.height) // GRAIN + 1, rows),
            min(int(left) // GRAIN, columns),
            min(int(left + label.width) // GRAIN + 1, columns),
        )

    def _ink_under(self, label: Label) -> float:
        """How much a label would cover. A summed-area table makes this quick during a drag."""
        if self._sums is None:
            self._sums = np.pad(self._ink.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
        (top, bottom, left, right), at = self._cells(label), self._sums.item
        return at(bottom, right) - at(top, right) - at(bottom, left) + at(top, left)

    def _best(self, places: Iterator[Label], penalty: Callable[[Label], float]) -> Label:
        best: tuple[float, Label] | None = None
        for place in places:
            if place.in_corner and best is not None and best[0] <= AWAY:
                break
            left = min(max(place.left, 2), self._width - place.width - 2)
            top = min(max(place.top, 0), self._height - place.height)
            inside = place
            if (left, top) != (place.left, place.top):
                inside = place._replace(left=left, top=top)
            cost = self._ink_under(inside) + (abs(left - place.left) + abs(top - place.top)) / 4
            cost += AWAY * place.in_corner
            if best is None or cost < best[0]:
                cost += penalty(inside)
            if best is None or cost < best[0]:
                best = cost, inside
            if best[0] < 1.5:
                break
        assert best is not None
        return best[1]

    def _cover(self, label: Label) -> None:
        top, bottom, left, right = self._cells(label)
        self._ink[top:bottom, left:right], self._sums = 1, None

    def _keep(self, label: Label) -> None:
        self.labels.append(label)
        self._cover(label)


def _overlap(one: Label, other: Label) -> bool:
    across = -one.width - GAP < one.left - other.left < other.width + GAP
    return across and -one.height < one.top - other.top < other.height


def _is_near(label: Label, x: Numbers, y: Numbers, reach: float) -> Numbers:
    across = abs(x - label.left - label.width / 2) < label.width / 2 + reach
    return across & (abs(y - label.top - label.height / 2) < label.height / 2 + reach)


def _outline(label: Label) -> Floats:
    across = np.arange(label.left, label.left + label.width, 2)
    return np.array(
        [np.tile(across, 2), np.repeat([label.top, label.top + label.height], len(across))]
    )


def _crowding(others: Floats, label: Label) -> float:
    return CROWDING * float(np.count_nonzero(_is_near(label, others[0], others[1], 3 * GAP)))
