"""What a group needs in order to agree: people's views, a range, criteria and options set aside."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from PySide6.QtWidgets import QWidget

from cutline.core.decision.choice import Choice, Criterion
from cutline.core.decision.comparing.views import typed_view
from cutline.core.errors import CutlineError
from cutline.core.interaction import other_rules
from cutline.core.policy.preference import Preference
from cutline.core.report.tables import agreement_tables
from cutline.core.report.tables.criteria_table import criteria_table
from cutline.core.report.text import agreement, numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.verdicts import range_verdict_in_full
from cutline.core.report.text.words import joined
from cutline.widgets.controls.basic import (
    Item,
    button,
    column,
    entry,
    label,
    named,
    row,
    set_caption,
)
from cutline.widgets.controls.criterion_form import CriterionForm
from cutline.widgets.controls.number_field import NumberField, typed_number
from cutline.widgets.controls.painted import Card, LiveText, OneLine
from cutline.widgets.controls.table_view import TableView
from cutline.widgets.pages.page import Page, scrolling_card
from cutline.widgets.painting import SMALL

USUAL_MEASURES = ("sensitivity", "specificity", "ppv", "npv", "flagged", "net_benefit")
RANGE_ENDS = {
    "range_low": "Lowest plausible cost ratio",
    "range_high": "Highest plausible cost ratio",
}
# By whether there is anything in the part yet.
_VIEWS = {
    False: "Ask colleagues and patients how bad it is to miss {a_case}. Different answers may "
    "lead to much the same decisions.",
    True: "Each view, with the cut-off that it leads to. Click one to take it up.",
}
_RANGE = (
    "If you cannot settle on one ratio, give the lowest and the highest that you could defend. "
    "Shift-dragging the slider does the same."
)
_CRITERIA = {
    False: "Agree what the rule must do before anyone would accept it, such as how many "
    "{cases} it finds. Unlike a safety target, a criterion checks the cut-off and does not "
    "move it.",
    True: "These check the cut-off, and do not move it.",
}
_OPTIONS = {
    False: "Set the present cut-off aside under a name, then try another. The record lists them "
    "as the options that you considered.",
    True: "Click one to go back to it.",
}


class _Part(QWidget):
    """A question and what it is for, then the entries, what they come to, and a form for more."""

    def __init__(self, name: str, question: str, entries: Item, *form: Item) -> None:
        super().__init__()
        title = OneLine(scale=1.08, bold=True)
        title.set_text(question)
        self._purpose = named(LiveText(0, "muted", SMALL), f"{name}_purpose")
        self._finding = named(LiveText(0), f"{name}_finding")
        self._callout = Card("card")
        self._callout.set_roles("accent_soft", "accent_soft")
        self._callout.setLayout(column(self._finding, margin=7))
        self.setLayout(column(title, self._purpose, entries, self._callout, *form, gap=5))

    def show_texts(self, purpose: str, finding: str = "") -> None:
        self._purpose.set_text(purpose)
        self._purpose.setVisible(bool(purpose))
        self._finding.set_text(finding)
        self._callout.setVisible(bool(finding))


class AgreementPage(Page):
    def build(self) -> None:
        self._views, self._range = self._views_part(), self._range_part()
        self._criteria, self._options = self._criteria_part(), self._options_part()
        parts = column(self._views, self._range, self._criteria, self._options, gap=14)
        self.setLayout(column(scrolling_card(parts)))

    def _views_part(self) -> _Part:
        self._views_table = self._table("stakeholders", "stakeholders_table")
        self._views_table.activated.connect(self._adopt_stakeholder)
        self._who = entry("stakeholder_name", "Name or role", self._add_stakeholder)
        self._ratio = entry("stakeholder_ratio", "Cost ratio", self._add_stakeholder, narrow=True)
        self._ratio.setAccessibleName("Their cost ratio")
        self._comment = entry("stakeholder_comment", "Why (optional)", self._add_stakeholder)
        self._against = named(OneLine(), "stakeholder_against")
        adding = button(
            "Add", self._add_stakeholder, name="add_stakeholder", spoken="Add this view"
        )
        says = label("says a miss is")
        form = row((self._who, 1), says, self._ratio, self._against, (self._comment, 1), adding)
        asking = row(
            label("Or ask them:", "muted"),
            button("Share a page…", self.requests.command("share"), "link", "share_page"),
            button("Open their answers…", self.requests.command("answers"), "link", "open_answers"),
            button(
                "Paste an answer", self.requests.command("paste_answer"), "link", "paste_answer"
            ),
            None,
        )
        question = "Does it matter that people disagree?"
        return _Part("views", question, self._views_table, form, asking)

    def _range_part(self) -> _Part:
        clear = partial(self._set_range, None)
        self._ends = [
            NumberField(name, spoken, partial(self._set_end, end), self.refuse, clear=clear)
            for end, (name, spoken) in enumerate(RANGE_ENDS.items())
        ]
        self._from_views = button("", self._take_range_of_views, "link", "range_from_views")
        low, high = self._ends
        lead = label("The plausible range of cost ratios is from")
        form = row(lead, low, label("to"), high, self._from_views, None)
        return _Part("range", "Would another cost ratio change the answer?", form)

    def _criteria_part(self) -> _Part:
        self._criteria_table = self._table("criteria", "criteria_table")
        self._criterion = CriterionForm(
            "criterion", "add_criterion", USUAL_MEASURES, "Even allowing for chance"
        )
        self._criterion.submitted.connect(self._add_criterion)
        self._criterion.refused.connect(self.requests.refused)
        question = "What must the rule achieve to be accepted?"
        return _Part("criteria", question, self._criteria_table, self._criterion)

    def _options_part(self) -> _Part:
        self._options_table = self._table("pinned", "options_table")
        self._options_table.activated.connect(self._adopt_pinned)
        self._pin_name = entry("option_name", "A name, such as “Cautious”", self._pin)
        self._pinning = button("Set it aside", self._pin, name="pin_option")
        form = row((self._pin_name, 1), self._pinning)
        return _Part("options", "Which other cut-offs did you consider?", self._options_table, form)

    def _table(self, field: str, name: str) -> TableView:
        def remove(index: str) -> None:
            kept = list(getattr(self.decision.choice, field))
            del kept[int(index)]
            self.change(**{field: tuple(kept)})

        view = TableView(name, self.requests, removable=True)
        view.removed.connect(remove)
        return view

    @property
    def _has_typed_view(self) -> bool:
        return bool(self._who.text().strip() and self._ratio.text().strip())

    @property
    def has_typed(self) -> bool:
        return self._has_typed_view or not self._criterion.is_empty

    def add_typed(self) -> None:
        if self._has_typed_view:
            self._add_stakeholder()
        if not self._criterion.is_empty:
            self._criterion.submit()

    def fill(self) -> None:
        self._fill_views()
        self._fill_range()
        self._range.setVisible(self.decision.choice.takes_range)
        decision, choice, words = self.decision, self.decision.choice, words_of(self.decision)
        criteria = criteria_table(decision, self.sweep)
        self._criteria_table.show_table(criteria)
        self._criteria.show_texts(words(_CRITERIA[bool(choice.criteria)]), criteria.note)
        self._criterion.show_analysis(decision.analysis)
        options = agreement_tables.options_table(decision)
        self._options_table.show_table(options)
        waiting = "No cut-off is chosen yet, so there is none to set aside."
        if len(choice.steps) > 1:
            waiting = "Choose every cut-off before you set the rule aside."
        purpose = joined(_OPTIONS[bool(choice.pinned)], options.note)
        self._options.show_texts(purpose if choice.is_chosen else joined(purpose, waiting))
        for each in (self._pin_name, self._pinning):
            each.setEnabled(choice.is_chosen)

    def _fill_views(self) -> None:
        decision, words = self.decision, words_of(self.decision)
        table, views = agreement_tables.stakeholders_table(decision), decision.choice.stakeholders
        self._views_table.show_table(table)
        against = "times as bad as {a_alarm}"
        asking = words_of(decision.at_step(1)) if decision.choice.second_test else words
        self._against.set_text(
            asking("times its stated cost" if decision.choice.row_costs else against)
        )
        finding = agreement.disagreement(decision) if views else agreement.if_doubled(decision)
        finding = joined(finding, agreement.against_present(decision))
        if len(views) == 1 and not finding:
            finding = words("Add a second view, to see how many {people} the two differ about.")
        self._views.show_texts(joined(words(_VIEWS[bool(views)]), table.note), finding)

    def _fill_range(self) -> None:
        decision, plausible = self.decision, self.decision.choice.step.plausible
        for index, field in enumerate(self._ends):
            field.show_value(numbers.ratio(plausible[index].ratio) if plausible else "")
        span = self._range_of_views()
        self._from_views.setVisible(span not in (None, plausible))
        if span is not None:
            low, high = (numbers.ratio(end.ratio) for end in span)
            set_caption(self._from_views, f"Use the range of the views, {low} to {high}")
        verdict = range_verdict_in_full(decision, self.sweep) if self.sweep else numbers.PENDING
        # The part above has already counted the people between the views.
        between = "" if span == plausible else agreement.over_range(decision)
        self._range.show_texts(_RANGE * (not plausible), joined(verdict, between) * bool(plausible))

    def _range_of_views(self) -> tuple[Preference, Preference] | None:
        choice = self.decision.choice
        views = sorted({x for each in choice.stakeholders if (x := each.preference_in(choice))})
        return (views[0], views[-1]) if len(views) > 1 else None

    def _take_range_of_views(self) -> None:
        self._set_range(self._range_of_views())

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
            if not self._has_typed_view:
                raise CutlineError("Give a name or a role, and how many times as bad a miss is.")
            name = self._who.text().strip()
            ratio = Preference.of_ratio(typed_number(self._ratio.text()))
            stakeholder = typed_view(self.decision, name, ratio, self._comment.text().strip())
        except CutlineError as error:
            self.refuse(error)
            return
        self.change(stakeholders=(*self.decision.choice.stakeholders, stakeholder))
        for each in (self._who, self._ratio, self._comment):
            each.clear()
        self._who.setFocus()

    def _adopt_stakeholder(self, index: str) -> None:
        """With the cut-off that its row shows."""
        view = self.decision.choice.stakeholders[int(index)]
        self._adopt(partial(other_rules.adopt_view, self.decision, view))

    def _adopt(self, choice_of: Callable[[], Choice]) -> None:
        try:
            self.requests.chosen.emit(choice_of())
        except CutlineError as error:
            self.refuse(error)

    def _add_criterion(self, criterion: Criterion) -> None:
        self.change(criteria=(*self.decision.choice.criteria, criterion))
        if criterion in self.decision.choice.criteria:
            self._criterion.clear()

    def _pin(self) -> None:
        choice = self.decision.choice
        name = self._pin_name.text().strip()
        self.change(pinned=(*choice.pinned, other_rules.pinned(choice, name)))
        self._pin_name.clear()

    def _adopt_pinned(self, index: str) -> None:
        option = self.decision.choice.pinned[int(index)]
        self._adopt(partial(other_rules.adopt_option, self.decision, option))
