"""The logarithmic slider, with the plausible range on it and the winning policies under it."""

import math

from PySide6 import QtGui
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QSlider, QToolTip

from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.ratio_sweep import RatioSweep
from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.interaction.shapes import select
from cutline.core.interaction.slider import (
    SliderScale,
    knob_ratio,
    knob_value,
    slider_range,
    slider_scale,
    step_knobs,
    view_pins,
    with_knob,
)
from cutline.core.policy.preference import Preference
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.widgets import painting
from cutline.widgets.controls.basic import ARROW_STEPS
from cutline.widgets.controls.painted import RESTYLING
from cutline.widgets.controls.slider import Slider
from cutline.widgets.painting import CENTRE, SMALL, TextStyle, smooth_painter
from cutline.widgets.requests import Requests
from cutline.widgets.theme import colour, line_height

PER_DECADE = 100
"""Steps of the slider's integer value in a factor of ten."""
GRIP = 7
"""How near, in pixels, the pointer must be to take hold of an end of the range."""


class CostSlider(Slider):
    """Dragging with Shift held draws a plausible range; its ends can then be dragged."""

    _decision: Decision

    def __init__(self, requests: Requests) -> None:
        super().__init__("cost_slider", "Cost ratio")
        self._requests = requests
        self._knob_ratio = 1.0
        self._steps: list[tuple[int, float, str]] = []
        self._drawn_from: tuple[object, ...] = ()
        self.scale = SliderScale(0.1, 100, (), (), ())
        self._backdrop: QPixmap | None = None
        self._dragging = False
        self._anchor: Preference | None = None
        self._line = line_height()
        self.setMouseTracking(True)
        self.setSingleStep(10)
        self.setPageStep(50)
        self.valueChanged.connect(self._set_by_value)

    def sizeHint(self) -> QSize:
        return QSize(20 * self._line, round(4.9 * self._line))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_decision(self, decision: Decision, sweep: RatioSweep | None) -> None:
        self._decision, choice, step = decision, decision.choice, decision.choice.step
        # The scale must not stretch under the pointer that is dragging along it.
        ends = (self.scale.low, self.scale.high) if self._dragging else slider_range(decision)
        start = step.preference if step.starting else None
        drawn_from = (
            ends,
            sweep,
            view_pins(decision),
            words_of(decision),
            step.plausible,
            start,
            bool(choice.second_test),
            bool(choice.row_costs),
        )
        with QSignalBlocker(self):
            if drawn_from != self._drawn_from:
                self._drawn_from, self._backdrop = drawn_from, None
                self.scale = slider_scale(decision, sweep, *ends)
                self.setRange(*(round(math.log10(end) * PER_DECADE) for end in ends))
                self.setAccessibleName(
                    "Scale of a miss's cost" if choice.row_costs else "Cost ratio"
                )
                self.setAccessibleDescription(self.scale.description)
                self.update()
            self.setValue(round(math.log10(knob_ratio(decision)) * PER_DECADE))
        ratio = numbers.ratio(knob_value(choice).ratio)
        self.set_spoken_value(ratio if step.is_chosen else f"{ratio}, not chosen yet")
        self.update(self._knob_box(self._knob_ratio))
        self._knob_ratio = knob_ratio(decision)
        self.update(self._knob_box(self._knob_ratio))
        if self._steps or choice.steps[1:]:
            self._steps = step_knobs(decision)
            self.update(0, 0, self.width(), round(2.3 * self._line))

    def sliderChange(self, change: QSlider.SliderChange) -> None:
        """Qt would repaint the whole slider; `show_decision` repaints just the knob."""

    def position_of(self, ratio: float) -> QPointF:
        margin = 2.0 * self._line
        return QPointF(
            margin + self.scale.share(ratio) * (self.width() - 2 * margin), 1.55 * self._line
        )

    def _preference_at(self, x: float) -> Preference:
        margin = 2.0 * self._line
        return Preference.near_ratio(self.scale.ratio((x - margin) / (self.width() - 2 * margin)))

    def _knob_box(self, ratio: float) -> QRect:
        centre, reach = self.position_of(ratio), self._line * 0.62 + 5
        return QRectF(centre, centre).adjusted(-reach, -reach, reach, reach).toAlignedRect()

    def _set_by_value(self, value: int) -> None:
        self._choose(Preference.near_ratio(10 ** (value / PER_DECADE)))

    def _preferring(self, preference: Preference) -> Choice:
        try:
            return with_knob(self._decision.choice, preference)
        except CutlineError as error:
            self._requests.refused.emit(error)
            return self._decision.choice

    def _choose(self, preference: Preference) -> None:
        self._requests.chosen.emit(self._preferring(preference))

    def _other_step_at(self, point: QPointF) -> int | None:
        gaps = {
            step: abs(self.position_of(ratio).x() - point.x()) for step, ratio, _ in self._steps
        }
        selected = self._decision.choice.selected
        nearest = min(gaps, key=lambda step: (gaps[step], step != selected), default=selected)
        return nearest if nearest != selected and gaps[nearest] <= 1.5 * GRIP else None

    def _far_end(self, point: QPointF) -> Preference | None:
        """If the pointer is on one end of the plausible range, the other end."""
        if self._decision.choice.step.plausible is None:
            return None
        low, high = self._decision.choice.step.plausible
        from_knob = (point - self.position_of(self._knob_ratio)).manhattanLength()
        for end, other in ((low, high), (high, low)):
            if abs(point.x() - self.position_of(float(end.ratio)).x()) <= GRIP < from_knob:
                return other
        return None

    def _dragged_to(self, x: float) -> Choice:
        choice, here = self._decision.choice, self._preference_at(x)
        if self._anchor is None or not choice.takes_range:
            return self._preferring(here)
        if here == self._anchor:
            return choice
        return choice.with_step(plausible=(min(here, self._anchor), max(here, self._anchor)))

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._anchor = self._far_end(event.position())
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = self._preference_at(event.position().x())
        self._dragging = True
        if self._anchor is None and (step := self._other_step_at(event.position())) is not None:
            self._requests.dragged.emit(select(self._decision.choice, step))
            self._dragging = self.isVisible()
            if not self._dragging:
                self._requests.released.emit()
        else:
            self._requests.dragged.emit(self._dragged_to(event.position().x()))

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        if self._dragging:
            self._requests.dragged.emit(self._dragged_to(event.position().x()))
        else:
            on_end = self._far_end(event.position()) is not None
            self.setCursor(
                Qt.CursorShape.SplitHCursor if on_end else Qt.CursorShape.PointingHandCursor
            )

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        if self._dragging and event.button() == Qt.MouseButton.LeftButton:
            self._dragging = False
            self._requests.released.emit()

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in ARROW_STEPS:
            self._choose(knob_value(self._decision.choice).stepped(ARROW_STEPS[key]))
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self._choose(Preference.near_ratio(self.scale.ratio(key == Qt.Key.Key_End)))
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QtGui.QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            ratio = float(self._preference_at(event.pos().x()).ratio)
            lines = [x.captions[0] for x in self.scale.segments if x.low <= ratio <= x.high][:1]
            if any(low <= ratio <= high for low, high in self.scale.acceptable):
                lines.append("green line: all your criteria are met")
            QToolTip.showText(event.globalPos(), painting.plain_tip("\n".join(lines)), self)
            return True
        if event.type() in (*RESTYLING, QEvent.Type.Resize):
            self._backdrop, self._line = None, line_height()
        return super().event(event)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._backdrop is None or self._backdrop.devicePixelRatio() != ratio:
            self._backdrop = painting.blank_pixmap(self.size(), ratio, "card")
            with smooth_painter(self._backdrop) as painter:
                self._draw_track(painter)
                self._draw_strip(painter)
        with smooth_painter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            choice = self._decision.choice
            knobs = [
                painting.Knob(
                    self.position_of(ratio), name, step == choice.selected, choice.step.is_chosen
                )
                for step, ratio, name in self._steps or [(choice.selected, self._knob_ratio, "")]
            ]
            painting.draw_knobs(painter, knobs, self.width(), has_focus=self.hasFocus())

    def _between(self, low: float, high: float, top: float, height: float) -> QRectF:
        left, right = self.position_of(low).x(), self.position_of(high).x()
        return QRectF(left, round(top * self._line), right - left, round(height * self._line))

    def _draw_track(self, painter: QPainter) -> None:
        scale, tiny, line = self.scale, TextStyle.of(0.85), self._line
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("border"))
        painter.drawRoundedRect(self._between(scale.low, scale.high, 1.37, 0.36), 3, 3)
        taken: list[QRectF] = []

        def caption(text: str, centre: float, role: str) -> None:
            width = min(tiny.width(text) + 6, 12.0 * line)
            # Over its place, or failing that to one side of it.
            for left in (centre - width / 2, centre - width + 8, centre - 8):
                box = QRectF(min(max(left, 0), self.width() - width), 0, width, 0.85 * line)
                if not any(box.intersects(other) for other in taken):
                    taken.append(box)
                    tiny.draw(painter, box, text, role, CENTRE)
                    return

        plausible = self._decision.choice.step.plausible
        if plausible is not None:
            span = self._between(float(plausible[0].ratio), float(plausible[1].ratio), 1.25, 0.6)
            painter.fillRect(span, colour("accent", 0.35))
            for x in (span.left(), span.right()):
                painter.fillRect(QRectF(x - 1, 1.0 * line, 2, 1.1 * line), colour("accent"))
        for ratio, names in scale.pins:
            painting.draw_pin(painter, tip := self.position_of(ratio) - QPointF(0, 0.15 * line))
            caption(names, tip.x(), "ink")
        if not (self._decision.choice.step.is_chosen or self._decision.choice.steps[1:]):
            caption("drag to start", self.position_of(self._knob_ratio).x(), "accent")
        if plausible is not None:
            caption(
                "plausible range", span.left() - tiny.width("plausible range") / 2 - 6, "accent"
            )

    def _draw_strip(self, painter: QPainter) -> None:
        small, bold = TextStyle.of(SMALL), TextStyle.of(SMALL, bold=True)
        for segment in self.scale.segments:
            box = self._between(segment.low, segment.high, 2.3, 1.15)
            painter.fillRect(box.adjusted(0, 0, -1, 0), colour(segment.fill))
            style = bold if segment.ink == "card" else small
            fitting = (text for text in segment.captions if style.width(text) + 6 < box.width())
            style.draw(painter, box, next(fitting, ""), segment.ink, CENTRE)
        for low, high in self.scale.acceptable:
            painter.fillRect(
                self._between(low, high, 3.52, 0.2).adjusted(-1, 0, 1, 0), colour("good")
            )
        for ratio, text in self.scale.ticks():
            box = self._between(ratio, ratio, 3.7, 1).adjusted(
                -2 * self._line, 0, 2 * self._line, 0
            )
            small.draw(painter, box, text, "muted", CENTRE)
