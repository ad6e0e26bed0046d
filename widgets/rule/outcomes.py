"""The four outcomes as a matrix of counts and as an icon array."""

import math
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from cutline.core.policy.counts import Confusion
from cutline.core.report.overview.consequences import Rate
from cutline.core.report.text.people import DOTS, OUTCOMES, Crowd, Matrix, Outcome
from cutline.widgets.controls.basic import named
from cutline.widgets.controls.painted import Painted
from cutline.widgets.painting import CENTRE, RIGHT, SMALL, TextStyle, blank_pixmap, smooth_painter
from cutline.widgets.theme import colour, line_height

LEAST_HEIGHT = 30
"""In pixels. Where the sentences leave less room than this, the dots are left out."""


class MatrixView(Painted):
    matrix: Matrix
    _counts: Confusion

    def __init__(self) -> None:
        super().__init__()
        named(self, "confusion_matrix", "Confusion matrix")
        self._headings: object = None
        self._backdrop: QPixmap | None = None
        self._boxes: dict[Outcome, QRectF] = {}
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.restyle()

    def restyle(self) -> None:
        self._backdrop, self._large = None, TextStyle.of(1.6, bold=True)
        self.setMinimumHeight(round(7.1 * line_height()))
        self.setMaximumHeight(round(9.2 * line_height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._backdrop = None

    def show_matrix(self, matrix: Matrix, counts: Confusion) -> None:
        """`counts` are the numbers that the matrix puts into words."""
        if (headings := (matrix.columns, matrix.rows, matrix.names)) != self._headings:
            self._headings, self._backdrop = headings, None
            self.update()
        for outcome, box in self._boxes.items():
            if self.matrix.counts[outcome] != matrix.counts[outcome]:
                self.update(box.toAlignedRect())
        self.matrix, self._counts = matrix, counts
        self.setAccessibleDescription(matrix.description)

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._backdrop is None or self._backdrop.devicePixelRatio() != ratio:
            self._backdrop = blank_pixmap(self.size(), ratio, "card")
            with smooth_painter(self._backdrop) as painter:
                self._draw_backdrop(painter)
        with smooth_painter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            for outcome, box in self._boxes.items():
                is_count = getattr(self._counts, outcome) >= 0  # NaN is "not estimable".
                style = self._large if is_count else TextStyle.of(bold=True)
                style.draw(painter, box, self.matrix.counts[outcome], f"on_{outcome}", CENTRE)

    def _draw_backdrop(self, painter: QPainter) -> None:
        small, matrix = TextStyle.of(SMALL), self.matrix
        longest = max(small.width(word) for text in matrix.rows for word in text.split() or [""])
        left, top = min(longest + 8, self.width() * 0.26), small.height + 3
        width, height = (self.width() - left) / 2, (self.height() - top) / 2
        for index in range(2):
            above = QRectF(left + index * width, 0, width, small.height)
            small.draw(painter, above, matrix.columns[index], "muted", CENTRE)
            beside = QRectF(0, top + index * height, left - 2, height)
            small.wrap(painter, beside, matrix.rows[index], "muted")
        for index, outcome in enumerate(OUTCOMES):
            cell = QRectF(left + index % 2 * width, top + index // 2 * height, width, height)
            cell.adjust(1.5, 1.5, -1.5, -1.5)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(outcome))
            painter.drawRoundedRect(cell, 5, 5)
            spare = (cell.height() - self._large.height - small.height) / 2
            number = QRectF(
                cell.left() + 2, cell.top() + spare - 1, cell.width() - 4, self._large.height
            )
            self._boxes[outcome] = number
            name = QRectF(number.left(), number.bottom(), number.width(), small.height)
            small.draw(painter, name, matrix.names[outcome], f"on_{outcome}", CENTRE)


class Rates(Painted):
    """Sensitivity beside specificity, and PPV beside NPV."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("rates")
        self._rates: tuple[Rate, ...] = ()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.restyle()

    def restyle(self) -> None:
        self._small = TextStyle.of(SMALL)
        self.setFixedHeight(round(2.5 * self._small.height))

    def show_rates(self, rates: tuple[Rate, ...]) -> None:
        if rates != self._rates:
            self._rates = rates
            self.setAccessibleName(", ".join(f"{name} {value}" for name, value, _ in rates))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        small, height, room = self._small, self.height() / 2, self.width() - 14
        for shown in ([rate[:2] for rate in self._rates], [rate[::2] for rate in self._rates]):
            needs = [small.width(name) + small.width(value) + 4 for name, value in shown]
            if max(needs[::2], default=0) + max(needs[1::2], default=0) <= room:
                break
        left = min(max(room / 2, *needs[::2], 0), room - max(needs[1::2], default=0))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("card"))
            for index, (name, value) in enumerate(shown):
                box = QRectF(0, index // 2 * height, left, height)
                if index % 2:
                    box = QRectF(left + 14, box.top(), room - left, height)
                small.draw(painter, box, value, "ink", RIGHT)
                box.setWidth(box.width() - small.width(value) - 4)
                small.draw(painter, box, name, "muted")


class IconArray(Painted):
    """Copied from four pixmaps of dots, one in each colour, so no dot is drawn during a drag."""

    def __init__(self) -> None:
        super().__init__()
        named(self, "icon_array", "The same people as dots")
        self.crowd: Crowd = ()
        self._pixmaps: dict[Outcome, QPixmap] = {}
        self._rows, self._pitch = 20, (1.0, 1.0)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 0)

    def restyle(self) -> None:
        self._pixmaps = {}

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pixmaps = {}
        self.setMaximumHeight(round(self.width() * 0.63))

    def show_crowd(self, crowd: Crowd) -> None:
        """Only the columns that a border between two colours has crossed are repainted."""
        old, self.crowd = self.crowd, crowd
        if len(old) != len(crowd) or not self._pixmaps:
            self.update()
            return
        borders = (accumulate(dots for _, dots in each) for each in (old, crowd))
        for was, now in zip(*borders, strict=True):
            if was != now:
                left, right = (self._pitch[0] * (x // self._rows) for x in sorted((was, now)))
                self.update(int(left) - 1, 0, int(right - left + self._pitch[0]) + 4, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if not self._pixmaps or self._pixmaps["tp"].devicePixelRatio() != ratio:
            self._draw_pixmaps(ratio)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("card"))
            if self.height() < LEAST_HEIGHT:
                return
            start, dirty = 0, event.region()
            for outcome, dots in self.crowd:
                for box in self._boxes(start, start + dots):
                    if dirty.intersects(box.toAlignedRect()):
                        painter.setClipRect(box)
                        painter.drawPixmap(0, 0, self._pixmaps[outcome])
                start += dots

    def _boxes(self, start: int, stop: int) -> list[QRectF]:
        """Dots fill column by column: part of one, some whole ones, and part of another."""
        rows, (across, down), boxes = self._rows, self._pitch, []
        while start < stop:
            column, row = divmod(start, rows)
            wide = max((stop - start) // rows, 1) if row == 0 else 1
            tall = min(rows - row, stop - start)
            boxes.append(QRectF(column * across, row * down, wide * across, tall * down))
            start += wide * tall
        return boxes

    def _draw_pixmaps(self, ratio: float) -> None:
        width, height = self.width(), self.height()
        # As many rows as keep the dots evenly spaced both ways.
        self._rows = max(round(math.sqrt(DOTS * height / max(width, 1))), 1)
        across = width / math.ceil(DOTS / self._rows)
        self._pitch = across, down = across, min(height / self._rows, across * 1.1)
        radius = min(across, down) * 0.41
        places = (divmod(dot, self._rows) for dot in range(DOTS))
        # The card with a hole for each dot is drawn once, and laid over each colour.
        holes = QPixmap(self.size() * ratio)
        holes.setDevicePixelRatio(ratio)
        holes.fill(Qt.GlobalColor.transparent)
        with smooth_painter(holes) as painter:
            painter.fillRect(self.rect().adjusted(0, 0, 1, 1), colour("card"))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
            painter.setPen(QPen(colour("ink"), 2 * radius, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints([QPointF((x + 0.5) * across, (y + 0.5) * down) for x, y in places])
        for outcome in OUTCOMES:
            self._pixmaps[outcome] = blank_pixmap(self.size(), ratio, outcome)
            with QPainter(self._pixmaps[outcome]) as painter:
                painter.drawPixmap(0, 0, holes)
