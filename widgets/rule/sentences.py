"""The sentence that sets a cut-off, in each of the three ways, with a box for its number."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QTimer

from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import selected_handle
from cutline.core.interaction.gestures import as_typed, at_word
from cutline.core.interaction.ways import without_costs
from cutline.core.policy.preference import Preference
from cutline.core.report.costing.sentences import scale_frame
from cutline.core.report.text import numbers, sentences, setting
from cutline.core.report.text.people import words_of
from cutline.widgets.controls.basic import button, named, row
from cutline.widgets.controls.number_field import NumberField
from cutline.widgets.controls.painted import OneLine, Painted
from cutline.widgets.painting import TextStyle
from cutline.widgets.requests import Requests
from cutline.widgets.theme import font, set_role

LARGE = 1.14


class Sentence(Painted):
    _decision: Decision
    field: NumberField
    """The box that its main number is typed in."""

    def __init__(self, requests: Requests) -> None:
        super().__init__()
        self._requests = requests

    def _box(
        self,
        name: str,
        spoken: str,
        commit: Callable[[Fraction], None],
        width: str,
        *,
        percent: bool = False,
        clear: Callable[[], None] | None = None,
    ) -> NumberField:
        refuse = self._requests.refused.emit
        made = NumberField(name, spoken, commit, refuse, percent=percent, clear=clear, width=width)
        set_role(made, "reading")
        made.setPlaceholderText("?")
        made.setFont(font(1.08, bold=True))
        return made

    def restyle(self) -> None:
        QTimer.singleShot(0, self, self._apply_font)

    def _apply_font(self) -> None:
        for field in self.findChildren(NumberField):
            field.setFont(font(1.08, bold=True))


class CostsSentence(Sentence):
    """Under a target or a typed cut-off it stands aside, and only weighs the result."""

    def __init__(self, requests: Requests) -> None:
        super().__init__(requests)
        ratio, risk = (partial(self._state, x) for x in (Preference.of_ratio, Preference.of_risk))
        self.field = self._box("cost_ratio", "Cost ratio", ratio, "1/19.9", clear=self._take_back)
        self._risk = self._box(
            "risk_threshold",
            "Risk at which to act",
            risk,
            "0.999%",
            percent=True,
            clear=self._take_back,
        )
        self._missing, self._as_bad, self._at_risk = OneLine(), OneLine(), OneLine("muted")
        self._optional = OneLine("muted")
        self._optional.set_text("Optional, to weigh the result:")
        self._back = button("Remove these costs", self._take_back, "link", "take_costs_back")
        self._help = button("Help me decide…", requests.command("elicit"), "link", "help_me_decide")
        parts = (self._missing, self.field, self._as_bad, self._at_risk, self._risk)
        self.setLayout(row(self._optional, *parts, self._help, self._back, None, gap=6))
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)

    def show_decision(self, decision: Decision, *, aside: bool) -> None:
        self._decision, stated = decision, decision.choice.stated
        ratio, risk, _ = sentences.preference_readings(stated) if stated else ("", "", "")
        self.field.show_value(ratio)
        self._risk.show_value(risk)
        has_one_ratio = decision.choice.second_test is not None
        words = words_of(decision.at_step(1) if has_one_ratio else decision)
        is_apart = decision.analysis.primary.units.is_risk and decision.choice.step.rule is not None
        is_apart = is_apart and not decision.cutoff.definition.trusts_risks
        missing, as_bad, at_risk = sentences.preference_frame(words, is_true_risk=is_apart)
        for part, text in ((self._missing, missing), (self._as_bad, as_bad)):
            part.set_text(text, "muted" if aside else "ink")
            part.set_scale(1 if aside else LARGE)
        ideally = "ideally, " * (decision.choice.capacity is not None)
        self._at_risk.set_text(f"  =  {ideally}{at_risk}")
        for each in (self._at_risk, self._risk):
            each.setVisible(not aside and not has_one_ratio)
        self.setVisible(not aside or decision.choice.step.is_chosen)
        self._optional.setVisible(aside)
        self._back.setVisible(aside and stated is not None)

    def width_as_sentence(self) -> int:
        """What it needs when it does not stand aside, whether it does now or not."""
        large = sum(TextStyle.of(LARGE).width(x.text()) for x in (self._missing, self._as_bad))
        others = (self.field, self._at_risk, self._risk, self._help)
        return round(large) + sum(each.sizeHint().width() + 10 for each in others)

    def _state(self, read: Callable[[Fraction], Preference], value: Fraction) -> None:
        self._requests.chosen.emit(self._decision.choice.preferring(read(value)))

    def _take_back(self) -> None:
        self._requests.chosen.emit(without_costs(self._decision))


class RowCostsSentence(Sentence):
    def __init__(self, requests: Requests) -> None:
        super().__init__(requests)
        self._before, self._after = OneLine(scale=LARGE), named(OneLine(scale=LARGE), "row_costs")
        self.field = self._box("miss_scale", "Scale of a miss's cost", self._type, "0.0000")
        change = button(
            "Change these costs…", requests.command("row_costs"), "link", "change_costs"
        )
        self.setLayout(row(self._before, self.field, self._after, change, None, gap=6))

    def show_decision(self, decision: Decision) -> None:
        self._decision, costs = decision, decision.choice.row_costs
        assert costs is not None
        for part, text in zip((self._before, self._after), scale_frame(decision), strict=True):
            part.set_text(text)
        self.field.show_value(numbers.in_full(costs.miss_scale))

    def _type(self, scale: Fraction) -> None:
        choice = self._decision.choice
        assert choice.row_costs is not None
        costs = replace(choice.row_costs, miss_scale=float(scale))
        self._requests.chosen.emit(choice.with_row_costs(costs))


class CutoffSentence(Sentence):
    def __init__(self, requests: Requests) -> None:
        super().__init__(requests)
        self._before = named(OneLine(scale=LARGE), "cutoff_before")
        self._after = named(OneLine(scale=LARGE), "cutoff_after")
        self.field = self._box("typed_cutoff", "Cut-off", self._type, "00.0000%")
        self.field.commit_word = self._type_word
        self.setLayout(row(self._before, self.field, self._after, None, gap=6))

    def show_decision(self, decision: Decision) -> None:
        self._decision = decision
        before, after = setting.cutoff_frame(decision)
        self._before.set_text(before)
        self._after.set_text(after)
        self.field.percent = decision.analysis.primary.units.is_risk and not decision.found
        self.field.setVisible(selected_handle(decision) is not None)
        self.field.show_value(setting.typed_cutoff(decision))

    def _type(self, threshold: Fraction) -> None:
        self._requests.chosen.emit(as_typed(self._decision, float(threshold)))

    def _type_word(self, text: str) -> bool:
        if choice := at_word(self._decision, text):
            self._requests.chosen.emit(choice)
        return choice is not None
