"""What data this is, what is being worked on, and the main commands."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QProgressBar, QWidget

from cutline.core.examples import EXAMPLES
from cutline.core.report.text.estimation import NONE_EXCLUDED
from cutline.widgets.controls.basic import button, menu_link, named, row
from cutline.widgets.controls.painted import OneLine
from cutline.widgets.painting import SMALL, plain_tip
from cutline.widgets.requests import Requests
from cutline.widgets.theme import colour, set_role


class Header(QWidget):
    def __init__(self, requests: Requests) -> None:
        super().__init__()
        self._name = OneLine(scale=1.08, bold=True)
        self._name.min_width = 19
        self._facts = named(OneLine("muted"), "data_summary")
        self._requests = requests
        self._badge = menu_link("Example", self._fill_examples, "examples")
        self._badge.setAccessibleName("This is an example. Choose another")
        set_role(self._badge, "badge")
        self._change = button(
            "Change…", requests.command("import"), "link", "change_columns", "Change columns"
        )
        self._step = OneLine("muted", SMALL)
        self._bar = named(QProgressBar(textVisible=False), "progress", "Progress")
        self._bar.setFixedWidth(70)
        self._cancel = button("Cancel", requests.command("cancel"), "link", "cancel")
        self._resume = button("Finish the analysis", requests.command("resume"), "link", "resume")
        self._record = button(
            "Record decision…", requests.command("record"), "primary", "record_decision"
        )
        self._share = button("Share…", requests.command("share"), "", "share")
        opening = button("Open…", requests.command("open"), "", "open_file")
        data = (self._badge, self._name, self._facts, self._change)
        work = (self._step, self._bar, self._cancel, self._resume)
        layout = row(opening, *data, None, *work, self._share, self._record, gap=10)
        layout.setContentsMargins(10, 6, 10, 7)
        self.setLayout(layout)
        for each in (*data, *work):
            each.hide()
        self._share.setEnabled(False)
        self._record.setEnabled(False)

    def _fill_examples(self, menu: QMenu) -> None:
        for each in EXAMPLES:
            menu.addAction(each.caption, self._requests.command(f"example:{each.key}"))

    def show_data(self, name: str, facts: list[str], example: str, *, can_change: bool) -> None:
        """`example` describes and credits bundled data; it is empty for the user's own."""
        self._name.set_text(name)
        notable = [each for each in facts if each != NONE_EXCLUDED]
        fewer = ([*notable[:kept], "…"] for kept in range(len(notable) - 1, 0, -1))
        self._facts.shorter = tuple(" · ".join(each) for each in (facts, notable, *fewer))
        self._facts.set_text("  ·  ".join(facts))
        self._badge.setToolTip(plain_tip(example))
        self._badge.setVisible(bool(example))
        self._change.setVisible(can_change)
        self._name.show()
        self._facts.show()
        self._share.setEnabled(True)
        self._record.setEnabled(True)

    def show_progress(self, step: str, share: float | None, *, unfinished: bool) -> None:
        self._step.set_text(f"{step}…")
        self._bar.setMaximum(100)
        self._bar.setValue(round((share or 0) * 100))
        self._bar.setVisible(bool(step) and share is not None)
        self._step.setVisible(bool(step))
        self._cancel.setVisible(bool(step))
        self._resume.setVisible(unfinished and not step)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("card"))
            painter.fillRect(QRectF(0, self.height() - 1, self.width(), 1), colour("border"))
