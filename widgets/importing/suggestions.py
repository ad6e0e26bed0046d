"""Columns that the import screen offers for a role, each taken with one click."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from cutline.widgets.controls.basic import button, label, menu_link, named, row, set_caption
from cutline.widgets.painting import plain_caption, plain_tip

BUTTONS = 3
NAME_CHARACTERS = 20
MOST_LISTED = 30
"""In the menu. Beyond that, finding a column by its name is quicker."""


class Suggestions(QWidget):
    """A question, a button for each of the first few columns, and a menu of the rest."""

    taken = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._columns: Sequence[str] = ()
        self._question = named(label(""), name)
        self._buttons = [
            button("", partial(self._take, place), name=f"{name}_{place + 1}")
            for place in range(BUTTONS)
        ]
        self._more = menu_link("More", self._fill, f"{name}_more")
        self.setLayout(row(self._question, *self._buttons, self._more, None))

    def offer(self, question: str, columns: Sequence[str]) -> None:
        self._columns = columns
        self._question.setText(question)
        metrics = self.fontMetrics()
        room = metrics.averageCharWidth() * NAME_CHARACTERS
        for place, each in enumerate(self._buttons):
            each.setVisible(place < len(columns))
        for each, name in zip(self._buttons, columns, strict=False):
            shown = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)
            set_caption(each, shown)
            each.setAccessibleName(f"{question} {name}")
            each.setToolTip("" if shown == name else plain_tip(name))
        self._more.setVisible(len(columns) > BUTTONS)
        self.setVisible(bool(columns))

    def _fill(self, menu: QMenu) -> None:
        for place, name in enumerate(self._columns[BUTTONS:][:MOST_LISTED], start=BUTTONS):
            menu.addAction(plain_caption(name), partial(self._take, place))

    def _take(self, place: int) -> None:
        self.taken.emit(self._columns[place])
