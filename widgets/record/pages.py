"""A record's pages, just as the PDF will have them."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from cutline.widgets.painting import smooth_painter
from cutline.widgets.theme import colour

MARGIN = 10
PAGE_INCHES = 8.3


class _PageImages(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.pages: Sequence[QImage] = ()

    def _boxes(self) -> list[QRectF]:
        boxes, top, width = [], float(MARGIN), self.width() - 2 * MARGIN
        for page in self.pages:
            boxes.append(QRectF(MARGIN, top, width, width * page.height() / page.width()))
            top = boxes[-1].bottom() + MARGIN
        return boxes

    def fit(self) -> None:
        self.setMinimumHeight(int(self._boxes()[-1].bottom()) + MARGIN if self.pages else 0)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.fillRect(event.rect(), colour("border"))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for page, box in zip(self.pages, self._boxes(), strict=True):
                if box.intersects(QRectF(event.rect())):
                    painter.drawImage(box, page)
            if not self.isEnabled():
                painter.fillRect(event.rect(), colour("window", 0.85))
            if not self.isEnabled() or not self.pages:
                painter.setPen(colour("ink"))
                middle = self.visibleRegion().boundingRect()
                painter.drawText(middle, Qt.AlignmentFlag.AlignCenter, "Preparing the pages…")


class Pages(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("record_pages")
        self.setAccessibleName("The record's pages")
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._images = _PageImages()
        self.setWidget(self._images)

    @property
    def count(self) -> int:
        """How many pages are shown; 0 while they are out of date."""
        return len(self._images.pages) if self._images.isEnabled() else 0

    @property
    def dots_per_inch(self) -> float:
        """Enough to stay sharp if the dialog is made a little wider."""
        return max(self.width(), 600) * self.devicePixelRatioF() * 1.4 / PAGE_INCHES

    def show_pages(self, pages: Sequence[bytes], spoken: str) -> None:
        self._images.pages = [QImage.fromData(each) for each in pages]
        self._images.setEnabled(True)
        self._images.fit()
        self.setAccessibleDescription(spoken)

    def mark_outdated(self) -> None:
        """Dim the pages, whose numbers are no longer the decision's."""
        self._images.setEnabled(False)
        self.setAccessibleDescription("")
