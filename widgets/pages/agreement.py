"""What a group needs in order to agree: a range, stakeholders, criteria and pinned choices."""

from fractions import Fraction
from functools import partial

from cutline.core.decision.choice import Criterion, PinnedChoice, Stakeholder
from cutline.core.errors import CutlineError
from cutline.core.policy.preference import Preference
from cutline.core.report.tables import cutoff_tables
from cutline.core.report.tables.criteria_table import criteria_table
from cutline.core.report.text import numbers
from cutline.core.report.text.verdicts import range_verdict
from cutline.widgets.controls.basic import Item, button, column, entry, label, row
from cutline.widgets.controls.criterion_form import CriterionForm
from cutline.widgets.controls.number_field import NumberField, typed_number
from cutline.widgets.controls.painted import LiveText, OneLine
from cutline.widgets.pages.page import Page, Section, scrolling_card
from cutline.widgets.painting import SMALL

USUAL_MEASURES = ("sensitivity", "specificity", "ppv", "npv", "flagged", "net_benefit")
RANGE_ENDS = {
    "range_low": "Lowest plausible cost ratio",
    "range_high": "Highest plausible cost ratio",
}
RANGE_HINT = "Type the lowest and highest ratios you could defend, or Shift-drag the slider."


class AgreementPage(Page):
    def build(self) -> None:
        title = OneLine(scale=1.08, bold=True)
        title.set_text("Plausible range")
        clear = partial(self._set_range, None)
        self._ends = [
            NumberField(name, spoken, partial(self._set_end, end), self.refuse, clear=clear)
            for end, (name, spoken) in enumerate(RANGE_ENDS.items())
        ]
        self._verdict = LiveText(1, "muted", SMALL)
        low, high = self._ends
        span = row(title, label("cost ratios from", "muted"), low, label("to", "muted"), high, None)

        self._stakeholders = self._section("stakeholders", "stakeholders_table")
        self._stakeholders.view.activated.connect(self._adopt_stakeholder)
        self._who = entry("stakeholder_name", "Name or role", self._add_stakeholder)
        self._ratio = entry("stakeholder_ratio", "Cost ratio", self._add_stakeholder, narrow=True)
        self._comment = entry("stakeholder_comment", "Comment", self._add_stakeholder)
        adding = button("Add", self._add_stakeholder, name="add_stakeholder")
        stakeholder_form = row((self._who, 2), self._ratio, (self._comment, 4), adding)

        self._criteria = self._section("criteria", "criteria_table")
        self._criterion = CriterionForm(
            "criterion", "add_criterion", USUAL_MEASURES, "Must hold over the whole interval"
        )
        self._criterion.submitted.connect(self._add_criterion)
        self._criterion.refused.connect(self.requests.refused)

        self._pinned = self._section("pinned", "options_table")
        self._pinned.view.activated.connect(self._adopt_pinned)
        self._pin_name = entry("option_name", "A name for the present choice", self._pin)
        pin_form = row((self._pin_name, 1), button("Pin it", self._pin, name="pin_option"))
        parts: list[tuple[Item, Item]] = [
            (span, self._verdict),
            (self._stakeholders, stakeholder_form),
            (self._criteria, self._criterion),
            (self._pinned, pin_form),
        ]
        self.setLayout(
            column(scrolling_card(column(*(column(*part, gap=4) for part in parts), gap=18)))
        )

    def _section(self, field: str, name: str) -> Section:
        def remove(index: str) -> None:
            kept = list(getattr(self.decision.choice, field))
            del kept[int(index)]
            self.change(**{field: tuple(kept)})

        section = Section(name, self.requests, removable=True)
        section.view.removed.connect(remove)
        return section

    def fill(self) -> None:
        decision, sweep, choice = self.decision, self.sweep, self.decision.choice
        plausible = choice.step.plausible
        for index, field in enumerate(self._ends):
            field.show_value(numbers.ratio(plausible[index].ratio) if plausible else "")
        verdict = range_verdict(decision, sweep) if sweep else numbers.PENDING
        self._verdict.set_text(verdict if plausible else RANGE_HINT)
        hint = "Add each person's own cost ratio, to see what the disagreement comes to."
        note = cutoff_tables.disagreement(decision) if choice.stakeholders else hint
        self._stakeholders.show_table(cutoff_tables.stakeholders_table(decision), note)
        hint = "Say what must hold before you would accept a cut-off. Cutline sets no pass marks."
        table = criteria_table(decision, sweep)
        self._criteria.show_table(table, "" if choice.criteria else hint)
        hint = "Set a choice aside, to compare it with others and come back to it."
        self._pinned.show_table(
            cutoff_tables.options_table(decision), "" if choice.pinned else hint
        )
        self._criterion.show_analysis(decision.analysis)

    def _set_end(self, end: int, ratio: Fraction) -> None:
        """Until the other end is typed, it is taken to lie a factor of four away."""
        typed, span = Preference.of_ratio(ratio), self.decision.choice.step.plausible
        other = span[1 - end] if span else None
        if other is None or (other <= typed if end == 0 else other >= typed):
            other = Preference(ratio * 4 if end == 0 else ratio / 4)
        self._set_range((min(typed, other), max(typed, other)))

    def _set_range(self, span: tuple[Preference, Preference] | None) -> None:
        self.requests.chosen.emit(self.decision.choice.with_step(plausible=span))

    def _add_stakeholder(self) -> None:
        try:
            if not (name := self._who.text().strip()) or not self._ratio.text().strip():
                raise CutlineError("Give the stakeholder's name or role, and their cost ratio.")
            preference = Preference.of_ratio(typed_number(self._ratio.text()))
        except CutlineError as error:
            self.refuse(error)
            return
        stakeholder = Stakeholder(name, preference, self._comment.text().strip())
        self.change(stakeholders=(*self.decision.choice.stakeholders, stakeholder))
        for each in (self._who, self._ratio, self._comment):
            each.clear()
        self._who.setFocus()

    def _adopt_stakeholder(self, index: str) -> None:
        choice = self.decision.choice
        self.requests.chosen.emit(choice.preferring(choice.stakeholders[int(index)].preference))

    def _add_criterion(self, criterion: Criterion) -> None:
        self.change(criteria=(*self.decision.choice.criteria, criterion))
        if criterion in self.decision.choice.criteria:
            self._criterion.clear()

    def _pin(self) -> None:
        choice, step = self.decision.choice, self.decision.choice.step
        assert step.preference is not None
        name = self._pin_name.text().strip() or f"Option {len(choice.pinned) + 1}"
        option = PinnedChoice(name, step.preference, step.rule, step.thresholds, step.rivals)
        self.change(pinned=(*choice.pinned, option))
        self._pin_name.clear()

    def _adopt_pinned(self, index: str) -> None:
        choice = self.decision.choice
        self.requests.chosen.emit(choice.pinned[int(index)].applied_to(choice))
