"""Functions that make Qt's standard controls and layouts in Cutline's style."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from cutline.core.report.render.direction import in_reading_order, without_isolates
from cutline.widgets.painting import plain_caption
from cutline.widgets.theme import set_role

Widget = TypeVar("Widget", bound=QWidget)

GAP = 8
ARROW_STEPS = {
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: 1,
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Down: -1,
    Qt.Key.Key_PageUp: 5,
    Qt.Key.Key_PageDown: -5,
}


def named(widget: Widget, name: str, spoken: str = "") -> Widget:
    """With the name that tests find it by, and the one that screen readers speak."""
    widget.setObjectName(name)
    widget.setAccessibleName(spoken)
    return widget


class _Label(QLabel):
    """Shows right-to-left names in their place, and gives its text back as it was set."""

    def setText(self, text: str, /) -> None:
        super().setText(in_reading_order(text))

    def text(self) -> str:
        return without_isolates(super().text())


def label(text: str, role: str = "", *, wrap: bool = False) -> QLabel:
    made = _Label(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    set_role(made, role)
    return made


def finish_typing() -> None:
    """Commit a number that was typed but not entered, before a command that takes no focus."""
    box = QApplication.focusWidget()
    line = box.lineEdit() if isinstance(box, QComboBox) else box
    if isinstance(line, QLineEdit) and line.isModified():
        line.editingFinished.emit()


def button(
    text: str, act: Callable[[], object] | None, role: str = "", name: str = "", spoken: str = ""
) -> QPushButton:
    """`spoken` is for a caption that makes sense only beside its neighbours."""
    made = named(QPushButton(plain_caption(text), autoDefault=False), name, spoken)
    set_role(made, role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if role == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(finish_typing)
    if act is not None:
        made.clicked.connect(lambda: act())
    return made


def refilled(menu: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
    """Have a menu filled afresh each time it opens."""

    def refill() -> None:
        finish_typing()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def menu_link(text: str, fill: Callable[[QMenu], None], name: str) -> QPushButton:
    made = button(f"{text} ▾", None, "link", name, text)
    made.setMenu(refilled(QMenu(made), fill))
    return made


def add_choice(menu: QMenu, text: str, chosen: bool, act: Callable[[], object]) -> None:
    action = menu.addAction(plain_caption(text))
    action.setCheckable(True)
    action.setChecked(chosen)
    action.triggered.connect(lambda: act())


def set_caption(target: QPushButton, text: str) -> None:
    target.setText(plain_caption(text))


def set_menu_caption(target: QPushButton, text: str, purpose: str) -> None:
    set_caption(target, f"{text} ▾")
    target.setAccessibleName(f"{purpose}: {text}")


def show_if_any(target: QLabel, text: str) -> None:
    """An empty label is hidden, so that it takes no room."""
    target.setText(text)
    target.setVisible(bool(text))


def combo(
    name: str, spoken: str, captions: Mapping[Any, str], *, shrinks: bool = False
) -> QComboBox:
    """Its items' data are the keys. One that `shrinks` may be narrower than its captions."""
    made = named(QComboBox(), name, spoken)
    for key, caption in captions.items():
        made.addItem(in_reading_order(caption), key)
    if shrinks:
        made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return made


Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, perhaps with its stretch; None is empty space that stretches."""


def _filled(layout: QBoxLayout, items: tuple[Item, ...], gap: int, margin: int) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        else:
            layout.addLayout(part, stretch)
    return layout


def row(*items: Item, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margin)


def column(*items: Item, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margin)


def grid(across: int = GAP, down: int = GAP) -> QGridLayout:
    layout = QGridLayout()
    layout.setHorizontalSpacing(across)
    layout.setVerticalSpacing(down)
    return layout


def scrolling(layout: QBoxLayout, *, on_card: bool = False) -> QScrollArea:
    """Scrolls when a small screen or a large font leaves too little room."""
    content = QWidget()
    content.setLayout(layout)
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    # Being opaque spares the three widgets behind it a repaint whenever some text changes.
    content.setAutoFillBackground(on_card)
    if on_card:
        content.setBackgroundRole(QPalette.ColorRole.Base)
    area.viewport().setAutoFillBackground(False)
    return area


def entry(name: str, hint: str, submit: Callable[[], object], *, narrow: bool = False) -> QLineEdit:
    """A box of a small form, which Enter submits."""
    made = named(QLineEdit(placeholderText=hint), name, hint)
    made.returnPressed.connect(submit)
    if narrow:
        made.setFixedWidth(made.fontMetrics().horizontalAdvance(hint) + 24)
    return made
