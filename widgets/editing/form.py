"""A dialog that tries what it was given, and stays open to say why if that is refused."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QWidget

from cutline.core.errors import CutlineError
from cutline.core.options.spelling import in_window
from cutline.widgets.controls.basic import Item, column, label, named, row
from cutline.widgets.controls.dialog import Dialog
from cutline.widgets.theme import line_height, set_role


class FormDialog(Dialog):
    """It closes only when its owner calls `done`."""

    def __init__(
        self, parent: QWidget | None, name: str, title: str, submit: Callable[[], None]
    ) -> None:
        super().__init__(parent, name, title)
        self._submit = submit
        self._problem = named(label("", "error", wrap=True), f"{name}_problem")
        ways = QDialogButtonBox.StandardButton
        self._buttons = QDialogButtonBox(ways.Ok | ways.Cancel)
        set_role(named(self._buttons.button(ways.Ok), f"{name}_ok"), "primary")
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

    def lay_out(
        self, intro: str, *items: Item, lines_across: int, extra: Sequence[Item] = ()
    ) -> None:
        last = row(*extra, None, self._buttons)
        self.setLayout(
            column(label(intro, "muted", wrap=True), *items, self._problem, last, gap=10, margin=16)
        )
        self.setMinimumWidth(
            min(lines_across * line_height(), self.screen().availableSize().width() - 40)
        )

    def accept(self) -> None:
        self.attempt(self._submit)

    def attempt(self, act: Callable[[], None]) -> None:
        try:
            act()
        except CutlineError as error:
            self.refuse(error)

    def refuse(self, error: CutlineError) -> None:
        self._problem.setText(in_window(error))


def suggesting(name: str, spoken: str, suggestions: Sequence[str], text: str = "") -> QComboBox:
    """A box to type in, with a list of the usual answers."""
    made = named(QComboBox(editable=True), name, spoken)
    made.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    made.setCompleter(None)  # type: ignore[arg-type]
    made.addItems(list(suggestions))
    made.setCurrentIndex(-1)
    made.setEditText(text)
    return made
