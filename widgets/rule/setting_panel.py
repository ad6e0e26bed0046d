"""The preference as a sentence, over the slider. It can be typed in three equivalent ways."""

from collections.abc import Callable
from fractions import Fraction

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from cutline.core.decision.comparing.ratio_sweep import RatioSweep
from cutline.core.decision.decision import Decision
from cutline.core.policy.preference import Preference
from cutline.core.report.tables.criteria_table import criteria_status
from cutline.core.report.text import sentences
from cutline.core.report.text.elicitation import elicitation_sentences
from cutline.core.report.text.people import words_of
from cutline.core.report.text.verdicts import range_verdict
from cutline.core.report.text.words import Words
from cutline.widgets.controls.basic import button, column, named, row
from cutline.widgets.controls.number_field import NumberField
from cutline.widgets.controls.painted import Card, OneLine
from cutline.widgets.painting import RIGHT
from cutline.widgets.requests import Requests
from cutline.widgets.rule.cost_slider import CostSlider
from cutline.widgets.theme import font, set_role

LARGE = 1.14


class PreferencePanel(Card):
    _decision: Decision

    def __init__(self, requests: Requests) -> None:
        super().__init__()
        self._requests = requests
        self._words_shown: Words | None = None
        self._fields = (
            self._field("cost_ratio", "Cost ratio", Preference.of_ratio),
            self._field("risk_threshold", "Risk at which to act", Preference.of_risk, percent=True),
            self._field(
                "actions_per_case", "Most people to act on for one case", Preference.of_actions
            ),
        )
        self._phrases = (
            OneLine(scale=LARGE),
            OneLine(scale=LARGE),
            OneLine("muted"),
            OneLine("muted"),
        )
        up_to = OneLine("muted")
        up_to.set_text("  =  up to")
        self.slider = CostSlider(requests)
        self._verdict = named(OneLine("muted").live(), "range_verdict")
        self._criteria = named(OneLine(align=RIGHT).live(), "criteria_status")
        self._elicited = named(OneLine("muted").live(), "elicited")
        self._forget = button(
            "Forget those answers", self._forget_answers, "link", "forget_answers"
        )
        helping = button("Help me decide…", requests.command("elicit"), "link", "help_me_decide")
        missing, as_bad, at_risk, to_find = self._phrases
        ratio, risk, actions = self._fields
        self.ratio = ratio
        self._first = row(missing, ratio, as_bad, gap=6)
        self._second = row(at_risk, risk, up_to, actions, to_find, None, helping, gap=6)
        self._first.addStretch(0)
        self._sentence = row(self._first, (self._second, 1), gap=6)
        layout = column(
            self._sentence,
            self.slider,
            row((self._verdict, 3), (self._criteria, 1)),
            row((self._elicited, 1), self._forget),
            gap=2,
        )
        layout.setContentsMargins(14, 9, 12, 5)
        self.setLayout(layout)

    def _field(
        self,
        name: str,
        description: str,
        read: Callable[[Fraction], Preference],
        *,
        percent: bool = False,
    ) -> NumberField:
        def commit(value: Fraction) -> None:
            self._requests.chosen.emit(self._decision.choice.preferring(read(value)))

        refuse, width = self._requests.refused.emit, "0.999%" if percent else "1/19.9"
        field = NumberField(name, description, commit, refuse, percent=percent, width=width)
        set_role(field, "reading")
        field.setFont(font(1.08, bold=True))
        return field

    def _forget_answers(self) -> None:
        self._requests.chosen.emit(self._decision.choice.with_step(elicitation=None))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wrap()

    def restyle(self) -> None:
        QTimer.singleShot(0, self, self._apply_font)

    def _apply_font(self) -> None:
        for field in self._fields:
            field.setFont(font(1.08, bold=True))
        self._wrap()

    def _wrap(self) -> None:
        """Long nouns or a large font put the sentence on two lines."""
        needed = self._first.sizeHint().width() + self._second.sizeHint().width()
        ways = QBoxLayout.Direction
        self._sentence.setDirection(
            ways.TopToBottom if needed > self.width() - 34 else ways.LeftToRight
        )

    def show_decision(self, decision: Decision, sweep: RatioSweep | None) -> None:
        self._decision, choice = decision, decision.choice
        assert choice.step.preference is not None
        readings = sentences.preference_readings(choice.step.preference)
        for field, text in zip(self._fields, readings, strict=True):
            field.show_value(text)
        if (words := words_of(decision)) is not self._words_shown:
            self._words_shown = words
            missing, as_bad, at_risk, to_find = sentences.preference_frame(words)
            texts = (missing, as_bad, f"  =  {at_risk}", to_find)
            for part, text in zip(self._phrases, texts, strict=True):
                part.set_text(text)
            self._wrap()
        self.slider.show_decision(decision, sweep)
        verdict = range_verdict(decision, sweep) if sweep else ""
        self._verdict.set_text(verdict)
        self._criteria.set_text(*criteria_status(decision))
        for line in (self._verdict, self._criteria):
            line.setVisible(choice.step.plausible is not None or bool(choice.criteria))
        self._elicited.set_text(" ".join(elicitation_sentences(choice)))
        for each in (self._elicited, self._forget):
            each.setVisible(choice.step.elicitation is not None)
