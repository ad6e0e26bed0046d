"""The four costs, each a number or a column of the file."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.policy.row_costs import Cost, RowCosts
from cutline.core.reading.importing.preview import ColumnOffer
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.widgets.controls.basic import button, grid, label, named
from cutline.widgets.controls.number_field import in_locale, typed_number
from cutline.widgets.editing.form import FormDialog, suggesting

_CAPTIONS = {
    "fn": "A missed {case} costs",
    "fp": "{A_alarm} costs",
    "tp": "{A_case} that is found costs",
    "tn": "Rightly sparing {a_person} costs",
}


def _text(cost: Cost) -> str:
    return cost if isinstance(cost, str) else in_locale(numbers.in_full(cost))


class RowCostsDialog(FormDialog):
    def __init__(
        self,
        decision: Decision,
        columns: Sequence[ColumnOffer],
        decided: Callable[[RowCosts | None], None],
        parent: QWidget,
    ) -> None:
        words, now = words_of(decision), decision.choice.row_costs
        title = words("Each {person}'s own costs")
        super().__init__(parent, "row_costs_dialog", title, lambda: decided(self._costs()))
        scores = [each.name for each in decision.analysis.cohort.scores]
        self._columns = [x.name for x in columns if x.usual and x.name not in scores]
        self._scale, form, self._boxes = now.miss_scale if now else 1.0, grid(), {}
        for line, (key, caption) in enumerate(_CAPTIONS.items()):
            text = _text(getattr(now, key)) if now else "0" * (key in ("tp", "tn"))
            self._boxes[key] = suggesting(f"cost_{key}", words(caption), self._columns, text)
            form.addWidget(label(words(caption)), line, 0)
            form.addWidget(self._boxes[key], line, 1)
        self._unit = QLineEdit(now.unit if now else "", placeholderText="Such as EUR or years")
        form.addWidget(label("All are in"), len(_CAPTIONS), 0)
        form.addWidget(named(self._unit, "cost_unit", "Unit"), len(_CAPTIONS), 1)
        form.setColumnStretch(1, 1)
        back = button("Back to one cut-off for all", lambda: decided(None), "link", "costs_none")
        back.setVisible(now is not None)
        intro = words(
            "Pick a column, or type a number, for each. Every {person} then gets the cut-off at "
            "which acting and not acting would cost the same."
        )
        self.lay_out(intro, form, None, lines_across=30, extra=[back])

    def _cost(self, key: str) -> Cost:
        if not (text := self._boxes[key].currentText().strip()):
            raise CutlineError("Fill in all four costs.")
        if text in self._columns or any(map(str.isalpha, text[:1])):
            return text
        return float(typed_number(text))

    def _costs(self) -> RowCosts:
        tp, fp, fn, tn = map(self._cost, ("tp", "fp", "fn", "tn"))
        costs = RowCosts(tp, fp, fn, tn, self._unit.text().strip(), self._scale)
        if not costs.columns:
            raise CutlineError(
                "Pick a column for at least one. Costs that are the same for everyone go under "
                "“Help me decide…”."
            )
        return costs
