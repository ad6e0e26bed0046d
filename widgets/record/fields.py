"""The fields of the record's editor. Each shows a value, and emits the one that the user wants."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QBoxLayout, QListWidget, QPlainTextEdit, QWidget

from cutline.core.decision.choice import Criterion
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.records.details import Signatory, prompt_of, title_of
from cutline.core.report.render.direction import in_reading_order, without_isolates
from cutline.core.report.tables.criteria_table import criterion_text
from cutline.core.report.text.people import base_of
from cutline.widgets.controls import basic
from cutline.widgets.controls.basic import button, column, entry, label, named, row
from cutline.widgets.controls.criterion_form import CriterionForm
from cutline.widgets.theme import line_height

USUAL_TRIGGERS = ("sensitivity", "ppv", "flagged", "prevalence", "oe_ratio", "net_benefit")


class TextField(QPlainTextEdit):
    typed = Signal(str, object)
    """The field's name in the record, and its text."""

    def __init__(self, name: str, lines: int) -> None:
        super().__init__(placeholderText=prompt_of(name), tabChangesFocus=True)
        named(self, f"record_{name}", title_of(name))
        self.setAccessibleDescription(prompt_of(name))
        self.setFixedHeight(lines * line_height() + 14)
        self._is_drafted = name == "justification"
        self.textChanged.connect(lambda: self.typed.emit(name, self._text()))

    def _text(self) -> str:
        return without_isolates(self.toPlainText())

    def show_text(self, text: str) -> None:
        if without_isolates(text) != self._text():
            with QSignalBlocker(self):
                place = self.textCursor().position()
                self.setPlainText(in_reading_order(text) if self._is_drafted else text)
                cursor = self.textCursor()
                cursor.setPosition(min(place, self.document().characterCount() - 1))
                self.setTextCursor(cursor)


class Fold(QWidget):
    """A part of the form that shows only on request."""

    def __init__(self, name: str, title: str, content: QBoxLayout) -> None:
        super().__init__()
        self._title, self._body = title, QWidget()
        self._body.setLayout(content)
        self._switch = button(
            "", lambda: self._set_open(self._body.isHidden()), "link", f"record_part_{name}"
        )
        self.setLayout(column(row(self._switch, None), self._body, gap=2))
        self._set_open(False)

    def _set_open(self, is_open: bool) -> None:
        title = self._title
        self._body.setVisible(is_open)
        basic.set_caption(self._switch, f"▾ {title}" if is_open else f"▸ {title}")
        self._switch.setAccessibleName(f"{title}, open" if is_open else f"{title}, closed")


class _Entries(QWidget):
    """A short list, with a small form that adds to it."""

    changed = Signal(object)
    refused = Signal(object)

    def __init__(self, name: str, title: str) -> None:
        super().__init__()
        self._entries: tuple[object, ...] = ()
        self._title = label(title, "heading", wrap=True)
        self._list = named(QListWidget(), f"record_{name}", title)
        self._list.setFixedHeight(3 * line_height() + 14)
        self._remove = button("Remove", self._remove_chosen, "link", f"record_remove_{name}")

    def _lay_out(self, form: basic.Item) -> None:
        self.setLayout(column(row((self._title, 1), self._remove), self._list, form, gap=4))

    def _show(self, entries: tuple[object, ...], texts: list[str]) -> None:
        self._entries = entries
        if texts != [self._list.item(i).text() for i in range(self._list.count())]:
            self._list.clear()
            self._list.addItems(texts)
            self._list.setCurrentRow(len(texts) - 1)
        for each in (self._list, self._remove):
            each.setVisible(bool(entries))

    def _remove_chosen(self) -> None:
        chosen = self._list.currentRow()
        self.changed.emit(tuple(x for i, x in enumerate(self._entries) if i != chosen))


class Signatories(_Entries):
    def __init__(self) -> None:
        super().__init__("signatories", "Who signs")
        self._name = entry("record_signatory_name", "Name", self._add)
        self._role = entry("record_signatory_role", "Role", self._add)
        self._lay_out(
            row(
                self._name,
                self._role,
                button("Add", self._add, name="record_add_signatory", spoken="Add this person"),
            )
        )

    def show_signatories(self, people: tuple[Signatory, ...]) -> None:
        self._show(people, [", ".join(filter(None, (each.name, each.role))) for each in people])

    def add_typed(self) -> bool:
        """False if something that was typed could not be added."""
        if self._name.text().strip() or self._role.text().strip():
            self._add()
        return not self._role.text().strip()

    def _add(self) -> None:
        if not (name := self._name.text().strip()):
            self.refused.emit(CutlineError("Give the name of the person who signs."))
            return
        self.changed.emit((*self._entries, Signatory(name, self._role.text().strip())))
        self.clear_typed()

    def clear_typed(self) -> None:
        self._name.clear()
        self._role.clear()


class Triggers(_Entries):
    def __init__(self) -> None:
        super().__init__("triggers", "Review triggers: what new outcomes must keep to")
        self._form = CriterionForm(
            "record_trigger", "record_add_trigger", USUAL_TRIGGERS, "Only if clearly broken"
        )
        self._form.setToolTip("A bound is clearly broken when the whole interval is beyond it.")
        self._form.submitted.connect(self._add)
        self._form.refused.connect(self.refused)
        self._lay_out(self._form)

    def show_triggers(self, triggers: tuple[Criterion, ...], analysis: Analysis) -> None:
        self._form.show_analysis(analysis)
        self._show(triggers, [criterion_text(each, base_of(analysis)) for each in triggers])

    def add_typed(self) -> bool:
        """False if a bound that was typed could not be added."""
        if not self._form.is_empty:
            self._form.submit()
        return self._form.is_empty

    def clear_typed(self) -> None:
        self._form.clear()

    def _add(self, trigger: Criterion) -> None:
        self.changed.emit((*self._entries, trigger))
        if trigger in self._entries:
            self._form.clear()
