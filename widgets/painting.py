"""Drawing text and cards. Text is always plain, whatever it contains."""

import html
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPen,
    QPixmap,
    QPolygonF,
    QStaticText,
)
from PySide6.QtWidgets import QWidget

from cutline.core.report.render.direction import in_reading_order
from cutline.widgets.theme import colour, font, line_height

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
BOTTOM_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom
_SHARES = {LEFT: (0, 0.5), RIGHT: (1, 0.5), CENTRE: (0.5, 0.5), BOTTOM_LEFT: (0, 1)}
_ELIDE = Qt.TextElideMode.ElideRight
RADIUS = 6.0
SMALL = 0.92


class TextStyle:
    """A font with its measurements, and the lines already laid out in it."""

    def __init__(self, chosen: QFont) -> None:
        self.font, self.metrics = chosen, QFontMetricsF(chosen)
        self.height = self.metrics.height()
        self._laid_out = lru_cache(maxsize=2048)(self._lay_out)

    @staticmethod
    def of(scale: float = 1.0, *, bold: bool = False) -> "TextStyle":
        return _style_of_font(font(scale, bold=bold))

    def _lay_out(self, text: str) -> tuple[QStaticText, float]:
        line = QStaticText(in_reading_order(" ".join(text.splitlines())))
        line.setTextFormat(Qt.TextFormat.PlainText)
        line.prepare(font=self.font)
        return line, line.size().width()

    def width(self, text: str) -> float:
        return self._laid_out(text)[1]

    def size(self, text: str) -> tuple[float, float]:
        return self.width(text), self.height

    def draw(
        self, painter: QPainter, box: QRectF, text: str, role: str, align: Qt.AlignmentFlag = LEFT
    ) -> None:
        """One line, shortened with an ellipsis if it does not fit."""
        if not text:
            return
        (line, width), room = self._laid_out(text), box.width()
        if width > room + 1:
            line, width = self._laid_out(self.metrics.elidedText(text, _ELIDE, room))
        across, down = _SHARES[align]
        painter.setFont(self.font)
        painter.setPen(colour(role))
        x, y = box.x() + (room - width) * across, box.y() + (box.height() - self.height) * down
        painter.drawStaticText(round(x), round(y), line)

    def wrap(
        self, painter: QPainter, box: QRectF, text: str, role: str, align: Qt.AlignmentFlag = LEFT
    ) -> None:
        painter.setFont(self.font)
        painter.setPen(colour(role))
        painter.drawText(box, align.value | Qt.TextFlag.TextWordWrap.value, in_reading_order(text))


_style_of_font = cache(TextStyle)


def smooth_painter(device: QWidget | QPixmap) -> QPainter:
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def blank_pixmap(size: QSize, pixel_ratio: float, role: str) -> QPixmap:
    """Sharp on a screen scaled by `pixel_ratio`."""
    pixmap = QPixmap(size * pixel_ratio)
    pixmap.setDevicePixelRatio(pixel_ratio)
    pixmap.fill(colour(role))
    return pixmap


def draw_card(painter: QPainter, box: QRectF, fill: str = "card", border: str = "border") -> None:
    painter.setPen(colour(border))
    painter.setBrush(colour(fill))
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS)


def draw_knob(painter: QPainter, centre: QPointF, radius: float, role: str = "accent") -> None:
    """From a cached pixmap: antialiasing a circle afresh costs ten times as much."""
    ratio, half = painter.device().devicePixelRatioF(), math.ceil(radius) + 2
    pixmap = _knob_pixmap(radius, half, colour(role).rgb(), colour("card").rgb(), ratio)
    painter.drawPixmap(QPointF(centre.x() - half, centre.y() - half), pixmap)


def draw_handle(
    painter: QPainter, centre: QPointF, radius: float, *, is_set: bool, has_focus: bool
) -> None:
    """A slider's knob. It is hollow until someone has set it."""
    if has_focus:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("accent", 0.25))
        painter.drawEllipse(centre, radius + 3, radius + 3)
    draw_knob(painter, centre, radius)
    if not is_set:
        draw_knob(painter, centre, radius * 0.55, "card")


@dataclass(frozen=True)
class Knob:
    centre: QPointF
    caption: str
    is_selected: bool
    is_set: bool


def draw_knobs(painter: QPainter, knobs: Sequence[Knob], width: int, *, has_focus: bool) -> None:
    """Each has its caption above it, where there is room. The selected is larger, and on top."""
    radius, taken = line_height() * 0.62, list[QRectF]()
    for knob in sorted(knobs, key=lambda each: not each.is_selected):
        style = TextStyle.of(SMALL, bold=knob.is_selected)
        size = style.width(knob.caption) + 8
        left = min(max(knob.centre.x() - size / 2, 0), width - size)
        box = QRectF(left, knob.centre.y() - radius - style.height - 1, size, style.height)
        if knob.caption and not any(map(box.intersects, taken)):
            taken.append(box)
            style.draw(painter, box, knob.caption, "accent", CENTRE)
        if not knob.is_selected:
            draw_hollow(painter, knob.centre, radius * 0.9)
    for knob in (each for each in knobs if each.is_selected):
        draw_handle(painter, knob.centre, radius, is_set=knob.is_set, has_focus=has_focus)


def draw_hollow(painter: QPainter, centre: QPointF, radius: float) -> None:
    draw_knob(painter, centre, radius)
    draw_knob(painter, centre, radius - 3.2, "card")


@lru_cache(maxsize=128)
def _knob_pixmap(radius: float, half: int, fill: int, rim: int, ratio: float) -> QPixmap:
    pixmap = QPixmap(QSize(2 * half, 2 * half) * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with smooth_painter(pixmap) as painter:
        painter.setPen(QPen(QColor(rim), min(radius / 3, 2)))
        painter.setBrush(QColor(fill))
        painter.drawEllipse(QPointF(half, half), radius, radius)
    return pixmap


def plain_tip(text: str) -> str:
    """Tooltips parse HTML, so "PSA<4" would lose its tail. Being HTML also makes them wrap."""
    text = in_reading_order(text)
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def plain_caption(text: str) -> str:
    """Buttons and menus read "&" as a shortcut marker."""
    return in_reading_order(text).replace("&", "&&")


def draw_focus(painter: QPainter, box: QRectF) -> None:
    painter.setPen(QPen(colour("accent"), 1.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), RADIUS, RADIUS)


def draw_pin(painter: QPainter, tip: QPointF) -> None:
    """A small triangle that points down at a stakeholder's place on a slider."""
    line = line_height()
    painter.setPen(QPen(colour("card"), 1))
    painter.setBrush(colour("ink"))
    wings = [tip + QPointF(side * 0.3 * line, -0.52 * line) for side in (-1, 1)]
    painter.drawPolygon(QPolygonF([tip, *wings]))
