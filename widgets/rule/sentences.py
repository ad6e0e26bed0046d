"""The sentence that sets a cut-off, in each of the three ways, with a box for its number."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QMenu

from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.order_statistics import breach_in, counts_people
from cutline.core.interaction import targets
from cutline.core.interaction.gestures import fixed_at
from cutline.core.interaction.ways import without_costs
from cutline.core.policy.preference import Preference
from cutline.core.report.text import numbers, sentences, setting
from cutline.core.report.text.people import words_of
from cutline.widgets.controls import basic
from cutline.widgets.controls.basic import button, menu_link, named, row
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
        self._back = button("Take these costs back", self._take_back, "link", "take_costs_back")
        self._help = button("Help me decide…", requests.command("elicit"), "link", "help_me_decide")
        parts = (self._missing, self.field, self._as_bad, self._at_risk, self._risk)
        self.setLayout(row(self._optional, *parts, self._help, self._back, None, gap=6))
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)

    def show_decision(self, decision: Decision, *, aside: bool) -> None:
        self._decision, stated = decision, decision.choice.step.stated
        ratio, risk, _ = sentences.preference_readings(stated) if stated else ("", "", "")
        self.field.show_value(ratio)
        self._risk.show_value(risk)
        missing, as_bad, at_risk = sentences.preference_frame(words_of(decision))
        for part, text in ((self._missing, missing), (self._as_bad, as_bad)):
            part.set_text(text, "muted" if aside else "ink")
            part.set_scale(1 if aside else LARGE)
        self._at_risk.set_text(f"  =  {at_risk}")
        for each in (self._at_risk, self._risk):
            each.setVisible(not aside)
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


class TargetSentence(Sentence):
    def __init__(self, requests: Requests, ask_for: Callable[[str], None]) -> None:
        """`ask_for` shows the empty sentence of another kind of target, while none is set."""
        super().__init__(requests)
        self._key, self._ask_for = targets.USUAL, ask_for
        self._kind = menu_link("", self._fill_kinds, "target_kind")
        self._kind.setFont(font(LARGE))
        self.field = self._box("target", "Target, in 100", self._type, "99.999", percent=True)
        self._of = named(OneLine(scale=LARGE), "target_of")
        self._chance = named(OneLine("muted"), "target_chance")
        self._sure = named(QCheckBox(), "target_sure")
        self._sure.clicked.connect(self._make_sure)
        layout = row(self._kind, self.field, self._of, self._chance, self._sure, None, gap=6)
        for place in (4, 3):
            layout.insertSpacing(place, 10)
        self.setLayout(layout)

    def _apply_font(self) -> None:
        super()._apply_font()
        self._kind.setFont(font(LARGE))

    def show_decision(self, decision: Decision, key: str) -> None:
        """`key` is the rule in use, or the one whose bound is being asked for."""
        self._decision, self._key, rule = decision, key, decision.cutoff.rule
        analysis, bound = decision.analysis, rule.bound
        before, after = setting.TARGETS[key if bound is None else rule.plain.key]
        basic.set_caption(self._kind, f"{before} ▾")
        self._of.set_text(words_of(decision)(after))
        self.field.show_value("" if bound is None else numbers.in_full(bound, 2))
        chance, *shorter = setting.target_chance(decision)
        self._chance.shorter = tuple(shorter)
        self._chance.set_text(chance)
        can_be_sure = counts_people(analysis.choosing.models[0]) and not breach_in(analysis)
        self._sure.setText(f"Be {numbers.threshold(analysis.settings.confidence, True)} sure")
        self._sure.setChecked(rule.definition.is_sure)
        self._sure.setVisible(rule.definition.is_sure or (can_be_sure and rule.sure is not None))

    def _fill_kinds(self, menu: QMenu) -> None:
        words, shown = words_of(self._decision), self._decision.choice.step.bounded(self._key)
        for key, (before, after) in setting.TARGETS.items():
            text = f"{before} … {words(after)}"
            basic.add_choice(menu, text, key == shown.plain.key, partial(self._change_kind, key))

    def _change_kind(self, key: str) -> None:
        if not self._decision.choice.step.is_chosen:
            self._ask_for(key)
        elif key != self._decision.cutoff.rule.plain.key:
            self._requests.chosen.emit(targets.met_now(self._decision, key))

    def _type(self, bound: Fraction) -> None:
        self._requests.chosen.emit(targets.typed(self._decision, self._key, float(bound)))

    def _make_sure(self, is_sure: bool) -> None:
        self._requests.chosen.emit(targets.surely(self._decision, is_sure))
        self._sure.setChecked(self._decision.cutoff.definition.is_sure)


class CutoffSentence(Sentence):
    def __init__(self, requests: Requests) -> None:
        super().__init__(requests)
        self._before = named(OneLine(scale=LARGE), "cutoff_before")
        self._after = named(OneLine(scale=LARGE), "cutoff_after")
        self.field = self._box("typed_cutoff", "Cut-off", self._type, "00.0000%")
        self.setLayout(row(self._before, self.field, self._after, None, gap=6))

    def show_decision(self, decision: Decision) -> None:
        self._decision = decision
        before, after = setting.cutoff_frame(decision)
        self._before.set_text(before)
        self._after.set_text(after)
        self.field.percent = decision.analysis.primary.units.is_risk
        self.field.show_value(setting.typed_cutoff(decision))

    def _type(self, threshold: Fraction) -> None:
        self._requests.chosen.emit(fixed_at(self._decision, float(threshold)))
