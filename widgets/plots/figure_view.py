"""A figure that nothing moves over."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent, QResizeEvent

from cutline.core.report.figures.figure import Figure
from cutline.widgets.controls.painted import Painted
from cutline.widgets.painting import TextStyle, smooth_painter
from cutline.widgets.plots.canvas import Canvas, Frame
from cutline.widgets.theme import line_height


class FigureView(Painted):
    def __init__(self, figure: Figure, canvas: Canvas) -> None:
        super().__init__()
        self.figure, self._canvas = figure, canvas
        self._frame: Frame | None = None
        self.setAccessibleName(f"{figure.title} plot")
        self.setFixedHeight(12 * line_height())

    def restyle(self) -> None:
        self._frame = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._frame = None

    def paintEvent(self, event: QPaintEvent) -> None:
        title = TextStyle.of(1.08, bold=True)
        if self._frame is None:
            box = QRectF(self.rect()).adjusted(8, title.height + 12, -10, -6)
            self._frame = self._canvas.draw(self.figure, self.size(), box, self.devicePixelRatioF())
        with smooth_painter(self) as painter:
            painter.drawPixmap(0, 0, self._frame.pixmap)
            title.draw(
                painter, QRectF(10, 6, self.width() - 20, title.height), self.figure.title, "ink"
            )
