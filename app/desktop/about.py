"""The Help menu's pages."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from cutline.core.examples import EXAMPLES

FIRST_STEPS = """\
1. Open a file with each person's outcome and score. Or try File ▸ Open example, which lists the \
examples by the question that each answers.

2. Use “Name the decision…”, so that Cutline speaks of your patients and your action.

3. Set the cut-off at the top: by how bad a miss is, by a safety target, or by typing it. “Help me \
decide…” gets you there with a few questions.

4. Read what that means for people at the right, and any warnings under it. “Add to the rule” \
gives more actions, cut-offs by group or a second test.

5. “Share…” makes a page on which colleagues can give their view. “Record decision…” writes the \
rule and your reasons for a committee."""
KEYS = """\
Slider: drag it, or use the arrow keys. Under Costs, Shift-drag draws a plausible range.

Plots: drag anywhere to move the marker, or use the arrow keys. The wheel, or + and −, zooms. \
Dragging with the right button pans, and 0 resets. F1 or “?” says how to read the plot.

Tables: the arrow keys and Enter pick a row, Delete removes one of your own, and Ctrl+C copies.

Ctrl+L goes to the cost ratio. Ctrl+1 to Ctrl+9 change the view. Ctrl+Z undoes a step. \
Ctrl+V takes in an answer to a shared page."""


def _show(parent: QWidget, title: str, text: str) -> None:
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def show_first_steps(parent: QWidget) -> None:
    _show(parent, "First steps", FIRST_STEPS)


def show_keys(parent: QWidget) -> None:
    _show(parent, "Mouse and keyboard", KEYS)


def show_about(parent: QWidget) -> None:
    credits = "\n\n".join(f"{example.title}: {example.credit}" for example in EXAMPLES)
    text = (
        f"Cutline {version('cutline')} helps the people who bear the costs of a model's errors to "
        "choose its threshold, and to record why. It works offline: nothing leaves this computer."
        f"\n\nThe example data\n\n{credits}"
    )
    _show(parent, "About Cutline", text)
