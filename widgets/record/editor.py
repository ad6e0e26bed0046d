"""The "Record decision" dialog: four questions at first sight, beside the pages that they fill."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QBoxLayout, QComboBox, QDialog, QWidget

from cutline.core.data.caveat import Caveat
from cutline.core.decision.decision import Decision
from cutline.core.records.details import CONCLUSIONS, PARTS, title_of
from cutline.core.records.red_flags import OUTDATED_WORDING
from cutline.core.records.writing import Writing
from cutline.core.report.text.people import words_of
from cutline.widgets.controls.basic import button, column, label, named, row, scrolling
from cutline.widgets.record.fields import Fold, Signatories, TextField, Triggers
from cutline.widgets.record.pages import Pages, fit_on_screen
from cutline.widgets.theme import set_role

PART_TITLES = {"Question": "Who, where and how", "Sign-off": "Sign-off and review"}
SAVING = ("draft", "sign", "save")
PAPERS = {"a4": "A4", "letter": "Letter"}


class RecordEditor(QDialog):
    edited = Signal(str, object)
    """The name of a field of the record, and its new value."""
    commanded = Signal(str)
    """confirm, revise, draft, sign, save or paper."""

    def __init__(self, parent: QWidget, paper: str) -> None:
        super().__init__(parent)
        self.setObjectName("record_editor")
        self.setWindowTitle("Record decision")
        self._fields: dict[str, TextField] = {}
        self.pages = Pages()
        self._state = named(label("", "warning", wrap=True), "record_state")
        self._revise = self._button("Revise…", "revise")
        self._form = QWidget()
        self._form.setLayout(self._lay_out_form())
        self._status = named(label("", "muted", wrap=True), "record_status")
        self._paper = named(QComboBox(), "record_paper", "Paper size")
        for key, name in PAPERS.items():
            self._paper.addItem(name, key)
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
        self._fields["question"].setFocus()
        fit_on_screen(self, 74, 48)

    def _button(self, text: str, command: str, role: str = "") -> QWidget:
        def act() -> None:
            # A name or a bound that was typed but not yet added was surely meant.
            lists = (self._signatories, self._triggers) if command in SAVING else ()
            if all(each.add_typed() for each in lists if each.isEnabled()):
                self.commanded.emit(command)

        return button(text, act, role, f"record_{command}")

    def _field(self, name: str, lines: int = 2, *beside: QWidget) -> QBoxLayout:
        field = self._fields[name] = TextField(name, lines)
        field.typed.connect(self.edited)
        title = label(title_of(name) + " (required)" * (name == "rationale"), "heading")
        title.setBuddy(field)
        return column(row(title, None, *beside), field, gap=2)

    def _lay_out_form(self) -> QBoxLayout:
        first = [self._field("question"), self._field("rationale", 5), self._field("decided_by", 1)]
        self._conclusion = named(QComboBox(), "record_conclusion", "Conclusion")
        for key in CONCLUSIONS:
            self._conclusion.addItem("", key)
        self._conclusion.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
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
            partial(self.edited.emit, "justification", None),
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
            each.refused.connect(lambda error: self.say(error.cause, problem=True))
        folds = [Fold("The drafted justification", drafted)]
        for part, names in PARTS.items():
            lists = [self._signatories, self._triggers] * (part == "Sign-off")
            content = column(*lists[:1], *map(self._field, names), *lists[1:])
            folds.append(Fold(PART_TITLES.get(part, part), content))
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
        self, writing: Writing, decision: Decision, state: str, *, frozen: bool
    ) -> None:
        details, words = writing.details, words_of(decision)
        for name, field in self._fields.items():
            is_drafted = name == "justification"
            field.show_text(writing.justification.text if is_drafted else getattr(details, name))
            field.setReadOnly(frozen)
        with QSignalBlocker(self._conclusion):
            for index, text in enumerate(CONCLUSIONS.values()):
                self._conclusion.setItemText(index, words(text))
            self._conclusion.setCurrentIndex(self._conclusion.findData(details.conclusion))
        self._signatories.show_signatories(details.signatories)
        self._triggers.show_triggers(details.triggers, decision.analysis)
        for each in (self._conclusion, self._signatories, self._triggers, *self._unsigned):
            each.setEnabled(not frozen)
        self._redraft.setVisible(details.justification is not None and not frozen)
        self._outdated.setVisible(not frozen and writing.is_outdated_by(decision))
        self._state.setText(state)
        self._state.setVisible(bool(state))
        self._revise.setVisible(frozen)

    def show_red_flags(self, flags: Sequence[Caveat]) -> None:
        texts = [f"{x.title}. {x.message}" for x in flags if x.code != OUTDATED_WORDING.code]
        self._flags.setText("\n\n".join(f"Red flag: {text}" for text in texts))
        self._flags.setVisible(bool(texts))

    def say(self, text: str, *, problem: bool = False) -> None:
        self._status.setText(text)
        set_role(self._status, "error" if problem else "muted")
        self._status.style().polish(self._status)

    def ask_for(self, name: str, reason: str) -> None:
        self.say(reason, problem=True)
        self._fields[name].setFocus()
