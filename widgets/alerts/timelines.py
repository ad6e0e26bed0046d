"""A few people's scores over time, with the window, the cut-off and the alerts."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF

from cutline.core.report.alerts.examples import Examples, Timeline
from cutline.widgets.controls.painted import Card
from cutline.widgets.painting import RIGHT, SMALL, TextStyle, draw_knob, smooth_painter
from cutline.widgets.theme import colour, line_height

PAD = 12
MOST_POINTS = 600
"""Of one line. A longer timeline is drawn through every so many of its scores."""
KEY = "Shaded: window. Dashed: cut-off. Large dots alert; small are silenced."


class TimelinesView(Card):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("timelines")
        self.setAccessibleName("A few timelines from the file")
        self._examples = Examples((), 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(14 * line_height(), round(12.5 * line_height()))

    def show_examples(self, examples: Examples) -> None:
        self._examples = examples
        self.setAccessibleDescription(". ".join(each.verdict for each in examples.timelines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        small, title, shown = TextStyle.of(SMALL), TextStyle.of(1.08, bold=True), self._examples
        box = QRectF(self.rect()).adjusted(PAD, 8, -PAD, -6)
        lines = 1 + (small.width(KEY) > box.width())
        lanes = box.adjusted(0, title.height + 4, 0, -(1 + lines) * small.height - 4)
        height = lanes.height() / max(len(shown.timelines), 1)
        lanes.setLeft(box.left() + small.width("Falsely alerted") + 2 * PAD)
        with smooth_painter(self) as painter:
            title.draw(
                painter,
                QRectF(box.topLeft(), QPointF(box.right(), lanes.top() - 4)),
                "A few timelines",
                "ink",
            )
            for place, each in enumerate(shown.timelines):
                lane = QRectF(lanes.left(), lanes.top() + place * height, lanes.width(), height)
                name = QRectF(
                    box.left() + PAD, lane.top(), lane.left() - box.left() - PAD - 4, height
                )
                painter.fillRect(
                    QRectF(box.left(), lane.top() + 4, 5, height - 8), colour(each.outcome)
                )
                small.wrap(painter, name, each.verdict, "ink")
                self._draw(painter, each, lane.adjusted(0, 4, -4, -4))
            axis = QRectF(lanes.left(), lanes.bottom(), lanes.width(), small.height)
            small.draw(painter, axis, shown.span, "muted")
            small.draw(painter, axis, "onset, or last score", "muted", RIGHT)
            key = QRectF(box.left(), axis.bottom() + 4, box.width(), lines * small.height)
            small.wrap(painter, key, KEY, "muted")

    def _draw(self, painter: QPainter, timeline: Timeline, lane: QRectF) -> None:
        def x(hours: float) -> float:
            return lane.right() - lane.width() * min(hours / self._examples.longest, 1)

        def point(row: int) -> QPointF:
            return QPointF(
                x(timeline.hours[row]), lane.bottom() - lane.height() * timeline.heights[row]
            )

        def thinned(rows: np.ndarray) -> list[QPointF]:
            return [point(row) for row in rows[:: 1 + len(rows) // MOST_POINTS]]

        if timeline.window is not None:
            start, end = map(x, timeline.window)
            painter.fillRect(
                QRectF(start, lane.top(), end - start, lane.height()), colour("good_fill")
            )
            painter.setPen(QPen(colour("bad"), 2))
            painter.drawLine(lane.topRight(), lane.bottomRight())
        level = lane.bottom() - lane.height() * timeline.cutoff
        painter.setPen(QPen(colour("accent"), 1, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(lane.left(), level), QPointF(lane.right(), level))
        painter.setPen(QPen(colour("model0"), 1.3))
        painter.drawPolyline(QPolygonF(thinned(np.arange(len(timeline.hours)))))
        for each in thinned(np.flatnonzero(timeline.crosses & ~timeline.alerts)):
            draw_knob(painter, each, 2.4, "muted")
        for each in thinned(np.flatnonzero(timeline.alerts)):
            draw_knob(painter, each, 5)
