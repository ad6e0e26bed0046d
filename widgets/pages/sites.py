"""Each site's results, and what a new site can expect."""

from dataclasses import replace

from PySide6.QtWidgets import QSizePolicy

from cutline.core.report.sites import sentences
from cutline.core.report.sites.table import sites_table
from cutline.core.report.sites.usefulness_plot import USEFULNESS
from cutline.core.report.tables.forest import pending_row
from cutline.core.report.text import numbers
from cutline.widgets.controls.basic import button, column, named, scrolling
from cutline.widgets.controls.lagging import lagging
from cutline.widgets.controls.painted import Card, LiveText
from cutline.widgets.pages.page import Page, Section
from cutline.widgets.plots.plot_view import PlotView
from cutline.widgets.theme import line_height

MORE = {False: "Show AUROC and calibration", True: "Hide AUROC and calibration"}


class SitesPage(Page):
    def build(self) -> None:
        self.plots = [PlotView(USEFULNESS, self.canvas, self.requests)]
        self._expected = named(LiveText(0, scale=1.08, bold=True), "new_site")
        self._useful = named(LiveText(0), "site_usefulness")
        self._in_full = False
        self._more = button(MORE[False], self._toggle_measures, "link", "site_measures")
        self._sites = Section("sites_table", self.requests, self._more)
        self.plots[0].setFixedHeight(12 * line_height())
        card = lagging(Card())
        texts = column(self._expected, self._useful, gap=3)
        card.setLayout(column(texts, self._sites, gap=10, margin=12))
        self.setLayout(column(scrolling(column(card, self.plots[0], None))))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)

    def _toggle_measures(self) -> None:
        self._in_full = not self._in_full
        self._more.setText(MORE[self._in_full])
        self.fill()

    def fill(self) -> None:
        decision = self.decision
        if table := sites_table(decision, in_full=self._in_full):
            expected = sentences.expectation(decision) or "This cut-off treats everyone alike."
            useful = sentences.step_verdicts(decision)
            if not decision.choice.step.is_chosen:
                useful = "No cut-off is chosen yet, so these figures are only an example."
            elif decision.comparison is None and not decision.choice.row_costs:
                useful = "Whether it helps there depends on a cost ratio, and none is stated."
        else:
            shown, useful = self._sites.view.table, ""
            rows = (pending_row(each.cells[0], shown.columns) for each in shown.rows)
            table = replace(shown, rows=tuple(rows) if decision.analysis.strata else ())
            expected = numbers.PENDING if table.rows else "The sites are being analysed…"
        self._expected.set_text(expected)
        self._useful.set_text(useful)
        self._sites.show_table(table)
