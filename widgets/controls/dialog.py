"""What every dialog has in common."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from cutline.widgets.theme import line_height


class Dialog(QDialog):
    def __init__(
        self, parent: QWidget | None, name: str, title: str, *, kept: bool = False
    ) -> None:
        """It is deleted when it closes, unless it is `kept` to be shown again."""
        super().__init__(parent)
        self.setObjectName(name)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, not kept)

    def fit_on_screen(self, lines_across: int, lines_down: int) -> None:
        """Sized in lines of text, so that it grows with the font, but never beyond the screen."""
        room = self.screen().availableSize() - QSize(40, 70)
        self.resize((QSize(lines_across, lines_down) * line_height()).boundedTo(room))
