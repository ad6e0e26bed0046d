"""What every tab's view has in common."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QSizePolicy, QWidget

from cutline.core.decision.comparing.ratio_sweep import RatioSweep
from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.report.tables.table import Table
from cutline.widgets.controls.basic import Item, column, row, scrolling
from cutline.widgets.controls.lagging import lagging
from cutline.widgets.controls.painted import Card, LiveText, OneLine
from cutline.widgets.controls.table_view import TableView
from cutline.widgets.painting import SMALL
from cutline.widgets.plots.canvas import Canvas
from cutline.widgets.plots.plot_view import PlotView
from cutline.widgets.requests import Requests
from cutline.widgets.theme import line_height


class Page(QWidget):
    def __init__(self, canvas: Canvas, requests: Requests) -> None:
        super().__init__()
        self.canvas, self.requests = canvas, requests
        self.plots: list[PlotView] = []
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def fill(self) -> None:
        """Show `decision` and `sweep` in everything but the plots."""

    @property
    def has_typed(self) -> bool:
        """Whether a form holds an entry that is complete but was not added."""
        return False

    def add_typed(self) -> None:
        """Adds it, or says why it cannot be added."""

    def follow(self, decision: Decision) -> None:
        """Whatever else depends on the choice must be marked as `lagging`."""
        for plot in self.plots:
            plot.show_decision(decision, moving=True)

    def show_decision(self, decision: Decision, sweep: RatioSweep | None) -> None:
        self.decision, self.sweep = decision, sweep
        for plot in self.plots:
            plot.show_decision(decision)
        self.fill()

    def change(self, **changes: Any) -> None:
        self.requests.chosen.emit(replace(self.decision.choice, **changes))

    def refuse(self, error: CutlineError) -> None:
        self.requests.refused.emit(error)

    @property
    def data_options(self) -> DataOptions:
        return self.decision.analysis.cohort.origin.options


def scrolling_card(*items: Item) -> Card:
    card, content = Card(), column(*items, None, gap=10)
    content.setContentsMargins(11, 8, 11, 8)
    card.setLayout(column(scrolling(content, on_card=True), margin=3))
    card.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
    card.setMinimumHeight(7 * line_height())
    return lagging(card)


class Section(QWidget):
    """A table with its title, some controls beside that, and its note."""

    def __init__(
        self, name: str, requests: Requests, *controls: Item, removable: bool = False
    ) -> None:
        super().__init__()
        self._title = OneLine(scale=1.08, bold=True)
        self.view = TableView(name, requests, removable=removable)
        self._note = LiveText(0, "muted", SMALL)
        self.setLayout(column(row(self._title, None, *controls), self.view, self._note, gap=4))

    def show_table(self, table: Table, note: str = "") -> None:
        self._title.set_text(table.title)
        self.view.show_table(table)
        self._note.set_text(f"{note} {table.note}".strip())
