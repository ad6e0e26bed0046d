"""The window's contents: the setting above, the tabs at the left, the consequences at right."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from cutline.core.data.cohort import Cohort
from cutline.core.decision.comparing.ratio_sweep import RatioSweep
from cutline.core.decision.decision import Decision
from cutline.core.report.text.estimation import description_of
from cutline.widgets.alerts.bar import AlertsBar
from cutline.widgets.controls.basic import GAP, button, column, named, row, scrolling
from cutline.widgets.controls.lagging import fade_lagging
from cutline.widgets.controls.painted import LiveText, Painted
from cutline.widgets.pages.agreement import AgreementPage
from cutline.widgets.pages.alerts import AlertsPage
from cutline.widgets.pages.curves import CurvesPage
from cutline.widgets.pages.cutoffs import CutoffsPage
from cutline.widgets.pages.groups import GroupsPage
from cutline.widgets.pages.models import ModelsPage
from cutline.widgets.pages.overviews import CandidatesPage, ClassesPage
from cutline.widgets.pages.page import Page
from cutline.widgets.pages.sites import SitesPage
from cutline.widgets.painting import SMALL
from cutline.widgets.plots.canvas import Canvas
from cutline.widgets.requests import Requests
from cutline.widgets.rule.consequences import ConsequencesPanel
from cutline.widgets.rule.local_questions import LocalQuestions
from cutline.widgets.rule.setting_panel import SettingPanel
from cutline.widgets.theme import line_height, set_role

PAUSE_MS = 150
"""A drag that has not moved for this long has paused."""


@dataclass(frozen=True)
class Tab:
    title: str
    page: type[Page]
    applies: Callable[[Cohort], bool] = lambda _: True


TABS = {
    "curves": Tab("Curves", CurvesPage),
    "cutoffs": Tab("Cut-offs", CutoffsPage),
    "models": Tab("Models", ModelsPage),
    "agreement": Tab("Agreement", AgreementPage),
    "groups": Tab("Groups", GroupsPage, lambda cohort: cohort.has_groups),
    "classes": Tab("Classes", ClassesPage, lambda cohort: cohort.classes is not None),
    "candidates": Tab("Candidates", CandidatesPage, lambda cohort: bool(cohort.candidates)),
    "alerts": Tab("Alerts", AlertsPage, lambda cohort: cohort.timelines is not None),
    "sites": Tab("Sites", SitesPage, lambda cohort: cohort.has_sites),
}


class _Pages(QStackedWidget):
    """It takes the room that is left, but no less height than the page on show needs."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.currentChanged.connect(self.updateGeometry)

    def minimumSizeHint(self) -> QSize:
        page = self.currentWidget()
        return QSize(0, max(page.minimumSizeHint().height() if page else 0, 15 * line_height()))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()


class MainView(Painted):
    def __init__(self, requests: Requests) -> None:
        super().__init__()
        self._requests, self._canvas = requests, Canvas(self)
        self._shown: tuple[Decision, RatioSweep | None] | None = None
        self._pages: dict[str, Page] = {}
        self._setting = SettingPanel(requests)
        self._questions, self._alerts = LocalQuestions(requests), AlertsBar(requests)
        self._consequences = ConsequencesPanel(requests)
        self._note = named(LiveText(0, "muted", SMALL), "follow_up_note")
        self._stack = _Pages()
        self._tabs = named(QTabBar(drawBase=False, expanding=False), "views", "Views")
        set_role(self._tabs, "views")
        for tab in TABS.values():
            self._tabs.addTab(tab.title)
        self._tabs.currentChanged.connect(self._change_page)
        assumptions = button("Assumptions…", requests.command("assumptions"), "link", "assumptions")
        naming = button("Name the decision…", requests.command("name"), "link", "name_decision")
        left = column(
            self._alerts,
            row((self._tabs, 1), naming, assumptions, gap=2),
            self._note,
            (self._stack, 1),
            self._questions,
            gap=3,
        )
        left_side = QWidget()
        left_side.setLayout(left)
        below = row((left_side, 1), self._consequences)
        self.setLayout(column(scrolling(column(self._setting, (below, 1), margin=GAP + 2))))
        self._links = naming, assumptions
        self.is_lagging = False
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._catch_up)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_links()

    def restyle(self) -> None:
        QTimer.singleShot(0, self, self._fit_links)

    def _fit_links(self) -> None:
        """The tabs come first. The links are in the Decision menu too."""
        room = self.width() - self._consequences.sizeHint().width() - 4 * GAP
        room -= self._tabs.sizeHint().width()
        for link in reversed(self._links):
            room -= link.sizeHint().width()
            link.setVisible(room > 0)

    @property
    def page(self) -> Page:
        """The one that is showing. Each is built when it is first needed."""
        key = list(TABS)[self._tabs.currentIndex()]
        if key not in self._pages:
            self._pages[key] = TABS[key].page(self._canvas, self._requests)
            self._stack.addWidget(self._pages[key])
        return self._pages[key]

    def show_tab(self, key: str) -> None:
        if self._tabs.isTabVisible(index := list(TABS).index(key)):
            self._tabs.setCurrentIndex(index)

    def show_decision(self, decision: Decision, sweep: RatioSweep | None, *, dragged: bool) -> None:
        """While a drag keeps moving, only the markers, the cut-off and the counts follow it."""
        before, self._shown = self._shown, (decision, sweep)
        if before is None or before[0].analysis.cohort is not decision.analysis.cohort:
            self._pause.stop()
            self._show_cohort(decision.analysis.cohort)
            self._note.set_text(description_of(decision.analysis).note)
            self._note.setVisible(bool(self._note.text()))
        if dragged and self._pause.isActive():
            self._set_lagging(True)
            self._setting.follow(decision, sweep)
            self._alerts.show_decision(decision)
            self._consequences.follow(decision)
            self.page.follow(decision)
        else:
            self._show_all()
        if dragged:
            self._pause.start()

    def _catch_up(self) -> None:
        if self.is_lagging:
            self._show_all()

    def _show_all(self) -> None:
        assert self._shown is not None
        decision, sweep = self._shown
        self._setting.show_decision(decision, sweep)
        self._questions.show_decision(decision)
        self._alerts.show_decision(decision)
        self._consequences.show_decision(decision)
        self._show_page()
        self._pause.stop()
        self._set_lagging(False)

    def _set_lagging(self, is_lagging: bool) -> None:
        if is_lagging != self.is_lagging:
            self.is_lagging = is_lagging
            fade_lagging(self, faded=is_lagging)

    def show_hover(self, decision: Decision | None) -> None:
        for plot in self.page.plots:
            plot.show_hover(decision)

    def reset_zoom(self) -> None:
        for plot in self.page.plots:
            plot.reset_zoom()

    def type_ratio(self) -> None:
        self._setting.type_ratio()

    def add_typed(self) -> None:
        """A page that holds an entry comes up first, so that the user sees it being added."""
        for key in [key for key, page in self._pages.items() if page.has_typed]:
            self.show_tab(key)
            self.page.add_typed()

    def start_afresh(self) -> None:
        """For data that were just opened."""
        self._setting.start_afresh()

    def _show_cohort(self, cohort: Cohort) -> None:
        if not list(TABS.values())[self._tabs.currentIndex()].applies(cohort):
            self.show_tab("curves")
        for index, tab in enumerate(TABS.values()):
            # In Qt, a call that changes nothing cancels the layout that an earlier one asked for.
            if self._tabs.isTabVisible(index) != tab.applies(cohort):
                self._tabs.setTabVisible(index, tab.applies(cohort))
        self._fit_links()
        # A hidden page would otherwise keep the last file's rows in memory.
        for key, page in list(self._pages.items()):
            if page is not self.page and not page.has_typed:
                self._pages.pop(key).deleteLater()
                self._stack.removeWidget(page)

    def _change_page(self) -> None:
        self._catch_up()
        self._show_page()

    def _show_page(self) -> None:
        if self._shown is not None:
            (page := self.page).show_decision(*self._shown)
            self._stack.setCurrentWidget(page)
