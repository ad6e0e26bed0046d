"""The prevalence, the volume, the test's harm and the intervals. The window follows at once."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLabel, QWidget

from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.options import Settings
from cutline.core.options.spelling import in_window
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.setting import volume_text
from cutline.widgets.controls.basic import button, column, grid, label, named, row
from cutline.widgets.controls.dialog import Dialog
from cutline.widgets.controls.number_field import NumberField, VolumeField
from cutline.widgets.requests import Requests
from cutline.widgets.theme import line_height

WIDTH = "4000 or 20/day"


def _whole(value: Fraction) -> int:
    if value.denominator != 1:
        raise CutlineError(f"That must be a whole number, not {float(value):g}.")
    return int(value)


class AssumptionsDialog(Dialog):
    def __init__(self, parent: QWidget, requests: Requests, latest: Callable[[], Settings]) -> None:
        """`latest` gives the settings last chosen, which the decision shown may not have yet."""
        super().__init__(parent, "assumptions_dialog", "Assumptions", kept=True)
        self._requests, self._latest, self._grid = requests, latest, grid(12, 2)
        self._problem = label("", "error", wrap=True)
        self._fields: dict[str, NumberField] = {}
        self._hints: dict[str, QLabel] = {}
        self._add(
            "prevalence",
            "Prevalence where it will be used, in %",
            self._set_prevalence,
            percent=True,
            clear=lambda: self._set(prevalence=None),
        )
        self._same = named(QCheckBox("It is about the same as in the file"), "same_prevalence")
        self._same.clicked.connect(self._set_same)
        self._grid.addWidget(self._same, self._grid.rowCount(), 0, 1, 2)
        self._grid.setRowMinimumHeight(self._grid.rowCount(), 10)
        self._place(
            "volume", "People a year", VolumeField("volume", self._set_volume, self._refuse)
        )
        self._add("capacity", "Capacity, a day", self._set_capacity, clear=self._set_capacity)
        self._add("harm", "Harm of the test itself", self._set_harm, clear=self._set_harm)
        self._grid.addWidget(label("For analysts", "muted"), self._grid.rowCount(), 0, 1, 2)
        self._add(
            "confidence", "Confidence level", lambda x: self._set(confidence=float(x)), percent=True
        )
        self._add("bootstrap", "Bootstrap replicates", lambda x: self._set(bootstrap=_whole(x)))
        self._add("seed", "Random seed", lambda x: self._set(seed=_whole(x)))
        layout = column(
            self._grid, self._problem, row(None, button("Close", self.close)), margin=16
        )
        self.setLayout(layout)
        self.setMinimumWidth(28 * line_height())

    def _add(self, key: str, title: str, commit: Callable[[Fraction], None], **more: Any) -> None:
        self._place(key, title, NumberField(key, title, commit, self._refuse, width=WIDTH, **more))

    def _place(self, key: str, title: str, field: NumberField) -> None:
        self._fields[key] = field
        hint = self._hints[key] = label("", "muted", wrap=True)
        hint.setContentsMargins(0, 0, 0, 0 if key == "prevalence" else 10)
        line = self._grid.rowCount()
        self._grid.addWidget(label(title, "heading"), line, 0)
        self._grid.addWidget(field, line, 1)
        self._grid.addWidget(hint, line + 1, 0, 1, 2)

    def show_decision(self, decision: Decision) -> None:
        self._cohort, self._choice = decision.analysis.cohort, (choice := decision.choice)
        settings, words = choice.settings, words_of(decision)
        stated = "" if settings.prevalence is None else numbers.threshold(settings.prevalence, True)
        seen = numbers.percent(decision.analysis.reported.totals.prevalence, 1)
        shown = {
            "prevalence": (stated, f"Leave it empty to use the file's own, {seen}."),
            "volume": (
                volume_text(choice.volume),
                words("How many {people} the rule will be used on."),
            ),
            "capacity": (
                numbers.short(choice.capacity, 4) if choice.capacity else "",
                "The most that can be handled. It is a ceiling on what the costs call for.",
            ),
            "harm": (
                numbers.in_full(choice.harm),
                words("If you would test at most 50 {people} to find one {case}, type 1/50."),
            ),
            "confidence": (
                numbers.threshold(settings.confidence, True),
                "Of every interval and band, and for calling a policy the best.",
            ),
            "bootstrap": (str(settings.bootstrap), "0 turns resampling off."),
            "seed": (str(settings.seed), "The same seed gives the same intervals."),
        }
        for key, (value, hint) in shown.items():
            self._fields[key].show_value(value)
            self._hints[key].setText(hint)
        self._same.setChecked(choice.same_prevalence and settings.prevalence is None)

    def _refuse(self, error: CutlineError) -> None:
        """In the main window too, since the box may have been left by closing this one."""
        self._problem.setText(in_window(error))
        self._requests.refused.emit(error)

    def _set(self, **changes: Any) -> None:
        self._problem.clear()
        settings = replace(self._latest(), **changes)
        self._requests.chosen.emit(replace(self._choice, settings=settings))

    def _set_prevalence(self, prevalence: Fraction) -> None:
        self._answer(float(prevalence), is_same=False)

    def _set_same(self, is_same: bool) -> None:
        self._answer(None, is_same=is_same)

    def _answer(self, prevalence: float | None, *, is_same: bool) -> None:
        self._problem.clear()
        settings = replace(self._latest(), prevalence=prevalence)
        self._requests.chosen.emit(
            replace(self._choice, settings=settings, same_prevalence=is_same)
        )

    def _set_volume(self, volume: float | None) -> None:
        self._problem.clear()
        self._requests.chosen.emit(self._choice.with_volume(volume, self._cohort))

    def _set_capacity(self, capacity: Fraction | None = None) -> None:
        self._problem.clear()
        a_day = None if capacity is None else float(capacity)
        self._requests.chosen.emit(replace(self._choice, capacity=a_day))

    def _set_harm(self, harm: Fraction = Fraction(0)) -> None:
        self._problem.clear()
        self._requests.chosen.emit(replace(self._choice, harm=float(harm)))
