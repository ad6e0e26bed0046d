"""Models, comparators and the two defaults, competing as policies; and the measures."""

from dataclasses import replace

from cutline.core.decision.choice import StatedTest
from cutline.core.errors import CutlineError
from cutline.core.report.tables import comparison_tables, measure_tables
from cutline.core.report.tables.policy_counts import policy_counts_table
from cutline.core.report.text.words import joined
from cutline.widgets.controls.basic import button, column, entry, row, set_caption
from cutline.widgets.controls.number_field import typed_number
from cutline.widgets.pages.page import Page, Section, scrolling_card
from cutline.widgets.rule.rivals import RivalCutoffs


class ModelsPage(Page):
    def build(self) -> None:
        adding = button("Add a score or a yes/no column…", self.requests.command("import"), "link")
        self._policies = Section("policies_table", self.requests, adding)
        self._rivals = RivalCutoffs(self.requests)
        self._models = Section("models_table", self.requests)
        self._stated = Section("comparators_table", self.requests, removable=True)
        self._policies.view.activated.connect(self._lead_with)
        self._stated.view.removed.connect(self._remove)
        self._name = entry("comparator_name", "Name, such as “Radiologists”", self._add)
        self._rates = (
            entry("comparator_sensitivity", "Sensitivity %", self._add, narrow=True),
            entry("comparator_specificity", "Specificity %", self._add, narrow=True),
        )
        form = row(
            (self._name, 1),
            *self._rates,
            button("Add", self._add, name="add_comparator", spoken="Add this comparator"),
        )
        self._shows_all = False
        self._more = button("", self._toggle_all, "link", "all_measures")
        self._grouping = button(
            "Check them in subgroups…", self.requests.command("import"), "link", "add_groups"
        )
        self._measures = Section("measures_table", self.requests, self._grouping, self._more)
        models = self._policies, self._rivals, self._models
        self.setLayout(column(scrolling_card(*models, self._measures, self._stated, form)))

    @property
    def has_typed(self) -> bool:
        return all(each.text().strip() for each in (self._name, *self._rates))

    def add_typed(self) -> None:
        self._add()

    def fill(self) -> None:
        hint = "Click a model to decide on that one." if len(self.decision.cutoffs) > 1 else ""
        if self.decision.comparison is None:
            table = policy_counts_table(self.decision)
        else:
            table = comparison_tables.policies_table(self.decision, self.sweep)
        self._policies.show_table(table, hint)
        self._rivals.show_decision(self.decision)
        self._models.show_table(comparison_tables.models_table(self.decision))
        self._models.setVisible(len(self.decision.cutoffs) > 1)
        self._stated.show_table(comparison_tables.stated_tests_table(self.decision))
        self._fill_measures()

    def _fill_measures(self) -> None:
        decision, cohort = self.decision, self.decision.analysis.cohort
        table = measure_tables.measures_table(decision, everything=self._shows_all)
        if len(decision.cutoffs) > 1:
            table = replace(table, title=f"{table.title} of {decision.analysis.primary.name}")
        example = "No cut-off is chosen yet, so the measures at one are only an example."
        note = joined(
            example * (not decision.choice.step.is_chosen), measure_tables.guide(decision)
        )
        self._measures.show_table(table, note)
        set_caption(
            self._more, "Show only the main ones" if self._shows_all else "Show all measures"
        )
        self._grouping.setVisible(not (cohort.has_groups or cohort.origin.is_published))

    def _toggle_all(self) -> None:
        self._shows_all = not self._shows_all
        self._fill_measures()

    def _lead_with(self, name: str) -> None:
        if name != self.decision.analysis.primary.name:
            self.requests.reread.emit(self.data_options.leading_with(name))

    def _add(self) -> None:
        try:
            rates = (float(typed_number(each.text(), percent=True)) for each in self._rates)
            test = StatedTest(self._name.text().strip(), *rates)
        except CutlineError as error:
            self.refuse(error)
            return
        self.change(comparators=(*self.decision.choice.comparators, test))
        if test in self.decision.choice.comparators:
            for each in (self._name, *self._rates):
                each.clear()

    def _remove(self, name: str) -> None:
        choice = self.decision.choice
        self.change(
            comparators=tuple(each for each in choice.comparators if each.name != name),
            current_practice=None if choice.current_practice == name else choice.current_practice,
        )
