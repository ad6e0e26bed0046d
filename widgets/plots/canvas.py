"""A `Figure` drawn once by pyqtgraph into a pixmap. Markers are painted over it, elsewhere."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, QTimer
from PySide6.QtGui import QPainter, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QGraphicsPolygonItem, QWidget

from cutline.core.report.figures.figure import Axis, Figure, defined_runs
from cutline.core.report.render.labels import LabelPlacer, in_view
from cutline.widgets.painting import CENTRE, SMALL, TextStyle, blank_pixmap, smooth_painter
from cutline.widgets.theme import colour

BUDGET_SECONDS = 0.02
"""How long to spend drawing figures in one turn of the event loop."""
CLIP_HEIGHTS = 50
"""Curves are clipped this far from the plot: Qt is slow to draw a line to a distant point."""


@dataclass(frozen=True, eq=False)
class Frame:
    """A figure as drawn, with the mapping between its values and its pixels."""

    figure: Figure
    pixmap: QPixmap
    area: QRectF
    """Inside the axes."""
    placer: LabelPlacer

    def place(self, x: float, y: float) -> QPointF:
        return self.area.topLeft() + QPointF(*self.placer.pixels(x, y))

    def value(self, point: QPointF) -> tuple[float, float]:
        across, down, area = self.figure.x, self.figure.y, self.area
        x = min(max((point.x() - area.left()) / area.width(), 0), 1)
        y = min(max((area.bottom() - point.y()) / area.height(), 0), 1)
        return across.low + x * (across.high - across.low), down.low + y * (down.high - down.low)


class Canvas:
    """One hidden pyqtgraph view that draws any figure. All the plots share it."""

    def __init__(self, parent: QWidget) -> None:
        self._widget = pg.GraphicsView(parent, background=None)
        self._widget.hide()
        self._box = pg.ViewBox(enableMenu=False, enableMouse=False)
        self._box.disableAutoRange()
        self._axes = [pg.AxisItem(side, linkView=self._box) for side in ("bottom", "left")]
        for item in (self._box, *self._axes):
            self._widget.scene().addItem(item)
        self._spent, self._pixel_ratio = 0.0, 1.0

    @property
    def is_over_budget(self) -> bool:
        return self._spent > BUDGET_SECONDS

    def _renew_budget(self) -> None:
        self._spent = 0.0

    def draw(self, figure: Figure, size: QSize, box: QRectF, pixel_ratio: float) -> Frame:
        """The axes and their titles fill `box`, on a pixmap of `size`."""
        start, small = time.perf_counter(), TextStyle.of(SMALL)
        line = small.height
        y_ticks = figure.y.ticks(min(int((box.height() - 2.6 * line) / (line * 1.75)), 6))
        left = max((small.width(text) for _, text in y_ticks), default=0) + 9
        left = max(left, small.width("100%") + 9 if y_ticks else line) + line * 1.3 * bool(
            figure.y.label
        )
        area = (
            box.adjusted(left, line * 0.3, -small.width("100%") / 2 + 3, -line * 2.55)
            .toRect()
            .toRectF()
        )
        area.setSize(area.size().expandedTo(QSizeF(20, 20)))
        widest = max((small.width(text) for _, text in figure.x.ticks(8)), default=1)
        x_ticks = figure.x.ticks(min(int(area.width() / (widest + 14)), 8))

        self._pixel_ratio = pixel_ratio
        pixmap = blank_pixmap(size, pixel_ratio, "card")
        placer = LabelPlacer(figure, area.width(), area.height(), small.size)
        with smooth_painter(pixmap) as painter:
            self._arrange(figure, area, small, x_ticks, y_ticks)
            self._fill(figure, int(area.width() * pixel_ratio * 1.1), x_ticks, y_ticks)
            whole = QRectF(QPointF(), size.toSizeF())
            self._widget.scene().render(painter, whole, whole)
            self._box.clear()
            _draw_titles(painter, figure, box, area, small)
            for each in placer.labels:
                place = QRectF(each.left, each.top, each.width + 1, each.height)
                small.draw(painter, place.translated(area.topLeft()), each.text, each.colour)
        self._spent += time.perf_counter() - start
        QTimer.singleShot(0, self._widget, self._renew_budget)
        return Frame(figure, pixmap, area, placer)

    def _arrange(self, figure: Figure, area: QRectF, small: TextStyle, *ticks: Any) -> None:
        self._box.setGeometry(area)
        depth = 2 * small.height
        places = (
            QRectF(area.left(), area.bottom(), area.width(), depth),
            QRectF(0, area.top(), area.left(), area.height()),
        )
        self._axes[0].setHeight(depth)
        self._axes[1].setWidth(area.left())
        for axis, place, marks in zip(self._axes, places, ticks, strict=True):
            axis.setTicks([marks])
            axis.setPen(self._pen("muted" if marks else "card", 0.6))
            axis.setTextPen(colour("muted"))
            axis.setStyle(
                tickFont=small.font, tickLength=4, tickTextOffset=3, hideOverlappingLabels=60
            )
            axis.setGeometry(place)
        x, y = figure.x, figure.y
        self._box.setRange(xRange=(x.low, x.high), yRange=(y.low, y.high), padding=0)
        self._widget.scene().prepareForPaint()

    def _fill(self, figure: Figure, columns: int, *ticks: list[tuple[float, str]]) -> None:
        x, y = figure.x, figure.y
        grid = [point for at, _ in ticks[0] for point in ((at, y.low), (at, y.high))]
        grid += [point for at, _ in ticks[1] for point in ((x.low, at), (x.high, at))]
        items = [
            pg.PlotCurveItem(
                *np.array(grid).reshape(-1, 2).T, connect="pairs", pen=self._pen("grid", 1)
            )
        ]
        for band in figure.bands:
            for run in defined_runs(band.low, band.high):
                xs = np.concatenate([band.x[run], band.x[run][::-1]])
                ys = _clipped(np.concatenate([band.low[run], band.high[run][::-1]]), y)
                shape = QGraphicsPolygonItem(
                    QPolygonF(list(map(QPointF, xs.tolist(), ys.tolist())))
                )
                shape.setBrush(colour(band.colour, 0.16))
                shape.setPen(QPen(Qt.PenStyle.NoPen))
                items.append(shape)
        for bars in figure.bars:
            inset = np.diff(bars.edges) * 0.07
            sides = {"x0": bars.edges[:-1] + inset, "x1": bars.edges[1:] - inset}
            style = {"brush": colour(bars.colour), "pen": pg.mkPen(None)}
            items.append(pg.BarGraphItem(**sides, y0=bars.base, y1=bars.tops, **style))
        for each in figure.lines:
            xs, ys = in_view(each, x, columns if not each.dashed else columns // 8)
            pen = self._pen(each.colour, each.width, dashed=each.dashed)
            curve = pg.PlotCurveItem(xs, _clipped(ys, y), pen=pen, connect="finite", antialias=True)
            # Qt strokes one long jagged path many times slower than the same separate segments.
            curve.setSegmentedLineMode("on" if len(xs) > 300 and not each.dashed else "off")
            items.append(curve)
        for dots in figure.dots:
            if dots.low is not None and dots.high is not None:
                ends = np.repeat(dots.x, 2), np.stack([dots.low, dots.high], axis=1).ravel()
                items.append(
                    pg.PlotCurveItem(*ends, connect="pairs", pen=self._pen(dots.colour, 1))
                )
            look = {"symbol": "d", "size": 11} if dots.label else {"symbol": "o", "size": 6}
            fill = {"brush": colour(dots.colour), "pen": None, "useCache": False, "antialias": True}
            items.append(pg.ScatterPlotItem(dots.x, dots.y, **look, **fill))
        for order, item in enumerate(items):
            item.setZValue(order)
            self._box.addItem(item, ignoreBounds=True)

    def _pen(self, role: str, width: float, *, dashed: bool = False) -> QPen:
        """pyqtgraph's pens are measured in the screen's own pixels, whatever its scaling."""
        dash = [4, 3] if dashed else None
        pen: QPen = pg.mkPen(colour(role), width=width * self._pixel_ratio, dash=dash)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap if dashed else Qt.PenCapStyle.RoundCap)
        return pen


def _clipped(values: Any, axis: Axis) -> Any:
    reach = CLIP_HEIGHTS * (axis.high - axis.low)
    return values.clip(axis.low - reach, axis.high + reach)


def _draw_titles(
    painter: QPainter, figure: Figure, box: QRectF, area: QRectF, small: TextStyle
) -> None:
    """Painted here because pyqtgraph's own titles parse HTML and cannot be shortened."""
    line = small.height
    wide = small.width(figure.x.label) > area.width()
    across = box.adjusted(line, 0, 0, 0) if wide else area
    below = QRectF(across.left(), box.bottom() - line, across.width(), line)
    small.draw(painter, below, figure.x.label, "muted", CENTRE)
    along = (
        box.adjusted(0, 0, 0, -line / 2) if small.width(figure.y.label) > area.height() else area
    )
    painter.save()
    painter.translate(box.left(), along.bottom())
    painter.rotate(-90)
    small.draw(painter, QRectF(0, 0, along.height(), line), figure.y.label, "muted", CENTRE)
    painter.restore()
