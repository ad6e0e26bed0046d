"""The import screen's questions. Each appears only when the columns' roles make it matter."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QLineEdit, QToolButton, QWidget

from cutline.core.options import DataOptions
from cutline.core.options.parsing import Scale
from cutline.core.reading import limits
from cutline.core.reading.cells.spelling import read_number, spell
from cutline.core.reading.formats.text.encodings import CODE_PAGES
from cutline.core.reading.importing import roles
from cutline.core.reading.importing.preview import LabelCount, Preview, ReadingAttempt
from cutline.widgets.controls.basic import label, named
from cutline.widgets.controls.drop_down import DropDown
from cutline.widgets.importing.people import PeopleRows
from cutline.widgets.importing.readings import ReadingRows
from cutline.widgets.painting import plain_caption

_SCALES: dict[Scale, str] = {
    "probability": "Probability",
    "percent": "Percentage",
    "logit": "Logit (log odds)",
    "raw": "Raw score",
}
_DIRECTIONS = [("A higher score", False), ("A lower score", True)]
_ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    **CODE_PAGES,
    "mac-roman": "Western European, Mac",
    "cp850": "Western European, DOS",
}
_MORE_OPTIONS = frozenset({"score_unit", "levels", "missing", "candidates", "at_limit", "encoding"})
_LABEL_CHARACTERS = 21


class ImportForm(QWidget):
    edited = Signal(DataOptions)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._options = DataOptions()
        self._inferred: tuple[Scale, ...] = ()
        self._is_text_file = self._lacks_outcomes = False
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 8, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

        self._sheet = self._drop_down("S&heet", "sheet")
        self._outcome = self._drop_down("&Outcome", "outcome", self._set_outcome)
        self._positive = self._drop_down("&Event", "positive")
        self._score = self._drop_down("&Score", "score", self._set_primary)
        self._readings = ReadingRows(self._form, self.edited.emit)
        self._scales = [self._drop_down("Sc&ale", "scale", partial(self._set_scale, 0))]
        self._classes: list[DropDown] = []
        self._direction = self._drop_down("Event likelier &with", "lower_is_positive")
        self._weight = self._drop_down("Each &row is", "weight")
        self._edges = [self._edges_line(place) for place in range(limits.GROUP_COLUMNS)]
        self._horizon = self._line("Hori&zon", "horizon", "In the unit of the follow-up time")
        self._competing = self._drop_down("Com&peting event", "competing")
        self._choose_on = self._drop_down("Choose o&n", "choose_on")
        self._report_on = self._drop_down("Repor&t on", "report_on")
        self.people = PeopleRows(self._form)
        self.people.edited.connect(self.edited)
        self._verification = self._switch(
            "Correct for &verification",
            "correct_verification",
            "Weight those whose outcome is known to stand for everyone with a like score",
        )

        self._more = named(QToolButton(), "import_more", "More options")
        self._more.setText("&More options")
        self._more.setCheckable(True)
        self._more.setAutoRaise(True)
        self._more.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._form.addRow(self._more)
        self._unit = self._line("Un&it", "score_unit", "Of the score, if its heading has none")
        self._levels = self._line("Order of its words", "levels", "For example: low, medium, high")
        self._missing = self._line("Means &unknown", "missing", "For example: Unknown; 999")
        self._candidates = self._line("Can&didates", "candidates", "A pattern, such as epoch_*")
        self._at_limit = self._switch(
            "Read <0.01 as just beyond the &limit",
            "at_limit",
            "Read values such as <0.01, <LOD and “not detected” as just beyond the limit",
        )
        self._encoding = self._drop_down("Encodin&g", "encoding")

        self._more.toggled.connect(self._show_more)
        self._show_more(False)

    def show_options(
        self, options: DataOptions, preview: Preview, attempt: ReadingAttempt | None
    ) -> None:
        """`attempt` is the latest, and may be for slightly older options."""
        self._options = options
        current = attempt is not None and attempt.cohort is not None and not attempt.options.scale
        settled = attempt.cohort.origin.options if attempt and attempt.cohort and current else None
        self._inferred = settled.scale if settled and settled.score == options.score else ()
        names = [(column.name, column.name) for column in preview.columns]
        self._sheet.offer([(name, name) for name in preview.sheets], options.sheet or preview.sheet)
        self._outcome.offer(names, options.outcome)
        picked = [("The best candidate", None)] if options.candidates else []
        self._score.offer([*picked, *names], next(iter(options.score), None))
        self._direction.offer(_DIRECTIONS, options.lower_is_positive)
        counted = options.weight or preview.possible_weight
        weights = [("One person", ""), (f"As many people as {counted}", counted)]
        self._weight.offer(weights, options.weight)
        self.people.show_options(options, preview, attempt)
        self._readings.show_options(options, preview, attempt)
        self._show_labels(options, attempt)
        self._show_scales(options)
        self._show_typed(options)
        self._show_edges(options, preview)
        self._show_encoding(options, preview, attempt)

        self._verification.setChecked(options.correct_verification)
        if attempt and attempt.cohort:
            self._lacks_outcomes = attempt.cohort.left_out is not None
        timed, split = options.time is not None, options.split is not None
        for widget, shown in (
            (self._sheet, len(preview.sheets) > 1),
            (self._outcome, options.onset is None),
            (self._positive, options.onset is None),
            (self._score, not options.classes),
            (self._direction, not options.classes),
            (self._weight, counted is not None),
            (self._horizon, timed or options.horizon is not None),
            (self._competing, timed or options.competing is not None),
            (self._choose_on, split),
            (self._report_on, split),
            (self._verification, self._lacks_outcomes or options.correct_verification),
        ):
            self._form.setRowVisible(widget, shown)

    def reveal(self, options: Iterable[str]) -> None:
        """Opens "More options" if it holds the control of any of these options."""
        if not _MORE_OPTIONS.isdisjoint(options):
            self._more.setChecked(True)

    def _show_labels(self, options: DataOptions, attempt: ReadingAttempt | None) -> None:
        used = attempt and (attempt.cohort.origin.options if attempt.cohort else attempt.options)
        outcomes = attempt.outcomes if attempt and used and used.outcome == options.outcome else ()
        parts = attempt.parts if attempt and used and used.split == options.split else ()

        def offer(menu: DropDown, counts: Sequence[LabelCount], option: str, second: bool) -> None:
            entries: list[tuple[str, object]] = [(each.caption, each.label) for each in counts]
            value = getattr(options, option)
            # The options may spell a label another way, or leave it to be inferred.
            if attempt and getattr(attempt.options, option) == value:
                marked = (e.label for e in counts if (e.second if second else e.chosen))
                value = next(marked, None)
            menu.offer([("None", None), *entries] if menu is self._competing else entries, value)

        offer(self._positive, outcomes, "positive", False)
        offer(self._competing, outcomes, "competing", True)
        offer(self._choose_on, parts, "choose_on", False)
        offer(self._report_on, parts, "report_on", True)

        self._resize(self._classes, len(options.classes), "class", self._set_class)
        entries = [(each.caption, each.label) for each in outcomes]
        for menu, (given, column) in zip(self._classes, options.classes, strict=True):
            self._relabel(menu, f"Class of {column}")
            listed = not given or any(given == each.label for each in outcomes)
            menu.offer(entries if listed else [(given, given), *entries], given)

    def _show_scales(self, options: DataOptions) -> None:
        self._resize(self._scales, max(1, len(options.score)), "scale", self._set_scale)
        for position, menu in enumerate(self._scales):
            if len(options.score) > 1:
                self._relabel(menu, f"Scale of {options.score[position]}")
            else:
                self._relabel(menu, "Scale", "Sc&ale")
            found = self._inferred[position : position + 1]
            automatic = f"{_SCALES[found[0]]} (detected)" if found else "Detect"
            stated = options.scale[position:] or options.scale or (None,)
            menu.offer([(automatic, None), *((v, k) for k, v in _SCALES.items())], stated[0])

    def _show_typed(self, options: DataOptions) -> None:
        """Updates the text boxes, but leaves text that already parses to the option's value."""
        for line, option, text in (
            (self._horizon, "horizon", spell(options.horizon)),
            (self._unit, "score_unit", options.score_unit or ""),
            (self._levels, "levels", ", ".join(options.levels or ())),
            (self._missing, "missing", "; ".join(options.missing)),
            (self._candidates, "candidates", options.candidates or ""),
        ):
            if _typed(option, line.text()) != getattr(options, option):
                line.setText(text)
        self._at_limit.setChecked(options.at_limit)
        self.reveal(name for name in _MORE_OPTIONS if getattr(options, name))

    def _show_edges(self, options: DataOptions, preview: Preview) -> None:
        """A box for each column of groups that holds numbers."""
        numeric = {each.name for each in preview.columns if any(map(read_number, each.cells))}
        for line, name in zip_longest(self._edges, options.group[: len(self._edges)]):
            edges = dict(options.edges).get(name, "")
            self._form.setRowVisible(line, name in numeric or bool(edges))
            if name is not None:
                self._relabel(line, f"Bands of {name}")
            if line.text().strip() != edges:
                line.setText(edges)

    def _show_encoding(
        self, options: DataOptions, preview: Preview, attempt: ReadingAttempt | None
    ) -> None:
        detected = attempt.detected_encoding if attempt else None
        automatic = f"{CODE_PAGES[detected]} (detected)" if detected else "Detect"
        entries = [(automatic, None), *((f"{v} ({k})", k) for k, v in _ENCODINGS.items())]
        if options.encoding and options.encoding not in _ENCODINGS:
            entries.append((options.encoding, options.encoding))
        self._encoding.offer(entries, options.encoding)
        self._is_text_file = preview.is_text_file
        self.reveal(["encoding"] if detected else [])
        self._show_more(self._more.isChecked())

    def _show_more(self, shown: bool) -> None:
        self._more.setArrowType(Qt.ArrowType.DownArrow if shown else Qt.ArrowType.RightArrow)
        more = self._missing, self._candidates, self._at_limit, self._unit, self._levels
        for widget in more:
            self._form.setRowVisible(widget, shown)
        self.people.show_rows(shows_more=shown)
        self._form.setRowVisible(self._encoding, shown and self._is_text_file)

    def _drop_down(
        self, title: str, option: str, choose: Callable[[Any], None] | None = None
    ) -> DropDown:
        menu = DropDown(title.replace("&", ""), f"import_{option}")
        menu.chosen.connect(choose or partial(self._set, option))
        self._form.addRow(_label_for(menu, title), menu)
        return menu

    def _line(self, title: str, option: str, hint: str) -> QLineEdit:
        line = named(QLineEdit(placeholderText=hint), f"import_{option}", title.replace("&", ""))
        line.textEdited.connect(partial(self._set_typed, option))
        self._form.addRow(_label_for(line, title), line)
        return line

    def _edges_line(self, place: int) -> QLineEdit:
        def edit(text: str) -> None:
            self.edited.emit(self._options.with_edges(self._options.group[place], text.strip()))

        line = QLineEdit(placeholderText="Their edges. For example: 50, 65")
        named(line, f"import_edges_{place + 1}" if place else "import_edges", "Bands")
        line.textEdited.connect(edit)
        self._form.addRow(_label_for(line, "Bands"), line)
        return line

    def _switch(self, title: str, option: str, meaning: str) -> QCheckBox:
        box = named(QCheckBox(title), f"import_{option}", meaning)
        box.setToolTip(meaning)
        box.clicked.connect(lambda: self._set(option, box.isChecked()))
        self._form.addRow(box)
        return box

    def _resize(
        self, menus: list[DropDown], count: int, kind: str, choose: Callable[[int, Any], None]
    ) -> None:
        while len(menus) > count:
            row = self._form.takeRow(menus.pop())
            for item in (row.labelItem, row.fieldItem):
                if widget := item.widget():
                    widget.hide()
                    widget.deleteLater()
        while len(menus) < count:
            above = (menus or self._scales)[-1]
            menu = DropDown(kind, f"import_{kind}_{len(menus) + 1}")
            menu.chosen.connect(partial(choose, len(menus)))
            position: Any = self._form.getWidgetPosition(above)
            self._form.insertRow(position[0] + 1, _label_for(menu, ""), menu)
            self.setTabOrder(above, menu)
            menu.show()
            menus.append(menu)

    def _relabel(self, menu: QWidget, text: str, with_mnemonic: str = "") -> None:
        menu.setAccessibleName(text)
        if isinstance(title := self._form.labelForField(menu), QLabel):
            width = self.fontMetrics().averageCharWidth() * _LABEL_CHARACTERS
            shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, width)
            title.setText(with_mnemonic or plain_caption(shown))

    def _set(self, option: str, value: Any) -> None:
        self.edited.emit(replace(self._options, **{option: value}))

    def _set_outcome(self, column: str) -> None:
        self.edited.emit(roles.with_role(self._options, column, roles.Role.OUTCOME))

    def _set_primary(self, column: str | None) -> None:
        self.edited.emit(roles.with_primary(self._options, column))

    def _set_scale(self, position: int, scale: Scale | None) -> None:
        self.edited.emit(roles.with_scale(self._options, position, scale, self._inferred))

    def _set_class(self, position: int, given: str) -> None:
        self.edited.emit(roles.with_class_label(self._options, position, given))

    def _set_typed(self, option: str, text: str) -> None:
        self._set(option, _typed(option, text))


def _label_for(buddy: QWidget, text: str) -> QLabel:
    made = label(text)
    made.setBuddy(buddy)
    return made


def _typed(option: str, text: str) -> object:
    """The value that the text in an option's box stands for."""
    if option == "missing":
        return tuple(filter(None, map(str.strip, text.split(";"))))
    if option == "levels":
        return tuple(dict.fromkeys(filter(None, map(str.strip, text.split(","))))) or None
    if option == "horizon":
        # Only a clear number will do: 1,825 could be 1825 or 1.825.
        number = read_number(text)
        usable = number and not (number.doubtful or number.percent or number.bound)
        return number.value if number and usable else None
    return text.strip() or None
