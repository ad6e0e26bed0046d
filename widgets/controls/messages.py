"""Message boxes. Their text is always plain, whatever it contains."""

from collections.abc import Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from cutline.core.report.render.direction import in_reading_order

Answer = TypeVar("Answer")
Role = QMessageBox.ButtonRole


def _box(parent: QWidget, text: str, icon: QMessageBox.Icon, name: str) -> QMessageBox:
    box = QMessageBox(icon, "Cutline", "", parent=parent)
    box.setObjectName(name)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(in_reading_order(text))
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box


def tell(parent: QWidget, text: str, *, problem: bool = False, more: str = "") -> None:
    icon = QMessageBox.Icon.Warning if problem else QMessageBox.Icon.Information
    box = _box(parent, text, icon, "record_message")
    box.setDetailedText(in_reading_order(more))
    box.addButton(QMessageBox.StandardButton.Ok)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def ask(
    parent: QWidget, question: str, answers: Mapping[str, Answer], escape: str = "Cancel"
) -> Answer | None:
    """Wait for one of `answers`, which are keyed by caption. The first is the default."""
    box = _box(parent, question, QMessageBox.Icon.Question, "record_question")
    first, *others = answers
    buttons = [box.addButton(first, Role.AcceptRole)]
    buttons += [box.addButton(caption, Role.DestructiveRole) for caption in others]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(box.addButton(escape, Role.RejectRole))
    box.exec()
    box.deleteLater()
    by_button: dict[object, Answer] = dict(zip(buttons, answers.values(), strict=True))
    return by_button.get(box.clickedButton())
