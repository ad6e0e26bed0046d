"""A row of joined buttons, of which one is on."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame

from cutline.widgets.controls.basic import button, named, row
from cutline.widgets.theme import set_role


class Segments(QFrame):
    """A click only reports its key: the one that is on is whichever `show_on` names."""

    picked = Signal(str)

    def __init__(self, name: str, spoken: str, captions: Mapping[str, str]) -> None:
        super().__init__()
        set_role(named(self, name, spoken), "segments")
        self._on = next(iter(captions))
        self._buttons, group = {}, QButtonGroup(self)
        for key, caption in captions.items():
            made = self._buttons[key] = button(caption, None, "segment", f"{name}_{key}")
            made.setCheckable(True)
            made.setAccessibleName(f"{spoken}: {caption}")
            made.clicked.connect(lambda _, key=key: self._pick(key))
            group.addButton(made)
        self.setLayout(row(*self._buttons.values(), gap=0))

    @property
    def has_focus(self) -> bool:
        return any(each.hasFocus() for each in self._buttons.values())

    def show_on(self, key: str) -> None:
        self._on = key
        self._buttons[key].setChecked(True)

    def _pick(self, key: str) -> None:
        self.picked.emit(key)
        self.show_on(self._on)
