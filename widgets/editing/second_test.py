"""The accuracy and the harm of the test that is given in the middle zone."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QWidget

from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.policy.preference import Preference
from cutline.core.policy.second_test import SecondTest
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import words_of
from cutline.widgets.controls.basic import button, label, row
from cutline.widgets.controls.number_field import in_locale, typed_number
from cutline.widgets.editing.form import FormDialog, suggesting

RATES = ("70", "80", "85", "90", "95", "99")


class SecondTestDialog(FormDialog):
    def __init__(
        self, decision: Decision, decided: Callable[[SecondTest | None], None], parent: QWidget
    ) -> None:
        super().__init__(parent, "second_test", "The second test", lambda: decided(self._test()))
        now, words = decision.choice.second_test, words_of(decision.at_step(1))
        stated = now.preference if now else decision.choice.steps[1].stated
        found, cleared = (
            (in_locale(numbers.in_full(x, 2)) for x in (now.sensitivity, now.specificity))
            if now
            else ("", "")
        )
        people = in_locale(numbers.short(1 / now.harm, 6)) if now and now.harm else ""
        ratio = in_locale(numbers.ratio(stated.ratio)) if stated else ""
        self._exact = {ratio: stated}
        """The box rounds the ratio, which stays as it was unless the text is changed."""
        self._found = suggesting("second_sensitivity", "Sensitivity, in 100", RATES, found)
        self._cleared = suggesting("second_specificity", "Specificity, in 100", RATES, cleared)
        self._people = suggesting(
            "second_harm",
            "Tests that are as bad as one missed case",
            ("20", "50", "100", "200", "1000"),
            people,
        )
        self._ratio = suggesting(
            "second_ratio", "Cost ratio", ("1", "2", "3", "5", "10", "20"), ratio
        )
        missing, as_bad, _ = sentences.preference_frame(words)
        lines = [
            ("It finds", self._found, words("of every 100 {cases},")),
            ("and clears", self._cleared, words("of every 100 {people} without {condition}.")),
            ("Giving it to", self._people, words("{people} is as bad as missing one {case}.")),
            (missing, self._ratio, f"{as_bad}."),
        ]
        for _, box, _ in lines:
            box.setMinimumContentsLength(6)
        none = button("Do without this test", lambda: decided(None), "link", "second_none")
        none.setVisible(now is not None)
        _, middle, strongest = decision.choice.actions
        intro = (
            f"If “{middle}” is a test whose positive results lead to “{strongest}”, both cut-offs "
            "follow from how good it is, and from one cost ratio."
        )
        rows = (row(label(before), box, label(after), None) for before, box, after in lines)
        self.lay_out(intro, *rows, None, lines_across=34, extra=[none])

    def _test(self) -> SecondTest:
        def number(box: QComboBox, *, percent: bool = False) -> float:
            if not box.currentText().strip():
                raise CutlineError("Fill in all four numbers.")
            return float(typed_number(box.currentText(), percent=percent))

        rates = (number(each, percent=True) for each in (self._found, self._cleared))
        (sensitivity, specificity), people = rates, number(self._people)
        if not people > 1:
            raise CutlineError(
                "The test must be less bad than missing a case, so that number is above 1."
            )
        number(self._ratio)
        typed = self._ratio.currentText()
        preference = self._exact.get(typed) or Preference.of_ratio(typed_number(typed))
        return SecondTest(sensitivity, specificity, 1 / people, preference)
