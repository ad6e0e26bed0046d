"""Read-only dialogs: a record without its data, and a review."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from cutline.core.data.caveat import Caveat
from cutline.core.report.tables.table import Table
from cutline.widgets.controls.basic import button, column, label, named, row, scrolling
from cutline.widgets.controls.dialog import Dialog
from cutline.widgets.controls.table_view import TableView
from cutline.widgets.record.pages import Pages
from cutline.widgets.requests import Requests

COMMANDS = {"verify": "Verify…", "apply": "Apply…", "review": "Review…", "copy": "Save a copy…"}


class RecordViewer(Dialog):
    commanded = Signal(str)
    """locate, adopt, or one of COMMANDS."""

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, "record_viewer", f"{name} (read-only)")
        self.pages = Pages()
        self._reason = named(label("", "warning", wrap=True), "record_reason")
        self._adopt = self._button("Revise with those data", "adopt")
        self._locate = self._button("Locate the data…", "locate", "primary")
        uses = [self._button(text, command) for command, text in COMMANDS.items()]
        buttons = row(*uses, None, button("Close", self.close, name="record_close"))
        top = row((self._reason, 1), column(self._locate, self._adopt, gap=4))
        self.setLayout(column(top, (self.pages, 1), buttons, margin=12))
        self.fit_on_screen(52, 54)

    def _button(self, text: str, command: str, role: str = "") -> QWidget:
        return button(text, lambda: self.commanded.emit(command), role, f"record_{command}")

    def explain(self, reason: str, *, can_locate: bool, can_adopt: bool) -> None:
        self._reason.setText(reason)
        self._locate.setVisible(can_locate)
        self._adopt.setVisible(can_adopt)


class ReviewDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        requests: Requests,
        summary: str,
        tables: Sequence[Table],
        warnings: Sequence[Caveat],
    ) -> None:
        super().__init__(parent, "record_review_result", "Review")
        parts: list[QWidget] = [
            label(f"{each.title}. {each.message}", "warning", wrap=True) for each in warnings
        ]
        for index, table in enumerate(tables):
            view = TableView(f"record_review_table_{index}", requests)
            view.show_table(table)
            parts += [label(table.title, "heading"), view]
            parts += [label(table.note, "muted", wrap=True)] if table.note else []
        heading = named(label(summary, "heading", wrap=True), "record_review_summary")
        closing = row(None, button("Close", self.close, name="record_close"))
        self.setLayout(column(heading, (scrolling(column(*parts, None)), 1), closing, margin=12))
        self.fit_on_screen(46, 44)
