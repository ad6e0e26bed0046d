"""Naming the decision, so that every sentence speaks of it in the user's words."""

from dataclasses import asdict
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from cutline.core.decision.decision import Decision
from cutline.core.nouns import Nouns
from cutline.core.report.text import naming
from cutline.core.report.text.verbs import participle
from cutline.core.report.text.words import words_for
from cutline.widgets.controls.basic import column, combo, grid, label
from cutline.widgets.controls.dialog import Dialog
from cutline.widgets.theme import line_height, set_role

ROWS = (
    ("The people", "person", "one", "people", "several", "patient"),
    ("What you look for", "case", "a …", "cases", "several", "cancer"),
    ("The action", "action", "a …", "actions", "several", "referral"),
    ("As a verb", "verb", "to … someone", "participle", "they are …", "refer"),
)


class NamingDialog(Dialog):
    decided = Signal(object, object)
    """The nouns, and the name of current practice or None."""

    def __init__(self, decision: Decision, parent: QWidget) -> None:
        super().__init__(parent, "naming_dialog", "Name the decision")
        self._fields: dict[str, QLineEdit] = {}
        form, usual = grid(10), asdict(Nouns())
        for key, text in asdict(decision.choice.nouns).items():
            field = self._fields[key] = QLineEdit("" if text == usual[key] else text, maxLength=60)
            field.setObjectName(f"noun_{key}")
            field.textChanged.connect(self._preview)
        for index, (title, first, first_hint, second, second_hint, example) in enumerate(ROWS):
            form.addWidget(label(title, "heading"), index, 0)
            for place, key, hint in ((1, first, first_hint), (3, second, second_hint)):
                form.addWidget(label(hint, "muted"), index, place)
                form.addWidget(self._fields[key], index, place + 1)
                self._fields[key].setAccessibleName(f"{title}: {hint}")
            self._fields[first].setPlaceholderText(f"such as “{example}”")
            self._fields[first].textEdited.connect(partial(self._suggest, first, second))
        self._practices = [None, *decision.choice.practices(decision.analysis.cohort)]
        uncaptioned = dict.fromkeys(self._practices, "")
        self._practice = combo("current_practice", "Current practice", uncaptioned)
        self._practice.setCurrentIndex(self._practices.index(decision.choice.current_practice))
        form.addWidget(label("Current practice", "heading"), len(ROWS), 0)
        form.addWidget(self._practice, len(ROWS), 2, 1, 3)
        self._sample = label("", "warning", wrap=True)
        self._sample.setMinimumHeight(5 * line_height())
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        set_role(buttons.button(QDialogButtonBox.StandardButton.Ok), "primary")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        intro = label("The window and the record will use these words.", "muted")
        check = column(label("Check that this reads well:", "muted"), self._sample)
        self.setLayout(column(intro, form, check, buttons, gap=14, margin=16))
        self.resize(42 * line_height(), 0)
        self._preview()

    def accept(self) -> None:
        self.decided.emit(self._nouns(), self._practice.currentData())
        super().accept()

    def _nouns(self) -> Nouns:
        typed = {key: " ".join(field.text().split()) for key, field in self._fields.items()}
        return Nouns(**{key: text for key, text in typed.items() if text})

    def _suggest(self, first: str, second: str, text: str) -> None:
        """A guess at the other form, until the user has typed their own."""
        if not self._fields[second].isModified():
            other = participle if first == "verb" else naming.plural
            self._fields[second].setText(other(text.strip()))

    def _preview(self) -> None:
        words = words_for(self._nouns())
        self._sample.setText(naming.sample(words))
        for index, name in enumerate(self._practices):
            text = "Not stated" if name is None else words.policy_title(name, name)
            self._practice.setItemText(index, text)
