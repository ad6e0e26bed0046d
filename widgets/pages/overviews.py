"""The views that only some data have: several classes, and many candidates."""

from dataclasses import replace

from cutline.core.report.figures.candidate_plot import CANDIDATES
from cutline.core.report.tables import candidate_tables
from cutline.core.report.tables.class_tables import class_tables
from cutline.core.report.tables.table import Table
from cutline.widgets.controls.basic import column
from cutline.widgets.controls.painted import LiveText
from cutline.widgets.pages.page import Page, Section, scrolling_card
from cutline.widgets.plots.legend import Legend
from cutline.widgets.plots.plot_view import PlotView
from cutline.widgets.theme import line_height


def _show(sections: list[Section], tables: tuple[Table, ...]) -> None:
    for index, section in enumerate(sections):
        section.setVisible(index < len(tables))
        if index < len(tables):
            section.show_table(tables[index])


class ClassesPage(Page):
    def build(self) -> None:
        self._hint = LiveText()
        self._sections = [Section(f"classes_table_{index}", self.requests) for index in range(3)]
        for section in self._sections:
            section.view.activated.connect(self._act_on)
        self.setLayout(column(scrolling_card(self._hint, *self._sections)))

    def fill(self) -> None:
        tables = class_tables(self.decision)
        hint = "The decision is about one class against the rest. Click another to act on that one."
        self._hint.set_text(hint if tables else "The classes are being analysed…")
        _show(self._sections, tables)

    def _act_on(self, label: str) -> None:
        if label != self.data_options.positive:
            self.requests.reread.emit(replace(self.data_options, positive=label))


class CandidatesPage(Page):
    def build(self) -> None:
        self.plots = [PlotView(CANDIDATES, self.canvas, self.requests)]
        self.plots[0].setFixedHeight(13 * line_height())
        self._summary, self._legend = LiveText(2), Legend()
        self._sections = [Section(f"candidates_table_{index}", self.requests) for index in range(2)]
        for section in self._sections:
            section.view.activated.connect(self._use)
        self.setLayout(
            column(
                self._legend,
                self.plots[0],
                (scrolling_card(self._summary, *self._sections), 1),
                gap=4,
            )
        )

    def fill(self) -> None:
        self._legend.show_keys(self.plots[0].legend)
        self._summary.set_text(candidate_tables.candidate_summary(self.decision))
        _show(self._sections, candidate_tables.candidate_tables(self.decision))

    def _use(self, name: str) -> None:
        if name != self.decision.analysis.primary.name:
            self.requests.reread.emit(replace(self.data_options, score=(name,), select_by=None))
