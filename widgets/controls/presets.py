"""A number that can be picked from a short list, or typed."""

from collections.abc import Callable, Mapping

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox

from cutline.core.errors import CutlineError
from cutline.widgets.controls.basic import named


class Presets(QComboBox):
    """Enter, or leaving the box, commits what was typed. An empty box commits None."""

    def __init__(
        self,
        name: str,
        meaning: str,
        parse: Callable[[str], float],
        commit: Callable[[float | None], None],
        refuse: Callable[[CutlineError], None],
    ) -> None:
        super().__init__(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self._parse, self._commit, self._refuse = parse, commit, refuse
        self._presets: Mapping[str, float | None] = {}
        self._shown = ""
        named(self, name, meaning)
        self.setToolTip(meaning)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.activated.connect(self._finish)
        line = self.lineEdit()
        assert line is not None
        line.editingFinished.connect(self._finish)

    def offer(self, presets: Mapping[str, float | None], shown: str) -> None:
        """What is being typed survives a result that arrives from the background."""
        if (presets, shown) != (self._presets, self._shown):
            self._presets, self._shown = presets, shown
            self.clear()
            self.addItems(list(presets))
            self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
            self._restore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _restore(self) -> None:
        self.setCurrentIndex(self.findText(self._shown))
        self.setEditText(self._shown)

    def _finish(self) -> None:
        if (text := self.currentText().strip()) == self._shown:
            return
        try:
            self._commit(
                self._presets.get(text) if text in (*self._presets, "") else self._parse(text)
            )
        except CutlineError as error:
            self._refuse(error)
        # The box never goes on showing a number that is not the one in use.
        self._restore()
