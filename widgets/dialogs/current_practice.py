"""What is done today: a policy from a list, or a cut-off on the same score."""

from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from cutline.core.decision.comparing.practice import at_threshold
from cutline.core.decision.decision import Decision
from cutline.core.decision.request import for_everyone
from cutline.core.decision.specs import threshold_of
from cutline.core.errors import CutlineError
from cutline.core.interaction.gestures import check_threshold
from cutline.core.report.overview.rule import for_all
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import DEFAULT_POLICIES, Words
from cutline.widgets.controls.basic import combo, label, named, row
from cutline.widgets.controls.number_field import in_locale, typed_number
from cutline.widgets.theme import line_height

CUTOFF = 1
"""The place in the list of a cut-off on the same score."""


class PracticeFields(QWidget):
    def __init__(self, decision: Decision) -> None:
        super().__init__()
        self._decision, choice = decision, decision.choice
        self._is_risk = decision.analysis.primary.units.is_risk
        self._names = [None, None, *choice.practices(decision.analysis.cohort)]
        self._rules = (
            {"The rule that was set as today's": choice.current_rule} if choice.current_rule else {}
        )
        for action in range(2, len(choice.actions)):
            rule = for_everyone(choice.actions, action)
            self._rules = {text: x for text, x in self._rules.items() if x != rule}
            self._rules[words_of(decision).for_everyone(choice.actions[action])] = rule
        uncaptioned = dict(enumerate([*[""] * len(self._names), *self._rules]))
        self._list = combo("current_practice", "Current practice", uncaptioned, shrinks=True)
        self._list.setCurrentIndex(self._names.index(choice.current_practice))
        self._cutoff = named(QLineEdit(), "current_cutoff", "The cut-off used today")
        self._cutoff.setPlaceholderText("%" * self._is_risk)
        self._cutoff.setFixedWidth(5 * line_height())
        if choice.current_rule is not None:
            self._list.setCurrentIndex(
                len(self._names) + list(self._rules.values()).index(choice.current_rule)
            )
        if choice.current_cutoff is not None:
            self._list.setCurrentIndex(CUTOFF)
            word = decision.analysis.primary.units.numbered_word(choice.current_cutoff)
            number = numbers.threshold(choice.current_cutoff, self._is_risk)
            self._cutoff.setText(word or in_locale(number))
        self._cutoff.textEdited.connect(self._follow_cutoff)
        self._list.activated.connect(self._follow_list)
        self.setLayout(row((self._list, 1), label("today's cut-off", "muted"), self._cutoff))

    def show_words(self, words: Words) -> None:
        for index, name in enumerate(self._names):
            text = "A cut-off on this score" if index == CUTOFF else name or "Not stated"
            self._list.setItemText(
                index, for_all(words, text) if name in DEFAULT_POLICIES else text
            )

    def changes(self) -> dict[str, Any]:
        """The fields of the `Choice`. Raises `CutlineError` if the cut-off cannot be applied."""
        place, threshold = self._list.currentIndex(), None
        if place == CUTOFF:
            if not (text := self._cutoff.text().strip()):
                raise CutlineError("Type the cut-off that is used today.")
            score = self._decision.analysis.cohort.scores[0]
            if text in score.units.words:
                threshold = float(threshold_of(text, score))
            else:
                threshold = score.units.place_of(float(typed_number(text, percent=self._is_risk)))
            check_threshold(self._decision.analysis.primary, threshold)
            at_threshold(self._decision, threshold)
        name = [*self._names, *[None] * len(self._rules)][place]
        rule = [*[None] * len(self._names), *self._rules.values()][place]
        return {"current_practice": name, "current_cutoff": threshold, "current_rule": rule}

    def _follow_cutoff(self, text: str) -> None:
        self._list.setCurrentIndex(CUTOFF if text.strip() else 0)

    def _follow_list(self, place: int) -> None:
        if place == CUTOFF:
            self._cutoff.setFocus()
        else:
            self._cutoff.clear()
