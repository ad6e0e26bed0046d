"""Starting from a paper's figures, with no file of patients."""

from collections.abc import Callable
from fractions import Fraction

from PySide6.QtWidgets import QCheckBox, QLineEdit, QStackedWidget, QWidget

from cutline.core.errors import CutlineError
from cutline.core.reading import Pasted
from cutline.core.reading.importing import paper
from cutline.widgets.controls.basic import button, column, grid, label, named, row
from cutline.widgets.controls.number_field import typed_number
from cutline.widgets.controls.segments import Segments
from cutline.widgets.editing.form import FormDialog

KINDS = {"rates": "Sensitivity and specificity", "counts": "A 2×2 table"}


def _box(name: str, spoken: str, hint: str = "") -> QLineEdit:
    return named(QLineEdit(placeholderText=hint), f"paper_{name}", spoken)


def _number(box: QLineEdit, *, percent: bool = False) -> Fraction | None:
    return typed_number(box.text(), percent=percent) if box.text().strip() else None


def _prevalence(box: QLineEdit) -> float | None:
    share = _number(box, percent=True)
    if share is not None and not 0 < share < 1:
        raise CutlineError("The share who have it lies between 0% and 100%.")
    return None if share is None else float(share)


class PrevalenceDialog(FormDialog):
    """For a file of rates that gives no sizes."""

    def __init__(self, decided: Callable[[float], None], parent: QWidget) -> None:
        super().__init__(parent, "prevalence", "How common is it?", self._submit_share)
        self._decided, self._share = decided, _box("prevalence", "Prevalence", "%")
        intro = "These figures do not say how common the outcome is."
        self.lay_out(
            intro,
            row(label("Where the test will be used, the share who have it is"), self._share),
            lines_across=30,
        )

    def _submit_share(self) -> None:
        if (share := _prevalence(self._share)) is None:
            raise CutlineError("Type the share, such as 3%.")
        self._decided(share)


class PaperDialog(FormDialog):
    def __init__(self, decided: Callable[[Pasted, float | None], None], parent: QWidget) -> None:
        super().__init__(parent, "paper", "Start from a paper", lambda: decided(*self._figures()))
        self._rows: list[tuple[QLineEdit, QLineEdit, QLineEdit]] = []
        self._grid = grid(down=4)
        for place, title in enumerate(("Cut-off", "Sensitivity, %", "Specificity, %")):
            self._grid.addWidget(label(title, "heading"), 0, place)
        self._add_row()
        self._lower = named(QCheckBox("Low results are the positive ones"), "paper_lower")
        self._cases, self._controls = _box("cases", "Cases"), _box("controls", "Controls")
        sizes = row(
            label("The study had"),
            self._cases,
            label("with the outcome, and"),
            self._controls,
            label("without."),
        )
        more = row(button("Add a cut-off", self._add_row, "link", "paper_add"), None, self._lower)
        note = label("Without these two numbers there are no intervals.", "muted")
        self._cells = [_box(key, key) for key in ("tp", "fp", "fn", "tn")]
        table = grid(down=4)
        for place, title in enumerate(("With the outcome", "Without"), start=1):
            table.addWidget(label(title, "heading"), 0, place)
        for line, title in enumerate(("Test positive", "Test negative"), start=1):
            table.addWidget(label(title, "heading"), line, 0)
        for place, cell in enumerate(self._cells):
            table.addWidget(cell, 1 + place // 2, 1 + place % 2)
        self._pages = QStackedWidget()
        for layout in (column(self._grid, more, sizes, note, None), column(table, None)):
            (page := QWidget()).setLayout(layout)
            self._pages.addWidget(page)
        self._kinds = Segments("paper_kind", "What the paper gives", KINDS)
        self._kinds.picked.connect(self._show_kind)
        self._show_kind("rates")
        self._share = _box("prevalence", "Prevalence", "%")
        share = row(label("Where you will use it, the share who have the outcome is"), self._share)
        self.lay_out(
            "Type the figures that the paper gives.",
            row(self._kinds, None),
            self._pages,
            share,
            lines_across=34,
        )

    def _show_kind(self, kind: str) -> None:
        self._kinds.show_on(kind)
        self._pages.setCurrentIndex(list(KINDS).index(kind))

    def _add_row(self) -> None:
        at = len(self._rows)
        hint = "if it has one" * (not at)
        self._rows.append(
            (
                _box(f"cutoff_{at}", "Cut-off", hint),
                _box(f"sensitivity_{at}", "Sensitivity"),
                _box(f"specificity_{at}", "Specificity"),
            )
        )
        for place, box in enumerate(self._rows[-1]):
            self._grid.addWidget(box, at + 1, place)

    def _figures(self) -> tuple[Pasted, float | None]:
        share = _prevalence(self._share)
        if self._pages.currentIndex():
            return paper.two_by_two(*map(_number, self._cells)), share
        rows = [
            (_number(x), _number(a, percent=True), _number(b, percent=True))
            for x, a, b in self._rows
        ]
        sizes = _number(self._cases), _number(self._controls)
        return paper.rates(rows, *sizes, lower_is_positive=self._lower.isChecked()), share
