"""What a group needs in order to agree: a range, each one's view, criteria, and options."""

from fractions import Fraction
from functools import partial

from cutline.core.decision.choice import Criterion, PinnedChoice, Stakeholder
from cutline.core.errors import CutlineError
from cutline.core.policy.preference import Preference
from cutline.core.report.tables import comparison_tables, cutoff_tables
from cutline.core.report.text import numbers, sentences
from cutline.widgets.controls.basic import (
    Item,
    LiveText,
    OneLine,
    button,
    column,
    entry,
    label,
    row,
)
from cutline.widgets.controls.criterion_form import CriterionForm
from cutline.widgets.controls.number_field import typed_number
from cutline.widgets.pages.page import Page, Section, sheet
from cutline.widgets.painting import SMALL

USUAL_MEASURES = ("sensitivity", "specificity", "ppv", "npv", "flagged", "net_benefit")
RANGE_HINT = "Type the lowest and highest ratios you could defend, or Shift-drag the slider."


class AgreementPage(Page):
    def build(self) -> None:
        title = OneLine(scale=1.08, bold=True)
        title.set_text("Plausible range")
        self._ends = [
            self.field(
                f"range_{name}",
                f"{name.capitalize()}est plausible cost ratio",
                partial(self._set_end, end),
                clear=lambda: self._set_range(None),
            )
            for end, name in enumerate(("low", "high"))
        ]
        self._verdict = LiveText(1, "muted", SMALL)
        span = row(
            title,
            label("cost ratios from", "muted"),
            self._ends[0],
            label("to", "muted"),
            self._ends[1],
            None,
        )

        self._views = self._section("stakeholders", "stakeholders_table")
        self._views.view.activated.connect(self._adopt_view)
        self._who = entry("stakeholder_name", "Name or role", self._add_view)
        self._ratio = entry("stakeholder_ratio", "Cost ratio", self._add_view, narrow=True)
        self._comment = entry("stakeholder_comment", "Comment", self._add_view)
        adding = button("Add", self._add_view, name="add_stakeholder")
        views = row((self._who, 2), self._ratio, (self._comment, 4), adding)

        self._criteria = self._section("criteria", "criteria_table")
        self._criterion = CriterionForm(
            "criterion", "add_criterion", USUAL_MEASURES, "Must hold over the whole interval"
        )
        self._criterion.submitted.connect(self._add_criterion)
        self._criterion.refused.connect(self.requests.refused)

        self._options = self._section("pinned", "options_table")
        self._options.view.activated.connect(self._adopt_option)
        self._option = entry("option_name", "A name for the present choice", self._pin)
        options = row((self._option, 1), button("Pin it", self._pin, name="pin_option"))
        parts: list[tuple[Item, Item]] = [
            (span, self._verdict),
            (self._views, views),
            (self._criteria, self._criterion),
            (self._options, options),
        ]
        self.setLayout(column(sheet(column(*(column(*part, gap=4) for part in parts), gap=18))))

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
        for index, field in enumerate(self._ends):
            field.show_value(
                numbers.ratio(choice.step.plausible[index].ratio) if choice.step.plausible else ""
            )
        verdict = sentences.range_verdict(decision, sweep) if sweep else numbers.PENDING
        self._verdict.set_text(verdict if choice.step.plausible else RANGE_HINT)
        hint = "Add each person's own cost ratio, to see what the disagreement comes to."
        note = cutoff_tables.disagreement(decision) if choice.stakeholders else hint
        self._views.show_table(cutoff_tables.stakeholders_table(decision), note)
        hint = "Say what must hold before you would accept a cut-off. Cutline sets no pass marks."
        table = comparison_tables.criteria_table(decision, sweep)
        self._criteria.show_table(table, "" if choice.criteria else hint)
        hint = "Set a choice aside, to compare it with others and come back to it."
        self._options.show_table(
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

    def _add_view(self) -> None:
        try:
            if not (name := self._who.text().strip()) or not self._ratio.text().strip():
                raise CutlineError("Give the stakeholder's name or role, and their cost ratio.")
            preference = Preference.of_ratio(typed_number(self._ratio.text()))
        except CutlineError as error:
            self.requests.refused.emit(error)
            return
        view = Stakeholder(name, preference, self._comment.text().strip())
        self.change(stakeholders=(*self.decision.choice.stakeholders, view))
        for each in (self._who, self._ratio, self._comment):
            each.clear()
        self._who.setFocus()

    def _adopt_view(self, index: str) -> None:
        choice = self.decision.choice
        self.requests.chosen.emit(choice.preferring(choice.stakeholders[int(index)].preference))

    def _add_criterion(self, criterion: Criterion) -> None:
        self.change(criteria=(*self.decision.choice.criteria, criterion))
        if criterion in self.decision.choice.criteria:
            self._criterion.clear()

    def _pin(self) -> None:
        choice = self.decision.choice
        assert choice.step.preference is not None
        name = self._option.text().strip() or f"Option {len(choice.pinned) + 1}"
        option = PinnedChoice(
            name, choice.step.preference, choice.step.rule, choice.step.thresholds
        )
        self.change(pinned=(*choice.pinned, option))
        self._option.clear()

    def _adopt_option(self, index: str) -> None:
        choice = self.decision.choice
        self.requests.chosen.emit(choice.pinned[int(index)].applied_to(choice))
