"""The "Record decision" dialog: the record's fields, beside a preview of its pages."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QWidget

from cutline.core.data.caveat import Caveat
from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.options.spelling import in_window
from cutline.core.records.details import CONCLUSIONS, PARTS, title_of
from cutline.core.records.red_flags import OUTDATED_WORDING
from cutline.core.records.writing import Writing
from cutline.core.report.text.people import words_of
from cutline.widgets.controls import basic
from cutline.widgets.controls.basic import button, column, combo, label, named, row, scrolling
from cutline.widgets.controls.dialog import Dialog
from cutline.widgets.controls.messages import tell
from cutline.widgets.record.fields import Fold, Signatories, TextField, Triggers
from cutline.widgets.record.pages import Pages
from cutline.widgets.theme import set_role

FIRST = {"question": 2, "rationale": 5, "population": 2, "current_practice": 1, "decided_by": 1}
"""The fields that page one leads with, which are in no fold, and their heights in lines."""
FOLDS = {
    "Question": ("who,", "Who, where and how"),
    "Alternatives": ("alternatives", "Alternatives"),
    "From training to use": ("from", "From training to use"),
    "Provenance": ("provenance", "Provenance"),
    "Sign-off": ("sign-off", "Sign-off and review"),
}
"""For each of the record's PARTS: the end of its fold's object name, and its title."""
AS_DRAFTED = "We made this choice for the reasons that follow."
SAVING = ("draft", "sign", "save")
PAPERS = {"a4": "A4", "letter": "Letter"}


class RecordEditor(Dialog):
    edited = Signal(str, object)
    """The name of a field of the record, and its new value."""
    commanded = Signal(str)
    """confirm, revise, draft, sign, save or paper."""

    def __init__(self, parent: QWidget, paper: str) -> None:
        super().__init__(parent, "record_editor", "Record decision", kept=True)
        self._window = parent
        self._fields: dict[str, TextField] = {}
        self.pages = Pages()
        self._state = named(label("", "warning", wrap=True), "record_state")
        self._revise = self._button("Revise…", "revise")
        self._form = QWidget()
        self._form.setLayout(self._lay_out_form())
        self._status = named(label("", "muted", wrap=True), "record_status")
        self._paper = combo("record_paper", "Paper size", PAPERS)
        self._paper.setCurrentIndex(max(self._paper.findData(paper), 0))
        self._paper.activated.connect(lambda: self.commanded.emit("paper"))
        self._unsigned = [self._button("Save draft…", "draft"), self._button("Sign…", "sign")]
        buttons = row(
            (self._status, 1),
            self._paper,
            *self._unsigned,
            self._button("Save record…", "save", "primary"),
            button("Close", self.close, name="record_close"),
        )
        left = column(row((self._state, 1), self._revise), (scrolling(column(self._form)), 1))
        self.setLayout(column((row((left, 4), (self.pages, 5), gap=12), 1), buttons, margin=12))
        QShortcut(QKeySequence.StandardKey.Save, self).activated.connect(self._save_draft)
        self._fields["question"].setFocus()
        self.resize_to_lines(74, 48)

    def _button(self, text: str, command: str, role: str = "") -> QWidget:
        def act() -> None:
            if command not in SAVING or self.add_typed():
                self.commanded.emit(command)

        return button(text, act, role, f"record_{command}")

    def _save_draft(self) -> None:
        if self._unsigned[0].isEnabled() and self.add_typed():
            self.commanded.emit("draft")

    def _field(self, name: str, lines: int = 2, *beside: QWidget) -> QBoxLayout:
        field = self._fields[name] = TextField(name, lines)
        field.typed.connect(self.edited)
        template = "{title} (required)" if name == "rationale" else "{title}"
        title = label(template.format(title=title_of(name)), "heading")
        title.setBuddy(field)
        return column(row(title, None, *beside), field, gap=2)

    def _lay_out_form(self) -> QBoxLayout:
        agree = partial(self.edited.emit, "rationale", AS_DRAFTED)
        self._agree = button("Use the drafted reasons", agree, "link", "record_agree")
        first = [
            self._field(x, lines, *[self._agree] * (x == "rationale")) for x, lines in FIRST.items()
        ]
        self._conclusion = combo("record_conclusion", "Conclusion", CONCLUSIONS, shrinks=True)
        self._conclusion.currentIndexChanged.connect(
            lambda: self.edited.emit("conclusion", self._conclusion.currentData())
        )
        self._outdated = named(QWidget(), "record_outdated")
        moved = label(
            f"{OUTDATED_WORDING.title}. Do your own words still hold?", "warning", wrap=True
        )
        self._outdated.setLayout(row((moved, 1), self._button("They do", "confirm")))
        self._flags = named(label("", "warning", wrap=True), "record_red_flags")
        self._flags.hide()

        self._redraft = button(
            "Draft it afresh",
            partial(self.commanded.emit, "redraft"),
            "link",
            "record_redraft",
        )
        hint = "Drafted sentences follow your choice. Those that you change stay as you wrote them."
        drafted = column(
            self._field("justification", 9, self._redraft), label(hint, "muted", wrap=True)
        )
        self._signatories, self._triggers = Signatories(), Triggers()
        self._signatories.changed.connect(partial(self.edited.emit, "signatories"))
        self._triggers.changed.connect(partial(self.edited.emit, "triggers"))
        for each in (self._signatories, self._triggers):
            each.refused.connect(self.refuse)
        folds = [Fold("the", "The drafted justification", drafted)]
        for part, names in PARTS.items():
            items: list[basic.Item] = [self._field(x) for x in names if x not in FIRST]
            if "review_date" in names:
                items = [self._signatories, *items, self._triggers]
            folds.append(Fold(*FOLDS[part], column(*items)))
        layout = column(
            *first,
            column(label("Conclusion", "heading"), self._conclusion, gap=2),
            self._outdated,
            self._flags,
            column(label("More, if you wish", "muted"), *folds, gap=2),
            None,
            gap=10,
        )
        layout.setContentsMargins(0, 0, 6, 0)
        return layout

    @property
    def paper(self) -> str:
        return str(self._paper.currentData())

    def show_writing(
        self, writing: Writing, decision: Decision, state: str, *, read_only: bool
    ) -> None:
        details, words = writing.details, words_of(decision)
        for name, field in self._fields.items():
            is_drafted = name == "justification"
            field.show_text(writing.justification.text if is_drafted else getattr(details, name))
            field.setReadOnly(read_only)
        with QSignalBlocker(self._conclusion):
            for index, text in enumerate(CONCLUSIONS.values()):
                self._conclusion.setItemText(index, words(text))
            self._conclusion.setCurrentIndex(self._conclusion.findData(details.conclusion))
        self._signatories.show_signatories(details.signatories)
        self._triggers.show_triggers(details.triggers, decision.analysis)
        for each in (self._conclusion, self._signatories, self._triggers, *self._unsigned):
            each.setEnabled(not read_only)
        is_drafted = decision.choice.step.is_chosen and bool(writing.justification.text)
        self._agree.setVisible(is_drafted and not details.rationale.strip() and not read_only)
        self._redraft.setVisible(details.justification is not None and not read_only)
        self._outdated.setVisible(not read_only and writing.is_outdated_by(decision))
        basic.show_if_any(self._state, state)
        self._revise.setVisible(read_only)

    def add_typed(self) -> bool:
        """Adds a name or a bound that was typed and left. False if one cannot be added."""
        lists = self._signatories, self._triggers
        return all(each.add_typed() for each in lists if each.isEnabled())

    def clear_typed(self) -> None:
        """A name or a bound that was typed but not added, which saving would otherwise add."""
        self._signatories.clear_typed()
        self._triggers.clear_typed()

    def show_red_flags(self, flags: Sequence[Caveat]) -> None:
        shown = (each for each in flags if each.code != OUTDATED_WORDING.code)
        basic.show_if_any(
            self._flags, "\n\n".join(f"Red flag: {x.title}. {x.message}" for x in shown)
        )

    def say(self, text: str, *, problem: bool = False) -> None:
        self._status.setText(text)
        set_role(self._status, "error" if problem else "muted")
        self._status.style().polish(self._status)
        if problem and not self.isVisible():
            tell(self._window, text, problem=True)

    def refuse(self, error: CutlineError) -> None:
        self.say(in_window(error), problem=True)

    def ask_for(self, name: str, error: CutlineError) -> None:
        self.refuse(error)
        self._fields[name].setFocus()
