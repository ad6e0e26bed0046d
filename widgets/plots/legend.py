"""Which colour is which line."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent

from cutline.core.report.figures.figure import Key
from cutline.widgets.controls.basic import OneLine
from cutline.widgets.painting import SMALL, Type, smooth_painter
from cutline.widgets.theme import colour

SWATCH = 16


def draw_legend(painter: QPainter, box: QRectF, keys: tuple[Key, ...]) -> None:
    """In one row. Where that is too long, the longest names give way first."""
    small, left = Type.of(SMALL), box.left()
    widths = [small.width(key.label) + 2 for key in keys]
    room = box.width() - len(keys) * (SWATCH + 20)
    while sum(widths) > room and max(widths) > 20:
        widths = [min(width, max(widths) - 4) for width in widths]
    for key, width in zip(keys, widths, strict=True):
        painter.fillRect(QRectF(left, box.center().y() - 1.5, SWATCH, 3), colour(key.colour))
        small.draw(
            painter,
            QRectF(left + SWATCH + 5, box.top(), width, box.height()),
            key.label,
            key.colour,
        )
        left += SWATCH + 20 + width


class Legend(OneLine):
    def __init__(self) -> None:
        super().__init__(scale=SMALL)
        self._keys: tuple[Key, ...] = ()
        self.live()
        self.hide()

    def show_keys(self, keys: tuple[Key, ...]) -> None:
        if keys != self._keys:
            self._keys = keys
            self.set_text(", ".join(key.label for key in keys))
            self.setVisible(bool(keys))

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            draw_legend(painter, QRectF(self.rect()).adjusted(12, 0, 0, 0), self._keys)
