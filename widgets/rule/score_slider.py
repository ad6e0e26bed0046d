"""The slider along the score's own axis, which moves a typed cut-off or a safety target."""

from collections.abc import Callable

from PySide6 import QtGui
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QPainter

from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.interaction import score_axis
from cutline.core.interaction.gestures import GRIP
from cutline.core.interaction.score_axis import Knob, ScoreScale, Stretch
from cutline.core.interaction.shapes import select_handle
from cutline.core.report.text import numbers
from cutline.widgets import painting
from cutline.widgets.controls.basic import ARROW_STEPS
from cutline.widgets.controls.slider import Slider
from cutline.widgets.painting import CENTRE, SMALL, TextStyle, smooth_painter
from cutline.widgets.requests import Requests
from cutline.widgets.theme import colour, line_height

STEPS = 100
"""Of the slider's integer value."""
LONGEST_NAMES = 24


class ScoreSlider(Slider):
    _decision: Decision

    def __init__(self, requests: Requests) -> None:
        super().__init__("score_slider", "Cut-off")
        self._requests = requests
        self._target: str | None = None
        self._dragging = False
        self.scale = ScoreScale(0, 1, is_risk=True)
        self.stretches: tuple[Stretch, ...] = ()
        self._knobs: list[Knob] = []
        self.pins: tuple[tuple[float, str], ...] = ()
        self.setRange(0, STEPS)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.valueChanged.connect(lambda value: self._choose(value / STEPS))

    def show_decision(self, decision: Decision, target: str | None) -> None:
        """`target` is the key of the rule whose bound it moves, if any."""
        self._decision, self._target = decision, target
        # The scale must not stretch under the pointer that is dragging along it.
        if not self._dragging:
            self.scale = score_axis.scale_of(decision)
        self.stretches, self._knobs = (), score_axis.knobs(decision)
        self.pins = score_axis.view_pins(decision)
        if decision.choice.step.is_chosen:
            is_set = target and decision.cutoff.rule.targets
            self.stretches = (score_axis.meeting_target if is_set else score_axis.sides)(decision)
        with QSignalBlocker(self):
            self.setValue(round(self.scale.share(self._selected) * STEPS))
        self.set_spoken_value(score_axis.spoken_value(self._knobs, self.scale))
        self.setAccessibleDescription(score_axis.described(self.stretches, self.scale))
        self.update()

    @property
    def _selected(self) -> float:
        return next((each.handle.value for each in self._knobs if each.is_selected), self.scale.low)

    def position_of(self, threshold: float) -> QPointF:
        margin = 2.0 * line_height()
        across = self.scale.share(threshold) * (self.width() - 2 * margin)
        return QPointF(margin + across, self.height() - 1.95 * line_height())

    def _choose(self, share: float) -> None:
        self._ask_for(score_axis.pointed, self.scale.threshold(share))

    def _ask_for(self, gesture: Callable[..., Choice], amount: float) -> None:
        try:
            choice = gesture(self._decision, amount, self._target)
        except CutlineError as error:
            self._requests.refused.emit(error)
            return
        (self._requests.dragged if self._dragging else self._requests.chosen).emit(choice)

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dragging = True
            gaps = {
                x: abs(self.position_of(x.handle.value).x() - event.position().x())
                for x in self._knobs
            }
            nearest = min(gaps, key=lambda each: (gaps[each], not each.is_selected), default=None)
            if nearest and not nearest.is_selected and gaps[nearest] <= GRIP:
                self._requests.dragged.emit(select_handle(self._decision.choice, nearest.handle))
                self._dragging = self.isVisible()
                if not self._dragging:
                    self._requests.released.emit()
            else:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        if self._dragging:
            margin = 2.0 * line_height()
            self._choose((event.position().x() - margin) / (self.width() - 2 * margin))

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        if self._dragging and event.button() == Qt.MouseButton.LeftButton:
            self._dragging = False
            self._requests.released.emit()

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in ARROW_STEPS:
            self._ask_for(score_axis.stepped, ARROW_STEPS[key])
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self._choose(key == Qt.Key.Key_End)
        else:
            event.ignore()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        knob = self.position_of(self._selected)
        with smooth_painter(self) as painter:
            painter.fillRect(self.rect(), colour("card"))
            self._draw_track(painter, knob)
            self._draw_ticks(painter)
            shown = [
                painting.Knob(self.position_of(x.handle.value), x.caption, x.is_selected, x.is_set)
                for x in self._knobs
            ]
            painting.draw_knobs(painter, shown, self.width(), has_focus=self.hasFocus())
            for threshold, _ in self.pins:
                painting.draw_pin(painter, self.position_of(threshold) - QPointF(0, 1))

    def _between(self, low: float, high: float) -> QRectF:
        half = round(0.58 * line_height())
        return QRectF(self.position_of(low), self.position_of(high)).adjusted(0, -half, 0, half)

    def _draw_track(self, painter: QPainter, knob: QPointF) -> None:
        small, whole = TextStyle.of(SMALL), self._between(self.scale.low, self.scale.high)
        painter.fillRect(whole, colour("grid"))
        boxes = [self._between(each.low, each.high) for each in self.stretches]
        places = (self.position_of(each.handle.value).x() for each in self._knobs)
        knobs = [QRectF(x - 1, whole.top(), 2, whole.height()) for x in places]
        for index, (stretch, box) in enumerate(zip(self.stretches, boxes, strict=True)):
            painter.fillRect(box, colour(stretch.fill))
            free = QRectF(box)
            for over in (each for each in (*boxes[index + 1 :], *knobs) if each.intersects(free)):
                if over.left() - free.left() > free.right() - over.right():
                    free.setRight(over.left())
                else:
                    free.setLeft(over.right())
            room = free.width() - 1.6 * line_height()
            fitting = (text for text in stretch.captions if small.width(text) < room)
            small.draw(painter, free, next(fitting, ""), stretch.ink, CENTRE)
        if not self._decision.choice.step.is_chosen:
            hint, gap = "drag to start", line_height()
            is_left = knob.x() > whole.center().x()
            left = knob.x() - gap - small.width(hint) if is_left else knob.x() + gap
            box = QRectF(left, whole.top(), small.width(hint), whole.height())
            small.draw(painter, box, hint, "accent")

    def _draw_ticks(self, painter: QPainter) -> None:
        small, line, taken = TextStyle.of(SMALL), line_height(), []

        def under(threshold: float, text: str) -> QRectF:
            at, width = self.position_of(threshold), small.width(text) + 8
            left = min(max(at.x() - width / 2, 0), self.width() - width)
            return QRectF(left, at.y() + 0.8 * line, width, line)

        if (today := self._decision.choice.current_cutoff) is not None and not self._decision.found:
            value = self.scale.word_at(today) or numbers.threshold(today, self.scale.is_risk)
            text = f"today, {value}"
            mark = self._between(today, today)
            taken.append(under(today, text))
            painter.fillRect(mark.adjusted(-1, -2, 1, 3), colour("ink"))
            small.draw(painter, taken[0], text, "ink", CENTRE)
        for threshold, names in self.pins:
            box = under(threshold, names[:LONGEST_NAMES])
            places = (box.translated(side * (box.width() / 2 - 8), 0) for side in (0, 1, -1))
            if free := next((x for x in places if not any(map(x.intersects, taken))), None):
                taken.append(free)
                small.draw(painter, free, names, "ink", CENTRE)
        for threshold, text in self.scale.ticks(self.width() // (7 * line)):
            if not any(map((box := under(threshold, text)).intersects, taken)):
                taken.append(box)
                small.draw(painter, box, text, "muted", CENTRE)
