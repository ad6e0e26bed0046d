"""The import screen's questions on whose rows they are, on their times, and on a second file."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QFormLayout, QLineEdit, QWidget

from cutline.core.options import DataOptions, every_option
from cutline.core.options.durations import HOURS_IN
from cutline.core.reading import Preview, ReadingAttempt
from cutline.core.reading.importing.roles import Role, with_role
from cutline.core.reading.importing.row_kinds import KINDS, kind_of, with_kind
from cutline.widgets.controls.basic import button, label, named, row
from cutline.widgets.controls.drop_down import DropDown
from cutline.widgets.controls.painted import Card, OneLine

_COLUMNS = {"person": Role.PERSON, "at": Role.AT, "onset": Role.ONSET, "model_column": Role.MODEL}
_ANSWERS: dict[str, list[tuple[str, object]]] = {
    "clock": [(unit.capitalize(), unit) for unit in HOURS_IN],
    "date_order": [("The day first", "dmy"), ("The month first", "mdy")],
}


class RowsQuestion(Card):
    """Shown above all else when people seem to repeat. Nothing opens until it is answered."""

    answered = Signal(object)

    def __init__(self) -> None:
        super().__init__(None)
        self.set_roles("accent_soft", "accent")
        self._question = named(OneLine(bold=True), "import_rows_question")
        self._kinds = DropDown("What are the rows?", "import_rows_answer")
        self._kinds.setMinimumContentsLength(30)
        self._kinds.offer([(text, kind) for kind, text in KINDS.items()], None)
        self._kinds.chosen.connect(self.answered)
        self.setLayout(row(self._question, self._kinds, None, margin=8))
        self.hide()

    def ask_about(self, column: str | None) -> None:
        self._question.set_text(f"The values of “{column}” repeat. What are the rows?")
        self._kinds.select(None)
        self.setVisible(column is not None)


class PeopleRows(QObject):
    """Rows of a form. Each is hidden until it matters, or more options are asked for."""

    edited = Signal(DataOptions)

    def __init__(self, form: QFormLayout) -> None:
        super().__init__(form)
        self._form, self._options = form, DataOptions()
        self._preview = Preview("", (), self._options)
        self._attempt: ReadingAttempt | None = None
        self._menus = {x: self._drop_down(x) for x in ("per_person", *_COLUMNS, *_ANSWERS)}
        self._choose = button("Choose…", self._choose_file, name="import_join")
        self._remove = button("Remove", self._forget_file, "link", "import_join_remove")
        self._name, self._second = named(OneLine().live(), "import_join_name"), QWidget()
        self._second.setLayout(row(self._choose, (self._name, 1), self._remove, gap=4))
        self._second.setToolTip("If the outcomes are in another file")
        self._add("join", self._second)
        self._on = QLineEdit(placeholderText="The id, or A=B if it has two names")
        self._on.textEdited.connect(lambda text: self._set("on", text.strip() or None))
        self._add("on", named(self._on, "import_on", "Match on"))

    def _add(self, option: str, control: QWidget) -> None:
        title = label(every_option()[option].control)
        title.setBuddy(control)
        self._form.addRow(title, control)

    def _drop_down(self, option: str) -> DropDown:
        menu = DropDown(every_option()[option].control, f"import_{option}")
        is_kind = option == "per_person"
        menu.chosen.connect(self.set_kind if is_kind else partial(self._set, option))
        self._add(option, menu)
        return menu

    def show_options(
        self, options: DataOptions, preview: Preview, attempt: ReadingAttempt | None
    ) -> None:
        self._options, self._preview, self._attempt = options, preview, attempt
        settled = attempt.cohort.origin.options if attempt and attempt.cohort else options
        kind = kind_of(options) or (None if attempt and attempt.repeats_in else "people")
        self._menus["per_person"].offer([(text, key) for key, text in KINDS.items()], kind)
        for option in _COLUMNS:
            names = [(each.name, each.name) for each in preview.columns]
            self._menus[option].offer(names, getattr(options, option))
        for option, answers in _ANSWERS.items():
            self._menus[option].offer(answers, getattr(options, option) or getattr(settled, option))
        self._name.set_text(Path(options.join or "").name)
        self._remove.setVisible(options.join is not None)
        self._choose.setVisible(options.join is None)
        if not self._on.hasFocus():
            self._on.setText(options.on or settled.on or "")

    def show_rows(self, *, shows_more: bool) -> None:
        options, attempt = self._options, self._attempt
        settled = attempt.cohort.origin.options if attempt and attempt.cohort else options
        advised, kind = attempt.advised if attempt else frozenset(), kind_of(options)
        shown: dict[QWidget, object] = {
            self._menus["per_person"]: shows_more or kind,
            self._menus["person"]: options.person,
            self._menus["at"]: options.at or kind in ("alerts", "first", "last"),
            self._menus["onset"]: kind == "alerts",
            self._menus["model_column"]: options.model_column is not None,
            self._menus["clock"]: kind == "alerts" and settled.clock,
            self._menus["date_order"]: settled.date_order,
            self._second: shows_more or options.join or not (options.outcome or options.onset),
            self._on: options.join,
        }
        shown |= {menu: True for option, menu in self._menus.items() if option in advised}
        for control, is_shown in shown.items():
            self._form.setRowVisible(control, bool(is_shown))

    def set_kind(self, kind: str) -> None:
        repeats_in = self._attempt.repeats_in if self._attempt else None
        self.edited.emit(with_kind(self._options, kind, self._preview, repeats_in))

    def _set(self, option: str, value: Any) -> None:
        if option in _COLUMNS:
            self.edited.emit(with_role(self._options, value, _COLUMNS[option]))
        else:
            self.edited.emit(replace(self._options, **{option: value}))

    def _choose_file(self) -> None:
        if path := QFileDialog.getOpenFileName(self._second, "Choose the file of outcomes")[0]:
            self._set("join", path)

    def _forget_file(self) -> None:
        self.edited.emit(self._options.without("join", "on"))
