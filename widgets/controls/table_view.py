"""A `Table`, painted. Only the cells that changed are repainted, so it can follow a drag."""

from bisect import bisect_right
from itertools import accumulate

from PySide6 import QtGui
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QPainter
from PySide6.QtWidgets import QMenu, QScrollArea, QSizePolicy, QToolTip

from cutline.core.report.render.delimited import delimited
from cutline.core.report.tables.table import Cell, Row, Table
from cutline.widgets import painting
from cutline.widgets.controls.basic import finish_typing
from cutline.widgets.controls.painted import Painted
from cutline.widgets.painting import BOTTOM_LEFT, TextStyle, smooth_painter
from cutline.widgets.requests import Requests
from cutline.widgets.theme import colour

PAD = 6
WHISKER = 10
WRAP_SLACK = 1.15
"""Wrapped text needs this much more width, since its lines break early, between words."""


class TableView(Painted):
    activated = Signal(str)
    """The key of a row that was clicked, or entered from the keyboard."""
    removed = Signal(str)

    def __init__(self, name: str, requests: Requests, *, removable: bool = False) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setMouseTracking(True)
        self._requests, self._removable = requests, removable
        self.table = Table("", (), ())
        self._tops: list[int] = [0]
        self._lefts: list[float] = [0.0]
        self._extra: list[int] = []
        self._current: int | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.restyle()

    def restyle(self) -> None:
        self._text, self._bold, self._small = (
            TextStyle.of(0.96),
            TextStyle.of(0.96, bold=True),
            TextStyle.of(0.86),
        )
        self._measure()

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self._measure()

    def show_table(self, table: Table) -> None:
        old, self.table = self.table, table
        if _shape(old) != _shape(table) or self._extra_lines() != self._extra:
            self._current = None
            self.setAccessibleName(table.title)
            self._measure()
            self.update()
            return
        rescaled = [was != now for was, now in zip(old.columns, table.columns, strict=True)]
        for index, (before, after) in enumerate(zip(old.rows, table.rows, strict=True)):
            if before.kind != after.kind or len(before.cells) != len(after.cells):
                self.update(self.row_box(index).toAlignedRect())
                continue
            for place, (was, now) in enumerate(zip(before.cells, after.cells, strict=True)):
                if rescaled[place] or was != now:
                    self.update(self._cell_box(index, place).toAlignedRect())

    def row_box(self, index: int) -> QRectF:
        return QRectF(0, self._tops[index], self.width(), self._tops[index + 1] - self._tops[index])

    def _cell_box(self, index: int, place: int) -> QRectF:
        """A row's last cell takes up the columns that it has none for."""
        is_last = place == len(self.table.rows[index].cells) - 1
        left, right = self._lefts[place], self._lefts[-1 if is_last else place + 1]
        return QRectF(QPointF(left, self._tops[index]), QPointF(right, self._tops[index + 1]))

    def _extra_lines(self) -> list[int]:
        """For each row, how many more lines the note of its last cell wraps onto."""
        if not self.table.stacked or len(self._lefts) < 2:
            return []
        room = max(self._lefts[-1] - self._lefts[-2] - PAD - 2, 1)
        widths = (self._small.width(row.cells[-1].note) for row in self.table.rows)
        return [min(int(WRAP_SLACK * each / room), 2) if each > room else 0 for each in widths]

    def _measure(self) -> None:
        table, line = self.table, self._text.height
        room = self.width() - 2 * line * self._removable
        total = sum(column.width for column in table.columns) or 1
        self._lefts = [0.0, *accumulate(column.width / total * room for column in table.columns)]
        wraps = any(
            self._small.width(column.title) > column.width / total * room - 2 * PAD
            for column in table.columns
        )
        body = line + self._small.height * table.stacked + 8
        body += WHISKER * any(cell.whisker for row in table.rows for cell in row.cells)
        heights = [round(line + 12 if row.kind == "heading" else body) for row in table.rows]
        self._extra = self._extra_lines()
        for index, lines in enumerate(self._extra):
            heights[index] += round(lines * self._small.height)
        header = round(self._small.height * (1 + wraps) + 6) if table.rows else 0
        self._tops = list(accumulate(heights, initial=header))
        self.setFixedHeight(self._tops[-1])

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        region, dirty = event.region(), event.rect()
        with smooth_painter(self) as painter:
            painter.fillRect(dirty, colour("card"))
            if dirty.top() < self._tops[0]:
                for column, left, right in zip(
                    self.table.columns, self._lefts, self._lefts[1:], strict=False
                ):
                    box = QRectF(left + PAD, 0, right - left - PAD, self._tops[0] - 3)
                    self._small.wrap(painter, box, column.title, "muted", BOTTOM_LEFT)
            first = max(bisect_right(self._tops, dirty.top()) - 1, 0)
            stop = bisect_right(self._tops, dirty.bottom())
            for index, row in enumerate(self.table.rows[first:stop], first):
                self._draw_row_background(painter, index, row)
                for place, cell in enumerate(row.cells):
                    box = self._cell_box(index, place)
                    if region.intersects(box.toRect()):
                        self._draw_cell(painter, box.adjusted(PAD, 4, -2, -4), cell, row, place)

    def _draw_row_background(self, painter: QPainter, index: int, row: Row) -> None:
        box = self.row_box(index)
        if row.kind == "chosen" or (index == self._current and row.key):
            painter.fillRect(box, colour("accent_soft" if row.kind == "chosen" else "window"))
        painter.fillRect(QRectF(0, box.top(), box.width(), 1), colour("grid"))
        if index == self._current and self.hasFocus():
            painting.draw_focus(painter, box)
        if self._removable:
            box.setLeft(self._lefts[-1])
            self._text.draw(painter, box, "✕", "muted", Qt.AlignmentFlag.AlignCenter)

    def _draw_cell(self, painter: QPainter, box: QRectF, cell: Cell, row: Row, place: int) -> None:
        if row.kind == "heading":
            self._bold.draw(painter, box, cell.text, "ink", BOTTOM_LEFT)
            return
        style = self._bold if row.kind == "chosen" and place == 0 else self._text
        first = QRectF(box.left(), box.top(), box.width(), style.height)
        style.draw(painter, first, cell.text, "ink" if cell.whisker else cell.colour)
        is_long = place == len(row.cells) - 1 and self._small.width(cell.note) > box.width()
        if is_long and self.table.stacked:
            below = box.adjusted(0, style.height - 1, 0, 4)
            self._small.wrap(painter, below, cell.note, "muted", Qt.AlignmentFlag.AlignTop)
        elif cell.note and self.table.stacked:
            self._small.draw(painter, first.translated(0, style.height - 1), cell.note, "muted")
        elif cell.note:
            self._small.draw(
                painter, first.adjusted(style.width(cell.text) + PAD, 1, 0, 0), cell.note, "muted"
            )
        if cell.whisker is not None:
            role = "model0" if cell.colour == "ink" else cell.colour
            reference = self.table.columns[place].reference
            self._draw_whisker(painter, box, cell.whisker, reference, role)

    def _draw_whisker(
        self,
        painter: QPainter,
        box: QRectF,
        whisker: tuple[float, float, float],
        reference: float | None,
        role: str,
    ) -> None:
        left, width, y = box.left() + 4, box.width() - 20, box.bottom() - WHISKER / 2 + 1
        low, value, high = (left + share * width for share in whisker)
        painter.fillRect(QRectF(left, y - 0.5, width, 1), colour("grid"))
        if reference is not None:
            painter.fillRect(QRectF(left + reference * width - 0.5, y - 6, 1, 12), colour("muted"))
        painter.fillRect(QRectF(low, y - 1, high - low, 2), colour(role))
        painting.draw_knob(painter, QPointF(value, y), 4, role)

    def _row_at(self, y: float) -> int | None:
        index = bisect_right(self._tops, y) - 1
        return index if 0 <= index < len(self.table.rows) else None

    def _key_of(self, index: int | None) -> str:
        """Empty for a row that cannot be chosen."""
        return "" if index is None else self.table.rows[index].key

    def _set_current(self, index: int | None) -> None:
        for each in {self._current, index} if index != self._current else ():
            if each is not None:
                self.update(self.row_box(each).toAlignedRect())
        self._current = index

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        self._set_current(index := self._row_at(event.position().y()))
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if self._key_of(index) else Qt.CursorShape.ArrowCursor
        )

    def leaveEvent(self, event: QEvent) -> None:
        self._set_current(None)

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        key = self._key_of(self._row_at(event.position().y()))
        if key and event.button() == Qt.MouseButton.LeftButton:
            on_cross = self._removable and event.position().x() > self._lefts[-1]
            finish_typing()
            (self.removed if on_cross else self.activated).emit(key)

    def focusInEvent(self, event: QtGui.QFocusEvent) -> None:
        self._move_current(0)

    def _move_current(self, steps: int) -> None:
        """Move the keyboard's row, scroll to it, and tell screen readers what it holds."""
        if not self.table.rows:
            return
        index = min(max((self._current or 0) + steps, 0), len(self.table.rows) - 1)
        self._set_current(index)
        header, *rows = self.table.as_text()
        self.setAccessibleDescription(
            "; ".join(map(": ".join, zip(header, rows[index], strict=False)))
        )
        area = self.parentWidget()
        while area is not None and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if area is not None and (content := area.widget()) is not None:
            area.ensureVisible(0, self.mapTo(content, self.row_box(index).center().toPoint()).y())

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        key, row_key = event.key(), self._key_of(self._current)
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._move_current(1 if key == Qt.Key.Key_Down else -1)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and row_key:
            self.activated.emit(row_key)
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and row_key and self._removable:
            self.removed.emit(row_key)
        else:
            event.ignore()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(delimited(self.table.as_text(), "\t"))

    def contextMenuEvent(self, event: QtGui.QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy table", self._copy)
        menu.addAction(
            "Save table…", lambda: self._requests.saved.emit(self.table.title, self.table.as_text())
        )
        menu.popup(event.globalPos())

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QtGui.QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        index = self._row_at(event.pos().y())
        cells = () if index is None else self.table.rows[index].cells
        place = min(bisect_right(self._lefts, event.pos().x()), len(cells)) - 1
        cell = cells[place] if cells else Cell()
        QToolTip.showText(
            event.globalPos(), painting.plain_tip(f"{cell.text}\n{cell.note}".strip()), self
        )
        return True


def _shape(table: Table) -> tuple[object, ...]:
    titles = [column.title for column in table.columns]
    return table.title, titles, [row.kind == "heading" for row in table.rows]
