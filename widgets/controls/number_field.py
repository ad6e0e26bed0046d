"""A typed number. A spin box would turn 0.004 into 0.00, and could not take 1/3."""

import re
from collections.abc import Callable
from fractions import Fraction

from PySide6.QtCore import QEvent, QLocale, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from cutline.core.errors import CutlineError
from cutline.core.options.parsing import parse_volume
from cutline.core.typed_numbers import parse_number, parse_plain
from cutline.widgets.controls.basic import named


def typed_number(text: str, *, percent: bool = False) -> Fraction:
    """In a box for a percentage, "10" means 10%, but a fraction such as 1/3 means itself."""
    comma = QLocale().decimalPoint() == ","
    value = (parse_number if percent else parse_plain)(text, decimal_comma=comma)
    return value / 100 if percent and not set(text) & set("%/") else value


def in_locale(number: str) -> str:
    """With the decimal mark that `typed_number` expects."""
    return number.replace(",", "").replace(".", ",") if QLocale().decimalPoint() == "," else number


def from_locale(text: str) -> str:
    """Text such as "1,5/day", for a parser that expects a decimal point."""
    if QLocale().decimalPoint() != ",":
        return text
    for number in re.findall(r"\d[\d.,]*", text):
        parse_number(number, decimal_comma=True)
    return text.replace(",", ".")


class NumberField(QLineEdit):
    """Enter, or leaving the box, commits what was typed. Escape puts the shown value back."""

    def __init__(
        self,
        name: str,
        spoken: str,
        commit: Callable[[Fraction], None],
        refuse: Callable[[CutlineError], None],
        *,
        percent: bool = False,
        clear: Callable[[], None] | None = None,
        width: str = "100.0%",
    ) -> None:
        super().__init__()
        self._commit, self._clear, self.percent, self._widest = commit, clear, percent, width
        self._refuse, self._shown = refuse, ""
        self.commit_word: Callable[[str], bool] = lambda _: False
        """Is offered the text first, and says whether it was a word that it has acted on."""
        named(self, name, spoken)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.editingFinished.connect(self._finish)

    def show_value(self, text: str) -> None:
        """What is being typed survives a result that arrives from the background."""
        if (text := in_locale(text)) != self._shown:
            self._shown = text
            self._restore()

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance(self._widest) + 14, super().sizeHint().height()
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self._restore()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish(always=self.isModified())
            self.selectAll()
        elif not self._leaves_to_window(event):
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._leaves_to_window(event):
            return False
        return super().event(event)

    def _leaves_to_window(self, event: QEvent) -> bool:
        """With nothing half typed, undo and redo are about the decision."""
        keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
        return (
            isinstance(event, QKeyEvent) and not self.isModified() and any(map(event.matches, keys))
        )

    def _read(self, text: str) -> Fraction:
        return typed_number(text, percent=self.percent)

    def _restore(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)

    def _finish(self, *, always: bool = False) -> None:
        text = self.text().strip()
        if text == self._shown and not always:
            return
        try:
            if text and not self.commit_word(text):
                self._commit(self._read(text))
            elif not text and self._clear is not None:
                self._clear()
        except CutlineError as error:
            self._refuse(error)
        # The box never goes on showing a number that is not the one in use.
        self._restore()


class VolumeField(NumberField):
    """People a year, typed as a plain number or such as 20/day. Emptying it commits None."""

    def __init__(
        self,
        name: str,
        commit: Callable[[float | None], None],
        refuse: Callable[[CutlineError], None],
    ) -> None:
        hint = "4000 or 20/day"
        super().__init__(
            name,
            "People a year",
            lambda volume: commit(float(volume)),
            refuse,
            clear=lambda: commit(None),
            width=hint,
        )
        self.setPlaceholderText(hint)

    def _read(self, text: str) -> Fraction:
        is_plain = not any(each.isalpha() or each == "/" for each in text)
        return typed_number(text) if is_plain else Fraction(parse_volume(from_locale(text)))
