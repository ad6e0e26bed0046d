"""The measures: the few that matter, and the rest on request."""

from cutline.core.report.tables import measure_tables
from cutline.core.report.text.words import joined
from cutline.widgets.controls.basic import button, column, set_caption
from cutline.widgets.controls.painted import LiveText
from cutline.widgets.pages.page import Page, Section, scrolling_card


class MeasuresPage(Page):
    def build(self) -> None:
        self._everything = False
        self._guide = LiveText(2)
        self._more = button("", self._toggle, "link", "all_measures")
        self._measures = Section("measures_table", self.requests, self._more)
        self.setLayout(column(scrolling_card(self._guide, self._measures)))

    def fill(self) -> None:
        example = "No cut-off is chosen yet, so the measures at one are only an example."
        is_example = not self.decision.choice.step.is_chosen
        self._guide.set_text(joined(example * is_example, measure_tables.guide(self.decision)))
        set_caption(
            self._more, "Show only the main ones" if self._everything else "Show all measures"
        )
        table = measure_tables.measures_table(self.decision, everything=self._everything)
        self._measures.show_table(table)

    def _toggle(self) -> None:
        self._everything = not self._everything
        self.fill()
