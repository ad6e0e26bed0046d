"""The cut-offs of the models that the primary one is compared with."""

from fractions import Fraction
from functools import partial

from PySide6.QtWidgets import QWidget

from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.interaction.gestures import fixed_at
from cutline.core.report.tables.comparison_tables import exact_cutoff
from cutline.core.report.tables.policy_counts import has_cutoff
from cutline.core.report.text.sentences import how_set
from cutline.widgets.controls.basic import button, column, named, row
from cutline.widgets.controls.number_field import NumberField
from cutline.widgets.controls.painted import OneLine
from cutline.widgets.requests import Requests


class _Rival(QWidget):
    _decision: Decision

    def __init__(self, index: int, requests: Requests) -> None:
        super().__init__()
        self._index, self._requests = index, requests
        release = partial(self._fix, None)
        self._name, self._rule = OneLine(), named(OneLine("muted"), f"rival_rule_{index}")
        self._field = NumberField(
            f"rival_cutoff_{index}",
            "",
            self._fix,
            requests.refused.emit,
            clear=release,
            width="00.0000%",
        )
        self._release = button("Let the rule find it", release, "link", f"rival_auto_{index}")
        self.setLayout(row(self._name, self._field, self._rule, self._release, None))

    def show_decision(self, decision: Decision) -> None:
        self._decision = decision
        model, cutoff = (
            decision.analysis.reported.models[self._index],
            decision.cutoffs[self._index],
        )
        self._name.set_text(f"Cut-off for {model.name}")
        self._field.setAccessibleName(self._name.text())
        self._field.percent = model.units.is_risk
        is_known = has_cutoff(decision, self._index)
        self._field.show_value(exact_cutoff(decision, self._index) if is_known else "")
        self._rule.set_text(how_set(cutoff) if is_known else "Type one, or state your costs")
        self._release.setVisible(cutoff.rule == FIXED)

    def _fix(self, value: Fraction | None) -> None:
        threshold = None if value is None else float(value)
        self._requests.chosen.emit(fixed_at(self._decision, threshold, self._index))


class RivalCutoffs(QWidget):
    """A box for each model after the first. With one model it is hidden."""

    def __init__(self, requests: Requests) -> None:
        super().__init__()
        self._requests, self._layout = requests, column(gap=4)
        self._rivals: list[_Rival] = []
        self.setLayout(self._layout)

    def show_decision(self, decision: Decision) -> None:
        models = len(decision.cutoffs)
        for index in range(len(self._rivals) + 1, models):
            self._rivals.append(_Rival(index, self._requests))
            self._layout.addWidget(self._rivals[-1])
        for index, rival in enumerate(self._rivals, start=1):
            rival.setVisible(index < models)
            if index < models:
                rival.show_decision(decision)
        self.setVisible(models > 1)
