"""Which colour is which line."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent

from cutline.core.report.figures.figure import Key
from cutline.widgets.controls.painted import OneLine
from cutline.widgets.painting import SMALL, TextStyle, smooth_painter
from cutline.widgets.theme import colour

INDENT = 12.0
SWATCH = 16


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
        """In one row. Where that is too long, the longest names are shortened first."""
        small, left, height = TextStyle.of(SMALL), INDENT, self.height()
        widths = [small.width(key.label) + 2 for key in self._keys]
        room = self.width() - INDENT - len(widths) * (SWATCH + 20)
        while sum(widths) > room and max(widths) > 20:
            widths = [min(width, max(widths) - 4) for width in widths]
        with smooth_painter(self) as painter:
            for key, width in zip(self._keys, widths, strict=True):
                painter.fillRect(QRectF(left, height / 2 - 1.5, SWATCH, 3), colour(key.colour))
                box = QRectF(left + SWATCH + 5, 0, width, height)
                small.draw(painter, box, key.label, key.colour)
                left += SWATCH + 20 + width
