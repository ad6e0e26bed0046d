"""The size of the next study, for the widths and the number of people that the user gives."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.options.parsing import USUAL_WIDTHS
from cutline.core.options.spelling import in_window
from cutline.core.report.planning.sentences import next_study
from cutline.core.report.planning.tables import sizes_table, value_table
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.widgets.controls.basic import column, label, named, row, show_if_any
from cutline.widgets.controls.dialog import Dialog
from cutline.widgets.controls.number_field import NumberField
from cutline.widgets.controls.painted import LiveText
from cutline.widgets.pages.page import Section, scrolling_card
from cutline.widgets.requests import Requests

_CAPTIONS = {
    "oe_ratio": "O/E",
    "calibration_slope": "Slope",
    "auroc": "AUROC",
    "standardized_net_benefit": "Standardised net benefit",
}


class PlanningDialog(Dialog):
    """It stays open beside the window, and follows the choice there."""

    _decision: Decision

    def __init__(self, parent: QWidget, requests: Requests) -> None:
        super().__init__(parent, "planning_dialog", "Plan the next study", kept=True)
        self._requests = requests
        self._summary = named(LiveText(0, scale=1.08), "next_study")
        self._problem = named(label("", "error", wrap=True), "planning_problem")
        self._problem.hide()
        self._widths = {
            key: NumberField(
                f"width_{key}",
                f"Width for {caption}",
                partial(self._set_width, key),
                self._refuse,
                clear=partial(self._set_width, key, None),
                width="0.0000",
            )
            for key, caption in _CAPTIONS.items()
        }
        self._captions = {key: label(caption) for key, caption in _CAPTIONS.items()}
        clear = partial(self._set_more, None)
        self._more = NumberField(
            "more_people",
            "More people",
            self._set_more,
            self._refuse,
            clear=clear,
            width="0,000,000",
        )
        self._more_caption = label("")
        self._sections = {x: Section(x, requests) for x in ("study_size", "study_value")}
        widths = (each for key in _CAPTIONS for each in (self._captions[key], self._widths[key]))
        tables = scrolling_card(
            self._summary,
            self._sections["study_size"],
            row(label("Widths wanted:", "muted"), *widths, None),
            self._sections["study_value"],
            row(self._more_caption, self._more, None),
        )
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        buttons.rejected.connect(self.reject)
        self.setLayout(column((tables, 1), row((self._problem, 1), buttons), margin=12))
        self.resize_to_lines(50, 41)
        buttons.setFocus()

    def show_decision(self, decision: Decision) -> None:
        self._decision, decision = decision, decision.at_step(0)
        tables, choice = {"study_size": sizes_table(decision)}, decision.choice
        if worth := value_table(self._decision):
            tables["study_value"] = worth
        self._summary.set_text(next_study(decision))
        for key, section in self._sections.items():
            section.setVisible(key in tables)
            if key in tables:
                section.show_table(tables[key])
        for key, width in (USUAL_WIDTHS | dict(choice.width)).items():
            self._widths[key].show_value(numbers.in_full(width))
        for key in ("oe_ratio", "calibration_slope"):
            for each in (self._captions[key], self._widths[key]):
                each.setVisible(decision.analysis.primary.units.is_risk)
        self._more_caption.setText(words_of(decision)("Another number of {individuals}:"))
        self._more.show_value(str(choice.more or ""))
        for each in (self._more_caption, self._more):
            each.setVisible("study_value" in tables)

    def _refuse(self, error: CutlineError) -> None:
        show_if_any(self._problem, in_window(error))

    def _set_width(self, key: str, width: Fraction | None) -> None:
        given = dict(self._decision.choice.width) | {key: float(width or 0)}
        if width is None:
            del given[key]
        own = tuple(
            (x, given[x]) for x, usual in USUAL_WIDTHS.items() if given.get(x, usual) != usual
        )
        self._choose(width=own)

    def _set_more(self, people: Fraction | None) -> None:
        if people is not None and people.denominator != 1:
            raise CutlineError("The number of people must be a whole one.")
        self._choose(more=None if people is None else int(people))

    def _choose(self, **changes: Any) -> None:
        choice = replace(self._decision.choice, **changes)
        self._problem.hide()
        self._requests.chosen.emit(choice)
