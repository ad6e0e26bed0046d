"""Where the cut-off is set: by costs, by a safety target or by typing it. Each has a slider."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from cutline.core.decision.comparing.ratio_sweep import RatioSweep
from cutline.core.decision.decision import Decision
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.interaction import targets
from cutline.core.interaction.ways import WAYS, Way, set_by, way_of
from cutline.core.report.tables.criteria_table import criteria_status
from cutline.core.report.text.elicitation import elicitation_sentences
from cutline.core.report.text.people import words_of
from cutline.core.report.text.verdicts import range_verdict
from cutline.widgets.controls.basic import button, column, label, named, row
from cutline.widgets.controls.lagging import lagging
from cutline.widgets.controls.number_field import NumberField
from cutline.widgets.controls.painted import Card, OneLine
from cutline.widgets.controls.segments import Segments
from cutline.widgets.painting import RIGHT
from cutline.widgets.requests import Requests
from cutline.widgets.rule.cost_slider import CostSlider
from cutline.widgets.rule.score_slider import ScoreSlider
from cutline.widgets.rule.sentences import CostsSentence, CutoffSentence, RowCostsSentence, Sentence
from cutline.widgets.rule.targets import TargetSentence
from cutline.widgets.theme import line_height

GAP = 2


class SettingPanel(Card):
    """The way follows from the rule in use.

    A number that nobody gave must not become the choice. So "Set by" only turns to an empty
    sentence if there is no rule yet, or if a target is wanted. The panel is equally tall in each
    way, so no plot moves in a drag.
    """

    _decision: Decision
    _sweep: RatioSweep | None

    def __init__(self, requests: Requests) -> None:
        super().__init__()
        self._requests = requests
        self._empty: tuple[Way, str] = "costs", targets.USUAL
        self._way: Way = "costs"
        self._asked_beside: tuple[tuple[Step, ...], int] | None = None
        """The steps that stay in force, and the selected one, while a target is being asked for."""
        self._laid_out_for: object = None
        self._is_one_cutoff = True
        self._costs = CostsSentence(requests)
        self._target = TargetSentence(requests, self._ask_for_target)
        self._cutoff = CutoffSentence(requests)
        self._row_costs = RowCostsSentence(requests)
        self._sentences: dict[Way, Sentence] = {
            "costs": self._costs,
            "target": self._target,
            "cutoff": self._cutoff,
        }
        self._ways = Segments("set_by", "Set by", {str(key): text for key, text in WAYS.items()})
        self._ways.picked.connect(self._set_by)
        self._cost_slider, self._score_slider = CostSlider(requests), ScoreSlider(requests)
        self._verdict = lagging(named(OneLine("muted").live(), "range_verdict"))
        self._criteria = lagging(named(OneLine(align=RIGHT).live(), "criteria_status"))
        self._elicited = lagging(named(OneLine("muted").live(), "elicited"))
        self._forget = button(
            "Forget those answers", self._forget_answers, "link", "forget_answers"
        )
        self._above, self._below = column(self._costs, self._target, self._cutoff), column()
        self._switch = column(row(None, label("Set by", "muted"), self._ways), None, gap=0)
        self._top = row((self._above, 1), self._switch, gap=6)
        self._by_way = QWidget()
        self._by_way.setLayout(self._top)
        layout = column(
            self._by_way,
            self._row_costs,
            self._cost_slider,
            self._score_slider,
            self._below,
            row((self._verdict, 3), (self._criteria, 1)),
            row((self._elicited, 1), self._forget),
            gap=GAP,
        )
        layout.setContentsMargins(14, 8, 12, 5)
        self.setLayout(layout)

    def type_ratio(self) -> None:
        if self._decision.choice.row_costs:
            self._row_costs.field.setFocus()
            return
        if self._costs.isHidden():
            self._ask_for("costs")
        self._focus_box("costs")

    def start_afresh(self) -> None:
        """For data that were just opened."""
        self._ask_for("costs")
        (self._cost_slider if self._way == "costs" else self._score_slider).setFocus()

    def _focus_box(self, way: Way) -> None:
        self._sentences[way].field.setFocus()
        self._sentences[way].field.selectAll()

    def _ask_for(self, way: Way, target: str = "") -> None:
        self._empty = way, target or targets.usual_kind(self._decision.choice)
        choice = self._decision.choice
        self._asked_beside = (choice.steps, choice.selected) if way == "target" else None
        self.show_decision(self._decision, self._sweep)

    def _ask_for_target(self, key: str) -> None:
        self._ask_for("target", key)
        self._focus_box(self._way)

    def _set_by(self, way: Way) -> None:
        # A number that was typed but not entered is committed now, before its box is hidden.
        for field in self.findChildren(NumberField):
            field.clearFocus()
        step = self._decision.choice.step
        self._asked_beside = None
        if step.is_chosen and way == way_of(step):
            self.show_decision(self._decision, self._sweep)
        elif step.is_chosen and way != "target":
            try:
                self._requests.chosen.emit(set_by(self._decision, way))
            except CutlineError as error:
                self._requests.refused.emit(error)
            self.show_decision(self._decision, self._sweep)
        else:
            self._ask_for(way)
        # The arrow keys must be able to go on to the next way.
        if not self._ways.has_focus:
            self._focus_box(self._way)

    def _forget_answers(self) -> None:
        self._requests.chosen.emit(self._decision.choice.with_step(elicitation=None))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()

    def restyle(self) -> None:
        QTimer.singleShot(0, self, self._fit)

    def _fit(self) -> None:
        """Long nouns or a large font put "Set by" on a line of its own."""
        needed = self._costs.width_as_sentence() + self._switch.sizeHint().width()
        ways = QBoxLayout.Direction
        self._top.setDirection(ways.BottomToTop if needed > self.width() - 34 else ways.LeftToRight)
        aside = self._costs.sizeHint().height() + GAP
        captions = 0 if self._is_one_cutoff else line_height()
        self._score_slider.setFixedHeight(self._cost_slider.sizeHint().height() - aside + captions)

    def _lay_out(self) -> None:
        is_costs = self._way == "costs"
        self._above.removeWidget(self._costs)
        self._below.removeWidget(self._costs)
        (self._above if is_costs else self._below).addWidget(self._costs)
        self._target.setVisible(self._way == "target")
        self._cutoff.setVisible(self._way == "cutoff")
        self._cost_slider.setVisible(is_costs)
        self._score_slider.setVisible(not is_costs)
        self._fit()

    def follow(self, decision: Decision, sweep: RatioSweep | None) -> None:
        self._decision, self._sweep, choice = decision, sweep, decision.choice
        self._way, target = self._empty
        if choice.step.is_chosen and (choice.steps, choice.selected) != self._asked_beside:
            self._empty, self._asked_beside = ("costs", targets.USUAL), None
            self._way, target = way_of(choice.step), decision.cutoff.rule.key
        if choice.row_costs:
            self._way = "costs"
            self._row_costs.show_decision(decision)
        self._by_way.setVisible(not choice.row_costs)
        self._row_costs.setVisible(bool(choice.row_costs))
        self._ways.show_on(self._way)
        self._costs.show_decision(decision, aside=self._way != "costs")
        if self._way == "costs":
            self._cost_slider.show_decision(decision, sweep)
        elif self._way == "target":
            self._target.show_decision(decision, target)
            self._score_slider.show_decision(decision, target)
        else:
            self._cutoff.show_decision(decision)
            self._score_slider.show_decision(decision, None)
        shown = self._way, words_of(decision), choice.is_one_cutoff, choice.capacity is None
        if self._laid_out_for != shown:
            self._is_one_cutoff = choice.is_one_cutoff
            self._laid_out_for = shown
            self._lay_out()

    def show_decision(self, decision: Decision, sweep: RatioSweep | None) -> None:
        self.follow(decision, sweep)
        choice = decision.choice
        self._verdict.set_text(range_verdict(decision, sweep) if sweep else "")
        self._criteria.set_text(*criteria_status(decision) if choice.step.is_chosen else ("",))
        for line in (self._verdict, self._criteria):
            line.setVisible(choice.step.plausible is not None or bool(choice.criteria))
        self._elicited.set_text(" ".join(elicitation_sentences(choice)))
        for each in (self._elicited, self._forget):
            each.setVisible(choice.step.elicitation is not None)
